"""Worksheets that a child has drawn on, with the verdict that each line deserves."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from simulation.camera import HD
from simulation.grids import Cell, neighbours
from simulation.hazards import Page, small_maze, tint
from simulation.sheets import shortest_way
from simulation.stills import Still, staged

STATUSES = ("finished", "unfinished", "crosses_wall", "finished", "crosses_wall", "unfinished", None)
POINTS_PER_CELL = 4


class Marked(NamedTuple):
    still: Still
    status: str | None  # None if nothing is drawn
    at: np.ndarray  # on the sheet: where the line stops or crosses
    pitch: float


def marked_pages(seed: int, count: int) -> Iterator[Marked]:
    for i in range(count):
        rng, status = default_rng([seed, i, 24]), STATUSES[i % len(STATUSES)]
        while not (walked := _walk(page := Page(small_maze(rng, 7, 16), i), status, rng)):
            pass
        walk, at = walked
        if status:
            _draw(page, walk, status != "unfinished", rng)
        yield Marked(staged(f"{i:03}-{status}", page.sheet, rng, HD, 0.1), status, page.at(at), page.pitch)


def _walk(page: Page, status: str | None, rng: Generator) -> tuple[list[Cell], np.ndarray] | None:
    """None if the line is to cross a wall, and none along the way leads on to the goal."""
    maze, way = page.maze, page.maze.solution()
    at = np.array(way[-1])
    if status == "unfinished":
        way = way[: rng.integers(3, len(way) - 3)]
        at = np.array(way[-1])
    elif status == "crosses_wall":
        order = rng.permutation(len(way) - 3)
        pairs = ((way[n], cell) for n in order for cell in neighbours(way[n], maze.rows, maze.cols))
        crossings = (
            pair
            for pair in pairs
            if frozenset(pair) not in maze.passages
            and not set(way[: way.index(pair[0]) + 1]) & set(shortest_way(maze.passages, pair[1], way[-1]))
        )
        if not (crossing := next(crossings, None)):
            return None
        here, there = crossing
        way, at = (
            way[: way.index(here) + 1] + shortest_way(maze.passages, there, way[-1]),
            np.add(here, there) / 2,
        )
    walk = []
    for number, cell in enumerate(way):
        walk.append(cell)
        if rng.random() < 0.06 and number < len(way) - 5:  # into a side turning, and back
            aside = shortest_way(maze.passages, cell, tuple(rng.integers(maze.rows, size=2).tolist()))[:4]
            walk += [] if set(aside[1:]) & set(way) else aside[1:] + aside[-2::-1]
    return walk, at


def _draw(page: Page, walk: list[Cell], leaves: bool, rng: Generator) -> None:
    """It wobbles, cuts corners, and now and then lifts off the paper."""
    points = [page.beyond(0, 0.2), *(page.at(cell + rng.uniform(-0.17, 0.17, 2)) for cell in walk)]
    points = np.array(points + [page.beyond(1, 0.2)] * leaves)
    along = np.linspace(0, len(points) - 1, POINTS_PER_CELL * len(points))
    line = np.column_stack([np.interp(along, range(len(points)), each) for each in points.T])
    line = cv2.blur(line, (1, int(rng.choice([1, 3, 5]))), borderType=cv2.BORDER_REPLICATE)
    tools = [((110, 110, 110), 0.04), ((150, 50, 20), 0.04), (tint(rng), 0.14)]  # pencil, pen and crayon
    colour, width = tools[rng.integers(3)]
    lifts = np.sort(rng.choice(len(walk), rng.integers(3), replace=False) + 1) * POINTS_PER_CELL
    for stroke in np.split(line, lifts):
        if len(stroke) > 1:
            page.line(stroke, colour, width)
