"""The stages of reading a maze, side by side."""

from __future__ import annotations

import numpy as np

from livemaze.display.overlay import draw
from livemaze.maze import Maze


def explain(picture: np.ndarray, mazes: list[Maze]) -> np.ndarray:
    """A new BGR picture of the stages, for `solve --explain`. `picture` has no route drawn on it yet."""
    return draw(picture.copy(), mazes)
