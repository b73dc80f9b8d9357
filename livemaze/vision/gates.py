"""The gates of a lattice, each between two cells or a cell and the outside, and the ink that bars them."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from livemaze.vision.ink import WALL
from livemaze.vision.plan import SURELY_CLOSED
from livemaze.vision.probes import LANES, Probes, barred
from livemaze.vision.raster import quantile, sample

LANE_LENGTH = 0.22  # pitches either side of a lattice line
ASTRAY = 0.4  # the same, as far as a wall that misses its line is looked for
LEVEL_CELLS = 7  # the side of the neighbourhood that sets a gate's scale
PRIOR_GATES = 3  # how many neighbours the whole maze's scale counts for


class Gates:
    """On a mesh of half steps, where posts are even both ways and cells odd."""

    def __init__(self, mesh: np.ndarray, spread: float) -> None:
        self.mesh = mesh
        self.spread = spread  # pitches from the middle lane to the outermost
        self.places = rows, columns = np.nonzero(np.indices(mesh.shape[:2]).sum(axis=0) % 2)
        down, right = (2 * slope[rows, columns] for slope in np.gradient(mesh, axis=(0, 1)))
        level = (rows % 2 == 0)[:, None]
        along, across = np.where(level, down, right), np.where(level, right, down)
        self.probes = Probes(mesh[rows, columns], LANE_LENGTH * along, spread * across)

    def lanes(
        self,
        walls: np.ndarray,
        which: np.ndarray | slice = np.s_[:],
        length: float = LANE_LENGTH,
        offsets: Sequence[float] | None = None,
    ) -> np.ndarray:
        """Each lane's darkest point, (lanes, n). The length and the offsets are in pitches."""
        centres, along, across = self.probes.pick(which)
        lanes = LANES if offsets is None else np.divide(offsets, self.spread, dtype=np.float32)
        points = Probes(centres, along * (length / LANE_LENGTH), across).points(lanes)
        return sample(walls, points).max(axis=0) / np.float32(WALL)

    def levelled(self, lanes: np.ndarray, counted: np.ndarray) -> np.ndarray:
        """Scale each gate by the walls and the openings near it that run the same way.

        Noise lifts openings in shadow, and tilt or motion fades the walls of one direction only.
        """
        darkness, levelled = barred(lanes), np.empty_like(lanes)
        for parity in (0, 1):
            way = self.places[0] % 2 == parity
            shape = self.mesh[parity::2, 1 - parity :: 2].shape[:2]
            own, weight = darkness[way].reshape(shape), counted[way].reshape(shape)
            wall = quantile(own[weight & (own > 0.5 * quantile(own[weight], 0.85))], 0.5, default=1.0)
            papers, walls = np.zeros(shape, np.float32), np.full(shape, wall, np.float32)
            for _ in range(2):
                is_wall = own > papers + SURELY_CLOSED * (walls - papers)
                papers = _nearby_mean(own, weight & ~is_wall, 0.0)
                walls = _nearby_mean(np.minimum(own, 1.2 * wall), weight & is_wall, wall)
            levelled[:, way] = (lanes[:, way] - papers.ravel()) / np.maximum(0.35, walls - papers).ravel()
        return levelled

    def spread_out(self, values: np.ndarray) -> np.ndarray:
        """Values for each gate, laid out on the mesh."""
        laid = np.zeros(values.shape[:-1] + self.mesh.shape[:2], values.dtype)
        laid[..., self.places[0], self.places[1]] = values
        return laid

    def graph(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The nodes, a link for each gate, and which of the links are in the outer wall."""
        rows, columns = self.places
        cells = self.mesh[1::2, 1::2]
        numbers = np.full(np.add(self.mesh.shape[:2], 2), -1)
        numbers[2:-1:2, 2:-1:2] = np.arange(cells.size // 2).reshape(cells.shape[:2])
        down, right = 1 - rows % 2, rows % 2
        sides = [numbers[rows + 1 + way * down, columns + 1 + way * right] for way in (-1, 1)]
        links = np.column_stack([np.maximum(*sides), np.minimum(*sides)])
        doorways = np.flatnonzero(links[:, 1] < 0)
        links[doorways, 1] = cells.size // 2 + np.arange(len(doorways))
        return np.concatenate([cells.reshape(-1, 2), self.probes.centres[doorways]]), links, doorways


def _nearby_mean(values: np.ndarray, chosen: np.ndarray, prior: float) -> np.ndarray:
    weights, window = chosen.astype(np.float32), (LEVEL_CELLS, LEVEL_CELLS)
    total, count = (cv2.boxFilter(each, -1, window, normalize=False) for each in (values * weights, weights))
    return (total + PRIOR_GATES * prior) / (count + PRIOR_GATES)
