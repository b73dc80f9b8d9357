"""What a phone is told and shown, for each thing that it can ask."""

from itertools import cycle, islice

import numpy as np
import pytest

from livemaze.display import pen
from livemaze.display.status import LOOKING
from livemaze.phone.messages import PageState
from livemaze.phone.viewfinder import Viewfinder
from simulation.sheets import shortest_way
from tests.phone.footage import MAZES, SIDEWAYS, UPRIGHT, back_and_forth, shots_of

START, GOAL = (9, 2), (3, 8)
BETWEEN = shortest_way(MAZES[0].passages, START, GOAL)
MOST_FRAMES = 600


@pytest.fixture
def viewfinder():
    viewfinder = Viewfinder()
    yield viewfinder
    viewfinder.close()


def ask(viewfinder, shot, **request):
    record, drawn = viewfinder.answer(PageState(**request), shot.picture.copy())
    return {**record, "drawn": drawn}


def follow(viewfinder, shots, **request):
    """Show the shots back and forth until the route is right. Gives that shot and its answer."""
    for shot in islice(cycle(back_and_forth(shots)), MOST_FRAMES):
        if shot.verdict(answer := ask(viewfinder, shot, **request)) == "right":
            return shot, answer
    raise AssertionError(answer["status"])


def cells(answer):
    return [maze["cells"] for maze in answer["mazes"]]


def test_with_no_maze_no_picture_comes_back_so_the_camera_shows_through(viewfinder):
    record, drawn = viewfinder.answer(PageState(), np.full((480, 640, 3), 200, np.uint8))
    assert (record["mazes"], drawn) == ([], None)
    assert record["status"] == LOOKING


@pytest.mark.parametrize("kind", ["frame", "photo"])
def test_taps_set_the_start_and_then_the_goal_and_a_stray_one_sets_nothing(kind, viewfinder):
    shot, _ = follow(viewfinder, shots_of(0), kind=kind)
    stray = ask(viewfinder, shot, kind=kind, tap=(0.02, 0.02))
    assert (stray["notice"], stray["has_tapped_ends"]) == ("To set the start, tap inside a maze.", False)
    assert "Now tap the goal" in ask(viewfinder, shot, kind=kind, tap=shot.shares_of(START))["status"]
    assert cells(ask(viewfinder, shot, kind=kind, tap=shot.shares_of(GOAL))) == [BETWEEN]
    assert cells(ask(viewfinder, shot, kind=kind, forget_ends=True)) == [MAZES[0].solution()]


def test_ends_tapped_on_one_photo_are_not_given_to_the_next(viewfinder):
    first, second = shots_of(0)[0], shots_of(1)[0]
    for cell in (START, GOAL):
        assert ask(viewfinder, first, kind="photo", tap=first.shares_of(cell))["has_tapped_ends"]
    assert cells(ask(viewfinder, second, kind="photo")) == [MAZES[1].solution()]


def test_the_route_is_found_again_when_the_phone_is_turned(viewfinder):
    for size in (SIDEWAYS, UPRIGHT, SIDEWAYS):
        _, answer = follow(viewfinder, shots_of(0, size))
        assert answer["drawn"].shape[1::-1] == size
        assert (answer["drawn"] == pen.BLUE).all(axis=2).any()


def blue_pixels(answer):
    return (answer["drawn"] == pen.BLUE).all(axis=2).sum()


@pytest.mark.parametrize("kind", ["frame", "photo"])
def test_each_hint_shows_more_up_to_the_goal_and_another_sheet_starts_again(kind, viewfinder):
    shot, answer = follow(viewfinder, shots_of(1), kind=kind, show="hint")
    lengths = [blue_pixels(answer)]
    while "no more hints" not in answer["status"] and len(lengths) < 50:
        answer = ask(viewfinder, shot, kind=kind, show="hint", next_hint=True)
        lengths.append(blue_pixels(answer))
    assert len(lengths) > 2
    assert np.diff([0, *lengths[:-1]]).min() > 0  # the last may lie under the goal's mark
    assert lengths[-1] == pytest.approx(blue_pixels(ask(viewfinder, shot, kind=kind)), rel=0.1)
    assert "Hint gives more" in follow(viewfinder, shots_of(0), kind=kind, show="hint")[1]["status"]


@pytest.mark.parametrize("kind", ["frozen", "photo"])
def test_a_still_gives_its_advice_at_once_and_marks_a_tap_where_no_maze_was_found(kind, viewfinder):
    desk = np.full((480, 640, 3), 200, np.uint8)
    assert "No maze in view" in viewfinder.answer(PageState(kind=kind), desk)[0]["status"]
    record, drawn = viewfinder.answer(PageState(kind=kind, tap=(0.25, 0.5)), desk)
    assert record["status"] == "Start set. Now tap the goal."
    assert tuple(drawn[240, 160]) == pen.GREEN


def test_a_check_of_an_empty_maze_does_not_give_the_route_away(viewfinder):
    answer = ask(viewfinder, shots_of(0)[0], kind="photo", show="check")
    assert "no line to check" in answer["status"]
    assert blue_pixels(answer) == 0
