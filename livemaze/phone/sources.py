"""Where a phone's pictures come from, each kind with its own way to read them and to keep tapped ends."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Literal

import numpy as np

from livemaze.api import LiveSolver, check, solve
from livemaze.maze import Maze, Point

End = Literal["start", "goal"]


class Source(ABC):
    def __init__(self) -> None:
        self.last_tapped: End | None = None
        self.further_hints: Counter[int] = Counter()  # asked for after the first, by the maze's id

    @abstractmethod
    def mazes(self, picture: np.ndarray, with_attempts: bool) -> list[Maze]: ...

    def set_end(self, end: End, point: Point) -> None:
        self.last_tapped, self.further_hints = end, Counter()

    def forget_ends(self) -> None:
        self.last_tapped, self.further_hints = None, Counter()


class LiveFrames(Source):
    """A run of frames. Tapped ends move with the paper."""

    def __init__(self) -> None:
        super().__init__()
        self._solver, self._is_following = LiveSolver(), False

    def mazes(self, picture: np.ndarray, with_attempts: bool) -> list[Maze]:
        # With no maze the page shows its own camera, so waiting holds nothing up, and saves round trips.
        mazes = self._solver.update(picture, wait=not self._is_following)
        self._is_following = bool(mazes)
        return mazes

    def set_end(self, end: End, point: Point) -> None:
        super().set_end(end, point)
        self._solver.set_ends(**{end: point})

    def forget_ends(self) -> None:
        super().forget_ends()
        self._solver.forget_ends()

    def close(self) -> None:
        self._solver.close()


class Photo(Source):
    """One picture, which comes again with each request, but is read again only for a new question."""

    def __init__(self, checksum: int) -> None:
        super().__init__()
        self.checksum = checksum
        self._ends: dict[End, Point] = {}
        self._mazes: dict[bool, list[Maze]] = {}  # with attempts, and without

    def mazes(self, picture: np.ndarray, with_attempts: bool) -> list[Maze]:
        if with_attempts not in self._mazes:
            start, goal = self._ends.get("start"), self._ends.get("goal")
            self._mazes[with_attempts] = (check if with_attempts else solve)(picture, start=start, goal=goal)
        return self._mazes[with_attempts]

    def set_end(self, end: End, point: Point) -> None:
        super().set_end(end, point)
        self._ends[end], self._mazes = point, {}

    def forget_ends(self) -> None:
        super().forget_ends()
        self._ends, self._mazes = {}, {}
