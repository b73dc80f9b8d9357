"""Cells and the borders between them, before any passage is carved. A corridor is one unit wide."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

OUTSIDE = -1  # stands for the cell beyond the rim
ARC_STEP = 0.02  # radians between an arc's points: it strays from the circle by 1/20,000 of its radius
WIDEST_ROUND_CELL = 1.7  # corridor widths along its inner arc; past this a ring has twice the cells


class Border(NamedTuple):
    cells: frozenset[int]  # the two that it parts
    line: np.ndarray  # (n, 2) x, y

    @property
    def middle(self) -> np.ndarray:
        return (self.line[(len(self.line) - 1) // 2] + self.line[len(self.line) // 2]) / 2


class Layout(NamedTuple):
    centres: np.ndarray  # (cells, 2) x, y
    borders: list[Border]


def tiled(polygons: Iterable[np.ndarray]) -> Layout:
    """The layout of polygons that meet side to side, numbered in the order given."""
    centres = []
    sides: dict[frozenset[tuple[int, ...]], Border] = {}
    for cell, corners in enumerate(polygons):
        centres.append(corners.mean(axis=0))
        for side in map(np.array, pairwise([*corners, corners[0]])):
            key = frozenset(map(tuple, np.rint(side * 1000).astype(int).tolist()))
            other = max(sides[key].cells) if key in sides else OUTSIDE
            sides[key] = Border(frozenset((cell, other)), side)
    return Layout(np.array(centres), list(sides.values()))


@lru_cache(maxsize=1)  # the pages of a set share it
def square_layout(rows: int, columns: int) -> Layout:
    """Cell `row * columns + column` has its top-left corner at x = column, y = row."""
    square = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
    return tiled(square + np.array([column, row]) for row, column in np.ndindex(rows, columns))


@lru_cache(maxsize=1)
def round_layout(rings: int) -> Layout:
    """Rings of cells about a round room, which is cell 0."""

    def polar(radius: np.ndarray | float, angle: np.ndarray | float) -> np.ndarray:
        return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)

    def arc(radius: int, span: tuple[float, float]) -> np.ndarray:
        return polar(radius, np.linspace(*span, 2 + int((span[1] - span[0]) / ARC_STEP)))

    centres, borders, inner, count = [np.zeros(2)], [], range(1), 6
    for radius in range(1, rings + 1):
        if 2 * np.pi * radius / count > WIDEST_ROUND_CELL:
            count *= 2
        ring = range(inner.stop, inner.stop + count)
        for i, span in enumerate(pairwise(np.linspace(0, 2 * np.pi, count + 1))):
            centres.append(polar(radius + 0.5, sum(span) / 2))
            borders.append(Border(frozenset((ring[i], inner[i * len(inner) // count])), arc(radius, span)))
            spoke = polar(np.array([radius, radius + 1]), span[0])
            borders.append(Border(frozenset((ring[i], ring[i - 1])), spoke))
            if radius == rings:
                borders.append(Border(frozenset((ring[i], OUTSIDE)), arc(radius + 1, span)))
        inner = ring
    return Layout(np.array(centres), borders)
