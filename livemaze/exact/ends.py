"""The ends of a maze of blocks, by the same rules as any other's."""

from __future__ import annotations

import math

import numpy as np

from livemaze.solving.ends import End, Kind, Landmarks, choose_ends, colour_lead
from livemaze.solving.matrix import Cell, end_at


def found_ends(
    shape: tuple[int, ...], openings: list[Cell], marks: dict[Cell, tuple[int, ...]], corners: list[Cell]
) -> list[End]:
    """`marks` has the BGR colour of each. One that lies in an opening, or next to it, marks that door."""
    places = {cell: end_at(cell, shape, Kind.DOOR) for cell in openings}
    for cell, bgr in marks.items():
        door, colour = (
            next((each for each in openings if math.dist(each, cell) <= 1), None),
            np.divide(bgr, 255),
        )
        sign = end_at(cell, shape, Kind.MARKED_DOOR if door else Kind.SIGN)
        places[door or cell] = sign._replace(
            lead=colour_lead(colour.tolist()), colour=colour.tolist(), width=1
        )
    sure, guesses = list(places.values()), [end_at(cell, shape, Kind.CORNER) for cell in corners]
    return choose_ends(Landmarks(sure, sure, np.zeros(2), 1, guesses))
