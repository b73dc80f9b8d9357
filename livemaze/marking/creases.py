"""Folds in the paper and a scanner's streaks, which would pass for a line through every wall."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from livemaze.geometry import resampled, runs_round
from livemaze.marking.blank import Blank, drawn
from livemaze.marking.masks import dilated
from livemaze.vision.raster import as_mask, at_pixels, disc

# Of the view's longer side:
WIDEST, BOW = 0.015, 0.012
INSET_PX = 2
UNBROKEN = 0.93  # the share of it that is marked or lies under a wall
SEEN = 0.5  # the share that is marked
MOST_ENDS = 40  # more are the ruling of the paper


def creases_in(is_marked: np.ndarray, blank: Blank) -> np.ndarray:
    """A mask of the thin marks that run straight through the whole view, and out of it at both ends."""
    side, (right, bottom) = max(blank.size_wh), np.subtract(blank.size_wh, INSET_PX + 1)
    rim = resampled(
        np.array([[right, INSET_PX], [right, bottom], [INSET_PX, bottom], [INSET_PX] * 2, [right, INSET_PX]]),
        1,
    )
    ends = [
        rim[run[len(run) // 2]] for run in runs_round(at_pixels(is_marked, rim)) if len(run) < WIDEST * side
    ]
    lines = [np.array(pair) for pair in combinations(ends[:MOST_ENDS], 2)]
    lines = [each for each in lines if at_pixels(blank.body, each.mean(axis=0))]
    if lines:
        marked, walled = (dilated(each, disc(2 * BOW * side)) for each in (as_mask(is_marked), blank.walls))
        shares = (
            [at_pixels(each, resampled(line, 2)).mean() for each in (marked | walled, marked)]
            for line in lines
        )
        lines = [
            line
            for line, share in zip(lines, shares, strict=True)
            if np.greater(share, (UNBROKEN, SEEN)).all()
        ]
    return drawn(lines, 2 * BOW * side, blank.size_wh) > 0
