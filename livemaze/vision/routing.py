"""Search a plan, and report a route only if no doubtful wall could change it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from livemaze.choices import Search, Status
from livemaze.graph import Graph, components
from livemaze.search import find_route
from livemaze.vision import reasons
from livemaze.vision.plan import CLEAN, MAYBE_OPEN, SURELY_CLOSED, SURELY_OPEN, Plan
from livemaze.vision.raster import distances, share_in_two

SAME_WAY = 0.8  # pitches that a route may move without being another route
CUT_IN_TWO = 0.93  # share of the corridors in the two largest parts, if it is one wall that blocks the way
TOO_CLOSE_TO_CALL = 0.12  # in darkness, above that of links taken for open
NO_NODES = np.empty(0, np.intp)


class Outcome(NamedTuple):
    status: Status
    is_open: np.ndarray  # for each link
    route: np.ndarray = NO_NODES
    reason: str | None = None


def graph_of(plan: Plan, is_open: np.ndarray) -> Graph:
    return Graph.from_links(plan.nodes, plan.links[is_open])


def route_through(plan: Plan, start: int, goal: int, search: Search) -> Outcome:
    """Tries the surest steps first, and admits worse ones until the ends connect."""

    def shortest(is_open: np.ndarray) -> np.ndarray:
        return find_route(graph_of(plan, is_open), start, goal)

    darkness = plan.darkness
    for is_open, maybe_open in _ladder(plan):
        if not (route := shortest(is_open)).size:
            continue
        if (maybe_open != is_open).any() and not _same_way(plan, route, other := shortest(maybe_open)):
            return Outcome("unreadable", is_open, reason=_why_doubtful(plan, other))
        # Of two ways that each pass what may be a wall, neither can be trusted.
        for neck in _avoidable_necks(plan, is_open, route):
            if (other := shortest(is_open & ~neck)).size and not _same_way(plan, route, other):
                reason = reasons.COVERED if plan.lattice else plan.faint_because
                return Outcome("unreadable", is_open, reason=reason)
        if search != "bfs":
            route = find_route(graph_of(plan, is_open), start, goal, search)
        return Outcome("solved", is_open, route)

    is_open = darkness <= SURELY_OPEN
    if (doubtful := shortest(~(darkness >= SURELY_CLOSED))).size:
        return Outcome("unreadable", is_open, reason=_why_doubtful(plan, doubtful))
    parts = components(len(plan.nodes), plan.links[~(darkness >= SURELY_CLOSED)])
    if share_in_two(parts[np.bincount(parts)[parts] > 1]) < CUT_IN_TWO:
        return Outcome("unreadable", is_open, reason=reasons.IN_PIECES)
    has_crack = plan.compartments is not None and plan.compartments[start] == plan.compartments[goal]
    if has_crack or plan.faint_because == reasons.TOO_SMALL:
        return Outcome("unreadable", is_open, reason=plan.faint_because)
    return Outcome("no_route", is_open, reason=reasons.NO_ROUTE)


def _ladder(plan: Plan) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Ever more links taken for open, each time with those that might be open too."""
    before = np.zeros(len(plan.links), bool)
    for roomy in (~plan.narrow, np.True_):
        for level in (CLEAN, SURELY_OPEN):
            is_open = roomy & (plan.darkness <= level)
            if (is_open != before).any():
                before = is_open
                yield is_open, roomy & ~(plan.darkness > max(MAYBE_OPEN, level + TOO_CLOSE_TO_CALL))


def _avoidable_necks(plan: Plan, is_open: np.ndarray, route: np.ndarray) -> Iterator[np.ndarray]:
    """A mask of the links in each narrow place that the route passes, if there is a way round it."""
    narrow = plan.narrow & is_open
    if not (passed := narrow & plan.links_on(route)).any():
        return
    count = len(plan.nodes)
    places = (
        np.arange(len(narrow)) if plan.lattice else components(count, plan.links[narrow])[plan.links[:, 0]]
    )
    # One search for each neck would be slow in a fine maze, which has a hundred.
    in_necks = narrow & np.isin(places, places[passed])
    parts = components(count, plan.links[is_open & ~in_necks])[route]
    order, last_visits = np.zeros((2, count), int)
    order[route] = np.arange(len(route))
    np.maximum.at(last_visits, parts, order[route])
    is_skirted = np.maximum.accumulate(last_visits[parts]) > order[route]
    avoidable = passed & is_skirted[order[plan.links].min(axis=1)]
    for place in np.unique(places[avoidable]):
        yield narrow & (places == place)


def _same_way(plan: Plan, route: np.ndarray, other: np.ndarray) -> bool:
    if plan.lattice:
        return len(route) == len(other)
    longer, shorter = sorted((route, other), key=len, reverse=True)
    strayed = plan.nodes[np.setdiff1d(longer, shorter)]
    return farthest_stray(strayed, plan.nodes[shorter]) < SAME_WAY * plan.pitch


def farthest_stray(points: np.ndarray, line: np.ndarray) -> float:
    """The greatest distance from any of the points to the nearest of the line's."""
    batches = np.array_split(points, 1 + len(points) * len(line) // 1_000_000)
    return max(float(distances(batch[:, None], line).min(axis=1).max(initial=0)) for batch in batches)


def _why_doubtful(plan: Plan, route: np.ndarray) -> str:
    return plan.hidden_by if np.isnan(plan.darkness[plan.links_on(route)]).any() else plan.faint_because
