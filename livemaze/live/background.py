"""Work beside the frame loop. It is timed in the network's pixels, so every run is the same."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor
from queue import SimpleQueue
from typing import Any

from livemaze.vision.segment import on_segment

PIXELS_PER_FRAME = 72_000  # that one core gets through between two frames of a camera, with time to spare
GEOMETRY_PIXELS = 15_000  # what the work round one run of the network costs, in those
LONGEST_WAIT = 8  # frames


class BackgroundRead:
    def __init__(self, thread: Executor, work: Callable[[], Any], then: Callable[..., None]) -> None:
        """`then` is an unbound method: a job that held its solver would keep it, and its thread, alive."""
        self.then, self.runs, self.pixels, self._frames = then, 0, 0, 0
        self._sizes: SimpleQueue[int] = SimpleQueue()  # of each run as it begins, and 0 at the end
        self.future = thread.submit(self._metered, work)

    def tick(self) -> None:
        self._frames += 1

    def is_due(self, wait: bool) -> bool:
        """Whether it is done. Unless told to `wait`, it waits only for as much as has had its time."""
        is_late = wait or self._frames >= LONGEST_WAIT
        while is_late or self.pixels < self._frames * PIXELS_PER_FRAME:
            if not (pixels := self._sizes.get()):
                return True
            self.runs, self.pixels = self.runs + 1, self.pixels + pixels + GEOMETRY_PIXELS
        return False

    def _metered(self, work: Callable[[], Any]) -> Any:
        on_segment.set(self._sizes.put)
        try:
            return work()
        finally:
            self._sizes.put(0)
