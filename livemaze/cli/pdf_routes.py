"""The overlay as strokes for a PDF, where it must be sharp at any zoom."""

import numpy as np

from livemaze.choices import Style
from livemaze.display import overlay, pen
from livemaze.display.shapes import round_corners
from livemaze.maze import Maze
from livemaze.media.pdf import Stroke

MARK_RIM = 0.22  # the white share of a mark's radius
BULLSEYE = 0.26


def route_strokes(maze: Maze, style: Style) -> list[Stroke]:
    if not len(maze.route):
        return []
    corridor, start, goal = maze.corridor_width, maze.route[:1], maze.route[-1:]
    if style == "cells" or len(maze.route) < 2:
        line = Stroke(maze.route, overlay.SHADE_WIDTH * corridor, pen.BLUE, overlay.SHADE_OPACITY)
    else:
        middle = round_corners(pen.as_complex(maze.route), corridor).middle
        line = Stroke(np.column_stack([middle.real, middle.imag]), overlay.LINE_WIDTH * corridor, pen.BLUE)
    mark = 2 * max(overlay.MARK_RADIUS * corridor, overlay.LEAST_MARK_RADIUS_PX)
    return [
        line,
        Stroke(start, mark, pen.WHITE),
        Stroke(start, mark * (1 - MARK_RIM), pen.GREEN),
        Stroke(goal, mark, pen.WHITE),
        Stroke(goal, mark * (1 - MARK_RIM), pen.RED),
        Stroke(goal, mark * BULLSEYE, pen.WHITE),
    ]
