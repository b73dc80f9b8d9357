"""The vote between readings. All doubt is settled here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from livemaze.geometry import area, distances, gaps_to, project, resampled
from livemaze.solving.ends import Kind, says_which_starts
from livemaze.solving.reasons import Reason
from livemaze.solving.routing import SAME_WAY
from livemaze.vision.raster import sample
from livemaze.vision.reading import Reading
from livemaze.vision.warp import VIEWPOINTS

Placement = Callable[[Reading, np.ndarray], np.ndarray]  # a reading's points, in pixels that all share
MARGIN_OF_VOTES = 2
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
    )  # each saw a cover, or had a route that failed its check
    for answer in answers:
        fellows = [each for each in answers if agree(answer, each, place)]
        support = sum(1 + _is_own_witness(each) for each in fellows)
        if support - (len(answers) - len(fellows)) - doubts // 2 >= MARGIN_OF_VOTES + extra_votes:
            return max(fellows, key=lambda each: (says_which_starts(each.ends), bool(each.plan.lattice)))
    if refusals := [each for each in readings if not each.is_answer]:
        reasons = [each.outcome.reason for each in refusals]
        return max(refusals[::-1], key=lambda each: reasons.count(each.outcome.reason))
    return replace(answers[-1], doubt=Reason.UNCONFIRMED)


def is_spent(turns: int, readings: Sequence[Reading], pixels: float, allowance: float) -> bool:
    """Whether to read no more. An answer that waits to be confirmed doubles the allowance."""
    if turns >= (len(VIEWPOINTS) if readings else MOST_BLANKS):
        return True
    return turns >= MARGIN_OF_VOTES and pixels > allowance * (1 + any(each.is_answer for each in readings))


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
    is_directed = says_which_starts(first.ends) and says_which_starts(second.ends)
    if all(distances(ends, others[::way]).max() > SAME_WAY * pitch for way in (1, -1)[: 2 - is_directed]):
        return False
    if first.searched.status == "no_route":
        return True
    return not any(_strays(one, other, place) for one, other in ((first, second), (second, first)))


def _strays(reading: Reading, other: Reading, place: Placement) -> bool:
    """Whether its route has a point from which the other's lies beyond the walls on either side."""
    floor, points = reading.floor, resampled(reading.line, reading.floor.pitch / 2)
    reach = sample(floor.room, points) + floor.pitch / 2 - floor.corridor / 4
    reach[distances(points[:, None], points[[0, -1]]).min(axis=1) < floor.pitch] = floor.pitch
    placed, line = place(reading, points), place(other, resampled(other.line, other.floor.pitch / 4))
    return bool(
        (gaps_to(placed, line) > reach * distances(placed, place(reading, points + np.sqrt(0.5)))).any()
    )


def _is_own_witness(reading: Reading) -> bool:
    """A bare, perfect maze with two doors needs no second reading."""
    return reading.plan.is_perfect and [end.kind for end in reading.landmarks.possible] == [Kind.DOOR] * 2
