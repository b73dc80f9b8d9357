"""Printed mazes on a square lattice, with thin walls or blocks."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from livemaze.printing.carving import carve
from simulation.sheets import CRAYONS, GREEN, RED, Sheet, shortest_way

Cell = tuple[int, int]
Passages = set[frozenset[Cell]]

REACH = 0.78  # of a cell's pitch: a taut route passes, the smallest cut through a wall does not


def neighbours(cell: Cell, rows: int, cols: int) -> list[Cell]:
    r, c = cell
    around = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
    return [(y, x) for y, x in around if 0 <= y < rows and 0 <= x < cols]


@dataclass(frozen=True)
class GridMaze:
    rows: int
    cols: int
    passages: Passages
    doors: tuple[Cell, Cell]  # the cells just outside the two openings
    wall: float  # thickness as a share of the pitch; 0.5 is a block maze
    dots: bool = False  # a closed border, with a green and a red dot in the end cells

    @staticmethod
    def random(rng: Generator, rows: int, cols: int, wall: float, dots: bool = False) -> GridMaze:
        if rng.random() < 0.6:
            doors = (-1, int(rng.integers(cols))), (rows, int(rng.integers(cols)))
        else:
            doors = (int(rng.integers(rows)), -1), (int(rng.integers(rows)), cols)
        winding = rng.choice([1.0, 0.9, 0.5])  # from long corridors to short stubs
        passages = carve(rng, (0, 0), lambda cell: neighbours(cell, rows, cols), winding)
        return GridMaze(rows, cols, passages, doors, wall, dots)

    def inside(self, door: Cell) -> Cell:
        return min(max(door[0], 0), self.rows - 1), min(max(door[1], 0), self.cols - 1)

    def solution(self) -> list[Cell]:
        return shortest_way(self.passages, *map(self.inside, self.doors))

    def blocked(self) -> GridMaze:
        """The same maze with one more wall, halfway along its route."""
        cells = self.solution()
        cut = frozenset(cells[len(cells) // 2 - 1 : len(cells) // 2 + 1])
        return GridMaze(self.rows, self.cols, self.passages - {cut}, self.doors, self.wall)

    def with_shortcut(self) -> GridMaze:
        """The same maze less the wall whose removal shortens the route most."""
        order = {cell: i for i, cell in enumerate(self.solution())}
        pairs = [(a, b) for a in order for b in neighbours(a, self.rows, self.cols) if b in order]
        best = frozenset(max(pairs, key=lambda pair: order[pair[1]] - order[pair[0]]))
        return GridMaze(self.rows, self.cols, self.passages | {best}, self.doors, self.wall)

    def sheet(self) -> Sheet:
        pitch = max(12, 1300 // max(self.rows, self.cols))
        thick = max(2, round(pitch * self.wall))
        image = np.zeros((self.rows * pitch + thick, self.cols * pitch + thick, 3), np.uint8)
        doors = set() if self.dots else {frozenset((d, self.inside(d))) for d in self.doors}
        for pair in self.passages | doors:
            (top, left), (bottom, right) = sorted(pair)
            ys = slice(max(0, top * pitch + thick), (bottom + 1) * pitch)
            xs = slice(max(0, left * pitch + thick), (right + 1) * pitch)
            image[ys, xs] = 255

        def centre(cell: Cell) -> np.ndarray:
            return np.array(cell[::-1]) * pitch + (pitch + thick - 1) / 2

        if self.dots:
            for door, colour in zip(self.doors, (GREEN, RED), strict=True):
                at = centre(self.inside(door)).round().astype(int).tolist()
                cv2.circle(image, at, round((pitch - thick) * 0.36), colour, -1, cv2.LINE_AA)
        points = [centre(cell) for cell in self.solution()]
        if points and not self.dots:
            first, last = (centre(door) for door in self.doors)
            points = [(first + points[0]) / 2, *points, (last + points[-1]) / 2]
        routes = (np.c_[points, np.full(len(points), REACH * pitch)],) if points else ()
        return Sheet(image, (0, 0, image.shape[1], image.shape[0]), routes)


def pencilled(maze: GridMaze, rng: Generator) -> Sheet:
    """A child's attempt, in pencil or crayon: from the entrance along the corridors to some cell."""
    sheet = maze.sheet()
    pitch = sheet.routes[0][0, 2] / REACH
    stop = int(rng.integers(maze.rows)), int(rng.integers(maze.cols))
    cells = np.array(replace(maze, doors=(maze.doors[0], stop)).solution())[:, ::-1]
    first_centre = (len(sheet.image) - (maze.rows - 1) * pitch) / 2
    line = first_centre + pitch * (cells + rng.uniform(-0.14, 0.14, cells.shape))
    colour = CRAYONS[rng.integers(4)]
    cv2.polylines(sheet.image, [line.astype(np.int32)], False, colour, round(pitch * 0.08), cv2.LINE_AA)
    return sheet
