"""Where mazes may be: the pieces of a picture that the network takes for the inside of one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import area, depth_in, middle_row, overlap, project, quantile
from livemaze.vision.picture import Picture
from livemaze.vision.raster import (
    as_mask,
    enlarging,
    filled,
    fitted_warp,
    hulls_of,
    outlines_of,
    square,
    to_grey,
)
from livemaze.vision.segment import Layers, segment

GLANCE_PIXELS = (50_000, 13_000, 350_000)  # for most mazes; for a few large cells; for small or fine ones
INSIDE = 0.62  # the probability; titles and margins have a little
SURELY_MAZE = 0.96  # its mean over a region
HINT = 0.12  # the same, where there may yet be a maze
WALL_SLACK = 1.05  # hexagons and triangles have more wall than squares
LEAST_CELLS = 5  # a 3 x 3 maze whose pitch is overrated still has as many
LEAST_SIDE_PX = 16  # of the shrunken picture
LARGER, FINER = 1.3, 0.6  # ratios of area and of pitch
MARGIN_PX = 16
MOST_ENLARGEMENT = 1.5


class Region(NamedTuple):
    """In the picture's pixels."""

    outline: np.ndarray
    pitch: float
    confidence: float  # the mean probability of `inside`
    turn: float = 0  # radians from the picture's x axis to the way that the view's should run
    is_trusted: bool = False
    neighbours: Sequence[np.ndarray] = ()  # the outlines of other mazes, which are left out of its views


class Glance(NamedTuple):
    """The whole picture, shrunken."""

    image: np.ndarray
    layers: Layers
    to_picture: np.ndarray

    def regions(self, least: float = INSIDE) -> list[Region]:
        """The likeliest first."""
        pieces = pieces_inside(self.layers, least)
        found = [region_of(each, self.layers, self.to_picture) for each in pieces]
        return sorted(filter(None, found), key=lambda region: -region.confidence)

    def fellows(self, maze: Region) -> list[Region]:
        """Each drawing of about this maze's size. On a crowded page, the network misses many."""
        edges = cv2.morphologyEx(to_grey(self.image), cv2.MORPH_GRADIENT, square(3))
        edges = cv2.threshold(edges, 0, 1, cv2.THRESH_OTSU)[1]
        joined = cv2.morphologyEx(
            edges, cv2.MORPH_CLOSE, square(maze.pitch / self.to_picture[0, 0])
        )  # across doors
        outlines = (project(each, self.to_picture) for mask in (joined, edges) for each in hulls_of(mask))
        return side_by_side(maze, [each for each in outlines if 1 / 2 < area(each) / area(maze.outline) < 2])

    def vouched_for(self, points: list[np.ndarray]) -> list[Region]:
        """Two given ends with a route between them make a maze, however unsure the network is."""
        regions = self._replace(layers=trusted(self.layers)).regions()
        return [
            each._replace(is_trusted=True)
            for each in regions
            if min(depth_in(each.outline, xy) for xy in points) > -each.pitch
        ]


def glance_at(picture: Picture, pixels: int) -> Glance:
    shrinkage = max(np.sqrt(picture.size.prod() / pixels), 1 / MOST_ENLARGEMENT)
    size = np.maximum(1, (picture.size / shrinkage).astype(int))
    small = fitted_warp(picture.whole, enlarging(shrinkage), tuple(size.tolist()))
    # A file that is cropped to the outer wall is easier to know for a maze with a margin.
    if margin := MARGIN_PX * (pixels != GLANCE_PIXELS[0]):
        paper = middle_row(small[::3, ::3].reshape(-1, 3)).tolist()
        small = cv2.copyMakeBorder(small, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=paper)
    to_picture = enlarging(shrinkage, (-margin * shrinkage,) * 2)
    return Glance(small, segment(small, np.ones(small.shape[:2], bool)), to_picture)


def side_by_side(like: Region, outlines: list[np.ndarray]) -> list[Region]:
    return [
        like._replace(outline=own, neighbours=[each for each in outlines if not overlap(each, own)])
        for own in outlines
    ]


def trusted(layers: Layers) -> Layers:
    return layers._replace(inside=np.minimum(1, layers.inside * INSIDE / HINT))


def repeats(region: Region, tried: Region) -> bool:
    """Whether to read a region would only repeat another: it lies there, and is no larger and no finer."""
    is_new = area(region.outline) > LARGER * area(tried.outline) or region.pitch < FINER * tried.pitch
    is_part = region.confidence > SURELY_MAZE and area(region.outline) < FINER * area(tried.outline)
    return overlap(region.outline, tried.outline) and not (
        is_new or is_part or region.is_trusted > tried.is_trusted
    )


def pitch_within(layers: Layers, mask: np.ndarray) -> float:
    """The network overrates a fine pitch, but the walls' length sets a limit: a cell has two walls."""
    x, y, width, height = cv2.boundingRect(as_mask(mask))
    wall, within = (each[y : y + height, x : x + width] for each in (layers.wall, as_mask(mask)))
    slopes = cv2.magnitude(*(cv2.Sobel(wall, -1, dx, 1 - dx, scale=1 / 8) for dx in (0, 1)))
    return min(quantile(layers.pitch[mask][::7], 0.5), WALL_SLACK * 2 / (cv2.mean(slopes, within)[0] + 1e-6))


def pieces_inside(layers: Layers, least: float) -> list[np.ndarray]:
    """The outline of each piece in which `inside` is at least so likely."""
    return [each for each in outlines_of(as_mask(layers.inside > least)) if area(each) > LEAST_SIDE_PX**2 / 2]


def region_of(outline: np.ndarray, layers: Layers, to_picture: np.ndarray) -> Region | None:
    """None if it has too few cells for a maze."""
    x, y, width, height = cv2.boundingRect(outline)
    part = Layers._make(each[y : y + height, x : x + width] for each in layers)
    within = filled((height, width), outline - (x, y)).view(bool)
    pitch, placed = pitch_within(part, within), project(outline, to_picture)
    if area(outline) <= LEAST_CELLS * pitch**2:
        return None
    return Region(placed, pitch * np.sqrt(area(placed) / area(outline)), float(part.inside[within].mean()))
