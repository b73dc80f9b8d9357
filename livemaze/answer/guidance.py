"""A route as straight legs for a robot."""

from __future__ import annotations

import numpy as np

from livemaze.answer.tilt import face_on
from livemaze.vision.raster import resampled, sample
from livemaze.vision.reading import Reading

CLEAR_OF_WALLS = 0.38  # corridor widths; a quarter, and some to spare for the reading's own error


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
