"""The frame loop's side: follow the known mazes, and keep one thread reading beside it."""

from __future__ import annotations

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from livemaze.answer.result import Result
from livemaze.choices import Search
from livemaze.live.background import BackgroundRead
from livemaze.live.detector import CLOSE, Detector
from livemaze.live.pose import Pose
from livemaze.live.sheet import EAGER_FRAMES, Sheet
from livemaze.live.watch import Change
from livemaze.maze import Maze
from livemaze.vision.locate import glance_at
from livemaze.vision.picture import Picture
from livemaze.vision.pipeline import PITCHES_PX, Request, read_regions, with_ends_given
from livemaze.vision.raster import overlap
from livemaze.vision.reading import Points, Reading
from livemaze.solving.reasons import Reason

FRAMES_MISSED = 90  # for which a lost sheet is sought where it was last
SHEETS_REMEMBERED = 4
# Frames from one reading of a sheet to the next:
REREAD_AFTER = {Change.AT_REST: 3, Change.MOVING: 60, Change.NONE: 150, Change.OTHER_SHEET: np.inf}
NOISY_REREAD_AFTER, FRAMES_AVERAGED = 6, 5
NOISE = (Reason.FAINT, Reason.TOO_SMALL, Reason.UNCLEAR, Reason.IN_PIECES)  # what averaging may cure


class Solver:
    def __init__(self, mm: tuple[float, float] | None) -> None:
        self._mm, self._numbers = mm, count()
        self._sheets: list[Sheet] = []
        self._departed: deque[Sheet] = deque(maxlen=SHEETS_REMEMBERED)
        self._detector, self._pitches = Detector(), deque(PITCHES_PX)
        self._thread = ThreadPoolExecutor(1, "livemaze-read")
        self._job: BackgroundRead | None = None
        self.waiting: Points = None, None  # given ends that have yet to lie in a maze
        self._given_in: Picture | None = None  # the frame that they were given for

    def update(self, picture: Picture, search: Search, wait: bool) -> list[Maze]:
        if self._job:
            self._job.tick()
        self._detector.tick()
        for sheet in self._sheets.copy():
            sheet.follow(picture)
            if sheet.frames_lost == 1:
                self._detector.hurry()
            if sheet.frames_lost > FRAMES_MISSED:
                self._drop(sheet)
        if self._is_waiting:
            self._given_in = self._given_in or picture.copy()
        self._finish_job(picture, wait=False)
        if not self._job:
            self._start_job(picture, search)
        self._finish_job(picture, wait)
        if self._is_waiting:
            self._give({sheet: sheet.pose for sheet in self._shown})
        for sheet in self._shown:
            if sheet.reading.search != search:
                sheet.revise(replace(sheet.reading, search=search))
        return [sheet.maze(picture.framing) for sheet in self._shown]

    def set_ends(self, ends: Points) -> None:
        """The points are in the last frame; they apply to the maze that they lie in."""
        start, goal = (old if new is None else new for new, old in zip(ends, self.waiting, strict=True))
        self.waiting, self._given_in = (start, goal), None
        self._give({sheet: sheet.pose for sheet in self._shown})

    def forget_ends(self) -> None:
        self.waiting, self._given_in = (None, None), None
        for sheet in (*self._sheets, *self._departed):
            sheet.revise(replace(sheet.reading, given=(None, None)))

    def close(self) -> None:
        self._thread.shutdown()

    @property
    def _shown(self) -> list[Sheet]:
        return [sheet for sheet in self._sheets if not sheet.frames_lost]

    @property
    def _is_waiting(self) -> bool:
        return any(end is not None for end in self.waiting)

    def _finish_job(self, picture: Picture, wait: bool) -> None:
        if self._job and self._job.is_due(wait):
            job, self._job = self._job, None
            job.then(self, job, picture)

    def _start_job(self, picture: Picture, search: Search) -> None:
        if sheet := max(filter(_is_due, self._shown), key=lambda each: each.frames_since_read, default=None):
            then = partial(Solver._revise, sheet=sheet, look=sheet.latest)
            self._job = BackgroundRead(self._thread, sheet.begin_rereading(picture.copy()), then)
            return
        recent = [sheet for sheet in self._sheets if sheet.frames_lost <= EAGER_FRAMES]
        is_content = bool(recent) and all(map(_is_done, recent)) and not self._is_waiting
        if size := self._detector.glance(picture, is_content):
            done = [sheet.outline for sheet in self._sheets if _is_done(sheet)]
            request = Request(search=search, pitches_px=[self._pitches[0]], is_thorough=size == CLOSE)
            work = partial(_new_sheets, picture.copy(), size, done, request, self._mm)
            self._job = BackgroundRead(self._thread, work, Solver._admit)

    def _revise(self, job: BackgroundRead, _: Picture, sheet: Sheet, look: np.ndarray) -> None:
        result: Result | None = job.future.result()
        is_solved_anew = (
            result and result.reading.is_settled and result.reading.view is not sheet.reading.view
        )
        if sheet.change == Change.AT_REST and not is_solved_anew:
            self._detector.hurry()  # it may now be another maze, which a fresh reading suits better
        sheet.end_rereading(result, look)
        if not result and sheet in self._sheets:
            self._drop(sheet)

    def _admit(self, job: BackgroundRead, picture: Picture) -> None:
        found: list[Sheet] = job.future.result()
        self._detector.spend(job.pixels)
        self._pitches.rotate(-(job.runs > 1))  # there was more to it than the glance
        for new in found:
            if new.reading.is_settled or new.reading.floor.cut:
                self._pitches = deque(PITCHES_PX)
            new.catch_up(picture)
            if new.frames_lost:
                self._detector.hurry()
            rivals = [sheet for sheet in self._sheets if overlap(sheet.outline, new.outline)]
            if new.frames_lost or any(_is_no_worse(old, new) for old in rivals):
                continue
            for old in self._sheets.copy():
                if old in rivals or old.frames_lost:
                    self._drop(old)
            sheet = self._recognised(new, picture)
            self._sheets.append(sheet)
            if self._given_in and (then := sheet.tracker.find(self._given_in, sheet.first_pose)):
                self._give({sheet: then.pose})

    def _recognised(self, new: Sheet, picture: Picture) -> Sheet:
        """A sheet that comes back keeps its number, its given ends, and what is now covered."""
        for old in reversed(self._departed):
            if pose := new.pose_as(old, picture):
                self._departed.remove(old)
                if old.reading.is_settled and new.reading.outcome.status == "unreadable":
                    old.resume(pose)
                    return old
                new.take_over(old, pose)
                return new
        new.id = next(self._numbers)
        return new

    def _drop(self, sheet: Sheet) -> None:
        self._sheets.remove(sheet)
        self._departed.append(sheet)

    def _give(self, poses: dict[Sheet, Pose]) -> None:
        """Hands the waiting ends to the sheets that they lie in, when those have these poses."""

        def in_view(pose: Pose) -> Points:
            start, goal = (None if xy is None else pose.unplace(xy[None])[0] for xy in self.waiting)
            return start, goal

        before, waiting = [sheet.reading for sheet in poses], list(self.waiting)
        after = with_ends_given(before, [in_view(pose) for pose in poses.values()])
        for sheet, old, new in zip(poses, before, after, strict=True):
            sheet.revise(new)
            for which in (0, 1):
                if new.given[which] is not old.given[which]:
                    waiting[which] = None
        self.waiting = waiting[0], waiting[1]
        if not self._is_waiting:
            self._given_in = None


def _new_sheets(
    picture: Picture, pixels: int, done: list[np.ndarray], request: Request, mm: tuple[float, float] | None
) -> list[Sheet]:
    """The mazes that a glance shows, but for those within the outlines that are `done`."""
    found = glance_at(picture, pixels).regions()
    regions = [each for each in found if not any(overlap(each.outline, old) for old in done)]
    return [Sheet(reading, picture, mm) for reading in read_regions(picture, regions, request)]


def _is_due(sheet: Sheet) -> bool:
    """Whether it is time to read it again."""
    rest = REREAD_AFTER[Change.AT_REST if sheet.is_urgent else sheet.change]
    is_struggling = sheet.reading.outcome.reason in NOISE and sheet.rereads < FRAMES_AVERAGED
    return sheet.frames_since_read >= (min(rest, NOISY_REREAD_AFTER) if is_struggling else rest)


def _is_done(sheet: Sheet) -> bool:
    return not sheet.frames_lost and sheet.reading.is_settled and not sheet.reading.floor.cut


def _is_no_worse(old: Sheet, new: Sheet) -> bool:
    """Whether to keep a sheet, with the evidence that it has gathered, over a fresh reading."""

    def merit(reading: Reading) -> tuple[bool, float, bool]:
        return (
            reading.is_settled,
            -round(reading.floor.cut / reading.floor.pitch),
            reading.outcome.status == "no_ends",
        )

    return not old.frames_lost and merit(old.reading) >= merit(new.reading)
