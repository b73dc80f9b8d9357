"""A grid maze on a page that a test can mark cell by cell, and plain photographs of sheets."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import default_rng

from livemaze import solve
from simulation.camera import VGA, Room, View
from simulation.grids import GridMaze, neighbours
from simulation.sheets import BLACK, WHITE, Sheet, shortest_way
from simulation.stills import Still

PITCH, MARGIN = 50, 2.5  # in pixels; in cells
BLUE, ORANGE = (210, 90, 20), (20, 130, 245)


def grid_maze(seed=1, rows=11, cols=11, wall=0.14):
    return GridMaze.random(default_rng(seed), rows, cols, wall)


def with_loops(maze, seed, count):
    cells = np.ndindex(maze.rows, maze.cols)
    walls = [(a, b) for a in cells for b in neighbours(a, maze.rows, maze.cols) if a < b]
    walls = [pair for pair in map(frozenset, walls) if pair not in maze.passages]
    removed = {walls[i] for i in default_rng(seed).choice(len(walls), count, replace=False)}
    return replace(maze, passages=maze.passages | removed)


def photo(sheet, size=VGA, **pose):
    view = View(size, sheet.box, **{"fill": 0.7, "tilt": (8, -10), "roll": 4, "k1": -0.04, **pose})
    return Still("photo", sheet, view, Room(default_rng(1), size, 0.2))


def assert_right_or_refused(picture, cells, **options):
    (maze,) = solve(picture, **options)
    assert maze.cells == cells or maze.status in ("unreadable", "no_ends")


class Page:
    """Places are (row, column) and may be fractions. `doors` are the cells just outside the openings."""

    def __init__(self, maze=None, doors=(), ground=WHITE):
        self.maze = maze = maze or grid_maze()
        shape = (np.add([maze.rows, maze.cols], 2 * MARGIN) * PITCH).astype(int)
        self.image = np.full((*shape, 3), ground, np.uint8)
        self.box = (*self.xy((-0.5, -0.5)), *self.xy((maze.rows - 0.5, maze.cols - 0.5)))
        self.patch((-0.5, -0.5), (maze.rows - 0.5, maze.cols - 0.5), WHITE)
        gaps = maze.passages | {frozenset((door, maze.inside(door))) for door in doors}
        for row, col in np.ndindex(maze.rows, maze.cols):
            for down, right in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                if frozenset({(row, col), (row + down, col + right)}) not in gaps:
                    middle, half = np.array([row + down / 2, col + right / 2]), np.abs([right, down]) / 2
                    self.patch(middle - half - maze.wall / 2, middle + half + maze.wall / 2, BLACK)

    def xy(self, place):
        return ((np.array(place)[..., ::-1] + MARGIN + 0.5) * PITCH).round().astype(int).tolist()

    def way(self, start, goal):
        return shortest_way(self.maze.passages, start, goal)

    def patch(self, corner, opposite, colour):
        cv2.rectangle(self.image, self.xy(corner), self.xy(opposite), colour, cv2.FILLED)
        return self

    def dot(self, place, colour, radius=0.3):
        cv2.circle(self.image, self.xy(place), round(radius * PITCH), colour, cv2.FILLED, cv2.LINE_AA)
        return self

    def line(self, places, colour, width):
        cv2.polylines(
            self.image, [np.array(self.xy(places))], False, colour, round(width * PITCH), cv2.LINE_AA
        )
        return self

    def arrow(self, tail, tip):
        cv2.arrowedLine(self.image, self.xy(tail), self.xy(tip), BLACK, 5, cv2.LINE_AA, tipLength=0.4)
        return self

    def write(self, text, left_foot, scale=1.0):
        cv2.putText(
            self.image, text, self.xy(left_foot), cv2.FONT_HERSHEY_SIMPLEX, scale, BLACK, 2, cv2.LINE_AA
        )
        return self

    def photo(self, **pose):
        return photo(Sheet(self.image, self.box, ()), **pose)

    def pictures(self):
        """A scan and a photograph."""
        return self.image, self.photo().shoot()
