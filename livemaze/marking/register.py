"""Lay a blank over a scan: the page by its features, and then each maze's walls, however the paper bends."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.marking.blank import Blank
from livemaze.vision.raster import UNIT_SQUARE, area, enlarging, fitted_warp, halve, project, sample, square

FEATURE_SIDE_PX, PATCH_PX = 480, 55  # a feature takes in several cells, since one corner is like another
FEATURES, FEWEST_MATCHES = 1500, 10
RIVAL_MATCH = 0.85  # the most that the nearest descriptor's distance may be, against the next one's
PAGE_STRAY = 0.008  # of the page's side: how far its bends may take a feature from a flat page's place
FLOW_PITCH_PX = 16  # at least
CORNERS = 400
KNOTS = 7  # along each side of the maze, between which the paper bends smoothly
STIFFNESS = 0.01
STRAYS = (0.3, 0.1, 0.04)  # pitches; in each round of the fit, a corner that is farther off loses its say


class Features(NamedTuple):
    points: np.ndarray  # (n, 2) x, y in the picture's own pixels
    descriptors: np.ndarray
    size_wh: tuple[int, ...]


class Match(NamedTuple):
    support: int  # how many features agree
    to_scan: np.ndarray
    share: float  # of the scan, that the page takes up


class Registered(NamedTuple):
    """A maze in a scan, as seen in its blank's flat view."""

    image: np.ndarray  # BGR
    to_scan: np.ndarray  # homography
    bend: np.ndarray  # x, y to add before it, at each pixel

    def place(self, points: np.ndarray) -> np.ndarray:
        return project(points + sample(self.bend, points), self.to_scan)


def features_of(image: np.ndarray) -> Features:
    scale = max(image.shape[:2]) / FEATURE_SIDE_PX
    width, height = (max(1, round(side / scale)) for side in image.shape[1::-1])
    small = _print_in(fitted_warp(image, enlarging(scale), (width, height)), FEATURE_SIDE_PX / 30)
    finder = cv2.ORB.create(FEATURES, patchSize=PATCH_PX, edgeThreshold=PATCH_PX // 3, fastThreshold=10)
    points, descriptors = finder.detectAndCompute(cv2.GaussianBlur(small, (0, 0), 1), None)
    xy = np.reshape([point.pt for point in points], (-1, 2))
    return Features(project(xy, enlarging(scale)), descriptors, image.shape[1::-1])


def match(page: Features, scan: Features) -> Match | None:
    if min(len(page.points), len(scan.points)) < FEWEST_MATCHES:
        return None
    nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(page.descriptors, scan.descriptors, 2)
    best = sorted((a for a, b in nearest if a.distance < RIVAL_MATCH * b.distance), key=lambda a: a.distance)
    if len(best) < FEWEST_MATCHES:
        return None
    here, there = page.points[[a.queryIdx for a in best]], scan.points[[a.trainIdx for a in best]]
    to_scan, agree = cv2.findHomography(here, there, cv2.RANSAC, PAGE_STRAY * max(scan.size_wh), None, 5000)
    if to_scan is None or agree.sum() < FEWEST_MATCHES:
        return None
    return Match(
        int(agree.sum()),
        to_scan,
        area(project(UNIT_SQUARE * page.size_wh, to_scan)) / math.prod(scan.size_wh),
    )


def register(blank: Blank, scan: np.ndarray, page_to_scan: np.ndarray) -> Registered:
    to_scan = page_to_scan @ blank.to_page
    image = fitted_warp(scan, to_scan, blank.size_wh)
    halvings = max(0, int(np.log2(blank.pitch / FLOW_PITCH_PX)))
    step = 2**halvings
    walls = cv2.GaussianBlur(halve(255 - 255 * blank.walls, halvings), (0, 0), 0.8)
    seen = _print_in(halve(image, halvings), blank.pitch / step)
    pitch = blank.pitch / step
    corners = cv2.goodFeaturesToTrack(
        walls, CORNERS, 0.1, max(0.6 * pitch, np.sqrt(walls.size / CORNERS) / 1.5)
    )
    bend = np.zeros((*walls.shape, 2), np.float32)
    for levels in (2, 0):
        bend += _bend_between(walls, _bent(seen, bend), corners, pitch, levels)
    bend = step * cv2.resize(bend, blank.size_wh)
    return Registered(_bent(image, bend), to_scan, bend)


def _print_in(image: np.ndarray, widest: float) -> np.ndarray:
    """Grey, in even light, with what is black at 0. The lightest channel drops most coloured ink."""
    blue, green, red = cv2.split(image)
    grey = cv2.max(cv2.max(blue, green), red)
    return cv2.divide(grey, cv2.morphologyEx(grey, cv2.MORPH_CLOSE, square(widest)), scale=255)


def _bend_between(
    walls: np.ndarray, seen: np.ndarray, corners: np.ndarray, pitch: float, levels: int
) -> np.ndarray:
    """Optical flow heeds only the edges of the first picture, so a line between the walls does not pull."""
    window = (round(1.2 * pitch),) * 2
    moved, is_found, _ = cv2.calcOpticalFlowPyrLK(walls, seen, corners, None, None, None, window, levels)
    points, shifts = corners.reshape(-1, 2), (moved - corners).reshape(-1, 2)
    height, width = walls.shape
    across, down = _knots(points[:, 0] / width), _knots(points[:, 1] / height)
    basis = (down[:, :, None] * across[:, None]).reshape(len(points), -1)
    misfit = shifts - np.median(shifts, axis=0)
    for stray in STRAYS:
        weighted = basis.T * is_found.ravel() / (1 + (misfit**2).sum(axis=1) / (stray * pitch) ** 2) ** 2
        knots = np.linalg.solve(weighted @ basis + STIFFNESS * np.eye(KNOTS**2), weighted @ shifts)
        misfit = shifts - basis @ knots
    across, down = _knots(np.arange(width) / width), _knots(np.arange(height) / height)
    return np.dstack([down @ each.reshape(KNOTS, KNOTS) @ across.T for each in knots.T]).astype(np.float32)


def _knots(shares: np.ndarray) -> np.ndarray:
    """The weight of each knot at these shares of a side."""
    return np.exp(-((shares[:, None] * (KNOTS - 1) - np.arange(KNOTS)) ** 2) / 2)


def _bent(image: np.ndarray, bend: np.ndarray) -> np.ndarray:
    how = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
    return cv2.remap(image, bend, None, how, None, cv2.BORDER_REPLICATE)
