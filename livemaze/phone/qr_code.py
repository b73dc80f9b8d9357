"""A link as a QR code in the terminal."""

from itertools import zip_longest

import segno
from rich.console import Console

QUIET_MODULES = 2  # the margin; with the standard's four, the code would not fit a terminal's 24 rows
HALF_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}  # by whether top and bottom are dark


def print_qr_code(link: str) -> None:
    """On standard error, in black on white: segno's own printing is a negative in a light terminal."""
    rows = list(segno.make_qr(link).matrix_iter(border=QUIET_MODULES))
    console = Console(stderr=True)
    for top, bottom in zip_longest(rows[::2], rows[1::2], fillvalue=[0] * len(rows)):
        line = "".join(HALF_BLOCKS[pair] for pair in zip(top, bottom, strict=True))
        console.print(line, style="#000000 on #ffffff", soft_wrap=True)
