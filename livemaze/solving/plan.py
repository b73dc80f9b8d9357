"""The graph of a maze: places, the steps between them, and how surely a wall bars each."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from livemaze.solving.graph import Graph, components

OPEN, CLOSED = 0.3, 0.6  # the probability of a wall, below the first and above the second; between is doubt


class Lattice(NamedTuple):
    """Nodes are numbered by rows through the cells, and then round the outer wall."""

    rows: int
    columns: int
    as_blocks: bool  # walls are as thick as corridors, so every block counts as a cell


@dataclass(frozen=True)
class Plan:
    """Positions and lengths are in the view's pixels. All arrays but the first two have one value a link."""

    nodes: np.ndarray  # (n, 2) x, y
    mouths: np.ndarray  # the nodes in the outer wall
    links: np.ndarray  # (m, 2) nodes
    wall: np.ndarray  # probability
    hidden: np.ndarray
    narrow: np.ndarray  # so tight that it is a slip of the pen, unless there is no other way
    under: np.ndarray  # passes beneath another corridor
    risk: np.ndarray  # what speaks against it, however little
    lengths: np.ndarray | None = None  # None if all are alike
    lattice: Lattice | None = None

    @cached_property
    def is_open(self) -> np.ndarray:
        return (self.wall < OPEN) & ~self.hidden

    @cached_property
    def may_be_open(self) -> np.ndarray:
        return self.wall < CLOSED

    def graph(self, chosen: np.ndarray) -> Graph:
        lengths = None if self.lengths is None else self.lengths[chosen]
        return Graph.from_links(self.nodes, self.links[chosen], lengths)

    def parts(self, chosen: np.ndarray) -> np.ndarray:
        """For each node, a number that it shares with all that these links join it to."""
        return components(len(self.nodes), self.links[chosen])

    def loop_count(self, chosen: np.ndarray) -> int:
        return int(chosen.sum() - len(self.nodes) + np.count_nonzero(np.bincount(self.parts(chosen))))

    @cached_property
    def is_perfect(self) -> bool:
        """Whether it is a lattice with just one way to each cell, and no step in doubt.

        That is a checksum: a wall that was missed would make a loop, and one that was imagined cut cells off.
        """
        if not self.lattice or (self.may_be_open != self.is_open).any():
            return False
        return self.loop_count(self.is_open) == 0 and not np.ptp(np.delete(self.pieces, self.mouths))

    @cached_property
    def pieces(self) -> np.ndarray:
        """The `parts` that the steps which may be open make."""
        return self.parts(self.may_be_open)

    def share_in_largest(self, count: int) -> float:
        """The share of the corridors that lies in so many pieces."""
        sizes = np.bincount(np.delete(self.pieces, self.mouths))
        return float(np.sort(sizes)[-count:].sum() / sizes.sum())

    def links_along(self, route: np.ndarray) -> np.ndarray:
        """A mask of the steps that a route takes."""
        order = np.full(len(self.nodes), np.nan)
        order[route] = np.arange(len(route))
        return np.abs(order[self.links[:, 0]] - order[self.links[:, 1]]) == 1

    def links_on(self, nodes: np.ndarray) -> np.ndarray:
        """A mask of the links between these nodes."""
        chosen = np.zeros(len(self.nodes), bool)
        chosen[nodes] = True
        return chosen[self.links[:, 0]] & chosen[self.links[:, 1]]
