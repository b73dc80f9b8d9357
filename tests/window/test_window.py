"""A real window under Xvfb, with real clicks and keys, judged by what is on the screen."""

import cv2
import numpy as np
import pytest

from livemaze.display import pen
from livemaze.display.letterbox import Letterbox, size_of
from livemaze.display.search_animation import DEAD_END, VISITED
from livemaze.display.status import footer_height
from livemaze.media.video_reader import VideoReader
from livemaze.media.video_writer import VideoWriter
from tests.window.desktop import can_make_desktop, open_desktop
from tests.window.known import KnownMaze, coloured, middle_of
from tests.window.mjpeg import MjpegServer, jpeg
from tests.window.running import running, until

pytestmark = pytest.mark.skipif(not can_make_desktop(), reason="needs Xvfb, xdotool and OpenCV's window")

KNOWN = KnownMaze(seed=2, pitch=36)
FRAME_WH = (800, 560)
START, GOAL = KNOWN.centre((2, 3)), KNOWN.centre((7, 5))


def frame(shift=0):
    """The known maze, this far to the right."""
    move = np.array([[1.0, 0, shift], [0, 1, 0]])
    return cv2.warpAffine(KNOWN.picture, move, FRAME_WH, borderValue=(255, 255, 255))


class Watched:
    """A program's window, in the terms of the frames that it shows."""

    def __init__(self, desktop):
        self.window, self.mirrored = desktop.window(), False

    def view(self):
        """The screenshot without its footer."""
        shot = self.window.screenshot()
        return shot[: -footer_height(shot.shape[1])]

    def footer(self):
        return self.window.screenshot()[len(self.view()) :]

    def shows(self, colour):
        return coloured(self.view(), colour).sum() > 200

    def mark(self, colour):
        """Where the mark of this colour lies in the frame."""
        view = self.view()
        mask = coloured(view, colour)
        return mask.any() and Letterbox(FRAME_WH, size_of(view), self.mirrored).in_picture(middle_of(mask))

    def has_ends(self, start, goal):
        marks = self.mark(pen.GREEN), self.mark(pen.RED)
        return all(marks) and np.abs(np.subtract(marks, [start, goal])).max() < KNOWN.pitch / 2

    def has_own_ends(self, shift=0):
        ends = KNOWN.maze.route[[0, -1]] + (shift, 0)
        return self.has_ends(*ends) or self.has_ends(*ends[::-1])

    def click(self, point):
        self.window.click(*Letterbox(FRAME_WH, size_of(self.view()), self.mirrored).points(point))

    def click_ends(self):
        self.click(START)
        until(lambda: (mark := self.mark(pen.GREEN)) and np.abs(mark - START).max() < KNOWN.pitch / 2)
        self.click(GOAL)
        until(lambda: self.has_ends(START, GOAL))

    def press(self, key, then):
        self.window.press(key)
        until(then)


@pytest.fixture(scope="module")
def desktop():
    with open_desktop() as desktop:
        yield desktop


@pytest.fixture
def launch(desktop, tmp_path):
    yield lambda *words: running(*words, folder=tmp_path, environment=desktop.environment)
    until(lambda: not desktop.windows())


@pytest.fixture
def server():
    with MjpegServer([jpeg(frame())], login="me:hunter2") as server:
        yield server


@pytest.fixture
def live(desktop, launch, server):
    with launch(server.url):
        watched = Watched(desktop)
        until(watched.has_own_ends)
        yield watched


@pytest.mark.parametrize("way", ["q", "Escape", "button"])
def test_it_opens_before_any_frame_comes_and_closes_with_status_0(desktop, launch, server, way):
    if way == "button" and not desktop.is_managed:
        pytest.skip("needs openbox and wmctrl")
    server.stalled = True
    with launch(server.url) as program:
        watched = Watched(desktop)
        until(lambda: coloured(watched.footer(), pen.AMBER).any())
        assert watched.window.title == f"http://127.0.0.1:{server.port}/video - livemaze"
        server.stalled = False
        until(watched.has_own_ends)
        watched.window.press_close_button() if way == "button" else watched.window.press(way)
        assert program.wait() == 0


def test_clicked_ends_stay_on_the_paper_until_they_are_forgotten(live, server):
    live.window.resize(900, 900)
    until(lambda: live.has_own_ends() and live.view().shape[1] == 900)
    live.mirrored = True
    live.press("m", then=live.has_own_ends)
    live.click_ends()
    for shift in range(4, 64, 4):
        server.jpegs, sent = [jpeg(frame(shift))], len(server.sent)
        until(lambda sent=sent: len(server.sent) > sent + 1)
    until(lambda: live.has_ends(START + np.array([60, 0]), GOAL + np.array([60, 0])))
    live.press("f", then=lambda: live.has_own_ends(60))


def test_keys_change_what_is_shown(live, tmp_path):
    live.window.press("Left")  # arrives as a capital Q
    live.press("h", then=lambda: not live.shows(pen.BLUE) and live.has_own_ends())
    live.press("h", then=lambda: live.shows(pen.BLUE))
    live.press(
        "c", then=lambda: live.shows(0.6 * np.array(pen.BLUE) + 0.4 * 255) and not live.shows(pen.BLUE)
    )
    live.press("c", then=lambda: live.shows(pen.BLUE))
    live.press("s", then=lambda: (tmp_path / "livemaze-001.png").exists())
    live.press("t", then=lambda: live.shows(VISITED) and live.shows(pen.AMBER))
    live.press("b", then=lambda: live.shows(DEAD_END))
    live.press("e", then=lambda: coloured(live.view()[-200:, -400:], pen.BLUE, within=40).sum() > 200)
    assert cv2.imread(str(tmp_path / "livemaze-001.png")).shape == frame().shape


def test_pause_holds_the_frame_and_still_takes_clicks(live, server):
    playing = live.footer()
    live.press("space", then=lambda: not np.array_equal(live.footer(), playing))
    server.jpegs = [jpeg(np.full_like(frame(), 128))]
    live.click_ends()
    live.press("space", then=lambda: live.shows((128, 128, 128)) and not live.shows(pen.BLUE))


def test_a_paused_search_is_stepped_and_the_ends_are_swapped(live):
    live.press("period", then=lambda: not live.shows(pen.BLUE))
    for _ in range(8):
        before = live.footer()
        live.press("period", then=lambda before=before: not np.array_equal(live.footer(), before))
    until(lambda: coloured(live.view(), VISITED).any())
    live.press("t", then=lambda: live.shows(pen.BLUE) and live.has_own_ends())
    start, goal = live.mark(pen.GREEN), live.mark(pen.RED)
    live.press("r", then=lambda: live.has_ends(goal, start))


def test_a_lost_stream_takes_its_route_away_until_it_is_back(live, server):
    server.stop()
    until(lambda: coloured(live.footer(), pen.AMBER).any() and not live.shows(pen.BLUE))
    server.start()
    until(live.has_own_ends)


def test_a_recording_holds_what_was_shown(desktop, launch, server, tmp_path):
    with launch(server.url, "-o", "out.mp4") as program:
        watched = Watched(desktop)
        until(watched.has_own_ends)
        watched.mirrored = True
        watched.press("m", then=watched.has_own_ends)
        watched.press("t", then=lambda: watched.shows(VISITED))
        watched.window.press("q")
        assert program.wait() == 0
    with VideoReader(tmp_path / "out.mp4") as video:
        walls = [middle_of(picture.image[:480].max(axis=2) < 60)[0] for picture in video]
    assert walls[0] < FRAME_WH[0] / 2 < walls[-1]


@pytest.mark.parametrize(("command", "file"), [("solve", "maze.png"), ("video", "maze.mp4")])
def test_show_reports_the_route_between_the_clicks(desktop, launch, tmp_path, command, file):
    cv2.imwrite(str(tmp_path / "maze.png"), frame())
    with VideoWriter(tmp_path / "maze.mp4") as video:
        for number in range(100):
            video.write(frame(), number / 5)
    with launch(command, file, "--show", "--json") as program:
        watched = Watched(desktop)
        until(watched.has_own_ends)
        watched.click_ends()
        watched.window.press("q")
        assert program.wait() == 0
    [maze] = program.records[-1]["mazes"]
    assert (maze["cells"][0], maze["cells"][-1]) == ([2, 3], [7, 5])


def test_the_demo_plays_in_the_window_and_writes_nothing(desktop, launch, tmp_path):
    with launch("demo") as program:
        watched = Watched(desktop)
        until(lambda: watched.shows(pen.BLUE))
        watched.window.press("q")
        assert program.wait() == 0
    assert not list(tmp_path.iterdir())
