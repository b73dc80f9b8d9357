"""Where a route starts and ends."""

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import solve
from livemaze.errors import InputError
from simulation.drawing import Look, shaped_sheet
from simulation.judge import runs_forward
from simulation.sheets import BLACK, GREEN, RED
from tests.vision.pages import BLUE, ORANGE, Page, grid_maze, photo

TOP, BOTTOM, LEFT = (-1, 2), (11, 8), (6, -1)
DOORS = [TOP, BOTTOM]
GREY = (170, 170, 170)
RULES = {  # the page, its start and its goal
    "green starts": (lambda: Page().dot((8, 9), GREEN).dot((1, 2), RED), (8, 9), (1, 2)),
    "other colours: top left starts": (lambda: Page().dot((8, 9), BLUE).dot((1, 2), ORANGE), (1, 2), (8, 9)),
    "two dots of one colour": (lambda: Page().dot((8, 9), RED).dot((1, 2), RED), (1, 2), (8, 9)),
    "squares": (
        lambda: Page().patch((6.7, 7.7), (7.3, 8.3), GREEN).patch((1.7, 0.7), (2.3, 1.3), RED),
        (7, 8),
        (2, 1),
    ),
    "marks before openings": (lambda: Page(doors=DOORS).dot((7, 3), GREEN).dot((3, 7), RED), (7, 3), (3, 7)),
    "marks before symbols": (
        lambda: Page().dot((7, 3), GREEN).dot((3, 7), RED).dot((1, 1), BLACK, 0.2).dot((9, 9), BLACK, 0.2),
        (7, 3),
        (3, 7),
    ),
    "two letters": (lambda: Page().write("S", (2.2, 2.82)).write("G", (8.2, 6.8)), (2, 3), (8, 7)),
    "two black dots": (lambda: Page().dot((2, 3), BLACK, 0.22).dot((8, 7), BLACK, 0.22), (2, 3), (8, 7)),
    "two grey cells": (
        lambda: Page().patch((1.58, 2.58), (2.42, 3.42), GREY).patch((7.58, 6.58), (8.42, 7.42), GREY),
        (2, 3),
        (8, 7),
    ),
    "openings: top left starts": (lambda: Page(doors=DOORS), (0, 2), (10, 8)),
    "openings: left before far top": (lambda: Page(doors=[(-1, 10), (3, -1)]), (3, 0), (0, 10)),
    "the arrow that points in starts": (
        lambda: Page(doors=DOORS).arrow((11.9, 8), (10.9, 8)).arrow((-0.9, 2), (-1.9, 2)),
        (10, 8),
        (0, 2),
    ),
    "arrows at a closed wall": (
        lambda: Page().arrow((11.9, 8), (10.9, 8)).arrow((-0.9, 2), (-1.9, 2)),
        (10, 8),
        (0, 2),
    ),
    "an opening and a mark": (lambda: Page(doors=[TOP]).dot((7, 8), RED), (0, 2), (7, 8)),
    "an opening and a green mark": (lambda: Page(doors=[TOP]).dot((7, 8), GREEN), (7, 8), (0, 2)),
    "a closed rectangle": (lambda: Page(grid_maze(1, 8, 12)), (0, 0), (7, 11)),
}


@pytest.mark.parametrize("rule", RULES)
def test_the_ends_that_a_sheet_shows(rule):
    make, start, goal = RULES[rule]
    page = make()
    for picture in page.pictures():
        assert [maze.cells for maze in solve(picture)] == [page.way(start, goal)]


@pytest.mark.parametrize("ends", ["centre", "dots", "arrows", "closed-arrows"])
def test_a_round_maze_is_solved_from_its_start(ends):
    still = photo(shaped_sheet(default_rng(2), "round", 11, Look(ends=ends)), fill=0.85, roll=170)
    (maze,) = solve(still.shoot())
    assert still.verdict([maze]) == "right"
    assert runs_forward(still.view.to_sheet(maze.route), still.sheet.routes[0])


def barred_on_a_panel(seed, margin_px, ground):
    """A hexagonal maze on a coloured rectangle, with a bar across each of its openings."""
    sheet = shaped_sheet(default_rng(seed), "hexagonal", 7, Look(wall=0.1))
    route, image = sheet.routes[0][:, :2], sheet.image
    for door, cell, colour in ((*route[:2], GREEN), (*route[:-3:-1], RED)):
        half = 0.55 * (door - cell)[::-1] * [1, -1]
        cv2.line(image, *np.int32([door - half, door + half]).tolist(), colour, 24)
    left, top, right, bottom = np.add(sheet.box, np.repeat([-margin_px, margin_px], 2))
    panel = image[top:bottom, left:right]
    cv2.floodFill(panel, None, (0, 0), ground, (60,) * 3, (60,) * 3, cv2.FLOODFILL_FIXED_RANGE)
    return photo(sheet)


@pytest.mark.parametrize(("seed", "margin_px"), [(1, 90), (2, 90), (2, -20), (3, -20)])
def test_the_corners_of_a_coloured_panel_are_no_ends(seed, margin_px):
    still = barred_on_a_panel(seed, margin_px, (10, 120, 150))
    assert still.verdict(solve(still.shoot())) != "wrong"


def test_a_middle_cell_like_any_other_is_no_goal():
    assert [maze.status for maze in solve(Page(doors=[BOTTOM]).image)] == ["no_ends"]


def test_arrows_beyond_the_sheet_are_no_ends():
    page = Page().patch((-3, 11.1), (13, 13), (255, 205, 255))
    page.arrow((3, 12.6), (3, 11.6)).arrow((8, 12.6), (8, 11.6))
    assert [maze.cells for maze in solve(page.photo().shoot())] == [page.way((0, 0), (10, 10))]


def test_three_openings_are_no_ends_until_two_are_given():
    page = Page(doors=[TOP, BOTTOM, LEFT])
    (maze,) = solve(page.image)
    assert (maze.status, maze.grid, len(maze.route)) == ("no_ends", (11, 11), 0)
    assert "No start and goal" in maze.reason
    assert solve(page.image, start=page.xy(LEFT), goal=page.xy(TOP))[0].cells == page.way((6, 0), (0, 2))


@pytest.mark.parametrize(
    ("given", "start", "goal"),
    [
        ({"start": (9, 1), "goal": (2, 8)}, (9, 1), (2, 8)),
        ({"start": (4, -0.5), "goal": (10.5, 3)}, (4, 0), (10, 3)),
        ({"start": (4, -1.3), "goal": (7, 11.2)}, (4, 0), (7, 10)),
        ({"start": (2, 1)}, (2, 1), (9, 9)),
        ({"start": (8, 7)}, (8, 7), (9, 9)),
        ({"goal": (8, 7)}, (1, 3), (8, 7)),
        ({"goal": (2, 1)}, (1, 3), (2, 1)),
    ],
    ids=["both", "on walls", "just outside", "start", "start by the goal", "goal", "goal by the start"],
)
def test_given_ends_win_and_one_replaces_that_of_its_role(given, start, goal):
    page = Page().dot((1, 3), GREEN).dot((9, 9), RED)
    still = page.photo()
    points = {name: still.view.to_frame([page.xy(place)])[0] for name, place in given.items()}
    assert [maze.cells for maze in solve(still.shoot(), **points)] == [page.way(start, goal)]


def test_given_ends_serve_a_maze_with_no_lattice():
    sheet = shaped_sheet(default_rng(1), "hexagonal", 9)
    still = photo(sheet, fill=0.8)
    goal, start = still.view.to_frame(sheet.routes[0][[1, -2], :2])
    (maze,) = solve(still.shoot(), start=start, goal=goal)
    assert still.verdict([maze]) == "right"
    assert np.abs(maze.route[[0, -1]] - [start, goal]).max() < maze.corridor_width / 2


def test_given_ends_apply_only_to_the_maze_that_they_lie_in():
    left, right = Page(doors=DOORS), Page(grid_maze(2), DOORS)
    mazes = solve(np.hstack([left.image, right.image]), start=left.xy((4, 10)), goal=left.xy((9, 1)))
    assert [maze.cells for maze in mazes] == [left.way((4, 10), (9, 1)), right.way((0, 2), (10, 8))]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"start": (-1, 5)}, "start -1,5 lies outside the 60 x 40"),
        ({"goal": (60, 5)}, "goal 60,5 lies outside"),
        ({"goal": (5, 40)}, "goal 5,40 lies outside"),
        ({"start": (float("nan"), 5)}, "outside"),
        ({"start": (1, 2, 3)}, "two numbers"),
        ({"goal": "here"}, "two numbers"),
    ],
)
def test_an_end_that_is_no_point_of_the_picture_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        solve(np.zeros((40, 60), np.uint8), **given)
