"""What one phone is shown: its picture with the routes drawn on, and the status line."""

import zlib
from dataclasses import replace
from time import monotonic

import numpy as np

from livemaze.api import LiveSolver, check, solve
from livemaze.display import pen
from livemaze.display.guide import Guide, StillSolver, Wording
from livemaze.display.overlay import Overlay, draw_end, draw_outline, draw_overlay
from livemaze.display.sheets import Sheet
from livemaze.display.status import Status
from livemaze.maze import Maze
from livemaze.phone.messages import KeptSheet, PageState

WORDING = Wording("tap", "Hint gives more.")


class Viewfinder:
    def __init__(self) -> None:
        self._sheets: list[Sheet] = []  # the page's, for as long as it is connected
        self._solver = LiveSolver(realtime=True)
        self._camera = Guide(self._solver, WORDING, self._sheets)
        self._photo: _Photo | None = None

    def answer(self, request: PageState, picture: np.ndarray) -> tuple[dict[str, object], np.ndarray | None]:
        """The record, and the picture drawn on in place, or None if there is nothing to draw."""
        if request.sheets is not None:
            self._sheets[:] = [kept.sheet() for kept in request.sheets]
        guide, notice = self._look(request, picture), None
        if request.forget_ends:
            guide.forget_ends()
            self._camera.withdraw_ends()  # this may be a photo of its sheet
        if request.tap:
            x, y = (np.multiply(request.tap, picture.shape[1::-1]) - 0.5).tolist()
            notice = guide.tap((x, y), hinting=request.show == "hint")
        if guide.give_ends() or request.forget_ends:
            self._look(request, picture)
        if request.next_hint:
            guide.add_hint()

        status = _status(guide, request)
        record: dict[str, object] = {
            "mazes": [maze.record() for maze in guide.mazes],
            "status": status.text,
            "colour": "#" + bytes(status.colour[::-1]).hex(),
            "notice": notice,
            "has_tapped_ends": guide.has_tapped_ends,
        }
        if request.tap or request.next_hint or request.forget_ends:
            record["sheets"] = [KeptSheet.fields_of(sheet) for sheet in self._sheets]
        return record, _drawn(picture, guide, request) if guide.mazes or guide.marks() else None

    def close(self) -> None:
        self._solver.close()

    def _look(self, request: PageState, picture: np.ndarray) -> Guide:
        """Read the picture. Gives the guide that has seen it."""
        is_still = request.kind != "frame"
        if request.kind == "photo":
            checksum = zlib.crc32(picture.data)
            if not self._photo or self._photo.checksum != checksum:
                self._photo = _Photo(checksum, self._sheets)
            guide, mazes = self._photo.guide, self._photo.mazes(picture, request.show == "check")
        else:
            # With no maze the page shows its own camera, so waiting holds nothing up, and saves round trips.
            guide, self._photo = self._camera, None
            mazes = self._solver.update(picture, wait=is_still or not guide.mazes)
        guide.see(picture, mazes, is_still=is_still)
        return guide


class _Photo(StillSolver):
    """One picture, which comes again with each request, but is read again only for a new question."""

    def __init__(self, checksum: int, sheets: list[Sheet]) -> None:
        super().__init__()
        self.checksum, self.guide = checksum, Guide(self, WORDING, sheets)
        self._question: object = None
        self._mazes: list[Maze] = []

    def mazes(self, picture: np.ndarray, with_attempts: bool) -> list[Maze]:
        if (question := (self.start, self.goal, with_attempts)) != self._question:
            self._mazes = (check if with_attempts else solve)(picture, start=self.start, goal=self.goal)
            self._question = question
        return self._mazes


def _drawn(picture: np.ndarray, guide: Guide, request: PageState) -> np.ndarray:
    for maze in guide.mazes:
        if maze.status != "solved":
            draw_outline(picture, maze)
        # A check gives nothing away, even where no line is drawn yet.
        overlay = Overlay.of(maze, hint=None if request.show == "route" else 0)
        if request.show == "hint":
            overlay = replace(overlay, line=guide.hints(maze).line)
        draw_overlay(picture, overlay, "line")
    for end, point, corridor_width in guide.marks():
        draw_end(picture, end, complex(*point), corridor_width)
    return picture


def _status(guide: Guide, request: PageState) -> Status:
    status = guide.status(monotonic(), hinting=request.show == "hint")
    has_route = any(maze.status == "solved" for maze in guide.mazes)
    has_line = any(maze.attempt for maze in guide.mazes)
    if request.show == "check" and has_route and not has_line and guide.next_end == "start":
        return Status("There is no line to check. Draw one from green to red.", pen.AMBER)
    return status
