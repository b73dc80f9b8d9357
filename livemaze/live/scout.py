"""Look for mazes that are not yet followed, a little in each frame.

Everything is counted in frames, never in seconds, so a video gives the same result on every run.
"""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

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


class Find(NamedTuple):
    reading: Reading
    picture: Picture  # the frame that it was read from, which may be a few frames old


class _Read(NamedTuple):
    region: Region
    way: Way
    picture: Picture
    result: Future[Reading | None]
    due: int  # the frame in which the result is taken


class Scout:
    def __init__(self) -> None:
        self._ways: list[Way] = [
            *((look, False) for look in LOOKS),
            (PRINTED, True),
        ]  # the last to succeed first
        self._refusals = Refusals()
        self._frame = self._looks = self._next_look = 0
        self._allowance = np.full(2, float(READS_SAVED))  # for long shots, and for likely regions
        self._aside: _Read | None = None

    def look(
        self, picture: Picture, solved: list[np.ndarray], is_urgent: bool, request: Request
    ) -> Find | None:
        """Reads at most one region outside the `solved` outlines."""
        self._frame += 1
        self._allowance = np.minimum(READS_SAVED, self._allowance + np.array([LONG_SHOTS, LIKELY_READS]))
        if self._aside and self._frame >= self._aside.due:
            read, self._aside = self._aside, None
            if found := self._concluded(read.result.result(), read.region, read.way, read.picture):
                return found
        if not (is_urgent or self._frame >= self._next_look) or (way := self._next_way(bool(solved))) is None:
            return None
        self._next_look = self._frame + IDLE_FRAMES
        regions = self._worth_reading(picture, way, solved)
        if not regions:
            return None
        region, refusals = regions[0], self._refusals.count(regions[0])
        if any(_is_likely(each) and not overlap(each.hull, region.hull) for each in regions[1:]):
            self._next_look = self._frame + 1
        # Only a read that will probably give the first route may hold up its frame.
        cells = area(region.hull) / region.pitch**2
        is_hopeful = refusals == 0 or (refusals == 1 and cells < QUICK_CELLS)
        at_once = is_hopeful and not solved and (_is_likely(region) or self._frame <= READS_SAVED)
        if not at_once and self._aside:
            return None
        self._allowance[int(_is_likely(region))] -= 1
        if at_once:
            return self._concluded(read_region(picture, region, request), region, way, picture)
        worker, then = ThreadPoolExecutor(1, "livemaze-read"), picture.copy()
        due = self._frame + min(MOST_FRAMES_ASIDE, 2 + int(cells / CELLS_PER_FRAME))
        self._aside = _Read(region, way, then, worker.submit(read_region, then, region, request), due)
        worker.shutdown(wait=False)
        return None

    def _next_way(self, has_route: bool) -> Way | None:
        """The favourite has every other turn. After one round of the others, half of all turns are rests."""
        turn, others = self._looks, len(self._ways) - 1
        self._looks += 1
        if has_route:
            return self._ways[0]
        if turn < 2 * others:
            return self._ways[1 + turn // 2 if turn % 2 else 0]
        return (
            self._ways[0] if turn % 3 == 0 else self._ways[1 + turn // 6 % others] if turn % 6 == 1 else None
        )

    def _worth_reading(self, picture: Picture, way: Way, solved: list[np.ndarray]) -> list[Region]:
        halvings = max(0, int(np.ceil(np.log2(picture.size.min() / GLANCE_SIDE_PX))) - way[1])
        regions = [
            region
            for region in propose(halve(to_grey(picture.whole), halvings), halvings, way[0])
            if self._allowance[int(_is_likely(region))] >= 1
            and not (solved and region.winding * region.cohesion < FELLOW_PROMISE)
            and not any(overlap(region.hull, outline) for outline in solved)
            and not self._refusals.is_resting(region, self._frame)
        ]
        return sorted(regions, key=lambda region: (not _is_likely(region), self._refusals.count(region) > 0))

    def _concluded(self, reading: Reading | None, region: Region, way: Way, picture: Picture) -> Find | None:
        if reading and reading.outcome.status == "solved":
            self._ways.sort(key=lambda each: each != way)
            self._looks = 0
        else:
            self._refusals.add(region, self._frame)
        return Find(reading, picture) if reading else None


def _is_likely(region: Region) -> bool:
    return region.winding > LIKELY_WINDING and region.cohesion > LIKELY_COHESION
