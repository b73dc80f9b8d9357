"""The long outlines in a mask of ink, round strokes and round holes alike, and the groups that they form.

Two openings cut a maze's walls into two bodies, and loops leave islands, so one maze is several outlines.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.raster import filled

STRIDE_PX = 3  # between the points of an outline that are looked at
COARSE = 4  # pixels to one of the grid on which hulls are tested
SEEDS_TRIED, NEIGHBOURS_TRIED = 12, 3
MINOR = 0.12  # share of a group's excess below which a member is not tried as a seed of its own
CLUTTER = 0.6  # the closure below which a group may be a whole room, with a maze among its members
PEER_AREA = 2.0  # the most that an outline's hull may have, as a multiple of the one that gathers it
INTERLOCKED = 0.15  # share of an outline that lies within the hull of another of the same maze
ALONGSIDE = 1.4  # pitches from the hull, for a body that faces it across a corridor
WINDS_TOO = 0.1  # of the seed's excess: a neighbour with this much is more of the maze, and no frame
ON_HULL = 0.006  # of the hull's perimeter; curled paper bows a straight wall this far in
SECTORS, LEAST_SECTOR_PX = 96, 12  # round the hull, in each of which ink is looked for


class Group(NamedTuple):
    hull: np.ndarray
    points: np.ndarray
    members: np.ndarray  # a mask of the outlines
    winding: float  # outline in excess of what convex shapes would have, in perimeters of the hull
    closure: float  # share of the hull that ink runs along


class Outlines:
    def __init__(self, ink: np.ndarray, least_side: float) -> None:
        self._least_side = least_side
        traced = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        lines = [np.ascontiguousarray(line[::STRIDE_PX, 0]) for line in traced if len(line) > least_side]
        self._hulls = [cv2.convexHull(line).reshape(-1, 2) for line in lines]
        self._lengths = np.array([cv2.arcLength(line, True) for line in lines])
        self._excess = self._lengths - [cv2.arcLength(hull, True) for hull in self._hulls]
        self._areas = np.array([cv2.contourArea(hull) for hull in self._hulls])
        self._is_hole = np.array([cv2.contourArea(line, oriented=True) > 0 for line in lines], bool)
        self._counts = np.array([len(line) for line in lines], int)
        self._starts = np.cumsum(self._counts) - self._counts
        self._points = np.concatenate([np.empty((0, 2), np.int32), *lines])
        self._coarse_shape = (ink.shape[0] // COARSE + 1, ink.shape[1] // COARSE + 1)
        x, y = self._points.T // COARSE
        self._coarse_at = y * self._coarse_shape[1] + x

    def groups(self) -> Iterator[Group]:
        """Sets of outlines that may make one maze, gathered round those that wind most."""
        seen, swallowed = set(), np.zeros(len(self._hulls), bool)
        could_be_card = self._is_hole & (self._areas > (2 * self._least_side) ** 2)
        winds_alone = self._excess > self._lengths / 2
        for seed in np.argsort(-self._excess)[:SEEDS_TRIED]:
            if (
                swallowed[seed]
                or self._excess[seed] < self._least_side
                or _width(self._hulls[seed]) < self._least_side / 2
            ):
                continue
            for group in self._groups_round(seed):
                is_minor = self._excess < MINOR * self._excess[group.members].sum()
                could_be_maze = could_be_card | (winds_alone & (group.closure < CLUTTER))
                swallowed |= group.members & is_minor & ~could_be_maze
                box = cv2.boundingRect(group.hull // COARSE)
                if box not in seen and _width(group.hull) >= self._least_side:
                    seen.add(box)
                    yield group

    def length_within(self, hull: np.ndarray) -> float:
        return float(self._lengths @ self._share_within(hull, 2))

    def pitch(self, hull: np.ndarray) -> float:
        """Every corridor has a wall on each side, so its area is half their length times its pitch."""
        return 2 * cv2.contourArea(hull) / max(1.0, self.length_within(hull))

    def _groups_round(self, seed: int) -> list[Group]:
        """What interlocks with the seed; and that with the neighbours which close it best, if any do."""
        numbers = np.arange(len(self._hulls))
        # A hole is walled in already: what lies round it is a frame or a mat.
        peers = (self._areas < PEER_AREA * self._areas[seed]) & (self._is_hole | ~self._is_hole[seed])
        tight = best = self._gathered(numbers == seed, peers)
        near = self._share_within(tight.hull, ALONGSIDE * self.pitch(tight.hull)) * (peers > tight.members)
        winds = self._excess > WINDS_TOO * self._excess[seed]
        is_frame = ~winds & (self._is_hole | (self._areas > cv2.contourArea(tight.hull)))
        shared_length = near * self._counts * ((near > INTERLOCKED) & ~is_frame)
        for neighbour in np.argsort(-shared_length)[:NEIGHBOURS_TRIED]:
            if (
                shared_length[neighbour]
                and not best.members[neighbour]
                and (best.closure < 1 or winds[neighbour])
            ):
                wider = self._gathered(best.members | (numbers == neighbour), peers)
                if wider.closure > best.closure - WINDS_TOO * winds[neighbour]:
                    best = wider
        return [best] if best.closure >= tight.closure else [best, tight]

    def _gathered(self, members: np.ndarray, peers: np.ndarray) -> Group:
        while True:
            corners = np.concatenate([self._hulls[i] for i in np.flatnonzero(members)])
            hull = cv2.convexHull(corners).reshape(-1, 2)
            grown = members | (peers & (self._share_within(hull, 0) > INTERLOCKED))
            if (grown == members).all():
                break
            members = grown
        perimeter, own = cv2.arcLength(hull, True) + 1, np.repeat(members, self._counts)
        on_hull = self._points[own & ~self._covered_by(hull, -(ON_HULL * perimeter + COARSE))]
        dx, dy = (on_hull - cv2.minAreaRect(hull)[0]).T
        sectors = int(min(SECTORS, perimeter // LEAST_SECTOR_PX + 1))
        inked = np.bincount(((np.arctan2(dy, dx) / (2 * np.pi) + 0.5) * sectors).astype(int) % sectors)
        winding = float(self._excess[members].sum() / perimeter)
        return Group(hull, self._points[own], members, winding, np.count_nonzero(inked) / sectors)

    def _covered_by(self, hull: np.ndarray, grow: float) -> np.ndarray:
        mask = filled(self._coarse_shape, (hull + 0.5) / COARSE - 0.5, grow / COARSE)
        return mask.ravel().take(self._coarse_at).view(bool)

    def _share_within(self, hull: np.ndarray, grow: float) -> np.ndarray:
        return np.add.reduceat(self._covered_by(hull, grow), self._starts, dtype=int) / self._counts


def _width(hull: np.ndarray) -> float:
    return min(cv2.minAreaRect(hull)[1])
