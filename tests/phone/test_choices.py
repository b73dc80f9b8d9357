"""In Chromium: the mode, the hints and the tapped ends belong to a sheet, whatever happens to the page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from livemaze.display import pen
from simulation.sheets import shortest_way
from tests.phone.browser import (
    WHOLE,
    as_file,
    cells_drawn,
    cells_hinted,
    cells_shown,
    choose_photo,
    drawn_in,
    film,
    hide_for_a_moment,
    press,
    saved,
    says,
    screenshot,
    share_shown,
    tap,
    until,
    until_cells,
    until_shown,
)
from tests.phone.footage import MAZES, Shot, way_through, without_ends, worksheet

START, GOAL = (9, 2), (3, 8)
BETWEEN = shortest_way(MAZES[0].passages, START, GOAL)
BARE_DESK = Shot(np.full((480, 640, 3), 150, np.uint8), None, None)


def take_hints(page, shot, count):
    says(page, "Solved")
    for number in range(1, count + 1):
        press(page, "Hint")
        until_cells(page, shot, cells_hinted(shot, number))


def check(page, shot, mode):
    press(page, "Check")
    says(page, "no line to check")
    press(page, mode)


def lock(page, shot, mode):
    hide_for_a_moment(page)


def reload(page, shot, mode):
    page.reload()


def freeze_and_lock(page, shot, mode):
    press(page, "Freeze")
    hide_for_a_moment(page)


def reconnect(page, shot, mode):
    page.evaluate("new Promise(resolve => (socket.addEventListener('close', resolve), socket.close()))")


def open_photo(page, shot, mode):
    choose_photo(page, as_file(shot))
    expect(page.locator("#freeze")).to_have_text("Camera")


def turn_the_sheet_while_locked(page, shot, mode):
    page.evaluate("handset.setHidden(true)")
    film(page, shot)
    page.evaluate("handset.setHidden(false)")


def through_every_upset(page, sheet, mode, is_as_chosen):
    for upset in lock, reload, reconnect, check, freeze_and_lock, open_photo, turn_the_sheet_while_locked:
        shot = sheet(roll=110, fill=0.6) if upset in (open_photo, turn_the_sheet_while_locked) else sheet()
        upset(page, shot, mode)
        until(page, lambda shot=shot: is_as_chosen(shot))
        expect(page.get_by_role("button", name=mode, exact=True)).to_have_attribute("aria-pressed", "true")
        if page.inner_text("#freeze") == "Camera":
            press(page, "Camera")
            until(page, lambda: is_as_chosen(sheet()))


def test_hints_outlast_every_upset(open_page):
    page, four = open_page([worksheet()]), cells_hinted(worksheet(), 4)
    take_hints(page, worksheet(), 4)
    assert cells_hinted(worksheet(), 3) < four < set(way_through())
    through_every_upset(page, worksheet, "Hint", lambda shot: cells_shown(page, shot) == four)


def test_tapped_ends_outlast_every_upset(open_page):
    page = open_page([without_ends()])
    says(page, "does not show its ends. Tap the start")
    tap(page, without_ends(), START)
    says(page, "Now tap the goal")
    tap(page, without_ends(), GOAL)
    until_shown(page, [without_ends()], BETWEEN)
    through_every_upset(page, without_ends, "Route", lambda shot: share_shown(page, [shot], BETWEEN) > WHOLE)
    press(page, "Forget ends")
    says(page, "Tap the start")
    page.reload()
    says(page, "Tap the start")


def test_hints_go_back_to_one_when_the_pencil_has_moved_on(open_page):
    page, pencilled = open_page([worksheet()]), worksheet(pencilled=24, roll=-12, fill=0.62)
    take_hints(page, worksheet(), 6)
    film(page, BARE_DESK)
    says(page, "No maze in view")
    film(page, pencilled)
    until_cells(page, pencilled, shown := cells_hinted(pencilled, 1))
    assert way_through()[24] in shown
    assert shown.isdisjoint(way_through()[:22])
    press(page, "Hint")
    until_cells(page, pencilled, cells_hinted(pencilled, 2))


def test_each_sheet_has_its_own_hints(open_page):
    first, second = worksheet(), worksheet(seed=4)
    page = open_page([first])
    take_hints(page, first, 3)
    film(page, second)
    until_cells(page, second, cells_hinted(second, 1))
    page.reload()
    until_cells(page, second, cells_hinted(second, 1))
    film(page, first)
    until_cells(page, first, cells_hinted(first, 3))


def test_one_touch_moves_neither_the_hints_nor_the_finish(open_page):
    shot = worksheet()
    page = open_page([shot])
    take_hints(page, shot, 2)

    def finish():
        return np.argwhere(drawn_in(screenshot(page, shot.view.size), shot, pen.RED)).tolist()

    before = np.median(until(page, finish), axis=0)
    tap(page, shot, (6, 6))
    says(page, "Now tap the goal")
    assert until(page, lambda: cells_shown(page, shot)) == cells_hinted(shot, 2)
    assert np.median(until(page, finish), axis=0) == pytest.approx(before, abs=4)
    press(page, "Forget ends")
    says(page, "Hint gives more")
    assert until(page, lambda: cells_shown(page, shot)) == cells_hinted(shot, 2)


def test_a_tapped_start_is_a_dot_that_stays_on_its_own_sheet_and_is_no_goal(open_page):
    shot, moved = without_ends(), without_ends(roll=9, fill=0.72)
    page = open_page([shot])
    says(page, "Tap the start")
    tap(page, shot, START)
    until_cells(page, shot, {START}, colours=[pen.GREEN])
    tap(page, shot, START)
    says(page, "That is the start. Now tap the goal")
    film(page, moved)
    until_cells(page, moved, {START}, colours=[pen.GREEN])

    film(page, worksheet())
    says(page, "Solved")
    until_shown(page, [worksheet()], way_through())
    expect(page.locator("#forget")).to_be_hidden()
    film(page, shot)
    says(page, "Start set. Now tap the goal")
    until_cells(page, shot, {START}, colours=[pen.GREEN])


def test_save_waits_for_the_check_that_was_pressed_before_it(open_page):
    shot = worksheet(pencilled=10)
    page = open_page([shot])
    choose_photo(page, as_file(shot))
    expect(page.locator("#freeze")).to_have_text("Camera")
    until_shown(page, [shot], way_through())
    page.evaluate("delayMs = 500")
    press(page, "Check")
    picture = saved(page)
    assert cells_drawn(picture, shot) == set()
    assert drawn_in(picture, shot, pen.AMBER).sum() > 100  # the ring
