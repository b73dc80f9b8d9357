"""The strip under the window's picture: the status line and the hint line."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from livemaze.display import pen
from livemaze.display.status import Status
from livemaze.display.text import BOLD, label, size_to_fit, write

Hints = tuple[tuple[str, str], ...]  # each key, and what it does

# In font sizes of the status line.
WIDTH, HEIGHT, HINT_SIZE = 56, 3.3, 0.8
LEAST_FONT_PX = 18


def footer_height(width: int) -> int:
    return round(HEIGHT * _font_size(width))


@lru_cache(maxsize=4)
def footer(width: int, status: Status, hints: Hints) -> np.ndarray:
    """The strip. It rarely changes, so it is kept: do not draw on it."""
    size = _font_size(width)
    strip = np.full((footer_height(width), width, 3), pen.NIGHT, np.uint8)
    label(strip, status.text, (0, size // 6), size, status.colour)

    left, middle, whole = round(0.6 * size), round(2.5 * size), "".join(f"{k} {w}     " for k, w in hints)
    small = size_to_fit(whole, round(HINT_SIZE * size), width - left)
    for key, what in hints:
        left = write(strip, key, left, middle, small, pen.WHITE, BOLD)
        left = write(strip, f" {what}    ", left, middle, small, pen.GREY)
    return strip


def _font_size(width: int) -> int:
    return max(round(width / WIDTH), LEAST_FONT_PX)
