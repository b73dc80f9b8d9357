"""One piece of work at a time, beside the frame loop."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

FRAMES_PER_JOB = 2


class Background:
    """A job gives what is then to be done in the frame loop.

    In real time that is done once it is ready. Otherwise it is done a fixed number of frames after the job
    began, ready or not, so that every run is the same.
    """

    def __init__(self, is_realtime: bool) -> None:
        self._is_realtime, self._thread = is_realtime, ThreadPoolExecutor(1, "livemaze-read")
        self._job: Future[Callable[[], None]] | None = None
        self._frames, self._has_failed = 0, False

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[], Callable[[], None]]) -> None:
        self._job, self._frames = self._thread.submit(work), 0

    def tick(self) -> None:
        self._frames += 1
        if self._job and (self._job.done() if self._is_realtime else self._frames >= FRAMES_PER_JOB):
            self.finish()

    def finish(self) -> None:
        job, self._job = self._job, None
        if job and not job.exception():
            job.result()()
        elif job and not self._has_failed:
            self._has_failed = True
            logging.getLogger("livemaze").error(
                "A frame could not be read, and was passed over: %r", job.exception()
            )

    def close(self) -> None:
        self._thread.shutdown()
