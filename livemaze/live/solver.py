"""The frame loop's side: follow the known mazes, and keep one thread reading beside it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count

import numpy as np

from livemaze.choices import Search
from livemaze.geometry import area, overlap
from livemaze.live.background import Background
from livemaze.live.detector import PIXELS_SAVED, Detector
from livemaze.live.pose import Pose
from livemaze.live.sheet import Sheet
from livemaze.live.track import EAGER_FRAMES
from livemaze.maze import Maze
from livemaze.vision.locate import Region, glance_at, repeats
from livemaze.vision.picture import Picture
from livemaze.vision.pipeline import JUST_OUTSIDE, MOST_MAZES, Request, ballots
from livemaze.vision.reading import Points
from livemaze.vision.warp import pixels_of

FRAMES_MISSED = 90  # for which a lost sheet is sought where it was last
PART = 0.7  # of its area
SHEETS_REMEMBERED = 4
FRAMES_PER_RETRY = 10  # between readings of a sheet that a whole poll has left with no answer
MOST_JOBS = 100  # that a caller waits for on one frame


class Solver:
    def __init__(self, mm: tuple[float, float] | None, is_realtime: bool) -> None:
        self._mm, self._numbers = mm, count()
        self._sheets: list[Sheet] = []
        self._departed: deque[Sheet] = deque(maxlen=SHEETS_REMEMBERED)
        self._detector, self._background = Detector(), Background(is_realtime)
        self._found: deque[tuple[list[Sheet], float]] = deque()  # by a glance, with the pixels that it read
        self.waiting: Points = None, None  # given ends that have yet to lie in a maze
        self._given_in: Picture | None = None  # the frame that they were given for

    def update(self, picture: Picture, search: Search, wait: bool) -> list[Maze]:
        self._detector.tick()
        self._background.tick()  # first, so that a new reading is followed into this frame
        for sheet in self._sheets.copy():
            sheet.follow(picture)
            if sheet.track.frames_lost == 1:
                self._detector.hurry()
            if sheet.track.frames_lost > FRAMES_MISSED or sheet.is_no_maze:
                self._drop(sheet)
        if self._is_waiting:
            self._given_in = self._given_in or picture.copy()
        self._take_in(picture, search)
        if not self._background.is_busy:
            self._start(self._reading(picture) or self._glance(picture, search))
        for _ in range(MOST_JOBS * wait):
            self._background.finish()
            self._take_in(picture, search)
            if not self._start(self._reading(picture)):
                break
        return [sheet.maze(picture.framing) for sheet in self._sheets if sheet.is_reported]

    def backwards(self, number: int, pictures: Iterable[Picture]) -> Iterator[Maze]:
        """The maze of this number in the frames before the last, the latest first."""
        return next(sheet for sheet in self._sheets if sheet.id == number).track.backwards(pictures, number)

    def set_ends(self, ends: Points) -> None:
        """The points are in the last frame; they apply to the maze that they lie in."""
        start, goal = (old if new is None else new for new, old in zip(ends, self.waiting, strict=True))
        self.waiting, self._given_in = (start, goal), None
        self._give({sheet: sheet.track.pose for sheet in self._in_view})

    def forget_ends(self) -> None:
        self.waiting, self._given_in = (None, None), None
        for sheet in (*self._sheets, *self._departed):
            if any(xy is not None for xy in sheet.request.given):
                sheet.ask(sheet.request._replace(given=(None, None)))

    def close(self) -> None:
        self._background.close()

    @property
    def _in_view(self) -> list[Sheet]:
        return [sheet for sheet in self._sheets if not sheet.track.frames_lost]

    @property
    def _is_waiting(self) -> bool:
        return any(end is not None for end in self.waiting)

    def _start(self, work: Callable[[], Callable[[], None]] | None) -> bool:
        if work:
            self._background.start(work)
        return bool(work)

    def _reading(self, picture: Picture) -> Callable[[], Callable[[], None]] | None:
        """The next reading of a known sheet, if one is due. A barred route comes first."""
        due = [sheet for sheet in self._in_view if sheet.is_polling]
        if not due and self._detector.has_glanced:
            due = [
                each
                for each in self._in_view
                if not each.is_answered and each.frames_since_read >= FRAMES_PER_RETRY
            ]
            if due and not self._detector.affords(pixels_of(due[0].region, due[0].poll.viewpoint)):
                return None
        sheet = max(due, key=lambda each: (each.is_barred, each.frames_since_read), default=None)
        return sheet.begin_reading(picture.copy()) if sheet else None

    def _glance(self, picture: Picture, search: Search) -> Callable[[], Callable[[], None]] | None:
        """A look for mazes that are not yet followed, if one is due."""
        recent = [sheet for sheet in self._sheets if sheet.track.frames_lost <= EAGER_FRAMES]
        is_content = bool(recent) and all(map(_is_done, recent)) and not self._is_waiting
        if not (pixels := self._detector.glance(picture, is_content)):
            return None
        done = [sheet.track.outline for sheet in self._sheets if _is_done(sheet)]
        known, request = [sheet.region for sheet in self._in_view], Request(self.waiting, search)
        look = partial(_new_sheets, picture.copy(), pixels, done, known, request, self._mm)
        found = self._found  # a job that held the solver would keep it, and its thread, alive
        return lambda: partial(found.append, look())

    def _take_in(self, picture: Picture, search: Search) -> None:
        while self._found:
            sheets, pixels = self._found.pop()
            self._detector.spend(pixels)
            for sheet in sheets:
                self._admit(sheet, picture)
        if self._is_waiting:
            self._give({sheet: sheet.track.pose for sheet in self._in_view})
        for sheet in self._in_view:
            if sheet.request.search != search:
                sheet.ask(sheet.request._replace(search=search))

    def _admit(self, new: Sheet, picture: Picture) -> None:
        new.track.catch_up(picture)
        if new.track.frames_lost:
            return self._detector.hurry()
        rivals = [sheet for sheet in self._in_view if overlap(sheet.track.outline, new.track.outline)]
        is_part = any(  # what an arm leaves of a maze may pass for a smaller one
            old.is_answered
            and overlap(old.track.outline, new.track.outline)
            and area(new.track.outline) < PART * area(old.track.outline)
            and new.region.pitch > np.sqrt(PART) * old.region.pitch
            for old in self._sheets
        )
        if is_part or any(old.is_answered or old.is_polling for old in rivals):
            return None
        for old in self._sheets.copy():
            if old in rivals or old.track.frames_lost:
                self._drop(old)
        self._sheets.append(sheet := self._recognised(new, picture))
        if self._given_in and (then := sheet.track.tracker.find(self._given_in, sheet.track.first_pose)):
            self._give({sheet: then.pose})
        return None

    def _recognised(self, new: Sheet, picture: Picture) -> Sheet:
        """A sheet that comes back keeps its number, its ends, and what is now covered."""
        for old in reversed(self._departed):
            if pose := new.track.pose_as(old.track, picture):
                self._departed.remove(old)
                old.resume(pose, new)
                return old
        new.id = next(self._numbers)
        return new

    def _drop(self, sheet: Sheet) -> None:
        self._sheets.remove(sheet)
        self._departed.append(sheet)

    def _give(self, poses: dict[Sheet, Pose]) -> None:
        """Hands each waiting end to the sheet that it lies deepest in, when they have these poses."""
        waiting, asked = list(self.waiting), dict[Sheet, list[np.ndarray | None]]()
        for which, xy in enumerate(self.waiting):
            places = {} if xy is None else {sheet: pose.unplace(xy[None])[0] for sheet, pose in poses.items()}
            depths = {sheet: sheet.track.reading.floor.depth_of(place) for sheet, place in places.items()}
            if depths and depths[sheet := max(depths, key=depths.__getitem__)] > -JUST_OUTSIDE:
                asked.setdefault(sheet, list(sheet.request.given))[which], waiting[which] = (
                    places[sheet],
                    None,
                )
        for sheet, (start, goal) in asked.items():
            sheet.ask(sheet.request._replace(given=(start, goal)))
        self.waiting = waiting[0], waiting[1]
        if not self._is_waiting:
            self._given_in = None


def _new_sheets(
    picture: Picture,
    pixels: int,
    done: list[np.ndarray],
    known: list[Region],
    request: Request,
    mm: tuple[float, float] | None,
) -> tuple[list[Sheet], float]:
    """The mazes that a glance shows, each read once, and the pixels that led to none."""
    pending, sheets, wasted = glance_at(picture, pixels).regions(), list[Sheet](), float(pixels)
    while pending and len(sheets) < MOST_MAZES and wasted < PIXELS_SAVED:
        region = pending.pop(0)
        if any(overlap(region.outline, each) for each in done) or any(
            repeats(region, each) for each in known
        ):
            continue
        for turn, (reading, _, spent) in enumerate(ballots(picture, region, request, PIXELS_SAVED, pending)):
            if reading:
                sheets.append(Sheet(reading, turn, mm))
                done.append(reading.outline)
                break
            wasted += spent
    return sheets, wasted


def _is_done(sheet: Sheet) -> bool:
    return not sheet.track.frames_lost and sheet.is_answered
