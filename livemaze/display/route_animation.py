"""A route draws itself on, from start to goal, when it first appears."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from livemaze.choices import Style
from livemaze.display.overlay import Overlay, draw_overlay
from livemaze.maze import Maze

DRAWING_S = 1 / 3
HEAD_START_S = 1 / 30  # so that the first frame shows some of it


class RouteAnimation:
    """It goes by the times that it is given, so a video comes out the same however fast it is made."""

    def __init__(self) -> None:
        self._began: dict[int, float] = {}  # by the maze's id
        self._shares: dict[int, float] = {}

    @property
    def is_playing(self) -> bool:
        return any(share < 1 for share in self._shares.values())

    def advance(self, mazes: list[Maze], time: float) -> None:
        """Go on to the frame that shows these mazes at `time`, in seconds."""
        self._shares = {
            maze.id: (time - self._began.setdefault(maze.id, time - HEAD_START_S)) / DRAWING_S
            for maze in mazes
            if len(maze.route)
        }

    def overlay(self, maze: Maze, hint: int | None) -> Overlay:
        return replace(Overlay.of(maze, hint), share=min(self._shares.get(maze.id, 1), 1))

    def draw(
        self, frame: np.ndarray, mazes: list[Maze], time: float, style: Style, hint: int | None = None
    ) -> np.ndarray:
        """As `livemaze.draw` does, for the frames of a video in turn."""
        self.advance(mazes, time)
        for maze in mazes:
            draw_overlay(frame, self.overlay(maze, hint), style)
        return frame
