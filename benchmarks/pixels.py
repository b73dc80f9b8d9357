"""A huge maze with one pixel or entry to a cell, against a bare scipy script on the same file."""

import sys

import cv2
import numpy as np
from numpy.random import default_rng
from scipy.sparse import csgraph, csr_array

from benchmarks.processes import LIVEMAZE, best_costs, yardstick
from benchmarks.results import Settings, amount, ratio

TIME_GOAL, MEGABYTES_GOAL = 3, 1500
MIN_MOVES = "import sys, numpy, livemaze; sys.exit(livemaze.min_moves(numpy.load(sys.argv[1])) < 0)"


def rows(settings: Settings):
    """a 4001 x 4001 maze as a picture, as a text matrix and through min_moves, against bare scipy"""
    walls = block_maze(default_rng(settings.seed), settings.sized(2000, 100))
    picture, text, array = (settings.scratch / f"maze.{suffix}" for suffix in ("png", "txt", "npy"))
    walls[0, 1] = walls[-1, -2] = 0
    cv2.imwrite(str(picture), 255 * (1 - walls))
    walls[0, 0] = walls[-1, -1] = 0  # a matrix runs from corner to corner
    text.write_bytes(b"".join(row.tobytes() + b"\n" for row in walls + ord("0")))
    np.save(array, walls)

    for what, file, command in [
        ("picture, --json", picture, (*LIVEMAZE, "solve", "--json")),
        ("picture, drawn", picture, (*LIVEMAZE, "solve", "--force")),
        ("matrix, --json", text, (*LIVEMAZE, "solve", "--json")),
        ("matrix, drawn", text, (*LIVEMAZE, "solve", "--force")),
        ("min_moves", array, (sys.executable, "-c", MIN_MOVES)),
    ]:
        ours, theirs = best_costs(
            (*command, file), (*yardstick("scipy_bfs"), file), tries=settings.sized(2, 1)
        )
        yield ratio(f"{len(walls)} x {len(walls)} {what}, s", ours.seconds, theirs.seconds, TIME_GOAL)
        yield amount(f"{len(walls)} x {len(walls)} {what}: peak memory, MB", ours.megabytes, MEGABYTES_GOAL)


def block_maze(rng, side: int) -> np.ndarray:
    """1 for wall and 0 for free: the minimum spanning tree of `side` x `side` cells, with random weights."""
    number = np.arange(side * side, dtype=np.int32).reshape(side, side)
    origins = np.concatenate([number[:, :-1].ravel(), number[:-1].ravel()])
    targets = np.concatenate([number[:, 1:].ravel(), number[1:].ravel()])
    links = csr_array((1 + rng.random(len(origins)), (origins, targets)), (number.size, number.size))
    one, other = csgraph.minimum_spanning_tree(links).nonzero()
    walls = np.ones((2 * side + 1, 2 * side + 1), np.uint8)
    walls[1::2, 1::2] = walls[one // side + other // side + 1, one % side + other % side + 1] = 0
    return walls
