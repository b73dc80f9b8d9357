"""Waypoints and moves for a robot, hints for a child, and the verdict on a drawn line."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import InputError, LiveSolver, solve, solve_matrix
from livemaze.api import check
from simulation.attempts import STATUSES, marked_pages
from simulation.camera import HD, View
from simulation.drawing import REACHES, Look, shaped_sheet
from simulation.judge import resample, wall_box
from simulation.sheets import GREEN, RED
from simulation.stills import staged
from tests.vision.pages import BLUE, PITCH, Page, grid_maze

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
DOORS, ENDS = [(-1, 2), (11, 8)], ((0, 2), (10, 8))


def test_moves_lead_from_waypoint_to_waypoint():
    (maze,) = solve(Page(doors=DOORS).photo().shoot())
    assert maze.waypoints[[0, -1]].tolist() == [[2.5, 0.5], [8.5, 10.5]]
    legs = [np.multiply(STEPS[heading], count).tolist() for heading, count in maze.moves]
    assert np.diff(maze.waypoints, axis=0).tolist() == legs
    assert sum(count for _, count in maze.moves) == len(maze.cells) - 1


@pytest.mark.parametrize("wall", [0.14, 0.5], ids=["thin", "blocks"])
def test_millimetres_run_between_the_middles_of_the_outer_walls(wall):
    page = Page(grid_maze(1, 8, 10, wall))
    (maze,) = solve(page.photo().shoot(), mm=(200, 80))
    assert maze.waypoints[[0, -1]].round(6).tolist() == [[10, 5], [190, 75]]


def test_a_matrix_has_moves():
    assert solve_matrix([[0, 0, 0], [1, 1, 0]]).moves == [("right", 2), ("down", 1)]


@pytest.mark.parametrize("mm", [(0, 5), (5,), "wide", (float("nan"), 1), (-1, 1)])
def test_a_size_that_is_none_is_refused(mm):
    with pytest.raises(InputError, match="mm must be two numbers"):
        solve(np.zeros((9, 9), np.uint8), mm=mm)


@pytest.mark.parametrize("shape", ["round", "hexagonal"])
def test_with_no_grid_there_are_few_waypoints_and_their_legs_keep_clear(shape):
    sheet = shaped_sheet(default_rng(1), shape, 10, Look(wall=0.1))
    left, top, right, bottom = wall_box(sheet, 0.1 * sheet.routes[0][0, 2] / REACHES[shape])
    (maze,) = solve(sheet.image, mm=(right - left, bottom - top))
    room = cv2.distanceTransform(np.uint8(sheet.image[..., 1] > 128), cv2.DIST_L2, 5)
    x, y = (resample(maze.waypoints, 2)[0] + np.array([left, top])).round().astype(int).T
    assert maze.moves is None
    assert 2 < len(maze.waypoints) < len(maze.route) / 3
    assert room[y, x].min() > maze.corridor_width / 4


@pytest.mark.parametrize(
    ("shape", "roll"), [("round", 0), ("hexagonal", 0), ("hexagonal", 20), ("triangular", -20)]
)
def test_waypoints_of_a_tilted_maze_are_those_of_the_flat_sheet(shape, roll):
    sheet = shaped_sheet(default_rng(1), shape, 12, Look(wall=0.1))
    left, top, right, bottom = wall_box(sheet, 0.1 * sheet.routes[0][0, 2] / REACHES[shape])
    still = replace(
        staged(shape, sheet, default_rng(1)), view=View(HD, sheet.box, 0.75, tilt=(28, 0), roll=roll)
    )
    (maze,) = solve(still.shoot(), mm=(right - left, bottom - top))
    line = resample(still.view.to_sheet(maze.route), 2)[0] - (left, top)
    assert np.linalg.norm(maze.waypoints[:, None] - line, axis=2).min(axis=1).max() < 0.01 * (right - left)


@pytest.mark.parametrize(("seed", "number"), [(24165, 22), (47, 113)], ids=["like a wall", "short"])
def test_the_last_stroke_of_a_line_is_followed(seed, number):
    *_, page = marked_pages(seed, number + 1)
    (maze,) = check(page.still.shoot())
    assert maze.attempt.status == "unfinished"
    assert np.hypot(*(page.still.view.to_sheet(np.array([maze.attempt.at]))[0] - page.at)) < 1.6 * page.pitch


def test_a_pen_that_hops_over_a_wall_has_not_finished():
    *_, page = marked_pages(71, 75)
    (maze,) = check(page.still.shoot())
    assert maze.attempt.status in ("crosses_wall", "unclear")


def test_a_crayon_line_is_no_wall_for_itself_to_cross():
    *_, page = marked_pages(48, 25)
    jpeg = cv2.imencode(".jpg", page.still.shoot(), [cv2.IMWRITE_JPEG_QUALITY, 82])[1]
    (maze,) = check(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    assert maze.attempt.status in ("finished", "unclear")


def test_a_line_on_a_clean_block_drawing_is_found():
    page = Page(grid_maze(1, 8, 8, 0.5), doors=[(-1, 2), (8, 5)])
    (maze,) = check(page.line([(-0.7, 2), *page.way((0, 2), (7, 5))[:6]], BLUE, 0.1).image)
    assert maze.attempt.status == "unfinished"


def test_hints_run_from_fork_to_fork():
    page = Page(doors=DOORS)
    (maze,), way = solve(page.image), page.way(*ENDS)
    hints = maze.hints()
    assert np.array_equal(np.vstack([hints[0][:1], *(hint[1:] for hint in hints)]), maze.route)
    forks = [
        n for n, cell in enumerate(way) if sum(cell in pair for pair in page.maze.passages) + (n == 0) > 2
    ]
    assert np.abs(hints[0][-1] - page.xy(way[forks[0] + 1])).max() < 5
    assert np.array_equal(pickle.loads(pickle.dumps(maze)).hints()[0], hints[0])


def test_a_matrix_has_the_same_stretches():
    maze = solve_matrix([[0, 0, 0, 0], [1, 0, 1, 0], [1, 1, 1, 0]])
    assert [hint[[0, -1]].tolist() for hint in maze.hints()] == [[[0, 0], [2, 0]], [[2, 0], [3, 2]]]


def test_a_hint_starts_where_the_childs_line_stops():
    page = Page(doors=DOORS)
    way = page.way(*ENDS)[:9]
    (maze,) = solve(page.line([(-0.7, 2), *way], BLUE, 0.06).image)
    assert np.abs(maze.hints()[0][0] - page.xy(way[-1])).max() < 5


@pytest.mark.parametrize("page", list(marked_pages(1, len(STATUSES))), ids=lambda page: page.still.name)
def test_a_childs_line_gets_its_verdict(page):
    (maze,) = check(page.still.shoot())
    assert (maze.attempt and maze.attempt.status) == page.status
    if page.status in ("unfinished", "crosses_wall"):
        at = page.still.view.to_sheet(np.array([maze.attempt.at]))[0]
        assert np.hypot(*(at - page.at)) < 1.6 * page.pitch


def test_the_manuals_recipe_steers_a_rover_through_a_filmed_maze(monkeypatch, capsys):
    manual = (Path(__file__).parent.parent / "docs" / "api.md").read_text("utf-8")
    recipe = manual.partition("### Steering a robot")[2].partition("```python")[2].partition("```")[0]
    maze, rover, goal = grid_maze(3, 6, 6), np.zeros(2), (5, 5)
    empty = Page(maze)
    room = cv2.distanceTransform(empty.image[..., 0], cv2.DIST_L2, 5)

    def stream():
        with LiveSolver(mm=(600, 600)) as solver:
            for frame in range(6 * len(empty.way((0, 0), goal))):
                page = Page(maze).dot(goal, RED).dot(rover, GREEN, 0.21)
                mazes = solver.update(page.photo(roll=4 + np.sin(frame / 9)).shoot())
                yield json.dumps({"mazes": [each.record() for each in mazes]})
                rover[:] += np.array(capsys.readouterr().out.split(), float)[::-1] / 100 / 5
                assert room[*empty.xy(rover)[::-1]] > 0.21 * PITCH
                if np.hypot(*(rover - goal)) < 0.5:
                    return

    monkeypatch.setattr("sys.stdin", stream())
    exec(recipe, {})
    assert np.hypot(*(rover - goal)) < 0.5
