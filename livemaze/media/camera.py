"""Finding a camera by its index, name or stream URL, and opening it."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2

from livemaze.errors import InputError

BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
MJPG = cv2.VideoWriter.fourcc(*"MJPG")  # uncompressed, a USB camera manages about 10 frames a second
# V4L2 offers sizes by format, and DirectShow forgets the format at each other setting: it goes both ends.
WISHES = [
    (cv2.CAP_PROP_FOURCC, MJPG),
    (cv2.CAP_PROP_FPS, 30),
    (cv2.CAP_PROP_FRAME_WIDTH, 1280),
    (cv2.CAP_PROP_FRAME_HEIGHT, 720),
    (cv2.CAP_PROP_FOURCC, MJPG),
]
STREAM_SETTINGS = [
    *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 8000),  # RTSP has to wait for a key frame
    *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, 4000),
    *(cv2.CAP_PROP_N_THREADS, 1),  # each further decoding thread holds back a frame
]
PERMISSION_WAIT_S = 20
DEVICE_ADVICE = {
    "win32": "close other programs that use it, and allow it in Settings > Privacy & security > Camera",
    "darwin": "allow your terminal to use it in System Settings > Privacy & Security > Camera",
}.get(sys.platform, "close other programs that use it, and check that you are in the 'video' group")


class Camera(Protocol):
    @property
    def name(self) -> str:
        """Safe to show: it holds no password."""

    @property
    def advice(self) -> str:
        """What to try if it gives no picture."""

    def ask_permission(self, say: Callable[[str], None]) -> None:
        """Call this on the main thread, before `open`."""

    def open(self) -> cv2.VideoCapture:
        """A new connection, which gives no frames if the camera is away."""


class Device(NamedTuple):
    """A camera that is attached to this computer."""

    number: int
    label: str
    path: str
    twins: tuple[int, ...]  # the numbers of other cameras with the same label

    @property
    def name(self) -> str:
        return f"camera {self.number} ({self.label})"

    @property
    def advice(self) -> str:
        return DEVICE_ADVICE

    def ask_permission(self, say: Callable[[str], None]) -> None:
        # macOS asks the user at the first attempt, and fails it without waiting for the answer.
        if sys.platform == "darwin" and not cv2.VideoCapture(self.number, BACKEND).isOpened():
            say(f"Waiting for permission to use {self.name}")
            deadline = time.monotonic() + PERMISSION_WAIT_S
            while time.monotonic() < deadline and not cv2.VideoCapture(self.number, BACKEND).isOpened():
                time.sleep(0.5)

    def open(self) -> cv2.VideoCapture:
        # Unplugging renumbers cameras, and one that the user did not choose must never come on.
        numbers = [device.number for device in attached_cameras() if device.label == self.label]
        if len(numbers) <= len(self.twins):
            return cv2.VideoCapture()
        capture = cv2.VideoCapture(min(set(numbers) - set(self.twins)), BACKEND)
        for setting, value in WISHES:
            capture.set(setting, value)
        return capture


class Stream:
    """A camera on the network."""

    advice = "check the address, any password, and that the camera is on and on the same network"

    def __init__(self, url: str) -> None:
        self._url, self.name = url, without_secrets(url)

    def ask_permission(self, say: Callable[[str], None]) -> None:
        pass

    def open(self) -> cv2.VideoCapture:
        return cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, STREAM_SETTINGS)


def attached_cameras() -> list[Device]:
    from cv2_enumerate_cameras import CameraInfo, enumerate_cameras

    found = enumerate_cameras(BACKEND)

    def twins(one: CameraInfo) -> tuple[int, ...]:
        return tuple(other.index for other in found if other.name == one.name and other is not one)

    return sorted(Device(one.index, one.name, one.path or "", twins(one)) for one in found)


def find_camera(wanted: str | None) -> Camera:
    """The camera with this index, stream URL, device path or part of a name; for None, the first one."""
    # OpenCV's and FFmpeg's own complaints run to many lines, and can quote a URL with its password.
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    if wanted and re.match(r"[a-zA-Z][a-zA-Z0-9+]*://", wanted):
        return Stream(wanted)
    devices = attached_cameras()
    matches = devices[:1] if wanted is None else _matching(devices, wanted)
    if len(matches) == 1:
        return matches[0]
    if wanted is None:
        raise InputError("no camera is attached: plug one in, give a stream's URL, or try 'livemaze demo'")
    raise InputError(_why_not(wanted, matches, devices))


def _matching(devices: list[Device], wanted: str) -> list[Device]:
    if wanted.isdecimal():
        return [device for device in devices if device.number == int(wanted)]
    path, words = os.path.realpath(wanted), wanted.casefold()
    exact = [device for device in devices if device.path == path or device.label.casefold() == words]
    return exact or [device for device in devices if words in device.label.casefold()]


def _why_not(wanted: str, matches: list[Device], devices: list[Device]) -> str:
    shown = without_secrets(wanted)
    choices = ", ".join(f"{device.number} ({device.label})" for device in matches or devices)
    if matches:
        return f"camera {shown} could be any of {choices}: give its number"
    if Path(wanted).is_file():
        return f"{wanted} is a file, not a camera: use 'livemaze solve' or 'livemaze video'"
    return f"camera {shown} was not found: " + (f"attached are {choices}" if devices else "none is attached")


def without_secrets(url: str) -> str:
    """`url` without its user, password and settings. Passwords come unescaped, so no parser will do."""
    scheme, rest = re.findall(r"^(\w+://)?(.*)", url, re.DOTALL)[0]
    before, _, address = rest.rpartition("@")
    if re.search(r"[/?].*=", before):  # the @ may be inside a setting, so what follows may be secret too
        return f"{scheme}..."
    # Cameras take passwords in the query, and some in the path: /user=admin_password=1234.
    return scheme + re.split(r"[?#]|[^/?#]*=", address)[0]
