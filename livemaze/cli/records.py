"""The JSON line for a picture, page or frame."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from livemaze.maze import Maze

HIGHEST_EDGE_CODE = 1111
_CODE_TEXTS = np.array([f"{code}, " for code in range(HIGHEST_EDGE_CODE + 1)], "S8").view(np.uint64)
CODES_AT_A_TIME = 100_000


def record_pieces(source: str, mazes: Sequence[Maze], fields: dict[str, object]) -> Iterator[str]:
    """The text that `json.dumps` would give, in pieces, and a line end."""
    yield json.dumps({"source": source, **fields})[:-1] + ', "mazes": ['
    for number, maze in enumerate(mazes):
        yield ", " if number else ""
        if maze.edges is None:
            yield json.dumps(maze.record())
            continue
        record = replace(maze, edges=None).record()
        del record["edges"]
        yield json.dumps(record)[:-1] + ', "edges": ['
        yield from _edge_rows(maze.edges)
        yield "]}"
    yield "]}\n"


def _edge_rows(edges: np.ndarray) -> Iterator[str]:
    """A large matrix has millions of codes. Looking up their text is ten times as fast as `json`."""
    rows = max(1, CODES_AT_A_TIME // edges.shape[1])
    for top in range(0, len(edges), rows):
        texts = (row.tobytes().translate(None, b"\0")[:-2] for row in _CODE_TEXTS[edges[top : top + rows]])
        yield (", [" if top else "[") + b"], [".join(texts).decode() + "]"
