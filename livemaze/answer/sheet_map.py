"""From a reading's view to the flat sheet, where a robot drives. Its unit is the pitch."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from livemaze.answer.tilt import cubic_terms, face_on
from livemaze.geometry import UNIT_SQUARE, quantile, resampled
from livemaze.vision.raster import clearance, sample
from livemaze.vision.reading import Reading

CLEAR_OF_WALLS = 0.38  # corridor widths; a quarter, and some to spare for the reading's own error


class SheetMap:
    """(0, 0) and `size` are the middles of the outer wall's corners."""

    def __init__(self, reading: Reading, mm: tuple[float, float] | None) -> None:
        floor, self._reading = reading.floor, reading
        if lattice := reading.plan.lattice:
            self.size = np.array([lattice.columns, lattice.rows], float)
            cells = np.indices((lattice.columns, lattice.rows)).T.reshape(-1, 2) + 0.5
            terms, centres = cubic_terms(floor.outline), reading.plan.nodes[: len(cells)]
            stiffness = np.diag([0] * 3 + [1e-3] * 7)  # so few cells may not settle every bend
            bend = np.linalg.solve(terms(centres).T @ terms(centres) + stiffness, terms(centres).T @ cells)
            self._to_sheet, self._low = lambda points: terms(points) @ bend, np.zeros(2)
        else:
            flat, inset = (
                face_on(reading, mm),
                (quantile(clearance(floor.wall < 0.5)[floor.wall > 0.5], 0.8) - 0.5) / floor.pitch,
            )
            self._to_sheet = lambda points: flat(points) / floor.pitch
            outline = self._to_sheet(floor.outline)
            self.size, self._low = np.ptp(outline, axis=0) - 2 * inset, outline.min(axis=0) + inset

    def place(self, points: np.ndarray) -> np.ndarray:
        return self._to_sheet(points) - self._low

    @cached_property
    def corners(self) -> np.ndarray:
        """In the view, found by Newton's method."""
        outline = self._reading.floor.outline
        points = outline.min(axis=0) + UNIT_SQUARE * np.ptp(outline, axis=0).astype(float)
        for _ in range(3):
            slopes = np.stack([self.place(points + way) - self.place(points) for way in np.eye(2)], axis=2)
            points += np.linalg.solve(slopes, (UNIT_SQUARE * self.size - self.place(points))[..., None])[
                ..., 0
            ]
        return points

    def waypoints(self) -> np.ndarray:
        """For a maze with no grid: each leg is the longest that keeps clear of the walls."""
        line, floor, kept = self._reading.line, self._reading.floor, [0]
        rooms = sample(floor.room, line)
        while (start := kept[-1]) < len(line) - 1:
            end = start + 1
            while end + 1 < len(line):
                needed = min(CLEAR_OF_WALLS * floor.corridor + 0.5, rooms[start : end + 2].min())
                if sample(floor.room, resampled(line[[start, end + 1]], 1)).min() < needed - 0.05:
                    break
                end += 1
            kept.append(end)
        return self.place(line[kept])
