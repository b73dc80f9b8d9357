"""The presentation as the frames of a recording."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from livemaze.display.letterbox import size_of
from livemaze.display.presentation import Presentation
from livemaze.display.status import Status, draw_status
from livemaze.maze import Maze


class Film:
    """What the window shows, less the hint line, at the first frame's size even if the camera is turned."""

    def __init__(self, presentation: Presentation, write: Callable[[np.ndarray, float], None]) -> None:
        self.presentation, self._write = presentation, write
        self._size_wh: tuple[int, int] | None = None

    def add(self, frame: np.ndarray, mazes: list[Maze], status: Status, time: float) -> None:
        self._size_wh = self._size_wh or size_of(frame)
        self._write(draw_status(self.presentation.picture(frame, mazes, self._size_wh), status), time)
