"""Lay a maze's blank over the scan, wall upon wall, however the paper bends."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import project
from livemaze.marking.blank import Blank
from livemaze.marking.ink import darkness_of
from livemaze.marking.locate import Match
from livemaze.vision.raster import fitted_warp, sample

EDGE_POINTS = 900
KNOTS = 7  # along each side of a maze, between which the paper bends smoothly
PATCH_STIFFNESS = 1
PATCH_STRAYS = (2, 0.6)  # pitches; in each round, a patch that is farther from the fit loses its say
ROUNDS = ((0.4, 1), (0.3, 0.3), (0.2, 0.1), (0.1, 0.03), (0.05, 0.03))  # the reach in pitches, and stiffness


class Registered(NamedTuple):
    """A maze in a scan, as seen in its blank's flat view."""

    darkness: np.ndarray
    to_scan: np.ndarray  # homography
    bend: np.ndarray  # x, y to add before it, at each pixel

    def place(self, points: np.ndarray) -> np.ndarray:
        return project(points + sample(self.bend, points), self.to_scan)


def register(blank: Blank, scan: np.ndarray, found: Match) -> Registered:
    """The page's patches give the bends roughly. Then each wall's edge looks for itself, ever nearer."""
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
    knots = np.zeros((KNOTS**2, 2))
    for stray in PATCH_STRAYS:
        knots = _fitted(rough, both_ways, moves.ravel(), knots, stray * blank.pitch, PATCH_STIFFNESS)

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
