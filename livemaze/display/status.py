"""The status line, which says what was found or what to do, and the list of keys under it."""

from __future__ import annotations

from collections import Counter, deque
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from livemaze.display import pen
from livemaze.display.overlay import ATTEMPT_COLOURS
from livemaze.maze import Maze

NOTHING_IN_VIEW = "No maze in view. Show all of one, in good light."
LOOKING = "Looking for a route..."
ATTEMPT_WORDS = {
    "finished": "The line gets through",
    "unfinished": "The line stops in the ring",
    "crosses_wall": "The line crosses a wall in the ring",
    "unclear": "The line is hard to follow in the ring",
}

ADVICE_AFTER_S = 1  # with no route; a shorter gap mends itself before the words could be read
ADVICE_MEMORY_S, ADVICE_LEAD = 1.5, 9  # other advice takes over when it has been this many times as common

# In font sizes of the status line.
LABEL_HEIGHT, FOOTER_WIDTH, FOOTER_HEIGHT, KEYS_SIZE = 1.8, 56, 3.3, 0.8
LEAST_FONT_PX = 18

Keys = tuple[tuple[str, str], ...]  # each key, and what it does


class Status(NamedTuple):
    text: str
    colour: pen.Colour = pen.BLUE


def status_of(mazes: list[Maze], advice: Status | None = None) -> Status:
    if attempts := [maze.attempt for maze in mazes if maze.attempt]:
        attempt = next((attempt for attempt in attempts if attempt.status != "finished"), attempts[0])
        return Status(ATTEMPT_WORDS[attempt.status], ATTEMPT_COLOURS[attempt.status])
    if not (advice := advice or advice_for(mazes)):
        return Status(_solved(mazes[0]) if len(mazes) == 1 else f"Solved {len(mazes)} mazes", pen.GREEN)
    if solved := _count_solved(mazes):
        return advice._replace(text=f"Solved {solved} of {len(mazes)} mazes. {advice.text}")
    return advice


def advice_for(mazes: list[Maze], if_no_ends: str | None = None) -> Status | None:
    """What would help, unless every maze is solved."""
    if not mazes:
        return Status(NOTHING_IN_VIEW, pen.GREY)
    if not (maze := next((maze for maze in mazes if maze.status != "solved"), None)):
        return None
    reason = if_no_ends if if_no_ends and maze.status == "no_ends" else maze.reason
    return Status(reason or "No route.", pen.RED if maze.status == "no_route" else pen.AMBER)


class SteadyAdvice:
    """Advice that stays long enough to be read, though each frame may have another reason."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Status]] = deque()
        self._held: Status | None = None
        self._solved = 0

    def steadied(self, advice: Status | None, mazes: list[Maze], now_s: float) -> Status | None:
        if not advice or _count_solved(mazes) != self._solved:
            self._recent, self._held, self._solved = deque(), None, _count_solved(mazes)
        if not advice:
            return None
        self._recent.append((now_s, advice))
        if not self._held and now_s - self._recent[0][0] < ADVICE_AFTER_S:
            return Status(LOOKING, pen.GREY)
        while now_s - self._recent[0][0] > ADVICE_MEMORY_S:
            self._recent.popleft()
        counts = Counter(each for _, each in self._recent)
        [(commonest, count)] = counts.most_common(1)
        if not self._held or count > ADVICE_LEAD * counts[self._held]:
            self._held = commonest
        return self._held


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


def _count_solved(mazes: list[Maze]) -> int:
    return sum(maze.status == "solved" for maze in mazes)


def _solved(maze: Maze) -> str:
    if not (maze.grid and maze.cells):
        return "Solved"
    return f"Solved: {maze.grid[0]} x {maze.grid[1]} maze, {len(maze.cells):,} cells from start to goal"
