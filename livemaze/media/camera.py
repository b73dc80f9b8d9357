"""Finding a camera by its index, name or stream URL, and reading its frames."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Generator
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from livemaze.errors import InputError
from livemaze.media import mac_cameras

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
READ_TIMEOUT_S = 4
STREAM_SETTINGS = [
    *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 8000),  # RTSP has to wait for a key frame
    *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, 1000 * READ_TIMEOUT_S),
    *(cv2.CAP_PROP_N_THREADS, 1),  # each further decoding thread holds back a frame
]
WAKING_S, FALTERING_S = 5, 1  # how long reads may fail: before a device's first frame, and after it
FAILED_READ_PAUSE_S = 0.02
MOST_FAILED_READS = 3  # in a row, before a stream is connected afresh
UNLISTED = "unlisted"  # the label of a camera on a system that can give no list
DEVICE_ADVICE = {
    "win32": "close other programs that use it, and allow it in Settings > Privacy & security > Camera",
    "darwin": "close other programs that use it, or choose another from `livemaze cameras`",
}.get(sys.platform, "close other programs that use it, and check that you are in the 'video' group")

Frames = Generator[np.ndarray | None, None, None]  # BGR, or None for a read that failed


class NoCameraList(InputError):
    """Cameras can be opened by their numbers alone."""


class Camera(Protocol):
    @property
    def name(self) -> str:
        """Safe to show: it holds no password."""

    @property
    def advice(self) -> str:
        """What to try if it gives no picture."""

    def ask_permission(self, say: Callable[[str], None]) -> None:
        """Call this on the main thread, before `open`."""

    def frames(self) -> Frames:
        """Connect, and read until the camera is lost. Close it to let the camera go."""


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
        if sys.platform == "darwin":
            mac_cameras.ask_permission(self.name, say)

    def frames(self) -> Frames:
        capture, deadline = self.open(), time.monotonic() + WAKING_S
        try:
            while capture.isOpened() and time.monotonic() < deadline:
                image = _next_image(capture)
                yield image
                if image is None:
                    time.sleep(FAILED_READ_PAUSE_S)
                else:
                    deadline = time.monotonic() + FALTERING_S
        finally:
            capture.release()

    def open(self) -> cv2.VideoCapture:
        # Unplugging renumbers cameras, and one that the user did not choose must never come on.
        devices = [self] if self.label == UNLISTED else attached_cameras()
        numbers = [device.number for device in devices if device.label == self.label]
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

    def frames(self) -> Frames:
        capture, failures = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, STREAM_SETTINGS), 0
        try:
            while capture.isOpened() and failures < MOST_FAILED_READS:
                asked_at = time.monotonic()
                image = _next_image(capture)
                if time.monotonic() - asked_at >= READ_TIMEOUT_S:
                    return  # the decoder then gives up what it still held, which is no sign of life
                failures = failures + 1 if image is None else 0
                yield image
        finally:
            capture.release()


def _next_image(capture: cv2.VideoCapture) -> np.ndarray | None:
    """Not `read`, which on Windows passes off a black frame when another program holds the camera."""
    try:
        is_good, image = capture.retrieve() if capture.grab() else (False, None)
    except cv2.error:  # an empty MJPG buffer
        return None
    return image if is_good else None


def attached_cameras() -> list[Device]:
    try:
        from cv2_enumerate_cameras import CameraInfo, enumerate_cameras
    except ImportError as error:  # on Windows on Arm it lacks its back end
        raise NoCameraList(
            "cameras cannot be listed on this system: give a number, as in 'livemaze live 1'"
        ) from error

    found = enumerate_cameras(BACKEND)

    def twins(one: CameraInfo) -> tuple[int, ...]:
        return tuple(other.index for other in found if other.name == one.name and other is not one)

    return sorted(Device(one.index, one.name, one.path or "", twins(one)) for one in found)


def find_camera(wanted: str | None) -> Camera:
    """The camera with this index, stream URL, device path or part of a name; for None, the usual one."""
    # OpenCV's and FFmpeg's own complaints run to many lines, and can quote a URL with its password.
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    if wanted and re.match(r"[a-zA-Z][a-zA-Z0-9+]*://", wanted):
        return Stream(wanted)
    try:
        devices = attached_cameras()
    except NoCameraList:
        if wanted is not None and not re.fullmatch(
            r"\d{1,2}", wanted
        ):  # OpenCV takes hundreds for a back end
            raise
        return Device(int(wanted or 0), UNLISTED, "", ())
    matches = sorted(devices, key=_is_second_choice)[:1] if wanted is None else _matching(devices, wanted)
    if len(matches) == 1:
        return matches[0]
    if wanted is None:
        raise InputError("no camera is attached: plug one in, give a stream's URL, or try 'livemaze demo'")
    raise InputError(_why_not(wanted, matches, devices))


def _is_second_choice(device: Device) -> bool:
    """Whether it is a phone or a program's output, which may well come first in the system's list."""
    if sys.platform == "darwin":
        return not mac_cameras.is_plugged_in(device.path)
    return "virtual" in device.label.casefold()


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
