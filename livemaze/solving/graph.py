"""The graph that every reader hands to the search."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np


class Graph(NamedTuple):
    """Node `n` leads to `neighbours[first[n]:first[n + 1]]`, in the order up, down, left, right."""

    first: np.ndarray
    neighbours: np.ndarray
    lengths: np.ndarray | None = None  # of the step to each neighbour, unless all are alike

    @staticmethod
    def from_links(nodes_xy: np.ndarray, links: np.ndarray, lengths: np.ndarray | None = None) -> Graph:
        """The graph of two-way `links`, (n, 2) node numbers. The positions only set the order."""
        origins, targets = np.concatenate([links, links[:, ::-1]]).T
        dx, dy = (nodes_xy[targets] - nodes_xy[origins]).T
        heading = np.where(np.abs(dy) >= np.abs(dx), dy > 0, 2 + (dx > 0))
        order = np.argsort(4 * origins + heading, kind="stable")
        first = np.concatenate([[0], np.cumsum(np.bincount(origins, minlength=len(nodes_xy)))])
        return Graph(first, targets[order], None if lengths is None else np.tile(lengths, 2)[order])


def components(count: int, links: np.ndarray) -> np.ndarray:
    """For each of `count` nodes, the lowest-numbered node that it is connected to."""
    roots = np.arange(count)
    while len(links := links[links[:, 0] != links[:, 1]]):
        roots[np.maximum(*links.T)] = np.minimum(*links.T)
        while ((higher := roots[roots]) != roots).any():
            roots = higher
        links = roots[links]
    return roots
