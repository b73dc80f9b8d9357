"""The rules for where a route starts and ends. They see only a list of the places that could be ends."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from livemaze.vision.raster import distances

SAME_PLACE_PX = 12  # of the view, where it is about a pitch
CLUTTER = 4  # places, among which a sign must be coloured or read to count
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
    ends = _shown(found) or _guessed(found)
    if not ends:
        return found.sure if len(found.sure) == 1 else []

    def is_central(end: End) -> bool:
        return found.centre is not None and end.node == found.centre.node

    if abs(ends[0].lead - ends[1].lead) > SAYS / 2 and max(abs(end.lead) for end in ends) > SAYS:
        return sorted(ends, key=lambda end: -end.lead)
    return sorted(ends, key=lambda end: (is_central(end), float(distances(end.xy, found.top_left))))


def _shown(found: Candidates) -> list[End]:
    """The pair of sure places, unless the faint ones would make another; or a faint pair with no rival."""
    ends, rival = _pair(found.sure, found), _pair(found.possible, found)
    if not ends:
        return rival if _is_vouched_for(rival, found) else []
    door_count = sum(end.kind in DOORS for end in found.sure)
    are_the_only_doors = door_count == 2 and all(end.kind in DOORS for end in ends)
    # With so many gaps the outer wall was misread, and a tint by one says nothing.
    are_telling = all(
        abs(end.lead) > SAYS if door_count > CLUTTER else end.is_coloured or abs(end.lead) > 1 for end in ends
    )
    is_cluttered = len(found.possible) > CLUTTER or (
        door_count > 2 and any(end.kind == Kind.SIGN for end in ends)
    )
    if is_cluttered and not (are_the_only_doors or are_telling):
        return []
    if are_same(ends, rival):
        return rival  # a faint arrow still shows the way
    if all(end.kind in DOORS for end in ends + rival):  # specks by a faint door do not outdo two plain ones
        return [] if any(abs(end.lead) > SAYS for end in rival) else ends
    return [] if rival or any(end.kind not in DOORS and abs(end.lead) < SAYS for end in ends) else ends


def _is_vouched_for(pair: list[End], found: Candidates) -> bool:
    """A sure sign vouches for its fainter fellow, and doors with no other goal for each other."""
    if len(found.sure) == 1 and len(pair) == len(found.possible) == 2:
        are_opposed = pair[0].lead * pair[1].lead < -SAYS
        if are_opposed or all(end.kind == Kind.SIGN for end in pair):
            return True
    return not found.centre and _are_only_doors(found)


def _are_only_doors(found: Candidates) -> bool:
    """Whether there are two doors, however faint, and nothing in the corridors."""
    kinds = [end.kind for end in found.possible if end.kind != Kind.SIGN_OUTSIDE]
    return len(kinds) == 2 and all(kind in DOORS for kind in kinds) and found.is_all_seen


def _guessed(found: Candidates) -> list[End]:
    """The centre or the corners, if nothing else could be an end."""
    # Beside a maze with a door, a faint mark that says nothing is a speck.
    has_door = any(end.kind in DOORS for end in found.sure)
    rivals = [end for end in found.possible if not (has_door and _is_ornament(end) and not end.is_coloured)]
    if len(rivals) != len(found.sure) or not (found.is_all_seen and found.is_bare):
        return []
    if len(found.sure) == 1 and found.centre and not are_same(found.sure, [found.centre], 2 * SAME_PLACE_PX):
        return [found.sure[0], found.centre]
    return [] if found.sure else found.corners


def _is_ornament(end: End) -> bool:
    """Whether it may as well be decoration."""
    return end.kind == Kind.SIGN_OUTSIDE and abs(end.lead) < SAYS


def _pair(places: list[End], found: Candidates) -> list[End]:
    """Two signs; or else two openings, or an opening and a sign."""
    doors, inner, outside = (
        [end for end in places if end.kind in kinds] for kinds in (DOORS, [Kind.SIGN], [Kind.SIGN_OUTSIDE])
    )
    if len(doors) >= 2 or (doors and inner):
        places = [end for end in places if end.kind != Kind.SIGN_OUTSIDE]
    elif any(map(_is_ornament, outside)) and (found.centre or not found.is_all_seen):
        return []
    elif len(outside) == 2 and outside[0].lead * outside[1].lead > SAYS:
        return []  # two starts, or two goals
    signs = [end for end in places if end.kind != Kind.DOOR]
    if pair := _two_signs(signs, len(doors), all(map(_is_ornament, outside))):
        return pair
    if len(doors) == 2:
        is_half_shown = any(abs(end.lead) > SAYS for end in inner) and not found.is_all_seen
        return [] if is_half_shown or 2 in (len(inner), len(signs)) else doors
    coloured = [end for end in signs if end.is_coloured and end.kind != Kind.SIGN_OUTSIDE]
    return next((pair for pair in (places, coloured) if len(pair) == 2), [])


def _two_signs(signs: list[End], door_count: int, is_outside_mute: bool) -> list[End]:
    """The only two; or those that say start and goal; or the only two of a kind."""
    inner, marked = ([end for end in signs if end.kind == kind] for kind in (Kind.SIGN, Kind.MARKED_DOOR))
    if len(signs) == 2 and not (door_count == 2 and len(marked) == 1 and not marked[0].mark):
        return signs
    for group in (inner, marked, signs):
        starts, goals = ([end for end in group if way * end.lead > SAYS] for way in (1, -1))
        if len(starts) == len(goals) == 1:
            return starts + goals
    if len(inner) == 2:
        return inner if is_outside_mute and not marked else []
    return marked if len(marked) == 2 else []


def are_same(ends: list[End], others: list[End], within_px: float = SAME_PLACE_PX) -> bool:
    """Whether two lists hold the same places, in any order."""
    gaps = [min((distances(end.xy, other.xy) for other in others), default=np.inf) for end in ends]
    return len(ends) == len(others) and all(gap < within_px for gap in gaps)


def with_given(found: list[End], start: End | None, goal: End | None) -> list[End]:
    """One given end replaces the nearer of the found ends."""
    given = start or goal
    if given is None or (start and goal):
        return [start, goal] if start and goal else found
    farther = sorted(found, key=lambda end: float(distances(end.xy, given.xy)))[-1:]
    others = [end for end in farther if end.node != given.node]
    return [given, *others] if start else [*others, given]
