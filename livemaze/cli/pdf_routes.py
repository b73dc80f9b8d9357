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
    diameter = 2 * overlay.mark_radius(maze.corridor_width)
    marks = [
        Stroke(end, share * diameter, colour)
        for end, rings in [(maze.route[:1], overlay.START_RINGS), (maze.route[-1:], overlay.GOAL_RINGS)]
        for share, colour in rings
    ]
    return [*_way(maze, style), *marks] if len(maze.route) > 1 else marks


def _way(maze: Maze, style: Style) -> list[Stroke]:
    route, corridor = pen.as_complex(maze.route), maze.corridor_width
    if style == "cells" and maze.cells and len(maze.cells) > 1:
        tiles = cell_tiles(route, maze.cells, overlay.SHADE_WIDTH * corridor)
        return [Stroke(_as_xy(tile), None, pen.BLUE, overlay.SHADE_OPACITY) for tile in tiles]
    middle = _as_xy(round_corners(route, overlay.rounding(maze) * corridor).middle)
    if style == "cells":
        return [Stroke(middle, overlay.BAND_WIDTH * corridor, pen.BLUE, overlay.SHADE_OPACITY)]
    return [Stroke(middle, overlay.LINE_WIDTH * corridor, pen.BLUE)]


def _as_xy(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points.real, points.imag])
