"""What a caller may do with frames, and may count on."""

import weakref
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import LiveSolver, solve
from livemaze.errors import InputError
from simulation.sheets import side_by_side
from simulation.wide_angle import WIDE_LENS
from tests.live.filming import FOUND_BY, grid_maze, held_up, play, printed, records, verdicts

LENS = Path(__file__).parents[2] / "calibration" / "example-lens.json"
MAZE = grid_maze(1)
CLIP = held_up(printed(MAZE.sheet()))
INTERRUPTIONS = {  # how a frame is made, and whether it shows the maze
    "larger": (lambda frame: cv2.resize(frame, (1280, 960)), True),
    "smaller": (lambda frame: cv2.resize(frame, (400, 300), interpolation=cv2.INTER_AREA), True),
    "portrait": (lambda frame: cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE), True),
    "one-channel": (lambda frame: cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), True),
    "black": (np.zeros_like, False),
    "flat-grey": (lambda frame: np.full_like(frame, 128), False),
    "noise": (lambda frame: default_rng(1).integers(0, 256, frame.shape, np.uint8), False),
    "one-pixel": (lambda frame: frame[:1, :1], False),
    "strip": (lambda frame: frame[:2], False),
}


@pytest.fixture(scope="module")
def frame():
    return CLIP.shoot(0)


@pytest.fixture(scope="module", params=[None, LENS], ids=["no-lens", "lens"])
def two_mazes(request):
    """A lens and frames. The second maze is read beside the frame loop, from a frame that has gone by."""
    sheet = printed(side_by_side(grid_maze(3, 8).sheet(), grid_maze(4, 9).sheet()))
    clip = held_up(sheet, size=(768, 432), fill=1.3, **WIDE_LENS if request.param else {})
    return request.param, [clip.shoot(index) for index in range(12)]


@pytest.mark.parametrize("kind", INTERRUPTIONS)
def test_an_odd_frame_in_mid_stream_does_no_harm(kind, frame):
    (make, shows_maze), solver = INTERRUPTIONS[kind], LiveSolver()
    before = [solver.update(frame) for _ in range(FOUND_BY)][-1]
    during = solver.update(make(frame))
    after = [solver.update(frame) for _ in range(FOUND_BY)][-1]
    assert shows_maze or during == []
    assert all(maze.status == "solved" and len(maze.cells) == len(MAZE.solution()) for maze in during)
    assert [maze.cells for maze in after] == [MAZE.solution()]
    assert np.abs(after[0].route - before[0].route).max() < 2


@pytest.mark.parametrize("scale", [0.7, 2])
def test_the_route_is_found_again_when_the_stream_changes_size(scale, frame):
    solver, resized = LiveSolver(), cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    (before,) = [solver.update(frame) for _ in range(FOUND_BY)][-1]
    (after,) = [solver.update(resized) for _ in range(FOUND_BY)][-1]
    assert np.abs(after.route / scale - before.route).max() < 3


def test_a_bad_frame_is_refused_and_the_route_stays(frame):
    solver = LiveSolver()
    solver.update(frame, wait=True)
    with pytest.raises(InputError, match="not NoneType"):
        solver.update(None)
    assert [maze.cells for maze in solver.update(frame)] == [MAZE.solution()]


@pytest.mark.parametrize("is_grey", [False, True], ids=["colour", "grey"])
def test_the_callers_buffer_is_neither_changed_nor_kept(two_mazes, is_grey):
    (lens, frames), results = two_mazes, []
    frames = [frame[..., 1].copy() for frame in frames] if is_grey else frames
    solver, undisturbed = LiveSolver(lens=lens), LiveSolver(lens=lens)
    for frame in frames:
        buffer = frame.copy()
        results.append(solver.update(buffer))
        assert np.array_equal(buffer, frame)
        buffer[:] = 0
        kept = weakref.ref(buffer)
        del buffer
        assert kept() is None
    assert [records(mazes) for mazes in results] == [records(undisturbed.update(each)) for each in frames]


def test_every_run_gives_the_same_result(two_mazes):
    lens, frames = two_mazes
    solvers = [LiveSolver(lens=lens) for _ in range(3)]
    first, *others = ([records(solver.update(frame)) for frame in frames] for solver in solvers)
    assert [maze["status"] for maze in first[-1]] == ["solved", "solved"]
    assert others == [first, first]


def test_through_a_lens_the_route_is_in_the_frames_own_pixels():
    clip = held_up(printed(MAZE.sheet()), size=(768, 432), shift=(0.7, 0), **WIDE_LENS)
    assert set(verdicts(clip, play(LiveSolver(lens=LENS), clip, range(10)), FOUND_BY)) == {"right"}


def test_the_search_can_be_changed_in_mid_stream():
    looped = replace(MAZE, passages=MAZE.passages | grid_maze(5).passages & grid_maze(6).passages)
    frame, solver = held_up(printed(looped.sheet())).shoot(0), LiveSolver()
    shortest, wandering = (solve(frame, search=search)[0].cells for search in ("bfs", "backtrack"))
    assert len(shortest) < len(wandering)
    assert solver.update(frame, wait=True)[0].cells == shortest
    solver.search = "backtrack"
    assert solver.update(frame)[0].cells == wandering
