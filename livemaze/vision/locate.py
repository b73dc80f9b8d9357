"""Propose where mazes may be, by their ink: long outlines that wind in on themselves.

Proposals are cheap and often wrong. The readers decide.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.looks import Look, find_ink
from livemaze.vision.outlines import STRIDE_PX, Outlines
from livemaze.vision.raster import area, distances, enlarging, overlap, project

SMALLEST_MAZE, SMALLEST_MAZE_PX = 0.07, 24  # of the picture's short side, and at the least
# The less a drawing winds, the better closed it must be. A shaped maze winds much, and leaves its hull.
WINDINGS, LEAST_CLOSURES = (0.6, 1.0, 2.5, 4.5), (0.9, 0.8, 0.65, 0.1)
CLOSURES, LEAST_COHESIONS = (0.72, 0.9), (0.5, 0.17)
WHOLE_WINDING, WHOLE_CLOSURE = 2.8, 0.85  # of a drawing whose details are not tried on their own
CROPPED = 0.08  # share of the hull; a whole maze may touch the picture's edge with a corner
DETAIL_WINDING, DETAIL_AREA = 2.0, 0.5  # the most; the area as a share of the whole's


class Region(NamedTuple):
    """A place that may hold a maze. Lengths are in the picture's pixels."""

    hull: np.ndarray
    ink_xy: np.ndarray  # points along the edges of its ink
    pitch: float  # a first guess at the distance from wall to wall
    light_ink: bool
    winding: float  # outline in excess of what convex shapes would have, in perimeters of the hull
    closure: float  # share of the hull that ink runs along
    cohesion: float  # share of all outline within the hull that is such excess; a table has little
    along_edge: float  # share of the hull that runs along the picture's edge

    @property
    def is_cropped(self) -> bool:
        return self.along_edge > CROPPED


def propose(small: np.ndarray, halvings: int, look: Look) -> list[Region]:
    """Likely regions, best first, in a grey picture that has been halved so many times."""
    if min(small.shape) < SMALLEST_MAZE_PX:
        return []
    outlines = Outlines(find_ink(small, look), max(SMALLEST_MAZE_PX, SMALLEST_MAZE * min(small.shape)))
    to_picture, regions = enlarging(2**halvings), []
    for hull, points, _, winding, closure in outlines.groups():
        if winding < look.least_winding or closure < np.interp(
            winding, WINDINGS, LEAST_CLOSURES, left=np.inf
        ):
            continue
        cohesion = winding * cv2.arcLength(hull, True) / max(1.0, outlines.length_within(hull))
        if cohesion > np.interp(closure, CLOSURES, LEAST_COHESIONS):
            pitch = outlines.pitch(hull) * 2**halvings
            on_edge = _share_along_edge(hull, small.shape[::-1])
            hull, points = project(hull, to_picture), project(points, to_picture)
            regions.append(Region(hull, points, pitch, look.light_ink, winding, closure, cohesion, on_edge))
    wholes = [each for each in regions if each.winding > WHOLE_WINDING and each.closure > WHOLE_CLOSURE]
    regions = [each for each in regions if not any(_is_detail(each, whole) for whole in wholes)]
    return sorted(regions, key=lambda region: -region.winding * region.closure**4)


def _share_along_edge(hull: np.ndarray, size: tuple[int, ...]) -> float:
    following = np.roll(hull, -1, axis=0)
    middles, lengths = (hull + following) / 2, distances(hull, following)
    is_on_edge = np.minimum(middles, np.subtract(size, 1) - middles).min(axis=1) < STRIDE_PX
    return float(lengths[is_on_edge].sum() / lengths.sum())


def _is_detail(part: Region, whole: Region) -> bool:
    """Whether a region is a small piece of a larger drawing, such as one loop of a circuit board."""
    is_small = part.winding < DETAIL_WINDING and area(part.hull) < DETAIL_AREA * area(whole.hull)
    return is_small and part.pitch < 2.5 * whole.pitch and overlap(part.hull, whole.hull)
