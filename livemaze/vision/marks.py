"""Coloured things on a maze: dots and bars that mark its ends, a crayon line, a finger."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.colour import SAME_HUE
from livemaze.vision.ink import Ink
from livemaze.vision.raster import (
    as_mask,
    clearance,
    cut_out,
    disc,
    distances,
    filled,
    outlines_of,
    quantile,
    sample,
    square,
)

# In pitches:
LONGEST_MARK = 2.6
DOT_ON_LINE = 0.33
FINGER_WIDTH = 0.7
BAR_DEPTH = 0.4  # from the hull; a coloured stroke further in is a wall
BAR_SIZE = 0.45  # a bar is longer than this, and thinner

BAR_SHAPE = 1.8  # its least length, in widths
COMPACT = 0.4  # a dot's least thickness, as a share of its length
ROUND = 0.65  # the same, for one that has a crayon line's colour
WHOLLY_MARK = 0.75  # share of a mark's tint past which nothing shows through it
THINNEST_DOT = (0.2, 0.36)  # corridor widths, among hairlines and among thick walls
DOT_OVER_STROKE = 1.5  # a dot is this many times as thick as a wall, or as the line that it ends
VIVID_BAR = 0.135  # chroma; the colour of a pen's own ink varies by less


class Mark(NamedTuple):
    xy: np.ndarray
    radius: float
    chroma: np.ndarray | None = None  # redness and blueness; None for a symbol in the walls' ink
    width: float = 0  # where it is thickest
    is_bar: bool = False

    @property
    def is_green(self) -> bool:
        """Short of red, and not so blue as to be cyan."""
        return self.chroma is not None and bool(self.chroma[0] < 0 and self.chroma[1] < -0.2 * self.chroma[0])


class _Patch:
    """One connected stretch of tint. Lengths are at half size, as tints are."""

    def __init__(self, outline: np.ndarray, tinted: np.ndarray, chroma: np.ndarray) -> None:
        self.centre, sides, _ = cv2.minAreaRect(outline)
        self.length, self.width = max(sides) + 1, min(sides) + 1
        self.window, self.mask = cut_out(outline, tinted, spare=2)
        self.chroma, self.depth = chroma[self.window], clearance(1 - self.mask)
        self.thickest = 2 * float(self.depth.max())

    @property
    def stroke(self) -> float:
        """Its usual thickness."""
        return 2 * quantile(
            self.depth[(self.depth >= cv2.dilate(self.depth, square(3))) & (self.mask > 0)], 0.5
        )

    def is_finger(self, pitch: float) -> bool:
        return (
            self.length > LONGEST_MARK * pitch
            and (2 * self.depth > FINGER_WIDTH * pitch).sum() > pitch**2 / 4
        )

    def is_straight_stroke(self, pitch: float) -> bool:
        is_oblong = max(BAR_SHAPE * self.width, BAR_SIZE * pitch) < self.length < LONGEST_MARK * pitch
        return is_oblong and self.width / BAR_SHAPE < self.thickest < BAR_SIZE * pitch + 1

    def dots_on_line(self, thinnest: float) -> Iterator[np.ndarray]:
        least = max(thinnest, DOT_OVER_STROKE * self.stroke, 0.85 * self.thickest)
        count, labels = cv2.connectedComponents(as_mask(2 * self.depth >= least))
        for number in range(1, count):
            core = as_mask(labels == number)
            if cv2.minEnclosingCircle(cv2.findNonZero(core))[1] < least / 2:
                yield cv2.dilate(core, disc(least + 1)) & self.mask

    def tint(self, spot: np.ndarray) -> np.ndarray:
        """A mark's own colour: near its most vivid, since its rim is mixed with paper."""
        tints = self.chroma[spot > 0]
        return tints[np.argsort(np.hypot(*tints.T))[len(tints) * 9 // 10]]

    def lift(self, spot: np.ndarray, strength: np.ndarray, is_bar: bool = False) -> Mark:
        """Subtracts a mark from `strength` in proportion to its colour, to spare a wall that it touches."""
        tint, (rows, columns) = self.tint(spot), self.window
        under = strength[2 * rows.start : 2 * rows.stop, 2 * columns.start : 2 * columns.stop]
        share = self.chroma @ tint / (tint @ tint) * cv2.dilate(spot, square(3))
        share = cv2.resize(share, under.shape[::-1]).clip(0, 1)
        own = quantile(under[share > WHOLLY_MARK], 0.6)
        under[:] = np.where(share > WHOLLY_MARK, 0, (under - 1.5 * share * own).clip(0))
        (x, y), radius = cv2.minEnclosingCircle(cv2.findNonZero(spot))
        xy = 2 * np.array([x + columns.start, y + rows.start]) + 0.5
        return Mark(xy, 2 * radius + 1, tint, 4 * float(self.depth[spot > 0].max()), is_bar)

    def sheds(self, mark: Mark) -> bool:
        """Whether a mark is only a blot of this crayon line, which comes apart at its corners."""
        assert mark.chroma is not None
        tint = np.median(self.chroma[self.mask > 0], axis=0)
        is_same_hue = mark.chroma @ tint > SAME_HUE * np.hypot(*mark.chroma) * np.hypot(*tint)
        is_round = mark.width > ROUND * 2 * mark.radius
        line_xy = 2 * (
            cv2.findNonZero(self.mask).reshape(-1, 2) + np.array([self.window[1].start, self.window[0].start])
        )
        stands_apart = distances(line_xy, mark.xy).min() > 2 * mark.radius
        return bool(
            is_same_hue and not (is_round and stands_apart and mark.width > DOT_OVER_STROKE * 2 * self.stroke)
        )


def lift_marks(strength: np.ndarray, hull: np.ndarray, ink: Ink) -> tuple[list[Mark], np.ndarray, np.ndarray]:
    """Takes coloured marks out of `strength`. Also gives masks of what is covered and what is tinted."""
    hull, pitch = (hull / 2).astype(np.float32), ink.pitch / 2
    tinted = ink.tints.tinted & filled(ink.tints.tinted.shape, hull, LONGEST_MARK * pitch)
    thinnest = float(np.clip(DOT_OVER_STROKE * ink.thickness, *np.multiply(THINNEST_DOT, ink.corridor)) / 2)
    to_ground = None if ink.tints.ground is None else clearance(ink.tints.ground)
    marks, lines, covered = [], [], np.zeros_like(tinted)
    for outline in outlines_of(tinted):
        if max(cv2.minAreaRect(outline)[1]) + 1 < thinnest:
            continue
        patch = _Patch(outline, tinted, ink.tints.chroma)
        depth, is_straight = cv2.pointPolygonTest(hull, patch.centre, True), patch.is_straight_stroke(pitch)
        # A narrow strip of coloured ground passes for ink, and the hull then lies beyond the outer wall.
        gap = np.inf if to_ground is None else float(sample(to_ground, np.array([patch.centre]))[0])
        in_outer_wall = min(abs(depth), gap) < BAR_DEPTH * pitch + patch.width / 2
        if patch.is_finger(pitch):
            covered[patch.window] |= patch.mask
        elif is_straight and in_outer_wall and np.hypot(*patch.tint(patch.mask)) > VIVID_BAR:
            marks.append(patch.lift(patch.mask, strength, is_bar=True))
        elif not is_straight and patch.thickest >= max(thinnest, COMPACT * patch.length):
            marks += [patch.lift(patch.mask, strength)] if patch.length < LONGEST_MARK * pitch else []
        else:
            marks += [
                patch.lift(dot, strength) for dot in patch.dots_on_line(max(thinnest, DOT_ON_LINE * pitch))
            ]
            lines += [patch] if patch.length > pitch and depth > 0 else []
    size = strength.shape[::-1]
    covered, tinted = (cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST) for mask in (covered, tinted))
    return [mark for mark in marks if not any(line.sheds(mark) for line in lines)], covered, tinted
