"""The verdict in words, under each maze of a marked page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from livemaze.display import pen
from livemaze.display.overlay import ATTEMPT_COLOURS
from livemaze.maze import Maze

WORDS = {
    "finished": "Finished",
    "unfinished": "Unfinished",
    "crosses_wall": "Crosses a wall",
    "unclear": "Unclear: look again",
    "no_line": "No line",
    "not_checked": "Not checked: look again",
}
SIZE_BY_PAGE, SIZE_BY_MAZE = 1 / 45, 1 / 14  # of their widths; the smaller counts
LEAST_SIZE_PX = 10
PLATE_HEIGHT, PADDING, GAP = 1.5, 0.5, 0.4  # in font sizes


class Caption(NamedTuple):
    """Dark words on a plate of the verdict's colour."""

    words: str
    size: int
    plate: np.ndarray  # (4, 2) corners, clockwise from the top left
    colour: pen.Colour

    @property
    def left_middle(self) -> np.ndarray:
        return (self.plate[0] + self.plate[3]) / 2 + (PADDING * self.size, 0)

    def draw(self, picture: np.ndarray) -> None:
        pen.fill(picture, pen.as_complex(self.plate), self.colour)
        left, middle = np.rint(self.left_middle).astype(int).tolist()
        pen.write(picture, self.words, left, middle, self.size, pen.NIGHT, pen.BOLD)


def captions(mazes: Sequence[Maze], page_wh: tuple[int, ...]) -> list[Caption]:
    if not mazes:
        return [_caption("No maze found: look again", np.array([[0, 0], [page_wh[0], 0]]), pen.GREY, page_wh)]
    return [
        _caption(WORDS[maze.mark], maze.outline, ATTEMPT_COLOURS.get(maze.mark, pen.GREY), page_wh)
        for maze in mazes
    ]


def _caption(words: str, outline: np.ndarray, colour: pen.Colour, page_wh: tuple[int, ...]) -> Caption:
    (left, _), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
    size = round(max(LEAST_SIZE_PX, min(SIZE_BY_PAGE * page_wh[0], SIZE_BY_MAZE * (right - left))))
    extent = np.array([pen.text_width(words, size, pen.BOLD) + 2 * PADDING * size, PLATE_HEIGHT * size])
    corner = np.minimum([left, bottom + GAP * size], page_wh - extent).clip(0)
    pale = tuple((level + 255) // 2 for level in colour)
    return Caption(
        words, size, corner + extent * [[0, 0], [1, 0], [1, 1], [0, 1]], (pale[0], pale[1], pale[2])
    )
