"""The window, joined to a solver. Call `need_screen` first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from livemaze.api import solve
from livemaze.display.controls import Controls, Solver
from livemaze.display.presentation import Film, Presentation
from livemaze.display.viewer import Viewer
from livemaze.display.window import Window
from livemaze.errors import InputError
from livemaze.maze import Maze, Point
from livemaze.media.outputs import save_snapshot
from livemaze.workflows.pages import Page
from livemaze.workflows.settings import Settings

Say = Callable[[str], None]


def presentation_for(settings: Settings) -> Presentation:
    return Presentation(settings.style, settings.search)


@contextmanager
def open_viewer(
    name: str, solver: Solver, settings: Settings, say: Say, film: Film | None = None
) -> Iterator[Viewer]:
    """A window for a run that keeps its own loop, and calls `viewer.show` for each frame."""

    def snapshot(picture: np.ndarray) -> Path:
        path = save_snapshot(picture)
        say(f"Saved {path}")
        return path

    presentation = film.presentation if film else presentation_for(settings)
    with closing(Window(name)) as window:
        yield Viewer(window, presentation, Controls(solver, presentation, snapshot), film)


def browse(pages: list[Page], say: Say) -> list[Page]:
    """Show each page until its window is closed. Returns them with the ends that the user has clicked."""
    browsed = []
    for page in pages:
        solver = _PageSolver(page.settings)
        try:
            if page.document.kind != "matrix":
                picture = page.document.read_page(page.place)[0]
                mazes = solver.update(picture)
                with open_viewer(page.document.path.name, solver, page.settings, say) as viewer:
                    viewer.show_still(picture, mazes)
        except InputError:
            pass  # the batch meets it again, and reports it
        browsed.append(page._replace(settings=solver.settings))
    return browsed


class _PageSolver:
    """`solve`, with ends that clicks can change."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self.search = settings, settings.search

    @property
    def settings(self) -> Settings:
        return self._settings._replace(search=self.search)

    def update(self, frame: np.ndarray) -> list[Maze]:
        return solve(frame, **self.settings.for_solver())

    def set_ends(self, *, start: Point | None = None, goal: Point | None = None) -> None:
        before = self._settings
        self._settings = before._replace(start=start or before.start, goal=goal or before.goal)

    def forget_ends(self) -> None:
        self._settings = self._settings._replace(start=None, goal=None)
