"""BGR frames out, as an H.264 mp4 that browsers and phones play."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path
from typing import Self

import cv2  # before av, or OpenCV's window hangs
import numpy as np

# isort: split
import av

CLOCK = Fraction(1, 90_000)  # seconds a tick


class VideoWriter:
    """Writes straight to `file`; see `outputs.safe_write`. The first frame sets the size.

    A `fragmented` file plays even if the program is killed, so it suits a recording.
    """

    def __init__(self, file: Path, *, rate: Fraction | int = 30, fragmented: bool = False) -> None:
        flags = "frag_keyframe+empty_moov+default_base_moof" if fragmented else "faststart"
        options = {"movflags": flags} | (
            {"frag_duration": "1000000", "flush_packets": "1"} if fragmented else {}
        )
        self._container = av.open(str(file.absolute()), "w", format="mp4", options=options)
        self._stream = self._container.add_stream("libx264", rate, {"crf": "20", "preset": "veryfast"})
        self._stream.thread_type = "AUTO"
        self._stream.codec_context.time_base = CLOCK
        self._last_tick = -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def write(self, image: np.ndarray, time: float | Fraction) -> None:
        """Add a frame that is shown from `time` seconds on."""
        height, width = image.shape[:2]
        if height % 2 or width % 2:
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        if self._last_tick < 0:
            self._stream.height, self._stream.width = image.shape[:2]
        frame = av.VideoFrame.from_ndarray(image, "bgr24")
        self._last_tick = max(round(time / CLOCK), self._last_tick + 1)
        frame.pts, frame.time_base = self._last_tick, CLOCK
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._container:
            if self._last_tick >= 0:
                self._container.mux(self._stream.encode())
