"""Search a plan, and report a route only if nothing doubtful could change it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from livemaze.choices import Search, Status
from livemaze.geometry import gaps_to
from livemaze.solving.plan import Plan
from livemaze.solving.reasons import Reason
from livemaze.solving.search import find_route

SURELY_CLOSED = 0.8  # the probability of a wall
SAME_WAY = 0.9  # pitches that a route may move without being another route
HARMLESS = 0.08  # a risk
RISK_COST = 40_000  # steps round about that are worth taking, to avoid a sure wall
BENEFIT_OF_DOUBT = 0.6  # the factor on the risks of a way that would contradict the route
CUT_IN_TWO = 0.93  # share of the corridors in the two largest parts, if it is one wall that blocks the way


class Outcome(NamedTuple):
    status: Status
    is_open: np.ndarray  # for each link
    route: np.ndarray = np.empty(0, np.intp)
    reason: Reason | None = None
    is_shortest: bool = True


def route_through(plan: Plan, start: int, goal: int, search: Search, pitch: float, loops: bool) -> Outcome:
    """`loops` says whether the maze was seen to have any."""

    def shortest(is_open: np.ndarray) -> np.ndarray:
        return find_route(plan.graph(is_open), start, goal)

    def refused(by: np.ndarray) -> Outcome:
        reason = Reason.COVERED if plan.hidden[plan.links_on(by)].any() else Reason.FAINT
        return Outcome("unreadable", plan.is_open, reason=reason)

    usable = ~plan.narrow
    if not (route := shortest(plan.is_open & usable)).size:
        if (doubtful := shortest(plan.may_be_open & usable)).size:
            return refused(doubtful)
        if not (route := _safest(plan, plan.risk + plan.narrow, start, goal)).size:
            doubtful = shortest(plan.may_be_open)
            return refused(doubtful) if doubtful.size else _blocked(plan, start, goal)
        usable |= plan.links_along(route)
        route = shortest(plan.is_open & usable)

    is_open, hopeful = plan.is_open & usable, plan.may_be_open & usable & (loops | ~plan.hidden)
    if (hopeful != is_open).any() and not same_way(plan, route, other := shortest(hopeful), pitch):
        return refused(other)
    # A loop may be a misread wall. So there must be no way round a risky step that has much less against it.
    is_taken = plan.links_along(route) & is_open
    if (is_risky := is_taken & (plan.risk > HARMLESS)).any():
        other = _safest(plan, plan.risk * np.where(is_taken | plan.narrow, 1, BENEFIT_OF_DOUBT), start, goal)
        is_avoided = (is_risky & ~plan.links_along(other)).any()
        if is_avoided and (plan.lattice or not same_way(plan, route, other, pitch)):
            return Outcome("unreadable", is_open, reason=Reason.UNCLEAR)
    if search != "bfs":
        route = find_route(plan.graph(is_open), start, goal, search)
    return Outcome("solved", is_open, route, is_shortest=search == "bfs")


def _safest(plan: Plan, risk: np.ndarray, start: int, goal: int) -> np.ndarray:
    """The way along open steps with least against it. One large risk outweighs many small ones."""
    lengths = (1 + RISK_COST * (risk - HARMLESS).clip(0) ** 2) * (1 if plan.lengths is None else plan.lengths)
    return find_route(replace(plan, lengths=lengths).graph(plan.is_open), start, goal)


def _blocked(plan: Plan, start: int, goal: int) -> Outcome:
    parts = plan.parts(plan.wall < SURELY_CLOSED)
    sizes = np.bincount(parts)
    if parts[start] == parts[goal]:
        return Outcome("unreadable", plan.is_open, reason=Reason.FAINT)
    if plan.under.any() or np.sort(sizes)[-2:].sum() < CUT_IN_TWO * sizes[sizes > 1].sum():
        return Outcome("unreadable", plan.is_open, reason=Reason.IN_PIECES)
    return Outcome("no_route", plan.is_open, reason=Reason.NO_ROUTE)


def same_way(plan: Plan, route: np.ndarray, other: np.ndarray, pitch: float) -> bool:
    if plan.lattice:
        return len(route) == len(other)
    longer, shorter = sorted((route, other), key=len, reverse=True)
    return bool(
        (gaps_to(plan.nodes[np.setdiff1d(longer, shorter)], plan.nodes[shorter]) < SAME_WAY * pitch).all()
    )
