"""Sizes on the command line, such as 17x23."""

import re

from livemaze.errors import InputError

USUAL_BOARD = "9x6"
BOARD_SIDES = range(3, 41)  # inner corners


def parse_size(text: str, option: str, sides: range) -> tuple[int, int]:
    """The two numbers given to `option`. One number stands for both."""
    match = re.fullmatch(r"(\d{1,9})(?:[x\N{MULTIPLICATION SIGN}](\d{1,9}))?", text.replace(" ", "").lower())
    if match:
        first, second = int(match[1]), int(match[2] or match[1])
        if first in sides and second in sides:
            return first, second
    raise InputError(f"{option} takes two numbers from {sides[0]} to {sides[-1]}, as in 9x6, not {text!r}")
