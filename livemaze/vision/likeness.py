"""Whether what was read is a maze at all. Boxes, comics, lettering and circuits can join up like one."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import area
from livemaze.solving.ends import Kind
from livemaze.solving.plan import Plan
from livemaze.vision.floor import Floor
from livemaze.vision.raster import square
from livemaze.vision.reading import Reading

JOINED = 0.5  # the least share of a maze's corridors that lies in two pieces; a table's cells are all apart
LEAST_WALLS = 0.13  # the length of a maze's inner walls, as a share of a perfect maze's
# What makes it a maze: the least median of `inside`, and the least share of its outline that is wall.
WELL_FOUNDED = (0.89, 0.78)  # with many cells, or a route between ends that it shows
POINTED_OUT = (0.96, 0.5)  # with a route between two dots, or given ends
OTHERWISE = (0.98, 0.78)
MANY_CELLS, FEW_CELLS = 200, 30
MOST_CUT = 0.3  # of its outline, by the picture's edge; beyond that it may be any pattern


def is_maze(reading: Reading) -> bool:
    """The less that its size, its ends and its route say for it, the surer the network must be."""
    floor, ends, is_solved = reading.floor, reading.ends, reading.searched.status == "solved"
    if not _has_corridors(reading.plan, floor):
        return False
    evidence = np.array([floor.sureness, floor.walled])
    if not is_solved and floor.cut > MOST_CUT * len(floor.outline):
        return False
    if floor.cell_count > MANY_CELLS:
        return bool((evidence > np.multiply(WELL_FOUNDED, (not is_solved, 1))).all())
    if not is_solved:
        return floor.cell_count > FEW_CELLS / (2.5 if reading.plan.lattice else 1) and bool(
            (evidence > OTHERWISE).all()
        )
    if all(end.width or end.kind == Kind.GIVEN for end in ends) and (evidence > POINTED_OUT).all():
        return True
    return bool((evidence > (OTHERWISE if ends[0].kind == Kind.CORNER else WELL_FOUNDED)).all())


def _has_corridors(plan: Plan, floor: Floor) -> bool:
    """Whether it has inner walls, and corridors between them that join up."""
    beside_walls = (floor.room == 1) & (cv2.erode(floor.body, square(floor.pitch)) > 0)
    is_walled = beside_walls.sum() / 2 > LEAST_WALLS * area(floor.outline) / floor.pitch
    return bool(is_walled) and plan.share_in_largest(2) > JOINED
