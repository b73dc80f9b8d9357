import sys
import time
from itertools import chain, islice, repeat
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from livemaze.cli.app import run
from livemaze.errors import InputError
from livemaze.media import camera as camera_module
from livemaze.media import feeds
from livemaze.media.camera import find_camera, without_secrets
from livemaze.media.feeds import CameraFeed
from tests.window.mjpeg import MjpegServer, jpeg
from tests.window.rtsp import RtspServer, can_serve_rtsp
from tests.window.running import until


@pytest.fixture
def attached(monkeypatch):
    """The system's list of cameras, as labels by index, for the test to change."""
    labels = {4: "USB Camera", 0: "Integrated Camera", 2: "USB Camera Pro"}
    monkeypatch.setattr(
        "cv2_enumerate_cameras.enumerate_cameras",
        lambda _: [SimpleNamespace(index=i, name=name, path=f"/dev/video{i}") for i, name in labels.items()],
    )
    monkeypatch.setattr(cv2, "VideoCapture", Mock(**{"return_value.isOpened.return_value": False}))
    return labels


GREY, BLACK = np.full((48, 64, 3), 128, np.uint8), np.zeros((48, 64, 3), np.uint8)


class Capture:
    """OpenCV's capture of a device. Each of `reads` is what one frame does, and the last goes on."""

    def __init__(self, *reads):
        self._reads = chain(reads, repeat(reads[-1]))
        self.set = self.release = Mock()

    def isOpened(self):
        return True

    def grab(self):
        time.sleep(0.005)
        self._now = next(self._reads)
        return self._now != "timeout"

    def retrieve(self):
        if self._now == "empty":
            return True, cv2.imdecode(np.empty(0, np.uint8), cv2.IMREAD_COLOR)  # as V4L2's does; it raises
        return (False, BLACK) if self._now == "held" else (True, GREY)

    def read(self):
        """Like OpenCV's, it asks only whether there is an image."""
        return (True, self.retrieve()[1]) if self.grab() else (False, None)


@pytest.fixture
def mac(attached, monkeypatch):
    """AVFoundation, with a phone and a virtual camera ahead of the built-in one."""
    attached.clear()
    attached.update({0: "Pocket", 1: "Studio", 2: "FaceTime HD Camera"})
    kinds = {"/dev/video0": (b"usb ", True), "/dev/video1": (b"virt", False), "/dev/video2": (b"bltn", False)}

    def device(unique_id):
        transport, is_phone = kinds[unique_id]
        return SimpleNamespace(
            transportType=lambda: int.from_bytes(transport),
            isContinuityCamera=lambda: is_phone,
            isSuspended=lambda: False,
        )

    framework = Mock(**{"AVCaptureDevice.deviceWithUniqueID_": device})
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    monkeypatch.setattr(camera_module, "sys", SimpleNamespace(platform="darwin"))
    return framework.AVCaptureDevice


def greys():
    return [jpeg(np.full((48, 64, 3), grey, np.uint8)) for grey in range(0, 256, 2)]


@pytest.mark.parametrize(
    ("wanted", "number"), [(None, 0), ("2", 2), ("integrated", 0), ("usb camera", 4), ("/dev/video4", 4)]
)
def test_a_camera_is_found_by_number_name_or_path(attached, wanted, number):
    assert find_camera(wanted).number == number


@pytest.mark.parametrize(("wanted", "number"), [(None, 0), ("1", 1)])
def test_where_cameras_cannot_be_listed_one_opens_by_its_number(
    attached, wanted, number, monkeypatch, capsys
):
    monkeypatch.setitem(
        sys.modules, "cv2_enumerate_cameras", None
    )  # importing it raises, as on Windows on Arm
    cv2.VideoCapture.return_value = Capture("good")
    assert next(find_camera(wanted).frames()) is GREY and cv2.VideoCapture.call_args.args[0] == number
    assert run(["cameras"]) == run(["live", "usb"]) == 2
    assert capsys.readouterr().err.count("give a number") == 2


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


@pytest.mark.parametrize("fault", ["timeout", "empty"])
@pytest.mark.parametrize("wanted", ["0", "rtsp://127.0.0.1/"])
def test_a_read_that_fails_at_first_or_later_is_passed_over(attached, wanted, fault):
    cv2.VideoCapture.return_value, messages = Capture(fault, fault, "good", fault, "good"), []
    with CameraFeed(find_camera(wanted), messages.append) as feed:
        assert all(frame.image is GREY for frame in islice(filter(None, feed), 5))
    assert (messages, cv2.VideoCapture.call_count) == ([], 1)


def test_a_camera_that_another_program_holds_gives_advice_and_no_black_frame(attached, capsys, monkeypatch):
    monkeypatch.setattr(camera_module, "WAKING_S", 0.2)
    cv2.VideoCapture.return_value = Capture("held")
    assert run(["live", "--json"]) == 2
    out, err = capsys.readouterr()
    assert not out and "close other programs" in err


def test_a_virtual_camera_is_the_default_only_if_it_is_alone(attached):
    attached[0] = "OBS Virtual Camera"
    assert find_camera(None).number == 2
    del attached[2], attached[4]
    assert find_camera(None).number == 0


def test_a_macs_default_is_neither_a_phone_nor_a_virtual_camera(mac):
    assert (find_camera(None).label, find_camera("0").label) == ("FaceTime HD Camera", "Pocket")


@pytest.mark.parametrize(("statuses", "lines"), [([2], 1), ([1], 1), ([0, 0, 2], 2)])
def test_a_macs_refusal_gets_one_line_and_the_camera_is_never_opened(mac, statuses, lines, capsys):
    mac.authorizationStatusForMediaType_.side_effect = chain(statuses, repeat(statuses[-1]))
    assert run(["live", "--json"]) == 2
    messages = capsys.readouterr().err.splitlines()
    assert len(messages) == lines and "Privacy & Security" in messages[-1]
    cv2.VideoCapture.assert_not_called()


def test_a_mac_is_asked_once_and_its_answer_awaited(mac):
    mac.authorizationStatusForMediaType_.side_effect = chain([0, 0, 0], repeat(3))
    cv2.VideoCapture.return_value = Capture("good")
    with CameraFeed(find_camera(None), print) as feed:
        assert next(filter(None, feed)).image is GREY
    mac.requestAccessForMediaType_completionHandler_.assert_called_once()


@pytest.mark.skipif(not can_serve_rtsp(), reason="needs GStreamer's RTSP server")
def test_a_frozen_rtsp_stream_is_back_only_when_it_is():
    messages = []
    with RtspServer() as server, CameraFeed(find_camera(server.url), messages.append) as feed:
        frames = iter(feed)
        until(lambda: next(frames))
        server.freeze()
        until(lambda: not next(frames) and feed.trouble)
        connections = server.connections
        until(lambda: next(frames) or server.connections > connections)  # the read has timed out by then
        assert messages == [f"Lost {server.url}; trying again until it is back"]
        server.thaw()
        until(lambda: next(frames))
    assert messages[1:] == [f"Reconnected to {server.url}"]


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
