"""Video files in, as upright BGR frames with tidy times."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, Self

import cv2  # before av, or OpenCV's window hangs
import numpy as np

# isort: split
import av

from livemaze.errors import InputError
from livemaze.media.files import blaming, check_input

USUAL_RATE = Fraction(30)  # frames a second, for a stream that states none
TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")  # FFmpeg plays a text file as a video of a terminal
MISSING_FRAMES = 2.5  # a stated length may be this many frames out without anything being lost


class Frame(NamedTuple):
    image: np.ndarray  # upright BGR, the caller's to draw on
    number: int  # from 0
    time: Fraction  # seconds from the start of the file, always rising
    decoded: av.VideoFrame  # for its colour tags and its length


class VideoReader:
    """Every frame of a video file that decodes. Afterwards, `damage` says if some did not."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.damage: str | None = None
        self._container = open_container(path)
        films = [
            stream
            for stream in self._container.streams.video
            if stream.codec_context
            and stream.codec_context.name not in TEXT_CODECS
            and not stream.disposition & av.stream.Disposition.attached_pic
        ]
        if (
            not films
            or self._container.format.name.startswith("image2")
            or "_pipe" in self._container.format.name
        ):
            self.close()
            raise InputError(f"{path}: holds no video; for a picture, PDF or matrix use `livemaze solve`")
        self.stream = films[0]
        self.stream.thread_type = "AUTO"
        self.rate = Fraction(self.stream.guessed_rate or self.stream.average_rate or USUAL_RATE)
        self.time_base = Fraction(self.stream.time_base or 1 / self.rate)
        self.origin = Fraction(self._container.start_time or 0, av.time_base)  # seconds
        self.duration = (self._container.duration or 0) / av.time_base  # seconds; 0 if it is not stated
        self._packets_read, self._read_until, self._faults = 0, 0.0, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        time = None
        converter = av.video.reformatter.VideoReformatter()
        for number, (decoded, stamp) in enumerate(self._decode()):
            stated = None if stamp is None else (stamp - round(self.origin / self.time_base)) * self.time_base
            if time is None:
                time = max(stated or Fraction(0), Fraction(0))
            else:
                time = stated if stated is not None and stated > time else time + 1 / self.rate
            image = converter.reformat(decoded, format="bgr24").to_ndarray()
            yield Frame(_upright(image, decoded), number, time, decoded)
        if time is None:
            raise InputError(f"{self.path}: no frame of the video can be decoded")
        self.damage = self._damage(float(time))

    def _decode(self) -> Iterator[tuple[av.VideoFrame, int | None]]:
        """The frames in the order shown, each with its time stamp."""
        # AVI stores no times: the nth frame shown takes the place of the nth packet.
        places: deque[int | None] = deque()
        by_place = self._container.format.name == "avi"
        for packet in self._packets():
            try:
                frames = self.stream.decode(packet)
            except av.FFmpegError:
                self._faults += 1
                continue
            if by_place and packet:
                places.append(packet.dts)
            for frame in frames:
                yield frame, places.popleft() if places else frame.pts

    def _packets(self) -> Iterator[av.Packet | None]:
        """The video's packets as far as the file can be read, then None, which drains the decoder."""
        try:
            for packet in self._container.demux():
                if not packet.size:
                    continue
                if packet.pts is not None and packet.time_base:
                    end = (packet.pts + (packet.duration or 0)) * packet.time_base - self.origin
                    self._read_until = max(self._read_until, float(end))
                if packet.stream is self.stream:
                    self._packets_read += 1
                    self._faults += packet.is_corrupt
                    yield packet
        except av.FFmpegError:
            self._faults += 1
        yield None

    def _damage(self, last_time: float) -> str | None:
        # With threads, FFmpeg ends a short file in silence, so compare with the length that it states.
        stated = max(self.duration, float(self.stream.frames * self.time_base))
        all_read = 0 < self.stream.frames <= self._packets_read
        if not all_read and stated - max(self._read_until, last_time) > MISSING_FRAMES / self.rate:
            return f"the file is cut short at {last_time:.1f} s of {stated:.1f} s"
        return "the file is damaged or cut short" if self._faults else None


def open_container(path: Path) -> av.container.InputContainer:
    check_input(path)
    with blaming(path, "not a video, or a damaged one", av.FFmpegError):
        # Absolute, or FFmpeg takes `take:1.mp4` for a protocol.
        return av.open(str(path.absolute()))


def _upright(image: np.ndarray, decoded: av.VideoFrame) -> np.ndarray:
    """A copy of the frame, turned and mirrored as a player shows it."""
    matrix = decoded.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return np.ascontiguousarray(image) if decoded.format.name != "bgr24" else image.copy()
    (x_to_x, x_to_y, _), (y_to_x, y_to_y, _), _ = (
        np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
    )
    if abs(x_to_y) > abs(x_to_x):
        image, x_to_x, y_to_y = cv2.transpose(image), y_to_x, x_to_y
    if x_to_x < 0 or y_to_y < 0:
        return cv2.flip(image, -1 if x_to_x < 0 and y_to_y < 0 else int(x_to_x < 0))
    return image.copy()
