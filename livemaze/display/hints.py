"""How far the hints go. That is kept as a place, since two readings of a round maze differ in its forks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import dist

import numpy as np

from livemaze.maze import Maze, Point

SAME_PLACE = 0.6  # corridor widths
SHARE_WEIGHT = 0.1  # of a distance along the way, against one on the paper


@dataclass(frozen=True)
class Reach:
    """On the way from `first` to `last`, the hints go as far as `tip`."""

    first: Point
    tip: Point
    last: Point
    share: float  # of the way's length; it tells the two passes at a bridge apart

    def moved(self, move: Callable[[Point], Point]) -> Reach:
        return Reach(move(self.first), move(self.tip), move(self.last), self.share)


class Hints:
    """One stretch, unless more was asked for on this very way, and not before the pencil or an end moved."""

    def __init__(self, maze: Maze, asked: Reach | None) -> None:
        stretches = maze.hints() if maze.status == "solved" else []
        self._way, self._corridor = np.vstack([np.empty((0, 2)), *stretches]), maze.corridor_width
        self._along = np.linalg.norm(np.diff(self._way, axis=0, prepend=self._way[:1]), axis=1).cumsum()
        self._stops = np.cumsum([len(stretch) for stretch in stretches], dtype=int)
        count = (asked and self._count_to(asked)) or self._stops[:1].sum() if stretches else 0
        self.line = self._way[:count]

    @property
    def has_more(self) -> bool:
        return len(self.line) < len(self._way)

    def one_more(self) -> Reach:
        beyond = self._along[self._stops - 1] > self._along[len(self.line) - 1] + SAME_PLACE * self._corridor
        tip = min(self._stops[beyond], default=len(self._way)) - 1
        first, place, last = map(tuple, self._way[[0, tip, -1]].tolist())
        return Reach(first, place, last, float(self._along[tip] / self._along[-1]))

    def _count_to(self, asked: Reach) -> int:
        """Of the way's points; 0 if it is another way."""
        gaps = np.linalg.norm(self._way - asked.tip, axis=1)
        if max(dist(asked.first, self._way[0]), dist(asked.last, self._way[-1]), gaps.min()) > self._corridor:
            return 0
        if asked.share == 1:
            return len(self._way)
        costs = gaps + SHARE_WEIGHT * np.abs(self._along - asked.share * self._along[-1])
        return int(np.where(gaps < gaps.min() + SAME_PLACE * self._corridor, costs, np.inf).argmin()) + 1
