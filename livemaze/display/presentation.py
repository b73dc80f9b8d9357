"""What the user has chosen to see, and the picture that follows from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from livemaze.choices import Search, Style
from livemaze.display.explain import CAPTION_PX, captioned, stage_panels
from livemaze.display.letterbox import Letterbox, size_of
from livemaze.display.overlay import draw, draw_ends, draw_outline
from livemaze.display.search_animation import draw_search, has_search
from livemaze.display.status import Status, draw_status
from livemaze.maze import Maze, Trail


@dataclass
class Presentation:
    style: Style = "line"
    search: Search = "bfs"
    mirrored: bool = False
    route_hidden: bool = False
    stages_shown: bool = False
    search_progress: float | None = None  # of the animated search: 1 when it has ended
    frame_interval: float | None = None  # seconds

    def letterbox(self, frame: np.ndarray, size_wh: tuple[int, int]) -> Letterbox:
        """Where the frame lies in a picture of this size."""
        if self.stages_shown:
            size_wh = size_wh[0] // 2, max(size_wh[1] // 2 - CAPTION_PX, 1)
        return Letterbox(size_of(frame), size_wh, self.mirrored)

    def picture(self, frame: np.ndarray, mazes: list[Maze], size_wh: tuple[int, int]) -> np.ndarray:
        """A new BGR picture. The frame is mirrored first and drawn on after, so text stays readable."""
        letterbox = self.letterbox(frame, size_wh)
        picture = letterbox.picture(frame)
        for maze in mazes:
            self._draw_maze(picture, maze, letterbox)
        if not self.stages_shown:
            return picture
        rate = f", at {1 / self.frame_interval:.0f} frames a second" if self.frame_interval else ""
        panels = [captioned(picture, f"1  As seen{rate}"), *stage_panels(mazes, letterbox.box_wh)]
        grid = np.vstack([np.hstack(panels[:2]), np.hstack(panels[2:])])
        return Letterbox(size_of(grid), size_wh).picture(grid)

    def _draw_maze(self, picture: np.ndarray, maze: Maze, letterbox: Letterbox) -> None:
        shown, progress = letterbox.maze(maze), self.search_progress if has_search(maze) else None
        if progress is not None and maze.workings:
            steps_xy, retreats = maze.workings.trail(self.search)
            trail = Trail(letterbox.points(steps_xy), retreats)
            draw_search(picture, trail, self.search, progress, shown.corridor_width)
        if maze.status != "solved":
            draw_outline(picture, shown)
        elif self.route_hidden if progress is None else progress < 1:
            draw_ends(picture, shown)
        else:
            draw(picture, [shown], self.style)


class Film:
    """What the window shows, less the keys, at the first frame's size even if the camera is turned."""

    def __init__(self, presentation: Presentation, write: Callable[[np.ndarray, float], None]) -> None:
        self.presentation, self._write = presentation, write
        self._size_wh: tuple[int, int] | None = None

    def add(self, frame: np.ndarray, mazes: list[Maze], status: Status, time: float) -> None:
        self._size_wh = self._size_wh or size_of(frame)
        self._write(draw_status(self.presentation.picture(frame, mazes, self._size_wh), status), time)
