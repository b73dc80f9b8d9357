"""The JSON line for a picture, page or frame."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from livemaze.maze import Maze

NUMBERS_AT_A_TIME = 200_000
FEWEST_FOR_LOOK_UP = 20_000  # numbers; fewer do not repay making the table
LOOK_UP_BELOW = 10_000  # so that a number's text, with ".0, ", fits in eight bytes


def record_pieces(
    source: str, mazes: Sequence[Maze], fields: dict[str, object], hint: int | None = None
) -> Iterator[str]:
    """The text that `json.dumps` would give, and a line end. Only a very long line comes in pieces."""
    if len(mazes) == 1 and mazes[0].edges is not None and mazes[0].edges.size >= FEWEST_FOR_LOOK_UP:
        yield json.dumps({"source": source, **fields})[:-1] + ', "mazes": ['
        yield from _large_maze(mazes[0], mazes[0].edges, hint)
        yield "]}\n"
    else:
        yield json.dumps({"source": source, **fields, "mazes": [maze.record(hint) for maze in mazes]}) + "\n"


def _large_maze(maze: Maze, edges: np.ndarray, hint: int | None) -> Iterator[str]:
    """A large matrix has millions of numbers, which as Python lists would take gigabytes."""
    cells = np.fromiter(chain.from_iterable(maze.cells or ()), np.int32).reshape(-1, 2)
    tables = {"route": maze.route, "cells": cells, "edges": edges}
    record = replace(
        maze, route=maze.route[:0], edges=None, known_hints=maze.hints() if hint else None
    ).record(hint)
    for number, (name, value) in enumerate(record.items()):
        yield f'{", " if number else "{"}"{name}": '
        yield from _table(tables[name]) if name in tables else [json.dumps(value)]
    yield "}"


def _table(numbers: np.ndarray) -> Iterator[str]:
    yield "["
    rows, texts = max(1, NUMBERS_AT_A_TIME // numbers.shape[1]), _texts_for(numbers)
    for top in range(0, len(numbers), rows):
        part = numbers[top : top + rows]
        yield ", " if top else ""
        if texts is None or (part != (whole := part.astype(np.intp))).any():
            yield json.dumps(part.round(2).tolist())[1:-1]
        else:
            row_ends = np.full(len(part), b"], [", "S8")
            words = np.column_stack([texts[0][whole[:, :-1]], texts[1][whole[:, -1]], row_ends])
            yield "[" + words.tobytes().translate(None, b"\0")[:-3].decode()
    yield "]"


def _texts_for(numbers: np.ndarray) -> np.ndarray | None:
    """The text of each whole number, with a comma and without. Looking it up beats `json`."""
    if numbers.size < FEWEST_FOR_LOOK_UP or numbers.min() < 0 or numbers.max() >= LOOK_UP_BELOW:
        return None
    values = np.arange(int(numbers.max()) + 1).astype(numbers.dtype).tolist()
    return np.array([[f"{value}{comma}" for value in values] for comma in (", ", "")], "S8")
