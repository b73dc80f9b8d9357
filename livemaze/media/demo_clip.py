"""The bundled clip, standing in for a camera."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from livemaze.media.camera_feed import Captured
from livemaze.media.video_reader import VideoReader

CLIP = Path(__file__).parent.parent / "assets" / "demo.mp4"


class DemoFeed:
    """Every frame of the clip, and all over again for as long as `again` says so at its end."""

    name = "demo"
    trouble: str | None = None
    keeps_time = False

    def __init__(self, again: Callable[[], bool]) -> None:
        self._again = again

    def __iter__(self) -> Iterator[Captured]:
        began = 0.0
        while True:
            with VideoReader(CLIP) as clip:
                for frame in clip:
                    yield Captured(frame.image, began + float(frame.time))
            if not self._again():
                return
            began += clip.duration
