"""Hints: the way on, in stretches from fork to fork."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

# In pitches:
ROUTE_WIDTH = 0.6  # either side of a way, beyond which a corridor is a side turning
PAST_FORK = 0.72


def stretches(nodes: np.ndarray, links: np.ndarray, way: np.ndarray, start: int) -> list[slice]:
    """Parts of the `way`, each of which ends just past a fork, where the next begins.

    The nodes' x, y are in pitches, and the links are open steps. If the way first backs out towards `start`,
    as it does from a dead end, its first stretch goes all the way to the fork that was missed.
    """
    from scipy.sparse import csgraph, csr_array  # slow to import

    if len(way) < 2:
        return []
    lengths = np.linalg.norm(nodes[links[:, 0]] - nodes[links[:, 1]], axis=1)
    graph = csr_array((lengths, links.T), (len(nodes),) * 2)
    along = np.zeros(len(nodes))
    along[way[1:]] = np.linalg.norm(np.diff(nodes[way], axis=0), axis=1).cumsum()
    missed = along[way[csgraph.dijkstra(graph, False, start)[way].argmin()]]
    aside, _, nearest = csgraph.dijkstra(graph, False, way, True, limit=ROUTE_WIDTH, min_only=True)
    is_beside = np.isfinite(aside)[links]
    forks = along[nearest[links[is_beside & ~is_beside[:, ::-1]]]]
    stops, along = [0], along[way]
    for fork in np.sort(forks[forks >= max(missed - ROUTE_WIDTH, ROUTE_WIDTH / 2)]):
        if fork >= along[stops[-1]]:
            stops.append(min(len(way) - 1, int(np.searchsorted(along, fork + PAST_FORK))))
    return [slice(first, last + 1) for first, last in pairwise(sorted({*stops, len(way) - 1}))]


def cell_stretches(edges: np.ndarray, cells: list[tuple[int, int]]) -> list[slice]:
    """The same for a route through a table of edge codes, of which only its own cells are looked at."""
    route = np.array(cells)
    on, side = np.nonzero(edges[*route.T][:, None] // [1000, 100, 10, 1] % 10)
    beside = route[on] + np.array([[-1, 0], [1, 0], [0, -1], [0, 1]])[side]
    is_inside = ((beside >= 0) & (beside < edges.shape)).all(axis=1)
    places, numbers = np.unique(
        np.vstack([route, beside[is_inside]]) @ [edges.shape[1], 1], return_inverse=True
    )
    way, links = numbers[: len(route)], np.column_stack([numbers[on[is_inside]], numbers[len(route) :]])
    return stretches(np.column_stack(np.divmod(places, edges.shape[1])), links, way, way[0])
