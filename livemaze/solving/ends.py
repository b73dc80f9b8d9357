"""The rules for where a route starts and ends. They see only a list of the places that could be ends."""

from __future__ import annotations

import colorsys
import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

SAYS = 0.6  # the lead from which a sign says that it is the start, or the goal
MOST_PLACES = 4  # among more, only signs that say start and goal count
SHORTEST_WAY = (0.3, 0.6)  # sides of the maze; and if it has another place that could be the goal
COLOURED, REDDEST_SKIN = 0.2, 0.36  # saturations
GREEN_DEGREES, RED_DEGREES = (72, 170), (-35, 15)
SAME_COLOUR = 0.25  # the distance between two signs' colours, each channel from 0 to 1


class Kind(Enum):
    GIVEN = auto()
    DOOR = auto()
    MARKED_DOOR = auto()  # with a sign in it or just outside
    SIGN = auto()  # in a corridor
    SIGN_OUTSIDE = auto()  # beside a closed stretch of wall
    CENTRE = auto()
    CORNER = auto()


DOORS = (Kind.DOOR, Kind.MARKED_DOOR)
GUESSES = (Kind.CENTRE, Kind.CORNER)


class End(NamedTuple):
    xy: np.ndarray
    node: int
    kind: Kind
    lead: float = 0  # about 1 for a start, -1 for a goal
    colour: Sequence[float] = (0, 0, 0)  # of its sign: BGR, with the paper's brightness as 1
    width: float = 0  # of a sign that stands at `xy`


class Landmarks(NamedTuple):
    """The places on a sheet that could be ends."""

    sure: list[End]  # doors and signs
    possible: list[End]  # the same, with the faint ones too
    top_left: np.ndarray
    pitch: float
    corners: Sequence[End] = ()  # of a rectangle
    centre: End | None = None  # if it is plainly a goal
    is_all_seen: bool = True
    is_bare: bool = True  # nothing else on the sheet could be an end


def choose_ends(found: Landmarks) -> list[End]:
    """The start and the goal; or else the one end that is shown, or none."""
    ends = _shown(found) or _guessed(found)
    if not ends:
        return found.sure if len(found.sure) == 1 else []
    if says_which_starts(ends):
        return sorted(ends, key=lambda end: -end.lead)
    centre = found.centre and found.centre.node
    return sorted(ends, key=lambda end: (end.node == centre, math.dist(end.xy, found.top_left)))


def with_given(found: Sequence[End], start: End | None, goal: End | None) -> list[End]:
    """One given end replaces that of its role, if the sheet says which that is, and otherwise the nearer."""
    given = start or goal
    if given is None or (start and goal):
        return [start, goal] if start and goal else list(found)
    if says_which_starts(found):
        kept = [found[-1 if start else 0]]
    else:
        by_role = found if start else found[::-1]  # which settles a tie
        farther = sorted(by_role, key=lambda end: math.dist(end.xy, given.xy))[-1:]
        kept = [end for end in farther if len(found) == 2 or end.node != given.node]
    return [given, *kept] if start else [*kept, given]


def are_implausible(found: Landmarks, ends: Sequence[End], is_blocked: bool, route_sides: float) -> bool:
    """Whether guessed ends have no way between them, or mute ones so short a way that they are one place."""
    if is_blocked:
        return any(end.kind in GUESSES for end in ends)
    is_mute = not (_are_opposed(ends) or any(end.kind in (Kind.GIVEN, *GUESSES) for end in ends))
    return is_mute and 0 < route_sides < SHORTEST_WAY[len(found.sure) > 2 or found.centre is not None]


def says_which_starts(ends: Sequence[End]) -> bool:
    leads = [end.lead for end in ends]
    return len(leads) == 2 and abs(leads[0] - leads[1]) > SAYS / 2 and max(map(abs, leads)) > SAYS


def hue_and_saturation(colour: Sequence[float]) -> tuple[float, float]:
    """The hue runs from -90 to 270 degrees. Some white is added, as the noise in black ink is no colour."""
    hue, saturation, _ = colorsys.rgb_to_hsv(*(channel + 0.25 for channel in colour[::-1]))
    return (360 * hue + 90) % 360 - 90, saturation


def colour_lead(colour: Sequence[float]) -> int:
    """1 for green, -1 for red."""
    degrees, saturation = hue_and_saturation(colour)
    is_green, is_red = (low < degrees < high for low, high in (GREEN_DEGREES, RED_DEGREES))
    return int(is_green and saturation > COLOURED) - int(is_red and saturation > REDDEST_SKIN)


def _shown(found: Landmarks) -> list[End]:
    """The pair of sure places, unless the faint ones would make another; or a faint pair with no rival."""
    ends, rival = _pair(found.sure, found), _pair(found.possible, found)
    if not ends:
        return rival if rival and _is_vouched_for(rival, found) else []
    if {end.kind for end in ends} == {Kind.SIGN, Kind.SIGN_OUTSIDE} and _of_kind(found.possible, Kind.SIGN)[
        1:
    ]:
        return []  # a sign in a corridor more likely has its fellow there
    are_the_doors = _are_doors(ends) and len(_of_kind(found.sure, *DOORS)) == 2
    if len(found.possible) > MOST_PLACES and not (are_the_doors or _are_opposed(ends, 1)):
        return []
    if rival and all(min(math.dist(end.xy, each.xy) for each in rival) < found.pitch for end in ends):
        return rival  # a faint arrow still shows the way
    if _are_doors(ends + rival):  # specks by a faint door do not outdo two plain ones
        return [] if any(abs(end.lead) > SAYS for end in rival) else ends
    return [] if rival or any(end.kind not in DOORS and abs(end.lead) < SAYS for end in ends) else ends


def _is_vouched_for(pair: list[End], found: Landmarks) -> bool:
    """Signs that match vouch for each other, and so do doors with no other goal."""
    within = _of_kind(found.possible, *DOORS, Kind.SIGN)
    if _are_doors(pair):
        return len(within) == 2 and found.is_all_seen and not found.centre
    are_fellows = len(found.sure) == 1 and len(_of_kind(pair, Kind.SIGN)) == 2
    return len(found.possible) == 2 and (_are_opposed(pair) or are_fellows)


def _guessed(found: Landmarks) -> list[End]:
    """The centre or the corners, if nothing else could be an end."""
    if len(found.possible) != len(found.sure) or not (found.is_all_seen and found.is_bare):
        return []
    if len(found.sure) == 1 and found.centre:
        is_apart = math.dist(found.sure[0].xy, found.centre.xy) > 2 * found.pitch
        return [found.sure[0], found.centre] if is_apart else []
    return [] if found.sure else list(found.corners)


def _pair(places: list[End], found: Landmarks) -> list[End]:
    """Two signs; or else two openings, or an opening and a sign."""
    doors, inner, marked = (_of_kind(places, *kinds) for kinds in (DOORS, [Kind.SIGN], [Kind.MARKED_DOOR]))
    outside = [] if len(doors) > 1 or (doors and inner) else _of_kind(places, Kind.SIGN_OUTSIDE)
    for signs in (inner, marked, inner + marked + outside):
        starts, goals = ([end for end in signs if way * end.lead > SAYS] for way in (1, -1))
        if len(starts) == len(goals) == 1 and (
            len(doors) != 2 or signs is inner or signs is marked or _stand(marked)
        ):
            return starts + goals
    if len(inner) == 2 and not marked and not any(abs(end.lead) > SAYS for end in outside):
        are_twins = math.dist(inner[0].colour, inner[1].colour) < SAME_COLOUR and not says_which_starts(inner)
        return [] if are_twins and len(doors) > 1 else inner
    if len(doors) > 2:
        return marked if len(marked) == 2 else []
    if len(doors) == 2:
        if len(inner) == len(marked) == 1:
            return inner + marked if _stand(marked) else []
        is_half_shown = any(abs(end.lead) > SAYS for end in inner) and not found.is_all_seen
        return [] if is_half_shown or (len(inner) == 2 and len(marked) < 2) else doors
    if any(abs(end.lead) < SAYS for end in outside) and (found.centre or not found.is_all_seen):
        return []  # it may be decoration
    pair = doors + inner + outside
    if len(pair) != 2 or (outside and pair[0].lead * pair[1].lead > SAYS):
        return []
    # With one door, a lone sign by the wall is more likely a caption, or stands by a door that was missed.
    return [] if doors and outside and not _are_opposed(pair) else pair


def _of_kind(places: list[End], *kinds: Kind) -> list[End]:
    return [end for end in places if end.kind in kinds]


def _are_doors(ends: list[End]) -> bool:
    return all(end.kind in DOORS for end in ends)


def _are_opposed(pair: Sequence[End], lead: float = SAYS) -> bool:
    return pair[0].lead * pair[1].lead < -lead * SAYS


def _stand(marked_doors: list[End]) -> bool:
    """Whether their signs stand in the doorways, as counters do, and are not only beside them."""
    return all(end.width for end in marked_doors)
