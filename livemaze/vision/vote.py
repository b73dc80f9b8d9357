"""The vote between readings. All doubt is settled here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from livemaze.geometry import area, distances, gaps_to, lengths_along, project, resampled
from livemaze.solving.ends import Kind, says_which_starts
from livemaze.solving.reasons import Reason
from livemaze.solving.routing import SAME_WAY
from livemaze.solving.search import find_route
from livemaze.vision.landmarks import RECTANGLE
from livemaze.vision.raster import sample
from livemaze.vision.reading import Reading
from livemaze.vision.warp import VIEWPOINTS, find_corners

Placement = Callable[[Reading, np.ndarray], np.ndarray]  # a reading's points, in pixels that all share
MARGIN_OF_VOTES = 2
ASKEW = 1.02  # the area of the box round a maze, against its own
MOST_BLANKS = 4  # readings that show no maze, before any does


def in_picture(reading: Reading, points: np.ndarray) -> np.ndarray:
    return project(points, reading.view.to_picture)


def vote(readings: Sequence[Reading], place: Placement = in_picture, extra_votes: int = 0) -> Reading:
    """The reading whose answer is confirmed; or else the one that best says why there is none."""
    answers = [each for each in readings if each.is_answer]
    doubts = sum(
        each.outcome.reason in (Reason.COVERED, Reason.GLARE) or len(each.searched.route) > len(each.line)
        for each in readings
        if not each.is_answer
    )  # each saw a cover, or had a route that failed its check; one alone may be chance
    for answer in answers:
        fellows = [each for each in answers if agree(answer, each, place)]
        support = sum(1 + (len(readings) <= MARGIN_OF_VOTES and _is_own_witness(each)) for each in fellows)
        if support - (len(answers) - len(fellows)) - doubts * (doubts > 1) >= MARGIN_OF_VOTES + extra_votes:
            return max(
                fellows,
                key=lambda each: (says_which_starts(each.ends), bool(each.plan.lattice), each.floor.pitch),
            )
    if refusals := [each for each in readings if not each.is_answer]:
        reasons = [each.outcome.reason for each in refusals]
        return max(refusals[::-1], key=lambda each: reasons.count(each.outcome.reason))
    return replace(answers[-1], doubt=Reason.UNCONFIRMED)


def is_spent(turns: int, readings: Sequence[Reading], pixels: float, allowance: float) -> bool:
    """Whether to read no more. An answer that waits to be confirmed doubles the allowance."""
    if turns >= (len(VIEWPOINTS) if readings else MOST_BLANKS):
        return True
    return turns >= MARGIN_OF_VOTES and pixels > allowance * (1 + any(each.is_answer for each in readings))


def may_lack_grid(reading: Reading, turns: int) -> bool:
    """Whether to read on, as a rectangle's lattice has not been sought in a view that shows it square."""
    outline = reading.floor.outline
    if reading.plan.lattice or turns >= MOST_BLANKS or (corners := find_corners(outline)) is None:
        return False
    return not VIEWPOINTS[turns - 1].may_be_grid or np.ptp(outline, axis=0).prod() > ASKEW * area(corners)


def is_mostly_maze(readings: int, turns: int) -> bool:
    """Whether enough of the viewpoints showed a maze, for it to be reported with no answer."""
    return readings >= max(MARGIN_OF_VOTES, turns / 2)


def agree(first: Reading, second: Reading, place: Placement = in_picture) -> bool:
    """Whether they have the same status, ends and route."""
    if first is second:
        return True
    grids = {tuple(sorted(each.plan.lattice[:2])) for each in (first, second) if each.plan.lattice}
    if first.searched.status != second.searched.status or len(grids) > 1:
        return False
    pitch = first.floor.pitch * np.sqrt(area(place(first, first.floor.outline)) / area(first.floor.outline))
    ends, others = (place(each, each.plan.nodes[[end.node for end in each.ends]]) for each in (first, second))
    rooms = sample(first.floor.room, np.array([end.xy for end in first.ends])).max() / first.floor.pitch
    reach = pitch * (SAME_WAY + (0 if first.plan.lattice and second.plan.lattice else min(rooms, 1)))
    is_directed = says_which_starts(first.ends) and says_which_starts(second.ends)
    if all(distances(ends, others[::way]).max() > reach for way in (1, -1)[: 2 - is_directed]):
        return False
    if first.searched.status == "no_route":
        return True
    return _bears_out(first, second, place) and _bears_out(second, first, place)


def _bears_out(reading: Reading, other: Reading, place: Placement) -> bool:
    """Whether the other's route is open in this reading too, and no longer: two ways may be equally short."""
    plan, floor, route = reading.plan, reading.floor, reading.outcome.route
    reach = sample(floor.room, plan.nodes) + floor.pitch / 2 - floor.corridor / 4
    reach[
        gaps_to(plan.nodes, plan.nodes[route[[0, -1]]])
        < floor.pitch + reach[route[[0, -1]]].max() * (not plan.lattice)
    ] = np.inf
    nodes, line = place(reading, plan.nodes), place(other, resampled(other.line, other.floor.pitch / 3))
    is_beside = gaps_to(nodes, line) < reach * distances(nodes, place(reading, plan.nodes + np.sqrt(0.5)))
    if is_beside[route].all():
        return True
    way = find_route(plan.graph(reading.outcome.is_open & plan.links_on(is_beside)), route[0], route[-1])
    lengths = [lengths_along(plan.nodes[each])[-1] for each in (way, route)]
    return bool(len(way) and lengths[0] < lengths[1] + floor.pitch)


def _is_own_witness(reading: Reading) -> bool:
    """A bare, perfect maze with two doors needs no second reading."""
    outline = reading.floor.outline
    is_upright = area(outline) > RECTANGLE * np.ptp(outline, axis=0).prod()  # askew, a lattice may gain a row
    return (
        reading.plan.is_perfect
        and is_upright
        and [end.kind for end in reading.landmarks.possible] == [Kind.DOOR] * 2
    )
