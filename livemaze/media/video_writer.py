"""BGR frames out, as an H.264 mp4 that browsers and phones play."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from fractions import Fraction
from functools import cache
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
# The shares of blue and of red in each one's brightness.
LUMA_SHARES = {
    Colorspace.ITU601: (0.114, 0.299),
    Colorspace.ITU709: (0.0722, 0.2126),
    Colorspace.BT2020: (0.0593, 0.2627),
}


class VideoWriter:
    """Writes straight to `file`; see `writing_video`. The first frame sets the size, and others get bars.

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

    @property
    def lost_sound(self) -> bool:
        """Whether some of the source's sound could not be decoded. Ask once it is closed."""
        return bool(self._sound and self._sound.has_losses)

    def write(self, image: np.ndarray, time: float | Fraction) -> None:
        """Add a frame that is shown from `time` seconds on."""
        height, width = image.shape[:2]
        if height % 2 or width % 2:  # players need even sides
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        encoder = self._stream.codec_context
        if self._last_tick < 0:
            self._set_up(encoder, image)
        frame = self._as_yuv(_with_bars(image, encoder.width, encoder.height), MATRICES[encoder.colorspace])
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

    def _as_yuv(self, image: np.ndarray, matrix: Colorspace) -> av.VideoFrame:
        frame = self._converter.reformat(
            av.VideoFrame.from_numpy_buffer(image, "bgr24"),
            format="yuv420p",
            dst_colorspace=matrix,
            dst_color_range=ColorRange.MPEG,
        )
        # FFmpeg's quick conversion rounds down, which turns grey green, and its exact one is 5 times slower.
        half = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        for plane, chroma in zip(
            frame.planes[1:], cv2.split(cv2.transform(half, _to_yuv(matrix)))[1:], strict=True
        ):
            plane.update(np.pad(chroma, ((0, 0), (0, plane.line_size - plane.width))).data)
        return frame

    def _set_up(self, encoder: av.VideoCodecContext, image: np.ndarray) -> None:
        encoder.height, encoder.width = image.shape[:2]
        encoder.pix_fmt, encoder.time_base, encoder.thread_type = "yuv420p", CLOCK, "AUTO"
        encoder.color_range, encoder.colorspace = ColorRange.MPEG, BT601_TAG
        if self._source:
            shown = self._source.appearance
            encoder.color_primaries, encoder.color_trc = shown.primaries, shown.transfer
            encoder.sample_aspect_ratio = shown.pixel_shape
            if shown.matrix in MATRICES:
                encoder.colorspace = shown.matrix


def _with_bars(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """The picture at this size, in its own shape."""
    if image.shape[:2] == (height, width):
        return np.ascontiguousarray(image)
    scale = min(width / image.shape[1], height / image.shape[0])
    inner_height, inner_width = (max(1, round(side * scale)) for side in image.shape[:2])
    inner = cv2.resize(image, (inner_width, inner_height), interpolation=cv2.INTER_AREA)
    top, left = (height - inner_height) // 2, (width - inner_width) // 2
    bottom, right = height - inner_height - top, width - inner_width - left
    return cv2.copyMakeBorder(inner, top, bottom, left, right, cv2.BORDER_CONSTANT)


@cache
def _to_yuv(matrix: Colorspace) -> np.ndarray:
    """For `cv2.transform`: from BGR to the limited range of video."""
    blue, red = LUMA_SHARES[matrix]
    luma = np.array([blue, 1 - blue - red, red])
    rows = [219 * luma, 112 * ((1, 0, 0) - luma) / (1 - blue), 112 * ((0, 0, 1) - luma) / (1 - red)]
    return np.column_stack([np.divide(rows, 255), (16, 128, 128)])


@contextmanager
def writing_video(path: Path, source: VideoReader | None = None, *, force: bool) -> Iterator[VideoWriter]:
    """A video that appears whole or not at all."""
    with (
        safe_write(path, force=force) as draft,
        blaming(path, "cannot be written", av.FFmpegError),
        VideoWriter(draft, source) as writer,
    ):
        yield writer
