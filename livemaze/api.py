"""The Python interface: checks what callers pass, and joins the readers to files and lenses."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING, get_args

import numpy as np

from livemaze.choices import Search
from livemaze.errors import InputError
from livemaze.maze import Maze, Point
from livemaze.vision.pixel_maze import read_pixel_maze
from livemaze.vision.raster import project
from livemaze.vision.reader import Request, in_reading_order, read_picture
from livemaze.vision.reading import Placement

if TYPE_CHECKING:
    from livemaze.vision.lens import Lens, Straightener

FilePath = str | os.PathLike[str]


def solve(
    image: np.ndarray | FilePath,
    *,
    start: Point | None = None,
    goal: Point | None = None,
    search: Search = "bfs",
    lens: Lens | FilePath | None = None,
) -> list[Maze]:
    """Every maze in a picture, in reading order. The picture is a BGR or grey array, or a file's path."""
    if isinstance(image, str | os.PathLike):
        from livemaze.media import pictures

        image = pictures.read_picture(image)
    image, request = _checked_image(image), _checked_request(start, goal, search)
    _check_ends_in_picture(request, image)
    straightener = _straightener(_opened(lens), image)
    if maze := read_pixel_maze(image, request.start, request.goal, search):
        return [maze]
    if straightener:
        image, request = straightener.straighten(image), _straightened(request, straightener)
    readings = read_picture(image, request)
    placements = [partial(project, homography=reading.view.to_picture) for reading in readings]
    return in_reading_order(
        [each.maze(_through(place, straightener)) for each, place in zip(readings, placements, strict=True)]
    )


class LiveSolver:
    """Follows mazes from frame to frame. The caller owns the loop and calls `update` for each frame."""

    def __init__(
        self,
        *,
        start: Point | None = None,
        goal: Point | None = None,
        search: Search = "bfs",
        lens: Lens | FilePath | None = None,
    ) -> None:
        from livemaze.live.scene import Scene

        self._scene, self._lens = Scene(), _opened(lens)
        self._straightener: Straightener | None = None
        self._first_ends: Request | None = _checked_request(start, goal, search)  # None once a frame has come
        self.search = search

    def update(self, frame: np.ndarray) -> list[Maze]:
        """The mazes in this BGR or grey frame, in reading order. The frame is neither changed nor kept."""
        frame = _checked_image(frame)
        self._straightener = _straightener(self._lens, frame)
        if first := self._first_ends:
            _check_ends_in_picture(first, frame)
            self._first_ends = None
            self.set_ends(first.start, first.goal)
        if self._straightener:
            frame = self._straightener.straighten(frame)
        tracks = self._scene.update(frame, _checked_request(None, None, self.search).search)
        return in_reading_order(
            [each.reading.maze(_through(each.pose.place, self._straightener)) for each in tracks]
        )

    def set_ends(self, start: Point | None = None, goal: Point | None = None) -> None:
        """Give an end, or both, in the last frame's pixels. From then on they move with the paper."""
        request = _checked_request(start, goal, self.search)
        if first := self._first_ends:
            self._first_ends = Request(request.start or first.start, request.goal or first.goal)
            return
        if self._straightener:
            request = _straightened(request, self._straightener)
        self._scene.set_ends(request.start, request.goal)

    def forget_ends(self) -> None:
        """Go back to the ends that each maze shows."""
        self._first_ends = self._first_ends and Request()
        self._scene.forget_ends()


def _checked_image(image: np.ndarray) -> np.ndarray:
    if not isinstance(image, np.ndarray):
        raise InputError(f"expected a picture as a numpy array, not {type(image).__name__}")
    if image.ndim == 3 and image.shape[2] in (1, 4):
        image = image[..., 0] if image.shape[2] == 1 else image[..., :3]
    if image.dtype != np.uint8 or image.shape[2:] not in ((), (3,)) or image.ndim < 2 or not image.size:
        raise InputError(
            "expected a uint8 picture shaped (height, width) or (height, width, 3), "
            f"not {image.dtype} shaped {image.shape}"
        )
    return np.ascontiguousarray(image)


def _checked_request(start: Point | None, goal: Point | None, search: Search) -> Request:
    if search not in get_args(Search):
        raise InputError(f"search must be 'bfs' or 'backtrack', not {search!r}")
    return Request(_checked_point("start", start), _checked_point("goal", goal), search)


def _checked_point(name: str, point: Point | None) -> Point | None:
    if point is None:
        return None
    try:
        x, y = map(float, point)
    except (TypeError, ValueError):
        raise InputError(f"the {name} must be two numbers, x and y, not {point!r}") from None
    return x, y


def _check_ends_in_picture(request: Request, image: np.ndarray) -> None:
    height, width = image.shape[:2]
    for name, point in (("start", request.start), ("goal", request.goal)):
        if point and not (-0.5 <= point[0] <= width and -0.5 <= point[1] <= height):
            raise InputError(
                f"the {name} {point[0]:g},{point[1]:g} lies outside the {width} x {height} picture"
            )


def _opened(lens: Lens | FilePath | None) -> Lens | None:
    if not isinstance(lens, str | os.PathLike):
        return lens
    from livemaze.media.lens_file import read_lens

    return read_lens(lens)


def _straightener(lens: Lens | None, image: np.ndarray) -> Straightener | None:
    return lens.for_size((image.shape[1], image.shape[0])) if lens else None


def _straightened(request: Request, straightener: Straightener) -> Request:
    start, goal = (point and tuple(straightener.to_straight(np.array(point))) for point in request[:2])
    return Request(start, goal, request.search)


def _through(place: Placement, straightener: Straightener | None) -> Placement:
    """The placement, carried on into the original picture's pixels."""
    return (lambda points: straightener.to_original(place(points))) if straightener else place
