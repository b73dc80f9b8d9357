"""The window, as the commands use it. Call `need_screen` first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from livemaze.api import solve
from livemaze.choices import Search, Style
from livemaze.cli import report
from livemaze.display.controls import Controls, Solver
from livemaze.display.presentation import Film, Presentation
from livemaze.display.viewer import Viewer
from livemaze.display.window import Window
from livemaze.maze import Maze, Point
from livemaze.media.snapshots import save_snapshot

if TYPE_CHECKING:
    from livemaze.lens.model import Lens


@contextmanager
def open_viewer(name: str, solver: Solver, style: Style, film: Film | None = None) -> Iterator[Viewer]:
    """A window for a command that keeps its own loop, and calls `viewer.show` for each frame."""
    presentation = film.presentation if film else Presentation(style, solver.search)
    with closing(Window(name)) as window:
        yield Viewer(window, presentation, Controls(solver, presentation, _snapshot), film)


def show_picture(
    name: str,
    picture: np.ndarray,
    mazes: list[Maze],
    *,
    start: Point | None,
    goal: Point | None,
    search: Search,
    style: Style,
    lens: Lens | Path | None,
) -> list[Maze]:
    """Show a picture until its window is closed. Returns the mazes as the user's clicks left them."""
    with open_viewer(name, _PictureSolver(start, goal, search, lens), style) as viewer:
        return viewer.show_still(picture, mazes)


class _PictureSolver:
    """`solve`, with ends that clicks can change."""

    def __init__(
        self, start: Point | None, goal: Point | None, search: Search, lens: Lens | Path | None
    ) -> None:
        self._start, self._goal, self.search, self._lens = start, goal, search, lens

    def update(self, frame: np.ndarray) -> list[Maze]:
        return solve(frame, start=self._start, goal=self._goal, search=self.search, lens=self._lens)

    def set_ends(self, *, start: Point | None = None, goal: Point | None = None) -> None:
        self._start, self._goal = start or self._start, goal or self._goal

    def forget_ends(self) -> None:
        self._start = self._goal = None


def _snapshot(picture: np.ndarray) -> Path:
    path = save_snapshot(picture)
    report.say(f"Saved {path}")
    return path
