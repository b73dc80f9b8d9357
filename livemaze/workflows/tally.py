"""The count of a run's frames, and of why those with no route had none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from time import monotonic

from livemaze.maze import Maze


def any_solved(mazes: Sequence[Maze]) -> bool:
    return any(maze.status == "solved" for maze in mazes)


class Tally:
    def __init__(self) -> None:
        self.frames = self.solved = 0
        self.seconds = 0.0
        self._began = monotonic()
        self._failures: Counter[tuple[str, str | None]] = Counter()

    def add(self, mazes: Sequence[Maze]) -> None:
        self.frames += 1
        self.solved += any_solved(mazes)
        self.seconds = monotonic() - self._began
        self._failures.update({(maze.status, maze.reason): 1 for maze in mazes if maze.status != "solved"})

    def commonest_failure(self) -> tuple[str, str | None, int] | None:
        """A status, its reason and the number of frames that gave it; None if no maze was unsolved."""
        return next(((*failure, frames) for failure, frames in self._failures.most_common(1)), None)
