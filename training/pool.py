"""The latest examples, kept where the network trains. Drawing one costs as much as many lessons from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader

USES = 8  # of each example, on average
FIRST_LOTS = 4  # of each kind, for a batch of one lot
SHELF_BYTES = 600_000_000  # the same, of those that are kept
LOTS_PER_STOCK = 250  # that a worker draws while its mazes and backdrops are all replaced

# From a random generator, a kind and a stock, a lot: arrays that have a row for each example.
Draw = Callable[[np.random.Generator, int, float], list[np.ndarray]]


def _lot(draw: Draw, seed: int, kinds: int, workers: int, number: int) -> list[torch.Tensor]:
    turn, worker = divmod(number, workers)
    stock = 1000 * (100 * seed + worker) + turn / LOTS_PER_STOCK
    return list(map(torch.from_numpy, draw(np.random.default_rng([seed, number]), number % kinds, stock)))


class Pool:
    """Examples of one kind have one shape. A batch is as many of one kind as `scale` lots hold."""

    def __init__(
        self, draw: Draw, kinds: int, done: int, seed: int, device: str, scale: int, workers: int
    ) -> None:
        self._kinds, self._device, self._scale, self._due = kinds, device, scale, 0.0
        first = done * scale // USES // kinds * kinds
        numbers: Any = range(first, first + 10**9)
        self._lots: Iterator[list[torch.Tensor]] = iter(
            DataLoader(
                numbers,
                None,
                num_workers=workers,
                collate_fn=partial(_lot, draw, seed, kinds, workers),
                prefetch_factor=4,
                pin_memory=device != "cpu",
            )
        )
        self._shelves: list[list[torch.Tensor]] = []  # (lots, examples, ...) for each kind and array
        self._taken = 0
        self._take(FIRST_LOTS * scale * kinds)

    def batch(self, kind: int) -> list[torch.Tensor]:
        self._take(self._scale / USES)
        lots, size = self._shelves[kind][0].shape[:2]
        count = min(lots, self._taken // self._kinds) * size
        rows = torch.randint(count, (self._scale * size,), device=self._device)
        return [shelf.flatten(0, 1)[rows] for shelf in self._shelves[kind]]

    def _take(self, lots: float) -> None:
        self._due += lots
        while self._taken < self._due:
            (place, kind), lot = divmod(self._taken, self._kinds), next(self._lots)
            if not place:
                room = self._scale * SHELF_BYTES // sum(each.nbytes for each in lot)
                self._shelves.append(
                    [each.new_empty((room, *each.shape), device=self._device) for each in lot]
                )
            for shelf, each in zip(self._shelves[kind], lot, strict=True):
                shelf[place % len(shelf)].copy_(each, non_blocking=True)
            self._taken += 1
