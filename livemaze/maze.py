"""The Maze value that every reader returns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from livemaze.choices import Mark, Search, Status, Verdict
from livemaze.steering import millimetres_per_unit, target_on
from livemaze.stretches import cell_stretches

Point = tuple[float, float]  # x, y in pixels; (0, 0) is the centre of the first pixel
HEADINGS = {-2: "up", 2: "down", -1: "left", 1: "right"}  # by twice the step in rows, plus that in columns


class Trail(NamedTuple):
    """A search as it unfolds, for showing it on the paper."""

    steps_xy: np.ndarray  # (n, 2, 2): from and to, in the picture's pixels, in the order taken
    retreats: np.ndarray  # (n,) bool: the step backs out of a dead end


class Stages(NamedTuple):
    """What the reader saw. The segments are (n, 2, 2), in the pixels of `flat`."""

    flat: np.ndarray  # the maze, perspective-warped, BGR
    ink: np.ndarray  # what the network takes for walls in it: 0 is floor, 255 wall
    corridors: np.ndarray  # steps that are open
    walls: np.ndarray
    doubtful: np.ndarray  # walls that may or may not be there


class Attempt(NamedTuple):
    """The verdict on a line that someone drew through the maze."""

    status: Verdict
    at: Point  # where it stops, or first crosses a wall


class Workings(Protocol):
    """How a maze was read and searched. Nothing is computed until it is asked for."""

    def hints(self) -> list[np.ndarray]: ...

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
    id: int = 0  # stays with the maze for as long as it is tracked
    waypoints: np.ndarray | None = None  # (n, 2) x, y on the flat sheet: the start, each turn, the goal
    moves: list[tuple[str, int]] | None = None  # runs of steps between cells
    corners: np.ndarray | None = None  # (4, 2) x, y of the waypoints' (0, 0), (W, 0), (W, H) and (0, H)
    position: np.ndarray | None = None  # of the start's sign or a given start, in the waypoints' units
    target: np.ndarray | None = None  # to drive straight at from there
    attempt: Attempt | None = None
    start_xy: Point | None = field(default=None, repr=False)  # the position in pixels, from an exact reader
    bridges: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))  # where the route passes under
    known_hints: list[np.ndarray] | None = field(default=None, repr=False)  # from marking, or a pickle

    def with_directions(self, mm: tuple[float, float] | None, as_blocks: bool) -> Maze:
        """With the waypoints and moves of its cells. In a block maze, the outermost cells are the wall."""
        if not self.grid:
            return self
        size = np.maximum(1, np.subtract(self.grid[::-1], as_blocks))
        scale, corners, maze = millimetres_per_unit(mm, size), self.corners, self
        if corners is None:  # an exact reading, whose outline is an upright rectangle
            corners = (
                self.outline
                - np.sign(self.outline - self.outline.mean(axis=0)) * as_blocks * self.corridor_width / 2
            )
        if self.cells:
            cells = np.array(self.cells)
            steps = np.diff(cells, axis=0) @ [2, 1]
            turns = np.array(sorted({0, *np.flatnonzero(np.diff(steps)) + 1, len(steps)}))
            runs = zip(steps[turns[:-1]].tolist(), np.diff(turns).tolist(), strict=True)
            line = cells[turns, ::-1] + (0.0 if as_blocks else 0.5)
            maze = replace(
                self, waypoints=line * scale, moves=[(HEADINGS[step], count) for step, count in runs]
            )
            if self.start_xy is not None:
                position = (self.start_xy - corners[0]) / np.ptp(corners, axis=0).clip(1e-6) * size
                maze = replace(maze, position=position * scale, target=target_on(line, position) * scale)
        return replace(maze, corners=corners)

    @property
    def mark(self) -> Mark:
        """What `check` made of it, in a word."""
        return (
            self.attempt.status if self.attempt else "no_line" if self.status == "solved" else "not_checked"
        )

    def placed(self, place: Callable[[np.ndarray], np.ndarray]) -> Maze:
        """The same maze in another picture, where row 0 is again the side nearest the top."""
        middle = self.outline.mean(axis=0)
        here, right = place(np.array([middle, middle + np.array([self.corridor_width, 0])]))
        maze = replace(
            self,
            route=place(self.route),
            outline=place(self.outline),
            bridges=place(self.bridges),
            corners=None if self.corners is None else place(self.corners),
            corridor_width=math.dist(here, right),
            workings=None,
        )
        for _ in range(round(math.atan2(*(right - here)[::-1]) / (math.pi / 2)) % 4):
            maze = maze._turned_clockwise()
        return maze

    def _turned_clockwise(self) -> Maze:
        if self.edges is None or not self.cells or self.waypoints is None:
            return self
        up, down, left, right = (np.rot90(self.edges, -1) // digit % 10 for digit in (1000, 100, 10, 1))
        edges = 1000 * left + 100 * right + 10 * down + up
        cells = [(column, len(self.edges) - 1 - row) for row, column in self.cells]
        as_blocks = bool(self.waypoints[0, 0] % 1 == 0)
        corners = None if self.corners is None else np.roll(self.corners, 1, axis=0)
        maze = replace(
            self,
            grid=edges.shape,
            cells=cells,
            edges=edges,
            corners=corners,
            position=None,
            target=None,
            start_xy=None,
        )
        return maze.with_directions(None, as_blocks)

    def hints(self) -> list[np.ndarray]:
        """The way on in stretches, each to just past a fork. It starts where a drawn line stops, if any."""
        if self.known_hints is not None:
            return self.known_hints
        if self.workings:
            return self.workings.hints()
        if self.edges is None or not self.cells:
            return []
        return [self.route[part] for part in cell_stretches(self.edges, self.cells)]

    def hint(self, stretches: int) -> np.ndarray:
        """So many of its hints as one line, (n, 2) x, y."""
        hints = self.hints()[:stretches]
        return np.vstack([self.route[:0], *hints[:1], *(each[1:] for each in hints[1:])])

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out the workings, which hold the picture."""
        return self.__dict__ | ({"workings": None, "known_hints": self.hints()} if self.workings else {})

    def record(self, hint: int | None = None) -> dict[str, Any]:
        """The maze as plain values, ready for `json.dumps`; with `hint`, that many stretches too."""
        return {
            "id": self.id,
            "status": self.status,
            **({"reason": self.reason} if self.reason else {}),
            "route": self.route.round(2).tolist(),
            "outline": self.outline.round(2).tolist(),
            "grid": self.grid,
            "cells": self.cells,
            "edges": None if self.edges is None else self.edges.tolist(),
            "waypoints": _listed(self.waypoints, 3),
            "moves": self.moves,
            "corners": _listed(self.corners, 2),
            "position": _listed(self.position, 3),
            "target": _listed(self.target, 3),
            "attempt": self.attempt
            and {"status": self.attempt.status, "at": np.round(self.attempt.at, 2).tolist()},
            **({} if hint is None else {"hint": self.hint(hint).round(2).tolist()}),
        }


def _listed(values: np.ndarray | None, decimals: int) -> list[Any] | None:
    return None if values is None else values.round(decimals).tolist()


def in_reading_order(mazes: Iterable[Maze]) -> list[Maze]:
    """By rows from the top, and from the left in each. A maze is in a row if its middle is."""
    rows: list[list[Maze]] = []
    for maze in sorted(mazes, key=lambda each: each.outline[:, 1].min()):
        if rows and maze.outline[:, 1].mean() < rows[-1][0].outline[:, 1].max():
            rows[-1].append(maze)
        else:
            rows.append([maze])
    return [maze for row in rows for maze in sorted(row, key=lambda each: each.outline[:, 0].min())]
