"""One maze, cut out of the layers: its closed outline, its walls, and what of it cannot be seen."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.covers import MAY_BE_COVERED, UNLIKE_FLOOR, find_covers
from livemaze.vision.ink import Ink
from livemaze.vision.locate import INSIDE
from livemaze.vision.raster import (
    area,
    as_mask,
    at_pixels,
    clearance,
    disc,
    distances,
    filled,
    labelled,
    outlines_of,
    quantile,
    square,
)
from livemaze.vision.segment import Layers
from livemaze.vision.warp import View

FADED, FULL_INK = 0.15, 0.75  # the probability of a wall, and its ink as a share of the others'
DOUBTFUL_RIM = 0.8  # the probability of `inside`
WHOLE_WALL = 0.82  # the share of an outline that a frame or an outer wall makes up
# In pitches:
DOORS = ((1.4, 0.08), (3.0, 0.22))  # the widths that are closed, each where `inside` is at least so much
TWO_DOORS = 3.5
SPILL = 0.35  # how far `inside` may run past the outer wall
BY_EDGE = 0.7  # how far short of the picture's edge the outline of a cut maze may stop
ALONG_WALL = 0.6  # the least share of wall where the picture's edge runs along the outer wall, not through


class Floor(NamedTuple):
    """Maps and lengths in the view's pixels."""

    body: np.ndarray  # 0/1: within the outline
    outline: np.ndarray  # a point for each pixel
    wall: np.ndarray  # probability; 0 where hidden
    hidden: np.ndarray  # 0/1: under a cover, or where the picture's edge cuts the maze
    room: np.ndarray  # the distance to the nearest wall
    pitch: float
    corridor: float  # the usual width
    cut: float  # the length of corridor that the picture's edge cuts
    ink: Ink
    blank: np.ndarray  # 0/1: looks like floor, and may be a scrap of paper

    def depth_of(self, xy: np.ndarray) -> float:
        """How far inside the outline a point lies, in pitches; negative outside."""
        return cv2.pointPolygonTest(self.outline, xy.tolist(), True) / self.pitch

    def inwards(self, xy: np.ndarray) -> np.ndarray:
        """The unit vector into the maze, at the nearest part of its outline."""
        nearest, reach = distances(self.outline, xy).argmin(), round(1.5 * self.pitch)
        before, after = self.outline.take([nearest - reach, nearest + reach], axis=0, mode="wrap")
        dx, dy = (after - before) / max(1, distances(after, before))
        return np.array([dy, -dx])

    @property
    def walled(self) -> float:
        """The share of the outline that is wall, or may be."""
        return float(
            ((at_pixels(self.room, self.outline) < 2) | (at_pixels(self.hidden, self.outline) > 0)).mean()
        )


def find_floor(view: View, layers: Layers) -> Floor | None:
    inside = _piece(as_mask((layers.inside > 0.5) & view.seen), filled(view.seen.shape, view.outline))
    if inside is None:
        return None
    pitch = quantile(layers.pitch[inside > 0][::7], 0.5)
    ink = Ink(view.image, layers, inside, pitch)
    hidden, blank = find_covers(view, layers, ink, inside, pitch)
    wall = layers.wall * (view.seen & (hidden == 0))
    wall[_lost_walls(wall, layers, ink, pitch) & (hidden == 0)] = 0.8
    count, pieces = labelled(as_mask(wall > FADED))
    is_in_sign = np.bincount(
        pieces[cv2.dilate(layers.sign, square(pitch / 3)) > 0.5], minlength=count
    ) > 0.8 * np.bincount(pieces.ravel())
    wall[is_in_sign[pieces]] = 0  # a dark dot can pass for a wall, but one that meets no other
    count, pieces = labelled(as_mask(wall > 0.5))
    labels = pieces[pieces > 0]
    sizes = np.bincount(labels, minlength=count)
    is_deep = cv2.erode(inside, square(3 * pitch))  # where a large, plain maze may score low
    insides = np.bincount(
        labels, np.maximum(layers.inside * inside, is_deep)[pieces > 0], count
    ) / sizes.clip(1)
    is_own = insides > 0.5

    def enclosed(kept: np.ndarray) -> np.ndarray | None:
        return _enclosed(as_mask(kept[pieces]) | hidden & inside, inside, layers, view, pitch)

    if (body := enclosed(is_own)) is None:
        return None
    # No wall meets a frame, a card's edge or a title. They go, if the maze is whole without them.
    is_rim = np.bincount(labels, cv2.erode(body, square(1.4 * pitch))[pieces > 0], count) == 0
    is_rim[
        pieces[
            cv2.dilate(
                as_mask((layers.covered > MAY_BE_COVERED) & (layers.inside > DOUBTFUL_RIM)), square(pitch)
            )
            > 0
        ]
    ] = False  # or cut loose
    for is_stray, framed in ((is_rim & (insides < DOUBTFUL_RIM), WHOLE_WALL / 2), (is_rim, WHOLE_WALL)):
        if (is_own & is_stray).any() and (inner := enclosed(is_own & ~is_stray)) is not None:
            is_walled = _along_outline(body, is_own[pieces])
            gaps = np.count_nonzero(is_walled > np.roll(is_walled, 1))
            is_framed = _along_outline(body, (is_own & is_stray)[pieces]).mean() > framed
            whole = _along_outline(inner, (is_own & ~is_stray)[pieces] | (hidden > 0)).mean()
            if inner.sum() > body.sum() / 2 and whole > WHOLE_WALL and (is_framed or gaps > 2 or whole == 1):
                body, is_own = inner, is_own & ~is_stray
    wall *= cv2.dilate(body, square(5))
    outline, room = outlines_of(body)[0], clearance(wall > 0.5, exact=True)
    middles = (room >= cv2.dilate(room, square(3)) - 0.3) & (room > 0) & (body > hidden)
    corridor = min(pitch, 2 * quantile(room[middles], 0.5, pitch / 2))

    edge = cv2.dilate(as_mask(~view.seen), square(2 * BY_EDGE * pitch))
    is_corridor = at_pixels(room, outline[at_pixels(edge, outline) > 0]) > 1.5
    cut = is_corridor.sum() * (
        is_corridor.sum() > min((1 - ALONG_WALL) * is_corridor.size, TWO_DOORS * pitch)
    )
    return Floor(
        body, outline, wall, hidden | edge if cut else hidden, room, pitch, corridor, float(cut), ink, blank
    )


def _lost_walls(wall: np.ndarray, layers: Layers, ink: Ink, pitch: float) -> np.ndarray:
    """Where the ink shows a wall that the network let fade: far out, as if a frame, or by a crayon or dot."""
    is_far = (
        (wall > np.maximum(FADED, cv2.dilate(wall, square(5)) - 0.15))
        & (layers.inside < INSIDE)
        & (ink.drawn_on == 0)
    )
    is_by_line = (cv2.dilate(ink.line, square(pitch / 2)) > 0) & (layers.inside > 0.5) & (layers.sign < 0.5)
    ys, xs = np.nonzero((is_far | is_by_line | (layers.sign > 0.3)) & (wall < 0.7))
    towards, aside = ink.at(np.column_stack([xs, ys]))
    is_line = layers.line[ys, xs] > 0.7
    darkest_line, tint = quantile(towards[is_line], 0.9), quantile(aside[is_line], 0.8)
    is_unlike_line = (towards > darkest_line + 0.2) | (aside < tint - UNLIKE_FLOOR) & (aside < UNLIKE_FLOOR)
    lost = np.zeros(wall.shape, bool)
    tints = np.zeros(wall.shape, np.float32)
    tints[ys, xs] = aside * (layers.sign[ys, xs] > 0.5)
    is_by_dot = (
        (cv2.dilate(tints, square(pitch))[ys, xs] > UNLIKE_FLOOR)
        & (aside < UNLIKE_FLOOR / 2)
        & (wall[ys, xs] > FADED / 2)
    )
    lost[ys, xs] = (towards > FULL_INK) & (is_far[ys, xs] | is_by_line[ys, xs] & is_unlike_line | is_by_dot)
    return lost


def _signs_inside(layers: Layers) -> np.ndarray:
    return as_mask((layers.sign > 0.5) & (layers.inside > INSIDE))


def _along_outline(body: np.ndarray, walls: np.ndarray) -> np.ndarray:
    return at_pixels(cv2.dilate(as_mask(walls), square(3)), outlines_of(body)[0]) > 0


def _enclosed(
    walls: np.ndarray, inside: np.ndarray, layers: Layers, view: View, pitch: float
) -> np.ndarray | None:
    """The walls, with their doors closed. The network's `inside` only fills what they leave open."""
    if not walls.any():
        return None
    room, closed = clearance(walls), np.zeros(walls.shape, bool)
    for width, least_inside in DOORS:
        closed |= (clearance(room > width / 2 * pitch) > width / 2 * pitch) & (layers.inside > least_inside)
    hull = filled(walls.shape, cv2.convexHull(np.vstack(outlines_of(walls | _signs_inside(layers) & inside))))
    core: np.ndarray = cv2.erode(
        inside & (layers.inside > INSIDE) | as_mask(~view.seen), disc(2 * SPILL * pitch)
    )
    return _piece((walls | hull & (core | closed)) & view.seen, inside)


def _piece(mask: np.ndarray, wanted: np.ndarray) -> np.ndarray | None:
    """The piece of a mask that has most in common with another, with its holes filled."""
    pieces = [filled(mask.shape, each) for each in sorted(outlines_of(mask), key=area)[-4:]]
    best = max(pieces, key=lambda piece: cv2.countNonZero(piece & wanted), default=None)
    return best if best is not None and (best & wanted).any() else None
