"""BFS and backtracking over a graph. Knows no pixels."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from heapq import heappop, heappush

import numpy as np

from livemaze.choices import Search
from livemaze.errors import InputError
from livemaze.solving.graph import Graph

LARGE_GRAPH_NODES = 300_000  # from here on, scipy's speed repays the time that it takes to import
UNREACHED = -1


def checked_search(search: Search) -> Search:
    if search not in _SEARCHES:
        raise InputError(f"search must be 'bfs' or 'backtrack', not {search!r}")
    return search


def find_route(graph: Graph, start: int, goal: int, search: Search = "bfs") -> np.ndarray:
    """The nodes from `start` to `goal`, or none if there is no way through."""
    checked_search(search)
    parents: Sequence[int]
    if len(graph.first) > LARGE_GRAPH_NODES and graph.lengths is None:
        parents = _parents_by_scipy(graph, start, search)
    else:
        parents = _SEARCHES[search](graph, start, goal)[0]
    if parents[goal] < 0:
        return np.empty(0, np.intp)
    route, node = array("q", [goal]), goal
    while node != start:
        route.append(node := parents[node])
    return np.array(route, np.intp)[::-1]


def search_steps(graph: Graph, start: int, goal: int, search: Search) -> tuple[np.ndarray, np.ndarray]:
    """Each step that a search takes, as (n, 2) nodes, and whether it backs out of a dead end."""
    parents, visits = (np.array(found, np.intp) for found in _SEARCHES[search](graph, start, goal))
    if search == "bfs":
        return np.column_stack([parents[visits[1:]], visits[1:]]), np.zeros(len(visits) - 1, bool)
    return np.column_stack([visits[:-1], visits[1:]]), parents[visits[1:]] != visits[:-1]


def _breadth_first(graph: Graph, start: int, goal: int) -> tuple[list[int], list[int]]:
    """Each node's parent, and the nodes in the order reached."""
    if graph.lengths is not None:
        return _nearest_first(graph, graph.lengths.tolist(), start, goal)
    first, neighbours = graph.first.tolist(), graph.neighbours.tolist()
    parents, queue = [UNREACHED] * (len(first) - 1), [start]
    parents[start] = start
    for node in queue:
        if node == goal:
            break
        for neighbour in neighbours[first[node] : first[node + 1]]:
            if parents[neighbour] == UNREACHED:
                parents[neighbour] = node
                queue.append(neighbour)
    return parents, queue


def _nearest_first(graph: Graph, lengths: list[float], start: int, goal: int) -> tuple[list[int], list[int]]:
    """BFS over uneven steps: the wave spreads by distance on the paper (Dijkstra's method)."""
    first, neighbours = graph.first.tolist(), graph.neighbours.tolist()
    parents, reached, wave = [UNREACHED] * (len(first) - 1), [], [(0.0, start, start)]
    while wave and parents[goal] == UNREACHED:
        distance, node, parent = heappop(wave)
        if parents[node] == UNREACHED:
            parents[node] = parent
            reached.append(node)
            for link in range(first[node], first[node + 1]):
                if parents[neighbours[link]] == UNREACHED:
                    heappush(wave, (distance + lengths[link], neighbours[link], node))
    return parents, reached


def _backtrack(graph: Graph, start: int, goal: int) -> tuple[list[int], list[int]]:
    """Each node's parent, and the whole walk, with its retreats."""
    first, neighbours = graph.first.tolist(), graph.neighbours.tolist()
    parents, walk, node = [UNREACHED] * (len(first) - 1), [start], start
    parents[start] = start
    while node != goal:
        for neighbour in neighbours[first[node] : first[node + 1]]:
            if parents[neighbour] == UNREACHED:
                parents[neighbour], node = node, neighbour
                break
        else:
            if node == start:
                break
            node = parents[node]
        walk.append(node)
    return parents, walk


def _parents_by_scipy(graph: Graph, start: int, search: Search) -> Sequence[int]:
    """The same parents as above: scipy, too, takes each node's neighbours in their stored order."""
    from scipy.sparse import csgraph, csr_array

    count = len(graph.first) - 1
    weights = np.broadcast_to(1.0, len(graph.neighbours))  # never read, so they need no memory
    links = csr_array((weights, graph.neighbours, graph.first), (count, count))
    walk = csgraph.breadth_first_order if search == "bfs" else csgraph.depth_first_order
    parents = walk(links, start)[1]
    parents[start] = start
    return parents.data


_SEARCHES = {"bfs": _breadth_first, "backtrack": _backtrack}
