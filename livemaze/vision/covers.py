"""What lies on a maze and hides it: fingers, notes, pens and glints."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.ink import Ink
from livemaze.vision.raster import (
    as_mask,
    clearance,
    disc,
    labelled,
    shares_of,
    square,
)
from livemaze.vision.segment import Layers
from livemaze.vision.warp import View

COVERED, SURELY_COVERED = 0.4, 0.8  # between these probabilities, a cover must also differ from the floor:
UNLIKE_FLOOR = 0.2  # by this share of the walls' contrast
MAY_BE_COVERED = 0.27
BURNT_OUT = 248  # the level of a glint, where less makes a cover
# In pitches:
SHADOW = 0.45  # by which a cover is widened
WIDEST_BAND = 0.7
LEAST_COVER = 0.3  # the width of the thinnest thing that can hide a wall


def find_covers(
    view: View, layers: Layers, ink: Ink, inside: np.ndarray, pitch: float
) -> tuple[np.ndarray, np.ndarray]:
    """What is covered, and what may be: to the network, any wide room may be a scrap of paper."""
    is_near = cv2.dilate(inside, square(4 * pitch)) > 0
    likely: np.ndarray = cv2.morphologyEx(
        as_mask((layers.covered > np.maximum(COVERED, layers.sign)) & is_near),
        cv2.MORPH_OPEN,
        disc(LEAST_COVER * pitch),
    )
    pieces = labelled(likely)
    ys, xs = np.nonzero(likely & inside & (layers.wall < 0.5))
    count, labels = pieces.max() + 1, pieces[ys, xs]
    towards, aside = ink.at(np.column_stack([xs, ys]))
    shows = (np.abs(towards) + aside > UNLIKE_FLOOR) | (layers.covered[ys, xs] > SURELY_COVERED)
    is_cover = np.bincount(labels, shows, count) >= np.bincount(labels, minlength=count) / 3
    if likely.any():  # what fits between the walls and meets none, such as a highlighter's band, hides none
        may_hide = (clearance(layers.wall > 0.5) < 1.5) | (clearance(likely == 0) > WIDEST_BAND * pitch / 2)
        is_cover &= shares_of(pieces, may_hide) > 0
    hidden = likely & is_cover[pieces]
    if ink.paper_level < BURNT_OUT - 20:  # a glint washes out more than the network marks
        burnt: np.ndarray = cv2.morphologyEx(
            cv2.inRange(view.image, np.full(3, BURNT_OUT), np.full(3, 255)), cv2.MORPH_OPEN, disc(pitch / 2)
        )
        pieces = labelled(burnt)
        hidden |= shares_of(pieces, inside * (np.maximum(layers.sign, layers.wall) < 0.5))[pieces] > 0.5
    hidden = cv2.dilate(hidden, square(SHADOW * pitch))
    blank = as_mask((layers.covered > MAY_BE_COVERED) & (inside > hidden) & (layers.sign < 0.5))
    return hidden, cv2.morphologyEx(blank, cv2.MORPH_OPEN, disc(2 * LEAST_COVER * pitch))
