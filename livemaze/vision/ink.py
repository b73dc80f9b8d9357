"""How much ink lies at each pixel of a view, with the lighting taken out, and how wide walls are."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.colour import Tints, find_tints
from livemaze.vision.looks import MAT_BRIGHTNESS
from livemaze.vision.raster import (
    as_dark_ink,
    as_mask,
    clearance,
    filled,
    halve,
    odd,
    quantile,
    share_in_two,
    square,
    to_grey,
)
from livemaze.vision.view import View

WALL = 160  # the strength of a typical wall; paper is 0
PRESENT = int(0.33 * WALL)  # ink that may be a wall
FIRM = int(0.65 * WALL)  # ink that is no pencil line
WIDEST_STROKE = 1.5  # pitches; anything dark and wider is shadow
FAINTEST_WALL = 0.1  # darkness as a share of the paper's brightness
LEAST_CONTRAST = 12  # levels of the best colour channel between walls and paper; less is noise
SMOOTHING_PX = 0.6  # any more spreads thin walls
LEAST_JOINED = 0.4  # share of the paper in its two largest parts; a table's or a QR code's is in small ones
MOST_INK = 0.64  # share of a maze's area; with more, the walls are what is left
MAT_THICKNESS = 2.5  # walls' thicknesses; ink outside the maze that is thicker is a mat
BLOCKS = 0.43  # solidity; walls as thick as corridors give a half
LEVEL_REACH = 3.0  # pitches over which glare and blur change a wall's darkness


class Ink(NamedTuple):
    """Lengths are in the view's pixels."""

    strength: np.ndarray  # uint8, WALL on a typical wall
    paper: np.ndarray  # uint8 brightness that each pixel would have without ink
    mat: np.ndarray  # 0/1: the rim of a dark surround, which is in `strength` too
    tints: Tints
    thickness: float
    corridor: float
    solidity: float  # share of the maze's area that its ink would cover if it were sharp

    @property
    def pitch(self) -> float:
        return self.thickness + self.corridor

    @property
    def is_blocks(self) -> bool:
        return self.solidity > BLOCKS


def measure_ink(view: View) -> Ink | None:
    """None if the view holds no strokes on paper."""
    grey = as_dark_ink(cv2.GaussianBlur(to_grey(view.image), (3, 3), SMOOTHING_PX), view.light_ink)
    stroke = square(WIDEST_STROKE * view.pitch)
    if (beyond := view.beyond_picture()) is not None:  # a scan is often cropped flush with the outer wall
        cv2.copyTo(cv2.dilate(grey, stroke), beyond, grey)
    brightest = cv2.dilate(cv2.blur(grey, (3, 3)), stroke)
    paper = cv2.erode(brightest, stroke)
    dark = cv2.bitwise_not(cv2.divide(grey, paper, scale=255))
    inside = filled(grey.shape, view.hull)
    tints = find_tints(view, paper, dark, inside)
    if tints.of_walls is not None:
        dark = cv2.max(dark, tints.of_walls)
    strength = _relative_to_walls(dark, inside, view.pitch)
    if strength is None or _contrast(view.image, strength, inside) < LEAST_CONTRAST:
        return None
    inked = as_mask(strength > WALL // 2)
    area = cv2.countNonZero(inked & inside)
    if not 0 < area < MOST_INK * cv2.countNonZero(inside):
        return None
    parts = cv2.connectedComponents(as_mask(inside > as_mask(strength > 0.7 * WALL)), connectivity=4)[1]
    if share_in_two(parts[::3, ::3][parts[::3, ::3] > 0]) < LEAST_JOINED:
        return None
    edge = cv2.countNonZero(cv2.morphologyEx(inked, cv2.MORPH_GRADIENT, square(3)) & inside) / 2
    thickness = 2 * area / edge
    mat = _find_mat(
        paper < cv2.convertScaleAbs(brightest, alpha=MAT_BRIGHTNESS), inked, inside, thickness, view.pitch
    )
    strength = cv2.max(strength, mat * np.uint8(WALL))
    if beyond is not None:
        for layer in (strength, mat, tints.tinted):
            step = len(beyond) // len(layer)
            layer *= 1 - beyond[::step, ::step]
    solidity = cv2.mean(dark, inside)[0] / _percentile(dark, inside & inked, 0.98)
    if tints.tinted.any():  # a crayon line would split the corridors
        untinted = as_mask(inked > cv2.resize(cv2.dilate(tints.tinted, square(3)), inked.shape[::-1]))
        inked = untinted if 2 * cv2.countNonZero(untinted & inside) > area else inked
    corridor = corridor_width(clearance(inked | mat), inside)
    return Ink(strength, paper, mat, tints, thickness, corridor, solidity)


def _find_mat(
    is_dim: np.ndarray, inked: np.ndarray, inside: np.ndarray, thickness: float, pitch: float
) -> np.ndarray:
    """Dark ground outside the maze: too wide to be closed over as a stroke, or far thicker than a wall."""
    mat = as_mask(is_dim > inside)
    mat |= cv2.morphologyEx(as_mask(inked > inside), cv2.MORPH_OPEN, square(MAT_THICKNESS * thickness + 2))
    if mat.any():  # lettering on a mat breaks it up
        bridged = cv2.morphologyEx(halve(mat, 2), cv2.MORPH_CLOSE, square(pitch))
        mat |= as_mask(cv2.resize(bridged, mat.shape[::-1]) & inked > inside)
    return mat


def _contrast(image: np.ndarray, strength: np.ndarray, inside: np.ndarray) -> float:
    image, is_wall, inside = image[::7], as_mask(strength[::7] > WALL // 2), inside[::7]
    wall, paper = (cv2.mean(image, where & inside) for where in (is_wall, 1 - is_wall))
    return float(np.abs(np.subtract(wall, paper)).max())


def _percentile(image: np.ndarray, where: np.ndarray, share: float) -> float:
    counts = np.cumsum(cv2.calcHist([image[::3]], [0], where[::3], [256], [0, 256]))
    return float(np.searchsorted(counts, share * counts[-1]))


def _relative_to_walls(dark: np.ndarray, inside: np.ndarray, pitch: float) -> np.ndarray | None:
    """Darkness scaled so that paper is 0 and the crest of a nearby wall is WALL."""
    dark = cv2.subtract(dark, np.array([_percentile(dark, inside, 0.25)]))
    across = cv2.min(cv2.dilate(dark, np.ones((1, 5), np.uint8)), cv2.dilate(dark, np.ones((5, 1), np.uint8)))
    crests = as_mask(dark >= across) & inside
    typical = _percentile(dark, inside, 0.985)
    for _ in range(3):
        on_walls = crests & as_mask(dark > int(0.35 * typical))
        typical = _percentile(dark, on_walls, 0.5)
    if typical < 255 * FAINTEST_WALL:
        return None
    # A heavy outer wall must not make the hairlines beside it look faint.
    capped = cv2.min(dark, min(255.0, 1.1 * typical)) * on_walls
    window = (odd(LEVEL_REACH * pitch / 4),) * 2
    total, weight = (cv2.blur(halve(each, 2).astype(np.float32), window) for each in (capped, on_walls * 255))
    level = (total + typical / 255) / (weight + 1) * 255
    return cv2.divide(dark, cv2.resize(level.astype(np.uint8), dark.shape[::-1]), scale=WALL)


def corridor_width(room: np.ndarray, inside: np.ndarray) -> float:
    """The width that most of the paper between the walls has, given each pixel's room."""
    middles = room[(room >= cv2.dilate(room, square(3))) & (inside > 0) & (room > 0)]
    usual = quantile(middles, 0.75)
    # Rooms and the bays of a shaped outline are left out; wide corridors count for more than pen gaps.
    middles = np.sort(middles[middles <= 2 * usual])
    if not middles.size:
        return 1.0
    weights = np.cumsum(middles)
    return float(2 * middles[np.searchsorted(weights, 0.45 * weights[-1])])
