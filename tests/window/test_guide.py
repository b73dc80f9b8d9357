"""The taps, hints and advice that the window and the phone share."""

from dataclasses import replace
from itertools import combinations, groupby
from random import Random
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from livemaze.display.controls import WORDING
from livemaze.display.guide import Guide
from livemaze.display.hints import Hints
from livemaze.display.likeness import Likeness, carried
from livemaze.display.sheets import MOST_SHEETS
from livemaze.display.status import LOOKING, NOTHING_IN_VIEW
from livemaze.printing.puzzles import Design
from tests.phone.footage import worksheet
from tests.window.known import KnownMaze

KNOWN = KnownMaze(seed=2)
START, GOAL = (tuple(KNOWN.centre(cell)) for cell in [(2, 3), (7, 5)])
FRAME_S = 1 / 30


def unsolved(status="unreadable", reason=None):
    return replace(KNOWN.maze, status=status, route=np.empty((0, 2)), cells=[], reason=reason)


def guide_for(*mazes, picture=KNOWN.picture, sheets=None):
    solver = Mock()
    guide = Guide(solver, WORDING, [] if sheets is None else sheets)
    guide.see(picture, list(mazes), is_still=False)
    return guide, solver


def words_for(frames):
    """Each run of frames with the same status line, as its words and its length in seconds."""
    guide, _ = guide_for()

    def words(number):
        guide.see(KNOWN.picture, frames[number], is_still=False)
        return guide.status(number * FRAME_S, hinting=False).text

    return [(text, len(list(run)) * FRAME_S) for text, run in groupby(range(len(frames)), words)]


@pytest.mark.parametrize("seed", range(3))
def test_after_a_second_with_no_route_the_advice_comes_and_stays_though_the_reasons_flicker(seed):
    views = [[], [unsolved(reason="Move closer.")], [unsolved(reason="Tilt it.")]]
    (first, wait_s), (advice, _) = words_for(Random(seed).choices(views, k=300))
    assert (first, wait_s) == (LOOKING, pytest.approx(1, abs=1.5 * FRAME_S))
    assert advice in (NOTHING_IN_VIEW, "Move closer.", "Tilt it.")


def test_the_advice_follows_a_lasting_change_and_a_route_is_told_at_once():
    runs = words_for([[]] * 60 + [[unsolved("no_ends")]] * 60 + [[KNOWN.maze]] * 3 + [[]] * 3)
    assert [text[:12] for text, _ in runs] == [
        "Looking for ",
        "No maze in v",
        "This maze do",
        "Solved: 10 x",
        "Looking for ",
    ]
    assert [seconds for _, seconds in runs[2:4]] == pytest.approx([0.63, 3 * FRAME_S], abs=0.05)


def test_a_goal_in_the_starts_own_cell_is_asked_for_again():
    guide, _ = guide_for(KNOWN.maze)
    corner, opposite = (tuple(np.add(START, step)) for step in (-11, 11))
    guide.tap(corner, hinting=False)
    assert guide.tap(corner, hinting=False) == "That is the start. Now click the goal."
    assert guide.tap(opposite, hinting=False) is None
    guide.see(KNOWN.picture, [replace(KNOWN.maze, cells=[(2, 3)])], is_still=False)
    assert guide.status(0, hinting=False).text == "Start set. Now click the goal."


@pytest.mark.parametrize("hinting", [False, True])
def test_while_hinting_the_ends_move_only_when_both_are_tapped(hinting):
    guide, solver = guide_for(KNOWN.maze)
    guide.tap(START, hinting=hinting)
    assert guide.give_ends() != hinting
    assert [mark.point for mark in guide.marks()] == [pytest.approx(START)] * hinting
    guide.tap(GOAL, hinting=hinting)
    guide.give_ends()
    assert [call.kwargs for call in solver.set_ends.call_args_list] == [
        {"start": pytest.approx(START)},
        {"goal": pytest.approx(GOAL)},
    ]


def test_a_mark_moves_with_the_outline_and_is_found_again_on_a_turned_sheet():
    maze = unsolved("no_ends")
    guide, _ = guide_for(maze)
    guide.tap(START, hinting=False)
    guide.see(KNOWN.picture[:1], [replace(maze, outline=maze.outline * 1.05 + 50)], is_still=False)
    assert guide.marks()[0].point == pytest.approx(np.array(START) * 1.05 + 50)
    guide.see(cv2.rotate(KNOWN.picture, cv2.ROTATE_180), [replace(maze, id=1)], is_still=False)
    assert guide.marks()[0].point == pytest.approx(len(KNOWN.picture) - 1 - np.array(START), abs=2)


def test_an_end_that_is_out_of_the_picture_waits_until_it_is_in_it():
    sheets = []
    guide_for(KNOWN.maze, sheets=sheets)[0].choose_ends(KNOWN.maze, START, (370, 200))
    guide, solver = guide_for(KNOWN.maze, picture=KNOWN.picture[:, :360], sheets=sheets)
    guide.give_ends()
    guide.see(KNOWN.picture, [KNOWN.maze], is_still=False)
    assert solver.set_ends.call_count == 1
    assert guide.give_ends()


def test_forgetting_spares_other_sheets_and_only_the_last_few_are_kept():
    sheets = []
    for seed in range(MOST_SHEETS + 1):
        known = KnownMaze(seed=seed)
        guide, _ = guide_for(known.maze, picture=known.picture, sheets=sheets)
        guide.choose_ends(known.maze, START, GOAL)
    guide.forget_ends()
    assert [bool(sheet.choices.ends) for sheet in sheets] == [True] * (MOST_SHEETS - 1) + [False]


def hinted_in(*stretches):
    hints = [np.array(each, float) for each in stretches]
    return replace(KNOWN.maze, corridor_width=0.85, workings=Mock(**{"hints.return_value": hints}))


def test_hints_end_at_the_same_place_when_another_reading_has_other_forks():
    way = [(x, 0) for x in range(20)]
    asked = Hints(hinted_in(way[:3], way[2:6], way[5:8], way[7:]), None).one_more()
    again = Hints(hinted_in(way[:4], way[3:15], way[14:]), asked)
    assert tuple(again.line[-1]) == asked.tip == way[5]
    assert again.one_more().tip == way[14]


def test_hints_that_end_at_a_bridge_end_at_the_right_pass():
    over, round_, under = [(0, 0), (1, 0)], [(1, 0), (2, 0), (2, 1), (1, 1), (1, 0)], [(1, 0), (1, -1)]
    maze = hinted_in(over, round_, under)
    second = Hints(maze, Hints(maze, None).one_more())
    assert (len(second.line), second.has_more) == (len(over + round_), True)
    assert not Hints(maze, second.one_more()).has_more


def test_a_finished_line_needs_no_hint():
    guide, _ = guide_for(hinted_in())
    guide.add_hint()
    assert guide.status(0, hinting=True).text == "No hint is needed: the line reaches the goal."


@pytest.mark.parametrize("design", [Design(6, 6), Design(12, 12, round_=True), Design(24, 24)])
def test_a_maze_is_known_again_however_it_is_held_and_not_taken_for_another(design):
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    rim = np.c_[np.cos(turns), np.sin(turns)] / 2 + 0.5 if design.round_ else [(0, 0), (1, 0), (1, 1), (0, 1)]

    def seen(seed, **pose):
        shot = worksheet(seed, design=design, **pose)
        low, high = np.reshape(shot.sheet.box, (2, 2))
        outline = shot.view.to_frame(low + np.array(rim) * (high - low))
        return seed, outline, *Likeness.of(shot.picture, outline)

    views = [seen(1), seen(1, roll=130, tilt=(-15, 12), fill=0.55), seen(2)]
    for (seed, outline, likeness, place), (other_seed, there, other, other_place) in combinations(views, 2):
        fit = likeness.find_in(other)
        assert (fit is not None) == (seed == other_seed)
        if fit is not None:
            assert carried(outline, other_place @ fit @ np.linalg.inv(place)) == pytest.approx(there, abs=7)
