"""The status line: what was found, or what to do about it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.display import pen
from livemaze.display.text import label
from livemaze.maze import Maze

NOTHING_IN_VIEW = "No maze in view. Show all of one, in good light."


class Status(NamedTuple):
    text: str
    colour: pen.Colour = pen.BLUE


def status_of(mazes: list[Maze]) -> Status:
    if not mazes:
        return Status(NOTHING_IN_VIEW, pen.GREY)
    unsolved = [maze for maze in mazes if maze.status != "solved"]
    if not unsolved:
        return Status(_solved(mazes[0]) if len(mazes) == 1 else f"Solved {len(mazes)} mazes", pen.GREEN)
    reason = unsolved[0].reason or "No route."
    if len(mazes) > 1:
        reason = f"Solved {len(mazes) - len(unsolved)} of {len(mazes)} mazes. {reason}"
    return Status(reason, pen.RED if unsolved[0].status == "no_route" else pen.AMBER)


def draw_status(picture: np.ndarray, status: Status) -> np.ndarray:
    """Put the status in the bottom left corner of a BGR picture, in place."""
    height, width = picture.shape[:2]
    size = max(12, round(min(width, 1.8 * height) / 58))
    label(picture, status.text, (size // 2, height - round(2.3 * size)), size, status.colour)
    return picture


def _solved(maze: Maze) -> str:
    if not (maze.grid and maze.cells):
        return "Solved"
    return f"Solved: {maze.grid[0]} x {maze.grid[1]} maze, {len(maze.cells):,} cells from start to goal"
