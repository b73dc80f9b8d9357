"""Take the tilt out of a round or regular maze. One with four corners was already warped flat."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.floor import Floor
from livemaze.vision.raster import area, project, quantile

ROUND = 0.035  # of the radius: how far the outline of a round maze strays from an ellipse
REGULAR = {
    3: 0.88,
    6: 0.93,
    8: 0.97,
}  # corners, and the least share of that polygon that the maze fills
HUB_SEARCH = (0.045, 0.012, 0.003)  # radii between the places that are tried, as the search closes in
WALL_SAMPLES, RING_BINS = 2000, 60
SQUASH_SLACK = 0.06  # by which a correction may make the walls lean one way, if it is to be believed


def face_on(floor: Floor) -> np.ndarray:
    """The homography from the view to the flat sheet, at the same scale."""
    hull = cv2.convexHull(floor.outline).astype(np.float32)
    walls = np.argwhere((floor.room == 0) & (floor.body > 0))[:, ::-1]
    flat = _from_rings(floor.outline, walls[:: 1 + len(walls) // WALL_SAMPLES])
    flat = _from_polygon(hull) if flat is None else flat
    # An oval maze on a flat scan is no round one aslant: its walls would come out squashed.
    if flat is None or _squash(floor, flat) > _squash(floor, np.eye(3)) + SQUASH_SLACK:
        return np.eye(3)
    scale = np.sqrt(area(hull) / area(project(hull, flat)))
    return np.diag([scale, scale, 1]) @ flat


def _from_rings(outline: np.ndarray, walls: np.ndarray) -> np.ndarray | None:
    """The outline becomes a circle, and the rings inside it share its centre."""
    middle, axes, degrees = cv2.fitEllipse(outline)
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    stretch = turn.T @ np.diag(2 / np.array(axes)) @ turn
    to_circle = np.vstack([np.c_[stretch, -stretch @ middle], [0, 0, 1]])
    if quantile(np.abs(np.linalg.norm(project(outline, to_circle), axis=1) - 1), 0.9) > ROUND:
        return None

    def sharpness(hub: np.ndarray) -> float:
        radii = np.linalg.norm(project(walls, _centring(hub) @ to_circle), axis=1)
        return float(np.abs(np.fft.rfft(np.bincount((2 * RING_BINS * radii).astype(int)), 256))[4:].max())

    hub = np.zeros(2)
    for step in HUB_SEARCH:
        hub = max(hub + step * (np.indices((9, 9)).T.reshape(-1, 2) - 4), key=sharpness)
    return _centring(hub) @ to_circle


def _centring(hub: np.ndarray) -> np.ndarray:
    """The homography that keeps the unit circle, and brings this point to its centre."""
    gamma = 1 / np.sqrt(1 - hub @ hub)
    across = np.eye(2) + gamma**2 / (gamma + 1) * np.outer(hub, hub)
    return np.vstack([np.c_[across, -gamma * hub], np.append(-gamma * hub, gamma)])


def _from_polygon(hull: np.ndarray) -> np.ndarray | None:
    """The outline becomes a regular polygon, with the nearest side or corner at the top."""
    for count, least_share in REGULAR.items():
        corners = cv2.approxPolyN(hull, count).reshape(-1, 2) if len(hull) >= count else hull
        if len(corners) == count and area(hull) > least_share * area(corners):
            spokes = (corners - corners.mean(axis=0)) @ [1, 1j]
            corners, spokes = corners[order := np.angle(spokes).argsort()], spokes[order]
            regular, step = np.exp(2j * np.pi * np.arange(count) / count), 2 * np.pi / np.lcm(2 * count, 4)
            regular *= np.exp(1j * step * round(np.angle(spokes @ regular.conj()) / step))
            targets = np.c_[regular.real, regular.imag].astype(np.float32)
            if count == 3:
                return np.vstack([cv2.getAffineTransform(corners, targets), [0, 0, 1]])
            return cv2.findHomography(corners, targets)[0]
    return None


def _squash(floor: Floor, homography: np.ndarray) -> float:
    """From 0 to 1: how much more the walls would run one way than another."""
    smooth = cv2.GaussianBlur(floor.wall, (3, 3), 0)
    dx, dy = (cv2.Sobel(smooth, -1, way, 1 - way).ravel() for way in (1, 0))
    middle, *steps = project(floor.outline.mean(axis=0) + np.eye(3, 2, -1), homography)
    along = (np.c_[dy, -dx][np.hypot(dx, dy) > 1] @ (steps - middle)) @ [1, 1j]
    return float(abs((along**2 / abs(along)).sum()) / abs(along).sum())
