"""The latest examples. Each is used several times, since to draw one costs as much as to learn from it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader

USES = 8  # of each example, on average
FIRST_LOTS = 4  # of each kind
SHELF_BYTES = 600_000_000  # that are kept of each kind
LOTS_PER_STOCK = 250  # that are drawn while the mazes and backdrops are all replaced

# From a random generator, a kind and a stock, a lot: arrays that have a row for each example.
Draw = Callable[[np.random.Generator, int, float], list[np.ndarray]]


def _lot(draw: Draw, kinds: int, seed: int, number: int) -> list[torch.Tensor]:
    rng, stock = np.random.default_rng([seed, number]), 100_000 * seed + number / LOTS_PER_STOCK
    return list(map(torch.from_numpy, draw(rng, number % kinds, stock)))


class Pool:
    """Another process draws the lots. Those of one kind have one shape, and a batch has that shape too."""

    def __init__(self, draw: Draw, kinds: int, seed: int, steps_done: int) -> None:
        numbers: Any = range(steps_done // USES // kinds * kinds, 10**9)
        loader = DataLoader(numbers, None, num_workers=1, collate_fn=partial(_lot, draw, kinds, seed))
        self._lots, self._taken, self._batches = iter(loader), 0, 0
        self._shelves: list[deque[tuple[torch.Tensor, ...]]] = [deque() for _ in range(kinds)]
        self._sizes = [0] * kinds

    def batch(self, kind: int) -> list[torch.Tensor]:
        self._batches += 1
        while self._taken < FIRST_LOTS * len(self._shelves) + self._batches // USES:
            self._take(self._taken % len(self._shelves))
        shelf = self._shelves[kind]
        examples = [shelf[row] for row in torch.randint(len(shelf), (self._sizes[kind],)).tolist()]
        return [torch.stack(each) for each in zip(*examples, strict=True)]

    def _take(self, kind: int) -> None:
        lot = [each.clone() for each in next(self._lots)]  # a shared tensor holds a file open
        self._shelves[kind].extend(zip(*lot, strict=True))
        self._taken, self._sizes[kind] = self._taken + 1, len(lot[0])
        while len(self._shelves[kind]) * sum(each[0].nbytes for each in lot) > SHELF_BYTES:
            self._shelves[kind].popleft()
