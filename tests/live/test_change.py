"""What changes on the paper is noticed, and nothing else is."""

from dataclasses import replace
from itertools import cycle, islice

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import LiveSolver
from simulation.clips import FPS
from simulation.grids import pencilled
from tests.live.filming import FOUND_BY, changed, grid_maze, held_up, moved, play, printed, verdicts

MAZE = grid_maze(1)
SHEET = printed(MAZE.sheet())
CHANGE = 8  # the frame in which it happens


def test_a_swapped_sheet_drops_the_old_route_within_3_frames():
    other = printed(replace(MAZE, passages=grid_maze(2).passages).sheet())
    clip = changed(held_up(SHEET), CHANGE, other)
    seen = play(LiveSolver(), clip, range(CHANGE + 12))
    assert verdicts(clip, seen)[CHANGE - 1] == "right"
    assert "wrong" not in verdicts(clip, seen, CHANGE + 3)
    assert set(verdicts(clip, seen, CHANGE + 9)) == {"right"}


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [(MAZE.with_shortcut(), MAZE, "solved"), (MAZE, MAZE.blocked(), "no_route")],
    ids=["new-route", "no-route"],
)
def test_a_wall_added_by_pen_counts_within_15_frames(before, after, status):
    clip = changed(held_up(printed(before.sheet())), CHANGE, printed(after.sheet()))
    seen = play(LiveSolver(), clip, range(CHANGE + 18))
    assert seen[CHANGE - 1][0].cells == before.solution()
    for index in range(CHANGE + 15, CHANGE + 18):
        assert [(maze.status, maze.cells) for maze in seen[index]] == [(status, after.solution())]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_line_drawn_along_the_corridors_on_camera_is_no_wall(seed):
    clip = changed(held_up(SHEET), CHANGE, printed(pencilled(MAZE, default_rng(seed))))
    seen = play(LiveSolver(), clip, range(CHANGE + 16))
    assert set(verdicts(clip, seen, FOUND_BY)) == {"right"}


def test_a_maze_takes_its_route_away_and_has_it_within_8_frames_of_coming_back():
    clip = moved(held_up(SHEET), [5, 13, 25, 33], drop=[0, 2, 2, 0])
    seen = play(LiveSolver(), clip, range(45))
    back = next(index for index in range(25, 42) if clip.view(index / FPS).shows_all())
    assert "wrong" not in verdicts(clip, seen)
    assert not any(seen[index] for index in range(13, 26))
    assert set(verdicts(clip, seen, back + 8)) == {"right"}


@pytest.mark.parametrize("seed", [1, 2])
def test_pale_uneven_walls_read_the_same_after_hundreds_of_frames(seed):
    pressure = cv2.resize(default_rng(seed).random((30, 30), np.float32), SHEET.image.shape[1::-1])
    pale = 255 - (255 - SHEET.image) * (0.25 + 0.35 * pressure[..., None])
    clip, solver = held_up(replace(SHEET, image=pale.astype(np.uint8)), seed, sway=0), LiveSolver()
    frames = [clip.shoot(index) for index in range(7)]
    seen = [solver.update(frame) for frame in islice(cycle(frames), 400)][FOUND_BY:]
    assert all([maze.cells for maze in mazes] == [MAZE.solution()] for mazes in seen)
    assert all(np.array_equal(mazes[0].edges, seen[0][0].edges) for mazes in seen)
