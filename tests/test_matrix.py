from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import coo_array, csgraph

from livemaze import InputError, min_moves, solve_matrix
from livemaze.solving import search
from livemaze.solving.graph import Graph
from livemaze.solving.search import find_route, search_steps

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
seeds = st.integers(0, 10**6)
searches = st.sampled_from(["bfs", "backtrack"])
DIGIT_FOR_STEP = {(-1, 0): 1000, (1, 0): 100, (0, -1): 10, (0, 1): 1}


def random_walls(seed):
    rng = np.random.default_rng(seed)
    walls = rng.random(rng.integers(1, 12, 2)) < 0.25
    walls[0, 0] = walls[-1, -1] = False
    return walls


def random_graph(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(2, 40))
    links = rng.integers(count, size=(rng.integers(1, 2 * count), 2))
    return Graph.from_links(rng.random((count, 2)), links), links, count


@pytest.mark.parametrize(
    ("matrix", "moves"),
    [
        ([[0, 0, 0, 1, 0], [0, 0, 1, 1, 0], [0, 0, 0, 1, 1], [1, 1, 0, 0, 0]], 8),
        ([[0, 0], [0, 0]], 3),
        ([[0]], 1),
        ([[0, 1, 0], [1, 1, 0], [0, 0, 0]], -1),
        ([[0, 1], [1, 0]], -1),
        ([[1, 0], [0, 0]], -1),
        ([[0, 0], [0, 1]], -1),
        ([[1]], -1),
        (np.zeros((3, 2)), 4),
        (np.zeros((2, 4), bool).T, 5),
    ],
)
def test_moves_count_the_cells_from_corner_to_corner(matrix, moves):
    before = np.array(matrix)
    maze = solve_matrix(matrix)
    assert min_moves(matrix) == moves == (len(maze.cells) or -1)
    assert (maze.status, bool(maze.reason)) == (("solved", False) if moves > 0 else ("no_route", True))
    assert maze.route.shape == (max(moves, 0), 2) and (before == matrix).all()


@pytest.mark.parametrize(
    "matrix", [[], [[]], [0, 1], [[0, 1], [0]], [[0, 2]], [[0.5]], [["0"]], [[None]], None]
)
def test_what_is_no_matrix_is_refused(matrix):
    with pytest.raises(InputError):
        min_moves(matrix)


def test_an_unknown_search_is_refused():
    with pytest.raises(InputError, match="dfs"):
        solve_matrix([[0]], search="dfs")


def test_edge_codes():
    codes = solve_matrix([[1, 0, 1], [0, 0, 0], [1, 0, 0]]).edges
    assert codes.tolist() == [[0, 100, 0], [1, 1111, 110], [0, 1001, 1010]]


def test_backtracking_tries_up_down_left_right():
    cells = solve_matrix(np.zeros((3, 3)), search="backtrack").cells
    assert cells == [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (1, 2), (2, 2)]


def test_backtracking_needs_no_recursion():
    assert len(solve_matrix(np.zeros((150, 151)), search="backtrack").cells) == 150 * 151


@pytest.mark.parametrize(
    ("given_end", "ends"),
    [
        ({"start": (1, 0)}, [(0, 1), (4, 4)]),
        ({"goal": (3, 4)}, [(0, 0), (4, 3)]),
        ({"start": (3, 4)}, [(4, 3), (0, 0)]),
        ({"start": (2, 2)}, [(2, 2), (4, 4)]),
        ({"goal": (2, 2)}, [(0, 0), (2, 2)]),
    ],
)
def test_one_given_end_replaces_the_nearer_corner(given_end, ends):
    cells = solve_matrix(np.zeros((5, 5)), **given_end).cells
    assert [cells[0], cells[-1]] == ends


@seeded
@given(seeds, searches)
def test_a_route_only_steps_through_open_edges(seed, way):
    walls = random_walls(seed)
    maze = solve_matrix(walls, search=way)
    assert (maze.status == "solved") == (min_moves(walls) > 0)
    assert len(set(maze.cells)) == len(maze.cells) and not any(walls[cell] for cell in maze.cells)
    for cell, step in zip(maze.cells, np.diff(maze.cells, axis=0).tolist(), strict=False):
        assert maze.edges[cell] // DIGIT_FOR_STEP[tuple(step)] % 10 == 1


@seeded
@given(seeds)
def test_bfs_agrees_with_scipy_on_random_graphs(seed):
    graph, links, count = random_graph(seed)
    matrix = coo_array((np.ones(len(links)), links.T), (count, count)).tocsr()
    distance = csgraph.shortest_path(matrix, directed=False, unweighted=True, indices=0)[-1]
    route = find_route(graph, 0, count - 1).tolist()
    assert len(route) == (0 if np.isinf(distance) else distance + 1)
    assert all(matrix[a, b] or matrix[b, a] for a, b in pairwise(route))


@seeded
@given(seeds, searches)
def test_the_search_for_large_graphs_gives_the_same_route(seed, way):
    walls = random_walls(seed)
    expected = solve_matrix(walls, search=way).cells
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "LARGE_GRAPH_NODES", 0)
        assert solve_matrix(walls, search=way).cells == expected


def test_the_steps_of_backtracking_show_its_retreats():
    graph = Graph.from_links(np.array([(0, 0), (0, 1), (1, 0)]), np.array([(0, 1), (0, 2)]))
    steps, retreats = search_steps(graph, 0, 2, "backtrack")
    assert (steps.tolist(), retreats.tolist()) == ([[0, 1], [1, 0], [0, 2]], [False, True, False])
    assert search_steps(graph, 0, 2, "bfs")[0].tolist() == [[0, 1], [0, 2]]


@pytest.mark.parametrize("way", ["bfs", "backtrack"])
@pytest.mark.parametrize("seed", range(60))
def test_rooms_and_posts_give_the_route_that_any_matrix_would(seed, way):
    rng = np.random.default_rng(seed)
    walls = rng.random(2 * rng.integers(1, 8, 2) + 1) < 0.35
    walls[::2, ::2], walls[1::2, 1::2] = True, False
    start, goal = rng.choice(np.argwhere(~walls), 2)[:, ::-1].tolist()
    one_wider = np.pad(walls, ((0, 0), (0, 1)), constant_values=True)
    as_rooms, as_any = (solve_matrix(each, start=start, goal=goal, search=way) for each in (walls, one_wider))
    assert as_rooms.cells == as_any.cells
