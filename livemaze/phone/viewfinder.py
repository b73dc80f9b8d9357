"""What one phone is shown: its picture with the routes drawn on, and the status line."""

import zlib

import cv2
import numpy as np

from livemaze.display import pen
from livemaze.display.overlay import draw, draw_goal, draw_outline, draw_start
from livemaze.display.status import Status, status_of
from livemaze.maze import Maze, Point
from livemaze.phone.messages import Request
from livemaze.phone.sources import Camera, End, Photo, Source

FINGER_REACH = 2  # corridor widths outside a maze within which a tap still counts
MARKS = {"start": draw_start, "goal": draw_goal}


class Viewfinder:
    def __init__(self) -> None:
        self._camera = Camera()
        self._photo: Photo | None = None

    def answer(self, request: Request, picture: np.ndarray) -> tuple[dict[str, object], np.ndarray | None]:
        """The record, and the picture drawn on in place, or None if there is nothing to draw."""
        source = self._source(request, picture)
        if request.forget_ends:
            source.forget_ends()
        mazes, notice = source.mazes(picture), None
        if request.tap:
            mazes, notice = _tap(source, mazes, picture, request.tap)
        for maze in mazes:
            if maze.status != "solved":
                draw_outline(picture, maze)
        status = _status(mazes, source)
        record: dict[str, object] = {
            "mazes": [maze.record() for maze in mazes],
            "status": status.text,
            "colour": "#" + bytes(status.colour[::-1]).hex(),
            "notice": notice,
            "has_tapped_ends": source.last_tapped is not None,
        }
        return record, draw(picture, mazes) if mazes else None

    def close(self) -> None:
        self._camera.solver.close()

    def _source(self, request: Request, picture: np.ndarray) -> Source:
        if request.kind == "frame":
            self._photo = None
            return self._camera
        checksum = zlib.crc32(picture.data)
        if not self._photo or self._photo.checksum != checksum:
            self._photo = Photo(checksum)
        return self._photo


def _tap(
    source: Source, mazes: list[Maze], picture: np.ndarray, shares_xy: Point
) -> tuple[list[Maze], str | None]:
    """Set the next end. Gives the mazes after that, and what to tell a finger that missed."""
    height, width = picture.shape[:2]
    point = shares_xy[0] * width - 0.5, shares_xy[1] * height - 0.5
    end: End = "goal" if source.last_tapped == "start" else "start"
    touched = next((maze for maze in mazes if _is_touched(maze, point)), None)
    may_reveal_maze = isinstance(source, Photo) and not mazes  # given ends vouch for one that was passed over
    if not (touched or may_reveal_maze):
        return mazes, f"To set the {end}, tap inside a maze."
    source.set_end(end, point)
    mazes = source.mazes(picture)
    if touched and all(maze.status != "solved" for maze in mazes):  # a route brings its own marks
        MARKS[end](picture, complex(*point), touched.corridor_width)
    return mazes, None


def _is_touched(maze: Maze, point: Point) -> bool:
    inside_by = cv2.pointPolygonTest(maze.outline.astype(np.float32), point, measureDist=True)
    return inside_by >= -FINGER_REACH * maze.corridor_width


def _status(mazes: list[Maze], source: Source) -> Status:
    if source.last_tapped == "start" and (mazes or isinstance(source, Photo)):
        return Status("Start set. Now tap the goal.", pen.BLUE)
    if [maze.status for maze in mazes] == ["no_ends"] and not source.last_tapped:
        return Status("This maze does not show its ends. Tap the start.", pen.AMBER)
    return status_of(mazes)
