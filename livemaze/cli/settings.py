"""The options of `solve` and `video`, checked and ready for use."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from livemaze.choices import Search, Style
from livemaze.errors import InputError

if TYPE_CHECKING:
    from livemaze.lens.model import Lens
    from livemaze.maze import Point


class Settings(NamedTuple):
    start: Point | None
    goal: Point | None
    search: Search
    style: Style
    lens: Lens | None
    show: bool
    as_json: bool

    def for_solver(self) -> dict[str, Any]:
        """The keywords of `solve` and `LiveSolver`."""
        return {"start": self.start, "goal": self.goal, "search": self.search, "lens": self.lens}


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The solvers refuse ends and lenses without knowing which file they were given for."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def prepare(
    start: Point | None,
    goal: Point | None,
    search: Search,
    style: Style,
    lens_path: Path | None,
    *,
    show: bool,
    as_json: bool,
) -> Settings:
    """Refuses a missing screen or a bad lens profile before any work is done."""
    if show:
        from livemaze.display.screen import need_screen

        need_screen("leave out --show and open the file that is written, or use --json")
    lens = None
    if lens_path:
        from livemaze.media.lens_file import read_lens

        lens = read_lens(lens_path)
    return Settings(start, goal, search, style, lens, show, as_json)
