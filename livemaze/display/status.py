"""The status line, which says what was found or what to do, and the list of keys under it."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from livemaze.display import pen
from livemaze.display.overlay import ATTEMPT_COLOURS
from livemaze.maze import Maze

NOTHING_IN_VIEW = "No maze in view. Show all of one, in good light."
ATTEMPT_WORDS = {
    "finished": "The line gets through",
    "unfinished": "The line stops in the ring",
    "crosses_wall": "The line crosses a wall in the ring",
    "unclear": "The line is hard to follow in the ring",
}

# In font sizes of the status line.
LABEL_HEIGHT, FOOTER_WIDTH, FOOTER_HEIGHT, KEYS_SIZE = 1.8, 56, 3.3, 0.8
LEAST_FONT_PX = 18

Keys = tuple[tuple[str, str], ...]  # each key, and what it does


class Status(NamedTuple):
    text: str
    colour: pen.Colour = pen.BLUE


def status_of(mazes: list[Maze]) -> Status:
    if not mazes:
        return Status(NOTHING_IN_VIEW, pen.GREY)
    if attempts := [maze.attempt for maze in mazes if maze.attempt]:
        attempt = next((attempt for attempt in attempts if attempt.status != "finished"), attempts[0])
        return Status(ATTEMPT_WORDS[attempt.status], ATTEMPT_COLOURS[attempt.status])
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
    _label(picture, status.text, (size // 2, height - round(2.3 * size)), size, status.colour)
    return picture


def footer_height(width: int) -> int:
    return round(FOOTER_HEIGHT * _font_size(width))


@lru_cache(maxsize=4)
def footer(width: int, status: Status, keys: Keys) -> np.ndarray:
    """The strip under the window's picture. It rarely changes, so it is kept: do not draw on it."""
    size = _font_size(width)
    strip = np.full((footer_height(width), width, 3), pen.NIGHT, np.uint8)
    _label(strip, status.text, (0, size // 6), size, status.colour)

    left, middle, whole = round(0.6 * size), round(2.5 * size), "".join(f"{k} {w}     " for k, w in keys)
    small = pen.size_to_fit(whole, round(KEYS_SIZE * size), width - left)
    for key, what in keys:
        left = pen.write(strip, key, left, middle, small, pen.WHITE, pen.BOLD)
        left = pen.write(strip, f" {what}    ", left, middle, small, pen.GREY)
    return strip


def _font_size(width: int) -> int:
    return max(round(width / FOOTER_WIDTH), LEAST_FONT_PX)


def _label(picture: np.ndarray, text: str, corner_xy: tuple[int, int], size: int, dot: pen.Colour) -> None:
    """A coloured dot and a line of text on a dark plate. The text shrinks if it would not fit."""
    text = pen.encodable(text)
    (left, top), radius = corner_xy, LABEL_HEIGHT * size / 2
    text_left, middle = round(left + 2 * radius), round(top + radius)
    room = picture.shape[1] - text_left - radius - left
    fitted = pen.size_to_fit(text, size, room)
    first, last = complex(left + radius, middle), complex(text_left + pen.text_width(text, fitted), middle)
    pen.stroke(picture, np.array([first, last]), pen.NIGHT, 2 * radius)
    pen.dot(picture, first, 0.32 * size, dot)
    pen.write(picture, text, text_left, middle, fitted, pen.WHITE)


def _solved(maze: Maze) -> str:
    if not (maze.grid and maze.cells):
        return "Solved"
    return f"Solved: {maze.grid[0]} x {maze.grid[1]} maze, {len(maze.cells):,} cells from start to goal"
