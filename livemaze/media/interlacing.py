"""Interlaced frames, as from a camcorder or a television, made progressive."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby

import cv2  # noqa: F401  Before av, or OpenCV's window hangs.

# isort: split
import av
from av.filter import Graph

Stamped = tuple[av.VideoFrame, int | None]  # with its time stamp

PARITIES = {2: "tff", 3: "bff", 4: "tff", 5: "bff"}  # which field is first, for FFmpeg's interlaced orders


def progressive(frames: Iterable[Stamped], field_order: int) -> Iterator[Stamped]:
    """One frame for each. Some codecs mark no frame as interlaced, and leave that to `field_order`."""

    def layout(stamped: Stamped) -> tuple[str | None, int, int, str]:
        frame = stamped[0]
        parity = "auto" if frame.interlaced_frame else PARITIES.get(field_order)
        return parity, frame.width, frame.height, frame.format.name

    for (parity, *_), run in groupby(frames, layout):
        if parity:
            yield from _deinterlaced(run, parity)
        else:
            yield from run


def _deinterlaced(run: Iterator[Stamped], parity: str) -> Iterator[Stamped]:
    first, graph = next(run), Graph()
    graph.link_nodes(
        graph.add_buffer(first[0], time_base=Fraction(1)),
        graph.add("bwdif", mode="send_frame", parity=parity),
        graph.add("buffersink"),
    ).configure()
    stamps: deque[int | None] = deque()  # the filter is a frame behind, and keeps time by another clock
    for frame, stamp in chain([first], run, [(None, None)]):
        stamps.append(stamp)
        graph.vpush(frame)
        with suppress(BlockingIOError, EOFError):
            while True:
                yield graph.vpull(), stamps.popleft()
