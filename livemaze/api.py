"""The Python interface: checks what callers pass, and joins the readers to files and lenses."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from livemaze.answer.result import Result
from livemaze.choices import Search
from livemaze.errors import InputError
from livemaze.exact.pixel_maze import read_pixel_maze
from livemaze.exact.ruled_maze import read_ruled_maze
from livemaze.geometry import UNIT_SQUARE, project
from livemaze.lens.model import Lens
from livemaze.live.solver import Solver
from livemaze.marking.page import Handout, Scan, mark_by_code, mark_by_handout, mark_by_reading
from livemaze.maze import Maze, Point, Stages, in_reading_order
from livemaze.solving.search import checked_search
from livemaze.vision.locate import GLANCE_PIXELS, glance_at
from livemaze.vision.picture import Framing, Picture
from livemaze.vision.pipeline import Request, read_mazes
from livemaze.vision.reading import Reading

if TYPE_CHECKING:
    from PIL.Image import Image

FilePath = str | os.PathLike[str]
Ends = tuple[Point | None, Point | None]
Size = tuple[float, float]
NO_ENDS = (None, None)
END_NAMES = ("start", "goal")


def solve(
    image: np.ndarray | Image | FilePath,
    *,
    start: Point | None = None,
    goal: Point | None = None,
    search: Search = "bfs",
    lens: Lens | FilePath | None = None,
    mm: Size | None = None,
) -> list[Maze]:
    """Every maze in a picture, in reading order: a BGR or grey array, a Pillow image or a file's path."""
    picture = _through_lens(_as_array(image), _opened(lens))
    found = _read(picture, _checked_ends(start, goal), checked_search(search), _checked_size(mm))
    return [maze for maze, _ in found]


def check(
    image: np.ndarray | Image | FilePath,
    *,
    blank: np.ndarray | Image | FilePath | Handout | None = None,
    start: Point | None = None,
    goal: Point | None = None,
    lens: Lens | FilePath | None = None,
) -> list[Maze]:
    """As `solve`, with the verdict on the line drawn through each maze as its `attempt`.

    `blank` is the sheet as it was handed out. With one, `start` and `goal` are in its pixels.
    """
    picture, ends = _through_lens(_as_array(image), _opened(lens)), _checked_ends(start, goal)
    scan = Scan(picture, partial(_read, ends=ends if blank is None else NO_ENDS))
    if blank is not None:
        mazes = mark_by_handout(scan, blank if isinstance(blank, Handout) else open_handout(blank, *ends))
    else:
        mazes = mark_by_code(scan) if ends == NO_ENDS else mark_by_reading(scan)
    return _numbered(mazes)


def open_handout(blank: np.ndarray | Image | FilePath, start: Point | None, goal: Point | None) -> Handout:
    """A blank picture or PDF, made ready once for many scans."""
    from livemaze.media.documents import pages_in

    pages = pages_in(Path(blank)) if isinstance(blank, str | os.PathLike) else [partial(_as_array, blank)]
    return Handout(pages, lambda page: _read(Picture(page), (start, goal)))


def glance(image: np.ndarray) -> Stages:
    """What the network makes of a whole picture, for showing why no maze was found in it."""
    small, layers, _ = glance_at(Picture(_checked_image(image)), GLANCE_PIXELS[0])
    none = np.empty((0, 2, 2))
    return Stages(small, (255 * layers.wall).astype(np.uint8), none, none, none)


def _read(
    picture: Picture, ends: Ends, search: Search = "bfs", mm: Size | None = None
) -> list[tuple[Maze, Reading | None]]:
    request, framing = Request(_straight(ends, picture.framing), search), picture.framing
    if exact := read_ruled_maze(picture.image, *ends, search):
        return [(exact.with_directions(mm, as_blocks=False), None)]
    if exact := read_pixel_maze(picture.image, *ends, search):
        return [(exact.with_directions(mm, as_blocks=True), None)]

    def maze_of(reading: Reading) -> Maze:
        def place(points: np.ndarray) -> np.ndarray:
            return framing.to_original(project(points, reading.view.to_picture))

        result = Result(reading, mm)
        return result.maze(place(result.points), place)

    readings, unread = read_mazes(picture.copy(), request)  # a reading keeps its picture
    mazes: dict[Maze, Reading | None] = {maze_of(reading): reading for reading in readings}
    for outline, reason in unread:
        mazes[Maze("unreadable", np.empty((0, 2)), framing.to_original(outline), reason=reason.value)] = None
    found = [(replace(maze, id=n), mazes[maze]) for n, maze in enumerate(in_reading_order(mazes))]
    unplaced = [
        which for which, xy in enumerate(ends) if xy and all(each.given[which] is None for each in readings)
    ]
    if not unread and (astray := {END_NAMES[which]: ends[which] for which in unplaced}):
        whole = Maze("no_ends", np.empty((0, 2)), UNIT_SQUARE * framing.original_size - 0.5)
        return [(_without_ends(maze, astray), None) for maze, _ in found or [(whole, None)]]
    return found


def _numbered(mazes: Iterable[Maze]) -> list[Maze]:
    return [replace(maze, id=n) for n, maze in enumerate(in_reading_order(mazes))]


class LiveSolver:
    """Follows mazes from frame to frame. The caller owns the loop and calls `update` for each frame."""

    def __init__(
        self,
        *,
        start: Point | None = None,
        goal: Point | None = None,
        search: Search = "bfs",
        lens: Lens | FilePath | None = None,
        mm: Size | None = None,
        realtime: bool = False,
    ) -> None:
        self.search, self._lens = checked_search(search), _opened(lens)
        self._framing: Framing | None = None  # of the last frame
        self._ends = _checked_ends(start, goal)  # the last that were given
        self._solver = Solver(_checked_size(mm), realtime)

    def update(self, frame: np.ndarray, *, wait: bool = False) -> list[Maze]:
        """The mazes in this BGR or grey frame, in reading order. The frame is neither changed nor kept.

        Reading goes on beside the loop and takes a few frames, unless the caller has time to `wait` for it.
        """
        picture = _through_lens(_checked_image(frame), self._lens)
        if self._framing is None:
            self._solver.set_ends(_straight(self._ends, picture.framing))
        self._framing = picture.framing
        mazes = in_reading_order(self._solver.update(picture, checked_search(self.search), wait))
        if astray := {name: self._ends[END_NAMES.index(name)] for name in self.waiting_ends}:
            return [_without_ends(maze, astray) for maze in mazes]
        return mazes

    def carried_back(self, maze: Maze, frames: Iterable[np.ndarray]) -> Iterator[Maze]:
        """A maze of the last frame in those before it, the latest first, while its sheet is unchanged."""
        return self._solver.backwards(
            maze.id, (_through_lens(_checked_image(each), self._lens) for each in frames)
        )

    @property
    def waiting_ends(self) -> list[str]:
        """The names of the given ends that have not yet lain in a maze."""
        ends = self._solver.waiting if self._framing else self._ends
        return [name for name, end in zip(END_NAMES, ends, strict=True) if end is not None]

    def set_ends(self, start: Point | None = None, goal: Point | None = None) -> None:
        """Give an end, or both, in the last frame's pixels. From then on they move with the paper."""
        start, goal = _checked_ends(start, goal)
        if self._framing:
            self._solver.set_ends(_straight((start, goal), self._framing))
        self._ends = start or self._ends[0], goal or self._ends[1]

    def forget_ends(self) -> None:
        """Go back to the ends that each maze shows."""
        self._ends = None, None
        self._solver.forget_ends()

    def close(self) -> None:
        """Stops the thread that reads beside the frame loop, and waits for it."""
        self._solver.close()

    def __enter__(self) -> LiveSolver:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _without_ends(maze: Maze, astray: dict[str, Point | None]) -> Maze:
    names = " and the ".join(f"{name} {point[0]:g},{point[1]:g}" for name, point in astray.items() if point)
    reason = f"The {names} {'lie' if len(astray) > 1 else 'lies'} in no maze. Give a point in a corridor."
    return replace(
        maze,
        status="no_ends",
        reason=reason,
        route=maze.route[:0],
        cells=maze.cells and [],
        waypoints=None,
        moves=None,
        position=None,
        target=None,
        workings=None,
    )


def _checked_size(mm: Size | None) -> Size | None:
    if mm is None:
        return None
    with suppress(TypeError, ValueError):
        width, height = map(float, mm)
        if 0 < width < np.inf and 0 < height < np.inf:
            return width, height
    raise InputError(f"mm must be two numbers above 0, the width and the height, not {mm!r}")


def _as_array(image: np.ndarray | Image | FilePath) -> np.ndarray:
    if isinstance(image, np.ndarray):
        return _checked_image(image)
    from livemaze.media.pictures import as_bgr

    return _checked_image(as_bgr(image))


def _checked_image(image: np.ndarray) -> np.ndarray:
    if not isinstance(image, np.ndarray):
        raise InputError(f"expected a picture as a numpy array, not {type(image).__name__}")
    if image.ndim == 3 and image.shape[2] in (1, 4):  # cameras pad BGR to four bytes
        image = image[..., 0] if image.shape[2] == 1 else image[..., :3]
    if image.dtype != np.uint8 or image.shape[2:] not in ((), (3,)) or image.ndim < 2 or not image.size:
        raise InputError(
            "expected a uint8 picture shaped (height, width) or (height, width, 3), "
            f"not {image.dtype} shaped {image.shape}"
        )
    return np.ascontiguousarray(image)


def _checked_ends(start: Point | None, goal: Point | None) -> Ends:
    def checked(name: str, point: Point | None) -> Point | None:
        if point is None:
            return None
        try:
            x, y = map(float, point)
        except (TypeError, ValueError):
            raise InputError(f"the {name} must be two numbers, x and y, not {point!r}") from None
        return x, y

    return checked("start", start), checked("goal", goal)


def _straight(ends: Ends, framing: Framing) -> tuple[np.ndarray | None, np.ndarray | None]:
    width, height = framing.original_size
    for name, point in zip(("start", "goal"), ends, strict=True):
        if point and not (-0.5 <= point[0] <= width - 0.5 and -0.5 <= point[1] <= height - 0.5):
            raise InputError(
                f"the {name} {point[0]:g},{point[1]:g} lies outside the {width} x {height} picture"
            )
    start, goal = (None if point is None else framing.to_straight(np.array(point)) for point in ends)
    return start, goal


def _opened(lens: Lens | FilePath | None) -> Lens | None:
    if not isinstance(lens, str | os.PathLike):
        return lens
    from livemaze.media.lens_file import read_lens

    return read_lens(lens)


def _through_lens(image: np.ndarray, lens: Lens | None) -> Picture:
    return Picture(image, lens.for_size((image.shape[1], image.shape[0])) if lens else None)
