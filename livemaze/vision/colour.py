"""Colour that neither the paper nor the walls have: marks, crayon, fingers."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.raster import as_mask, filled, halve, quantile, square
from livemaze.vision.view import View

LEAST_TINT = 0.085  # chroma as a share of the paper's brightness
TINT_OVER_NOISE = 5.0  # times the median tint in the maze
MANY_COLOURED = 0.3  # share of the walls that is tinted, past which tints are the walls' own
OUTER_WALL = 0.2  # pitches in from the hull
LEAST_SAMPLES, MOST_SAMPLES = 40, 3000  # pixels that give a colour
FRINGE = 0.35  # share of a vivid tint that is only its blur, beside it
SURROUND = 0.35  # share of the band round a maze that has one tint, if that is a background
THINNEST_GROUND = 0.25  # pitches
SAME_HUE = 0.93  # cosine
_TO_CHROMA = np.array([[-0.081, -0.419, 0.5], [0.5, -0.331, -0.169]], np.float32)  # BGR to Cr and Cb


class Tints(NamedTuple):
    chroma: np.ndarray  # (h / 2, w / 2, 2): redness and blueness beyond any mix of paper and wall
    tinted: np.ndarray  # (h / 2, w / 2) 0/1
    of_walls: np.ndarray | None  # (h, w) darkness that stands in for colour, if walls have many
    ground: np.ndarray | None = None  # (h / 2, w / 2) 0/1: a coloured background that the maze stands on


def find_tints(view: View, paper: np.ndarray, dark: np.ndarray, inside: np.ndarray) -> Tints:
    if view.light_ink:  # it is the ink that shows how bright the light is
        paper = np.full_like(paper, quantile(view.image[::4, ::4].max(axis=2)[inside[::4, ::4] > 0], 0.98))
    # Dark places are left dim, or their noise would pass for colour.
    brightness = np.maximum(halve(paper), 1 + 0.6 * cv2.mean(paper, inside)[0], dtype=np.float32)
    chroma = cv2.transform(halve(view.image).astype(np.float32), _TO_CHROMA)
    chroma = cv2.divide(chroma, cv2.merge([brightness, brightness]))
    darkness, within = halve(dark).astype(np.float32), inside[::2, ::2] > 0
    picked = _some_of(within)
    on_paper = picked[darkness.flat[picked] <= quantile(darkness.flat[picked], 0.3)]
    is_wall = darkness >= 0.6 * quantile(darkness.flat[picked], 0.97)
    on_walls = picked[is_wall.flat[picked]]
    # Crayon may rival the walls in length, but it keeps off the outer one.
    rim = within > filled(within.shape, view.hull / 2, -OUTER_WALL * view.pitch / 2)
    on_outer_wall = _some_of(rim & is_wall) if np.count_nonzero(rim & is_wall) > LEAST_SAMPLES else on_walls
    chromas = chroma.reshape(-1, 2)
    of_paper = _median(chromas[on_paper])
    of_wall = min(
        (_median(chromas[where]) for where in (on_walls, on_outer_wall)),
        key=lambda each: np.hypot(*(each - of_paper)),
    )
    per_darkness = (of_wall - of_paper) / max(1.0, quantile(darkness.flat[on_walls], 0.5))
    mixed = cv2.merge([darkness * slope + base for slope, base in zip(per_darkness, of_paper, strict=True)])
    beyond = cv2.GaussianBlur(chroma - mixed, (3, 3), 0)
    amount = cv2.magnitude(*cv2.split(beyond))
    least = max(LEAST_TINT, TINT_OVER_NOISE * quantile(amount.flat[on_paper], 0.3))
    tinted = (amount > least) & (amount > FRINGE * cv2.dilate(amount, square(5)))
    if min(tinted.flat[where].mean() for where in (on_walls, on_outer_wall)) > MANY_COLOURED:
        vividness = cv2.magnitude(*cv2.split(chroma - of_paper))
        of_walls = cv2.resize(cv2.convertScaleAbs(vividness, alpha=2 * 255), dark.shape[::-1])
        return Tints(beyond, np.zeros(tinted.shape, np.uint8), of_walls)
    band = (filled(tinted.shape, view.hull / 2, view.pitch / 4) > 0) & ~within
    if (around := beyond[band & tinted]).size > 2 * SURROUND * band.sum():
        hue = _median(around)
        has_hue = cv2.transform(beyond, hue[None]) >= SAME_HUE * np.hypot(*hue) * amount
        ground = cv2.morphologyEx(
            as_mask(tinted & has_hue), cv2.MORPH_OPEN, square(THINNEST_GROUND * view.pitch / 2)
        )
        return Tints(beyond, as_mask(tinted & ~has_hue), None, ground)
    return Tints(beyond, as_mask(tinted), None)


def _some_of(where: np.ndarray) -> np.ndarray:
    """Flat indices, spread evenly over a mask."""
    indices = np.flatnonzero(where)
    return indices[:: 1 + len(indices) // MOST_SAMPLES]


def _median(chroma: np.ndarray) -> np.ndarray:
    return np.array([quantile(channel, 0.5) for channel in chroma.T], np.float32)
