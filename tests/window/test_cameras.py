import time
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from livemaze.cli.app import run
from livemaze.errors import InputError
from livemaze.media import feeds
from livemaze.media.camera import find_camera, without_secrets
from livemaze.media.feeds import CameraFeed
from tests.window.mjpeg import MjpegServer, jpeg
from tests.window.running import until


@pytest.fixture
def attached(monkeypatch):
    """The system's list of cameras, as labels by index, for the test to change."""
    labels = {4: "USB Camera", 0: "Integrated Camera", 2: "USB Camera Pro"}
    monkeypatch.setattr(
        "cv2_enumerate_cameras.enumerate_cameras",
        lambda _: [SimpleNamespace(index=i, name=name, path=f"/dev/video{i}") for i, name in labels.items()],
    )
    monkeypatch.setattr(cv2, "VideoCapture", Mock(**{"return_value.read.return_value": (False, None)}))
    return labels


def greys():
    return [jpeg(np.full((48, 64, 3), grey, np.uint8)) for grey in range(0, 256, 2)]


@pytest.mark.parametrize(
    ("wanted", "number"), [(None, 0), ("2", 2), ("integrated", 0), ("usb camera", 4), ("/dev/video4", 4)]
)
def test_a_camera_is_found_by_number_name_or_path(attached, wanted, number):
    assert find_camera(wanted).number == number


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["7"], "camera 7 was not found: attached are 0 (Integrated Camera), 2 (USB Camera Pro), 4 (USB"),
        (["usb"], "camera usb could be any of 2 (USB Camera Pro), 4 (USB Camera): give its number"),
        (["me:hunter2@cam.local/video"], "camera cam.local/video was not found"),
        ([__file__], "is a file, not a camera: use 'livemaze solve' or 'livemaze video'"),
        (["integrated", "camera", "--json"], "no picture from camera 0 (Integrated Camera)"),
        (["--json", "live", "rtsp://me:hunter2@127.0.0.1/"], "camera 127.0.0.1/ was not found"),
    ],
)
def test_a_camera_that_cannot_be_used_gets_one_line_and_status_2(attached, capsys, words, line):
    assert run(words) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert line in message
    assert "hunter2" not in message


def test_with_no_camera_the_demo_is_suggested(attached, capsys):
    attached.clear()
    assert (run([]), run(["cameras"])) == (2, 0)
    out, err = capsys.readouterr()
    assert not out
    assert ["livemaze demo" in line for line in err.splitlines()] == [True, True]


def test_cameras_lists_what_is_attached(attached, capsys):
    assert run(["cameras"]) == 0
    assert capsys.readouterr().out == "0  Integrated Camera\n2  USB Camera Pro\n4  USB Camera\n"


def test_a_camera_is_asked_for_720p_mjpg_with_the_format_last(attached):
    settings = [call.args for call in find_camera("0").open().set.call_args_list]
    assert {(cv2.CAP_PROP_FRAME_WIDTH, 1280), (cv2.CAP_PROP_FRAME_HEIGHT, 720)} < set(settings)
    assert settings[-1] == (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))


def test_a_replugged_camera_is_followed_to_its_new_number_and_no_other_comes_on(attached):
    attached[6] = attached[4]  # a second of the same make
    camera = find_camera("4")
    label, attached[4] = attached[4], "Somebody else's"
    camera.open()
    cv2.VideoCapture.assert_called_with()
    attached[8] = label
    camera.open()
    assert cv2.VideoCapture.call_args.args[0] == 8


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://cam:8080/video", "http://cam:8080/video"),
        ("rtsp://admin:hunter2@cam:554/h264", "rtsp://cam:554/h264"),
        ("rtsp://admin:hun%40ter2@cam/h264", "rtsp://cam/h264"),
        ("rtsp://admin:hun@t/e#r?2@cam/h264", "rtsp://cam/h264"),
        ("http://cam/video.cgi?user=admin&pwd=hunter2", "http://cam/video.cgi"),
        ("http://cam/video.cgi?user=admin&pwd=hun@ter2", "http://..."),
        ("rtsp://cam/user=admin_password=hunter2_channel=1", "rtsp://cam/"),
    ],
)
def test_no_part_of_a_password_is_shown(url, shown):
    assert without_secrets(url) == shown


def test_after_a_slow_moment_the_newest_frame_comes_and_no_frame_comes_twice():
    with MjpegServer(greys()) as server, CameraFeed(find_camera(server.url), print) as feed:
        frames = filter(None, feed)
        before = next(frames)
        until(lambda: len(server.sent) > before.image.mean() / 2 + 20)
        server.stalled = True
        time.sleep(0.5)
        assert next(frames).image.mean() / 2 == pytest.approx(server.sent[-1][1], abs=1)
        assert next(iter(feed)) is None


def test_a_stream_that_goes_silent_is_reported_once_and_taken_up_again(monkeypatch):
    monkeypatch.setattr(feeds, "STALLED_S", 0.3)
    messages = []
    with MjpegServer(greys()) as server, CameraFeed(find_camera(server.url), messages.append) as feed:
        frames = iter(feed)
        until(lambda: next(frames))
        server.stalled = True
        until(lambda: not next(frames) and feed.trouble)
        assert [next(frames), next(frames)] == [None, None]
        server.stalled = False
        until(lambda: next(frames))
    assert messages == [f"Lost {server.url}; trying again until it is back", f"Reconnected to {server.url}"]
    assert feed.trouble is None


def test_a_refused_password_is_an_error_that_does_not_quote_it(capfd):
    with MjpegServer(greys(), login="me:right") as server:
        camera = find_camera(server.url.replace("right", "wr%21ong"))
        with pytest.raises(InputError, match=r"no picture from http://127\.0\.0\.1:\d+/video: check"):  # noqa: SIM117
            with CameraFeed(camera, print) as feed:
                next(filter(None, feed))
    assert capfd.readouterr() == ("", "")
