"""Walls, floors and signs in colours that the network alone misreads."""

import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import LiveSolver, solve
from livemaze.vision.raster import negative
from simulation.drawing import Look, shaped_sheet
from simulation.sheets import GREEN, RED
from tests.vision.pages import Page, assert_right_or_refused, grid_maze, photo

DOORS = [(-1, 2), (11, 8)]


def light_walled(seed, wall):
    page = Page(grid_maze(seed, wall=wall), DOORS)
    page.image = 255 - page.image
    return page


def test_a_negative_keeps_its_hues():
    black, red, green = negative(np.uint8([[(0, 0, 0), (0, 0, 255), (0, 100, 0)]]))[0]
    assert (black.tolist(), red.argmax(), green.argmax()) == ([255, 255, 255], 2, 1)


@pytest.mark.parametrize(("seed", "wall"), [(1, 0.3), (2, 0.36), (3, 0.4)])
def test_thick_light_walls_on_a_dark_floor(seed, wall):
    page = light_walled(seed, wall)
    for picture in page.pictures():
        assert [maze.cells for maze in solve(picture)] == [page.way((0, 2), (10, 8))]


def test_light_walls_keep_their_route_when_they_are_read_again():
    page = light_walled(2, 0.36)
    frame = page.photo().shoot()
    with LiveSolver() as solver:
        routes = [[maze.cells for maze in solver.update(frame, wait=True)] for _ in range(170)]
    assert routes[10:] == [[page.way((0, 2), (10, 8))]] * 160


@pytest.mark.parametrize("seed", range(4))
def test_no_route_crosses_a_hairline_along_a_filled_cell(seed):
    page = Page(grid_maze(seed, wall=0.02))
    walls = page.image.copy()
    page.patch((2.5, 3.5), (3.5, 4.5), (0, 255, 0)).patch((7.5, 6.5), (8.5, 7.5), (0, 0, 255))
    assert_right_or_refused(np.minimum(walls, page.image), page.way((3, 4), (8, 7)))


@pytest.mark.parametrize("seed", range(4))
def test_a_bright_dot_does_not_open_the_hairlines_beside_it(seed):
    page = (
        Page(grid_maze(seed, 24, 24, wall=0.04)).dot((0, 0), (255, 0, 0), 0.4).dot((23, 23), (0, 0, 255), 0.4)
    )
    assert_right_or_refused(page.image, page.way((0, 0), (23, 23)))


@pytest.mark.parametrize("seed", range(4))
def test_hairlines_of_uneven_weight_give_no_route_between_false_doors(seed):
    page = Page(grid_maze(seed, 24, 24, wall=0.02))
    page.dot((0, 0), (255, 0, 0), 0.4).dot((23, 23), (0, 0, 255), 0.4)
    (maze,) = solve(page.image)
    assert maze.status != "no_route"
    assert maze.cells in ([], page.way((0, 0), (23, 23)))


@pytest.mark.parametrize("ground", [(235, 160, 160), (120, 220, 250), (200, 150, 250)])
def test_no_corners_are_guessed_where_a_coloured_page_hides_the_doors(ground):
    page = Page(grid_maze(wall=0.06), DOORS, ground)
    page.image[page.image.max(axis=2) == 0] = (200, 160, 40)
    assert_right_or_refused(page.image, page.way((0, 2), (10, 8)))


@pytest.mark.parametrize("colour", [GREEN, RED])
def test_a_tiny_mark_stops_the_corners_from_being_guessed(colour):
    page = Page(grid_maze(wall=0.35)).dot((4, 6), colour, 0.1)
    assert [maze.status for maze in solve(page.image)] == ["no_ends"]


@pytest.mark.parametrize("seed", range(3))
def test_the_hub_is_found_in_a_round_maze_seen_aslant(seed):
    still = photo(shaped_sheet(default_rng(seed), "round", 13, Look(ends="centre")), fill=0.85, tilt=(24, 18))
    assert still.verdict(solve(still.shoot())) == "right"


def test_an_outer_wall_on_the_last_pixels_of_an_odd_sized_file_is_kept():
    maze, pitch = grid_maze(3, 8, 8), 70
    image = np.full((8 * pitch + 1, 8 * pitch + 1), 255, np.uint8)
    image[::pitch] = image[:, ::pitch] = 0
    for pair in maze.passages:
        (top, left), (bottom, right) = np.multiply(sorted(pair), pitch)
        image[top + 1 : bottom + pitch, left + 1 : right + pitch] = 255
    assert [each.cells for each in solve(image)] == [Page(maze).way((0, 0), (7, 7))]


def test_small_dots_in_a_large_maze_of_blocks_are_its_ends():
    page = Page(grid_maze(1, 30, 30, wall=0.35)).dot((3, 20), GREEN, 0.17).dot((26, 4), RED, 0.17)
    assert [maze.cells for maze in solve(page.image)] == [page.way((3, 20), (26, 4))]


def test_the_numbers_on_an_axis_are_no_ends():
    page = Page()
    for column in range(0, 11, 2):
        page.write(str(column + 10), (11.5, column - 0.3), 0.8)
    assert [maze.cells for maze in solve(page.image)] in ([[]], [page.way((0, 0), (10, 10))])


@pytest.mark.parametrize("colours", [((0, 255, 0), (255, 255, 0)), (GREEN, RED)], ids=["pale", "deep"])
@pytest.mark.parametrize("ground", [(255, 255, 255), (0, 215, 255)])
def test_no_corners_are_guessed_beside_bars_across_the_outer_wall(ground, colours):
    page = Page(grid_maze(wall=0.1), ground=ground)
    page.patch((10.4, 7.55), (10.6, 8.45), colours[0]).patch((-0.6, 1.55), (-0.4, 2.45), colours[1])
    for picture in page.pictures():
        assert_right_or_refused(picture, page.way((10, 8), (0, 2)))
