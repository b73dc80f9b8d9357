"""Arrows outside a maze that point in through its outer wall, or out."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.ink import FIRM, PRESENT, Ink
from livemaze.vision.raster import as_mask, distances, filled, outlines_of, quantile, sample, square

# In pitches:
ARROW_GAP = 3.0  # the most between an arrow and the wall
ARROW_LENGTH = (0.45, 6.0)
STROKE_GAP = 0.3  # the most between the strokes of one arrow
BESIDE_WALL = 0.3  # where the ground that the maze stands on is looked at
SYMMETRY = 0.6  # the least share of an arrow that its mirror image covers
THICKEST_SHAFT = 0.5  # of the head's width
SAME_PAPER = 0.8  # the least ratio of brightness
SAME_CHROMA = 0.04  # the greatest difference, as a share of that brightness
MISFIT, ROUGH_MISFIT = 0.135, 0.19  # of the head's width, on average


class Arrow(NamedTuple):
    wall_xy: np.ndarray  # where it meets the outer wall
    points_in: bool
    misfit: float


def find_arrows(ink: Ink, outline: np.ndarray, pitch: float) -> list[Arrow]:
    within = filled(ink.mat.shape, outline)
    outside = as_mask(
        as_mask(ink.strength > PRESENT) > (cv2.dilate(within, square(ink.thickness + 3)) | ink.mat)
    )
    gathered = cv2.dilate(outside, square(STROKE_GAP * pitch + 1))
    shapes = outlines_of(gathered)
    if not shapes:
        return []
    wall = np.concatenate(outlines_of(within, every_point=True))
    near = filled(within.shape, outline, ARROW_GAP * pitch)
    arrows = []
    for shape in shapes:
        x, y, width, height = cv2.boundingRect(shape)
        if not ARROW_LENGTH[0] < max(width, height) / pitch - STROKE_GAP < ARROW_LENGTH[1]:
            continue
        if not near[shape[:, 1], shape[:, 0]].any() or min(width, height) < (STROKE_GAP + 0.2) * pitch:
            continue
        own = filled((height, width), shape - (x, y)) & outside[y : y + height, x : x + width]
        points = np.argwhere(own)[:, ::-1] + (x, y)
        gaps = distances(wall, points.mean(axis=0))
        wall_xy = wall[gaps <= gaps.min() + 0.5].mean(axis=0)
        is_bold = quantile(ink.strength[points[:, 1], points[:, 0]], 0.8) > FIRM
        if (
            is_bold
            and _is_on_sheet(ink, shape, wall_xy, pitch)
            and distances(points, wall_xy).min() < ARROW_GAP * pitch
        ):
            arrows.append(Arrow(wall_xy, *_as_arrow(points, wall_xy)))
    # Arrows come in pairs, so one plain arrow speaks for a rough one.
    arrows.sort(key=lambda arrow: arrow.misfit)
    plain = [arrow for arrow in arrows if arrow.misfit < MISFIT]
    return [arrow for arrow in arrows[:2] if arrow.misfit < ROUGH_MISFIT] if len(plain) == 1 else plain


def _is_on_sheet(ink: Ink, rim: np.ndarray, wall_xy: np.ndarray, pitch: float) -> bool:
    """Clutter beyond the sheet's edge has a ground of another brightness or colour than the maze has."""
    ground = sample(ink.paper, np.linspace(wall_xy, rim, 4))
    beside_wall = wall_xy + (rim - wall_xy) * (BESIDE_WALL * pitch / distances(rim, wall_xy).clip(1))[:, None]
    here, there = (np.median(sample(ink.tints.chroma, xy / 2), axis=0) for xy in (beside_wall, rim))
    return bool(ground.min() > SAME_PAPER * ground.max() and distances(here, there) < SAME_CHROMA)


def _as_arrow(points: np.ndarray, target: np.ndarray) -> tuple[bool, float]:
    """Whether the shape points towards the target rather than away, and how unlike an arrow it is."""
    offsets = points - points.mean(axis=0)
    bearing = np.arctan2(*(target - points.mean(axis=0))[::-1])
    views = [_turned(offsets, bearing + turn) for turn in np.radians([0, -12, 12, -24, 24])]
    shape = max(views, key=_symmetry)
    if _symmetry(shape) < SYMMETRY or len(shape) < 6 or not 0.25 < shape.shape[1] / len(shape) < 1.6:
        return False, np.inf
    widths = (shape * (np.abs(np.arange(shape.shape[1]) - shape.shape[1] // 2) + 0.5)).max(axis=1)
    towards, away = _misfit(widths), _misfit(widths[::-1])
    return bool(towards < away), min(towards, away)


def _misfit(widths: np.ndarray) -> float:
    """How far widths from tail to tip are from an even shaft, or none, and then a head that tapers."""
    widths, errors = widths / widths.max(), []
    for barbs in {0, *(len(widths) * np.arange(0.25, 0.86, 0.05)).astype(int)}:
        shaft = min(THICKEST_SHAFT, quantile(widths[:barbs], 0.5))
        for tip in (0.1, 0.4) if barbs else (0.1,):  # a pen rounds the tip
            model = np.concatenate([np.full(barbs, shaft), np.linspace(1, tip, len(widths) - barbs)])
            errors.append(np.abs(widths - model).mean() * (1 if barbs else 2.2))
    return min(errors)


def _turned(offsets: np.ndarray, bearing: float) -> np.ndarray:
    """The shape as a mask whose rows run along the bearing, with its axis in the middle column."""
    cos, sin = np.cos(bearing), np.sin(bearing)
    along, across = (offsets @ [[cos, -sin], [sin, cos]]).round().astype(int).T
    half = np.abs(across).max()
    shape = np.zeros((np.ptp(along) + 1, 2 * half + 1), np.uint8)
    shape[along - along.min(), across + half] = 1
    return cv2.morphologyEx(shape, cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8))


def _symmetry(shape: np.ndarray) -> float:
    mirrored = cv2.dilate(shape[:, ::-1], square(max(3, 0.15 * shape.shape[1])))
    return float((shape & mirrored).sum() / max(1, shape.sum()))
