"""The overlay as strokes for a PDF, where it must be sharp at any zoom."""

import numpy as np

from livemaze.choices import Style
from livemaze.display import overlay, pen
from livemaze.display.shapes import cell_tiles, round_corners
from livemaze.maze import Maze
from livemaze.media.pdf import Stroke


def route_strokes(maze: Maze, style: Style) -> list[Stroke]:
    if not len(maze.route):
        return []
    shown = overlay.Overlay.of(maze)
    diameter = 2 * shown.mark_radius
    marks = [
        Stroke(end, share * diameter, colour)
        for end, rings in [(maze.route[:1], overlay.START_RINGS), (maze.route[-1:], overlay.GOAL_RINGS)]
        for share, colour in rings
    ]
    return [*_way(shown, style), *marks] if len(maze.route) > 1 else marks


def _way(shown: overlay.Overlay, style: Style) -> list[Stroke]:
    route, corridor = pen.as_complex(shown.line), shown.corridor_width
    if style == "cells" and shown.cells and len(shown.cells) > 1:
        tiles = cell_tiles(route, shown.cells, overlay.SHADE_WIDTH * corridor)
        return [Stroke(_as_xy(tile), None, pen.BLUE, overlay.SHADE_OPACITY) for tile in tiles]
    middle = _as_xy(round_corners(route, shown.rounding * corridor).middle)
    if style == "cells":
        return [Stroke(middle, overlay.BAND_WIDTH * corridor, pen.BLUE, overlay.SHADE_OPACITY)]
    return [Stroke(middle, shown.line_width * corridor, pen.BLUE)]


def _as_xy(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag])
