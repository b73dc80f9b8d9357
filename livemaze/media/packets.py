"""A video file's packets, on one clock even if the file was joined from several recordings."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2  # noqa: F401  Before av, or OpenCV's window hangs.

# isort: split
import av

from livemaze.media.files import blaming, check_input

# A step in a stream's clock that is longer than these starts another recording.
LONGEST_STEP_BACK_S, LONGEST_GAP_S = 0.1, 10


def open_container(path: Path) -> av.container.InputContainer:
    check_input(path)
    with blaming(path, "not a video, or a damaged one", av.FFmpegError):
        return av.open(str(path.absolute()))  # or FFmpeg takes `take:1.mp4` for a protocol


def may_be_joined(container: av.container.InputContainer) -> bool:
    """Whether it is a format, such as MPEG-TS, that has no index and is joined by copying end to end."""
    return av.format.Flags.ts_discont in av.format.Flags(container.format.flags)


def readable_packets(container: av.container.InputContainer) -> Iterator[av.Packet]:
    """Those of the pictures and the sound, as far as the file can be read."""
    clock = _JoinedClock() if may_be_joined(container) else None
    with suppress(av.FFmpegError):
        for packet in container.demux(*container.streams.video, *container.streams.audio):
            if packet.size:
                if clock:
                    clock.restamp(packet)
                yield packet


class _JoinedClock:
    """Lays each recording after the last. All its streams get one shift, so they stay in step."""

    def __init__(self) -> None:
        self._shifts = [0.0]  # seconds, for each recording so far
        self._streams: dict[int, tuple[float, float]] = {}  # each one's shift and latest time
        self._end: float | None = None  # of all that has been read

    def restamp(self, packet: av.Packet) -> None:
        if packet.dts is None or packet.pts is None or not packet.time_base:
            return
        tick = float(packet.time_base)
        stated = packet.dts * tick
        end = stated if self._end is None else self._end
        own_shift, latest = self._streams.get(packet.stream_index, (self._shifts[-1], -math.inf))
        for shift in (own_shift, *reversed(self._shifts)):
            if latest - LONGEST_STEP_BACK_S <= stated + shift <= end + LONGEST_GAP_S:
                break
        else:
            self._shifts.append(shift := end - stated)
        self._streams[packet.stream_index] = shift, stated + shift
        packet.pts, packet.dts = packet.pts + round(shift / tick), packet.dts + round(shift / tick)
        self._end = max(end, (packet.pts + (packet.duration or 0)) * tick)
