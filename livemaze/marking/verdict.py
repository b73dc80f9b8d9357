"""Trace a child's ink against the walls: it gets through, stops short, or crosses one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.choices import Verdict
from livemaze.graph import Graph, components
from livemaze.marking.blank import Blank
from livemaze.marking.corridors import Corridors
from livemaze.marking.crossings import Meeting, Pieces, loose_ends, meetings_of, pieces_of
from livemaze.marking.ink import Ink, find_ink
from livemaze.search import find_route
from livemaze.stretches import stretches
from livemaze.vision.raster import at_pixels

# In pitches:
LIFT = 1.5  # the longest gap in a line
AT_GOAL, AT_START = 1.0, 1.6  # how near a line must come; a late beginning matters less
SHORTEST_LINE = 1.0
STRAY_LINE = 1.2  # the most ink that may be left unexplained, beside a line that stops short
POKING_IN = 1.5  # ink that comes through the outer wall for less may be the child's name
HEADWAY = 0.95  # just under 1, so that of two tips as far along the route, the deeper is the last
MOST_TOUCHES = 5  # a line that meets itself across more walls than this is no careful one
MOST_INKED = 0.6  # of the floor


class Line(NamedTuple):
    status: Verdict
    at: np.ndarray  # where it stops, or first crosses
    node: int  # the last place that it rightly reached
    heads_for: int  # the goal; or the start, since some children begin at the goal


def judge(blank: Blank, darkness: np.ndarray) -> Line | None:
    """None if nothing is drawn."""
    ink = find_ink(blank, darkness)
    if not (ink.possible & blank.body).any():
        return None
    corridors = Corridors(blank)
    sure, possible = (_trace(blank, corridors, ink, strokes) for strokes in (ink.sure, ink.possible))
    if sure and possible and sure.status == possible.status:
        return possible if sure.status == "unfinished" else sure
    line = sure or possible
    return line and line._replace(status="unclear")


def way_on(blank: Blank, line: Line | None) -> list[np.ndarray]:
    """The nodes of each stretch, from where the line stops."""
    if line and line.status == "finished":
        return []
    first, goal = (line.node, line.heads_for) if line else (blank.start, blank.goal)
    way = find_route(Graph.from_links(blank.nodes, blank.links, blank.lengths), first, goal)
    start = blank.start if goal == blank.goal else blank.goal
    return [way[part] for part in stretches(blank.nodes / blank.pitch, blank.links, way, start)]


def _trace(blank: Blank, corridors: Corridors, ink: Ink, strokes: np.ndarray) -> Line | None:
    pieces = pieces_of(strokes, blank, ink.unseen)
    points = np.argwhere((pieces.numbers > 0) & (blank.body > 0))[:, ::-1]
    stations = corridors.station_at(points)
    points, stations = points[stations >= 0], stations[stations >= 0]
    is_inked = np.bincount(stations, minlength=len(corridors.points)) > 0

    def length_of(is_chosen: np.ndarray) -> float:
        return float(corridors.lengths[is_chosen[corridors.links].all(axis=1)].sum())

    if length_of(is_inked) < SHORTEST_LINE:
        return None
    start, goal = blank.start, blank.goal
    from_start, to_goal = corridors.distances_from(start), corridors.distances_from(goal)
    if from_start[is_inked].min() > AT_START and to_goal[is_inked].min() < AT_START:
        start, goal, from_start, to_goal = goal, start, to_goal, from_start
    is_near = (
        corridors.distances_from(np.flatnonzero(is_inked))[corridors.links].sum(axis=1) + corridors.lengths
        < LIFT
    )
    runs = components(len(is_inked), corridors.links[is_near])
    is_reached = is_inked & np.isin(runs, runs[is_inked & (from_start <= AT_START)])
    if not is_reached.any():
        return Line("unclear", points[from_start[stations].argmin()], start, goal)

    def line_to(status: Verdict, station: int, at: np.ndarray | None = None) -> Line:
        at = corridors.points[station] if at is None else at
        return Line(status, at, corridors.node_before(station), goal)

    meetings = meetings_of(pieces, blank, ink)
    numbers = at_pixels(pieces.numbers, points)
    is_followed = np.bincount(numbers[is_reached[stations]], minlength=len(pieces.spans)) > 0
    joined = components(len(is_followed), np.array([each.pieces for each in meetings], int).reshape(-1, 2))
    meetings = [each for each in meetings if np.isin(joined[each.pieces[0]], joined[is_followed])]
    order = np.append(np.where(is_reached, from_start, np.inf), np.inf)
    last = int(np.flatnonzero(is_reached)[(from_start - HEADWAY * to_goal)[is_reached].argmax()])
    for meeting in sorted(meetings, key=lambda each: order[corridors.station_at(each.points)].min()):
        sides = corridors.station_at(meeting.points)
        if _is_crossing(meeting, sides, is_followed, pieces, blank):
            near = sides[order[sides].argmin()] if np.isfinite(order[sides]).any() else last
            return line_to("crosses_wall", near, meeting.points.mean(axis=0))
    if to_goal[is_reached].min() <= AT_GOAL:
        is_tangled = (
            len(meetings) > MOST_TOUCHES or len(points) > MOST_INKED * (blank.body > ink.unseen).sum()
        )
        return line_to("unclear", last) if is_tangled else line_to("finished", goal)
    return line_to("unclear" if length_of(is_inked & ~is_reached) > STRAY_LINE else "unfinished", last)


def _is_crossing(
    meeting: Meeting, sides: np.ndarray, is_followed: np.ndarray, pieces: Pieces, blank: Blank
) -> bool:
    if pieces.is_slight[meeting.pieces].any():
        return False
    is_inside = sides >= 0
    if not is_inside.all() and not (pieces.spans[meeting.pieces[is_inside]] > POKING_IN).any():
        return False
    # A stroke that ends at a wall, with ink beyond it that nothing else leads to, went through.
    is_only_way = is_inside.all() and is_followed[meeting.pieces].sum() == 1
    return loose_ends(meeting, pieces, blank) >= (1 if is_only_way else 2)
