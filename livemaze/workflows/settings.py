"""What the user has asked of a run."""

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
    start: Point | None = None
    goal: Point | None = None
    search: Search = "bfs"
    style: Style = "line"
    lens: Lens | None = None
    mm: tuple[float, float] | None = None
    stretches: int | None = None  # of the way on, that are shown as a hint; None for the whole route
    marking: bool = False  # a drawn line is checked, and the route is kept back
    blank: Path | None = None
    force: bool = False  # an existing output may be replaced

    @property
    def files_read(self) -> list[Path]:
        """Those beside the inputs, which no output may replace."""
        return [Path(each) for each in (self.lens and self.lens.name, self.blank) if each]

    def for_solver(self) -> dict[str, Any]:
        """The keywords of `solve` and `LiveSolver`."""
        return {
            "start": self.start,
            "goal": self.goal,
            "search": self.search,
            "lens": self.lens,
            "mm": self.mm,
        }


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The solvers refuse ends and lenses without knowing which file they were given for."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
