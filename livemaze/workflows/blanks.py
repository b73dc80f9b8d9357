"""The file given as `--blank`, for a whole batch."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from livemaze import api
from livemaze.errors import InputError
from livemaze.marking.page import Handout, Unmatched
from livemaze.maze import Maze, Point
from livemaze.media.documents import Document
from livemaze.workflows.settings import Settings


def checked(image: np.ndarray, settings: Settings) -> tuple[list[Maze], bool]:
    """The mazes, and whether a blank was given that does not match this page."""
    if not settings.blank:
        return api.check(image, start=settings.start, goal=settings.goal, lens=settings.lens), False
    try:
        return api.check(
            image, blank=_handout(settings.blank, settings.start, settings.goal), lens=settings.lens
        ), False
    except Unmatched:
        return api.check(image, lens=settings.lens), True


def need_match(blank: Path, pages: Iterable[tuple[Document, int]], settings: Settings) -> None:
    """Refuses the blank, before anything is written, unless it matches some page."""
    _handout.cache_clear()
    handout = _handout(blank, settings.start, settings.goal)
    for document, place in pages:
        with suppress(InputError):  # a page that cannot be read is reported in its turn
            api.check(document.read_page(place)[0], blank=handout, lens=settings.lens)
            return
    raise InputError(
        f"{blank}: the blank matches no page; it must show the same maze, in which a route can be found"
    )


@lru_cache(maxsize=1)  # each process opens it once
def _handout(blank: Path, start: Point | None, goal: Point | None) -> Handout:
    return api.open_handout(blank, start, goal)
