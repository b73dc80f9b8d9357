"""What a sheet shows of a maze's ends: doors, marks and symbols. `ends` picks from them."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.graph import components
from livemaze.vision.drawing import Drawing
from livemaze.vision.ink import PRESENT, WALL
from livemaze.vision.marks import Mark
from livemaze.vision.plan import SURELY_OPEN, Plan
from livemaze.vision.raster import as_mask, disc, distances, filled, odd, outlines_of, quantile, sample

# In pitches:
ONE_DOOR = 1.3  # the most between two gaps that are one opening
ACROSS_WALL = 1.0  # how far from the outline a bar may be
WELL_INSIDE = 0.3  # how far inside a symbol must be, not to be lettering beside the maze
IN_CELL = 0.35  # how far from a cell's middle it may be
BLOB_THICKNESS = 3.2  # walls' thicknesses; a crossing of two walls has 1.4
INKED_CELL_PERCENT = 35  # of the middle of a cell
LEAST_SHADE = 0.1 * WALL  # of a cell that is filled with grey


class Door(NamedTuple):
    xy: np.ndarray
    node: int


def find_doors(plan: Plan) -> list[Door]:
    """The openings in the outer wall. A wide one, or one round a corner, counts once."""
    is_open = plan.darkness <= SURELY_OPEN
    cells, mouths = plan.links[plan.doorways[is_open[plan.doorways]]].T
    places = plan.nodes[mouths]
    pairs = np.argwhere(np.triu(distances(places[:, None], places) < ONE_DOOR * plan.pitch, 1))
    if plan.lattice and len(pairs):  # an entrance and an exit may lie side by side, with a wall between
        sides = components(len(plan.nodes), plan.links[is_open & plan.links_on(cells)])[cells]
        pairs = pairs[sides[pairs[:, 0]] == sides[pairs[:, 1]]]
    groups, doors = components(len(mouths), pairs), []
    for group in np.unique(groups):
        own = mouths[groups == group]
        middle = own[distances(plan.nodes[own], plan.nodes[own].mean(axis=0)).argmin()]
        doors.append(Door(plan.nodes[middle], int(middle)))
    return doors


def marks_in_maze(plan: Plan, drawing: Drawing, doors: list[Door]) -> list[Mark]:
    def belongs(mark: Mark) -> bool:
        depth = plan.depth_of(mark.xy)
        if mark.is_bar:
            return abs(depth) < ACROSS_WALL
        if mark.chroma is None:
            in_cell = not plan.lattice or distances(plan.nodes, mark.xy).min() < IN_CELL * plan.pitch
            return depth > WELL_INSIDE and bool(in_cell)
        reach = mark.radius + WELL_INSIDE * plan.pitch
        return depth > -0.1 or any(distances(door.xy, mark.xy) < reach for door in doors)

    return list(filter(belongs, drawing.marks))


def symbols_on_walls(plan: Plan, drawing: Drawing) -> list[Mark]:
    """Letters and dots that could not be lifted off the walls, as they touch one."""
    inked = as_mask(drawing.walls > PRESENT)
    if plan.lattice:
        cells = plan.nodes[: plan.lattice.rows * plan.lattice.columns]
        window = (odd(0.45 * plan.corridor),) * 2
        shares = sample(cv2.blur(inked * np.uint8(100), window), cells)
        shades = sample(cv2.erode(drawing.walls, np.ones(window, np.uint8)), cells)
        is_shaded = shades > LEAST_SHADE + 3 * quantile(shades, 0.85)
        return [Mark(xy, plan.corridor / 2) for xy in cells[(shares > INKED_CELL_PERCENT) | is_shaded]]
    least = max(BLOB_THICKNESS * drawing.ink.thickness, 0.5 * plan.corridor)
    if least > plan.corridor:  # no such blob fits in a corridor; it would be walls run together
        return []
    cores = cv2.erode(cv2.morphologyEx(inked, cv2.MORPH_CLOSE, disc(least / 2)), disc(least))
    blobs = [
        Mark(np.array(centre), radius) for centre, radius in map(cv2.minEnclosingCircle, outlines_of(cores))
    ]
    # A coloured ground that meets the outer wall makes the outline bulge, but not the hull.
    within = filled(inked.shape, drawing.hull, -WELL_INSIDE * plan.pitch)
    blobs = [
        blob for blob in blobs if sample(within, blob.xy[None])[0] and plan.depth_of(blob.xy) > WELL_INSIDE
    ]
    return [blob for blob in blobs if 0.5 < blob.radius < IN_CELL * plan.pitch]
