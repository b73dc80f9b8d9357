"""Time the live loop on a 720p MJPEG stream from loopback, and its window: python -m benchmarks.stream"""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np

from tests.window.desktop import can_make_desktop, open_desktop
from tests.window.footage import two_sheets
from tests.window.mjpeg import FPS, MjpegServer, jpeg
from tests.window.running import running

RUNS = 3
WARM_FRAMES, TIMED_FRAMES = 45, 150
STAMP_BITS, STAMP_PX = 6, 16
FRAME_MS = 1000 / FPS


class Row(NamedTuple):
    what: str
    figure: float
    goal: float  # at most


def rows():
    """Each figure with its goal. Those of the window need Xvfb and xdotool, and are left out without them."""
    first_route, swap, comeback = np.median([stream_seconds() for _ in range(RUNS)], axis=0)
    yield Row("stream: first route after connecting, s", first_route, 2)
    yield Row("stream: route of a swapped sheet, s", swap, 0.3)
    yield Row("stream: route after the server is back, s", comeback, 2)
    if can_make_desktop():
        # A process keeps the first screen that it opens a window on, so this one gets its own.
        with open_desktop() as desktop, ProcessPoolExecutor(1, get_context("spawn")) as process:
            delays, costs = process.submit(window_milliseconds, desktop.display).result()
        yield Row("window: capture to display, median, ms", np.median(delays), FRAME_MS)
        yield Row("window: capture to display, 95th percentile, ms", np.percentile(delays, 95), 2 * FRAME_MS)
        yield Row("window: its own processor time for a frame, ms", np.mean(costs), FRAME_MS / 4)


def stream_seconds():
    """Through the real command, from the server's act to the right route arriving in the pipe."""
    first, second = two_sheets()
    with MjpegServer(first.jpegs) as server, running("live", server.url, "--json") as program:
        first_route = program.next_record(first.is_solved_in)["read_at"] - server.connected_at[0]
        time.sleep(1)
        server.jpegs, swapped_at = second.jpegs, time.monotonic()
        swap = program.next_record(second.is_solved_in)["read_at"] - swapped_at
        server.stop()
        time.sleep(1)
        server.start()
        back_at = time.monotonic()
        return first_route, swap, program.next_record(second.is_solved_in)["read_at"] - back_at


def window_milliseconds(display):
    """For each frame: from the server sending it until it is painted, and what the painting cost."""
    os.environ["DISPLAY"] = display
    from livemaze import LiveSolver
    from livemaze.media.camera import find_camera
    from livemaze.media.feeds import CameraFeed
    from livemaze.workflows.settings import Settings
    from livemaze.workflows.viewing import open_viewer

    jpegs = [jpeg(stamped(two_sheets()[0].picture, number)) for number in range(2**STAMP_BITS)]
    solver, delays, costs = LiveSolver(), [], []
    with (
        MjpegServer(jpegs) as server,
        CameraFeed(find_camera(server.url), print) as feed,
        open_viewer("benchmark", solver, Settings(), print) as viewer,
    ):
        for frame in islice(filter(None, feed), WARM_FRAMES + TIMED_FRAMES):
            mazes = solver.update(frame.image)
            began = time.thread_time()
            viewer.show(frame.image, mazes)
            painted_at, cost, number = time.monotonic(), time.thread_time() - began, stamp_of(frame.image)
            delays.append(painted_at - next(at for at, index in reversed(server.sent) if index == number))
            costs.append(cost)
    return 1000 * np.array([delays, costs])[:, WARM_FRAMES:]


def stamped(picture, number):
    """A copy with the number in its top left corner, as black and white squares."""
    picture, bits = picture.copy(), number >> np.arange(STAMP_BITS) & 1
    picture[:STAMP_PX, : STAMP_BITS * STAMP_PX] = 255 * bits.repeat(STAMP_PX)[:, None]
    return picture


def stamp_of(picture):
    bits = picture[STAMP_PX // 2, STAMP_PX // 2 : STAMP_BITS * STAMP_PX : STAMP_PX, 1] > 127
    return bits @ (1 << np.arange(STAMP_BITS))


def main():
    missed = False
    for what, figure, goal in rows():
        print(f"{what:50}{figure:7.2f} (goal {goal:.2f})")
        missed |= figure > goal
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
