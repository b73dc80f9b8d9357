"""What one phone is shown: its picture with the routes drawn on, and the status line."""

import zlib

import cv2
import numpy as np

from livemaze.display import pen
from livemaze.display.overlay import draw, draw_goal, draw_outline, draw_start
from livemaze.display.status import Status, status_of
from livemaze.maze import Maze, Point
from livemaze.phone.messages import PageState
from livemaze.phone.sources import End, LiveFrames, Photo, Source

FINGER_REACH = 2  # corridor widths outside a maze within which a tap still counts
MARKS = {"start": draw_start, "goal": draw_goal}


class Viewfinder:
    def __init__(self) -> None:
        self._camera = LiveFrames()
        self._photo: Photo | None = None

    def answer(self, request: PageState, picture: np.ndarray) -> tuple[dict[str, object], np.ndarray | None]:
        """The record, and the picture drawn on in place, or None if there is nothing to draw."""
        source = self._source(request, picture)
        if request.forget_ends:
            source.forget_ends()
        mazes, notice = source.mazes(picture, request.show == "check"), None
        if request.tap:
            mazes, notice = _tap(source, mazes, picture, request.tap, request.show == "check")
        if request.next_hint:
            source.further_hints.update(maze.id for maze in mazes if maze.status == "solved")
        for maze in mazes:
            if maze.status != "solved":
                draw_outline(picture, maze)
            draw(picture, maze, hint=_stretches_shown(maze, source, request))
        status = _status(mazes, source, request)
        record: dict[str, object] = {
            "mazes": [maze.record() for maze in mazes],
            "status": status.text,
            "colour": "#" + bytes(status.colour[::-1]).hex(),
            "notice": notice,
            "has_tapped_ends": source.last_tapped is not None,
        }
        return record, picture if mazes else None

    def close(self) -> None:
        self._camera.close()

    def _source(self, request: PageState, picture: np.ndarray) -> Source:
        if request.kind == "frame":
            self._photo = None
            return self._camera
        checksum = zlib.crc32(picture.data)
        if not self._photo or self._photo.checksum != checksum:
            self._photo = Photo(checksum)
        return self._photo


def _tap(
    source: Source, mazes: list[Maze], picture: np.ndarray, shares_xy: Point, with_attempts: bool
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
    mazes = source.mazes(picture, with_attempts)
    if touched and all(maze.status != "solved" for maze in mazes):  # a route brings its own marks
        MARKS[end](picture, complex(*point), touched.corridor_width)
    return mazes, None


def _is_touched(maze: Maze, point: Point) -> bool:
    inside_by = cv2.pointPolygonTest(maze.outline.astype(np.float32), point, measureDist=True)
    return inside_by >= -FINGER_REACH * maze.corridor_width


def _stretches_shown(maze: Maze, source: Source, request: PageState) -> int | None:
    """A check gives nothing away, even where no line is drawn yet."""
    return {"route": None, "hint": 1 + source.further_hints[maze.id], "check": 0}[request.show]


def _status(mazes: list[Maze], source: Source, request: PageState) -> Status:
    if source.last_tapped == "start" and mazes:
        return Status("Start set. Now tap the goal.", pen.BLUE)
    if [maze.status for maze in mazes] == ["no_ends"] and not source.last_tapped:
        return Status("This maze does not show its ends. Tap the start.", pen.AMBER)
    has_route = any(maze.status == "solved" for maze in mazes)
    if has_route and request.show == "hint":
        if any(maze.hints()[_stretches_shown(maze, source, request) :] for maze in mazes):
            return Status("Follow the blue line, and go on from there. Hint gives more.", pen.GREEN)
        return Status("There are no more hints: that is the way to the goal.", pen.GREEN)
    if has_route and request.show == "check" and not any(maze.attempt for maze in mazes):
        return Status("There is no line to check. Draw one from green to red.", pen.AMBER)
    return status_of(mazes)
