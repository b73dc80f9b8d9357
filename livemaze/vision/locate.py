"""Propose where mazes may be, by their ink: long outlines that wind in on themselves.

Proposals are cheap and often wrong. The readers decide.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.raster import area, as_mask, enlarging, filled, halve, overlap, project, square

THICKEST_WALL = 0.11  # of the picture's short side
SMALLEST_MAZE = 0.07  # of the picture's short side
SMALLEST_MAZE_PX = 24
FAINTEST_INK = 0.12  # darkness as a share of the paper's brightness
BESIDE_STRONGER_INK = 0.33  # share of the darkest ink nearby; ruled lines and show-through are fainter
BESIDE_WHITE_MARGIN = 0.12  # the same for light ink, which the page round a dark panel far outshines
BOLD_INK = 0.6  # the same, for a maze drawn over bold ruling
PEN_GAP = 0.012  # of the picture's short side
NOISE_LEVELS = 7  # grey levels
MAT_BRIGHTNESS = 0.6  # share of the paper's brightness below which a wide dark area is no shadow
LEAST_CLOSURE = ((0.6, 1.0, 2.5, 4.5), (0.9, 0.8, 0.65, 0.1))  # at each of these windings
DETAIL_WINDING, WHOLE_WINDING = 2.0, 2.8
LEAST_COHESION = 0.17
WELL_CLOSED = 0.85
ON_HULL = 0.006  # of the hull's perimeter; curled paper bows a straight wall this far in
SECTORS = 96
NEIGHBOURS_TRIED = 3
INTERLOCKED = 0.15  # share of an outline that lies within the hull of another, of the same maze
ALONGSIDE = 1.4  # pitches from the hull, for a stretch of outer wall that interlocks with nothing
PEER_AREA = 2.0  # the most that an outline's hull may have, as a multiple of the one that gathers it
WINDS_ON = 0.1  # the growth in winding which shows that neighbours are more of the maze, and no frame
SEEDS_TRIED = 12
STRIDE_PX = 3  # between the points of an outline that are looked at


class Region(NamedTuple):
    """A place that may hold a maze. Lengths are in the picture's pixels."""

    hull: np.ndarray
    ink_xy: np.ndarray  # points along the edges of its ink
    pitch: float  # a first guess at the distance from wall to wall
    light_ink: bool
    winding: float
    closure: float
    cohesion: float  # share of its outlines' length that winds; a table's and a text's does not


class Look(NamedTuple):
    """A way of telling ink from paper."""

    light_ink: bool = False
    on_mat: bool = False  # the rim of a dark surround counts as ink: it may hide the outer wall
    by_hand: bool = False  # only the boldest strokes count, not ruled lines, and pen gaps are bridged


LOOKS = (Look(), Look(on_mat=True), Look(light_ink=True), Look(by_hand=True))


def propose(small: np.ndarray, halvings: int, look: Look) -> list[Region]:
    """Likely regions, best first, in a grey picture that has been halved so many times."""
    if min(small.shape) < SMALLEST_MAZE_PX:
        return []
    outlines = _Outlines(_find_ink(cv2.bitwise_not(small) if look.light_ink else small, look))
    to_picture, regions = enlarging(2**halvings), []
    for group in sorted(outlines.groups(), key=lambda group: -group.winding * group.closure**4):
        ink_xy = project(outlines.points[group.members[outlines.owners]], to_picture)
        hull, pitch = project(group.hull, to_picture), outlines.pitch(group.hull) * 2**halvings
        cohesion = group.winding * cv2.arcLength(hull.astype(np.float32), True) * pitch / (2 * area(hull))
        if cohesion > LEAST_COHESION:
            regions.append(
                Region(hull, ink_xy, pitch, look.light_ink, group.winding, group.closure, cohesion)
            )
    wholes = [each for each in regions if each.winding > WHOLE_WINDING and each.closure > WELL_CLOSED]
    return [each for each in regions if not any(_is_detail(each, whole) for whole in wholes)]


def _is_detail(part: Region, whole: Region) -> bool:
    """Whether a region is a small piece of a larger drawing, such as one loop of a circuit board."""
    return (
        part.winding < DETAIL_WINDING
        and part.pitch < 2.5 * whole.pitch
        and overlap(part.hull, whole.hull)
        and part.hull.std(axis=0).max() < 0.7 * whole.hull.std(axis=0).max()
    )


def _find_ink(grey: np.ndarray, look: Look) -> np.ndarray:
    grey = cv2.GaussianBlur(grey, (3, 3), 0.6)
    size = grey.shape[::-1]
    reach = square(THICKEST_WALL * min(size) / 4)
    # Without the padding, light that falls off towards the picture's edge would pass for ink.
    pad, unpadded = len(reach), np.s_[len(reach) : -len(reach)]
    coarse = cv2.copyMakeBorder(halve(cv2.dilate(grey, square(3)), 2), *[pad] * 4, cv2.BORDER_REPLICATE)
    brightest = cv2.dilate(coarse, reach)
    paper = cv2.erode(brightest, reach)
    if look.on_mat:
        paper = cv2.max(paper, cv2.convertScaleAbs(brightest, alpha=MAT_BRIGHTNESS / (1 - FAINTEST_INK)))
    paper = paper[unpadded, unpadded]
    darkest = cv2.erode(halve(cv2.erode(grey, square(3)), 2), reach)
    brightness = cv2.bitwise_not(paper) if look.light_ink else paper
    share = BOLD_INK if look.by_hand else BESIDE_WHITE_MARGIN if look.light_ink else BESIDE_STRONGER_INK
    level = cv2.min(
        cv2.subtract(paper, cv2.convertScaleAbs(brightness, alpha=FAINTEST_INK, beta=NOISE_LEVELS)),
        cv2.addWeighted(paper, 1 - share, darkest, share, 0),
    )
    ink = as_mask(grey < cv2.resize(level, size))
    return cv2.dilate(ink, square(PEN_GAP * min(size) + 1)) if look.by_hand else ink


class _Group(NamedTuple):
    members: np.ndarray  # a mask of the outlines
    hull: np.ndarray
    winding: float  # outline in excess of what convex shapes would have, in perimeters of the hull
    closure: float  # share of the hull that ink runs along

    @property
    def is_promising(self) -> bool:
        """The less a drawing winds, the better closed it must be; a shaped maze leaves its hull."""
        return self.closure >= np.interp(self.winding, *LEAST_CLOSURE, left=np.inf)


class _Outlines:
    """The long outlines in a mask of ink, round strokes and round holes alike."""

    def __init__(self, ink: np.ndarray) -> None:
        self.shape = ink.shape
        self.least_side = max(SMALLEST_MAZE_PX, SMALLEST_MAZE * min(ink.shape))
        traced = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        lines = [np.ascontiguousarray(line[::STRIDE_PX, 0]) for line in traced if len(line) > self.least_side]
        self.hulls = [cv2.convexHull(line).reshape(-1, 2) for line in lines]
        self.lengths = np.array([cv2.arcLength(line, True) for line in lines])
        self.excess = self.lengths - [cv2.arcLength(hull, True) for hull in self.hulls]
        self.areas = np.array([cv2.contourArea(hull) for hull in self.hulls])
        self.is_hole = np.array([cv2.contourArea(line, oriented=True) > 0 for line in lines], bool)
        self.counts = np.array([len(line) for line in lines], int)
        self.points = np.concatenate([np.empty((0, 2), np.int32), *lines])
        self.owners = np.repeat(np.arange(len(lines)), self.counts)
        self._starts = np.cumsum(self.counts) - self.counts
        self._coarse_shape = (ink.shape[0] // 4 + 1, ink.shape[1] // 4 + 1)
        self._coarse_at = self.points[:, 1] // 4 * self._coarse_shape[1] + self.points[:, 0] // 4

    def groups(self) -> Iterator[_Group]:
        """Sets of outlines that may make one maze."""
        seen, tried = set(), np.zeros(len(self.hulls), bool)
        for seed in np.argsort(-self.excess)[:SEEDS_TRIED]:
            if self.excess[seed] < self.least_side:
                break
            if tried[seed] or min(cv2.minAreaRect(self.hulls[seed])[1]) < self.least_side / 2:
                continue
            for group in self._groups_round(seed):
                if group.is_promising and min(cv2.minAreaRect(group.hull)[1]) >= self.least_side:
                    if group.closure > WELL_CLOSED:
                        tried |= (
                            group.members
                            & (self.areas < 0.3 * self.areas[seed])
                            & ~self.is_hole
                            & (group.winding > 4)
                        )
                    if (box := cv2.boundingRect(group.hull // 4)) not in seen:
                        seen.add(box)
                        yield group

    def _groups_round(self, seed: int) -> list[_Group]:
        """What interlocks with the seed; and that with the neighbours which close it best, if any do."""
        # A hole is walled in already: what lies round it is a frame or a mat.
        peers = (self.areas < PEER_AREA * self.areas[seed]) & (self.is_hole | ~self.is_hole[seed])
        tight = best = self._gathered(np.arange(len(peers)) == seed, peers)
        near = self._share_within(tight.hull, ALONGSIDE * self.pitch(tight.hull)) * (peers > tight.members)
        winds = self.excess > WINDS_ON * self.excess[seed]
        is_frame = ~winds & (self.is_hole | (self.areas > cv2.contourArea(tight.hull)))
        shared_length = near * self.counts * ((near > INTERLOCKED) & ~is_frame)
        for neighbour in np.argsort(-shared_length)[:NEIGHBOURS_TRIED]:
            if shared_length[neighbour] and not best.members[neighbour]:
                wider = self._gathered(best.members | (np.arange(len(peers)) == neighbour), peers)
                if wider.closure > best.closure - (0.1 if winds[neighbour] else 0.0):
                    best = wider
        return [best] if best.closure >= tight.closure else [best, tight]

    def hull(self, members: np.ndarray) -> np.ndarray:
        corners = np.concatenate([self.hulls[i] for i in np.flatnonzero(members)])
        return cv2.convexHull(corners).reshape(-1, 2)

    def pitch(self, hull: np.ndarray) -> float:
        """Every corridor has a wall on each side, so its area is half their length times its pitch."""
        return 2 * cv2.contourArea(hull) / (self.lengths @ self._share_within(hull, 2))

    def _gathered(self, members: np.ndarray, peers: np.ndarray) -> _Group:
        while True:
            hull = self.hull(members)
            grown = members | peers & (self._share_within(hull, 0) > INTERLOCKED)
            if (grown == members).all():
                break
            members = grown
        perimeter = cv2.arcLength(hull, True) + 1
        core = self._covers(hull, -(ON_HULL * perimeter + 4))
        dx, dy = (self.points[members[self.owners] & ~core] - cv2.minAreaRect(hull)[0]).T
        sectors = ((np.arctan2(dy, dx) / (2 * np.pi) + 0.5) * min(SECTORS, perimeter // 12 + 1)).astype(int)
        closure = np.count_nonzero(np.bincount(sectors)) / min(SECTORS, perimeter // 12 + 1)
        return _Group(members, hull, float(self.excess[members].sum() / perimeter), float(closure))

    def _covers(self, hull: np.ndarray, grow: float) -> np.ndarray:
        return filled(self._coarse_shape, (hull - 1.5) / 4, grow / 4).ravel().take(self._coarse_at).view(bool)

    def _share_within(self, hull: np.ndarray, grow: float) -> np.ndarray:
        return np.add.reduceat(self._covers(hull, grow), self._starts, dtype=int) / self.counts
