"""Coloured things on a maze: dots and bars that mark its ends, a crayon line, a finger."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.colour import SAME_HUE
from livemaze.vision.ink import Ink
from livemaze.vision.raster import as_mask, clearance, cut_out, disc, filled, outlines_of, quantile, square

# In pitches:
LONGEST_MARK = 2.6
DOT_ON_LINE = 0.33
FINGER_WIDTH = 0.7
BAR_DEPTH = 0.4  # from the hull; a coloured stroke further in is a wall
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


def lift_marks(strength: np.ndarray, hull: np.ndarray, ink: Ink) -> tuple[list[Mark], np.ndarray, np.ndarray]:
    """Takes coloured marks out of `strength`. Also gives masks of what is covered and what is tinted."""
    chroma, tinted, _ = ink.tints
    hull, pitch = (hull / 2).astype(np.float32), ink.pitch / 2  # tints are at half size
    tinted = tinted & filled(tinted.shape, hull, LONGEST_MARK * pitch)
    thinnest = np.clip(DOT_OVER_STROKE * ink.thickness / 2, *np.multiply(THINNEST_DOT, ink.corridor / 2))
    marks, lines, covered = [], [], np.zeros_like(tinted)
    for outline in outlines_of(tinted):
        centre, sides, _ = cv2.minAreaRect(outline)
        if max(sides) + 1 < thinnest:
            continue
        window, patch = cut_out(outline, tinted, spare=2)
        length, width, depth = max(sides) + 1, min(sides) + 1, clearance(1 - patch)
        if length > LONGEST_MARK * pitch and (depth > FINGER_WIDTH / 2 * pitch).sum() > pitch**2 / 4:
            covered[window] |= patch
            continue
        is_bar = (
            max(1.8 * width, 0.45 * pitch) < length < LONGEST_MARK * pitch
            and 0.55 * width < 2 * depth.max() < 0.45 * pitch + 1
        )
        if is_bar:
            in_outer_wall = abs(cv2.pointPolygonTest(hull, centre, True)) < BAR_DEPTH * pitch + width / 2
            spots = [patch] if in_outer_wall and np.hypot(*_tint(chroma[window], patch)) > VIVID_BAR else []
        else:
            spots = list(_dots(patch, depth, length, thinnest, pitch))
        if (
            length > pitch
            and not any(spot is patch for spot in spots)
            and cv2.pointPolygonTest(hull, centre, False) > 0
        ):
            lines.append((np.median(chroma[window][patch > 0], axis=0), 2 * _stroke(patch, depth)))
        for spot in spots:
            (x, y), radius = cv2.minEnclosingCircle(cv2.findNonZero(spot))
            if 2 * radius < LONGEST_MARK * pitch:
                tint, xy = _tint(chroma[window], spot), np.array([x + window[1].start, y + window[0].start])
                marks.append(
                    Mark(2 * xy + 0.5, 2 * radius + 1, tint, 4 * float(depth[spot > 0].max()), is_bar)
                )
                _unmix(strength, window, spot, chroma[window] @ tint / (tint @ tint))
    # A crayon line comes apart into blots at its corners.
    marks = [mark for mark in marks if not any(_is_blot_of(mark, *line) for line in lines)]
    size = strength.shape[::-1]
    covered, tinted = (cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST) for mask in (covered, tinted))
    return marks, covered, tinted


def _dots(
    patch: np.ndarray, depth: np.ndarray, length: float, thinnest: float, pitch: float
) -> Iterator[np.ndarray]:
    """The patch itself if it is compact, or else the thick places of a crayon line."""
    if 2 * depth.max() >= max(thinnest, 0.4 * length):
        yield patch
        return
    least = max(thinnest, DOT_ON_LINE * pitch, DOT_OVER_STROKE * _stroke(patch, depth), 1.7 * depth.max())
    count, labels = cv2.connectedComponents(as_mask(2 * depth >= least))
    for number in range(1, count):
        core = as_mask(labels == number)
        if cv2.minEnclosingCircle(cv2.findNonZero(core))[1] < least / 2:
            yield cv2.dilate(core, disc(least + 1)) & patch


def _is_blot_of(mark: Mark, tint: np.ndarray, stroke: float) -> bool:
    assert mark.chroma is not None
    is_same_hue = mark.chroma @ tint > SAME_HUE * np.hypot(*mark.chroma) * np.hypot(*tint)
    return bool(is_same_hue and mark.width < DOT_OVER_STROKE * stroke)


def _stroke(patch: np.ndarray, depth: np.ndarray) -> float:
    return 2 * quantile(depth[(depth >= cv2.dilate(depth, square(3))) & (patch > 0)], 0.5)


def _tint(chroma: np.ndarray, where: np.ndarray) -> np.ndarray:
    """A mark's own colour: near its most vivid, since its rim is mixed with paper."""
    tints = chroma[where > 0]
    return tints[np.argsort(np.hypot(*tints.T))[len(tints) * 9 // 10]]


def _unmix(strength: np.ndarray, window: tuple[slice, slice], patch: np.ndarray, share: np.ndarray) -> None:
    """Subtract a mark in proportion to its colour, which spares a wall that it touches."""
    rows, columns = window
    under = strength[2 * rows.start : 2 * rows.stop, 2 * columns.start : 2 * columns.stop]
    share = cv2.resize(share * cv2.dilate(patch, square(3)), under.shape[::-1]).clip(0, 1)
    own = quantile(under[share > 0.8], 0.6)
    under[:] = np.where(share > 0.75, 0, (under - 1.5 * share * own).clip(0))
