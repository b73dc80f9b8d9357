"""Look for mazes that are not yet followed, a little in each frame.

Everything is counted in frames, never in seconds, so a video gives the same result on every run.
"""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from livemaze.live.exposure import LongExposure
from livemaze.live.refusals import Refusals
from livemaze.vision.locate import Region, propose
from livemaze.vision.looks import LOOKS, PRINTED, Look
from livemaze.vision.picture import Picture
from livemaze.vision.raster import area, halve, overlap, to_grey
from livemaze.vision.reading import Reading
from livemaze.vision.region_reader import Request, read_region

GLANCE_SIDE_PX = 560  # frames are halved until their short side is within this
IDLE_FRAMES = 30  # between looks, once a maze is being followed
LIKELY_WINDING, LIKELY_COHESION = 2.0, 0.55  # a region with both is seldom anything but a maze
LIKELY_READS, LONG_SHOTS = 0.35, 0.07  # allowed for each frame, on average
FELLOW_PROMISE = 0.6  # winding times cohesion, of a region worth reading while there is a route to show
READS_SAVED = 4  # of each kind, at most
CELLS_PER_FRAME = 400  # that a read beside the frame loop is given time for
MOST_FRAMES_ASIDE = 20
QUICK_CELLS = 1000  # a maze this small is read within about a frame's time

Way = tuple[Look, bool]  # and whether it is at twice the usual size
WAYS: tuple[Way, ...] = (*((look, False) for look in LOOKS), (PRINTED, True))


class Find(NamedTuple):
    reading: Reading
    picture: Picture  # the frame that it was read from, which may be a few frames old


class _Read(NamedTuple):
    region: Region
    way: Way
    picture: Picture
    result: Future[Reading | None]
    due: int  # the frame in which the result is taken


class Known(NamedTuple):
    """The mazes that are being followed, as outlines."""

    solved: list[np.ndarray]
    unsolved: list[np.ndarray]


class Scout:
    def __init__(self) -> None:
        self._ways = list(WAYS)  # the last to succeed comes first
        self._refusals, self._exposure = Refusals(), LongExposure()
        self._frame = self._looks = self._next_look = 0
        self._allowance = np.full(2, float(READS_SAVED))  # for long shots, and for likely regions
        self._aside: _Read | None = None

    def look(self, picture: Picture, known: Known, request: Request) -> Find | None:
        """Reads at most one region outside the solved mazes."""
        self._frame += 1
        self._allowance = np.minimum(READS_SAVED, self._allowance + np.array([LONG_SHOTS, LIKELY_READS]))
        if self._aside and self._frame >= self._aside.due:
            read, self._aside = self._aside, None
            if found := self._concluded(read.result.result(), read.region, read.way, read.picture):
                return found
        if known.solved:
            self._exposure.reset()
        elif averaged := self._exposure.add(picture):
            return self._read_best(averaged, self._ways[0], known, request, afresh=True)
        is_due = not known.solved or known.unsolved or self._frame >= self._next_look
        way = self._next_way(bool(known.solved)) if is_due else None
        return self._read_best(picture, way, known, request) if way else None

    def _next_way(self, has_route: bool) -> Way | None:
        """The favourite has most turns. After one round of the others, half of all turns are rests."""
        turn, others = self._looks, self._ways[1:]
        self._looks += 1
        if turn < 2 * len(others) and not has_route:
            return others[turn // 2] if turn % 2 else self._ways[0]
        if turn % 3 == 0 or has_route:
            return self._ways[0]
        return others[turn // 6 % len(others)] if turn % 6 == 1 else None

    def _read_best(
        self, picture: Picture, way: Way, known: Known, request: Request, afresh: bool = False
    ) -> Find | None:
        self._next_look = self._frame + IDLE_FRAMES
        halvings = max(0, int(np.ceil(np.log2(picture.size.min() / GLANCE_SIDE_PX))) - way[1])
        candidates = [
            (_is_likely(region, known), self._refusals.count(region), region)
            for region in propose(halve(to_grey(picture.whole), halvings), halvings, way[0])
            if (_is_likely(region, known) or not region.is_cropped)
            and not (known.solved and region.winding * region.cohesion < FELLOW_PROMISE)
            and not any(overlap(region.hull, outline) for outline in known.solved)
            and (afresh or not self._refusals.is_resting(region, self._frame))
        ]
        candidates = [each for each in candidates if self._allowance[int(each[0])] >= 1]
        if not candidates:
            return None
        is_likely, refusals, region = min(
            candidates, key=lambda each: (not each[0], each[2].is_cropped, each[1] > 0)
        )
        if any(likely and not overlap(other.hull, region.hull) for likely, _, other in candidates):
            self._next_look = self._frame + 1

        # Only a read that will probably give the first route may hold up its frame.
        cells = area(region.hull) / region.pitch**2
        is_hopeful = not region.is_cropped and refusals <= (cells < QUICK_CELLS)
        at_once = is_hopeful and not known.solved and (is_likely or self._frame <= READS_SAVED)
        if self._aside and not at_once:
            return None
        self._allowance[int(is_likely)] -= 1
        if at_once:
            return self._concluded(read_region(picture, region, request), region, way, picture)
        worker, then = ThreadPoolExecutor(1, "livemaze-read"), picture.copy()
        needed = np.inf if region.is_cropped else 2 + cells / CELLS_PER_FRAME  # mere advice can wait
        due = self._frame + int(min(MOST_FRAMES_ASIDE, needed))
        self._aside = _Read(region, way, then, worker.submit(read_region, then, region, request), due)
        worker.shutdown(wait=False)
        return None

    def _concluded(self, reading: Reading | None, region: Region, way: Way, picture: Picture) -> Find | None:
        if reading and reading.outcome.status == "solved":
            self._ways.sort(key=lambda each: each != way)
            self._looks = 0
        else:
            self._refusals.add(region, self._frame)
        return Find(reading, picture) if reading else None


def _is_likely(region: Region, known: Known) -> bool:
    is_rich = region.winding > LIKELY_WINDING and region.cohesion > LIKELY_COHESION
    return is_rich or any(overlap(region.hull, outline) for outline in known.unsolved)
