"""The frame loop's side: follow the known mazes, and keep one thread reading beside it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from typing import Any, NamedTuple

import numpy as np

from livemaze.answer.result import Result
from livemaze.choices import Search
from livemaze.live.detector import Detector
from livemaze.live.evidence import reread
from livemaze.live.pose import Pose
from livemaze.live.sheet import EAGER_FRAMES, Sheet
from livemaze.live.watch import Change
from livemaze.maze import Maze
from livemaze.vision.locate import Region, locate
from livemaze.vision.picture import Picture
from livemaze.vision.pipeline import PITCHES_PX, Request, read_regions, with_ends_given
from livemaze.vision.raster import area, overlap
from livemaze.vision.reading import Points, Reading
from livemaze.vision.reasons import Reason

FRAMES_MISSED = 90  # for which a lost sheet is sought where it was last
SHEETS_REMEMBERED = 4
PIXELS_PER_FRAME = 48_000  # that the reading thread is given one frame's time for
LONGEST_WAIT = 10  # frames
SHRINKING_PIXELS = 25_000  # what it costs, in those, to shrink a frame
VIEWS_PER_READ = 2.6  # two views, and the geometry
# Frames from one reading of a sheet to the next:
REREAD_AFTER = {Change.AT_REST: 3, Change.MOVING: 30, Change.NONE: 150, Change.OTHER_SHEET: np.inf}
NOISY_REREAD_AFTER, FRAMES_AVERAGED = 6, 5
NOISE = (Reason.FAINT, Reason.TOO_SMALL, Reason.UNCLEAR, Reason.IN_PIECES)  # what averaging may cure


class _Job(NamedTuple):
    result: Future[Any]
    due: int  # the frame in which the result is taken, ready or not, so that every run is the same
    then: Callable[..., None]


class Solver:
    def __init__(self, mm: tuple[float, float] | None) -> None:
        self._mm, self._frame, self._numbers = mm, 0, count()
        self._sheets: list[Sheet] = []
        self._departed: deque[Sheet] = deque(maxlen=SHEETS_REMEMBERED)
        self._detector, self._pitches = Detector(), cycle(PITCHES_PX)
        self._thread = ThreadPoolExecutor(1, "livemaze-read")
        self._job: _Job | None = None
        self.waiting: Points = None, None  # given ends that have yet to lie in a maze
        self._given_in: Picture | None = None  # the frame that they were given for

    def update(self, picture: Picture, search: Search, wait: bool) -> list[Maze]:
        self._frame += 1
        self._detector.tick()
        for sheet in self._sheets.copy():
            sheet.follow(picture)
            if sheet.frames_lost == 1:
                self._detector.hurry()
            if sheet.frames_lost > FRAMES_MISSED:
                self._drop(sheet)
        if self._is_waiting:
            self._given_in = self._given_in or picture.copy()
        self._finish_jobs(picture, self._frame)
        if not self._job:
            self._start_job(picture, search)
        self._finish_jobs(picture, np.inf if wait else self._frame)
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

    def _submit(self, work: Callable[[], Any], pixels: float, then: Callable[..., None]) -> None:
        """`then` is an unbound method: a job that held the solver would keep it, and its thread, alive."""
        wait = min(LONGEST_WAIT, max(1, round(pixels / PIXELS_PER_FRAME)))
        self._job = _Job(self._thread.submit(work), self._frame + wait, then)

    def _finish_jobs(self, picture: Picture, due_by: float) -> None:
        while self._job and self._job.due <= due_by:
            job, self._job = self._job, None
            job.then(self, job.result.result(), picture)

    def _start_job(self, picture: Picture, search: Search) -> None:
        for sheet in sorted(self._shown, key=lambda each: -each.frames_since_read):
            rest = REREAD_AFTER[Change.AT_REST if sheet.is_urgent else sheet.change]
            is_struggling = sheet.reading.outcome.reason in NOISE and sheet.rereads < FRAMES_AVERAGED
            if sheet.frames_since_read >= (min(rest, NOISY_REREAD_AFTER) if is_struggling else rest):
                old, pixels = sheet.reading, VIEWS_PER_READ * sheet.reading.view.seen.size
                work = partial(
                    _reread,
                    old,
                    picture.copy(),
                    sheet.pose,
                    sheet.change == Change.NONE,
                    sheet.are_signs_seen,
                    self._mm,
                )
                sheet.frames_since_read, sheet.rereads, sheet.is_urgent = 0, sheet.rereads + 1, False
                return self._submit(work, pixels, partial(Solver._revise, sheet=sheet, look=sheet.latest))
        recent = [sheet for sheet in self._sheets if sheet.frames_lost <= EAGER_FRAMES]
        is_content = bool(recent) and all(map(_is_done, recent)) and not self._is_waiting
        if size := self._detector.glance(picture, is_content):
            then = picture.copy()
            self._submit(
                partial(locate, then, size),
                size + SHRINKING_PIXELS,
                partial(Solver._read, then=then, search=search),
            )
        return None

    def _revise(self, result: Result | bool, _: Picture, sheet: Sheet, look: np.ndarray) -> None:
        if sheet.change == Change.AT_REST and not (isinstance(result, Result) and result.reading.is_settled):
            self._detector.hurry()  # it may now be another maze, which a fresh reading suits better
        sheet.watch.accept(look)
        sheet.change = Change.NONE if sheet.change != Change.OTHER_SHEET else sheet.change
        if isinstance(result, Result):
            given = sheet.reading.given  # they may have been given since the frame that was read
            sheet.show(result)
            if result.reading.given is not given:
                sheet.revise(replace(result.reading, given=given))
        elif not result and sheet in self._sheets:
            self._drop(sheet)

    def _read(self, regions: list[Region], _: Picture, then: Picture, search: Search) -> None:
        done = [sheet.outline for sheet in self._sheets if _is_done(sheet)]
        regions = [each for each in regions if not any(overlap(each.outline, outline) for outline in done)]
        if not regions:
            return
        pitch, mm = next(self._pitches), self._mm
        pixels = sum(VIEWS_PER_READ * (np.sqrt(area(each.outline)) / each.pitch + 4) ** 2 for each in regions)
        self._detector.spend(pixels * pitch**2)

        def work() -> list[Sheet]:
            readings = read_regions(then, regions, Request(search=search, pitches_px=[pitch]))
            return [Sheet(reading, then, mm) for reading in readings]

        self._submit(work, pixels * pitch**2, Solver._admit)

    def _admit(self, found: list[Sheet], picture: Picture) -> None:
        for new in found:
            if new.reading.is_settled or new.reading.floor.cut:
                self._pitches = cycle(PITCHES_PX)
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


def _reread(
    old: Reading, picture: Picture, pose: Pose, is_unchanged: bool, are_signs_seen: bool, mm: Any
) -> Result | bool:
    """False if the maze is gone, and true if it is as it was."""
    new = reread(old, picture, pose, is_unchanged, are_signs_seen)
    return Result(new, mm) if new and new is not old else bool(new)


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
