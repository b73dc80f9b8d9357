"""From a picture to its mazes: locate, warp, segment, grid, search, confirm."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.choices import Search
from livemaze.vision.locate import GLANCE_PIXELS, Region, locate, regions_in, trusted
from livemaze.vision.picture import Picture
from livemaze.vision.raster import area, clearance, overlap, project
from livemaze.vision.reading import Points, Reading, read_layers
from livemaze.vision.views import AREA_SLACK, MOST_WARPS, PITCH_SLACK, framed_view, widened, with_second_view
from livemaze.vision.warp import View, is_askew

PITCHES_PX = (12, 17)  # the second is for what cannot be read at the first
CLOSE_PITCHES_PX = (21, 15)  # for following a pencil line
MOST_MISSES = 4  # regions of one glance that turn out to be no maze
VOUCHED = 5  # the factor on `inside`
ROOM_TO_SPARE = 0.17  # of the picture
FELLOW, SURE_FELLOW = 0.25, 0.92  # another maze's least area, against those found, and confidence
JUST_OUTSIDE = 3.0  # pitches from a maze at which a given end still belongs to it


class Request(NamedTuple):
    given: Points = (None, None)  # in the picture's pixels
    search: Search = "bfs"
    pitches_px: Sequence[float] = PITCHES_PX


def read_mazes(picture: Picture, request: Request) -> list[Reading]:
    readings: list[Reading] = []
    for pixels in GLANCE_PIXELS:
        readings = read_regions(picture, locate(picture, pixels), request, readings)
        if any(each.is_settled for each in readings) and not unplaced(request.given, readings):
            if pixels != GLANCE_PIXELS[-1] and _may_have_fellows(picture, readings):
                least = FELLOW * min(area(placed_outline(each)) for each in readings)
                regions = [
                    each
                    for each in locate(picture, GLANCE_PIXELS[-1])
                    if area(each.outline) > least and each.confidence > SURE_FELLOW
                ]
                readings = read_regions(picture, regions, request, readings)
            break
    if all(xy is not None for xy in request.given) and unplaced(request.given, readings):
        return _vouched_for(picture, request, readings) or readings
    return readings


def _vouched_for(picture: Picture, request: Request, readings: list[Reading]) -> list[Reading]:
    """Two given ends with a route between them make a maze, however unsure the network is."""

    def holds_ends(region: Region) -> bool:
        outline, ends = region.outline.astype(np.float32), np.array(request.given).tolist()
        return all(cv2.pointPolygonTest(outline, xy, True) > -region.pitch for xy in ends)

    regions = [each for pixels in GLANCE_PIXELS for each in locate(picture, pixels, VOUCHED)]
    found = read_regions(picture, list(filter(holds_ends, regions)), request, readings)
    is_routed = any(each.outcome.status == "solved" and not unplaced(request.given, [each]) for each in found)
    return found if is_routed else []


def read_regions(
    picture: Picture,
    regions: Sequence[Region],
    request: Request,
    readings: Sequence[Reading] = (),
) -> list[Reading]:
    """The earlier `readings`, bettered or joined by those of these regions."""
    pending, misses = list(regions), 0
    while pending and misses < MOST_MISSES:
        region = pending.pop(0)
        rivals = [each for each in readings if overlap(region.outline, placed_outline(each))]
        if any(each.is_settled or each.is_in_doubt or _is_same_place(region, each) for each in rivals):
            continue
        reading = _read_region(picture, region, request, pending)
        rivals = [each for each in readings if reading and overlap(*map(placed_outline, (reading, each)))]
        if reading and all(reading.is_settled > each.is_settled for each in rivals):
            readings = [*(each for each in readings if each not in rivals), reading]
        else:
            misses += 1
    return with_ends_given(list(readings), [_in_view(request.given, each.view) for each in readings])


def _may_have_fellows(picture: Picture, readings: list[Reading]) -> bool:
    """Whether the page may hold more mazes, so fine that the first glance missed them."""
    taken = sum(area(placed_outline(each)) for each in readings) / picture.size.prod()
    return len(readings) > 1 or taken < ROOM_TO_SPARE


def _is_same_place(region: Region, reading: Reading) -> bool:
    """Whether to read the region would only repeat that reading."""
    ratios = [
        region.pitch / reading.floor.pitch / reading.view.scale,
        area(region.outline) / area(placed_outline(reading)),
    ]
    return bool((np.abs(np.log(ratios)) < np.log([PITCH_SLACK, AREA_SLACK])).all())


def unplaced(given: Points, readings: Sequence[Reading]) -> list[int]:
    """Which of the given ends lie in none of the mazes: 0 is the start, and 1 the goal."""
    return [
        which
        for which, xy in enumerate(given)
        if xy is not None and all(each.given[which] is None for each in readings)
    ]


def placed_outline(reading: Reading) -> np.ndarray:
    return project(reading.floor.outline, reading.view.to_picture)


def _read_region(picture: Picture, region: Region, request: Request, others: list[Region]) -> Reading | None:
    """Adds to `others` any further maze that the region turns out to hold."""
    best, pitches_px, is_squared, trust = None, list(request.pitches_px), False, region.trust
    widenings = 0
    while pitches_px and (framed := framed_view(picture, region, pitches_px[0], others)):
        view, layers = framed
        if not (reading := read_layers(view, trusted(with_second_view(view, layers), trust), picture.whole)):
            break
        beside = layers._replace(inside=layers.inside * (clearance(reading.floor.body) > view.pitch / 2))
        others += [
            each for each in regions_in(beside, view.to_picture) if overlap(each.outline, region.outline)
        ]
        region = Region(placed_outline(reading), reading.floor.pitch * view.scale, 1, trust)
        if wider := widened(region, view, picture):
            region, widenings = wider, widenings + 1
            if widenings > MOST_WARPS:
                break
            continue
        if not is_squared and not reading.plan.lattice and is_askew(reading.floor.outline):
            is_squared = True  # the walls show the corners better than the network's `inside` did
            continue
        [reading] = with_ends_given(
            [replace(reading, search=request.search)], [_in_view(request.given, view)]
        )
        if (reading.is_cramped or reading.outcome.status == "no_route") and len(pitches_px) > 1:
            pitches_px.pop(0)  # only a closer view can settle these
            continue
        if reading.is_settled and reading.is_surely_maze:
            return reading
        best = best or (reading if reading.is_surely_maze else None)
        if best and best.is_in_doubt:
            break
        pitches_px.pop(0)
    return best


def with_ends_given(readings: list[Reading], ends: list[Points]) -> list[Reading]:
    """Gives each end to the one maze that it lies deepest in. `ends` has them in each maze's own view."""
    given = [list(reading.given) for reading in readings]
    for which in (0, 1):
        depths = [
            -np.inf if (xy := points[which]) is None else reading.floor.depth_of(xy)
            for reading, points in zip(readings, ends, strict=True)
        ]
        if max(depths, default=-np.inf) > -JUST_OUTSIDE:
            for number, own in enumerate(given):
                own[which] = ends[number][which] if number == np.argmax(depths) else None
    return [
        reading
        if start is reading.given[0] and goal is reading.given[1]
        else replace(reading, given=(start, goal))
        for reading, (start, goal) in zip(readings, given, strict=True)
    ]


def _in_view(points: Points, view: View) -> Points:
    start, goal = (None if xy is None else project(xy, np.linalg.inv(view.to_picture)) for xy in points)
    return start, goal
