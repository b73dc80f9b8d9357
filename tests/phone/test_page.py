"""The page in real Chromium, judged by its screenshots."""

import re
import signal
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import Error, expect

from simulation.sheets import shortest_way
from tests.phone.browser import (
    CHROMIUM,
    LAPTOP,
    PATIENCE_MS,
    PHONE_SIDEWAYS,
    PHONE_UPRIGHT,
    WATCH_SOCKET,
    chromium,
    decoded,
    likest,
    new_page,
    press,
    route_shown,
    says,
    screenshot,
    tap,
)
from tests.phone.client import phone_command
from tests.phone.footage import MAZES, SIDEWAYS, UPRIGHT, Shot, shots_of, write_clip
from tests.vision.pages import BLUE, Page

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

WHOLE = 0.9  # of a route; its marks cover the rest
START, GOAL = (9, 2), (3, 8)
SOLUTION, BETWEEN = MAZES[0].solution(), shortest_way(MAZES[0].passages, START, GOAL)
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def program():
    with phone_command() as program:
        yield program


@pytest.fixture
def open_page(program, tmp_path):
    """Opens the link, filming these sheets. No script may fail, and nothing may come from elsewhere."""
    failures, addresses = [], []

    def open_page(*sheets_shots, viewport=PHONE_SIDEWAYS, camera_allowed=True, before=lambda page: None):
        browser = stack.enter_context(
            chromium(write_clip(tmp_path / "clip.mjpeg", *sheets_shots), camera_allowed)
        )
        page = new_page(browser, viewport)
        page.on("pageerror", lambda error: failures.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        before(page)
        page.goto(program.link)
        return page

    with ExitStack() as stack:
        yield open_page
    assert failures == []
    assert [each for each in addresses if not each.startswith((program.link, "blob:", "data:"))] == []


def until(page, look):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := look()):
        assert time.monotonic() < deadline, page.get_by_role("status").inner_text()
        page.wait_for_timeout(50)
    return found


def share_shown(page, shots, cells):
    picture = screenshot(page, shots[0].view.size)
    return route_shown(picture, likest(shots, picture), cells)


def until_shown(page, shots, cells):
    until(page, lambda: share_shown(page, shots, cells) > WHOLE)


def freeze(page, shots):
    """Gives the shot that stays on the screen."""
    press(page, "Freeze")
    expect(page.get_by_role("button", name="Camera")).to_be_visible()
    says(page, "Solved")
    return likest(shots, screenshot(page, shots[0].view.size))


def choose_photo(page, file):
    with page.expect_file_chooser() as chooser:
        press(page, "Photo")
    chooser.value.set_files(file)


@pytest.mark.parametrize(
    ("viewport", "size"), [(PHONE_UPRIGHT, UPRIGHT), (PHONE_SIDEWAYS, SIDEWAYS), (LAPTOP, SIDEWAYS)]
)
def test_the_route_lies_in_the_corridors_of_a_moving_sheet_and_the_controls_fit(viewport, size, open_page):
    shots = shots_of(0, size)
    page = open_page(shots, viewport=viewport)
    until_shown(page, shots, SOLUTION)
    assert min(share_shown(page, shots, SOLUTION) for _ in range(3)) > WHOLE
    says(page, "Solved: 12 x 12")
    for button in page.get_by_role("button").all():
        expect(button).to_be_in_viewport(ratio=1)
        assert min(button.bounding_box()[side] for side in ("width", "height")) >= 48


def test_the_one_warning_can_be_passed_as_the_terminal_says(program, tmp_path):
    with chromium(write_clip(tmp_path / "clip.mjpeg", shots_of(0))) as browser:
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
            page.goto(program.link)
        press(page, "Advanced")
        page.locator("#proceed-link").click()
        says(page, "Solved")


def test_the_route_follows_a_swapped_sheet(open_page):
    page = open_page(shots_of(0), shots_of(1))
    for number in (0, 1):
        until_shown(page, shots_of(number), MAZES[number].solution())


def test_the_route_moves_to_tapped_ends_and_back(open_page):
    shots = shots_of(0, UPRIGHT)
    page = open_page(shots[:1] * len(shots), viewport=PHONE_UPRIGHT)
    says(page, "Solved")
    tap(page, shots[0], START)
    says(page, "Now tap the goal")
    tap(page, shots[0], GOAL)
    until_shown(page, shots, BETWEEN)
    press(page, "Forget ends")
    until_shown(page, shots, SOLUTION)


def test_a_frozen_frame_is_tapped_and_saved_and_its_ends_stay_on_the_moving_paper(open_page):
    shots = shots_of(0)
    page = open_page(shots)
    says(page, "Solved")
    frozen = freeze(page, shots)
    tap(page, frozen, START)
    tap(page, frozen, GOAL)
    until_shown(page, [frozen], BETWEEN)
    assert likest(shots, screenshot(page, SIDEWAYS)) is frozen

    with page.expect_download() as download:
        press(page, "Save")
    assert download.value.suggested_filename == "livemaze.jpg"
    assert route_shown(decoded(download.value.path().read_bytes()), frozen, BETWEEN) > WHOLE

    press(page, "Camera")
    until(page, lambda: likest(shots, screenshot(page, SIDEWAYS)) is not frozen)
    until_shown(page, shots, BETWEEN)


def test_hints_give_the_route_a_stretch_at_a_time(open_page):
    shots = shots_of(1)
    page, way = open_page(shots), MAZES[1].solution()
    press(page, "Hint")
    says(page, "Hint gives more")
    until(page, lambda: share_shown(page, shots, way) < 0.5)
    first = share_shown(page, shots, way)
    press(page, "Hint")
    until(page, lambda: first + 1 / len(way) < share_shown(page, shots, way) < WHOLE)
    press(page, "Route")
    until_shown(page, shots, way)


def test_a_childs_line_is_checked_in_the_camera_and_in_a_photo(open_page, tmp_path):
    def drawn_on(cells):
        sheet = Page(doors=[(-1, 2), (11, 8)])
        return sheet.line([(-0.7, 2), *sheet.way((0, 2), (10, 8))[:cells]], BLUE, 0.1).image

    cv2.imwrite(str(tmp_path / "finished.png"), drawn_on(cells=None))
    page = open_page([Shot(drawn_on(cells=9)[40:760, 40:760], None, None)])
    says(page, "Solved")
    press(page, "Check")
    says(page, "The line stops in the ring")
    choose_photo(page, tmp_path / "finished.png")
    says(page, "The line gets through")
    press(page, "Camera")
    says(page, "Solved")


def test_with_the_camera_refused_a_large_photo_is_turned_upright_and_solved(open_page, tmp_path):
    shot = shots_of(1)[0]
    on_its_side = Image.fromarray(np.rot90(cv2.resize(shot.picture, (4000, 3000))[..., ::-1]))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    on_its_side.save(tmp_path / "photo.jpg", exif=exif)
    (tmp_path / "notes.jpg").write_text("no picture")

    page = open_page(shots_of(0), camera_allowed=False)
    says(page, "The camera is not allowed")
    choose_photo(page, tmp_path / "notes.jpg")
    says(page, "cannot open notes.jpg")
    choose_photo(page, tmp_path / "photo.jpg")
    until_shown(page, [shot], MAZES[1].solution())


def test_only_one_frame_is_in_flight_and_a_silent_server_is_given_up_and_found_again(open_page, program):
    def prepare(page):
        page.clock.install()
        page.add_init_script(WATCH_SOCKET)

    page = open_page(shots_of(0), before=prepare)
    says(page, "Solved")
    until(page, lambda: page.evaluate("traffic.length") > 20)
    assert re.fullmatch("(<>)+<?", page.evaluate("traffic.map(([way]) => way).join('')"))

    program.process.send_signal(signal.SIGSTOP)  # as when the network drops: nothing closes, nothing comes
    until(page, lambda: page.clock.fast_forward(20_000) or "Cannot reach" in page.inner_text("#status"))
    expect(page.locator("#picture")).to_be_hidden()
    program.process.send_signal(signal.SIGCONT)
    until_shown(page, shots_of(0), SOLUTION)


def test_after_a_lock_that_took_the_camera_away_the_route_comes_back(open_page):
    page = open_page(shots_of(0))
    says(page, "Solved")
    page.evaluate(SET_HIDDEN, True)
    page.evaluate("document.querySelector('video').srcObject.getTracks()[0].stop()")
    says(page, "Paused")
    page.evaluate(SET_HIDDEN, False)
    until_shown(page, shots_of(0), SOLUTION)


def test_a_restarted_server_needs_its_new_link_and_the_page_says_so(open_page, program):
    page = open_page(shots_of(0))
    says(page, "Solved")
    program.process.send_signal(signal.SIGINT)
    program.wait()
    with phone_command(urlsplit(program.link).port) as restarted:
        says(page, "scan its new code")
        assert page.reload().status == 403
        fresh = new_page(page.context.browser, PHONE_SIDEWAYS)
        fresh.goto(restarted.link)
        says(fresh, "Solved")
