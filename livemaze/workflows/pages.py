"""One picture, page or matrix, solved and made ready to write. This is what a worker process does."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from livemaze.errors import InputError
from livemaze.maze import Maze
from livemaze.media.documents import Document
from livemaze.media.files import fault_in
from livemaze.media.pictures import encode_picture
from livemaze.workflows.settings import Settings, naming

if TYPE_CHECKING:
    from livemaze.media.pdf_overlay import Stroke


class PageTask(NamedTuple):
    document: Document
    place: int  # from 0
    output: Path | None
    always_draw: bool
    explanation: Path | None
    settings: Settings


class Answer(NamedTuple):
    mazes: list[Maze]
    is_worth_a_copy: bool = False
    solved_file: bytes | None = None
    strokes: Sequence[Stroke] = ()  # a PDF has these instead, for its original page
    explanation_file: bytes | None = None
    error: str | None = None


def any_solved(mazes: Sequence[Maze]) -> bool:
    return any(maze.status == "solved" for maze in mazes)


def solve_page(page: PageTask) -> Answer:
    try:
        return _solve_matrix(page) if page.document.kind == "matrix" else _solve_picture(page)
    except Exception as error:  # no one file may end a batch
        return Answer([], error=fault_in(page.document.path, error))


def _solve_matrix(page: PageTask) -> Answer:
    from livemaze.matrix import solve_matrix
    from livemaze.media.matrix_file import encode_matrix

    walls, settings = page.document.read_walls(), page.settings
    if settings.marking:
        raise InputError(f"{page.document.path}: a matrix has no drawn line to check; use `livemaze solve`")
    with naming(page.document.path):
        maze = solve_matrix(walls, start=settings.start, goal=settings.goal, search=settings.search)
    if settings.mm:
        maze = maze.with_directions(settings.mm, as_blocks=False)
    answer = Answer([maze], any_solved([maze]))
    if page.output and (page.always_draw or answer.is_worth_a_copy):
        shown = next(iter(maze.hints()), maze.route) if settings.hint else maze.route
        return answer._replace(solved_file=encode_matrix(walls, shown, page.output.suffix))
    return answer


def _solve_picture(page: PageTask) -> Answer:
    from livemaze.api import check, solve

    (image, metadata), settings = page.document.read_page(page.place), page.settings
    with naming(page.document.path):
        if settings.marking:
            mazes = check(image, start=settings.start, goal=settings.goal, lens=settings.lens)
        else:
            mazes = solve(image, **settings.for_solver())

    answer = Answer(mazes, bool(mazes) if settings.marking else any_solved(mazes))
    if page.explanation:
        stages = _stages(image, mazes, settings)
        answer = answer._replace(explanation_file=encode_picture(stages, page.explanation))
    if page.output and page.document.kind == "PDF":
        from livemaze.workflows.pdf_routes import route_strokes

        drawn = (route_strokes(maze, settings.style, hint) for maze, hint in _to_draw(mazes, settings))
        return answer._replace(strokes=[stroke for strokes in drawn for stroke in strokes])
    if page.output and (page.always_draw or answer.is_worth_a_copy):
        from livemaze.display.overlay import draw

        for maze, hint in _to_draw(mazes, settings):
            draw(image, maze, settings.style, hint=hint)
        return answer._replace(solved_file=encode_picture(image, page.output, metadata))
    return answer


def _stages(image: np.ndarray, mazes: list[Maze], settings: Settings) -> np.ndarray:
    from livemaze.api import glance
    from livemaze.display.explain import explain

    return explain(image, mazes, glance=None if mazes else glance(image), hint=settings.stretches)


def _to_draw(mazes: list[Maze], settings: Settings) -> list[tuple[Maze, int | None]]:
    """Each with its number of hints. A marked copy never shows the route, nor hints at a finished one."""
    if not settings.marking:
        return [(maze, settings.stretches) for maze in mazes]
    return [
        (maze, None if maze.attempt and maze.attempt.status == "finished" else settings.stretches)
        for maze in mazes
        if maze.attempt or settings.hint
    ]
