"""Mazes whose corridors pass over and under one another."""

import cv2
import numpy as np
from numpy.random import Generator
from scipy.cluster.hierarchy import DisjointSet

from simulation.grids import REACH, neighbours
from simulation.sheets import BLACK, WHITE, Sheet, shortest_way

CROSSING_SHARE = 0.6  # of the cells that could hold one
TUBE, WALL = 0.62, 0.08  # widths, as shares of the pitch


def weave_sheet(rng: Generator, side: int) -> Sheet:
    """A drawing of `side` x `side` cells, open at the top left and the bottom right."""
    cells = list(np.ndindex(side, side))
    joined, passages, bridges, crossings = DisjointSet(cells), set(), [], set()
    for row, col in cells:
        if row % 2 and col % 2 and max(row, col) < side - 1 and rng.random() < CROSSING_SHARE:
            ways = [((row - 1, col), (row + 1, col)), ((row, col - 1), (row, col + 1))]
            passages |= {frozenset(way) for way in ways if joined.merge(*way)}
            bridges.append(((row, col), ways[rng.integers(2)]))
            crossings.add((row, col))
    steps = [(a, b) for a in cells for b in neighbours(a, side, side) if a < b and not {a, b} & crossings]
    passages |= {frozenset(steps[i]) for i in rng.permutation(len(steps)) if joined.merge(*steps[i])}

    pitch, (first, last) = 1300 // side, (cells[0], cells[-1])
    image = np.full((side * pitch, side * pitch, 3), 255, np.uint8)

    def to_pixels(places) -> np.ndarray:
        return (np.array(places)[:, ::-1] + 0.5) * pitch

    def bar(a, b, grow, colour) -> None:
        ends = to_pixels([a, b])
        corners = np.rint([ends.min(axis=0) - grow * pitch / 2, ends.max(axis=0) + grow * pitch / 2])
        cv2.rectangle(image, *corners.astype(int).tolist(), colour, cv2.FILLED)

    doors = [((-0.5, 0), first), (last, (side - 0.5, side - 1))]
    for width, colour in ((TUBE + 2 * WALL, BLACK), (TUBE, WHITE)):
        for a, b in [*passages, *doors]:
            bar(a, b, width, colour)
    for crossing, over in bridges:
        bar(crossing, crossing, TUBE + 2 * WALL, BLACK)
        bar(*over, TUBE, WHITE)
    route = to_pixels([doors[0][0], *shortest_way(passages, first, last), doors[1][1]])
    return Sheet(image, (0, 0, *image.shape[1::-1]), (np.c_[route, np.full(len(route), REACH * pitch)],))
