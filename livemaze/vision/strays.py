"""Ink that lies along the middle of a corridor, where no wall can: a child's line, a letter, a speck."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.ink import FIRM, PRESENT, WALL, Ink, corridor_width
from livemaze.vision.marks import Mark
from livemaze.vision.raster import as_mask, clearance, cut_out, outlines_of, quantile, square

# In pitches:
LEAST_LINE = 2.5  # the length of a child's line that cannot be taken for a loose piece of wall
LEAST_DARK_LINE = 6.0  # the same, if it has the walls' colour too
# In corridor widths:
SPECK, SMALL, SYMBOL = 0.25, 0.62, 1.15  # the greatest size of each
MID_CORRIDOR = ((0.5, 0.62), (0.9, 0.9))  # so much of a line in a corridor lies within so far of a wall
THICK_WALLS = 0.25
MOST_UNSPLIT = 2.3  # the width of a corridor that was measured with a line down its middle
SPLITS_MUCH = 0.1  # share of the maze that a line must run through to lower the measured width
LEAST_ELSEWHERE = 0.15  # share of the maze that is enough to measure it again
PALE = int(0.85 * WALL)
AS_THICK = (0.7, 1.5)  # walls' thicknesses
STANDS_OUT = 2.0  # times the ink of the third largest stray
CURLY = 1.9  # a letter's stroke, as a multiple of its size; a bent piece of wall has less


class Strays(NamedTuple):
    symbols: list[Mark]
    has_line: bool


class _Piece(NamedTuple):
    """One stretch of ink apart from the firm walls. The last three have a value for each of its pixels."""

    outline: np.ndarray
    window: tuple[slice, slice]
    patch: np.ndarray
    gaps: np.ndarray  # to the firm walls
    strengths: np.ndarray
    tints: np.ndarray

    @property
    def length(self) -> float:
        return cv2.arcLength(self.outline, True) / 2

    @property
    def mass(self) -> float:
        return float(self.strengths.sum())


def lift_strays(
    walls: np.ndarray, joined: np.ndarray, tinted: np.ndarray, inside: np.ndarray, ink: Ink
) -> Strays:
    """Erases strays from `walls`. `joined` is the ink that is of a piece with the outer wall."""
    firm = as_mask(joined & as_mask(walls > FIRM) > tinted)
    beside_firm = cv2.dilate(firm, square(5))
    loose = as_mask(as_mask(walls > PRESENT) > beside_firm)
    room = cache(lambda: clearance(firm))
    unsplit = cache(lambda: min(corridor_width(room(), inside), MOST_UNSPLIT * ink.corridor))

    def is_line(piece: _Piece) -> bool:
        unlike_walls = piece.tints.mean() > 0.5 or quantile(piece.strengths, 0.8) < PALE
        if piece.length <= (LEAST_LINE if unlike_walls else LEAST_DARK_LINE) * ink.pitch:
            return False
        corridor = unsplit() if unlike_walls and len(piece.gaps) < cv2.countNonZero(firm) else ink.corridor
        if piece.length * ink.pitch > SPLITS_MUCH * cv2.countNonZero(inside):
            corridor = max(corridor, _corridor_elsewhere(piece, walls, inside))
        return all(quantile(piece.gaps, share) < most * corridor for share, most in MID_CORRIDOR)

    lines, scraps = [], []
    for outline in outlines_of(loose):
        window, patch = cut_out(outline, loose, spare=2)
        on = patch > 0
        piece = _Piece(outline, window, patch, *(layer[window][on] for layer in (room(), walls, tinted)))
        if max(cv2.minAreaRect(outline)[1]) + 1 > SYMBOL * ink.corridor:
            lines += [piece] if is_line(piece) else []
        elif not joined[window][on].any() and _is_scrap(piece, ink):
            scraps.append(piece)

    # Noise leaves specks of every size, and a crayon line tinted scraps. The symbols stand out from them.
    least = STANDS_OUT * sorted([0, 0, 0, *(piece.mass for piece in scraps)])[-3]
    scraps = _without_blocks(scraps, ink)
    standing_out = [piece for piece in scraps if piece.mass > least and not (lines and piece.tints.any())]
    symbols = [symbol for piece in standing_out if (symbol := _as_symbol(piece, ink))]
    for piece in lines + scraps:
        walls[piece.window][cv2.dilate(piece.patch, square(5)) > beside_firm[piece.window]] = 0
    return Strays(symbols, bool(lines))


def _is_solid(piece: _Piece) -> bool:
    return len(piece.gaps) > 0.5 * (max(cv2.minAreaRect(piece.outline)[1]) + 1) ** 2


def _is_scrap(piece: _Piece, ink: Ink) -> bool:
    """A loose piece of wall is one stroke, straight or bent. A dot is solid and a letter is curly."""
    width, span = sorted(cv2.minAreaRect(piece.outline)[1])
    is_curly = piece.length > CURLY * span + ink.thickness and span + 1 < ink.corridor
    is_small = span + 1 < (1.4 * SPECK if span > 2.5 * width else SMALL) * ink.corridor
    return piece.gaps.min() < MID_CORRIDOR[0][1] * ink.corridor and (_is_solid(piece) or is_curly or is_small)


def _without_blocks(scraps: list[_Piece], ink: Ink) -> list[_Piece]:
    """Among thick walls, a loose block looks like a dot. But it is one of many, or as thick as a wall."""
    if ink.thickness < THICK_WALLS * ink.corridor:
        return scraps
    in_walls_ink = [not piece.tints.any() and piece.strengths.max() > PALE for piece in scraps]
    thicknesses = np.array([2 * clearance(1 - piece.patch).max() for piece in scraps]) / ink.thickness
    is_block = thicknesses * in_walls_ink > AS_THICK[0]
    if is_block.sum() <= 2:
        is_block &= (thicknesses < AS_THICK[1]) & np.array(list(map(_is_solid, scraps)), bool)
    return [piece for piece, kept in zip(scraps, is_block, strict=True) if not kept]


def _as_symbol(piece: _Piece, ink: Ink) -> Mark | None:
    centre, sides, _ = cv2.minAreaRect(piece.outline)
    is_plain = piece.strengths.max() > FIRM or (_is_solid(piece) and piece.tints.any())
    return (
        Mark(np.array(centre), max(sides) / 2) if is_plain and max(sides) + 1 > SPECK * ink.corridor else None
    )


def _corridor_elsewhere(piece: _Piece, walls: np.ndarray, inside: np.ndarray) -> float:
    """The width of the corridors that a piece does not run through, or 0 if they are too few."""
    own = cv2.drawContours(np.zeros_like(inside), [piece.outline], 0, (1,))
    elsewhere = inside & as_mask(clearance(own) > quantile(piece.gaps, 0.9))
    if cv2.countNonZero(elsewhere) < LEAST_ELSEWHERE * cv2.countNonZero(inside):
        return 0
    return corridor_width(clearance(as_mask(walls > WALL // 2)), elsewhere)
