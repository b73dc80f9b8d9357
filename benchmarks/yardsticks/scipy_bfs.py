"""Count the cells from first to last free cell of a .png, .npy or packed 0/1 .txt file, with scipy's BFS."""

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import csgraph, csr_array


def free_cells(file: Path) -> np.ndarray:
    if file.suffix == ".png":
        from PIL import Image

        return np.asarray(Image.open(file).convert("L")) > 127
    if file.suffix == ".npy":
        return np.load(file) == 0
    rows = file.read_bytes().split()
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1) == ord("0")


def route_length(free: np.ndarray) -> int:
    number, count = np.cumsum(free, dtype=np.int32).reshape(free.shape) - 1, int(free.sum())
    across, down = free[:, :-1] & free[:, 1:], free[:-1] & free[1:]
    origins = np.concatenate([number[:, :-1][across], number[:-1][down]])
    targets = np.concatenate([number[:, 1:][across], number[1:][down]])
    links = csr_array((np.ones(len(origins)), (origins, targets)), (count, count))
    parents = csgraph.breadth_first_order(links, 0, directed=False)[1]
    cell, length = count - 1, 1
    while cell:
        cell, length = parents[cell], length + 1
    return length


if __name__ == "__main__":
    print(route_length(free_cells(Path(sys.argv[1]))))
