"""One picture, page or matrix, solved and made ready to write. This is what a worker process does."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from livemaze.maze import Maze
from livemaze.media.documents import Document
from livemaze.media.files import fault_in
from livemaze.media.pictures import encode_picture
from livemaze.workflows.settings import Settings, naming
from livemaze.workflows.tally import any_solved


class Page(NamedTuple):
    document: Document
    place: int  # from 0
    output: Path | None
    always_draw: bool
    explanation: Path | None
    settings: Settings


class Answer(NamedTuple):
    mazes: list[Maze]
    solved_file: bytes | None = None  # a PDF has none: its routes go on the original pages
    explanation_file: bytes | None = None
    error: str | None = None


def solve_page(page: Page) -> Answer:
    try:
        return _solve_matrix(page) if page.document.kind == "matrix" else _solve_picture(page)
    except Exception as error:  # no one file may end a batch
        return Answer([], error=fault_in(page.document.path, error))


def _solve_matrix(page: Page) -> Answer:
    from livemaze.matrix import solve_matrix
    from livemaze.media.matrix_file import encode_matrix

    walls, settings = page.document.read_walls(), page.settings
    with naming(page.document.path):
        maze = solve_matrix(walls, start=settings.start, goal=settings.goal, search=settings.search)
    if page.output and (page.always_draw or any_solved([maze])):
        return Answer([maze], encode_matrix(walls, maze.route, page.output.suffix))
    return Answer([maze])


def _solve_picture(page: Page) -> Answer:
    from livemaze.api import glance, solve

    (image, metadata), settings = page.document.read_page(page.place), page.settings
    with naming(page.document.path):
        mazes = solve(image, **settings.for_solver())

    solved_file = explanation_file = None
    if page.explanation:
        from livemaze.display.explain import explain

        stages = explain(image, mazes, glance=None if mazes else glance(image))
        explanation_file = encode_picture(stages, page.explanation)
    if page.output and page.document.kind == "picture" and (page.always_draw or any_solved(mazes)):
        from livemaze.display.overlay import draw

        solved_file = encode_picture(draw(image, mazes, settings.style), page.output, metadata)
    return Answer(mazes, solved_file, explanation_file)
