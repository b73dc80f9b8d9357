"""Mazes on a square lattice: the grid, the cells, the edge codes and the searches."""

from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import solve
from simulation.camera import FULL_HD, HD, VGA
from simulation.judge import off_centre
from simulation.sheets import Sheet, on_paper
from simulation.stills import grid_stills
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


@pytest.mark.parametrize("squeeze", [0.5, -0.6], ids=["shrinks", "grows"])
def test_a_sharp_curl_gains_and_loses_no_row(squeeze):
    page = Page(grid_maze(1, 16, 16), [(-1, 2), (16, 12)])
    side = len(page.image)
    ys, xs = np.indices((side + 100, side), np.float32)
    curl = np.clip(ys - 0.6 * side, 0, None) / (0.3 * side)
    ys += squeeze * 0.1 * side * np.where(curl < 1, curl**3, 3 * curl - 2)
    curled = cv2.remap(page.image, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    assert [(maze.grid, maze.cells) for maze in solve(curled)] == [((16, 16), page.way((0, 2), (15, 12)))]


@pytest.mark.parametrize(("rows", "cols"), [(5, 4), (8, 7), (12, 13)])
def test_an_outer_wall_that_no_other_wall_meets(rows, cols):
    maze, last = grid_maze(1, rows - 1, cols), rows - 1
    along = {frozenset({(last, col), (last, col + 1)}) for col in range(cols - 1)}
    maze = replace(maze, rows=rows, passages=maze.passages | along | {frozenset({(last - 1, 1), (last, 1)})})
    for picture in Page(maze, [(last, -1), (last, cols)]).pictures():
        found = [(each.grid, each.cells) for each in solve(picture)]
        assert found == [((rows, cols), [(last, col) for col in range(cols)])]


def test_hairlines_that_fade_into_haze():
    page = Page(grid_maze(1, 24, 24, 0.08), [(-1, 2), (24, 20)])
    contrast = np.interp(np.arange(len(page.image)), [500, 1000], [0.3, 0.14])[:, None, None]
    hazy = (200 - (255 - page.image) * contrast * 200 / 255).astype(np.uint8)
    assert [maze.cells for maze in solve(hazy)] == [page.way((0, 2), (23, 20))]


def test_the_axes_of_a_plot_close_no_door():
    maze = grid_maze(1, 8, 8, wall=0.5)
    page = Page(maze, [(-1, 1), (8, 6)])
    low, high = -0.77, 7.77
    page.line([(low, low), (low, high), (high, high), (high, low), (low, low)], (0, 0, 0), 0.04)
    (found,) = solve(page.photo().shoot())
    assert (found.cells[0], found.cells[-1]) == ((0, 3), (16, 13))
    assert len(found.cells) == 2 * len(page.way((0, 1), (7, 6))) + 1


def scattered_blocks(seed, side=17, px=24):
    """Obstacles within an outer wall, with a way from the top left to the bottom right."""
    rng = default_rng(seed)
    while True:
        walls = np.pad(rng.random((side - 2, side - 2)) < 0.28, 1, constant_values=True)
        walls[:2, 1] = walls[-2:, -2] = False
        floors = cv2.connectedComponents(np.uint8(~walls), connectivity=4)[1]
        if floors[0, 1] == floors[-1, -2]:
            image = np.kron(np.pad(~walls, 3, constant_values=True), np.full((px, px), 255, np.uint8))
            return Sheet(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR), (3 * px,) * 2 + ((side + 3) * px,) * 2, ())


def test_a_view_that_came_out_askew_gains_no_row():
    still = next(islice(grid_stills(1, 100, harsh=1.0), 96, None))
    assert [maze.grid for maze in solve(still.shoot())] == [(9, 6)]


def test_a_route_never_runs_over_a_loose_block():
    routes = 0
    for seed in range(16):
        still = photo(sheet := scattered_blocks(seed))
        floor = cv2.dilate(sheet.image[..., 0], np.ones((7, 7)))
        for maze in solve(still.shoot()):
            x, y = still.view.to_sheet(maze.route).round().astype(int).T
            assert floor[y, x].all()
            routes += maze.status == "solved"
    assert routes >= 1


@pytest.mark.parametrize("seed", [1, 2])
def test_blocks_saved_as_jpeg_give_the_same_cells(seed):
    image = scattered_blocks(seed, px=21).image
    (clean,), (lossy,) = solve(image), solve(cv2.imdecode(cv2.imencode(".jpg", image)[1], cv2.IMREAD_COLOR))
    assert (lossy.grid, lossy.cells) == ((17, 17), clean.cells)
