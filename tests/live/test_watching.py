"""The route's own pixels are watched, a rover is steered, and no frame waits."""

import logging
import threading
from itertools import pairwise

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from livemaze import LiveSolver, solve
from livemaze.live import sheet, solver
from simulation.weaves import weave_sheet
from tests.live.test_revision import played
from tests.vision.desk import GREEN, PITCH, Maze, carve, centre, labelled, photo

MAZE = Maze()
CHANGE, WITHIN = 12, 8  # frames
SKIN = (140, 165, 210)


@pytest.mark.parametrize("shade", [0, 130, 190])
@pytest.mark.parametrize("lag", range(3))
def test_a_new_wall_of_any_shade_takes_the_route_away_within_8_frames(shade, lag):
    before = MAZE.with_short_cut()
    after = MAZE.with_wall(before.page(), MAZE.key_pair(), shade, 4)
    seen = played((photo(before.page()), CHANGE + lag), (photo(after), 20))[lag:]
    assert seen[CHANGE - 1] == [before.route()]
    assert all(routes in ([], [MAZE.route()]) for routes in seen[CHANGE + WITHIN :])
    assert shade or seen[-1] == [MAZE.route()]


@pytest.mark.parametrize("step", [0, 1, 25, -1])
def test_a_new_wall_anywhere_on_the_route_takes_it_away(step):
    pair = list(pairwise([(-1, 2), *MAZE.route(), (15, 12)]))[step]
    seen = played((photo(MAZE.page()), CHANGE), (photo(MAZE.with_wall(MAZE.page(), pair, 90, 4)), 12))
    assert seen[CHANGE - 1] == [MAZE.route()]
    assert [MAZE.route()] not in seen[CHANGE + WITHIN :]


def test_a_new_wall_is_seen_while_a_finger_moves_elsewhere():
    before = MAZE.with_short_cut()
    after, side = MAZE.with_wall(before.page(), MAZE.key_pair(), 0, 4), 860 * (MAZE.key_wall()[0] < 430)
    fingers = [
        cv2.line(after.copy(), (side, 800), (abs(side - 200), 700 - 15 * n), SKIN, 50) for n in range(12)
    ]
    seen = played((photo(before.page()), CHANGE), *((photo(each), 1) for each in fingers))
    assert seen[CHANGE - 1] == [before.route()]
    assert [before.route()] not in seen[CHANGE + WITHIN :]


def test_a_wall_that_a_hand_leaves_behind_is_seen():
    before = MAZE.with_short_cut()
    after = MAZE.with_wall(before.page(), MAZE.key_pair(), 0, 4)
    hand = cv2.line(after.copy(), MAZE.key_wall() + 40, (860, 860), SKIN, 50)
    seen = played((photo(before.page()), CHANGE), (photo(hand), 20), (photo(after), 12))
    assert [before.route()] not in seen[CHANGE + 20 + WITHIN :]


def test_a_new_wall_in_a_weave_takes_the_route_away():
    page = cv2.copyMakeBorder(
        weave_sheet(default_rng(2), 7).image, *[80] * 4, cv2.BORDER_CONSTANT, value=(255,) * 3
    )
    with LiveSolver() as live:
        (maze,) = [live.update(page, wait=True) for _ in range(3)][-1]
        at = max(
            range(5, len(maze.route) - 5), key=lambda n: np.hypot(*(maze.bridges - maze.route[n]).T).min()
        )
        across = np.subtract(*maze.route[[at + 1, at - 1]])[::-1] * (1, -1)
        ends = maze.route[at] + np.outer([-0.6, 0.6], across / np.hypot(*across) * maze.corridor_width)
        walled = cv2.line(
            page.copy(), *np.int32(ends).tolist(), (0, 0, 0), max(2, int(maze.corridor_width / 8))
        )
        last = [live.update(walled) for _ in range(WITHIN + 1)][-1]
    assert all(
        np.hypot(*(each.route - maze.route[at]).T).min(initial=999) > maze.corridor_width / 3 for each in last
    )


def test_a_rover_on_a_worksheet_is_the_start_and_says_where_it_is():
    driven = 12
    steps = pairwise(map(centre, MAZE.route()[: driven + 1]))
    places = np.concatenate([np.linspace(here, there, 7)[1:] for here, there in steps]).astype(int)
    with LiveSolver(mm=(150, 150)) as live:
        for xy in [*places[:-2], *[places[-2]] * 5]:
            mazes = live.update(photo(cv2.circle(labelled(MAZE), xy, PITCH // 4, GREEN, -1)))
    (maze,) = mazes
    assert maze.cells == MAZE.route()[driven:]
    assert maze.position == pytest.approx((places[-2] - centre((0, 0))) / 4 + 5, abs=0.7)
    assert np.hypot(*(maze.target - maze.waypoints[0])) < 4


def test_corners_are_those_of_the_waypoints_and_position_needs_a_sign():
    (maze,) = solve(MAZE.page())
    assert maze.corners == pytest.approx(np.array([(130, 130), (730, 130), (730, 730), (130, 730)]), abs=2)
    assert (maze.position, maze.target) == (None, None)
    (given,) = solve(MAZE.page(), start=centre((4, 10)) + np.array([8, -4]))
    assert given.position == pytest.approx([10.7, 4.4], abs=0.05)
    assert given.record()["target"] == given.target.round(3).tolist()


def test_corners_keep_their_order_when_the_sheet_is_turned_and_read_again():
    page, shots = cv2.resize(MAZE.page(), None, fx=0.6, fy=0.6), []
    page = cv2.copyMakeBorder(page, *[60] * 4, cv2.BORDER_CONSTANT, value=(255,) * 3)
    with LiveSolver() as live:
        for degrees in [0] * 6 + list(range(0, 90, 3)) + [90] * 130:
            turn = cv2.getRotationMatrix2D((318, 318), degrees, 1)
            shots.append(live.update(cv2.warpAffine(page, turn, page.shape[:2], borderValue=(255,) * 3)))
    first, last = shots[5][0], shots[-1][0]
    assert last.cells == first.cells
    assert last.corners == pytest.approx(np.roll(first.corners, 1, axis=0), abs=3)


def test_in_real_time_no_frame_waits_for_a_reading(monkeypatch):
    may_go_on, look = threading.Event(), solver.glance_at
    monkeypatch.setattr(solver, "glance_at", lambda *args: may_go_on.wait() and look(*args))
    frame = photo(MAZE.page())
    with LiveSolver(realtime=True) as live:
        assert not any(live.update(frame) for _ in range(30))
        may_go_on.set()
        assert [maze.cells for maze in live.update(frame, wait=True)] == [MAZE.route()]


def test_a_reading_that_fails_costs_that_reading_and_is_reported_once(monkeypatch, caplog):
    failures, read = [RuntimeError("no memory")] * 2, sheet.ballot

    def failing(*args):
        if failures:
            raise failures.pop()
        return read(*args)

    monkeypatch.setattr(sheet, "ballot", failing)
    maze = Maze(carve(2), (0, 0), (14, 14), has_doors=False)  # one reading does not settle it
    with caplog.at_level(logging.ERROR):
        assert played((photo(maze.page()), 14))[-1] == [maze.route()]
    assert (failures, ["no memory" in each.message for each in caplog.records]) == ([], [True])


def test_a_route_is_carried_back_only_while_the_sheet_is_unchanged():
    frames = [photo(MAZE.with_short_cut().page())] * 4 + [photo(MAZE.page())] * 4
    with LiveSolver() as live:
        (maze,) = live.update(frames[-1], wait=True)
        assert [each.cells for each in live.carried_back(maze, frames[-2::-1])] == [MAZE.route()] * 3
