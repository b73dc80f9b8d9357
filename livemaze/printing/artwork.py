"""What goes on a printed page: a maze or a chessboard, as lines and filled shapes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.printing.carving import Puzzle, make_puzzle
from livemaze.printing.layouts import round_layout, square_layout

WALL_WIDTH = 0.14  # of a corridor: bold enough for a webcam, with room left for a crayon
FEWEST_RINGS = 2


class Artwork(NamedTuple):
    """In cells, with y downwards. The page scales it to fit."""

    lines: list[np.ndarray]  # each (n, 2) x, y
    line_width: float | None  # None fills them instead
    caption: str


def fresh_puzzle(rows: int, columns: int, seed: int, *, round_: bool = False) -> Puzzle:
    """A maze from top to bottom. A round one is as many corridors across as the shorter side."""
    rng = np.random.default_rng(seed)
    if round_:
        rings = max(FEWEST_RINGS, min(rows, columns) // 2 - 1)
        top = np.array([-0.5, -rings - 1])
        return make_puzzle(rng, round_layout(rings), top, -top)
    return make_puzzle(rng, square_layout(rows, columns), np.array([0.5, 0]), np.array([columns - 0.5, rows]))


def maze_artwork(rows: int, columns: int, seed: int, *, round_: bool = False) -> Artwork:
    """The caption is the command that prints the same maze again."""
    caption = f"livemaze print --size {rows}x{columns}{' --shape round' * round_} --seed {seed}"
    return Artwork(fresh_puzzle(rows, columns, seed, round_=round_).walls(), WALL_WIDTH, caption)


def chessboard_artwork(across: int, down: int) -> Artwork:
    """A board with this many inner corners."""
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    black = [square + place for place in np.ndindex(across + 1, down + 1) if sum(place) % 2 == 0]
    return Artwork(black, None, f"livemaze calibrate --board {across}x{down}")
