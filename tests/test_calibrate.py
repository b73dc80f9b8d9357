import itertools
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from livemaze.cli.app import run
from livemaze.display import pen
from livemaze.lens.board import find_board
from livemaze.lens.views import Views
from livemaze.media.lens_file import read_lens
from livemaze.media.video_writer import VideoWriter
from simulation.camera import Room, View
from simulation.wide_angle import TOUR, WIDE_LENS, board_photos, chessboard_sheet
from tests.window.desktop import can_make_desktop, open_desktop
from tests.window.mjpeg import MjpegServer, jpeg
from tests.window.running import running, until

SIZE = (800, 448)


@pytest.fixture(scope="module")
def photos():
    return list(board_photos(2, 22, SIZE))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(images, stem="view"):
    names = [f"{stem}{i}.jpg" for i in range(len(images))]
    for name, image in zip(names, images, strict=True):
        cv2.imwrite(name, image)
    return names


def assert_true_lens_was_found():
    lens = read_lens("lens.json")
    assert lens.size_wh == SIZE
    assert lens.camera_matrix[0, 0] == pytest.approx(WIDE_LENS["focal"] * SIZE[0], rel=0.01)
    assert lens.distortion_coefficients[0] == pytest.approx(WIDE_LENS["k1"], abs=0.01)


def test_pictures_give_the_true_lens_and_unfit_ones_are_named(photos, capsys):
    small = saved([cv2.resize(photos[4], (640, 360))], "small")
    blank = saved([np.full_like(photos[0], 200)], "blank")
    assert run(["calibrate", *small, *blank, *saved(photos[:9]), "--board", "9x6", "-o", "lens.json"]) == 0
    said = capsys.readouterr().err
    assert "Skipped small0.jpg: it is 640 x 360" in said
    assert "Skipped blank0.jpg: no whole 9x6 board" in said
    assert "reprojection error 0." in said
    assert_true_lens_was_found()


def test_a_video_gives_the_true_lens(photos):
    with VideoWriter(Path("board.mp4")) as video:
        for i, photo in enumerate(photos[:9]):
            video.write(photo, i / 2)
    assert run(["calibrate", "board.mp4", "--board", "6x9"]) == 0
    assert_true_lens_was_found()


def test_a_camera_user_is_guided_until_there_is_plenty(photos):
    poses = itertools.cycle(map(jpeg, photos))
    with MjpegServer([next(poses)]) as server, running("calibrate", "--camera", server.url) as program:
        until(lambda: any("Hold the board at the" in line for line in program.messages))
        holds = itertools.count(
            0.1, 0.01
        )  # seconds: ever longer, so that a slow machine sees each pose twice

        def finished_or_moved_on():
            time.sleep(next(holds))
            server.jpegs = [next(poses)]
            return program.process.poll() is not None

        until(finished_or_moved_on)
        assert program.wait() == 0
    assert_true_lens_was_found()


@pytest.mark.skipif(not can_make_desktop(), reason="needs Xvfb, xdotool and OpenCV's window")
def test_the_window_shows_what_is_covered_and_finishing_early_writes_nothing(photos):
    with (
        open_desktop() as desktop,
        MjpegServer([jpeg(photos[4])]) as server,
        running("calibrate", "--camera", server.url, environment=desktop.environment) as program,
    ):
        window = desktop.window()
        until(lambda: (window.screenshot() == pen.GREEN).all(axis=2).sum() > 54 * 10)
        window.press("q")
        assert program.wait() == 2
    assert "too few" in program.messages[-1]
    assert not list(Path().iterdir())


def test_a_missing_file_does_not_stop_the_rest(photos, capsys):
    assert run(["calibrate", "gone.jpg", *saved(photos[:9])]) == 2
    assert "gone.jpg" in capsys.readouterr().err
    assert_true_lens_was_found()


def face_on_photos():
    sheet, room = chessboard_sheet(), Room(np.random.default_rng(0), SIZE, harsh=0.1)
    view = View(SIZE, sheet.box, 0.7)
    return [room.shoot(sheet, [replace(view, shift=(0.5 * x, 0.2 * y))]) for x, y in TOUR]


@pytest.mark.parametrize(
    ("choose", "board", "cause"),
    [
        (lambda photos: photos[:3], "9x6", "too few"),
        (lambda photos: photos[:1] * 8, "9x6", "too few different views of the board: 1"),
        (lambda photos: face_on_photos(), "9x6", "too similar"),
        (lambda photos: photos[:2], "10x7", "counts inner corners"),
        (lambda photos: photos[:2], "8x6", "counts inner corners"),
        (lambda photos: photos[:1], "nine", "--board takes two numbers"),
    ],
)
def test_poor_views_are_refused_and_nothing_is_written(photos, capsys, choose, board, cause):
    assert run(["calibrate", *saved(choose(photos)), "--board", board]) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert {file.suffix for file in Path().iterdir()} == {".jpg"}


def test_neither_a_profile_nor_an_input_is_overwritten(photos):
    names = saved(photos[:6])
    Path("lens.json").write_text("mine")
    assert run(["calibrate", *names]) == 2
    assert run(["calibrate", *names, "-o", names[0], "--force"]) == 2
    assert Path("lens.json").read_text() == "mine"
    assert cv2.imread(names[0]).shape == photos[0].shape


def test_corners_in_a_large_photo_are_in_its_own_pixels(photos):
    large = find_board(cv2.resize(photos[4], None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC), (9, 6))
    expected = (find_board(photos[4], (9, 6)) + 0.5) * 3 - 0.5
    assert min(np.abs(way - expected).max() for way in (large, large[::-1])) < 1


def test_a_board_found_from_its_other_end_is_no_new_view(photos):
    views, corners = Views((9, 6), SIZE), find_board(photos[4], (9, 6))
    assert views.add(corners)
    assert not views.add(corners[::-1])
