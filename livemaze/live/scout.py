"""Look for mazes that are not yet followed, a little in each frame."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from livemaze.vision.likeness import RICHLY_WINDING
from livemaze.vision.locate import LOOKS, Look, Region, propose
from livemaze.vision.raster import halve, overlap, to_grey
from livemaze.vision.reader import Request, read_region
from livemaze.vision.reading import Reading

GLANCE_SIDE_PX = 560  # frames are halved until their short side is within this
IDLE_FRAMES = 20  # between looks, once a maze is being followed
FIRST_WAIT, LONGEST_WAIT = 2, 32  # frames before a region that gave no route is read again; it doubles
SAME_PLACE = 0.08  # of a region's size
MOST_REFUSALS = 32
READS_PER_FRAME = 0.34  # on average, so that a room full of near misses costs little
MOST_READS_SAVED = 3


@dataclass
class _Refusal:
    box: np.ndarray
    winding: float
    wait: int
    until: int

    def matches(self, region: Region) -> bool:
        moved = np.abs(_box(region) - self.box).max() / (self.box[2:] - self.box[:2]).max()
        return bool(moved < SAME_PLACE and abs(np.log(region.winding / self.winding)) < 0.3)


class Scout:
    def __init__(self) -> None:
        # Each way of looking, and whether it is at twice the usual size. The last to succeed comes first.
        self._ways = [*((look, False) for look in LOOKS), (Look(), True)]
        self._refusals: list[_Refusal] = []
        self._frame = self._looks = self._last_look = 0
        self._reads_saved = float(MOST_READS_SAVED)
        self._more_to_read = False

    def look(
        self, frame: np.ndarray, solved: list[np.ndarray], is_urgent: bool, request: Request
    ) -> Reading | None:
        """Reads at most one region outside the `solved` outlines."""
        self._frame += 1
        self._reads_saved = min(MOST_READS_SAVED, self._reads_saved + READS_PER_FRAME)
        is_due = is_urgent or self._more_to_read or self._frame - self._last_look >= IDLE_FRAMES
        if not is_due or self._reads_saved < 1:
            return None
        # The favourite way has every other turn.
        way = self._ways[1 + self._looks // 2 % (len(self._ways) - 1) if self._looks % 2 else 0]
        self._looks, self._last_look = self._looks + 1, self._frame
        halvings = max(0, int(np.ceil(np.log2(min(frame.shape[:2]) / GLANCE_SIDE_PX))) - way[1])
        regions = [
            region
            for region in propose(halve(to_grey(frame), halvings), halvings, way[0])
            if not any(overlap(region.hull, outline) for outline in solved)
            and region.winding >= (RICHLY_WINDING / 2 if solved else 0)
            and not any(each.until > self._frame and each.matches(region) for each in self._refusals)
        ]
        self._more_to_read = False
        if not regions:
            return None
        self._reads_saved -= 1
        reading = read_region(frame, regions[0], request)
        if reading and reading.outcome.status == "solved":
            self._ways.sort(key=lambda each: each != way)
            self._looks = 0
            self._more_to_read = any(not overlap(each.hull, regions[0].hull) for each in regions[1:])
        else:
            self._refuse(regions[0])
        return reading

    def _refuse(self, region: Region) -> None:
        wait = max((2 * each.wait for each in self._refusals if each.matches(region)), default=FIRST_WAIT)
        wait = min(wait, LONGEST_WAIT)
        others = [
            each
            for each in self._refusals
            if not each.matches(region) and each.until + LONGEST_WAIT > self._frame
        ]
        self._refusals = [
            *others[-MOST_REFUSALS:],
            _Refusal(_box(region), region.winding, wait, self._frame + wait),
        ]


def _box(region: Region) -> np.ndarray:
    return np.concatenate([region.hull.min(axis=0), region.hull.max(axis=0)])
