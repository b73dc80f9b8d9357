"""From a picture to its mazes: try each way of looking, and read the regions that it proposes."""

from __future__ import annotations

import numpy as np

from livemaze.vision.likeness import RICHLY_WINDING
from livemaze.vision.locate import WHOLE_CLOSURE, Region, propose
from livemaze.vision.looks import LOOKS
from livemaze.vision.picture import Picture
from livemaze.vision.raster import area, halve, overlap, project, to_grey
from livemaze.vision.reading import Reading, with_ends_given
from livemaze.vision.region_reader import Request, read_region
from livemaze.vision.signs import find_doors

LOOK_SIDE_PX = 2048  # a longer picture is halved for the search; mazes are read at full size
TRIES_PER_LOOK = 6  # regions that turn out to be no maze
LARGER, AS_FINE = 1.01, 1.5  # ratios of area and of pitch, for a region that holds more of the same maze
FELLOW_WINDING = 0.3  # the least, as a share of the winding of a maze already found


def read_picture(picture: Picture, request: Request) -> list[Reading]:
    halvings = max(0, int(np.ceil(np.log2(picture.size.max() / LOOK_SIDE_PX))))
    small = halve(to_grey(picture.whole), halvings)
    readings: list[Reading] = []
    least_winding = 0.0
    for look in LOOKS:
        tries = 0
        for region in propose(small, halvings, look):
            rivals = [each for each in readings if overlap(region.hull, _hull(each))]
            if region.winding < least_winding or not all(_may_be_bettered(each, region) for each in rivals):
                continue
            reading = read_region(picture, region, request)
            if reading and (not rivals or _is_settled(reading)):
                least_winding = max(least_winding, min(RICHLY_WINDING, FELLOW_WINDING * region.winding))
                readings = [*(each for each in readings if each not in rivals), reading]
            elif (tries := tries + 1) == TRIES_PER_LOOK:
                break
        if any(each.outcome.status in ("solved", "no_route") for each in readings):
            break
    ends = [request.in_view(each.view) for each in readings]
    return (
        with_ends_given([each.without_given() for each in readings], ends) if len(readings) > 1 else readings
    )


def _may_be_bettered(reading: Reading, region: Region) -> bool:
    """A reading with no route may have taken the paper for the ink, or have missed part of its maze."""
    if _is_settled(reading):
        return False
    view = reading.view
    is_larger = area(region.hull) > LARGER * area(project(view.hull, view.to_picture))
    is_as_fine = region.pitch < AS_FINE * reading.plan.pitch * view.scale
    is_neater = region.closure > WHOLE_CLOSURE and not view.is_convex
    is_whole = reading.outcome.status == "no_ends" and len(find_doors(reading.plan)) <= 2
    return view.light_ink != region.light_ink or (is_as_fine and not is_whole and (is_larger or is_neater))


def _is_settled(reading: Reading) -> bool:
    status = reading.outcome.status
    return status == "solved" or (status == "no_route" and reading.plan.lattice is not None)


def _hull(reading: Reading) -> np.ndarray:
    return project(reading.plan.outline, reading.view.to_picture)
