"""Clean pages that could give a wrong route or lose a maze, and their right answers."""

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import solve
from livemaze.cli.app import run
from simulation.drawing import Look, shaped_sheet
from tests.vision.desk import MARGIN, PITCH, SIDE, Maze, carve, centre, doors, drawing, labelled, write
from tests.vision.pages import assert_right_or_refused


def cells(picture, **options):
    return [maze.cells for maze in solve(picture, **options)]


@pytest.mark.parametrize("shade", [0, 150])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_hairline_among_bold_walls_is_not_crossed(seed, shade):
    maze = Maze(carve(seed))
    page = drawing(maze.with_short_cut().passages | doors(maze.start, maze.goal), SIDE, PITCH, 8, MARGIN - 4)
    assert_right_or_refused(maze.with_wall(page, maze.key_pair(), shade, 1), maze.route())


def test_a_pale_wall_in_a_large_drawing_is_a_wall():
    maze = Maze(carve(0, range(110), range(110)), (0, 3), (109, 100))
    page = drawing(maze.passages | doors(maze.start, maze.goal), 110, 8, 2, 10)
    y, x = (15 + 8 * np.mean(maze.key_pair(), axis=0)).astype(int)
    page[y - 3 : y + 3, x - 3 : x + 3] = page[y - 3 : y + 3, x - 3 : x + 3].clip(200)
    assert cells(page) == [maze.route()]


def test_the_outer_wall_between_two_spare_exits_is_no_frame():
    maze = Maze(carve(13, range(12), range(12)), (0, 1), (11, 10))
    spare = {frozenset(((11, 2), (12, 2))), frozenset(((5, 11), (5, 12)))}
    page = drawing(maze.passages | doors(maze.start, maze.goal) | spare, 12, PITCH, 4, MARGIN - 2)
    assert cells(write(write(page, "START", (-1, 1)), "FINISH", (12, 10))) == [maze.route()]


def test_a_start_given_near_the_finish_leads_to_the_finish():
    assert cells(labelled(Maze()), start=centre((12, 12))) == [Maze(start=(12, 12)).route()]


def test_a_title_and_a_page_number_are_no_ends():
    maze = Maze(start=(0, 0), goal=(14, 14), has_doors=False)
    assert_right_or_refused(write(write(maze.page(), "Maze 7", (-1.2, 7)), "12", (15.2, 7)), maze.route())


def test_stars_to_collect_are_no_ends():
    maze, turns = Maze(), np.arange(10) * np.pi / 5
    page, star = maze.page(), np.c_[np.sin(turns), -np.cos(turns)] * np.tile([12, 5], 5)[:, None]
    for cell in ((4, 10), (10, 3)):
        cv2.fillPoly(page, [np.int32(centre(cell) + star.round())], (0, 170, 230), cv2.LINE_AA)
    assert_right_or_refused(page, maze.route())


@pytest.mark.parametrize("words", [("FINISH", "START"), ("End", "Start"), ("EXIT", "ENTER")])
def test_words_are_read_in_a_mirror(words):
    expected = [(row, SIDE - 1 - column) for row, column in reversed(Maze().route())]
    assert cells(labelled(Maze(), words)[:, ::-1]) == [expected]


def test_a_red_block_is_the_goal():
    blocks = drawing(carve(1) | {frozenset(((14, 12), (15, 12)))}, SIDE, 2, 1, 3)
    blocks[6, 6] = (0, 0, 255)
    (route,) = cells(blocks.repeat(16, 0).repeat(16, 1))
    assert (route[0], route[-1]) == ((30, 25), (3, 3))


def small_mazes(count, margin_px):
    mazes = [Maze(carve(seed, range(8), range(8)), (0, 1), (7, 6)) for seed in range(count)]
    return mazes, [
        drawing(each.passages | doors(each.start, each.goal), 8, 24, 2, margin_px) for each in mazes
    ]


def test_forty_mazes_give_forty_routes():
    mazes, tiles = small_mazes(40, 24)
    page = np.vstack([np.hstack(tiles[row : row + 5]) for row in range(0, 40, 5)])
    assert cells(page) == [maze.route() for maze in mazes]


def test_mazes_past_the_limit_have_a_record_that_says_so(monkeypatch):
    monkeypatch.setattr("livemaze.vision.pipeline.MOST_MAZES", 3)
    found = solve(np.hstack(small_mazes(5, 24)[1]))
    assert sorted(maze.status for maze in found) == ["solved"] * 3 + ["unreadable"] * 2
    assert all("alone" in maze.reason for maze in found if maze.reason)


@pytest.mark.parametrize("gap_px", [5, 12, 24])
def test_two_mazes_that_nearly_touch_are_two(gap_px):
    mazes, (left, right) = small_mazes(2, 48)
    assert cells(np.hstack([left[:, : gap_px - 48], right[:, 48:]])) == [maze.route() for maze in mazes]


def test_a_maze_too_fine_to_read_is_refused_with_a_reason():
    page = drawing(carve(1, range(256), range(256)) | doors((0, 3), (255, 250)), 256, 8, 2, 8)
    (maze,) = solve(cv2.resize(page, (700, 700), interpolation=cv2.INTER_AREA))
    assert (maze.status, "too many cells" in maze.reason) == ("unreadable", True)


@pytest.mark.parametrize("wall_px", [20, 24])
def test_waypoints_lie_in_the_middles_of_corridors_between_thick_walls(wall_px):
    page = drawing(carve(0, range(8), range(8)) | doors((0, 1), (7, 6)), 8, 30, wall_px, 20)
    (maze,) = solve(page, mm=(240, 240))
    assert maze.grid == (8, 8)
    assert np.allclose(maze.waypoints % 30, 15)


@pytest.mark.parametrize("mm", [(1000, 600), (600, 1000)])
def test_the_longer_number_goes_with_the_longer_side(mm):
    page = drawing(carve(3, range(10), range(6)) | doors((0, 0), (9, 5)), 10, PITCH, 4, 60)
    page[:, 60 + 6 * PITCH + 4 :] = 255
    assert solve(page, mm=mm)[0].waypoints[[0, -1]].tolist() == [[50, 50], [550, 950]]


def test_an_oval_maze_on_a_flat_page_stays_oval():
    image = cv2.resize(shaped_sheet(default_rng(1), "round", 10, Look(wall=0.1)).image, None, fx=1, fy=0.75)
    (maze,) = solve(image)
    assert np.ptp(maze.waypoints, axis=0) / np.ptp(maze.route, axis=0) == pytest.approx(
        [np.ptp(maze.waypoints[:, 0]) / np.ptp(maze.route[:, 0])] * 2, rel=0.06
    )


def test_a_long_outer_wall_that_nothing_meets_has_no_door_in_it(tmp_path):
    assert run(["print", "--size", "9", "--seed", "9520", "-o", str(tmp_path / "page.png")]) == 0
    assert solve(tmp_path / "page.png")[0].edges[0, 0] == 1100
