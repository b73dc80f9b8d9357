"""Ends that the user gives stay on the paper."""

import numpy as np
import pytest

from livemaze import LiveSolver
from livemaze.errors import InputError
from simulation.clips import FPS
from simulation.sheets import shortest_way, side_by_side
from tests.live.filming import FOUND_BY, changed, grid_maze, held_up, moved, play, printed

MAZE = grid_maze(1)
SHEET = printed(MAZE.sheet())
START, GOAL = (9, 2), (3, 8)
BETWEEN = shortest_way(MAZE.passages, START, GOAL)


def pixel_of(cell, clip, frame):
    left, top, right, bottom = SHEET.box
    xy = np.add(cell[::-1], 0.58) / (MAZE.rows + 0.16) * [right - left, bottom - top] + [left, top]
    return tuple(clip.view(frame / FPS).to_frame([xy])[0])


def clicked(clip):
    """A solver that has seen the clip's first frames, and been given both ends in the last."""
    solver = LiveSolver()
    play(solver, clip, range(FOUND_BY))
    solver.set_ends(*(pixel_of(cell, clip, FOUND_BY - 1) for cell in (START, GOAL)))
    return solver


def cells(mazes):
    return [maze.cells for maze in mazes]


def test_given_ends_move_with_the_paper_until_they_are_forgotten():
    clip = moved(held_up(SHEET), [FOUND_BY, 18], roll=[0, 40], fill=[0.68, 0.6])
    solver = clicked(clip)
    assert all(cells(mazes) == [BETWEEN] for mazes in play(solver, clip, range(FOUND_BY, 18)).values())
    solver.forget_ends()
    assert cells(solver.update(clip.shoot(18))) == [MAZE.solution()]


def test_an_end_given_later_leaves_the_other_as_it_is():
    clip = held_up(SHEET)
    solver = clicked(clip)
    solver.set_ends(goal=pixel_of((6, 6), clip, FOUND_BY - 1))
    assert cells(solver.update(clip.shoot(FOUND_BY))) == [shortest_way(MAZE.passages, START, (6, 6))]


@pytest.mark.parametrize("is_same_sheet", [True, False])
def test_given_ends_come_back_with_their_own_sheet_only(is_same_sheet):
    other = grid_maze(2)
    clip = moved(held_up(SHEET), [5, 6, 20, 21], drop=[0, 2, 2, 0.1])
    clip = clip if is_same_sheet else changed(clip, 10, printed(other.sheet()))
    seen = play(clicked(clip), clip, range(FOUND_BY, 31))
    assert seen[19] == []
    assert cells(seen[30]) == [BETWEEN if is_same_sheet else other.solution()]


@pytest.mark.parametrize("by_keyword", [True, False])
def test_ends_given_before_any_frame_are_in_the_first_frames_pixels(by_keyword):
    clip = moved(held_up(SHEET), [0, 8], roll=[0, 25])
    ends = {"start": pixel_of(START, clip, 0), "goal": pixel_of(GOAL, clip, 0)}
    solver = LiveSolver(**ends) if by_keyword else LiveSolver()
    if not by_keyword:
        solver.set_ends(**ends)
    assert cells(play(solver, clip, range(9))[8]) == [BETWEEN]


def test_given_ends_apply_only_to_the_maze_that_they_lie_in():
    left, right = grid_maze(3, 8), grid_maze(4, 9)
    clip, solver = held_up(printed(side_by_side(left.sheet(), right.sheet())), fill=1.1), LiveSolver()
    route = play(solver, clip, range(10))[9][1].route  # an opening, each cell, an opening
    solver.set_ends(tuple(route[-3]), tuple(route[2]))
    assert cells(solver.update(clip.shoot(10))) == [left.solution(), right.solution()[1:-1][::-1]]


def test_an_end_outside_the_frame_is_refused_and_the_route_stays():
    frame, solver = held_up(SHEET).shoot(0), LiveSolver()
    solver.update(frame, wait=True)
    with pytest.raises(InputError, match="goal 700,10 lies outside the 640 x 480"):
        solver.set_ends(goal=(700, 10))
    assert cells(solver.update(frame)) == [MAZE.solution()]
