"""Video files in, as upright BGR frames with tidy times."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, Self

import cv2  # before av, or OpenCV's window hangs
import numpy as np

# isort: split
import av
from av.video.reformatter import VideoReformatter

from livemaze.errors import InputError
from livemaze.media.files import blaming
from livemaze.media.interlacing import Stamped, progressive
from livemaze.media.packets import may_be_joined, open_container, readable_packets

USUAL_RATE = Fraction(30)  # frames a second, for a stream that states none
HIGHEST_RATE = 240  # frames a second; above it, a stream is stating the ticks of its clock
TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")  # FFmpeg plays a text file as a video of a terminal
SLACK_FRAMES = 1.5  # a stated length may be this far out without anything being lost
UNTAGGED = 2
TS_PACKET_BYTES = (188, 192, 204)  # plain, a camcorder's, and with error correction
STILL_BRANDS = ("heic", "heix", "mif1", "avif")  # photos that FFmpeg opens as an mp4


class Frame(NamedTuple):
    image: np.ndarray  # upright BGR, the caller's to draw on
    number: int  # from 0
    time: Fraction  # seconds from the start of the file, always rising


class Appearance(NamedTuple):
    """How a player shows the stored pixels. The colour tags are FFmpeg's numbers."""

    matrix: int = UNTAGGED
    primaries: int = UNTAGGED
    transfer: int = UNTAGGED
    pixel_shape: Fraction = Fraction(1)  # width over height, once upright
    transposed: bool = False
    flips_xy: tuple[bool, bool] = (False, False)  # after any transposing


class VideoReader:
    """Every frame of a video file that decodes. The first sets `appearance`; after the last, see `damage`."""

    def __init__(self, path: Path) -> None:
        self.path, self.appearance = path, Appearance()
        self.damage: str | None = None
        self._container = open_container(path)
        stream = None if _is_pdf(path) else _film_stream(self._container)
        if stream is None:
            self.close()
            raise InputError(f"{path}: holds no video")
        self._stream, stream.codec_context.thread_type = stream, "AUTO"
        rate = _ratio(stream.guessed_rate or stream.average_rate, USUAL_RATE)
        self.rate = rate if rate <= HIGHEST_RATE else USUAL_RATE
        self.origin = Fraction(max(self._container.start_time or 0, 0), av.time_base)  # seconds
        self._tick = _ratio(stream.time_base, 1 / self.rate)
        # In seconds, or 0 if it is not stated. Only its count of frames tells how long a cut AVI was.
        self.duration = max((self._container.duration or 0) / av.time_base, float(stream.frames * self._tick))
        self._is_taken_over = False  # by another stream of pictures
        self._packets_read, self._read_until, self._has_faults = 0, 0.0, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        converter, first_stamp, time = VideoReformatter(), round(self.origin / self._tick), None
        # A file that may be joined states only how it begins.
        field_order = 0 if may_be_joined(self._container) else self._stream.codec_context.field_order
        for number, (decoded, stamp) in enumerate(progressive(self._decode(), field_order)):
            stated = max((stamp or 0) - first_stamp, 0) * self._tick
            if time is None:
                self.appearance = _appearance_of(decoded, self._stream)
            time = stated if time is None or stated > time else time + 1 / self.rate
            with blaming(self.path, "the video cannot be read", av.FFmpegError):
                image = converter.reformat(decoded, format="bgr24").to_ndarray()
            # A frame that needed no converting is still the decoder's.
            yield Frame(
                _upright(image.copy() if decoded.format.name == "bgr24" else image, self.appearance),
                number,
                time,
            )
        if time is None:
            raise InputError(f"{self.path}: no frame of the video can be decoded")
        self.damage = self._damage(float(time))

    def _decode(self) -> Iterator[Stamped]:
        """The frames in the order shown, each with its time stamp."""
        # AVI stores no times: the nth frame shown takes the place of the nth packet.
        places: deque[int | None] = deque()
        by_place = self._container.format.name == "avi"
        for packet in self._packets():
            try:
                frames = self._stream.decode(packet)
            except av.FFmpegError:
                self._has_faults = True
                continue
            if by_place and packet:
                places.append(packet.dts)
            for frame in frames:
                self._has_faults |= frame.is_corrupt
                yield frame, places.popleft() if places else frame.pts

    def _packets(self) -> Iterator[av.Packet | None]:
        """The video's packets, then None, which drains the decoder."""
        # MPEG-TS calls the packet at a join corrupt. The decoders know better, but HEVC's says nothing.
        left_to_decoder = may_be_joined(self._container) and self._stream.codec_context.name != "hevc"
        held, films, strangers_in_a_row = None, {film.index for film in self._container.streams.video}, 0
        for packet in readable_packets(self._container):
            if packet.pts is not None and packet.time_base:
                end = (packet.pts + (packet.duration or 0)) * packet.time_base
                self._read_until = max(self._read_until, float(end))
            if packet.stream_index != self._stream.index:
                strangers_in_a_row += packet.stream_index in films
                self._is_taken_over |= strangers_in_a_row >= self.rate
            else:
                strangers_in_a_row = 0
                self._packets_read += 1
                self._has_faults |= packet.is_corrupt and not left_to_decoder
                yield from [held] if held else []
                held = packet
        # Half a packet at the end would stop the draining, and cost the whole frames that are still waiting.
        if held and not (held.is_corrupt and self._stream.codec_context.has_b_frames):
            yield held
        yield None

    def _damage(self, last_time: float) -> str | None:
        # FFmpeg ends a short file in silence, so compare with the length that it states.
        # A format that may be joined states none, and FFmpeg's estimate is no guide.
        all_read = 0 < self._stream.frames <= self._packets_read or may_be_joined(self._container)
        if not all_read and self.duration - max(self._read_until, last_time) > SLACK_FRAMES / self.rate:
            return f"the file is cut short at {last_time:.1f} s of {self.duration:.1f} s"
        if may_be_joined(self._container) and self._is_taken_over:
            return f"from {last_time:.1f} s on it holds another recording, which must be solved by itself"
        is_ts = self._container.format.name == "mpegts"
        if is_ts and all((self._container.size or 0) % packet for packet in TS_PACKET_BYTES):
            return f"the file is cut short at {last_time:.1f} s"
        return "the file is damaged or cut short" if self._has_faults else None


def _is_pdf(path: Path) -> bool:
    """FFmpeg plays the JPEGs in a scanned one as a video."""
    with path.open("rb") as file:
        return file.read(4) == b"%PDF"


def _film_stream(container: av.container.InputContainer) -> av.VideoStream | None:
    """The first stream of moving pictures, as against a photo, an album's cover or text."""
    if container.format.name.startswith("image2") or container.format.name.endswith("_pipe"):
        return None
    if container.metadata.get("major_brand") in STILL_BRANDS:
        return None
    for stream in container.streams.video:
        is_cover = stream.disposition & av.stream.Disposition.attached_pic
        if stream.codec_context and stream.codec_context.name not in TEXT_CODECS and not is_cover:
            return stream
    return None


def _ratio(stated: Any, usual: Fraction) -> Fraction:
    return Fraction(stated.numerator, stated.denominator) if stated else usual


def _appearance_of(decoded: av.VideoFrame, stream: av.VideoStream) -> Appearance:
    x_to_x, x_to_y, y_to_x, y_to_y = 1, 0, 0, 1
    if display := decoded.side_data.get("DISPLAYMATRIX"):  # unlike `rotation`, it tells of mirroring too
        x_to_x, x_to_y, _, y_to_x, y_to_y = np.frombuffer(bytes(display), np.int32)[:5].tolist()
    transposed, pixel_shape = abs(x_to_y) > abs(x_to_x), _ratio(stream.sample_aspect_ratio, Fraction(1))
    return Appearance(
        decoded.colorspace,
        decoded.color_primaries,
        decoded.color_trc,
        1 / pixel_shape if transposed else pixel_shape,
        transposed,
        (y_to_x < 0, x_to_y < 0) if transposed else (x_to_x < 0, y_to_y < 0),
    )


def _upright(image: np.ndarray, appearance: Appearance) -> np.ndarray:
    if appearance.transposed:
        image = cv2.transpose(image)
    if any(appearance.flips_xy):
        image = cv2.flip(image, -1 if all(appearance.flips_xy) else int(appearance.flips_xy[0]))
    return np.ascontiguousarray(image)
