"""From a picture to its mazes: locate each, read it from one viewpoint after another, check, and vote."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from livemaze.choices import Search
from livemaze.geometry import area, depth_in, overlap
from livemaze.solving.reasons import Reason
from livemaze.vision.likeness import is_maze
from livemaze.vision.locate import GLANCE_PIXELS, HINT, LEAST_SIDE_PX, SURELY_MAZE, Region, glance_at, repeats
from livemaze.vision.outline import DOUBTFUL_RIM
from livemaze.vision.picture import Picture
from livemaze.vision.reading import Points, Reading, read
from livemaze.vision.vote import is_mostly_maze, is_spent, may_lack_grid, vote
from livemaze.vision.warp import VIEWPOINTS, Viewpoint, is_too_large, pixels_of

MOST_MAZES = 64  # regions of one picture that are read
PIXELS_ALLOWED = 2e6  # of views that lead to no answer; after them, only sure regions get two readings each
SURELY_INSIDE, NO_GRAIN = 0.85, 0.99  # the probability of `inside`; noise passes for a very fine maze
FADING = 0.95  # the factor on that, for each view that shows nothing there
JUST_OUTSIDE = 3.0  # pitches from a maze at which a given end still belongs to it


class Request(NamedTuple):
    given: Points = (None, None)  # in the picture's pixels
    search: Search = "bfs"


class Unread(NamedTuple):
    """A maze that was seen, and not read."""

    outline: np.ndarray
    reason: Reason


def read_mazes(picture: Picture, request: Request) -> tuple[list[Reading], list[Unread]]:
    found, tried, allowance = list[Reading](), list[Region](), PIXELS_ALLOWED
    for pending in _proposals(picture, request, found):
        while pending:
            region = pending.pop(0)
            if _answered(region, found) or any(repeats(region, each) for each in tried):
                continue
            is_owed = region.confidence >= SURELY_INSIDE and not _within(region, found)
            if (allowance > 0 or is_owed) and max(len(found), len(tried) / 2) < MOST_MAZES:
                own = _nearest_to(region, request, [*pending, *found])
                reading, region, spent = poll(picture, region, own, allowance, pending)
                allowance -= 0 if reading and reading.is_answer else spent
                if reading and not _answered(reading, found) and reading.is_answer >= region.is_trusted:
                    found[:] = [*(each for each in found if not _within(each, [reading])), reading]
            elif is_owed:
                region = region._replace(confidence=1)
            tried.append(region)
    return found, _left_out(tried, found)


def _proposals(picture: Picture, request: Request, found: list[Reading]) -> Iterator[list[Region]]:
    """The regions of one glance after another, while what is `found` meanwhile leaves room for more."""
    glances = []
    for pixels in GLANCE_PIXELS if picture.size.min() >= LEAST_SIDE_PX else ():
        glances.append(glance := glance_at(picture, pixels))
        yield glance.regions()
        if len(found) == 1 and found[0].is_answer:
            hints = [each for each in glance.regions(HINT) if not _within(each, found)]
            if all(area(each.outline) < area(found[0].outline) / 4 for each in hints):
                return
    if found:
        like = Region(
            found[0].outline, found[0].floor.pitch * found[0].view.scale, 1 if found[1:] else SURELY_INSIDE
        )
        yield [each for each in glance.fellows(like) if not _within(each, found)]
    elif len(given := [xy for xy in request.given if xy is not None]) == 2:
        yield [region for each in glances for region in each.vouched_for(given)]


def poll(
    picture: Picture, region: Region, request: Request, allowance: float, pending: list[Region]
) -> tuple[Reading | None, Region, float]:
    """The vote's result, where the maze turned out to lie, and the pixels read."""
    readings, turns, spent = list[Reading](), 0, 0.0
    for reading, seen, pixels in ballots(picture, region, request, allowance, pending):
        region, turns, spent = seen, turns + 1, spent + pixels
        readings += [reading] if reading else []
        if reading and (latest := vote(readings)).is_answer and not may_lack_grid(latest, turns):
            break
    result = vote(readings) if readings else None
    return (
        result if result and (result.is_answer or is_mostly_maze(len(readings), turns)) else None,
        region,
        spent,
    )


def ballots(
    picture: Picture, region: Region, request: Request, allowance: float, pending: list[Region]
) -> Iterator[tuple[Reading | None, Region, float]]:
    """From each viewpoint in turn. Each frames the next, and adds any other mazes to `pending`."""
    readings, spent = list[Reading](), 0.0
    for turn, viewpoint in enumerate(VIEWPOINTS):
        if is_too_large(region) or is_spent(turn, readings, spent, allowance):
            return
        spent += (pixels := pixels_of(region, viewpoint))
        has_had_grid = any(each.plan.lattice for each in readings)
        viewpoint = viewpoint._replace(may_be_grid=viewpoint.may_be_grid or not has_had_grid)
        reading, regions = ballot(picture, region, viewpoint, request)
        seen, *beside = regions or [region._replace(confidence=region.confidence * FADING)]
        if (reading and reading.is_answer) or not any(each.is_answer for each in readings):
            region = seen
        pending += [each for each in beside if each.confidence > SURELY_INSIDE]
        readings += [reading] if reading else []
        yield reading, region, pixels
        if not readings and region.confidence < DOUBTFUL_RIM:
            return


def ballot(
    picture: Picture, region: Region, viewpoint: Viewpoint, request: Request
) -> tuple[Reading | None, list[Region]]:
    """As `read`, with the given ends that lie in it; but None if what was read is no maze."""
    reading, regions = read(picture, region, viewpoint)
    if not reading:
        return None, regions
    start, goal = (None if xy is None else reading.in_view(xy) for xy in request.given)
    start, goal = (
        xy if xy is not None and reading.floor.depth_of(xy) > -JUST_OUTSIDE else None for xy in (start, goal)
    )
    reading = replace(reading, given=(start, goal), search=request.search)
    return reading if is_maze(reading) else None, regions


def _answered(one: Region | Reading, found: list[Reading]) -> bool:
    return _within(one, [each for each in found if each.is_answer])


def _within(one: Region | Reading, others: list[Reading] | list[Unread]) -> bool:
    return any(overlap(one.outline, each.outline) for each in others)


def _nearest_to(region: Region, request: Request, others: list[Region | Reading]) -> Request:
    """Without the given ends that lie deeper in another maze."""
    rivals = [each.outline for each in others if not overlap(each.outline, region.outline)]
    start, goal = (
        None
        if xy is None or any(depth_in(each, xy) > depth_in(region.outline, xy) for each in rivals)
        else xy
        for xy in request.given
    )
    return request._replace(given=(start, goal))


def _left_out(tried: list[Region], found: list[Reading]) -> list[Unread]:
    """The sure regions that are too large to read, or that share a page with mazes of their size."""
    least, unread = min((area(each.outline) / 2 for each in found), default=np.inf), list[Unread]()
    for region in tried:
        if region.confidence > SURELY_MAZE and not (_within(region, found) or _within(region, unread)):
            if is_too_large(region) and region.confidence > NO_GRAIN:
                unread.append(Unread(region.outline, Reason.TOO_LARGE))
            elif area(region.outline) > least:
                unread.append(Unread(region.outline, Reason.LEFT_OUT))
    return unread
