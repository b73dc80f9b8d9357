"""Ways of telling ink from paper in a whole picture, before anything is known of the maze."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.raster import as_mask, halve, square

THICKEST_WALL = 0.11  # of the picture's short side
NOISE_LEVELS = 7  # grey levels
MAT_BRIGHTNESS = 0.6  # share of the paper's brightness below which a wide dark area is a mat


class Look(NamedTuple):
    boldness: float = 0.33  # share of the darkest ink nearby; ruled lines and show-through are fainter
    nearby: float = THICKEST_WALL  # of the picture's short side
    faintest: float = 0.12  # darkness as a share of the paper's brightness
    light_ink: bool = False
    on_mat: bool = False  # the rim of a dark surround counts as ink: it may hide the outer wall
    pen_gap: float = 0  # of the picture's short side; gaps this wide are bridged
    least_winding: float = 0  # of a region that it proposes


PRINTED = Look()
ON_MAT = Look(on_mat=True)
LIGHT = Look(nearby=0, light_ink=True)  # the page round a dark panel far outshines its ink
BY_HAND = Look(boldness=0.6, pen_gap=0.012)
FAINT = Look(nearby=0.03, faintest=0.04, least_winding=4)  # hairlines, partly in glare or deep shadow
LOOKS = (PRINTED, ON_MAT, LIGHT, BY_HAND, FAINT)


def find_ink(grey: np.ndarray, look: Look) -> np.ndarray:
    """A 0/1 mask. Paper is what is left when strokes are closed over, so a shadow is no ink."""
    grey = cv2.GaussianBlur(cv2.bitwise_not(grey) if look.light_ink else grey, (3, 3), 0.6)
    reach = square(THICKEST_WALL * min(grey.shape) / 4)
    # Without the padding, light that falls off towards the picture's edge would pass for ink.
    pad = len(reach)
    brightest = cv2.dilate(np.pad(halve(cv2.dilate(grey, square(3)), 2), pad, "edge"), reach)
    paper = cv2.erode(brightest, reach)
    if look.on_mat:
        paper = cv2.max(paper, cv2.convertScaleAbs(brightest, alpha=MAT_BRIGHTNESS / (1 - look.faintest)))
    paper = paper[pad:-pad, pad:-pad]
    darkest = cv2.erode(halve(cv2.erode(grey, square(3)), 2), square(look.nearby * min(grey.shape) / 4))
    brightness = cv2.bitwise_not(paper) if look.light_ink else paper
    level = cv2.min(
        cv2.subtract(paper, cv2.convertScaleAbs(brightness, alpha=look.faintest, beta=NOISE_LEVELS)),
        cv2.addWeighted(paper, 1 - look.boldness, darkest, look.boldness, 0),
    )
    ink = as_mask(grey < cv2.resize(level, grey.shape[::-1]))
    return cv2.dilate(ink, square(look.pen_gap * min(grey.shape) + 1)) if look.pen_gap else ink
