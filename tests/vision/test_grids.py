"""Mazes on a square lattice: the grid, the cells, the edge codes and the searches."""

import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import solve
from tests.simulation.camera import FULL_HD, HD, VGA
from tests.simulation.judge import off_centre
from tests.simulation.sheets import on_paper
from tests.vision.pages import Page, grid_maze, photo, with_loops

STEPS = {(-1, 0): 1000, (1, 0): 100, (0, -1): 10, (0, 1): 1}  # in backtracking's order


def photo_of(maze, size=VGA, **pose):
    return photo(on_paper(maze.sheet(), default_rng(1)), size, **pose)


def codes_of(gaps, shape):
    def code(row, col):
        return sum(n for (y, x), n in STEPS.items() if frozenset({(row, col), (row + y, col + x)}) in gaps)

    return [[code(row, col) for col in range(shape[1])] for row in range(shape[0])]


def either_way(cells):
    return cells, cells[::-1]


def backtracked(maze, route, goal, visited):
    if route[-1] == goal:
        return route
    visited.add(route[-1])
    for down, right in STEPS:
        cell = route[-1][0] + down, route[-1][1] + right
        is_open = cell not in visited and frozenset({route[-1], cell}) in maze.passages
        if is_open and (found := backtracked(maze, [*route, cell], goal, visited)):
            return found
    return None


@pytest.mark.parametrize(
    ("rows", "cols", "wall", "size"),
    [(4, 4, 0.1, VGA), (9, 14, 0.07, VGA), (17, 8, 0.25, VGA), (30, 30, 0.15, HD), (100, 100, 0.2, FULL_HD)],
)
def test_thin_walls_give_the_grid_cells_and_edge_codes(rows, cols, wall, size):
    maze = grid_maze(rows, rows, cols, wall)
    still = photo_of(maze, size, fill=0.82)
    (found,) = solve(still.shoot())
    doors = {frozenset((door, maze.inside(door))) for door in maze.doors}
    assert (found.status, found.reason, found.grid) == ("solved", None, (rows, cols))
    assert found.cells in either_way(maze.solution())
    assert found.edges.tolist() == codes_of(maze.passages | doors, found.grid)
    assert off_centre(still.view.to_sheet(found.route), still.sheet.routes[0]) < 0.1


@pytest.mark.parametrize(("rows", "cols"), [(6, 6), (9, 13)])
def test_in_a_block_maze_every_block_is_a_cell(rows, cols):
    maze = grid_maze(rows, rows, cols, wall=0.5)
    (found,) = solve(photo_of(maze).shoot())
    way = np.array([maze.doors[0], *maze.solution(), maze.doors[1]]) * 2 + 1
    blocks = np.insert(way, range(1, len(way)), (way[:-1] + way[1:]) // 2, axis=0)[1:-1]
    assert found.grid == (2 * rows + 1, 2 * cols + 1)
    assert found.cells in either_way(list(map(tuple, blocks.tolist())))
    pairs = maze.passages | {(door, maze.inside(door)) for door in maze.doors}
    gaps = {
        frozenset({(2 * r + 1, 2 * c + 1), (a[0] + b[0] + 1, a[1] + b[1] + 1)})
        for a, b in pairs
        for r, c in (a, b)
    }
    assert found.edges[1:-1, 1:-1].tolist() == [row[1:-1] for row in codes_of(gaps, found.grid)[1:-1]]


@pytest.mark.parametrize("roll", [-35, 35, 60, 90, 150, 180, 240, 290])
def test_row_0_is_the_side_nearest_the_top_at_any_rotation(roll):
    maze = grid_maze(2, 8, 12)
    still, steps = photo_of(maze, roll=roll, fill=0.62), np.zeros((8, 12), int)
    steps[*np.transpose(maze.solution())] = 1
    upright = np.rot90(steps, -round(roll / 90))
    (found,) = solve(still.shoot())
    assert still.verdict([found]) == "right"
    assert found.grid == upright.shape
    assert sorted(map(list, found.cells)) == np.argwhere(upright).tolist()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_with_loops_bfs_is_shortest_and_backtracking_tries_up_down_left_right(seed):
    page = Page(with_loops(grid_maze(seed), seed, 12), [(-1, 1), (11, 9)])
    picture = page.photo().shoot()
    (shortest,), (wandering,) = solve(picture), solve(picture, search="backtrack")
    assert len(shortest.cells) == len(page.way((0, 1), (10, 9))) < len(wandering.cells)
    assert {
        frozenset(shortest.cells[i : i + 2]) for i in range(len(shortest.cells) - 1)
    } <= page.maze.passages
    assert wandering.cells == backtracked(page.maze, [(0, 1)], (10, 9), set())


def test_without_loops_the_searches_agree():
    maze = grid_maze()
    (found,) = solve(photo_of(maze).shoot(), search="backtrack")
    assert found.cells in either_way(maze.solution())


@pytest.mark.parametrize("wall", [0.1, 0.25, 0.5])
def test_a_blocked_maze_has_no_route(wall):
    (found,) = solve(photo_of(grid_maze(3, wall=wall).blocked()).shoot())
    assert (found.status, found.route.shape) == ("no_route", (0, 2))
    assert "cut the start off" in found.reason
