"""The Maze value that every reader returns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from livemaze.choices import Search, Status

Point = tuple[float, float]  # x, y in pixels; (0, 0) is the centre of the first pixel


class Trail(NamedTuple):
    """A search as it unfolds, for showing it on the paper."""

    steps_xy: np.ndarray  # (n, 2, 2): from and to, in the picture's pixels, in the order taken
    retreats: np.ndarray  # (n,) bool: the step backs out of a dead end


class Stages(NamedTuple):
    """What the reader saw. The segments are (n, 2, 2), in the pixels of `flat`."""

    flat: np.ndarray  # the maze, perspective-warped, BGR
    ink: np.ndarray  # the same view with the lighting taken out: 0 is paper, 255 a typical wall
    corridors: np.ndarray  # steps that are open
    walls: np.ndarray
    doubtful: np.ndarray  # walls that may or may not be there


class Workings(Protocol):
    """How a maze was read and searched. Nothing is computed until it is asked for."""

    def trail(self, search: Search) -> Trail: ...

    def stages(self) -> Stages: ...


@dataclass(frozen=True, eq=False)
class Maze:
    """One maze in a picture, with the fields of the JSON record."""

    status: Status
    route: np.ndarray  # (n, 2) x, y from start to goal; empty unless solved
    outline: np.ndarray  # (n, 2) x, y
    grid: tuple[int, int] | None = None  # rows, columns
    cells: list[tuple[int, int]] | None = None  # row, column, from start to goal
    edges: np.ndarray | None = None  # (rows, columns): 1000 open up + 100 down + 10 left + 1 right
    reason: str | None = None
    corridor_width: float = 1.0  # pixels, for sizing the overlay
    workings: Workings | None = field(default=None, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out the workings, which hold the picture."""
        return self.__dict__ | {"workings": None}

    def record(self) -> dict[str, Any]:
        """The maze as plain values, ready for `json.dumps`."""
        return {
            "status": self.status,
            **({"reason": self.reason} if self.reason else {}),
            "route": self.route.round(2).tolist(),
            "outline": self.outline.round(2).tolist(),
            "grid": self.grid,
            "cells": self.cells,
            "edges": None if self.edges is None else self.edges.tolist(),
        }


def in_reading_order(mazes: Iterable[Maze]) -> list[Maze]:
    """By rows from the top, and from the left in each. A maze is in a row if its middle is."""
    rows: list[list[Maze]] = []
    for maze in sorted(mazes, key=lambda each: each.outline[:, 1].min()):
        if rows and maze.outline[:, 1].mean() < rows[-1][0].outline[:, 1].max():
            rows[-1].append(maze)
        else:
            rows.append([maze])
    return [maze for row in rows for maze in sorted(row, key=lambda each: each.outline[:, 0].min())]
