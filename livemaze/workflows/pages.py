"""One picture, page or matrix, solved and made ready to write. This is what a worker process does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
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
    is_unmatched: bool = False  # by the blank that was given


def any_solved(mazes: Sequence[Maze]) -> bool:
    return any(maze.status == "solved" for maze in mazes)


def solve_page(page: PageTask) -> Answer:
    try:
        return _solve_matrix(page) if page.document.kind == "matrix" else _solve_picture(page)
    except Exception as error:  # no one file may end a batch
        return Answer([], error=fault_in(page.document.path, error))


def _solve_matrix(page: PageTask) -> Answer:
    from livemaze.media.matrix_file import encode_matrix
    from livemaze.solving.matrix import solve_matrix

    walls, settings = page.document.read_walls(), page.settings
    if settings.marking:
        raise InputError(f"{page.document.path}: a matrix has no drawn line to check; use `livemaze solve`")
    with naming(page.document.path):
        maze = solve_matrix(walls, start=settings.start, goal=settings.goal, search=settings.search)
    if settings.mm:
        maze = maze.with_directions(settings.mm, as_blocks=False)
    answer = Answer([maze], any_solved([maze]))
    if page.output and (page.always_draw or answer.is_worth_a_copy):
        shown = maze.hint(settings.stretches) if settings.stretches and len(maze.route) > 1 else maze.route
        return answer._replace(solved_file=encode_matrix(walls, shown, page.output.suffix))
    return answer


def _solve_picture(page: PageTask) -> Answer:
    from livemaze.api import solve
    from livemaze.display.captions import captions
    from livemaze.workflows.blanks import checked

    (image, metadata), settings = page.document.read_page(page.place), page.settings
    with naming(page.document.path):
        mazes, is_unmatched = (
            checked(image, settings) if settings.marking else (solve(image, **settings.for_solver()), False)
        )

    # A worker's mazes would work out their hints as they are sent back.
    sent = mazes if settings.stretches else [replace(maze, workings=None) for maze in mazes]
    answer = Answer(sent, bool(mazes) if settings.marking else any_solved(mazes), is_unmatched=is_unmatched)
    if page.explanation:
        stages = _stages(image, mazes, settings)
        answer = answer._replace(explanation_file=encode_picture(stages, page.explanation))
    # A marked copy never shows the route.
    shown = [maze for maze in mazes if maze.attempt or settings.stretches or not settings.marking]
    verdicts = captions(mazes, image.shape[1::-1]) if settings.marking else []
    if page.output and page.document.kind == "PDF":
        from livemaze.workflows.pdf_routes import caption_strokes, route_strokes

        drawn = (route_strokes(maze, settings.style, settings.stretches) for maze in shown)
        return answer._replace(strokes=[*chain(*drawn, *map(caption_strokes, verdicts))])
    if page.output and (page.always_draw or answer.is_worth_a_copy):
        from livemaze.display.overlay import draw

        draw(image, shown, settings.style, hint=settings.stretches)
        for verdict in verdicts:
            verdict.draw(image)
        return answer._replace(solved_file=encode_picture(image, page.output, metadata))
    return answer


def _stages(image: np.ndarray, mazes: list[Maze], settings: Settings) -> np.ndarray:
    from livemaze.api import glance
    from livemaze.display.explain import explain

    return explain(image, mazes, glance=None if mazes else glance(image), hint=settings.stretches)
