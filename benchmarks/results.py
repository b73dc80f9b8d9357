"""What a benchmark is given, and the rows that it gives back."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple


class Settings(NamedTuple):
    seed: int
    quick: bool
    verbose: bool
    scratch: Path

    def sized(self, full, quick):
        return quick if self.quick else full


class Row(NamedTuple):
    what: str
    figures: str
    met: bool = True


def amount(what: str, value: float, most: float | None = None) -> Row:
    if most is None:
        return Row(what, f"{value:9.3f}")
    return Row(what, f"{value:9.3f}  (goal: at most {most:.4g})", value <= most)


def ratio(what: str, ours: float, yardstick: float, most: float | None = None) -> Row:
    figures = f"{ours:9.3f} / {yardstick:.3f} = {ours / yardstick:.2f}"
    if most is None:
        return Row(what, figures)
    return Row(what, f"{figures}  (goal: at most {most:.2f})", ours <= most * yardstick)


def score(what: str, tally: Counter, least_right: float, most_wrong: float = 0) -> Row:
    figures = ", ".join(f"{tally[word]:4} {word}" for word in ("right", "missed", "wrong"))
    met = tally["right"] >= least_right * tally.total() and tally["wrong"] <= most_wrong * tally.total()
    return Row(what, f"{figures}  (goal: {least_right:.0%} right, {most_wrong:.1%} wrong)", met)
