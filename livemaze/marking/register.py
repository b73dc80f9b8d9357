"""Lay a blank over a scan: the page by its features, and then each maze's walls, however the paper bends."""

from __future__ import annotations

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, area, distances, project
from livemaze.marking.blank import Blank
from livemaze.marking.ink import against_paper, blackness_of, darkness_of
from livemaze.vision.raster import enlarging, fitted_warp, sample

FEATURE_SIDE_PX, PATCH_PX = 480, 55  # a feature takes in several cells, since one corner is like another
FEATURES, FEWEST_MATCHES = 1500, 10
RIVAL_MATCH = 0.85  # the most that the nearest descriptor's distance may be, against the next one's
PAGE_STRAY = 0.008  # of the page's side: how far its bends may take a feature from a flat page's place
BENT_STRAY = 3  # times that, for a feature that shows such a bend
EDGE_POINTS = 900
KNOTS = 7  # along each side of a maze, between which the paper bends smoothly
FEATURE_STIFFNESS = 2
ROUNDS = ((0.4, 1), (0.3, 0.3), (0.2, 0.1), (0.1, 0.03), (0.05, 0.03))  # the reach in pitches, and stiffness


class Features(NamedTuple):
    points: np.ndarray  # (n, 2) x, y in the picture's own pixels
    descriptors: np.ndarray
    size_wh: tuple[int, ...]


class Match(NamedTuple):
    here: np.ndarray  # the features that agree: on the page,
    there: np.ndarray  # and in the scan
    to_scan: np.ndarray
    share: float  # of the scan, that the page takes up


class Registered(NamedTuple):
    """A maze in a scan, as seen in its blank's flat view."""

    darkness: np.ndarray
    to_scan: np.ndarray  # homography
    bend: np.ndarray  # x, y to add before it, at each pixel

    def place(self, points: np.ndarray) -> np.ndarray:
        return project(points + sample(self.bend, points), self.to_scan)


def features_of(image: np.ndarray) -> Features:
    scale = max(image.shape[:2]) / FEATURE_SIDE_PX
    width, height = (max(1, round(side / scale)) for side in image.shape[1::-1])
    small = blackness_of(against_paper(fitted_warp(image, enlarging(scale), (width, height)), PATCH_PX / 3))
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
    stray = PAGE_STRAY * max(scan.size_wh)
    to_scan, agree = cv2.findHomography(here, there, cv2.RANSAC, stray, None, 5000)
    if to_scan is None or agree.sum() < FEWEST_MATCHES:
        return None
    is_near = distances(project(here, to_scan), there) < BENT_STRAY * stray
    share = area(project(UNIT_SQUARE * page.size_wh, to_scan)) / math.prod(scan.size_wh)
    return Match(here[is_near], there[is_near], to_scan, share)


def register(blank: Blank, scan: np.ndarray, found: Match) -> Registered:
    """The features give the bends roughly. Then each edge of the print looks for itself, ever nearer by."""
    to_scan = found.to_scan @ blank.to_page
    image = fitted_warp(scan, to_scan, blank.size_wh)
    here, there = (
        project(found.here, np.linalg.inv(blank.to_page)),
        project(found.there, np.linalg.inv(to_scan)),
    )
    is_within = ((here > 0) & (here < blank.size_wh)).all(axis=1)
    here, moves = here[is_within], (there - here)[is_within]
    both_ways = np.tile(np.eye(2), (len(here), 1))
    rough = _basis(here.repeat(2, axis=0), blank.size_wh)
    knots = _fitted(
        rough, both_ways, moves.ravel(), np.zeros((KNOTS**2, 2)), blank.pitch / 2, FEATURE_STIFFNESS
    )

    points, normals = _edges(blank)
    basis, darkness = _basis(points, blank.size_wh), darkness_of(image, blank.pitch, blank.is_negative)
    for reach, stiffness in ROUNDS:
        moved, offsets = basis @ knots, np.arange(-(most := int(reach * blank.pitch) + 3), most + 1)
        profiles = sample(darkness, points + moved + offsets[:, None, None] * normals).astype(float)
        rises = (profiles[2:] - profiles[:-2]) * np.exp(-((offsets[1:-1, None] / most) ** 2))
        shifts = offsets[1:-1][rises.argmax(axis=0)] + (moved * normals).sum(axis=1)
        knots = _fitted(basis, normals, shifts, knots, most / 2, stiffness)

    across, down = (_weights(np.arange(side) / side).astype(np.float32) for side in blank.size_wh)
    bend = np.dstack([down @ each.reshape(KNOTS, KNOTS) @ across.T for each in knots.T.astype(np.float32)])
    how = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
    return Registered(cv2.remap(darkness, bend, None, how, None, cv2.BORDER_REPLICATE), to_scan, bend)


def _edges(blank: Blank) -> tuple[np.ndarray, np.ndarray]:
    """Points on the edges of the walls, and the unit vector into the wall at each."""
    outlines = cv2.findContours(blank.walls, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    points = np.vstack(outlines).reshape(-1, 2)
    points = points[:: 1 + len(points) // EDGE_POINTS].astype(float)
    smooth = cv2.GaussianBlur(255 * blank.walls, (5, 5), 1)
    slopes = np.column_stack(
        [1.0 * sample(smooth, points + way) - sample(smooth, points - way) for way in np.eye(2)]
    )
    normals = slopes / np.linalg.norm(slopes, axis=1, keepdims=True).clip(1)
    return points - normals / 2, normals


def _fitted(
    basis: np.ndarray, ways: np.ndarray, shifts: np.ndarray, knots: np.ndarray, stray: float, stiffness: float
) -> np.ndarray:
    """The knots of a smooth bend that moves most points by their `shifts` along their `ways`."""
    rows = (basis[:, :, None] * ways[:, None]).reshape(len(basis), knots.size)
    prior = stiffness * np.kron(_bending(), np.eye(2))
    for limit in (stray, stray / 2):
        weighted = rows.T / (1 + ((shifts - rows @ knots.ravel()) / limit) ** 2) ** 2
        knots = np.linalg.solve(weighted @ rows + prior, weighted @ shifts).reshape(-1, 2)
    return knots


@cache
def _bending() -> np.ndarray:
    """The cost of the knots' shifts: much for a curve, and a little for any shift at all."""
    curves = np.diff(same := np.eye(KNOTS), 2, axis=0)
    return np.kron(curves.T @ curves, same) + np.kron(same, curves.T @ curves) + 0.01 * np.eye(KNOTS**2)


def _basis(points: np.ndarray, size_wh: tuple[int, int]) -> np.ndarray:
    across, down = map(_weights, (points / size_wh).T)
    return (down[:, :, None] * across[:, None]).reshape(len(points), KNOTS**2)


def _weights(shares: np.ndarray) -> np.ndarray:
    """Of each knot, at these shares of a side."""
    weights = np.exp(-((shares[:, None] * (KNOTS - 1) - np.arange(KNOTS)) ** 2))
    return weights / weights.sum(axis=1, keepdims=True)
