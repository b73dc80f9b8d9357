"""The rules for where a route starts and ends. They see only a list of the places that could be ends."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from livemaze.vision.raster import distances

SAME_PLACE_PX = 12  # of the view, where it is about a pitch
SAYS = 0.6  # the lead from which a sign says that it is the start, or the goal


class Kind(Enum):
    GIVEN = auto()
    DOOR = auto()
    MARKED_DOOR = auto()  # with a sign in it or just outside
    SIGN = auto()  # in a corridor
    SIGN_OUTSIDE = auto()  # beside a closed stretch of wall
    CENTRE = auto()
    CORNER = auto()


DOORS = (Kind.DOOR, Kind.MARKED_DOOR)


class End(NamedTuple):
    xy: np.ndarray
    node: int
    kind: Kind
    lead: float = 0  # about 1 for a start, -1 for a goal
    is_coloured: bool = False
    mark: tuple[np.ndarray, float] | None = None  # where a sign in a corridor was read, and its width


class Candidates(NamedTuple):
    sure: list[End]  # doors and signs
    possible: list[End]  # the same, with the faint ones too
    centre: End | None  # if it is plainly a goal
    corners: list[End]  # of a rectangle
    is_all_seen: bool
    is_bare: bool  # nothing else on the sheet could be an end
    top_left: np.ndarray


def choose_ends(found: Candidates) -> list[End]:
    """The start and the goal; or else the one end that is shown, or none."""
    ends, rival = _pair(found.sure, found), _pair(found.possible, found)
    is_far_fetched = any(end.kind not in DOORS and abs(end.lead) < SAYS for end in ends)
    if ends and (rival or is_far_fetched) and not are_same(ends, rival):
        return []
    ends = rival if ends and rival else ends  # the same places, and a faint arrow still shows the way
    if len(found.sure) == 1 and [end.kind for end in found.possible] == [Kind.SIGN] * 2:
        ends = rival  # a lone sign vouches for its fainter fellow
    if not ends and len(found.possible) == len(found.sure) and found.is_all_seen and found.is_bare:
        if len(found.sure) == 1 and found.centre and found.centre.node != found.sure[0].node:
            ends = [found.sure[0], found.centre]
        elif not found.sure:
            ends = found.corners
    if not ends:
        return found.sure if len(found.sure) == 1 else []

    def is_central(end: End) -> bool:
        return found.centre is not None and end.node == found.centre.node

    if abs(ends[0].lead - ends[1].lead) > SAYS:
        return sorted(ends, key=lambda end: -end.lead)
    return sorted(ends, key=lambda end: (is_central(end), float(distances(end.xy, found.top_left))))


def _pair(places: list[End], found: Candidates) -> list[End]:
    doors = [end for end in places if end.kind in DOORS]
    outside = [end for end in places if end.kind == Kind.SIGN_OUTSIDE]
    is_paired = len(doors) == 1 and any(end.kind == Kind.SIGN for end in places)
    if len(doors) >= 2 or is_paired:
        places = [end for end in places if end.kind != Kind.SIGN_OUTSIDE]
    elif any(abs(end.lead) < SAYS for end in outside) and (found.centre or not found.is_all_seen):
        return []  # a figure out there may as well be decoration
    elif len(outside) == 2 and outside[0].lead * outside[1].lead > SAYS:
        return []  # two starts, or two goals
    signs = [end for end in places if end.kind != Kind.DOOR]
    inner = [end for end in signs if end.kind == Kind.SIGN]
    marked = [end for end in doors if end.kind == Kind.MARKED_DOOR]
    if len(signs) == 2 and not (len(doors) == 2 and len(marked) == 1):
        return signs
    for group in (inner, marked, signs):
        starts, goals = ([end for end in group if way * end.lead > SAYS] for way in (1, -1))
        if len(starts) == len(goals) == 1:
            return starts + goals
    if len(inner) == 2 and not marked and all(abs(end.lead) < SAYS for end in outside):
        return inner
    if len(marked) == 2 and len(inner) != 2:
        return marked
    if len(doors) == 2:
        is_half_shown = any(abs(end.lead) > SAYS for end in inner) and not found.is_all_seen
        return [] if is_half_shown or 2 in (len(inner), len(signs)) else doors
    coloured = [end for end in inner + marked if end.is_coloured]
    return places if len(places) == 2 else coloured if len(coloured) == 2 else []


def are_same(ends: list[End], others: list[End]) -> bool:
    """Whether two lists hold the same places, in any order."""
    gaps = [min((distances(end.xy, other.xy) for other in others), default=np.inf) for end in ends]
    return len(ends) == len(others) and all(gap < SAME_PLACE_PX for gap in gaps)


def with_given(found: list[End], start: End | None, goal: End | None) -> list[End]:
    """One given end replaces the nearer of the found ends."""
    given = start or goal
    if given is None or (start and goal):
        return [start, goal] if start and goal else found
    farther = sorted(found, key=lambda end: float(distances(end.xy, given.xy)))[-1:]
    others = [end for end in farther if end.node != given.node]
    return [given, *others] if start else [*others, given]
