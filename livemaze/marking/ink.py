"""What is on the page, and not on its blank."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import quantile
from livemaze.marking.blank import Blank
from livemaze.marking.creases import creases_in
from livemaze.marking.masks import dilated, spans_of
from livemaze.vision.raster import as_mask, disc, halve, negative, square

# Darkness, from 0 for the paper to 255:
FAINTEST = 20
RUBBED_OUT = (25, 34)  # the limit between that and a stroke: beside the faintest line, and the boldest
BLACK = 230  # of a scan's walls; a photo's are paler, and so is its line
BOLD_PRINT = 100  # nothing can be seen on it
OF_THE_LINE = 0.38  # between those, the limit is this share of the line's usual darkness
PALEST = 0.7  # of that black
DOUBT = 1.2  # the factor either side of the limit
# In pitches:
WIDEST_STROKE = 1.2  # anything wider is a shadow
WIDEST_BLUR = 0.2
SPECK = 0.12
WALL_EDGE_PX = 2
PAPER_DETAIL_PX = 14  # at least, across the widest stroke, where the paper's own shade is found


class Ink(NamedTuple):
    """0/1 maps in the blank's flat view."""

    sure: np.ndarray
    possible: np.ndarray  # with the strokes that may have been rubbed out
    blur_px: float  # so near to a wall, no stroke can be told from it


def against_paper(image: np.ndarray, widest: float) -> np.ndarray:
    """As if on white paper in even light. Whatever is wider than `widest` pixels counts as paper."""
    image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image
    halvings = int(np.log2(np.clip(widest / PAPER_DETAIL_PX, 1, min(image.shape[:2]))))
    small = cv2.blur(halve(image, halvings), (3, 3)) if halvings < 2 else halve(image, halvings)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, square(widest / 2**halvings))
    paper = cv2.resize(paper, None, fx=2**halvings, fy=2**halvings)
    below, right = np.subtract(image.shape[:2], paper.shape[:2]).tolist()
    return cv2.divide(image, cv2.copyMakeBorder(paper, 0, below, 0, right, cv2.BORDER_REPLICATE), scale=255)


def darkness_of(image: np.ndarray, pitch: float, is_negative: bool) -> np.ndarray:
    """In the channel that shows it most, so that any colour counts."""
    image = cv2.GaussianBlur(negative(image) if is_negative else image, (3, 3), 0.7)
    return 255 - reduce(cv2.min, cv2.split(against_paper(image, WIDEST_STROKE * pitch)))


def blackness_of(even: np.ndarray) -> np.ndarray:
    """In the channel that shows it least, which drops most coloured ink."""
    return 255 - reduce(cv2.max, cv2.split(even))


def wall_darkness(blank: Blank, darkness: np.ndarray) -> float:
    return quantile(darkness[blank.walls > 0], 0.7)


def find_ink(blank: Blank, darkness: np.ndarray) -> Ink:
    is_floor = (blank.room > WIDEST_BLUR * blank.corridor) & (blank.body > 0)
    grain = quantile(darkness[is_floor][::7], 0.3)
    contrast = np.clip(wall_darkness(blank, darkness) / BLACK, PALEST, 1)
    decoration = dilated(blank.printed * (blank.room > WALL_EDGE_PX), disc(5))
    darkness = cv2.subtract(darkness, cv2.add(decoration, grain))
    blur_px = _blur_of_walls(blank, darkness)
    darkness[(blank.room <= blur_px) | (decoration > BOLD_PRINT)] = 0
    usual = quantile(darkness[is_floor & (darkness > FAINTEST)], 0.7)
    limit = max(
        np.clip(OF_THE_LINE * usual, contrast * RUBBED_OUT[0], RUBBED_OUT[1]),
        DOUBT**2 * _ruling(blank, darkness),
    )
    darkness[creases_in(darkness > limit / DOUBT**2, blank) & (darkness < BOLD_PRINT)] = 0
    sure, possible = (_strokes(darkness, level, blank.pitch) for level in (limit * DOUBT, limit / DOUBT))
    return Ink(sure, possible, blur_px)


def _ruling(blank: Blank, darkness: np.ndarray) -> float:
    """The darkness of what lies all over the paper, in the maze and round it: lines, squares or dirt."""
    step = max(1, round(blank.pitch / 4))
    most = dilated(dilated(darkness, square(step + 1))[::step, ::step], square(5))
    is_within = blank.body[::step, ::step] > 0
    ruling = min(
        quantile(most[is_within], 0.2), quantile(most[dilated(as_mask(is_within), square(5)) == 0], 0.5)
    )
    return ruling if ruling < BOLD_PRINT else 0


def _blur_of_walls(blank: Blank, darkness: np.ndarray) -> float:
    """How many pixels beyond the blank's walls the scan's reach, by blur or by a photocopier's spread."""
    is_near = (blank.room > 0) & (blank.room < WIDEST_BLUR * blank.corridor + 2) & (blank.body > 0)
    rings = np.ceil(blank.room[is_near] - 0.5).astype(int)
    shares = np.bincount(rings, darkness[is_near] > FAINTEST) / np.bincount(rings).clip(1)
    return 1.5 + float(np.argmax(shares[1:] < shares[1:].min() + 0.15))


def _strokes(darkness: np.ndarray, level: float, pitch: float) -> np.ndarray:
    """Without specks, and with a crayon's grain closed."""
    pieces, spans = spans_of(cv2.morphologyEx(as_mask(darkness > level), cv2.MORPH_CLOSE, disc(3)))
    return as_mask((spans > max(4, SPECK * pitch))[pieces])
