"""A route in parts: straight legs for a robot, and stretches from fork to fork for hints."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from livemaze.answer.tilt import face_on
from livemaze.vision.raster import at_pixels, clearance, distances, lengths_along, resampled, sample
from livemaze.vision.reading import Reading

CLEAR_OF_WALLS = 0.38  # corridor widths; a quarter, and some to spare for the reading's own error
ROUTE_WIDTH = 0.6  # pitches either side of a route, beyond which a corridor is a side turning
PAST_FORK = 0.9  # pitches


def waypoints_of(reading: Reading, mm: tuple[float, float] | None) -> np.ndarray:
    """For a maze with no grid: each leg is the longest that keeps clear of the walls."""
    line, floor, kept = reading.line, reading.floor, [0]
    rooms = sample(floor.room, line)
    while (start := kept[-1]) < len(line) - 1:
        end = start + 1
        while end + 1 < len(line):
            needed = min(CLEAR_OF_WALLS * floor.corridor + 0.5, rooms[start : end + 2].min())
            if sample(floor.room, resampled(line[[start, end + 1]], 1)).min() < needed - 0.05:
                break
            end += 1
        kept.append(end)
    inset = (floor.pitch - floor.corridor) / 2
    to_sheet = face_on(floor, mm)
    outline = to_sheet(floor.outline)
    low, high = outline.min(axis=0) + inset, outline.max(axis=0) - inset
    return (to_sheet(line[kept]) - low) * (1 / floor.pitch if mm is None else mm / (high - low))


def stretches_along(reading: Reading, route: np.ndarray) -> list[np.ndarray]:
    """Each ends just past a fork, and the next begins there."""
    if len(route) < 2:
        return []
    plan, pitch, points = reading.plan, reading.floor.pitch, reading.plan.nodes[route]
    trodden = np.zeros_like(reading.floor.body)
    trodden[
        *np.rint(resampled(points, 1)).astype(int).clip(0, np.subtract(trodden.shape[::-1], 1)).T[::-1]
    ] = 1
    is_aside = at_pixels(clearance(trodden), plan.nodes) > ROUTE_WIDTH * pitch
    links = plan.links[reading.outcome.is_open]
    turnings = links[is_aside[links].sum(axis=1) == 1]
    along = lengths_along(points)
    forks = [along[distances(points, xy).argmin()] for xy in plan.nodes[turnings[~is_aside[turnings]]]]
    stops = [0]
    for fork in sorted(forks):
        if fork >= along[stops[-1]]:
            stops.append(min(len(route) - 1, int(np.searchsorted(along, fork + PAST_FORK * pitch * 0.8))))
    stops = sorted({*stops, len(route) - 1})
    return [reading.line_along(route[a : b + 1]) for a, b in pairwise(stops)]
