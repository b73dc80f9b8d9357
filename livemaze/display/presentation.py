"""What the user has chosen to see, and the picture that follows from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from livemaze.choices import Search, Style
from livemaze.display.explain import CAPTION_PX, captioned, stage_panels
from livemaze.display.guide import Guide
from livemaze.display.letterbox import Letterbox, size_of
from livemaze.display.overlay import draw_end, draw_outline, draw_overlay
from livemaze.display.route_animation import RouteAnimation
from livemaze.display.search_animation import SearchAnimation, draw_markers, draw_trail
from livemaze.display.status import Status, draw_status
from livemaze.maze import Maze


@dataclass
class Presentation:
    style: Style = "line"
    search: Search = "bfs"
    hint: bool = False  # the route is given a stretch at a time, and never whole at first
    mirrored: bool = False
    route_hidden: bool = False
    stages_shown: bool = False
    search_animation: SearchAnimation | None = None
    frame_interval: float | None = None  # seconds
    guide: Guide | None = None  # if there is a user to click and to ask for hints
    _route_animation: RouteAnimation = field(default_factory=RouteAnimation, init=False)

    def start_afresh(self) -> None:
        """For another picture or other ends: routes draw themselves on again."""
        self._route_animation, self.search_animation = RouteAnimation(), None

    def advance(self, mazes: list[Maze], time: float) -> None:
        """Bring whatever moves up to `time`, in seconds."""
        self._route_animation.advance(mazes, time)
        if self.search_animation:
            self.search_animation.advance(mazes, time)
            if self.search_animation.is_over:
                self.search_animation = None

    @property
    def is_moving(self) -> bool:
        """Whether the picture changes even on a frame that stands still."""
        search = self.search_animation
        return self._route_animation.is_playing or (search is not None and not search.paused)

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
        for end, point, width in self.guide.marks() if self.guide else []:
            draw_end(picture, end, complex(*letterbox.points(np.array(point))), width * letterbox.scale)
        if not self.stages_shown:
            return picture
        rate = f", at {1 / self.frame_interval:.0f} frames a second" if self.frame_interval else ""
        panels = [captioned(picture, f"1  As seen{rate}"), *stage_panels(mazes, letterbox.box_wh)]
        grid = np.vstack([np.hstack(panels[:2]), np.hstack(panels[2:])])
        return Letterbox(size_of(grid), size_wh).picture(grid)

    def _draw_maze(self, picture: np.ndarray, maze: Maze, letterbox: Letterbox) -> None:
        overlay = self._route_animation.overlay(maze, 1 if self.hint else None)
        if self.hint and self.guide:
            overlay = replace(overlay, line=self.guide.hints(maze).line)
        overlay, search = overlay.placed(letterbox.points, letterbox.scale), self.search_animation
        walk = search.shown(maze, letterbox) if search else None
        if search and walk:
            draw_trail(picture, walk, search.search, overlay.corridor_width)
        if maze.status != "solved":
            draw_outline(picture, letterbox.maze(maze))
        is_hidden = search.hides_route_of(maze) if search else self.route_hidden
        draw_overlay(picture, overlay.without_line() if is_hidden else overlay, self.style)
        if search and walk:
            front = walk.front(search.search) if is_hidden else []
            draw_markers(picture, walk, front, overlay.corridor_width)


class Film:
    """What the window shows, less the keys, at the first frame's size even if the camera is turned."""

    def __init__(self, presentation: Presentation, write: Callable[[np.ndarray, float], None]) -> None:
        self.presentation, self._write = presentation, write
        self._size_wh: tuple[int, int] | None = None

    def add(self, frame: np.ndarray, mazes: list[Maze], status: Status, time: float) -> None:
        self._size_wh = self._size_wh or size_of(frame)
        self.presentation.advance(mazes, time)
        self._write(draw_status(self.presentation.picture(frame, mazes, self._size_wh), status), time)
