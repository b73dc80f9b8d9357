"""Whether the walls on the page are the blank's."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import normals, resampled
from livemaze.marking.blank import Blank
from livemaze.marking.ink import wall_darkness
from livemaze.marking.masks import dilated, spans_of
from livemaze.vision.raster import at_pixels, square

FADED, BOLD = 0.35, 0.7  # of the walls' usual darkness
FAINTEST_WALL = 40  # darkness
LONGEST_FLAW = 0.5  # pitches
PINCHED, LONG_PINCH = 0.64, 3  # corridor widths, for so many pitches of the route
ALONG_GATE = np.linspace(0.1, 0.9, 13)
BESIDE_GATE = 0.3  # pitches


def lacks_wall(blank: Blank, darkness: np.ndarray) -> bool:
    usual = wall_darkness(blank, darkness)
    is_faded = (dilated(darkness, square(5)) < FADED * usual) & (
        blank.printed > BOLD * wall_darkness(blank, blank.printed)
    )
    spans = spans_of(blank.walls & is_faded)[1]
    return usual < FAINTEST_WALL or bool((spans > LONGEST_FLAW * blank.pitch).any())


def along_gates(gates: np.ndarray) -> np.ndarray:
    """(k, gates, 2) points, from post to post."""
    return gates[:, 0] + ALONG_GATE[:, None, None] * (gates[:, 1] - gates[:, 0])


def barred_gates(blank: Blank, darkness: np.ndarray) -> np.ndarray:
    """The middles of the corridors that a thin, bold stroke shuts from post to post."""
    points = along_gates(blank.gates)
    aside = BESIDE_GATE * blank.pitch * normals(points[-1] - points[0])
    is_bold = dilated(darkness, square(3)) > BOLD * wall_darkness(blank, darkness)
    before, on, after = (at_pixels(is_bold, points + way * aside).mean(axis=0) for way in (-1, 0, 1))
    return blank.gates[(on == 1) & (before < BOLD) & (after < BOLD)].mean(axis=1)


def misread_places(blank: Blank, darkness: np.ndarray) -> np.ndarray:
    """Where a redrawn blank seems to lack a wall that the line hid, or to have the line for a wall."""
    if len(blank.gates):
        return barred_gates(blank, darkness)
    points = resampled(blank.nodes[blank.way(blank.start, blank.goal)], blank.pitch / 4)
    widest = dilated(blank.room, square(blank.pitch / 6))
    widths = cv2.blur(2 * at_pixels(widest, points)[:, None], (1, 4 * LONG_PINCH + 1)).ravel()
    return points[widths < PINCHED * blank.corridor]
