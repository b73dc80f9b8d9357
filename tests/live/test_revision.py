"""A route is corrected when the sheet contradicts it, and only then."""

import threading
from itertools import pairwise

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import LiveSolver, solve
from tests.vision.desk import SIDE, Maze, carve, centre, in_frame, photo, with_dots, with_glint, with_note

MAZE = Maze()
CLEAR = photo(MAZE.page())


def played(*shots, **given):
    """The cells of each frame's routes. A shot is a picture and the number of frames that it lasts."""
    with LiveSolver(**given) as solver:
        frames = [solver.update(picture) for picture, count in shots for _ in range(count)]
    return [[maze.cells for maze in mazes if maze.status == "solved"] for mazes in frames]


def test_the_same_top_over_a_new_bottom():
    top = carve(1, range(8)) | {frozenset(((7, 7), (8, 7)))}
    old, new = (Maze(top | carve(seed, range(8, SIDE))) for seed in (11, 21))
    seen = played((photo(old.page()), 15), (photo(new.page()), 25))
    assert seen[14] == [old.route()]
    assert seen[30:] == [[new.route()]] * 10


@pytest.mark.parametrize("has_doors", [False, True], ids=["moved", "added"])
def test_a_dot_that_is_moved_or_added(has_doors):
    old, new = (Maze(start=(0, 0), goal=goal, has_doors=False) for goal in ((14, 14), (9, 2)))
    old, new = (MAZE, Maze(start=(4, 10), goal=(9, 2))) if has_doors else (old, new)
    after = with_dots(new)
    if has_doors:
        after = np.where(after == new.page(), MAZE.page(), after)
    seen = played((CLEAR if has_doors else photo(with_dots(old)), 15), (photo(after), 25))
    assert seen[14] == [old.route()]
    assert seen[30:] == [[new.route()]] * 10


def test_a_note_that_is_lifted():
    seen = played((photo(with_note(MAZE)), 10), (CLEAR, 25))
    assert all(routes in ([], [MAZE.route()]) for routes in seen)
    assert seen[25:] == [[MAZE.route()]] * 10


COVERED = {
    "glint": lambda: with_glint(CLEAR, MAZE.key_wall()),
    "note": lambda: photo(with_note(MAZE)),
    "white arm": lambda: photo(cv2.line(MAZE.page(), MAZE.key_wall(), (430, -200), (235, 235, 235), 110)),
    "rover": lambda: photo(cv2.circle(MAZE.page(), centre(MAZE.route()[20]), 13, (20, 20, 20), -1)),
}


@pytest.mark.parametrize("cover", COVERED)
def test_what_lies_on_the_maze_changes_nothing_however_long_it_stays(cover):
    assert played((CLEAR, 10), (COVERED[cover](), 150))[9:] == [[MAZE.route()]] * 151


def test_the_route_runs_from_where_a_ball_is_now():
    way = Maze(start=(0, 0), goal=(14, 14)).route()
    shots = []
    for before, after in pairwise(way[:7]):
        for cells in ([before], [before, before, after], [before, after, after]):
            page = cv2.circle(Maze(has_doors=False).page(), centre((14, 14)), 12, (30, 30, 220), -1)
            shots.append((photo(cv2.circle(page, centre(*cells), 11, (40, 160, 30), -1)), 1))
    assert played((shots[0][0], 9), *shots)[9::3] == [[way[step:]] for step in range(6)]


def test_given_ends_wait_for_the_first_frame_with_a_maze():
    given = {"start": in_frame((4, 10)), "goal": in_frame((10, 3))}
    seen = played((np.zeros_like(CLEAR), 1), (CLEAR, 15), **given)
    assert all(routes in ([], [Maze(start=(4, 10), goal=(10, 3)).route()]) for routes in seen)
    assert seen[-1]


def test_a_given_end_that_never_lies_in_a_maze_is_named():
    with LiveSolver(goal=(20, 30)) as solver:
        (maze,) = solver.update(CLEAR, wait=True)
        assert (maze.status, solver.waiting_ends) == ("no_ends", ["goal"])
        assert "goal 20,30" in maze.reason


def test_a_maze_keeps_its_id_when_it_comes_back_and_another_gets_its_own():
    other, dark = photo(Maze(carve(4)).page()), np.zeros_like(CLEAR)
    with LiveSolver() as solver:
        ids = [[solver.update(frame) for _ in range(25)][-1] for frame in (CLEAR, dark, other, dark, CLEAR)]
    assert [[maze.id for maze in mazes] for mazes in ids] == [[0], [], [1], [], [0]]


def test_closing_joins_the_reading_thread():
    before = set(threading.enumerate())
    with LiveSolver() as solver:
        solver.update(CLEAR)
        assert len(set(threading.enumerate()) - before) == 1
    assert set(threading.enumerate()) <= before


def anything(rng, maze):
    """A picture that may have come before a clear view of this maze."""
    frame = photo(maze.page())
    corner = rng.integers(200, 600, 2)
    return [
        lambda: photo(Maze(carve(int(rng.integers(10, 99)))).page()),
        lambda: photo(with_dots(Maze(maze.passages, (3, 3), (11, 5), has_doors=False))),
        lambda: photo(with_note(maze)),
        lambda: photo(
            cv2.rectangle(maze.page(), corner, corner + 150, rng.integers(256, size=3).tolist(), -1)
        ),
        lambda: with_glint(frame, maze.key_wall()),
        lambda: np.roll(frame, rng.integers(150, 400), axis=0),
        lambda: frame[: rng.integers(300, 600), rng.integers(300) :],
        lambda: cv2.resize(frame, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA),
        lambda: cv2.blur(frame, (15, 1)),
        lambda: frame // rng.integers(10, 200, dtype=np.uint8),
    ][rng.integers(10)]()


@pytest.mark.parametrize("seed", range(12))
def test_whatever_came_before_30_clear_frames_give_the_route_that_solve_gives(seed):
    rng = default_rng(seed)
    maze = Maze(carve(seed))
    frame = photo(maze.page())
    seen = played(*((anything(rng, maze), rng.integers(1, 25)) for _ in range(3)), (frame, 30))
    assert seen[-1] == [found.cells for found in solve(frame)] == [maze.route()]
