"""Sort a view's ink into walls and what else is on the sheet: marks, symbols, a pencil line, a hand."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.ink import WALL, Ink, corridor_width
from livemaze.vision.marks import Mark, lift_marks
from livemaze.vision.raster import as_mask, clearance, cut_out, filled, quantile, square
from livemaze.vision.view import View

PRESENT = int(0.33 * WALL)  # ink that may be a wall
FIRM = int(0.65 * WALL)  # ink that is no pencil line

# In pitches:
BEYOND_HULL = 0.9  # how far the outer wall may reach past the hull
FINGER_WIDTH = 0.4
LEAST_LINE = 2.5  # the length of a child's line that cannot be taken for a loose piece of wall
LEAST_DARK_LINE = 6.0  # the same, if it has the walls' colour too
# In corridor widths:
SYMBOL_SIZE = (0.25, 1.15)
MID_CORRIDOR = (0.62, 0.9)  # the most that half, and nine tenths, of a line in a corridor lie from a wall


class Drawing(NamedTuple):
    walls: np.ndarray  # uint8 strength, WALL on a typical wall
    structure: np.ndarray  # 0/1: the walls without their short loose pieces
    covered: np.ndarray  # 0/1: something lies over the sheet here
    overflow: float  # share of the walls that runs on beyond the region
    marks: list[Mark]
    ink: Ink


def sort_ink(view: View, ink: Ink) -> Drawing:
    strength = ink.strength.copy()
    marks, covered, crayon = lift_marks(strength, view.hull, ink)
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
    covered |= _reaching_in(present, view, ink)
    firm = as_mask(joined & as_mask(walls > FIRM) > crayon)
    symbols, ink = _lift_strays(walls, firm, joined, crayon, inside, ink)
    marks += symbols
    overflow = cv2.countNonZero(as_mask(joined > (zone | ink.mat))) / max(1, cv2.countNonZero(joined))
    return Drawing(walls, long & as_mask(walls > PRESENT), covered, overflow, marks, ink)


def _reaching_in(present: np.ndarray, view: View, ink: Ink) -> np.ndarray:
    """Things far thicker than a wall that reach into the maze from outside: a dark finger, a pen."""
    found, width = np.zeros_like(present), max(FINGER_WIDTH * ink.pitch, 2.2 * ink.thickness)
    thick = cv2.erode(present, square(0.75 * width))
    for outline in cv2.findContours(thick, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        corners = cv2.convexHull(outline).reshape(-1, 2)
        ends = [
            cv2.pointPolygonTest(view.hull.astype(np.float32), xy, True)
            for xy in corners[:: 1 + len(corners) // 8].tolist()
        ]
        if min(ends) < -0.5 * ink.pitch and max(ends) > 0.7 * ink.pitch:
            found |= filled(found.shape, outline.reshape(-1, 2), width / 2) & cv2.dilate(thick, square(width))
    return found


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
        window, patch = cut_out(outline, strays, spare=2)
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
            if (
                is_stray
                and size > SYMBOL_SIZE[0]
                and (walls[window][on].max() > FIRM or is_solid and crayon[window][on].any())
            ):
                symbols.append(Mark(np.array(centre), max(sides) / 2))
        if is_stray:
            walls[window][cv2.dilate(patch, square(5)) > beside_firm[window]] = 0
    if was_split:
        ink = ink._replace(corridor=corridor_width(clearance(as_mask(walls > WALL // 2)), inside))
        symbols = [each for each in symbols if not crayon[*each.xy[::-1].astype(int)]]  # scraps of the line
    return symbols, ink
