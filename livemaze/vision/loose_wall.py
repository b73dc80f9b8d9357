"""An outer wall with an opening at each end touches no other ink, so its maze is first found without it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from livemaze.vision.drawing import Drawing
from livemaze.vision.ink import FIRM, PRESENT, Ink
from livemaze.vision.plan import SURELY_OPEN, Plan
from livemaze.vision.raster import (
    area,
    as_mask,
    clearance,
    distances,
    filled,
    outlines_of,
    quantile,
    sample,
    square,
)
from livemaze.vision.signs import find_doors
from livemaze.vision.strays import LEAST_LINE

LEEWAY = 0.3  # pitches that the wall may lie off the lattice
LIKE_A_WALL = (0.7, 3.0)  # walls' thicknesses; an outer wall may be heavy, and a cartoon is far thicker
# In pitches:
LEAST_ARC = 4.0  # the length of a curved wall; an arrow or a letter is shorter
ALONGSIDE = (0.55, 1.6)  # how far most of it lies from the other walls


def find_loose_wall(plan: Plan, ink: Ink) -> np.ndarray | None:
    """Points along a wall one cell beyond a lattice's only open side, and just as long as that side."""
    assert plan.lattice
    rows, columns = plan.lattice.rows, plan.lattice.columns
    cells, mouths = (plan.nodes[each] for each in plan.links[plan.doorways].T)
    outwards = mouths - cells
    is_open = plan.darkness[plan.doorways] <= SURELY_OPEN
    if not is_open.any():
        return None
    is_on_side = outwards @ outwards[is_open.argmax()] > plan.pitch**2 / 8
    if (is_open > is_on_side).any() or is_on_side.sum() not in (rows, columns):
        return None
    middles = (mouths + 2 * outwards)[is_on_side]
    first, last = middles[0] - middles[1], middles[-1] - middles[-2]
    nearby = cv2.dilate(ink.strength * (1 - ink.mat), square(LEEWAY * plan.pitch))
    line = np.vstack([middles[0] + first / 2, middles, middles[-1] + last / 2])
    clear = np.vstack([middles[0] + first, middles[-1] + last, (mouths + outwards)[is_on_side]])
    is_wall = (sample(nearby, line) > FIRM).all() and (sample(nearby, clear) < PRESENT).all()
    return line if is_wall else None


def find_loose_arc(plan: Plan, drawing: Drawing) -> np.ndarray | None:
    """Points along the one long stroke that keeps a corridor's width from a maze with no lattice."""
    arcs = [
        points
        for points, gaps in _strokes_outside(plan, drawing, LEAST_ARC)
        if quantile(gaps, 0.05) > ALONGSIDE[0] and quantile(gaps, 0.85) < ALONGSIDE[1]
    ]
    return arcs[0] if len(arcs) == 1 else None


def opens_on_more_walls(plan: Plan, drawing: Drawing) -> bool:
    """Whether a door leads into a corridor that was left out, as when pen gaps break a maze apart."""
    doors = np.reshape([door.xy for door in find_doors(plan)], (-1, 1, 2))
    return any(
        np.count_nonzero(gaps < ALONGSIDE[1]) > 2 * LEAST_LINE * plan.pitch
        and (distances(points, doors) < ALONGSIDE[1] * plan.pitch).any()
        for points, gaps in _strokes_outside(plan, drawing, LEAST_LINE)
    )


def _strokes_outside(
    plan: Plan, drawing: Drawing, least_length: float
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The outline of each stroke like a wall beyond a plan, and its distances from the maze in pitches."""
    ink = drawing.ink
    apart = as_mask(as_mask(ink.strength > PRESENT) > (drawing.structure | ink.mat))
    room = cache(lambda: clearance(drawing.structure) / ink.pitch)
    inside = filled(apart.shape, plan.outline)
    for points in outlines_of(apart, every_point=True):
        if len(points) > 2 * least_length * ink.pitch and sample(inside, points).mean() < 0.5:
            thickness = 2 * area(points) / len(points) + 1
            if LIKE_A_WALL[0] < thickness / ink.thickness < LIKE_A_WALL[1]:
                yield points, sample(room(), points)
