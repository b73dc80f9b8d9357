"""Distances along a blank's corridors."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.marking.blank import Blank
from livemaze.marking.masks import dilated
from livemaze.solving.graph import components
from livemaze.vision.raster import at_pixels, square

STEPS_A_PITCH = 5
COARSE_CORRIDOR_PX = 12  # at least
FARTHEST_FROM_MIDDLE = 1.5  # pitches


class Corridors:
    """Stations close together along the open steps. The first are the blank's own nodes."""

    def __init__(self, blank: Blank) -> None:
        from scipy.sparse import csr_array  # slow to import, and a sheet with no line needs none of it

        parts = int(np.ceil(STEPS_A_PITCH * np.median(blank.lengths) / blank.pitch))
        ends, shares = blank.nodes[blank.links], np.arange(1, parts)[:, None] / parts
        between = ends[:, :1] + shares * (ends[:, 1:] - ends[:, :1])
        numbers = len(blank.nodes) + np.arange(between.size // 2).reshape(len(ends), parts - 1)
        chains = np.hstack([blank.links[:, :1], numbers, blank.links[:, 1:]])
        self.points = np.vstack([blank.nodes, between.reshape(-1, 2)])
        self._links = np.column_stack([chains[:, :-1].ravel(), chains[:, 1:].ravel()])
        self._lengths = np.repeat(blank.lengths / parts / blank.pitch, parts).clip(1e-6)
        self._nodes = np.arange(len(self.points))
        self._nodes[numbers] = np.where(shares.T < 0.5, blank.links[:, :1], blank.links[:, 1:])
        self._graph = csr_array((self._lengths, self._links.T), (len(self.points),) * 2)
        self.from_ends = self._distances_from(blank.start), self._distances_from(blank.goal)
        self._step = max(1, int(blank.corridor / COARSE_CORRIDOR_PX))
        self._owners = self._nearest_stations(blank)

    def station_at(self, points: np.ndarray) -> np.ndarray:
        """The nearest to each point without crossing a wall, or -1 outside the maze."""
        return at_pixels(self._owners, (points + 0.5) / self._step - 0.5).astype(int) - 1

    def node_by(self, station: int) -> int:
        return int(self._nodes[station])

    def runs(self, stations: np.ndarray, gap: float) -> np.ndarray:
        """A number for every station, which any of these share if no longer gap parts them."""
        gaps = self._distances_from(stations)[self._links].sum(axis=1) + self._lengths
        return components(len(self.points), self._links[gaps < gap])

    def _distances_from(self, stations: np.ndarray | int) -> np.ndarray:
        """To each station from the nearest of these, in pitches."""
        from scipy.sparse.csgraph import dijkstra

        return dijkstra(self._graph, directed=False, indices=stations, min_only=True)

    def _nearest_stations(self, blank: Blank) -> np.ndarray:
        """Each station's number, plus one, spread over the floor. A coarse map is quicker."""
        step = self._step
        barred = cv2.dilate(blank.walls | (1 - blank.body), np.ones((step, step)), anchor=(0, 0))
        is_free = barred[::step, ::step] == 0
        owners = np.zeros(is_free.shape, np.float32)
        linked = np.unique(self._links)
        x, y = (self.points[linked] / step).astype(int).clip(0, np.subtract(is_free.shape[::-1], 1)).T
        owners[y, x] = linked + 1
        cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        for turn in range(round(FARTHEST_FROM_MIDDLE * blank.pitch / step)):
            np.copyto(
                owners, dilated(owners, square(3) if turn % 2 else cross), where=is_free & (owners == 0)
            )
        return np.where(owners > 0, owners, dilated(owners, cross))
