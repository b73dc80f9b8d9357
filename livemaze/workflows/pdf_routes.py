"""The overlay as strokes for a PDF, where it must be sharp at any zoom."""

import numpy as np

from livemaze.choices import Style
from livemaze.display import pen
from livemaze.display.captions import Caption
from livemaze.display.overlay import BAND_WIDTH, GOAL_RINGS, SHADE_OPACITY, SHADE_WIDTH, START_RINGS, Overlay
from livemaze.display.shapes import round_corners
from livemaze.maze import Maze
from livemaze.media.pdf_overlay import Stroke


def route_strokes(maze: Maze, style: Style, hint: int | None = None) -> list[Stroke]:
    overlay = Overlay.of(maze, hint)
    marks = [
        Stroke(end[None], 2 * share * overlay.mark_radius, colour)
        for end, rings in zip(overlay.ends, [START_RINGS, GOAL_RINGS], strict=False)
        for share, colour in rings
    ]
    rings = [Stroke(_as_xy(ring), width, colour) for ring, width, colour in overlay.rings()]
    return [*rings, *_way(overlay, style), *marks]


def caption_strokes(caption: Caption) -> list[Stroke]:
    words = Stroke(caption.left_middle[None], caption.size, pen.NIGHT, words=caption.words)
    return [Stroke(caption.plate, None, caption.colour), words]


def _way(overlay: Overlay, style: Style) -> list[Stroke]:
    corridor = overlay.corridor_width
    if style == "cells" and (tiles := overlay.tiles(SHADE_WIDTH * corridor)) is not None:
        return [Stroke(_as_xy(tile), None, pen.BLUE, SHADE_OPACITY) for tile in tiles]
    width, opacity = (BAND_WIDTH, SHADE_OPACITY) if style == "cells" else (overlay.line_width, 1)
    middles = (round_corners(piece, overlay.rounding * corridor).middle for piece in overlay.pieces(width))
    return [Stroke(_as_xy(middle), width * corridor, pen.BLUE, opacity) for middle in middles]


def _as_xy(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag])
