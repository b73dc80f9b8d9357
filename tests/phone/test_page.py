"""The page in real Chromium, judged by its screenshots."""

import json
import signal
from urllib.parse import urlsplit

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import Error, expect

from livemaze.display import pen
from livemaze.phone.limits import MOST_PHONES
from simulation.camera import HD
from simulation.sheets import shortest_way
from tests.phone.browser import (
    LAPTOP,
    PHONE_SIDEWAYS,
    PHONE_UPRIGHT,
    WHOLE,
    as_file,
    cells_hinted,
    cells_shown,
    choose_photo,
    drawn_in,
    film,
    likest,
    new_page,
    press,
    route_shown,
    saved,
    says,
    screenshot,
    share_shown,
    tap,
    until,
    until_shown,
)
from tests.phone.client import phone_command
from tests.phone.footage import MAZES, ROUND, SIDEWAYS, UPRIGHT, Shot, shots_of, worksheet
from tests.vision.pages import BLUE, Page

START, GOAL = (9, 2), (3, 8)
SOLUTION, BETWEEN = MAZES[0].solution(), shortest_way(MAZES[0].passages, START, GOAL)


@pytest.mark.parametrize(
    ("viewport", "size"), [(PHONE_UPRIGHT, UPRIGHT), (PHONE_SIDEWAYS, SIDEWAYS), (LAPTOP, SIDEWAYS)]
)
def test_the_route_lies_in_the_corridors_of_a_moving_sheet_and_the_controls_fit(viewport, size, open_page):
    shots = shots_of(0, size)
    page = open_page(shots, viewport=viewport)
    until_shown(page, shots, SOLUTION)
    for _ in range(3):  # on a busy machine the route may be gone for a moment, but never astray
        assert until(page, lambda: share_shown(page, shots, SOLUTION)) > WHOLE
    says(page, "Solved: 12 x 12")
    for button in page.get_by_role("button").all():
        expect(button).to_be_in_viewport(ratio=1)
        assert min(button.bounding_box()[side] for side in ("width", "height")) >= 48


def test_the_one_warning_can_be_passed_as_the_terminal_says_and_the_browsers_own_camera_is_read(
    program, browser
):
    with new_page(browser, LAPTOP, ignore_https_errors=False) as page:
        with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
            page.goto(program.link)
        press(page, "Advanced")
        page.locator("#proceed-link").click()
        until_shown(page, shots_of(0), SOLUTION)


def test_the_route_follows_a_swapped_sheet(open_page):
    page = open_page(shots_of(0))
    until_shown(page, shots_of(0), SOLUTION)
    film(page, *shots_of(1))
    until_shown(page, shots_of(1), MAZES[1].solution())


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"design": ROUND}, "Solved"), ({"per_page": 2, "size": HD, "fill": 0.9}, "Solved 2 mazes")],
)
def test_a_round_maze_and_several_on_a_page_keep_their_hints_through_a_reload(settings, words, open_page):
    shot = worksheet(**settings)
    page = open_page([shot], viewport=LAPTOP)

    def line_px():
        return drawn_in(screenshot(page, shot.view.size), shot, pen.BLUE, pen.DEEP_BLUE).sum()

    says(page, words)
    whole = until(page, line_px)
    press(page, "Hint")
    first = until(page, line_px)
    press(page, "Hint")
    second = until(page, lambda: (now := line_px()) > 1.2 * first and now)
    assert second < 0.8 * whole
    page.reload()
    until(page, lambda: line_px() == pytest.approx(second, rel=0.1))


def test_a_frozen_frame_is_tapped_and_saved_and_its_ends_stay_on_the_moving_paper(open_page):
    shots = shots_of(0)
    page = open_page(shots)
    says(page, "Solved")
    press(page, "Freeze")
    expect(page.get_by_role("button", name="Camera")).to_be_visible()
    says(page, "Solved")
    frozen = likest(shots, screenshot(page, SIDEWAYS))
    tap(page, frozen, START)
    says(page, "Now tap the goal")
    tap(page, frozen, GOAL)
    until_shown(page, [frozen], BETWEEN)
    assert route_shown(saved(page), frozen, BETWEEN) > WHOLE

    press(page, "Camera")
    until(page, lambda: likest(shots, screenshot(page, SIDEWAYS)) is not frozen)
    until_shown(page, shots, BETWEEN)
    press(page, "Forget ends")
    until_shown(page, shots, SOLUTION)


def test_a_childs_line_is_checked_in_the_camera_and_in_a_photo(open_page):
    def drawn_on(cells):
        sheet = Page(doors=[(-1, 2), (11, 8)])
        sheet.line([(-0.7, 2), *sheet.way((0, 2), (10, 8))[:cells]], BLUE, 0.1)
        return Shot(sheet.image[40:760, 40:760], None, None)

    page = open_page([drawn_on(cells=9)])
    says(page, "Solved")
    press(page, "Check")
    says(page, "The line stops in the ring")
    choose_photo(page, as_file(drawn_on(cells=None)))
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

    page = open_page(permissions=[])
    says(page, "The camera is not allowed")
    choose_photo(page, tmp_path / "notes.jpg")
    says(page, "cannot open notes.jpg")
    choose_photo(page, tmp_path / "photo.jpg")
    until_shown(page, [shot], MAZES[1].solution())


def test_a_heic_photo_is_named_as_such_and_the_phones_camera_app_is_offered(open_page, tmp_path):
    shot = shots_of(1)[0]
    pillow_heif.from_pillow(Image.fromarray(shot.picture[:64, :64])).save(tmp_path / "IMG_1.HEIC")
    page = open_page(permissions=[])
    assert choose_photo(page, tmp_path / "IMG_1.HEIC").get_attribute("capture") is None
    says(page, "IMG_1.HEIC, which is HEIC. Use Take photo")
    assert choose_photo(page, as_file(shot), "Take photo").get_attribute("capture") == "environment"
    until_shown(page, [shot], MAZES[1].solution())


def test_a_web_view_with_no_camera_says_which_browser_to_use(open_page):
    says(
        open_page(scripts=["delete Navigator.prototype.mediaDevices"]),
        "Open the link in a recent Chrome or Safari",
    )


def test_the_main_lens_is_opened_and_another_can_be_chosen_and_is_kept(open_page):
    wide, front, main = lenses = [
        "camera2 2, facing back",
        "camera2 1, facing front",
        "camera2 0, facing back",
    ]
    page = open_page([worksheet()], scripts=[f"sessionStorage.lenses = '{json.dumps(lenses)}'"])

    def until_open(lens):
        in_use = "handset.opened.filter(track => track.readyState === 'live').map(track => track.label)"
        until(page, lambda: page.evaluate(in_use) == [lens])
        says(page, "Solved")

    until_open(main)
    for lens in wide, front:
        press(page, "Lens")
        until_open(lens)
    page.reload()
    until_open(front)


def test_one_phone_too_many_is_told_so_and_gets_in_when_another_leaves(open_page):
    others = f"""Promise.all(Array.from({{ length: {MOST_PHONES} }}, async function join() {{
        const socket = new WebSocket(location.href.replace("https:", "wss:") + "socket");
        const event = await new Promise(resolve => socket.onmessage = socket.onclose = resolve);
        return event.type === "close" ? join() : socket;
    }})).then(sockets => window.others = sockets)"""
    page = open_page([worksheet()])
    page.evaluate("handset.setHidden(true)")
    page.evaluate(others)
    page.evaluate("handset.setHidden(false)")
    says(page, "8 phones are connected")
    page.evaluate("others[0].close()")
    says(page, "Solved")


def test_after_a_restart_the_old_link_gives_a_readable_page_and_with_hint_the_new_one_opens_in_hint(
    open_page,
):
    shot = worksheet()
    with phone_command() as program:
        page = open_page([shot], link=program.link, viewport=PHONE_UPRIGHT)
        says(page, "Solved")
        program.process.send_signal(signal.SIGINT)
        program.wait()
    with phone_command("--hint", port=urlsplit(program.link).port) as restarted:
        says(page, "scan its new code")
        assert page.reload().status == 403
        for words in page.get_by_text("out of date"), page.get_by_text("Scan the code"):
            expect(words).to_be_in_viewport(ratio=1)
            assert words.evaluate("words => parseFloat(getComputedStyle(words).fontSize)") >= 16
        assert page.evaluate("innerWidth") == PHONE_UPRIGHT[0]  # or the page is shown shrunken

        page = open_page([shot], link=restarted.link)
        assert until(page, lambda: cells_shown(page, shot)) == cells_hinted(shot, 1)
        expect(page.locator("#hint")).to_have_attribute("aria-pressed", "true")
