"""A flat picture of a grid maze with its true Maze value, so that drawing is tested without reading."""

import cv2
import numpy as np

from livemaze.maze import Maze, Stages, Trail
from livemaze.solving.graph import Graph
from livemaze.solving.search import search_steps
from simulation.grids import GridMaze


class KnownMaze:
    def __init__(self, side=10, pitch=30, seed=1, margin=40):
        self.grid = GridMaze.random(np.random.default_rng(seed), side, side, wall=0.15)
        sheet, self.pitch = self.grid.sheet(), pitch
        size = round(pitch * (side + 0.15))
        drawing = cv2.resize(sheet.image, (size, size), interpolation=cv2.INTER_AREA)
        self.picture = cv2.copyMakeBorder(drawing, *[margin] * 4, cv2.BORDER_CONSTANT, value=(255, 255, 255))
        route = (sheet.routes[0][:, :2] + 0.5) * size / len(sheet.image) - 0.5 + margin
        outline = margin + size * np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
        cells = self.grid.solution()
        self.maze = Maze("solved", route, outline, (side, side), cells, None, None, 0.85 * pitch, self)
        self._first_centre = route[1] - pitch * np.array(cells[0][::-1])
        self._nodes = self.centre(np.array(list(np.ndindex(side, side))))
        self._links = np.array([[r * side + c for r, c in pair] for pair in self.grid.passages])

    def centre(self, cell):
        return self._first_centre + self.pitch * np.asarray(cell)[..., ::-1]

    def hints(self):
        """Stretches of five points, which is all that drawing needs of them."""
        route = self.maze.route
        return [route[first : first + 6] for first in range(0, len(route) - 1, 5)]

    def trail(self, search):
        ends = [row * self.grid.cols + column for row, column in (self.maze.cells[0], self.maze.cells[-1])]
        steps, retreats = search_steps(Graph.from_links(self._nodes, self._links), *ends, search)
        return Trail(self._nodes[steps], retreats)

    def stages(self):
        ways = self._nodes[self._links]
        return Stages(self.picture, 255 - self.picture[..., 0], ways[1:], ways[:0], ways[:1])


def coloured(picture, colour, within=12):
    """Where a BGR picture has this colour."""
    return (np.abs(picture.astype(int) - colour) <= within).all(axis=-1)


def middle_of(mask):
    """The mean x, y of a mask's pixels."""
    return np.argwhere(mask).mean(axis=0)[::-1]
