"""Sort a view's ink into walls and what else is on the sheet: marks, symbols, a pencil line, a hand."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.ink import PRESENT, WALL, Ink, corridor_width
from livemaze.vision.marks import Mark, lift_marks
from livemaze.vision.raster import area, as_mask, clearance, filled, outlines_of, square
from livemaze.vision.strays import LEAST_LINE, lift_strays
from livemaze.vision.view import View

PEN_GAP = 0.22  # corridor widths; a gap this wide is always a wall
BEYOND_HULL = 0.9  # pitches that the outer wall may reach past the hull
THINNEST_PEN = (0.4, 2.2)  # in pitches, and in walls' thicknesses
STRAIGHT = 0.4  # the least share of its bounding rectangle that it fills; a heavy outer wall winds
REACHING_IN = (0.5, 2.0)  # pitches inside the hull of the two ends of something that lies across it
# Kinds of ink. The last is of a piece with the outer wall.
_PAPER, _OUTSIDE, _SHORT, _LONG, _JOINED = range(5)


class Drawing(NamedTuple):
    walls: np.ndarray  # uint8 strength, WALL on a typical wall
    structure: np.ndarray  # 0/1: the walls without their short loose pieces
    covered: np.ndarray  # 0/1: something lies over the sheet here
    hull: np.ndarray  # of the region
    overflow: float  # share of the walls that runs on beyond the region
    marks: list[Mark]
    ink: Ink


def sort_ink(view: View, ink: Ink) -> Drawing:
    strength = ink.strength.copy()
    marks, covered, tinted = lift_marks(strength, view.hull, ink)
    present, inside = as_mask(strength > PRESENT), filled(strength.shape, view.hull)
    kinds = _kinds_of_ink(present, inside, view, ink)
    joined = as_mask(kinds == _JOINED)
    outer = joined if view.four_sided else _mended(joined, present, ink)
    kinds[(kinds == _SHORT) & (outer > 0)] = _LONG
    zone = filled(inside.shape, view.hull, BEYOND_HULL * ink.pitch + ink.thickness)
    walls = strength * as_mask(zone > cv2.dilate(as_mask(kinds == _OUTSIDE), square(3)))
    symbols, has_line = lift_strays(walls, joined, tinted, inside, ink)
    if has_line:  # it split the corridors when they were measured
        ink = ink._replace(corridor=corridor_width(clearance(as_mask(walls > WALL // 2)), inside))
    return Drawing(
        walls=walls,
        structure=as_mask((kinds >= _LONG) & (walls > PRESENT)),
        covered=covered | _reaching_in(present, view, ink),
        hull=view.hull,
        overflow=cv2.countNonZero(as_mask(outer > (zone | ink.mat))) / max(1, cv2.countNonZero(outer)),
        marks=marks + symbols,
        ink=ink,
    )


def _kinds_of_ink(present: np.ndarray, inside: np.ndarray, view: View, ink: Ink) -> np.ndarray:
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(present)
    within = inside & present
    in_hull = np.bincount(labels[within > 0], minlength=count)
    on_rim = np.bincount(
        labels[within > filled(inside.shape, view.hull, -ink.thickness / 2 - 2)], minlength=count
    )
    is_long = np.maximum(boxes[:, 2], boxes[:, 3]) > LEAST_LINE * ink.pitch
    is_outer = is_long & (on_rim > ink.pitch * ink.thickness / 2)
    kinds = np.select([in_hull == 0, is_outer, is_long], [_OUTSIDE, _JOINED, _LONG], _SHORT).astype(np.uint8)
    kinds[0] = _PAPER
    return kinds.take(np.asarray(labels, np.int32))


def _mended(joined: np.ndarray, present: np.ndarray, ink: Ink) -> np.ndarray:
    """With the strokes that only pen gaps part from it. A zigzag outer wall is drawn in many short ones."""
    strokes = as_mask(present > ink.mat)
    count, labels = cv2.connectedComponents(cv2.dilate(strokes, square(PEN_GAP * ink.corridor)))
    is_joined = np.bincount(labels[joined & strokes > 0], minlength=count) > 0
    return joined | (strokes & as_mask(is_joined).take(np.asarray(labels, np.int32)))


def _reaching_in(present: np.ndarray, view: View, ink: Ink) -> np.ndarray:
    """Things far thicker than a wall that reach into the maze from outside: a dark finger, a pen."""
    width = max(THINNEST_PEN[0] * ink.pitch, THINNEST_PEN[1] * ink.thickness)
    found, thick = np.zeros_like(present), cv2.erode(present, square(0.75 * width))
    hull = view.hull.astype(np.float32)
    for outline in outlines_of(thick):
        corners = cv2.convexHull(outline).reshape(-1, 2)
        depths = [cv2.pointPolygonTest(hull, xy, True) for xy in corners[:: 1 + len(corners) // 8].tolist()]
        reaches_in = min(depths) < REACHING_IN[0] * ink.pitch and max(depths) > REACHING_IN[1] * ink.pitch
        if reaches_in and area(outline) > STRAIGHT * np.prod(cv2.minAreaRect(outline)[1]):
            found |= filled(found.shape, outline, width / 2) & cv2.dilate(thick, square(width))
    return found
