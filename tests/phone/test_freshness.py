"""In Chromium: what is shown is fresh and was asked for, or the page says why there is nothing."""

import json
import re
import signal
from contextlib import contextmanager
from random import Random

import pytest
from playwright.sync_api import expect

from tests.phone.browser import (
    as_file,
    cells_hinted,
    cells_shown,
    choose_photo,
    hide_for_a_moment,
    press,
    says,
    script,
    tap,
    until,
    until_shown,
)
from tests.phone.client import phone_command
from tests.phone.footage import way_through, worksheet

# Timers keep their order however busy the machine is, so this is no race with the page's own.
A_SECOND_LATER = """new Promise(resolve => setTimeout(() => resolve([
    document.querySelector("#status").textContent, !document.querySelector("#picture").hidden]), 1000))"""
STALL_MS = 1200


@contextmanager
def suspended(program):
    """As by Ctrl-Z or a sleeping laptop: nothing closes, and nothing comes."""
    program.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        program.process.send_signal(signal.SIGCONT)


@pytest.fixture
def page(open_page):
    page = open_page([worksheet()])
    until_solved(page)
    return page


def until_solved(page):
    until_shown(page, [worksheet()], way_through())


def test_a_second_after_the_server_is_suspended_the_route_is_gone_and_a_photo_is_not_being_read(
    page, program
):
    with suspended(program):
        page.wait_for_timeout(200)  # for what was on its way
        words, has_picture = page.evaluate(A_SECOND_LATER)
        assert ("not answering" in words, has_picture) == (True, False)
        choose_photo(page, as_file(worksheet()))
        expect(page.locator("#freeze")).to_have_text("Camera")
        assert "not answering" in page.inner_text("#status")
    until_solved(page)


def test_a_socket_that_stays_silent_is_given_up_for_a_new_one(page, program):
    page.clock.install()
    page.reload()
    says(page, "Solved")
    with suspended(program):
        until(page, lambda: page.clock.fast_forward(21_000) or "Cannot reach" in page.inner_text("#status"))
    until_solved(page)


@pytest.mark.parametrize("mishap", ["isStalled = true", "mute()", "opened.at(-1).stop()"])
def test_a_second_after_the_camera_stops_the_route_is_gone_and_it_comes_back(mishap, page):
    page.evaluate(f"handset.{mishap}")
    page.evaluate("new Promise(resolve => setTimeout(resolve, 100))")  # for the frame that was on its way
    words, has_picture = page.evaluate(A_SECOND_LATER)
    assert ("camera is busy or has stopped" in words, has_picture) == (True, False)
    page.evaluate("handset.isStalled = false")
    until_solved(page)


def test_with_the_server_gone_hint_still_hides_a_frozen_route(open_page):
    with phone_command() as program:
        page = open_page([worksheet()], link=program.link)
        says(page, "Solved")
        press(page, "Freeze")
        expect(page.locator("#freeze")).to_have_text("Camera")
        until_solved(page)
    says(page, "Cannot reach")
    until_solved(page)
    press(page, "Hint")
    expect(page.locator("#hint")).to_have_attribute("aria-pressed", "true")
    assert cells_shown(page, worksheet()) == set()


def test_a_slow_network_has_one_frame_in_flight_and_a_very_slow_one_can_still_freeze(page):
    page.evaluate("delayMs = 200; traffic.length = 0")
    until(page, lambda: page.evaluate("traffic.length") > 8)
    assert re.fullmatch("<?(><)+>?", page.evaluate("traffic.map(([way]) => way).join('')"))
    until_solved(page)

    page.evaluate("delayMs = 1200")
    says(page, "too slowly for a live route. Press Freeze")
    assert cells_shown(page, worksheet()) == set()
    press(page, "Freeze")
    until_solved(page)


@pytest.mark.parametrize("seed", [1, 2])
def test_in_any_order_no_more_is_shown_than_was_asked_for_and_no_old_route_as_live(seed, open_page, program):
    shot, way, rng, sights = worksheet(), way_through(), Random(seed), []
    watched = shot.view.to_frame(shot.on_sheet(way)).round().astype(int).tolist()
    watch = f"sessionStorage.asked ??= 1; sessionStorage.watched = '{json.dumps(watched)}'"
    page = open_page([shot], scripts=[watch, script("watcher.js")])
    until_solved(page)

    def click(button):
        """Without waiting for it to be enabled."""
        page.evaluate(
            """id => {
                const button = document.getElementById(id);
                if (id === "hint" && button.ariaPressed === "true") sessionStorage.asked++;
                button.click();
            }""",
            button,
        )

    def stall_server():
        with suspended(program):
            page.wait_for_timeout(STALL_MS)
            click(rng.choice(["hint", "route", "save"]))

    def stall_camera():
        page.evaluate("handset.isStalled = true")
        page.wait_for_timeout(STALL_MS)
        page.evaluate("handset.isStalled = false")

    def reload():
        sights.extend(page.evaluate("sights"))
        page.reload()

    def settle():
        says(page, re.compile("Solved|hint|Hint|no line|tap the goal"))

    def go_live():
        settle()
        if page.inner_text("#freeze") == "Camera":
            click("freeze")
        page.evaluate("window.seen = sights.length")
        until(page, lambda: page.evaluate("sights.slice(seen).some(sight => sight.is_live && sight.reach)"))

    buttons = ["hint", "hint", "hint", "route", "route", "check", "freeze", "freeze", "forget", "save"]
    steps = [
        *(lambda button=button: click(button) for button in buttons),
        *(stall_server, reload, settle, settle),
        lambda: (go_live(), stall_server()),
        lambda: (go_live(), stall_camera()),
        lambda: hide_for_a_moment(page),
        lambda: page.evaluate("socket.close()"),
        lambda: page.evaluate("ms => delayMs = ms", rng.choice([0, 150])),
        lambda: tap(page, shot, (-0.55, 0)),  # the doorway, so that the hints are the same
    ]
    for step in rng.sample(2 * steps, 2 * len(steps)):
        step()
        page.wait_for_timeout(rng.choice([0, 0, 50, 200]))
    click("hint")
    until(page, lambda: page.evaluate("sights.at(-1)?.mode === 'hint' && sights.at(-1).reach > 0"))
    sights.extend(page.evaluate("sights"))

    hinted = {(sight["asked"], sight["reach"]) for sight in sights if sight["mode"] == "hint"}
    assert [(asked, reach) for asked, reach in hinted if reach > len(cells_hinted(shot, asked))] == []
    assert [sight for sight in sights if sight["mode"] == "check" and sight["reach"]] == []
    assert 0 < max(sight["age_ms"] for sight in sights if sight["is_live"] and sight["reach"]) <= 1000
