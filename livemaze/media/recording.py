"""Recording what is shown, beside the work, into a file that plays however the run ends."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Full, Queue
from typing import Self

import numpy as np

from livemaze.media.files import blaming
from livemaze.media.video_writer import VideoWriter

# isort: split
from av import FFmpegError  # after cv2, which the writer loads

FRAMES_AHEAD = 8  # of the encoder


class Recording:
    """Written in place, a second at a time, and not begun until the first picture comes.

    A picture that the encoder has no room for is left out, and the others keep their times.
    A failure is raised by the next `write`; or, if the run `must_go_on`, said at once and raised on leaving.
    """

    def __init__(
        self, path: Path, say: Callable[[str], None], *, force: bool = False, must_go_on: bool = False
    ) -> None:
        self._path, self._say, self._force, self._must_go_on = path, say, force, must_go_on
        self._pictures: Queue[tuple[np.ndarray, float] | None] = Queue(FRAMES_AHEAD)
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="recording", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._pictures.put(None)
        self._thread.join()
        if self._error:
            raise self._error

    def write(self, picture: np.ndarray, time: float) -> None:
        """Hand over a picture that was shown at `time`, in seconds on any steady clock."""
        if self._error and not self._must_go_on:
            raise self._error
        with suppress(Full):
            self._pictures.put_nowait((picture, time))

    def _run(self) -> None:
        pictures = iter(self._pictures.get, None)
        try:
            with blaming(self._path, "cannot be written", FFmpegError):
                if first := next(pictures, None):
                    self._path.touch(exist_ok=self._force)  # another run may have begun since the check
                    with VideoWriter(self._path, fragmented=True) as writer:
                        writer.write(first[0], 0)
                        self._say(f"Recording to {self._path}")
                        for picture, time in pictures:
                            writer.write(picture, time - first[1])
        except Exception as error:  # raised again in the caller, who must not be left waiting for room
            self._error = error
            if self._must_go_on:
                self._say(f"{error}. The recording ends here, and the records go on")
            for _ in pictures:
                pass
