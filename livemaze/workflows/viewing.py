"""The window, joined to a solver. Call `need_screen` first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from livemaze.api import solve
from livemaze.display.controls import Controls, MazeSource
from livemaze.display.guide import StillSolver
from livemaze.display.presentation import Film, Presentation
from livemaze.display.viewer import Viewer
from livemaze.display.window import Window
from livemaze.maze import Maze
from livemaze.media.outputs import save_snapshot
from livemaze.workflows.pages import PageTask
from livemaze.workflows.settings import Settings

Say = Callable[[str], None]


def presentation_for(settings: Settings) -> Presentation:
    return Presentation(settings.style, settings.search, bool(settings.stretches))


@contextmanager
def open_viewer(
    name: str, solver: MazeSource, settings: Settings, say: Say, film: Film | None = None
) -> Iterator[Viewer]:
    """A window for a run that keeps its own loop, and calls `viewer.show` for each frame."""
    presentation = film.presentation if film else presentation_for(settings)
    with closing(Window(name)) as window:
        yield Viewer(window, presentation, Controls(solver, presentation, partial(_snapshot, say)), film)


def browse(pages: list[PageTask], say: Say) -> list[PageTask]:
    """Let the user leaf through the pages in one window. Returns them with the ends that were clicked."""
    browsed, place = list(pages), 0
    showable = [number for number, page in enumerate(pages) if page.document.kind != "matrix"]
    presentation, window = None, None
    with ExitStack() as stack:
        while showable:
            page = browsed[showable[place]]
            presentation = presentation or presentation_for(page.settings)
            solver = _PageSolver(page.settings._replace(search=presentation.search))
            try:
                picture = page.document.read_page(page.place)[0]
                mazes = solver.update(picture)
            except Exception:  # the batch meets it again, and reports it
                del showable[place]
                place = min(place, len(showable) - 1)
                continue
            window = window or stack.enter_context(closing(Window(page.document.path.name)))
            window.set_title(page.document.path.name)
            controls = Controls(solver, presentation, partial(_snapshot, say))
            controls.page = (place + 1, len(showable)) if len(showable) > 1 else None
            Viewer(window, presentation, controls, None).show_still(picture, mazes)
            browsed[showable[place]] = page._replace(settings=solver.settings)
            if not controls.page_turn:
                break
            place += controls.page_turn
    return browsed


def _snapshot(say: Say, picture: np.ndarray) -> Path:
    path = save_snapshot(picture)
    say(f"Saved {path}")
    return path


class _PageSolver(StillSolver):
    """`solve`, with ends that clicks can change."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.start, settings.goal)
        self._settings, self.search = settings, settings.search

    @property
    def settings(self) -> Settings:
        return self._settings._replace(start=self.start, goal=self.goal, search=self.search)

    def update(self, frame: np.ndarray, *, wait: bool = True) -> list[Maze]:
        return solve(frame, **self.settings.for_solver())
