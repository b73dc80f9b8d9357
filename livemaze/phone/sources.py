"""Where a phone's pictures come from, each kind with its own way to read them and to keep tapped ends."""

from typing import Literal

import numpy as np

from livemaze.api import LiveSolver, solve
from livemaze.maze import Maze, Point

End = Literal["start", "goal"]


class Camera:
    """A run of frames. Tapped ends move with the paper."""

    def __init__(self) -> None:
        self.solver = LiveSolver()
        self.last_tapped: End | None = None

    def mazes(self, picture: np.ndarray) -> list[Maze]:
        return self.solver.update(picture)

    def set_end(self, end: End, point: Point) -> None:
        self.solver.set_ends(**{end: point})
        self.last_tapped = end

    def forget_ends(self) -> None:
        self.solver.forget_ends()
        self.last_tapped = None


class Photo:
    """One picture, which comes again with each request, but is read again only when its ends change."""

    def __init__(self, checksum: int) -> None:
        self.checksum = checksum
        self.last_tapped: End | None = None
        self._ends: dict[End, Point] = {}
        self._mazes: list[Maze] | None = None

    def mazes(self, picture: np.ndarray) -> list[Maze]:
        if self._mazes is None:
            self._mazes = solve(picture, start=self._ends.get("start"), goal=self._ends.get("goal"))
        return self._mazes

    def set_end(self, end: End, point: Point) -> None:
        self._ends[end], self._mazes, self.last_tapped = point, None, end

    def forget_ends(self) -> None:
        self._ends, self._mazes, self.last_tapped = {}, None, None


Source = Camera | Photo
