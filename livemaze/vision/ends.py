"""Where a route starts and ends."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.graph import components
from livemaze.vision.arrows import Arrow, find_arrows
from livemaze.vision.corridor_reader import nearest_in_sight
from livemaze.vision.drawing import PRESENT, Drawing
from livemaze.vision.marks import Mark
from livemaze.vision.plan import SURELY_OPEN, Plan
from livemaze.vision.raster import as_mask, disc, distances, odd, sample

# In pitches:
AT_DOOR = 1.5  # how far from a door a mark or arrow may be, to stand for it
JUST_OUTSIDE = 3.0  # how far from a maze a given end still belongs to it
IN_WALL = 0.5  # how far from the outline a bar across the outer wall may be
LONE_SYMBOL = 0.5  # corridor widths; with no fellow to bear it out, anything smaller is a speck
BLOB_THICKNESS = 3.2  # walls' thicknesses; a crossing of two walls has 1.4
INKED_CELL_PERCENT = 35  # of the middle of a cell


class End(NamedTuple):
    xy: np.ndarray
    node: int
    precedence: int = 0  # the end with more is the start


GREEN, CENTRE = 1, -1


def snap(plan: Plan, drawing: Drawing, xy: np.ndarray, precedence: int = 0) -> End:
    """The end at the corridor that a point lies in, or at the nearest."""
    if not plan.lattice:
        return End(xy, nearest_in_sight(plan.nodes, xy, as_mask(drawing.walls > PRESENT)), precedence)
    gaps = distances(plan.nodes, xy)
    # A point stands for an opening only if it is in it or beyond it.
    shut = ~(plan.darkness[plan.doorways] <= SURELY_OPEN) | (depth_inside(plan, xy) > 0.2)
    gaps[plan.links[plan.doorways[shut], 1]] = np.inf
    return End(xy, int(gaps.argmin()), precedence)


def depth_inside(plan: Plan, xy: np.ndarray) -> float:
    """In pitches; negative outside the outline."""
    return cv2.pointPolygonTest(plan.outline.astype(np.float32), xy.tolist(), True) / plan.pitch


def lies_in(plan: Plan, xy: np.ndarray) -> bool:
    return depth_inside(plan, xy) > -JUST_OUTSIDE


def find_doors(plan: Plan, level: float = SURELY_OPEN) -> list[End]:
    """The openings in the outer wall. A wide one, or one round a corner, counts once."""
    cells, mouths = plan.links[plan.doorways[plan.darkness[plan.doorways] <= level]].T
    places = plan.nodes[mouths]
    together = distances(places[:, None], places) < (1.3 if plan.lattice else 1.0) * plan.pitch
    if plan.lattice:
        joins = np.sort(plan.links[plan.darkness <= level], axis=1) @ [len(plan.nodes), 1]
        pairs = np.minimum(cells[:, None], cells) * len(plan.nodes) + np.maximum(cells[:, None], cells)
        together &= np.isin(pairs, joins) | (cells[:, None] == cells)
    groups = components(len(mouths), np.argwhere(together))
    doors = []
    for group in np.unique(groups):
        own = mouths[groups == group]
        middle = own[distances(plan.nodes[own], plan.nodes[own].mean(axis=0)).argmin()]
        doors.append(End(plan.nodes[middle], int(middle)))
    return doors


def find_ends(plan: Plan, drawing: Drawing) -> list[End]:
    """The start and the goal, or the one end that is shown, or none."""
    doors = find_doors(plan)
    clear = [mark for mark in drawing.marks if _is_in_maze(plan, mark, doors)]
    coloured = [mark for mark in clear if mark.chroma is not None]
    # What touches a wall may be only a thick place in it, so it counts only where nothing else can.
    marks = clear if doors or len(clear) > 1 else clear + _symbols_on_walls(plan, drawing)
    arrows = find_arrows(drawing, plan.outline, plan.pitch)

    def ordered(ends: list[End]) -> list[End]:
        return _in_order(plan, ends, arrows)

    within = [mark for mark in coloured if depth_inside(plan, mark.xy) > -IN_WALL]
    for chosen in (within, coloured, clear, marks):
        if len(chosen) == 2 and distances(chosen[0].xy, chosen[1].xy) > 1.5 * plan.pitch:
            return ordered([_end_at(plan, drawing, mark) for mark in chosen])
    if len(doors) == 2:
        return ordered(doors)
    if not plan.shows_all_ends():
        return []
    if len(arrows) == 2 and len(doors) != 1:
        at_doors = [_door_at(plan, arrow.wall_xy, doors) for arrow in arrows]
        if not doors:
            return ordered([snap(plan, drawing, arrow.wall_xy) for arrow in arrows])
        if None not in at_doors and at_doors[0] != at_doors[1]:
            return ordered([door for i, door in enumerate(doors) if i in at_doors])
    if len(doors) > 2:
        return []

    only = (
        coloured
        if len(coloured) == 1
        else [each for each in clear if len(clear) == 1 and each.radius > LONE_SYMBOL * plan.corridor / 2]
    )
    ends = doors + [_end_at(plan, drawing, mark) for mark in only if _door_at(plan, mark.xy, doors) is None]
    if len(ends) == 1 and plan.centre is not None and distances(ends[0].xy, plan.centre) > 2 * plan.pitch:
        ends.append(snap(plan, drawing, plan.centre, CENTRE))
    # A lone mark or arrow means that its fellow was missed, not that the corners are the ends.
    if not (ends or arrows or coloured) and len(marks) != 1 and plan.corners is not None:
        return [snap(plan, drawing, corner) for corner in plan.corners]
    return ordered(ends)


def combined(found: list[End], start: End | None, goal: End | None) -> list[End]:
    """One given end replaces the nearer of the found ends."""
    given = start or goal
    if given is None or (start and goal):
        return [start, goal] if start and goal else found
    others = sorted(found, key=lambda end: float(distances(end.xy, given.xy)))[-1:]
    others = [end for end in others if end.node != given.node]
    return [given, *others] if start else [*others, given]


def _symbols_on_walls(plan: Plan, drawing: Drawing) -> list[Mark]:
    """Letters and dots that could not be lifted off the walls, as they touch one."""
    inked = as_mask(drawing.walls > PRESENT)
    if plan.lattice:
        cells = plan.nodes[: plan.lattice.rows * plan.lattice.columns]
        shares = sample(cv2.blur(inked * np.uint8(100), (odd(0.45 * plan.corridor),) * 2), cells)
        return [Mark(xy, plan.corridor / 2) for xy in cells[shares > INKED_CELL_PERCENT]]
    least = max(BLOB_THICKNESS * drawing.ink.thickness, 0.5 * plan.corridor)
    cores = cv2.erode(cv2.morphologyEx(inked, cv2.MORPH_CLOSE, disc(least / 2)), disc(least))
    outlines = cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    blobs = [Mark(np.array(centre), radius) for centre, radius in map(cv2.minEnclosingCircle, outlines)]
    return [blob for blob in blobs if blob.radius < 0.4 * plan.pitch and depth_inside(plan, blob.xy) > 0.3]


def _is_in_maze(plan: Plan, mark: Mark, doors: list[End]) -> bool:
    depth = depth_inside(plan, mark.xy)
    if mark.is_bar:
        return abs(depth) < 2 * IN_WALL
    if mark.chroma is None:
        in_cell = not plan.lattice or distances(plan.nodes, mark.xy).min() < 0.35 * plan.pitch
        return depth > 0.3 and bool(in_cell)
    return depth > -0.1 or any(distances(door.xy, mark.xy) < mark.radius + 0.3 * plan.pitch for door in doors)


def _door_at(plan: Plan, xy: np.ndarray, doors: list[End]) -> int | None:
    gaps = [float(distances(door.xy, xy)) for door in doors]
    return int(np.argmin(gaps)) if gaps and min(gaps) < AT_DOOR * plan.pitch else None


def _end_at(plan: Plan, drawing: Drawing, mark: Mark) -> End:
    at_centre = plan.centre is not None and distances(mark.xy, plan.centre) < 0.7 * plan.pitch
    is_green = mark.chroma is not None and mark.chroma[0] < 0 and mark.chroma[1] < -0.2 * mark.chroma[0]
    return snap(plan, drawing, mark.xy, CENTRE if at_centre else GREEN if is_green else 0)


def _in_order(plan: Plan, ends: list[End], arrows: list[Arrow]) -> list[End]:
    def rank(end: End) -> tuple[int, int, float]:
        near = [arrow for arrow in arrows if distances(arrow.wall_xy, end.xy) < AT_DOOR * plan.pitch]
        pointing_out = sum(-1 if arrow.points_in else 1 for arrow in near)
        return -end.precedence, pointing_out, float(distances(end.xy, plan.outline.min(axis=0)))

    return sorted(ends, key=rank)
