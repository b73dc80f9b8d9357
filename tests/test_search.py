"""The graph's parts, and the steps that a search takes."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy.sparse import coo_array, csgraph

from livemaze.solving.graph import Graph, components
from livemaze.solving.search import find_route, search_steps

#     1
#     |
# 3 - 0 - 4 - 5    6
#     |
#     2
CROSS = Graph.from_links(
    np.array([[0, 0], [0, -1], [0, 1], [-1, 0], [1, 0], [2, 0], [4, 0]]),
    np.array([[4, 5], [0, 4], [3, 0], [0, 2], [1, 0]]),
)
THREE_DEAD_ENDS = [[0, 1], [1, 0], [0, 2], [2, 0], [0, 3], [3, 0]]


@pytest.mark.parametrize(
    ("count", "links", "roots"),
    [
        (0, [], []),
        (3, [], [0, 1, 2]),
        (2, [[1, 1]], [0, 1]),
        (4, [[3, 2], [2, 3], [1, 0]], [0, 0, 2, 2]),
        (5, [[4, 0], [4, 1], [4, 3]], [0, 0, 2, 0, 0]),
    ],
)
def test_each_part_is_named_by_its_lowest_node(count, links, roots):
    assert components(count, np.array(links, int).reshape(-1, 2)).tolist() == roots


@pytest.mark.parametrize("seed", range(10))
def test_the_parts_agree_with_scipy(seed):
    links = default_rng(seed).integers(200, size=(30 * (seed + 1), 2))
    labels = csgraph.connected_components(coo_array((np.ones(len(links)), links.T), (200, 200)), False)[1]
    assert components(200, links).tolist() == np.unique(labels, return_index=True)[1][labels].tolist()


@pytest.mark.parametrize(
    ("search", "goal", "steps", "retreats"),
    [
        ("bfs", 5, [[0, 1], [0, 2], [0, 3], [0, 4], [4, 5]], []),
        ("bfs", 6, [[0, 1], [0, 2], [0, 3], [0, 4], [4, 5]], []),
        ("bfs", 0, [], []),
        ("backtrack", 5, [*THREE_DEAD_ENDS, [0, 4], [4, 5]], [1, 3, 5]),
        ("backtrack", 6, [*THREE_DEAD_ENDS, [0, 4], [4, 5], [5, 4], [4, 0]], [1, 3, 5, 8, 9]),
        ("backtrack", 0, [], []),
    ],
)
def test_steps_go_up_down_left_right(search, goal, steps, retreats):
    taken, is_retreat = search_steps(CROSS, 0, goal, search)
    assert (taken.shape, is_retreat.shape) == ((len(steps), 2), (len(steps),))
    assert (taken.tolist(), np.flatnonzero(is_retreat).tolist()) == (steps, retreats)


@pytest.mark.parametrize("seed", range(5))
def test_backtrackings_steps_less_its_retreats_are_its_route(seed):
    rng, route = default_rng(seed), [0]
    graph = Graph.from_links(rng.random((40, 2)), rng.integers(40, size=(90, 2)))
    for (_, node), is_retreat in zip(*search_steps(graph, 0, 39, "backtrack"), strict=True):
        route = route[:-1] if is_retreat else [*route, node]
    assert route == (find_route(graph, 0, 39, "backtrack").tolist() or [0])
