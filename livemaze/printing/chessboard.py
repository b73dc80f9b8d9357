"""The page that `calibrate` looks for."""

import numpy as np

from livemaze.printing.pages import MARGIN, PAPERS, Lines, Page, caption


def chessboard_page(across: int, down: int, paper: str) -> Page:
    """A board with this many inner corners. The page is turned sideways for a wide one."""
    width, height = sorted(PAPERS[paper], reverse=across > down)
    page_wh, squares_wh = np.array([width, height]), np.array([across + 1, down + 1])
    side = ((page_wh - 2 * MARGIN) / squares_wh).min()
    first = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - squares_wh / 2) * side + page_wh / 2
    black = [first + side * np.array(place) for place in np.ndindex(*squares_wh) if sum(place) % 2 == 0]
    command = f"livemaze calibrate --board {across}x{down}"
    return Page((width, height), [Lines(black, None), caption(command, (width, height))])
