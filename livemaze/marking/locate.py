"""Where a blank page lies in a scan: roughly by its features, and then patch by patch."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, area, distances, project
from livemaze.marking.ink import against_paper, blackness_of
from livemaze.vision.raster import enlarging, fitted_warp

# Of a glimpse:
GLIMPSE_PX = 480
PATCH_PX = 55  # it takes in several cells, since one corner is like another
STRAY_PX = 4  # how far bends usually take a point from its place on a flat page
SEARCHES_PX = (24, 16, 10)  # round by round, how far a patch looks for itself
FEATURES, PATCHES, FEWEST_MATCHES = 1500, 70, 8
DISTINCT = 0.9  # the most that the nearest descriptor's distance may be, against the next one's
ALIKE = 0.3  # the least correlation of a patch that is found; scribbles lower it


class Glimpse(NamedTuple):
    """A picture made small, with its features."""

    blackness: np.ndarray
    to_picture: np.ndarray
    points: np.ndarray
    descriptors: np.ndarray


class Match(NamedTuple):
    """In the pictures' own pixels."""

    here: np.ndarray  # points on the page,
    there: np.ndarray  # and the same in the scan
    to_scan: np.ndarray
    share: float  # of the scan, that the page takes up


def glimpse_of(image: np.ndarray) -> Glimpse:
    scale = max(image.shape[:2]) / GLIMPSE_PX
    width, height = (max(1, round(side / scale)) for side in image.shape[1::-1])
    small = against_paper(fitted_warp(image, enlarging(scale), (width, height)), PATCH_PX / 3)
    blackness = cv2.GaussianBlur(blackness_of(small), (0, 0), 1)
    finder = cv2.ORB.create(FEATURES, patchSize=PATCH_PX, edgeThreshold=PATCH_PX // 3, fastThreshold=10)
    points, descriptors = finder.detectAndCompute(blackness, None)
    return Glimpse(
        blackness, enlarging(scale), np.reshape([each.pt for each in points], (-1, 2)), descriptors
    )


def likeness(page: Glimpse, scan: Glimpse) -> tuple[int, np.ndarray]:
    """How many features agree on a rough transform from one glimpse to the other, and that transform."""
    if min(len(page.points), len(scan.points)) < FEWEST_MATCHES:
        return 0, np.eye(3)
    nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(page.descriptors, scan.descriptors, 2)
    distinct = sorted(
        (a for a, b in nearest if a.distance < DISTINCT * b.distance), key=lambda a: -a.distance
    )
    # Each place in the scan counts once, or a page shrunk to one spot would have the most support.
    pairs = {tuple(scan.points[a.trainIdx] // STRAY_PX): (a.queryIdx, a.trainIdx) for a in distinct}
    if len(pairs) < FEWEST_MATCHES:
        return 0, np.eye(3)
    here, there = np.array(list(pairs.values())).T
    rough, agree = cv2.estimateAffinePartial2D(
        page.points[here], scan.points[there], None, cv2.RANSAC, 3 * STRAY_PX
    )
    return (0, np.eye(3)) if rough is None else (int(agree.sum()), np.vstack([rough, [0, 0, 1]]))


def locate(page: Glimpse, scan: Glimpse, rough: np.ndarray) -> Match | None:
    spacing = math.sqrt(np.count_nonzero(page.blackness > 20) / PATCHES)
    corners = cv2.goodFeaturesToTrack(page.blackness, PATCHES, 0.05, max(spacing, PATCH_PX / 3))
    if corners is None:
        return None
    to_scan, size = rough, page.blackness.shape[::-1]
    for search in SEARCHES_PX:
        seen = cv2.warpPerspective(
            scan.blackness, to_scan, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        )
        found = [
            (xy, moved)
            for xy in corners.reshape(-1, 2)
            if (moved := _found(page.blackness, seen, xy, search)) is not None
        ]
        if len(found) < FEWEST_MATCHES:
            return None
        here, moved = np.swapaxes(found, 0, 1)
        there = project(moved, to_scan)
        if (to_scan := cv2.findHomography(here, there, cv2.RANSAC, STRAY_PX)[0]) is None:
            return None
    is_near = distances(project(here, to_scan), there) < 2 * STRAY_PX
    return Match(
        project(here[is_near], page.to_picture),
        project(there[is_near], scan.to_picture),
        scan.to_picture @ to_scan @ np.linalg.inv(page.to_picture),
        area(project(UNIT_SQUARE * size, to_scan)) / scan.blackness.size,
    )


def _found(page: np.ndarray, seen: np.ndarray, xy: np.ndarray, search: int) -> np.ndarray | None:
    patch = cv2.getRectSubPix(page, (PATCH_PX,) * 2, xy.tolist())
    window = cv2.getRectSubPix(seen, (PATCH_PX + 2 * search,) * 2, xy.tolist())
    _, alike, _, place = cv2.minMaxLoc(cv2.matchTemplate(window, patch, cv2.TM_CCOEFF_NORMED))
    return xy + place - search if alike > ALIKE else None
