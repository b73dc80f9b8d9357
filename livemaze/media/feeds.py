"""Frames for the live loop: from a camera, read on a thread so that no lag builds up, or from a clip."""

from __future__ import annotations

import atexit
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, Protocol, Self

import numpy as np

from livemaze.errors import InputError
from livemaze.media.camera import Camera

DEMO_CLIP = Path(__file__).parent.parent / "assets" / "demo.mp4"
RETRY_S = 0.25
PATIENCE_S = 0.1  # how long the caller waits for a frame before it is given a turn without one
STALLED_S = 1.5  # a camera that is silent for this long counts as lost
PARTING_S = 0.5  # for the thread to finish its frame; a silent stream holds it until the timeout


class Captured(NamedTuple):
    image: np.ndarray  # BGR, the caller's to keep
    time: float  # seconds since the first frame, by the clock: streams misreport their rate


class Feed(Protocol):
    """Frames, or None while there is none, with `trouble` saying why."""

    name: str
    trouble: str | None
    keeps_time: bool  # as a camera does; a file gives its frames as fast as they are asked for

    def __iter__(self) -> Iterator[Captured | None]: ...


class CameraFeed:
    """Always the newest frame, each at most once. A camera that is lost is retried until it is back.

    with CameraFeed(find_camera("0"), say=print) as feed:
        for frame in feed:  # None every tenth of a second while there is no frame; see `feed.trouble`
    """

    keeps_time = True

    def __init__(self, camera: Camera, say: Callable[[str], None]) -> None:
        self.name = camera.name
        self.trouble: str | None = f"Connecting to {camera.name}"  # why no frames are coming
        self._camera, self._say = camera, say
        self._news = threading.Condition()
        self._newest: Captured | Exception | None = None
        self._first_at: float | None = None
        self._dropped = False
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def __enter__(self) -> Self:
        self._camera.ask_permission(self._say)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(PARTING_S)
        if self.is_reading:  # coming out of OpenCV while Python shuts down would abort the process
            atexit.register(self._thread.join)

    @property
    def is_reading(self) -> bool:
        return self._thread.is_alive()

    def __iter__(self) -> Iterator[Captured | None]:
        """Raises InputError if the camera never gives a first frame."""
        lost, last_at = False, None
        while True:
            frame = self._take()
            if frame:
                if lost:
                    self._say(f"Reconnected to {self._camera.name}")
                lost, last_at, self.trouble = False, time.monotonic(), None
            elif last_at and not lost and (self._dropped or time.monotonic() - last_at > STALLED_S):
                lost, self.trouble = True, f"Lost {self._camera.name}; trying again until it is back"
                self._say(self.trouble)
            yield frame

    def _take(self) -> Captured | None:
        with self._news:
            self._news.wait_for(lambda: self._newest is not None, PATIENCE_S)
            newest, self._newest = self._newest, None
        if isinstance(newest, Exception):
            raise newest
        return newest

    def _hand_over(self, newest: Captured | Exception) -> None:
        with self._news:
            self._newest = newest
            self._news.notify()

    def _run(self) -> None:
        try:
            self._read_until_lost()
            if self._first_at is None:
                raise InputError(f"no picture from {self._camera.name}: {self._camera.advice}")
            while not self._stopping.wait(RETRY_S):
                self._read_until_lost()
        except Exception as error:  # raised again in the caller
            self._hand_over(error)

    def _read_until_lost(self) -> None:
        with closing(self._camera.frames()) as images:
            for image in images:
                if self._stopping.is_set():
                    break
                if image is not None:
                    now = time.monotonic()
                    self._first_at, self._dropped = self._first_at or now, False
                    self._hand_over(Captured(image, now - self._first_at))
        self._dropped = True


class DemoFeed:
    """Every frame of the clip, and all over again for as long as `again` says so at its end."""

    name = "demo"
    trouble: str | None = None
    keeps_time = False

    def __init__(self, again: Callable[[], bool]) -> None:
        self._again = again

    def __iter__(self) -> Iterator[Captured]:
        from livemaze.media.video_reader import VideoReader  # on macOS, av beside a camera prints warnings

        began = 0.0
        while True:
            with VideoReader(DEMO_CLIP) as clip:
                for frame in clip:
                    yield Captured(frame.image, began + float(frame.time))
            if not self._again():
                return
            began += clip.duration
