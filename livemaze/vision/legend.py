"""What a sign says: a word for the start or the goal, or an arrow's heading. A second network reads it."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, middle_row
from livemaze.vision.raster import fitted_warp
from livemaze.vision.segment import run_network

CROP_SIZE = (64, 32)
OBLONG = 1.4  # the ratio of its sides from which a sign is read along its length
SPARE = 0.15  # of a sign's height, all round it
LIKELIER_MIRRORED = 0.5  # by which a mirror must raise the probability of both a start and a goal word
FAINTEST_INK = 6  # grey levels


class Legend(NamedTuple):
    """Probabilities, and a unit vector."""

    start: float
    goal: float
    arrow: float
    heading: np.ndarray


def frame_sign(outline: np.ndarray) -> np.ndarray:
    """The corners of a box round a sign, clockwise, with a long side first."""
    points = outline.astype(np.float32)
    middle, (width, height), degrees = cv2.minAreaRect(points)
    if max(width, height) < OBLONG * min(width, height):
        middle, (width, height), degrees = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0), 0
    elif width < height:
        width, height, degrees = height, width, degrees + 90
    size = np.array([width, height]) + 2 * SPARE * height + 1
    offsets = ((UNIT_SQUARE - 0.5) * size) @ [1, 1j] * np.exp(1j * np.radians(degrees))
    return middle + np.c_[offsets.real, offsets.imag]


def ink_of(crop: np.ndarray) -> np.ndarray:
    """How far each pixel's colour is from the paper's, whichever is the darker."""
    paper = middle_row(np.vstack([crop[0], crop[-1], crop[:, 0], crop[:, -1]]))
    ink = np.linalg.norm(crop - paper, axis=2).astype(np.float32)
    return (ink - ink.mean()) / (ink.std() + FAINTEST_INK)


def crop_sign(image: np.ndarray, corners: np.ndarray) -> np.ndarray:
    to_image = cv2.getPerspectiveTransform(
        (UNIT_SQUARE * CROP_SIZE - 0.5).astype(np.float32), corners.astype(np.float32)
    )
    return fitted_warp(image, to_image, CROP_SIZE)


def read_legends(crops: list[np.ndarray], frames: list[np.ndarray]) -> list[Legend]:
    """Those of one sheet, which may be seen in a mirror. Headings are in the pixels of `frames`."""
    if not crops:
        return []
    inks = np.stack([ink_of(crop) for crop in crops])
    ways = np.stack([inks, inks[:, ::-1, ::-1], inks[:, :, ::-1], inks[:, ::-1]])
    said = run_network("signs", ways.reshape(-1, 1, *inks.shape[1:])).reshape(2, 2, len(crops), -1)
    plain, mirrored = said[..., 1:3].mean(axis=1)
    words = mirrored if mirrored.max(axis=0).min() > plain.max(axis=0).min() + LIKELIER_MIRRORED else plain
    alongs = np.array([corners[1] - corners[0] for corners in frames]) @ [1, 1j]
    headings = (said[0, 0, :, 4:] - said[0, 1, :, 4:]) @ [0.5, 0.5j] * alongs / abs(alongs)
    return [
        Legend(float(start), float(goal), float(arrow), np.array([heading.real, heading.imag]))
        for (start, goal), arrow, heading in zip(words, said[0, :, :, 3].mean(axis=0), headings, strict=True)
    ]
