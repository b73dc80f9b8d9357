"""The rule for where a route starts and ends."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.vision.arrows import Arrow, find_arrows
from livemaze.vision.corridor_reader import nearest_in_sight
from livemaze.vision.drawing import Drawing
from livemaze.vision.ink import PRESENT
from livemaze.vision.marks import Mark
from livemaze.vision.plan import SURELY_OPEN, Plan
from livemaze.vision.raster import as_mask, distances
from livemaze.vision.signs import Door, find_doors, marks_in_maze, symbols_on_walls

# In pitches:
SAME_END = 1.5  # a mark, an arrow and a door this close stand for one end
JUST_OUTSIDE = 3.0  # how far from a maze a given end still belongs to it
IN_WALL = 0.5  # how far outside a mark may be, to count as within
IN_DOORWAY = 0.2  # how far inside a point may be, to stand for the opening rather than its cell
AT_CENTRE = 0.7
LONE_SYMBOL = 0.5  # corridor widths; with no fellow to bear it out, anything smaller is a speck
GREEN, PLAIN, CENTRE = 1, 0, -1  # precedence


class End(NamedTuple):
    xy: np.ndarray
    node: int
    precedence: int = PLAIN  # the end with more is the start


def find_ends(plan: Plan, drawing: Drawing) -> list[End]:
    """The start and the goal, or the one end that is shown, or none."""
    arrows = find_arrows(drawing.ink, plan.outline, plan.pitch)

    def rank(end: End) -> tuple[int, int, float]:
        pointing_out = sum(
            -1 if each.points_in else 1 for each in arrows if _are_one(plan, each.wall_xy, end.xy)
        )
        return -end.precedence, pointing_out, float(distances(end.xy, plan.outline.min(axis=0)))

    return sorted(_shown_ends(plan, drawing, arrows), key=rank)


def snap(plan: Plan, drawing: Drawing, xy: np.ndarray, precedence: int = PLAIN) -> End:
    """The end at the corridor that a point lies in, or at the nearest."""
    if not plan.lattice:
        return End(xy, nearest_in_sight(plan.nodes, xy, as_mask(drawing.walls > PRESENT)), precedence)
    gaps = distances(plan.nodes, xy)
    shut = ~(plan.darkness[plan.doorways] <= SURELY_OPEN) | (plan.depth_of(xy) > IN_DOORWAY)
    gaps[plan.links[plan.doorways[shut], 1]] = np.inf
    return End(xy, int(gaps.argmin()), precedence)


def lies_in(plan: Plan, xy: np.ndarray) -> bool:
    return plan.depth_of(xy) > -JUST_OUTSIDE


def combined(found: list[End], start: End | None, goal: End | None) -> list[End]:
    """One given end replaces the nearer of the found ends."""
    given = start or goal
    if given is None or (start and goal):
        return [start, goal] if start and goal else found
    farther = sorted(found, key=lambda end: float(distances(end.xy, given.xy)))[-1:]
    others = [end for end in farther if end.node != given.node]
    return [given, *others] if start else [*others, given]


def _shown_ends(plan: Plan, drawing: Drawing, arrows: list[Arrow]) -> list[End]:
    doors = find_doors(plan)
    clear = marks_in_maze(plan, drawing, doors)
    coloured = [mark for mark in clear if mark.chroma is not None]
    # What touches a wall may be only a thick place in it, so it counts only where nothing else can.
    marks = clear if doors or len(clear) > 1 else clear + symbols_on_walls(plan, drawing)

    within = [mark for mark in coloured if plan.depth_of(mark.xy) > -IN_WALL]
    for pair in (within, coloured, clear, marks):
        if len(pair) == 2 and not _are_one(plan, pair[0].xy, pair[1].xy):
            return [_end_at(plan, drawing, mark) for mark in pair]
    if len(doors) == 2:
        return [End(*door) for door in doors]
    if not plan.shows_all_ends():
        return []
    if len(doors) > 2:
        pointed_at = [
            End(*door) for door in doors if any(_are_one(plan, door.xy, each.wall_xy) for each in arrows)
        ]
        return pointed_at if len(pointed_at) == 2 else []
    if len(arrows) == 2 and not doors:
        return [snap(plan, drawing, arrow.wall_xy) for arrow in arrows]

    lone = coloured or [
        mark for mark in clear if 2 * mark.radius > LONE_SYMBOL * plan.corridor and len(clear) == 1
    ]
    ends = [End(*door) for door in doors]
    ends += [
        _end_at(plan, drawing, mark) for mark in lone if len(lone) == 1 and not _at_door(plan, mark.xy, doors)
    ]
    # A sign that nothing accounts for means that its fellow was missed, not that the end is elsewhere.
    if len(ends) == 2 or not all(_at_door(plan, arrow.wall_xy, doors) for arrow in arrows):
        return ends
    if not ends and not coloured and len(marks) != 1 and plan.corners is not None:
        return [snap(plan, drawing, corner) for corner in plan.corners]
    centre = plan.middle_cell if plan.centre is None and doors else plan.centre
    if ends and centre is not None and not _are_one(plan, ends[0].xy, centre):
        ends.append(snap(plan, drawing, centre, CENTRE))
    return ends


def _are_one(plan: Plan, first: np.ndarray, second: np.ndarray) -> bool:
    return bool(distances(first, second) < SAME_END * plan.pitch)


def _at_door(plan: Plan, xy: np.ndarray, doors: list[Door]) -> bool:
    return any(_are_one(plan, door.xy, xy) for door in doors)


def _end_at(plan: Plan, drawing: Drawing, mark: Mark) -> End:
    at_centre = plan.centre is not None and distances(mark.xy, plan.centre) < AT_CENTRE * plan.pitch
    return snap(plan, drawing, mark.xy, CENTRE if at_centre else GREEN if mark.is_green else PLAIN)
