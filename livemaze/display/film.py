"""The scene as the frames of a recording."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from livemaze.display.placement import size_of
from livemaze.display.scene import Scene
from livemaze.display.status import Status, draw_status
from livemaze.maze import Maze


class Film:
    """What the window shows, less the hint line, at the first frame's size even if the camera is turned."""

    def __init__(self, scene: Scene, write: Callable[[np.ndarray, float], None]) -> None:
        self.scene, self._write = scene, write
        self._size_wh: tuple[int, int] | None = None

    def add(self, frame: np.ndarray, mazes: list[Maze], status: Status, time: float) -> None:
        self._size_wh = self._size_wh or size_of(frame)
        self._write(draw_status(self.scene.picture(frame, mazes, self._size_wh), status), time)
