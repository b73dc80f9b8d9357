"""The Python interface: checks what callers pass, and joins the readers to files and lenses."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from livemaze.choices import Search
from livemaze.errors import InputError
from livemaze.lens.model import Lens
from livemaze.live.scene import Scene
from livemaze.maze import Maze, Point, in_reading_order
from livemaze.search import checked_search
from livemaze.vision.picture import Framing, Picture
from livemaze.vision.pixel_maze import read_pixel_maze
from livemaze.vision.raster import project
from livemaze.vision.reader import read_picture
from livemaze.vision.region_reader import Request

if TYPE_CHECKING:
    from PIL.Image import Image

FilePath = str | os.PathLike[str]
Ends = tuple[Point | None, Point | None]


def solve(
    image: np.ndarray | Image | FilePath,
    *,
    start: Point | None = None,
    goal: Point | None = None,
    search: Search = "bfs",
    lens: Lens | FilePath | None = None,
) -> list[Maze]:
    """Every maze in a picture, in reading order: a BGR or grey array, a Pillow image or a file's path."""
    image, ends, search = _as_array(image), _checked_ends(start, goal), checked_search(search)
    picture = _through_lens(image, _opened(lens))
    request = Request(*_straight(ends, picture.framing), search)
    if maze := read_pixel_maze(image, *ends, search):
        return [maze]
    return in_reading_order(
        reading.maze(partial(project, homography=reading.view.to_picture), picture.framing)
        for reading in read_picture(picture, request)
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
        self.search = checked_search(search)
        self._scene, self._lens = Scene(), _opened(lens)
        self._framing: Framing | None = None  # of the last frame
        self._first_ends = _checked_ends(start, goal)  # they wait for the first frame

    def update(self, frame: np.ndarray) -> list[Maze]:
        """The mazes in this BGR or grey frame, in reading order. The frame is neither changed nor kept."""
        picture = _through_lens(_checked_image(frame), self._lens)
        if self._framing is None:
            self._scene.set_ends(*_straight(self._first_ends, picture.framing))
        self._framing = framing = picture.framing
        tracks = self._scene.update(picture, checked_search(self.search))
        return in_reading_order(track.reading.maze(track.pose.place, framing) for track in tracks)

    def set_ends(self, start: Point | None = None, goal: Point | None = None) -> None:
        """Give an end, or both, in the last frame's pixels. From then on they move with the paper."""
        start, goal = _checked_ends(start, goal)
        if self._framing is None:
            self._first_ends = start or self._first_ends[0], goal or self._first_ends[1]
        else:
            self._scene.set_ends(*_straight((start, goal), self._framing))

    def forget_ends(self) -> None:
        """Go back to the ends that each maze shows."""
        self._first_ends = None, None
        self._scene.forget_ends()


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
