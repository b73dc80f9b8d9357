"""Small operations on pictures and masks that every stage shares."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, area, points_along, project

REMAP_ROW = 16_384  # OpenCV's remap refuses a side of 32,767 or more, so long lists of points are folded


def odd_size(size: float) -> int:
    return max(1, int(size) | 1)


def square(side: float) -> np.ndarray:
    return np.ones((odd_size(side), odd_size(side)), np.uint8)


def disc(diameter: float) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (odd_size(diameter), odd_size(diameter)))


def as_mask(truth: np.ndarray) -> np.ndarray:
    """A boolean array as the 0 and 1 bytes that OpenCV takes."""
    return truth.view(np.uint8)


def to_grey(image: np.ndarray) -> np.ndarray:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def negative(image: np.ndarray) -> np.ndarray:
    """A BGR image with light and dark exchanged. Hues stay, since they tell the start from the goal."""
    colours = cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb)
    colours[..., 0] = 255 - colours[..., 0]
    return cv2.cvtColor(colours, cv2.COLOR_YCrCb2BGR)


def halve(image: np.ndarray, times: int = 1) -> np.ndarray:
    """Shrink by exact halves: the one ratio at which averaging, which keeps thin walls, is fast."""
    for _ in range(times):
        height, width = image.shape[0] // 2, image.shape[1] // 2
        image = cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
    return image


def enlarging(factor: float, origin_xy: tuple[float, float] = (0, 0)) -> np.ndarray:
    """The transform from a shrunken crop's pixels to those of the picture that it was cut from."""
    x, y = np.add(origin_xy, (factor - 1) / 2)
    return np.array([[factor, 0, x], [0, factor, y], [0, 0, 1]])


def sample(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The image's values at points of any shape (..., 2), interpolated."""
    flat = points.reshape(1, -1, 2).astype(np.float32, copy=False)
    rows = [
        cv2.remap(image, flat[:, at : at + REMAP_ROW], None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[0]
        for at in range(0, flat.shape[1], REMAP_ROW)
    ]
    return np.concatenate(rows or [image[0, :0]]).reshape(points.shape[:-1] + image.shape[2:])


def at_pixels(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The image's values at the pixels nearest to points of any shape (..., 2)."""
    xy = np.rint(points).astype(np.intp).clip(0, np.subtract(image.shape[1::-1], 1))
    return image[xy[..., 1], xy[..., 0]]


def filled(shape: tuple[int, ...], polygon: np.ndarray) -> np.ndarray:
    """A 0/1 mask of the polygon."""
    return cv2.fillPoly(np.zeros(shape[:2], np.uint8), [polygon.round().astype(np.int32)], 1)


def outlines_of(mask: np.ndarray) -> list[np.ndarray]:
    """The outer outline of each piece of a mask, as (n, 2) x, y, with a point for each pixel."""
    found = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    return [outline.reshape(-1, 2) for outline in found]


def hulls_of(walls: np.ndarray) -> list[np.ndarray]:
    """The outline of each group of walls that interlock, as those on either side of a route do."""
    groups = np.zeros_like(walls)
    for outline in outlines_of(walls):
        cv2.fillConvexPoly(groups, cv2.convexHull(outline), 1)
    return outlines_of(groups)


def labelled(mask: np.ndarray) -> np.ndarray:
    """The number of each pixel's piece; 0 for the background."""
    return cv2.connectedComponents(mask)[1]


def shares_of(pieces: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The mean of the values over each labelled piece; 0 for the background."""
    labels = pieces[is_piece := pieces > 0]
    return np.bincount(labels, values[is_piece], 1) / np.bincount(labels, minlength=1).clip(1)


def clearance(obstacles: np.ndarray, exact: bool = False) -> np.ndarray:
    """Each pixel's distance from the nearest obstacle, to within 4%, or 2% if `exact`."""
    return cv2.distanceTransform(as_mask(obstacles == 0), cv2.DIST_L2, 5 if exact else 3)


def fitted_warp(image: np.ndarray, to_image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """A BGR view of this size. It shrinks by averaging: OpenCV's warp skips pixels, and so thin walls."""
    corners = project(UNIT_SQUARE * size, to_image)
    low = np.clip(corners.min(axis=0) - 2, 0, np.subtract(image.shape[1::-1], 1)).astype(int)
    high = np.maximum(corners.max(axis=0) + 3, low + 1).clip(0, image.shape[1::-1]).astype(int)
    part, shrinkage = image[low[1] : high[1], low[0] : high[0]], np.sqrt(area(corners) / np.prod(size))
    halvings = int(np.log2(np.clip(shrinkage * 1.15, 1, min(part.shape[:2]))))
    below, right = np.negative(part.shape[:2]) % 2**halvings * (high == image.shape[1::-1])[::-1]
    if below or right:  # halving would drop the picture's last pixels, which may be the outer wall
        part = cv2.copyMakeBorder(part, 0, below, 0, right, cv2.BORDER_REFLECT_101)
    part, shrinkage = halve(part, halvings), shrinkage / 2**halvings
    if shrinkage > 1.2:
        part = cv2.GaussianBlur(part, (3, 3), 0.4 * shrinkage)
    to_part = np.linalg.inv(enlarging(2**halvings, low)) @ to_image
    how = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if shrinkage < 0.9 else cv2.INTER_LINEAR)
    view = cv2.warpPerspective(part, to_part, size, flags=how, borderMode=cv2.BORDER_REPLICATE)
    return cv2.cvtColor(view, cv2.COLOR_GRAY2BGR) if view.ndim == 2 else view


def most_along(layer: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The greatest value on each of the steps (..., 2, 2)."""
    return sample(layer, points_along(steps)).max(axis=0)
