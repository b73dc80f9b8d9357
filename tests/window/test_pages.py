"""Commands in the real window: leafing through pages, hints, and ends that were never used."""

import cv2
import numpy as np
import pytest
from PIL import Image

from livemaze.display import pen
from tests.window.desktop import can_make_desktop, open_desktop
from tests.window.known import coloured
from tests.window.mjpeg import MjpegServer, jpeg
from tests.window.running import running, until
from tests.window.test_window import Watched, frame

pytestmark = pytest.mark.skipif(not can_make_desktop(), reason="needs Xvfb, xdotool and OpenCV's window")


@pytest.fixture
def desktop():
    with open_desktop() as desktop:
        yield desktop


def test_pages_turn_both_ways_and_keep_their_clicks_and_q_quits(desktop, tmp_path):
    pages = [Image.fromarray(frame(shift)[..., ::-1]) for shift in (0, 100, 200, 200)]
    pages[0].save(tmp_path / "class.tif", save_all=True, append_images=pages[1:])
    words = "solve", "class.tif", "--show", "--json"
    with running(*words, folder=tmp_path, environment=desktop.environment) as program:
        watched = Watched(desktop)
        until(watched.has_own_ends)
        watched.window.press("p")  # there is none before the first
        watched.click_ends()
        watched.press("n", then=lambda: watched.has_own_ends(100))
        second = watched.footer()
        watched.press("n", then=lambda: watched.has_own_ends(200))
        assert not np.array_equal(watched.footer(), second)  # they differ only in their number
        watched.press("p", then=lambda: watched.has_own_ends(100))
        watched.window.press("q")
        assert program.wait() == 0
    assert [record["page"] for record in program.records] == [1, 2, 3, 4]
    assert [record["mazes"][0]["cells"][0] == [2, 3] for record in program.records] == [True, *[False] * 3]


def test_with_hint_the_route_grows_by_the_key(desktop, tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), frame())
    with running("solve", "a.png", "--show", "--hint", folder=tmp_path, environment=desktop.environment):
        watched = Watched(desktop)
        until(watched.has_own_ends)
        first = until(lambda: coloured(watched.view(), pen.BLUE).sum())
        for _ in range(30):
            watched.window.press("h")
        until(lambda: coloured(watched.view(), pen.BLUE).sum() > 2 * first)


def test_live_exits_with_1_if_a_given_end_never_lay_in_a_maze(desktop):
    with (
        MjpegServer([jpeg(frame())]) as server,
        running(
            server.url, "--json", "--show", "--start=795,555", environment=desktop.environment
        ) as program,
    ):
        program.next_record()
        desktop.window().press("q")
        assert program.wait() == 1
    assert "--start=795,555 never lay in a maze" in program.messages[0]
