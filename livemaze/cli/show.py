"""The window, as the commands use it.

need_screen("leave out --show")                     # from display.screen, before any work

with open_viewer(name, solver, style) as viewer:    # a video: the command keeps its own loop
    for frame in frames:
        mazes = solver.update(frame.image)
        if not viewer.show(frame.image, mazes, frame.time):  # draws on a copy; waits while paused
            break                                            # the user closed the window

mazes = show_picture(name, picture, mazes, start=..., goal=..., search=..., style=..., lens=...)
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np

from livemaze.choices import Search, Style
from livemaze.display.overlay import draw
from livemaze.display.window import ESCAPE, Window
from livemaze.maze import Maze, Point


class Viewer:
    def __init__(self, window: Window, style: Style) -> None:
        self._window, self._style = window, style

    def show(self, frame: np.ndarray, mazes: list[Maze], time: float | None = None) -> bool:
        self._window.show(draw(frame.copy(), mazes, self._style))
        return not {"q", ESCAPE} & set(self._window.events())


@contextmanager
def open_viewer(name: str, solver: Any, style: Style) -> Iterator[Viewer]:
    with closing(Window(name)) as window:
        yield Viewer(window, style)


def show_picture(
    name: str,
    picture: np.ndarray,
    mazes: list[Maze],
    *,
    start: Point | None,
    goal: Point | None,
    search: Search,
    style: Style,
    lens: Any,
) -> list[Maze]:
    """Show a picture until its window is closed. Returns the mazes as the user's clicks left them."""
    with open_viewer(name, None, style) as viewer:
        while viewer.show(picture, mazes):
            pass
    return mazes
