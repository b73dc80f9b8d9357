"""Words on a BGR picture."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.display import pen

FONT = cv2.FontFace("sans")
REGULAR, BOLD = 400, 600
LABEL_HEIGHT = 1.8  # in font sizes


def encodable(text: str) -> str:
    """A file's name need not be valid Unicode, and OpenCV takes nothing else."""
    return text.encode(errors="replace").decode()


def text_width(text: str, size: int, weight: int = REGULAR) -> int:
    return cv2.getTextSize((0, 0), text, (0, 0), FONT, size, weight)[2]


def size_to_fit(text: str, size: int, width: float) -> int:
    """`size`, or the largest below it at which the text is no wider than `width`."""
    while size > 1 and text_width(text, size) > width:
        size -= 1
    return size


def write(
    picture: np.ndarray,
    text: str,
    left: int,
    middle: int,
    size: int,
    colour: pen.Colour,
    weight: int = REGULAR,
) -> int:
    """Write one line, centred on the row `middle`. Returns the column at which it ends."""
    return cv2.putText(picture, text, (left, middle + round(0.36 * size)), colour, FONT, size, weight)[0][0]


def label(picture: np.ndarray, text: str, corner_xy: tuple[int, int], size: int, dot: pen.Colour) -> None:
    """A coloured dot and a line of text on a dark plate. The text shrinks if it would not fit."""
    text = encodable(text)
    (left, top), radius = corner_xy, LABEL_HEIGHT * size / 2
    text_left, middle = round(left + 2 * radius), round(top + radius)
    room = picture.shape[1] - text_left - radius - left
    fitted = size_to_fit(text, size, room)
    first, last = complex(left + radius, middle), complex(text_left + text_width(text, fitted), middle)
    pen.stroke(picture, np.array([first, last]), pen.NIGHT, 2 * radius)
    pen.disc(picture, first, 0.32 * size, dot)
    write(picture, text, text_left, middle, fitted, pen.WHITE)
