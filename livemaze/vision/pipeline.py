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
from livemaze.vision.raster import area, as_mask, at_pixels, clearance, overlap, project, resampled
from livemaze.vision.reading import Points, Reading, read_layers
from livemaze.vision.segment import STRIDE_PX, Layers, segment
from livemaze.vision.warp import View, flatten, is_askew

PITCHES_PX = (12, 17)  # the second is for what cannot be read at the first
CLOSE_PITCHES_PX = (21, 15)  # for following a pencil line
SECOND_VIEW_ZOOM = 0.9
MOST_MISSES = 4  # regions of one glance that turn out to be no maze
MOST_WARPS = 4
CROPPED = 0.3  # the share of a maze's outline that lies along the picture's edge
VOUCHED = 5  # the factor on `inside`
FINE_PITCH_PX, ROOM_TO_SPARE = 6.5, 0.16
GROWTH = 1.5  # of its radius, by which a view is widened where the maze runs off it
PITCH_SLACK, AREA_SLACK = 1.22, 1.12  # ratios by which a maze may differ from what its view was made for
SURELY_INSIDE = 0.85  # the mean probability over a maze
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
                readings = read_regions(picture, locate(picture, GLANCE_PIXELS[-1]), request, readings)
            break
    if all(xy is not None for xy in request.given) and unplaced(request.given, readings):
        ends = np.array(request.given)  # they vouch for a maze there, however unsure the network is
        regions = [each for pixels in GLANCE_PIXELS for each in locate(picture, pixels, VOUCHED)]
        regions = [
            each
            for each in regions
            if all(
                cv2.pointPolygonTest(each.outline.astype(np.float32), xy, True) > -each.pitch
                for xy in ends.tolist()
            )
        ]
        vouched = read_regions(picture, regions, request, readings)
        return (
            vouched
            if any(
                each.outcome.status == "solved" and all(xy is not None for xy in each.given)
                for each in vouched
            )
            else readings
        )
    return readings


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
    """Whether there is room for more mazes, so fine that the first glance could miss them."""
    glanced = np.sqrt(GLANCE_PIXELS[0] / picture.size.prod())
    is_fine = min(each.floor.pitch * each.view.scale for each in readings) * glanced < FINE_PITCH_PX
    return (
        is_fine and sum(area(placed_outline(each)) for each in readings) < ROOM_TO_SPARE * picture.size.prod()
    )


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
    while pitches_px and (framed := _framed(picture, region, pitches_px[0], others)):
        view, layers = framed
        if not (reading := read_layers(view, trusted(with_second_view(view, layers), trust))):
            break
        beside = layers._replace(inside=layers.inside * (clearance(reading.floor.body) > view.pitch / 2))
        others += [
            each for each in regions_in(beside, view.to_picture) if overlap(each.outline, region.outline)
        ]
        region = Region(placed_outline(reading), reading.floor.pitch * view.scale, 1, trust)
        if wider := _widened(region, view, picture):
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
        if reading.is_cramped and len(pitches_px) > 1:
            pitches_px.pop(0)
            continue
        if reading.is_settled and reading.is_surely_maze:
            return reading
        best = best or (reading if reading.is_surely_maze else None)
        if best and best.is_in_doubt:
            break
        pitches_px.pop(0)
    return best


def _framed(
    picture: Picture, region: Region, pitch_px: float, others: list[Region]
) -> tuple[View, Layers] | None:
    """Warps and segments, and again if that shows the maze to be other than a glance suggested."""
    trust, is_exact = region.trust, region.confidence == 1
    for tries_left in reversed(range(MOST_WARPS)):
        view, layers = segmented(flatten(picture, region, pitch_px))
        layers = trusted(layers, trust)
        found = [
            each for each in regions_in(layers, view.to_picture) if overlap(each.outline, region.outline)
        ]
        if not found:
            return None
        expected, (region, *rest) = region, sorted(found, key=lambda each: -area(each.outline))
        others += [each for each in rest if each.confidence > SURELY_INSIDE]
        if region.confidence < SURELY_INSIDE:
            return None
        ratios = [region.pitch / expected.pitch, area(region.outline) / area(expected.outline)]
        if wider := _widened(region, view, picture):
            region = wider
        elif is_exact or not tries_left or (np.abs(np.log(ratios)) < np.log([PITCH_SLACK, AREA_SLACK])).all():
            return view._replace(outline=project(region.outline, np.linalg.inv(view.to_picture))), layers
    return None


def _widened(region: Region, view: View, picture: Picture) -> Region | None:
    """A larger region, if this one runs off the view."""
    outline = project(region.outline, np.linalg.inv(view.to_picture))
    rim = region.outline[np.minimum(outline, view.seen.shape[::-1] - outline).min(axis=1) < view.pitch / 3]
    if not len(rim):
        return None
    beyond = (rim + (rim - region.outline.mean(axis=0)) * GROWTH).clip(0, picture.size)
    hull = cv2.convexHull(np.vstack([region.outline, beyond]).astype(np.float32))
    return region._replace(outline=hull.reshape(-1, 2))


def segmented(view: View) -> tuple[View, Layers]:
    """A file that is cropped to the outer wall is given a margin of its own floor's colour."""
    layers = segment(view.image, view.seen)
    rim = resampled(np.vstack([view.outline, view.outline[:1]]), 2)
    if not view.seen.all() and (at_pixels(clearance(~view.seen), rim) < view.pitch / 2).mean() > CROPPED:
        paper = cv2.mean(view.image, as_mask((layers.inside > 0.5) & (layers.wall < 0.2) & view.seen))[:3]
        view = view._replace(
            image=np.where(view.seen[..., None], view.image, np.array(paper, np.uint8)), has_margin=True
        )
        layers = segment(view.image, np.ones_like(view.seen))
        layers = layers._replace(inside=layers.inside * view.seen)
    return view, layers


def with_second_view(view: View, layers: Layers) -> Layers:
    """The mean with a second view, mirrored and at another pitch. Where the two differ, that is doubt."""
    height, width = view.seen.shape
    size = [STRIDE_PX * round(side * SECOND_VIEW_ZOOM / STRIDE_PX) for side in (width, height)]
    image = cv2.transpose(cv2.resize(view.image, size, interpolation=cv2.INTER_CUBIC))
    second = segment(image, cv2.transpose(cv2.resize(as_mask(view.seen | view.has_margin), size)).view(bool))
    back = (cv2.resize(cv2.transpose(layer), (width, height)) for layer in second[:-1])
    return Layers._make([*((a + b) / 2 for a, b in zip(layers[:-1], back, strict=True)), layers.pitch])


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
