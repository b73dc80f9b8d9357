"""Carve passages through a layout, so that exactly one way leads between any two cells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from livemaze.printing.layouts import OUTSIDE, Border, Layout

Cell = TypeVar("Cell")
WINDING = 0.9  # long corridors, with enough forks to make a puzzle


class Puzzle(NamedTuple):
    layout: Layout
    passages: set[frozenset[int]]
    doors: tuple[Border, ...]  # openings in the rim, the entrance first

    def walls(self) -> list[np.ndarray]:
        return [
            border.line
            for border in self.layout.borders
            if border.cells not in self.passages and not any(border is door for door in self.doors)
        ]


def carve(
    rng: Generator, first: Cell, neighbours: Callable[[Cell], Iterable[Cell]], winding: float = WINDING
) -> set[frozenset[Cell]]:
    """Grow a spanning tree. `winding` is the share of steps that go on from the newest cell."""
    active, seen, passages = [first], {first}, set()
    while active:
        i = len(active) - 1 if rng.random() < winding else int(rng.integers(len(active)))
        fresh = [cell for cell in neighbours(active[i]) if cell not in seen]
        if not fresh:
            active.pop(i)
            continue
        step = fresh[rng.integers(len(fresh))]
        passages.add(frozenset((active[i], step)))
        seen.add(step)
        active.append(step)
    return passages


def make_puzzle(rng: Generator, layout: Layout, entrance: np.ndarray, exit_: np.ndarray) -> Puzzle:
    """A maze that is open at the two pieces of its rim nearest the given points."""
    neighbours = defaultdict(list)
    for a, b in (sorted(border.cells) for border in layout.borders if OUTSIDE not in border.cells):
        neighbours[a].append(b)
        neighbours[b].append(a)
    rim = [border for border in layout.borders if OUTSIDE in border.cells]
    middles = np.array([border.middle for border in rim])
    doors = tuple(rim[np.linalg.norm(middles - point, axis=1).argmin()] for point in (entrance, exit_))
    return Puzzle(layout, carve(rng, max(doors[1].cells), neighbours.__getitem__), doors)
