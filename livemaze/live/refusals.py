"""Regions that gave no route lately. Each rests twice as long after each try."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.vision.locate import Region

LONGEST_REST = 32  # frames
CROPPED_TRIES = 3  # that a cropped region counts as having had: it gives no route until it moves
SAME_PLACE = 0.08  # of a region's size
SAME_WINDING = 1.35  # a ratio; a maze that comes out of a blur or into view winds much more
MOST_KEPT = 32


class _Refusal(NamedTuple):
    box: np.ndarray
    winding: float
    kind: tuple[bool, bool]
    tries: int
    until: int

    def is_of(self, region: Region) -> bool:
        if _kind(region) != self.kind or not 1 / SAME_WINDING < region.winding / self.winding < SAME_WINDING:
            return False
        return bool(np.abs(_box(region) - self.box).max() < SAME_PLACE * (self.box[2:] - self.box[:2]).max())


class Refusals:
    def __init__(self) -> None:
        self._kept: list[_Refusal] = []

    def count(self, region: Region) -> int:
        return max((each.tries for each in self._kept if each.is_of(region)), default=0)

    def is_resting(self, region: Region, frame: int) -> bool:
        return any(each.until > frame and each.is_of(region) for each in self._kept)

    def add(self, region: Region, frame: int) -> None:
        tries = self.count(region) + 1
        others = [each for each in self._kept if not each.is_of(region) and each.until + LONGEST_REST > frame]
        until = frame + min(LONGEST_REST, 2 ** min(tries + CROPPED_TRIES * region.is_cropped, LONGEST_REST))
        self._kept = [
            *others[-MOST_KEPT:],
            _Refusal(_box(region), region.winding, _kind(region), tries, until),
        ]


def _kind(region: Region) -> tuple[bool, bool]:
    return region.light_ink, region.along_edge > 0


def _box(region: Region) -> np.ndarray:
    return np.concatenate([region.hull.min(axis=0), region.hull.max(axis=0)])
