"""The QR code by which a worksheet names its mazes. Its text is a stored format, described in the manual."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
import segno

from livemaze.printing.limits import MAZE_SIDES, MOST_A_PAGE, MOST_OBLONG
from livemaze.printing.puzzles import Design

# Capitals, digits and spaces pack tightest. The 1 is the version: it covers the carving and the layout too.
FORMAT = re.compile(
    r"LIVEMAZE 1 (A4|LETTER) (\d{1,3})X(\d{1,3}) ([SR])([PL]) (\d{1,2}) (\d{1,40})", flags=re.ASCII
)


class Code(NamedTuple):
    design: Design
    seeds: range
    paper: str

    @staticmethod
    def parse(text: str) -> Code | None:
        """None for another program's code, another version, or mazes that `print` would refuse."""
        if not (match := FORMAT.fullmatch(text)):
            return None
        rows, columns, count, seed = map(int, match.group(2, 3, 6, 7))
        short, long = sorted((rows, columns))
        if not (short in MAZE_SIDES and long in MAZE_SIDES and long <= MOST_OBLONG * short):
            return None
        design = Design(rows, columns, match[4] == "R", match[5] == "L")
        return Code(design, range(seed, seed + count), match[1].lower()) if 0 < count <= MOST_A_PAGE else None

    @property
    def text(self) -> str:
        rows, columns, round_, loops = self.design
        kind = ("R" if round_ else "S") + ("L" if loops else "P")
        return f"LIVEMAZE 1 {self.paper.upper()} {rows}X{columns} {kind} {len(self.seeds)} {self.seeds[0]}"

    def squares(self) -> np.ndarray:
        """The (n, 4, 2) corners of its dark modules, in a square of side 1."""
        modules = np.array(segno.make_qr(self.text, error="M").matrix)
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        return (np.argwhere(modules)[:, None, ::-1] + corners) / len(modules)
