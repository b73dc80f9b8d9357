"""The rules for ends and for doubt, on lists and graphs, with no picture."""

from dataclasses import replace

import numpy as np
import pytest

from livemaze.solving.ends import End, Kind, Landmarks, choose_ends, with_given
from livemaze.solving.plan import Lattice, Plan
from livemaze.solving.reasons import Reason
from livemaze.solving.routing import route_through

DOOR, MARKED, SIGN, OUTSIDE = Kind.DOOR, Kind.MARKED_DOOR, Kind.SIGN, Kind.SIGN_OUTSIDE


def place(node, kind, lead=0, colour=None):
    """The lower its number, the nearer the top left. Unless it is given a colour, it looks like no other."""
    return End(np.full(2, 50.0 * node), node, kind, lead, colour or (node, 0, 0))


GOLD = (0, 0.7, 0.9)
CENTRE, CORNERS = place(5, Kind.CENTRE), [place(0, Kind.CORNER), place(10, Kind.CORNER)]
RULES = {  # what is sure, what else is known, and the ends
    "two signs beat two doors": ([(1, DOOR), (9, DOOR), (3, SIGN), (7, SIGN)], {}, [3, 7]),
    "a sign says which starts": ([(3, SIGN, -1), (7, SIGN, 1)], {}, [7, 3]),
    "one sign does not beat two doors": ([(1, DOOR), (9, DOOR), (3, SIGN)], {}, [1, 9]),
    "figures beside two doors are decoration": (
        [(2, DOOR), (8, DOOR), (1, OUTSIDE), (9, OUTSIDE)],
        {},
        [2, 8],
    ),
    "words beside a closed maze": ([(2, OUTSIDE, -1), (8, OUTSIDE, 1)], {"corners": CORNERS}, [8, 2]),
    "two arrows in": ([(2, OUTSIDE, 1.4), (8, OUTSIDE, 1.4)], {"corners": CORNERS}, []),
    "two marked doors of three": ([(1, DOOR), (4, MARKED), (9, MARKED)], {}, [4, 9]),
    "tints by two of five gaps": (
        [(1, DOOR), (2, DOOR), (3, DOOR), (4, MARKED, -1), (9, MARKED, 0)],
        {},
        [],
    ),
    "three doors": ([(1, DOOR), (4, DOOR), (9, DOOR)], {}, []),
    "green and red among other signs": ([(1, SIGN), (3, SIGN, -1), (7, SIGN, 1)], {}, [7, 3]),
    "three signs alike": ([(1, SIGN), (3, SIGN), (7, SIGN)], {"corners": CORNERS}, []),
    "a door and a sign": ([(9, DOOR), (3, SIGN)], {"centre": CENTRE}, [3, 9]),
    "a caption does not beat a door": ([(9, DOOR), (3, SIGN), (1, OUTSIDE)], {}, [3, 9]),
    "the centre never starts": ([(9, DOOR)], {"centre": CENTRE}, [9, 5]),
    "no guess of the centre under a cover": ([(9, DOOR)], {"centre": CENTRE, "is_all_seen": False}, [9]),
    "no guess of the centre beside a faint sign": (
        [(9, DOOR)],
        {"centre": CENTRE, "faint": [(3, SIGN)]},
        [9],
    ),
    "two stars alike do not beat two doors": (
        [(1, DOOR), (9, DOOR), (3, SIGN, 0, GOLD), (7, SIGN, 0, GOLD)],
        {},
        [],
    ),
    "two stars alike in a closed maze": ([(3, SIGN, 0, GOLD), (7, SIGN, 0, GOLD)], {}, [3, 7]),
    "a lone caption is no goal for one door": ([(9, DOOR), (3, OUTSIDE, -1)], {}, []),
    "a faint letter against a thumb": ([(3, SIGN, 1.5), (9, OUTSIDE, -0.7)], {"faint": [(7, SIGN)]}, []),
    "a faint door and a plain one, with nothing else": ([(9, DOOR)], {"faint": [(3, DOOR)]}, [3, 9]),
    "a faint door against the centre": ([(9, DOOR)], {"centre": CENTRE, "faint": [(3, DOOR)]}, [9]),
    "a faint door against a sign": ([(9, DOOR), (5, SIGN, 1)], {"faint": [(3, DOOR)]}, []),
    "red vouches for faint green": ([(9, MARKED, -1)], {"faint": [(3, OUTSIDE, 1)]}, [3, 9]),
    "no two plain signs among many specks": (
        [(1, SIGN, 0.7), (9, SIGN, -0.7)],
        {"faint": [(5, SIGN)] * 8},
        [],
    ),
    "a sign in the centre is one end, not two": ([(5.2, SIGN, 1)], {"centre": CENTRE}, [5.2]),
    "the plainer of two arrows in starts": ([(1, MARKED, 0.6), (9, MARKED, 1.1)], {}, [9, 1]),
    "no guess of corners beside a stray mark": ([], {"corners": CORNERS, "is_bare": False}, []),
    "corners": ([], {"corners": CORNERS}, [0, 10]),
    "no guess of corners beside a faint door": ([], {"corners": CORNERS, "faint": [(3, DOOR)]}, []),
    "two faint signs against two doors": ([(1, DOOR), (9, DOOR)], {"faint": [(3, SIGN), (7, SIGN)]}, []),
}


@pytest.mark.parametrize("rule", RULES)
def test_ends(rule):
    sure, known, expected = RULES[rule]
    sure, faint = ([place(*each) for each in places] for places in (sure, known.get("faint", [])))
    rest = {name: value for name, value in known.items() if name != "faint"}
    found = Landmarks(sure, sure + faint, np.zeros(2), 12, **rest)
    assert [end.node for end in choose_ends(found)] == expected


@pytest.mark.parametrize(
    ("leads", "role", "expected"),
    [
        ((1, -1), "start", [8, 9]),
        ((1, -1), "goal", [1, 8]),
        ((0, 0), "start", [8, 1]),
        ((0, 0), "goal", [1, 8]),
    ],
)
def test_one_given_end_replaces_that_of_its_role_or_else_the_nearer(leads, role, expected):
    found = [place(1, MARKED, leads[0]), place(9, MARKED, leads[1])]
    given = {"start": None, "goal": None, role: place(8, Kind.GIVEN)}
    assert [end.node for end in with_given(found, **given)] == expected


def horseshoe(short_cut=1.0, far_end=0.0, hidden=()):
    """Two rows of three cells, joined at the right. Link 5 is the short cut, and 2 the far end."""
    nodes = np.array([(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)], float)
    links = np.array([(0, 1), (1, 2), (2, 5), (5, 4), (4, 3), (0, 3), (1, 4)])
    wall, never = np.array([0, 0, far_end, 0, 0, short_cut, 1]), np.zeros(7, bool)
    return Plan(
        nodes,
        np.empty(0, int),
        links,
        wall,
        np.isin(range(7), hidden),
        never,
        never,
        wall,
        None,
        Lattice(2, 3, False),
    )


@pytest.mark.parametrize(
    ("plan", "has_loops", "status", "reason"),
    [
        (horseshoe(), False, "solved", None),
        (horseshoe(short_cut=0.45), False, "unreadable", Reason.FAINT),
        (horseshoe(short_cut=0.2), False, "unreadable", Reason.UNCLEAR),
        (horseshoe(far_end=0.2), False, "solved", None),
        (horseshoe(far_end=0.45), False, "unreadable", Reason.FAINT),
        (horseshoe(short_cut=0, hidden=[5]), False, "solved", None),
        (horseshoe(short_cut=0, hidden=[5]), True, "unreadable", Reason.COVERED),
        (horseshoe(hidden=[2]), False, "unreadable", Reason.COVERED),
        (horseshoe(far_end=1), False, "no_route", Reason.NO_ROUTE),
        (horseshoe(far_end=0.7), False, "unreadable", Reason.FAINT),
    ],
)
def test_doubt(plan, has_loops, status, reason):
    outcome = route_through(plan, 0, 3, "bfs", 1, has_loops)
    assert (outcome.status, outcome.reason) == (status, reason)
    assert outcome.route.tolist() == ([0, 1, 2, 5, 4, 3] if status == "solved" else [])


@pytest.mark.parametrize(
    ("other_risk", "status"), [(0, "unreadable"), (0.15, "unreadable"), (0.29, "solved")]
)
def test_a_loop_is_blamed_on_its_riskiest_step(other_risk, status):
    plan = horseshoe(short_cut=0.15, far_end=other_risk)
    assert route_through(plan, 0, 3, "bfs", 1, True).status == status


def test_of_two_ways_under_signs_the_one_with_less_against_it_is_taken():
    plan = horseshoe(short_cut=0)
    plan = replace(plan, narrow=np.isin(range(7), [2, 5]), risk=np.array([0, 0, 0.3, 0, 0, 0.75, 1]))
    assert route_through(plan, 0, 3, "bfs", 1, True).route.tolist() == [0, 1, 2, 5, 4, 3]
