"""An outer wall with an opening at each end touches no other ink, so its maze is first found without it."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.ink import FIRM, PRESENT, Ink
from livemaze.vision.plan import SURELY_OPEN, Plan
from livemaze.vision.raster import sample, square

LEEWAY = 0.3  # pitches that the wall may lie off the lattice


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
