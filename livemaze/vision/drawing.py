"""Sort a view's ink into walls and what else is on the sheet: marks, symbols, a pencil line, a hand."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.ink import WALL, Ink, corridor_width
from livemaze.vision.raster import as_mask, clearance, disc, filled, quantile, square
from livemaze.vision.view import View

PRESENT = int(0.33 * WALL)  # ink that may be a wall
FIRM = int(0.65 * WALL)  # ink that is no pencil line

# In pitches:
BEYOND_HULL = 0.5  # how far the outer wall may reach past the hull
MARK_LENGTH = (0.2, 2.6)
LEAST_LINE = 2.5  # the length of a child's line that cannot be taken for a loose piece of wall
LEAST_DARK_LINE = 6.0  # the same, if it has the walls' colour too
FINGER_WIDTH = 0.7
DOT_ON_LINE = 1.7  # times the width of a crayon line
# In corridor widths:
SYMBOL_SIZE = (0.25, 1.15)
MID_CORRIDOR = (0.62, 0.9)  # the most that half, and nine tenths, of a line in a corridor lie from a wall


class Mark(NamedTuple):
    xy: np.ndarray
    radius: float
    chroma: np.ndarray | None = None  # redness and blueness; None for a symbol in the walls' ink
    is_bar: bool = False


class Drawing(NamedTuple):
    walls: np.ndarray  # uint8 strength, WALL on a typical wall
    structure: np.ndarray  # 0/1: the walls without their short loose pieces
    covered: np.ndarray  # 0/1: something lies over the sheet here
    loose: np.ndarray  # 0/1: ink that is joined to no wall, such as arrows and titles
    overflow: float  # share of the walls that runs on beyond the region
    marks: list[Mark]
    ink: Ink


def sort_ink(view: View, ink: Ink) -> Drawing:
    strength = ink.strength.copy()
    marks, covered, crayon = _lift_colours(strength, view.hull, ink)
    present, inside = as_mask(strength > PRESENT), filled(strength.shape, view.hull)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(present)
    within = inside & present
    in_hull = np.bincount(labels[within > 0], minlength=count)
    on_rim = np.bincount(
        labels[within > filled(inside.shape, view.hull, -ink.thickness - 2)], minlength=count
    )
    is_long = np.maximum(boxes[:, 2], boxes[:, 3]) > LEAST_LINE * ink.pitch
    kinds = np.select([in_hull == 0, is_long & (on_rim > ink.pitch * ink.thickness), is_long], [1, 4, 3], 2)
    kinds[in_hull.argmax()], kinds[0] = 4, 0
    kind = kinds.astype(np.uint8).take(labels)
    outside, long, joined = as_mask(kind == 1), as_mask(kind >= 3), as_mask(kind == 4)
    zone = filled(inside.shape, view.hull, BEYOND_HULL * ink.pitch + ink.thickness)
    walls = strength * as_mask(zone > cv2.dilate(outside, square(3)))
    firm = as_mask(joined & as_mask(walls > FIRM) > crayon)
    symbols, ink = _lift_strays(walls, firm, joined, crayon, inside, ink)
    marks += symbols
    loose = as_mask(as_mask(ink.strength > PRESENT) > joined)
    overflow = cv2.countNonZero(as_mask(joined > (zone | ink.mat))) / max(1, cv2.countNonZero(joined))
    return Drawing(walls, long & as_mask(walls > PRESENT), covered, loose, overflow, marks, ink)


def _lift_colours(
    strength: np.ndarray, hull: np.ndarray, ink: Ink
) -> tuple[list[Mark], np.ndarray, np.ndarray]:
    """Takes coloured marks out of `strength`. Also gives masks of what is covered, and of crayon."""
    chroma, tinted, _ = ink.tints
    tinted = tinted & filled(tinted.shape, hull / 2, MARK_LENGTH[1] * ink.pitch / 2)
    marks, covered, crayon = [], np.zeros_like(tinted), tinted.copy()
    pitch = ink.pitch / 2  # tints are at half size
    for outline in cv2.findContours(tinted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        sides = cv2.minAreaRect(outline)[1]
        length, width = max(sides) + 1, min(sides) + 1
        if length < MARK_LENGTH[0] * pitch or width < 2:
            continue
        window, patch = _cut_out(outline, tinted, spare=2)
        thickness = 2 * float(clearance(1 - patch).max())
        if (
            length > MARK_LENGTH[1] * pitch
            and thickness > FINGER_WIDTH * pitch + 2
            and cv2.countNonZero(patch) > pitch**2 * 2.5
            and cv2.countNonZero(cv2.erode(patch, disc(0.5 * pitch))) > pitch**2 / 2
        ):
            covered[window] |= patch
            continue
        is_bar = 1.8 * width < length < MARK_LENGTH[1] * pitch and 0.6 * width < thickness < 0.45 * pitch + 1
        if not is_bar and thickness < 0.55 * length:  # a crayon line, which may end in a dot
            patch = cv2.morphologyEx(
                patch, cv2.MORPH_OPEN, disc(DOT_ON_LINE * patch.sum() / cv2.arcLength(outline, True) * 2 + 1)
            )
        for spot in cv2.findContours(patch, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            centre, radius = cv2.minEnclosingCircle(spot)
            if 2 * radius < MARK_LENGTH[1] * pitch:
                own = filled(patch.shape, spot.reshape(-1, 2))
                tint = chroma[window][own > 0]
                tint = tint[np.argsort(np.hypot(*tint.T))[len(tint) * 9 // 10]]
                xy = 2 * np.add(centre, (window[1].start, window[0].start)) + 0.5
                marks.append(Mark(xy, 2 * radius + 1, tint, is_bar))
                _unmix(strength, window, own, chroma[window] @ tint / (tint @ tint))
    size = strength.shape[::-1]
    covered, crayon = (cv2.resize(mask, size, interpolation=cv2.INTER_NEAREST) for mask in (covered, crayon))
    return marks, covered, crayon


def _cut_out(outline: np.ndarray, mask: np.ndarray, spare: int) -> tuple[tuple[slice, slice], np.ndarray]:
    """A window round one piece of a mask, and that piece alone within it."""
    x, y, width, height = cv2.boundingRect(outline)
    left, top = max(0, x - spare), max(0, y - spare)
    window = np.s_[top : y + height + spare, left : x + width + spare]
    patch = np.zeros_like(mask[window])
    cv2.drawContours(patch, [outline], 0, 1, cv2.FILLED, offset=(-left, -top))
    return window, patch & mask[window]


def _unmix(strength: np.ndarray, window: tuple[slice, slice], patch: np.ndarray, share: np.ndarray) -> None:
    """Subtract a mark in proportion to its colour, which spares a wall that it touches."""
    rows, columns = window
    under = strength[2 * rows.start : 2 * rows.stop, 2 * columns.start : 2 * columns.stop]
    share = cv2.resize(share * cv2.dilate(patch, square(3)), under.shape[::-1]).clip(0, 1)
    own = quantile(under[share > 0.8], 0.6)
    under[:] = np.where(share > 0.75, 0, (under - 1.5 * share * own).clip(0))


def _lift_strays(
    walls: np.ndarray, firm: np.ndarray, joined: np.ndarray, crayon: np.ndarray, inside: np.ndarray, ink: Ink
) -> tuple[list[Mark], Ink]:
    """Erases ink that lies along the middle of a corridor, where no wall can.

    Gives the symbols among it, and the ink with its corridors measured again if a line had split them.
    """
    beside_firm = cv2.dilate(firm, square(5))
    strays = as_mask(as_mask(walls > PRESENT) > beside_firm)
    outlines = cv2.findContours(strays, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    room, symbols = clearance(firm) if outlines else firm, []
    unsplit = cache(lambda: min(corridor_width(room, inside), 2.3 * ink.corridor))
    was_split = False
    for outline in outlines:
        window, patch = _cut_out(outline, strays, spare=2)
        on = patch > 0
        centre, sides, _ = cv2.minAreaRect(outline)
        size, length = (max(sides) + 1) / ink.corridor, cv2.arcLength(outline, True) / 2 / ink.pitch
        gaps = room[window][on] / ink.corridor
        if size > SYMBOL_SIZE[1]:
            unlike = crayon[window][on].mean() > 0.5 or quantile(walls[window][on], 0.8) < 0.85 * WALL
            is_stray = length > (LEAST_LINE if unlike else LEAST_DARK_LINE)
            if is_stray and unlike and on.sum() < cv2.countNonZero(firm):
                gaps *= ink.corridor / unsplit()
            is_stray &= quantile(gaps, 0.5) < MID_CORRIDOR[0] and quantile(gaps, 0.9) < MID_CORRIDOR[1]
            was_split |= is_stray
        else:
            # A loose piece of wall is one stroke, straight or bent. A dot is solid and a letter is curly.
            is_solid = on.sum() > 0.5 * (max(sides) + 1) ** 2
            is_curly = length * ink.pitch > 1.9 * max(sides) + ink.thickness and size < 1
            is_stray = (
                is_solid or is_curly or size < (0.35 if max(sides) > 2.5 * min(sides) else 0.62)
            ) and not joined[window][on].any()
            is_stray &= gaps.min() < MID_CORRIDOR[0]
            if is_stray and size > SYMBOL_SIZE[0] and walls[window][on].max() > FIRM:
                symbols.append(Mark(np.array(centre), max(sides) / 2))
        if is_stray:
            walls[window][cv2.dilate(patch, square(5)) > beside_firm[window]] = 0
    if was_split:
        ink = ink._replace(corridor=corridor_width(clearance(as_mask(walls > WALL // 2)), inside))
    return symbols, ink
