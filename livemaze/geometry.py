"""Points, lines and polygons, as arrays (..., 2) of x, y; and quick order statistics."""

from __future__ import annotations

import cv2
import numpy as np

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
OVERLAP = 0.3  # of the smaller of two outlines, past which they are of one thing


def project(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    """Points of any shape (..., 2) through a 3 x 3 transform."""
    if not points.size:
        return points.astype(float)
    flat = points.reshape(-1, 1, 2).astype(float, copy=False)
    return cv2.perspectiveTransform(flat, homography).reshape(points.shape)


def distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    offsets = points - others
    return np.hypot(offsets[..., 0], offsets[..., 1])


def normals(directions: np.ndarray) -> np.ndarray:
    """Unit vectors at right angles to these, (..., 2)."""
    return directions[..., ::-1] * (1, -1) / np.linalg.norm(directions, axis=-1, keepdims=True).clip(1e-6)


def lengths_along(line: np.ndarray) -> np.ndarray:
    """How far along a line each of its points lies."""
    return np.append(0, np.cumsum(distances(line[1:], line[:-1])))


def resampled(line: np.ndarray, step: float) -> np.ndarray:
    """Evenly spaced points along a line, at most `step` apart."""
    along = lengths_along(line)
    at = np.linspace(0, along[-1], int(along[-1] / step) + 2)
    return np.column_stack([np.interp(at, along, each) for each in line.T])


def points_along(steps: np.ndarray) -> np.ndarray:
    """(points, ..., 2) along steps (..., 2, 2), at most a pixel apart."""
    starts, offsets = steps[..., 0, :].astype(np.float32), np.diff(steps, axis=-2)[..., 0, :]
    count = int(np.abs(offsets).max(initial=0)) + 2
    return starts + np.multiply.outer(np.linspace(0, 1, count, dtype=np.float32), offsets.astype(np.float32))


def lanes_along(steps: np.ndarray, asides: np.ndarray, spared: float = 0) -> np.ndarray:
    """(points, lanes, n, 2) beside steps (n, 2, 2), less a share of their length at each end."""
    aside = np.multiply.outer(asides, normals(steps[:, 1] - steps[:, 0]))
    return points_along(steps + spared * (steps[:, ::-1] - steps) + aside[:, :, None])


def gaps_to(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The distance from each of the points to the nearest of the others."""
    if not len(points):
        return np.empty(0)
    return cv2.batchDistance(points.astype(np.float32), others.astype(np.float32), cv2.CV_32F, K=1)[0].ravel()


def runs_round(is_chosen: np.ndarray) -> list[np.ndarray]:
    """The indices of each unbroken run of chosen points on a closed line."""
    order = np.roll(np.arange(len(is_chosen)), -is_chosen.argmin())
    runs = np.split(order, np.flatnonzero(np.diff(is_chosen[order])) + 1)
    return [run for run in runs if is_chosen[run[0]]]


def area(polygon: np.ndarray) -> float:
    return cv2.contourArea(polygon.astype(np.float32))


def depth_in(polygon: np.ndarray, xy: np.ndarray) -> float:
    """How far inside a point lies; negative outside."""
    return cv2.pointPolygonTest(polygon.astype(np.float32), xy.tolist(), True)


def overlap(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two outlines share a good part of the smaller one."""
    first, second = (cv2.convexHull(each.astype(np.float32)) for each in (first, second))
    return cv2.intersectConvexConvex(first, second)[0] > OVERLAP * min(area(first), area(second))


def quantile(values: np.ndarray, share: float, default: float = 0.0) -> float:
    """Like numpy's, without interpolation, and many times quicker on short arrays."""
    if not values.size:
        return default
    rank = min(int(share * values.size), values.size - 1)
    return float(np.partition(values.ravel(), rank)[rank])


def middle_row(rows: np.ndarray) -> np.ndarray:
    """The median of each column. numpy's own first takes 10 ms to load its masked arrays."""
    return np.sort(rows, axis=0)[len(rows) // 2].astype(float)
