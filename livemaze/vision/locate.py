"""Where mazes may be: the pieces of a picture that the network takes for the inside of one."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.picture import Picture
from livemaze.vision.raster import (
    area,
    as_mask,
    enlarging,
    filled,
    fitted_warp,
    middle_row,
    outlines_of,
    project,
    quantile,
)
from livemaze.vision.segment import Layers, segment

GLANCE_PIXELS = (50_000, 13_000, 350_000)  # for most mazes; for a few large cells; for small or fine ones
INSIDE = 0.62  # the probability; titles and margins have a little
WALL_SLACK = 1.05  # hexagons and triangles have more wall than squares
LEAST_CELLS = 5  # a 3 x 3 maze whose pitch is overrated still has as many
LEAST_SIDE_PX = 16  # of the shrunken picture
MARGIN_PX = 16
MOST_ENLARGEMENT = 1.5


class Region(NamedTuple):
    """In the picture's pixels."""

    outline: np.ndarray
    pitch: float
    confidence: float  # 1 if the outline is that of walls already read
    trust: float = 1  # by which `inside` is multiplied


class Glance(NamedTuple):
    """The whole picture, shrunken."""

    image: np.ndarray
    layers: Layers
    to_picture: np.ndarray

    def regions(self, trust: float = 1) -> list[Region]:
        found = regions_in(trusted(self.layers, trust), self.to_picture)
        return [each._replace(trust=trust) for each in found]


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


def trusted(layers: Layers, trust: float) -> Layers:
    return layers if trust == 1 else layers._replace(inside=np.minimum(1, trust * layers.inside))


def pitch_within(layers: Layers, mask: np.ndarray) -> float:
    """The network overrates a fine pitch, but the walls' length sets a limit: a cell has two walls."""
    x, y, width, height = cv2.boundingRect(as_mask(mask))
    wall, within = (each[y : y + height, x : x + width] for each in (layers.wall, as_mask(mask)))
    slopes = cv2.magnitude(*(cv2.Sobel(wall, -1, dx, 1 - dx, scale=1 / 8) for dx in (0, 1)))
    return min(quantile(layers.pitch[mask][::7], 0.5), WALL_SLACK * 2 / (cv2.mean(slopes, within)[0] + 1e-6))


def regions_in(layers: Layers, to_picture: np.ndarray) -> list[Region]:
    """The likeliest first."""
    regions = []
    for outline in outlines_of(as_mask(layers.inside > INSIDE)):
        if area(outline) < LEAST_SIDE_PX**2 / 2:
            continue
        within = filled(layers.inside.shape, outline).view(bool)
        pitch, placed = pitch_within(layers, within), project(outline, to_picture)
        if area(outline) > LEAST_CELLS * pitch**2:
            scale = np.sqrt(area(placed) / area(outline))
            regions.append(Region(placed, pitch * scale, min(0.999, float(layers.inside[within].mean()))))
    return sorted(regions, key=lambda region: -region.confidence)
