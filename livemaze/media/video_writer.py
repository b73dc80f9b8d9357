"""BGR frames out, as an H.264 mp4 that browsers and phones play."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Self

import cv2  # before av, or OpenCV's window hangs
import numpy as np

# isort: split
import av
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from livemaze.media.files import blaming
from livemaze.media.outputs import safe_write
from livemaze.media.soundtrack import Soundtrack
from livemaze.media.video_reader import USUAL_RATE, VideoReader

CLOCK = Fraction(1, 90_000)  # seconds a tick
ENCODER_OPTIONS = {"crf": "20", "preset": "veryfast"}
WHOLE_FILE = {"movflags": "faststart"}
FRAGMENTS = {"movflags": "empty_moov+default_base_moof", "frag_duration": "1000000", "flush_packets": "1"}

# The colour matrices that are kept, by FFmpeg's tag. An untagged video (2) is read as BT.601 and stays
# untagged, so a player makes the same guess for both files.
BT601_TAG = 6
MATRICES = {1: Colorspace.ITU709, 2: Colorspace.ITU601, BT601_TAG: Colorspace.ITU601, 9: Colorspace.BT2020}


class VideoWriter:
    """Writes straight to `file`; see `writing_video`. The first frame sets the size.

    The rate, the sound, the colour tags and the shape of the pixels come from `source`, if there is one.
    A `fragmented` file plays even if the program is killed, so it suits a recording.
    """

    def __init__(
        self,
        file: Path,
        source: VideoReader | None = None,
        *,
        rate: Fraction | int = USUAL_RATE,
        fragmented: bool = False,
    ) -> None:
        self._source, self._converter, self._last_tick = source, VideoReformatter(), -1
        rate = source.rate if source else rate
        self._frame_ticks = round(1 / (rate * CLOCK))
        with ExitStack() as opened:
            options = FRAGMENTS if fragmented else WHOLE_FILE
            self._container = opened.enter_context(av.open(str(file.absolute()), "w", "mp4", options=options))
            self._stream = self._container.add_stream("libx264", rate, ENCODER_OPTIONS)
            self._sound = source and opened.enter_context(closing(Soundtrack(source, self._container)))
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, fault: type[BaseException] | None, *_: object) -> None:
        # After one error, such as a full disk, finishing the file only raises another.
        with suppress(av.FFmpegError, RuntimeError) if fault else ExitStack():
            self.close()

    def write(self, image: np.ndarray, time: float | Fraction) -> None:
        """Add a frame that is shown from `time` seconds on."""
        height, width = image.shape[:2]
        if height % 2 or width % 2:  # players need even sides
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        encoder = self._stream.codec_context
        if self._last_tick < 0:
            self._set_up(encoder, image)
        frame = self._converter.reformat(
            av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(image), "bgr24"),
            encoder.width,
            encoder.height,
            "yuv420p",
            dst_colorspace=MATRICES[encoder.colorspace],
            dst_color_range=ColorRange.MPEG,
        )
        self._last_tick = max(round(time / CLOCK), self._last_tick + 1)
        frame.pts, frame.time_base, frame.duration = self._last_tick, CLOCK, self._frame_ticks
        self._container.mux(self._stream.encode(frame))
        if self._sound:
            self._sound.copy_until(float(time))

    def close(self) -> None:
        with self._opened:
            if self._last_tick >= 0:
                self._container.mux(self._stream.encode())
                if self._sound:
                    self._sound.finish()

    def _set_up(self, encoder: av.VideoCodecContext, image: np.ndarray) -> None:
        encoder.height, encoder.width = image.shape[:2]
        encoder.pix_fmt, encoder.time_base, encoder.thread_type = "yuv420p", CLOCK, "AUTO"
        encoder.color_range, encoder.colorspace = ColorRange.MPEG, BT601_TAG
        if self._source:
            look = self._source.look
            encoder.color_primaries, encoder.color_trc = look.primaries, look.transfer
            encoder.sample_aspect_ratio = look.pixel_shape
            if look.matrix in MATRICES:
                encoder.colorspace = look.matrix


@contextmanager
def writing_video(path: Path, source: VideoReader | None = None, *, force: bool) -> Iterator[VideoWriter]:
    """A video that appears whole or not at all."""
    with (
        safe_write(path, force=force) as draft,
        blaming(path, "cannot be written", av.FFmpegError),
        VideoWriter(draft, source) as writer,
    ):
        yield writer
