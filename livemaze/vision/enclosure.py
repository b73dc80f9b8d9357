"""The shape of a maze with no lattice: what lies within its outer wall, its doors and its centre.

Masks and lengths are those of the corridor reader's coarse grid.
"""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.raster import area, as_mask, clearance, disc, filled, outlines_of, square

# In corridor widths:
WIDEST_DOOR = 2.2
WIDEST_PORCH = 6.0  # a door too wide to keep the outside out, in a convex outline
CENTRE_ROOM = 1.3  # the least width of a room that is a goal
LEAST_SHARE = 0.05  # of the corridors, that a door leads to; the rest are bays in the outline
NEAR_MIDDLE = 0.15  # of the maze's side
ROUND = 0.05  # the most that a round maze's area differs from its ellipse's, as a share
CORNERLESS = 0.92  # the most that it fills of a hexagon round it


def find_inside(walls: np.ndarray, roomy: np.ndarray, width: float, is_convex: bool) -> np.ndarray:
    inside = _enclosed(walls, WIDEST_DOOR / 2 * width)
    return inside | _porches(walls, inside, roomy, WIDEST_PORCH * width) if is_convex else inside


def find_mouths(
    inside: np.ndarray, roomy: np.ndarray, towards: np.ndarray | None = None, least_area: float = np.inf
) -> list[np.ndarray]:
    """The stretches, as points, where the main corridors meet the paper outside, or a part of it."""
    count, parts = cv2.connectedComponents(roomy & inside)
    areas = np.bincount(parts.ravel(), minlength=count) * (np.arange(count) > 0)
    main = as_mask(areas > min(least_area, LEAST_SHARE * areas.sum())).take(np.asarray(parts, np.int32))
    outside = as_mask(roomy > inside) if towards is None else towards
    return outlines_of(main & cv2.dilate(outside, square(3)), every_point=True)


def outline_of(mask: np.ndarray) -> np.ndarray:
    return max(outlines_of(mask), key=area)


def find_centre(outline: np.ndarray, room: np.ndarray, width: float) -> np.ndarray | None:
    """The room near the middle, or the very middle of a round maze."""
    shape = cv2.moments(outline)
    middle = np.array([shape["m10"], shape["m01"]]) / max(shape["m00"], 1)
    near = np.zeros(room.shape, np.uint8)
    cv2.circle(
        near, middle.round().astype(int).tolist(), int(NEAR_MIDDLE * shape["m00"] ** 0.5), 1, cv2.FILLED
    )
    _, widest, _, place = cv2.minMaxLoc(room, near)
    is_round = _is_round(outline.astype(np.float32))
    if 2 * widest > CENTRE_ROOM * width and (is_round or widest > 1.1 * cv2.minMaxLoc(room, 1 - near)[1]):
        return np.array(place, float)
    return middle if is_round else None


def _enclosed(walls: np.ndarray, radius: float) -> np.ndarray:
    """What a ball too large for any door cannot touch from outside."""
    pad = int(1.1 * radius) + 2
    far = as_mask(clearance(np.pad(walls, pad), exact=True) > radius)
    cv2.floodFill(far, None, (0, 0), 2)
    untouched = as_mask(clearance(as_mask(far == 2), exact=True)[pad:-pad, pad:-pad] > radius)
    # No sliver of paper outside the outer wall may be left in, or a route could go round by it.
    return cv2.erode(filled(walls.shape, outline_of(untouched | walls)), disc(3))


def _porches(walls: np.ndarray, inside: np.ndarray, roomy: np.ndarray, widest: float) -> np.ndarray:
    """Bays from which two corridors lead off. Each is one wide door, not two."""
    bays = as_mask(_enclosed(walls, widest / 2) & roomy > inside)
    count, numbers, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(bays, square(3)) & roomy)
    entered = np.zeros(count, int)
    for mouth in find_mouths(inside, roomy, towards=bays):
        entered[numbers[mouth[0, 1], mouth[0, 0]]] += 1
    return as_mask((entered > 1) & (boxes[:, 2:4].max(axis=1) < widest)).take(np.asarray(numbers, np.int32))


def _is_round(outline: np.ndarray) -> bool:
    hull = cv2.convexHull(outline)
    if len(hull) < 7:
        return False
    ellipse = np.pi / 4 * np.prod(cv2.fitEllipse(outline)[1])
    is_elliptic = abs(area(outline) - ellipse) < ROUND * ellipse
    return bool(is_elliptic and area(outline) < CORNERLESS * area(cv2.approxPolyN(hull, 6)))
