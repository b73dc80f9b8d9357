"""Which walls belong to one maze, and the area that they enclose once its doors are closed."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.covers import COVERED
from livemaze.vision.locate import INSIDE
from livemaze.vision.raster import (
    area,
    as_mask,
    at_pixels,
    clearance,
    disc,
    filled,
    labelled,
    outlines_of,
    runs_round,
    shares_of,
    square,
)
from livemaze.vision.segment import Layers

DOUBTFUL_RIM, DOUBTFUL_TITLE = 0.8, 0.89  # the probability of `inside`
PLAIN_WALL = 0.93  # its mean probability, as a share of the largest wall's
WHOLE_WALL = 0.82  # the share of an outline that a frame or an outer wall makes up
AS_WHOLE = 0.015  # by which that share may fall when a stray wall is left out
FAR_MORE_WHOLE = 0.08  # by which it must rise, to leave out what may be the far side of a corridor
FILLS_HULL, WALLED_HULL = 0.985, 0.9  # a maze whose hull is nearly all wall fills it
LEAST_IN_FRAME = 0.35  # of the area within a frame, that the maze takes up
TITLED = 0.7  # the same, of a maze and the strip up to its title
FEWEST_IN_FRAME = 15  # cells; round fewer, it is the outer wall
# In pitches:
CLOSED_GAPS = ((1.4, 0.08), (3.0, 0.22))  # widths, each closed where `inside` is at least so much
OPEN_CORNER = 0.7  # how far beyond the walls a sign may reach, and be part of the maze
SPILL = 0.35  # how far `inside` may run past the outer wall


def find_body(
    walls: np.ndarray, hidden: np.ndarray, inside: np.ndarray, seen: np.ndarray, layers: Layers, pitch: float
) -> np.ndarray | None:
    """A 0/1 mask of the maze. `inside` is the piece of that layer where it is expected."""
    pieces = _Pieces(walls, hidden, inside, seen, layers, pitch)
    is_own = pieces.insides > 0.5
    if (body := pieces.enclosed(is_own, OPEN_CORNER)) is None:
        return None
    # No wall meets a frame, a card's edge or a title. They go, if the maze is whole without them.
    is_rim = pieces.along_rim(body)
    body, is_own = pieces.without_title(body, is_own)
    body, is_own = pieces.without(is_rim & (pieces.insides < DOUBTFUL_RIM), WHOLE_WALL / 2, body, is_own)
    return pieces.without(is_rim, WHOLE_WALL, body, is_own)[0]


class _Pieces:
    """The walls, as pieces that do not meet. Masks named `is_` have a value for each piece."""

    def __init__(
        self,
        walls: np.ndarray,
        hidden: np.ndarray,
        inside: np.ndarray,
        seen: np.ndarray,
        layers: Layers,
        pitch: float,
    ) -> None:
        self._hidden, self._inside, self._seen, self._layers, self._pitch = (
            hidden,
            inside,
            seen,
            layers,
            pitch,
        )
        self._labels = labels = labelled(walls)
        deep = cv2.erode(inside, square(3 * pitch))  # where a large, plain maze may score low
        self.insides = shares_of(labels, np.maximum(layers.inside * inside, deep))
        sureness = shares_of(labels, layers.wall)
        self._is_plain = sureness > PLAIN_WALL * sureness[np.bincount(labels.ravel(), walls.ravel()).argmax()]

    def enclosed(self, is_kept: np.ndarray, reach: float = 0) -> np.ndarray | None:
        bounds = as_mask(is_kept[self._labels])
        if self._hidden.any():  # a cover stands in for the walls that run under it
            covers = labelled(self._hidden & self._inside)
            bounds |= (shares_of(covers, cv2.dilate(bounds, square(3))) > 0)[covers]
        return _enclosed(bounds, self._inside, self._seen, self._layers, self._pitch, reach)

    def along_rim(self, body: np.ndarray) -> np.ndarray:
        """Those that do not reach in, but for plain walls that a cover may have cut loose."""
        covers = as_mask((self._layers.covered > COVERED) & (self._layers.inside > DOUBTFUL_RIM))
        is_cut_loose = self._is_plain & (shares_of(self._labels, cv2.dilate(covers, square(self._pitch))) > 0)
        return (shares_of(self._labels, cv2.erode(body, square(1.4 * self._pitch))) == 0) & ~is_cut_loose

    def without_title(self, body: np.ndarray, is_own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A title may lie deep in what passes for the maze, which is then better walled without it."""
        is_kept = is_own & ((self.insides >= DOUBTFUL_TITLE) | self._is_plain)
        if (is_kept == is_own).all() or (inner := self.enclosed(is_kept)) is None:
            return body, is_own
        gain = walled_share(inner, is_kept[self._labels]) - walled_share(body, is_own[self._labels])
        least_gain = AS_WHOLE if _gap_count(body, is_own[self._labels]) > 2 else FAR_MORE_WHOLE
        is_better = gain > least_gain and TITLED < inner.sum() / body.sum() < 1 - AS_WHOLE
        return (inner, is_kept) if is_better else (body, is_own)

    def without(
        self, is_stray: np.ndarray, framed: float, body: np.ndarray, is_own: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The stray pieces are a frame if they make up this share of the outline."""
        is_kept, labels = is_own & ~is_stray, self._labels
        if (is_kept == is_own).all() or (inner := self.enclosed(is_kept)) is None:
            return body, is_own
        if walled_share(body, (is_own & is_stray)[labels]) > framed or _gap_count(body, is_own[labels]) > 2:
            least = WHOLE_WALL
        elif (inner & (self._layers.sign > INSIDE)).any():  # the maze has an end without them
            least = max(WHOLE_WALL, walled_share(body, is_own[labels]) - AS_WHOLE)
        else:  # they may be the far side of a corridor
            least = 1 - AS_WHOLE / 10
        is_large = inner.sum() > max(LEAST_IN_FRAME * body.sum(), FEWEST_IN_FRAME * self._pitch**2)
        is_whole = walled_share(inner, is_kept[labels] | (self._hidden > 0)) > least
        return (inner, is_kept) if is_large and is_whole else (body, is_own)


def likeliest_piece(mask: np.ndarray, wanted: np.ndarray) -> np.ndarray | None:
    """The piece of a mask that has most in common with another, with its holes filled."""
    pieces = [filled(mask.shape, each) for each in sorted(outlines_of(mask), key=area)[-4:]]
    best = max(pieces, key=lambda piece: cv2.countNonZero(piece & wanted), default=None)
    return best if best is not None and (best & wanted).any() else None


def walled_share(body: np.ndarray, walls: np.ndarray) -> float:
    return float(_along_outline(body, walls).mean())


def _gap_count(body: np.ndarray, walls: np.ndarray) -> int:
    return len(runs_round(~_along_outline(body, walls)))


def _along_outline(body: np.ndarray, walls: np.ndarray) -> np.ndarray:
    return at_pixels(cv2.dilate(as_mask(walls), square(3)), outlines_of(body)[0]) > 0


def _enclosed(
    walls: np.ndarray, inside: np.ndarray, seen: np.ndarray, layers: Layers, pitch: float, reach: float
) -> np.ndarray | None:
    """The walls, with their doors closed. The network's `inside` only fills what they leave open."""
    if not walls.any():
        return None
    room, closed = clearance(walls), np.zeros(walls.shape, bool)
    for width, least_inside in CLOSED_GAPS:
        closed |= (clearance(room > width / 2 * pitch) > width / 2 * pitch) & (layers.inside > least_inside)
    surely_inside = inside & (layers.inside > INSIDE)
    hull = filled(walls.shape, cv2.convexHull(np.vstack(outlines_of(walls))))
    if (signs := surely_inside & (layers.sign > 0.5) & ~hull).any():  # such as a dot in an open corner
        signs &= clearance(hull) < reach * pitch
        hull = filled(walls.shape, cv2.convexHull(np.vstack(outlines_of(hull | signs))))
    core: np.ndarray = cv2.erode(surely_inside | as_mask(~seen), disc(2 * SPILL * pitch))
    body = likeliest_piece((walls | (hull & (core | closed))) & seen, inside)
    if body is not None and body.sum() < FILLS_HULL * hull.sum() and walled_share(hull, walls) > WALLED_HULL:
        return hull & seen  # an outer corridor that the network took for the outside
    return body
