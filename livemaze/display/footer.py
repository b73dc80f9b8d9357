"""The strip under the window's picture: the status line and the hint line."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from livemaze.display import pen
from livemaze.display.status import Status
from livemaze.display.text import BOLD, label, text_width, write

Hints = tuple[tuple[str, str], ...]  # each key, and what it does

# In font sizes of the status line.
WIDTH, HEIGHT, HINT_SIZE = 60, 3.3, 0.75


@lru_cache(maxsize=4)
def footer(width: int, status: Status, hints: Hints) -> np.ndarray:
    """The strip. It rarely changes, so it is kept: do not draw on it."""
    size = max(round(width / WIDTH), 18)
    strip = np.full((round(HEIGHT * size), width, 3), pen.NIGHT, np.uint8)
    label(strip, status.text, (0, size // 6), size, status.colour)

    left, middle, whole = round(0.6 * size), round(2.5 * size), "".join(f"{k} {w}     " for k, w in hints)
    small = int(HINT_SIZE * size)
    small = min(small, small * (width - left) // text_width(whole, small))
    for key, what in hints:
        left = write(strip, key, left, middle, small, pen.WHITE, BOLD)
        left = write(strip, f" {what}    ", left, middle, small, pen.GREY)
    return strip
