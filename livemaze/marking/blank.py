"""A maze as it was before anyone drew on it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from livemaze.geometry import distances
from livemaze.solving.graph import Graph, components
from livemaze.solving.search import find_route
from livemaze.vision.raster import at_pixels, clearance

Placement = Callable[[np.ndarray], np.ndarray]
FLAT_SIDE_PX = 760  # of a maze that fills a page: a fine pencil's line is still two pixels wide
LEAST_PITCH_PX = 22
DOORWAY = 0.35  # pitches from the outline
MARGIN = 0.9  # pitches round a maze, in which a line can be seen to leave it


@dataclass(frozen=True, eq=False)
class Blank:
    """Maps, points and lengths are in the pixels of a flat view of one maze."""

    to_page: np.ndarray  # homography, to the picture that it was drawn from
    walls: np.ndarray  # 0/1
    body: np.ndarray  # 0/1: within the outline
    printed: np.ndarray  # the darkness, 0 to 255, of the walls and all else that is printed
    nodes: np.ndarray  # (n, 2) x, y along the middle of the corridors
    links: np.ndarray  # (m, 2) nodes: the open steps
    gates: np.ndarray  # (k, 2, 2): lines across corridors, where another maze might have a wall
    start: int
    goal: int
    pitch: float
    is_negative: bool = False  # the walls are lighter than the paper

    @property
    def size_wh(self) -> tuple[int, int]:
        return self.walls.shape[1], self.walls.shape[0]

    @cached_property
    def room(self) -> np.ndarray:
        """Each pixel's distance from the nearest wall."""
        return clearance(self.walls, exact=True)

    @cached_property
    def depth(self) -> np.ndarray:
        """Each pixel's distance from the outside."""
        return clearance(1 - self.body)

    @cached_property
    def corridor(self) -> float:
        """The usual width."""
        x, y = np.rint(self.nodes[self.links].mean(axis=1)).astype(int).T
        return min(self.pitch, 2 * float(np.quantile(self.room[y, x], 0.6)))

    @property
    def is_perfect(self) -> bool:
        """On a lattice, with one way to each cell. A wall that was missed or imagined would spoil that."""
        linked = np.unique(self.links)
        is_one_piece = not np.ptp(components(len(self.nodes), self.links)[linked])
        return len(self.gates) > 0 and is_one_piece and len(self.links) == len(linked) - 1

    @property
    def has_doors(self) -> bool:
        depths = at_pixels(self.depth, self.nodes[[self.start, self.goal]])
        return bool((depths < DOORWAY * self.pitch).all())

    def way(self, first: int, last: int) -> np.ndarray:
        return find_route(Graph.from_links(self.nodes, self.links, self.lengths), first, last)

    @cached_property
    def lengths(self) -> np.ndarray:
        return distances(*self.nodes[self.links.T])


def flat_view(outline: np.ndarray, pitch: float, finest: float) -> tuple[np.ndarray, tuple[int, int]]:
    """The transform to the view in which a maze is marked, and its size.

    `finest` is how much the maze can be enlarged before its picture has no more to show.
    """
    low, extent = outline.min(axis=0), np.ptp(outline, axis=0)
    scale = max(LEAST_PITCH_PX / pitch, min(finest, FLAT_SIDE_PX / np.sqrt(extent.prod())))
    x, y = scale * (MARGIN * pitch - low)
    width, height = np.ceil(scale * (extent + 2 * MARGIN * pitch)).astype(int).tolist()
    return np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]), (width, height)


def drawn(lines: list[np.ndarray] | np.ndarray, width: float, size_wh: tuple[int, ...]) -> np.ndarray:
    """A 0/1 mask of lines with round ends."""
    mask, fraction_bits = np.zeros(size_wh[::-1], np.uint8), 4
    points = [np.rint(line * 2**fraction_bits).astype(np.int32) for line in lines]
    return cv2.polylines(mask, points, False, 1, max(1, round(width) - 1), cv2.LINE_8, fraction_bits)
