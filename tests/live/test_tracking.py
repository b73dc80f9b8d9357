"""The route stays on the paper."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import LiveSolver
from simulation.clips import FPS
from simulation.decoys import decoy
from simulation.drawing import Look, shaped_sheet
from simulation.judge import off_centre, runs_forward
from simulation.sheets import side_by_side
from tests.live.filming import FOUND_BY, grid_maze, halved, held_up, moved, play, printed, verdicts

SHEET = printed(grid_maze(1).sheet())


def test_on_a_tripod_the_route_is_still_and_centred():
    clip = held_up(SHEET, sway=0)
    seen = play(LiveSolver(), clip, range(25))
    routes = np.array([seen[index][0].route for index in range(FOUND_BY, 25)])
    assert np.sqrt((np.diff(routes, axis=0) ** 2).sum(axis=2).mean()) < 0.1
    assert off_centre(clip.view(0).to_sheet(routes[-1]), SHEET.routes[0]) < 0.06


@pytest.mark.parametrize(("motion", "first"), [({"sway": 5}, 24), ({"flex": 0.2}, 0)], ids=["waved", "bent"])
def test_the_route_follows_the_sheet(motion, first):
    clip = held_up(SHEET, **motion)
    seen = play(LiveSolver(), clip, range(first, first + 25))
    assert set(verdicts(clip, seen, first + FOUND_BY)) == {"right"}


@pytest.mark.parametrize(
    ("shape", "look"),
    [("round", Look()), ("hexagonal", Look()), ("square", Look(wall=0.08, tool="pen"))],
    ids=["round", "hexagonal", "hand-drawn"],
)
def test_mazes_with_no_lattice_are_followed(shape, look):
    clip = held_up(halved(shaped_sheet(default_rng(1), shape, 9, look)), fill=0.8)
    assert set(verdicts(clip, play(LiveSolver(), clip, range(12)), FOUND_BY + 1)) == {"right"}


def test_a_hand_over_the_maze_changes_nothing():
    clip = replace(held_up(SHEET), hand=lambda t: (np.interp(t * FPS, [FOUND_BY, 35], [0.05, 0.9]), 0.62))
    seen = play(LiveSolver(), clip, range(35))
    assert set(verdicts(clip, seen, FOUND_BY)) == {"right"}
    assert all(np.array_equal(seen[index][0].edges, seen[FOUND_BY][0].edges) for index in range(FOUND_BY, 35))


def test_a_close_up_keeps_the_whole_route_beyond_the_frame():
    clip = moved(held_up(SHEET), [FOUND_BY, 30], fill=[0.68, 1.4])
    seen = play(LiveSolver(), clip, range(35))
    assert set(verdicts(clip, seen, FOUND_BY)) == {"right"}
    heights = seen[34][0].route[:, 1]
    assert heights.min() < 0 or heights.max() > clip.room.size[1]


def test_the_ends_and_row_0_stay_as_first_read_when_the_sheet_is_turned_over():
    clip = moved(held_up(SHEET), [FOUND_BY, FOUND_BY + 45], roll=[0, 180])
    seen = play(LiveSolver(), clip, range(FOUND_BY + 46))
    assert set(verdicts(clip, seen, FOUND_BY)) == {"right"}
    forward = {
        runs_forward(clip.view(index / FPS).to_sheet(maze.route), SHEET.routes[0])
        for index, mazes in seen.items()
        for maze in mazes
    }
    assert len(forward) == 1
    assert len({tuple(maze.cells) for mazes in seen.values() for maze in mazes}) == 1


def test_a_dim_noisy_clip_gives_the_right_route():
    clip = held_up(printed(grid_maze(2, 14).sheet()), harsh=1.0)
    clip.room.light *= 0.55
    seen = play(LiveSolver(), clip, range(25))
    assert "wrong" not in verdicts(clip, seen)
    assert set(verdicts(clip, seen, 15)) == {"right"}


def test_two_mazes_in_view_each_have_a_route_in_reading_order():
    left, right = grid_maze(3, 8), grid_maze(4, 9)
    clip = held_up(printed(side_by_side(left.sheet(), right.sheet())), fill=1.1)
    seen = play(LiveSolver(), clip, range(16))
    assert set(verdicts(clip, seen, 10)) == {"right"}
    assert [maze.grid for maze in seen[15]] == [(8, 8), (9, 9)]


@pytest.mark.parametrize("shape", ["square", "round"])
def test_a_light_maze_on_dark_paper_is_read_though_its_dark_reading_was_refused(shape):
    look = Look(wall=0.2, ink=(255, 255, 255), ground=(25, 25, 25))
    clip = held_up(halved(shaped_sheet(default_rng(1), shape, 10, look)), sway=0, fill=0.8)
    seen = play(LiveSolver(), clip, range(16))
    assert "wrong" not in verdicts(clip, seen)
    assert set(verdicts(clip, seen, 12)) == {"right"}


def test_a_sudoku_is_no_maze_however_long_it_is_held_up():
    frame, solver = held_up(printed(decoy(default_rng(1), "sudoku"))).shoot(0), LiveSolver()
    assert not any(solver.update(frame) for _ in range(40))


def test_a_maze_never_seen_whole_gets_no_route():
    clip = held_up(SHEET, shift=(0, 0.45))
    seen = play(LiveSolver(), clip, range(12))
    assert {maze.status for mazes in seen.values() for maze in mazes} <= {"unreadable"}


def test_very_noisy_frames_are_read():
    clip, rng = held_up(printed(grid_maze(2, 14).sheet()), sway=0.5), np.random.default_rng(1)
    frames = [0.3 * clip.shoot(index) + rng.normal(0, 20, (480, 640, 1)) for index in range(20)]
    frames = [frame.clip(0, 255).astype(np.uint8) for frame in frames]
    solver = LiveSolver()
    seen = {index: solver.update(frame) for index, frame in enumerate(frames)}
    assert set(verdicts(clip, seen, 15)) == {"right"}
