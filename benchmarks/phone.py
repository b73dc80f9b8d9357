"""`livemaze phone` on loopback: its page in Chromium at 720p, several clients at once, and its memory."""

import asyncio
import itertools
import os
import subprocess
import time

import numpy as np

from benchmarks import footage
from benchmarks.memory import GROWTH_GOAL_MB
from benchmarks.results import Row, Settings, amount
from benchmarks.tracking import scripted
from livemaze.phone.limits import MOST_PICTURES_A_SECOND
from simulation.clips import FPS
from tests.phone.browser import CHROMIUM, PHONE_SIDEWAYS, WATCH_SOCKET, chromium, new_page
from tests.phone.client import connected, phone_command
from tests.phone.footage import Shot, jpeg

FIRST_ROUTE_GOAL_S, RECORDS_GOAL, CLIENTS = 1, 20, 4
RUNS = 3
FRAMES_A_VISIT = 1000  # the memory's client leaves and comes back, as phones do
FRAMES_A_SAMPLE = 25
LEAST_SOLVED = 0.5  # share of frames; each sheet takes a few to read
ROUTE_SHOWN_MS = """() => document.querySelector("#status").textContent.startsWith("Solved")
    && !document.querySelector("#picture").hidden && performance.now()"""


def rows(settings: Settings):
    """the phone's page in Chromium, four clients at once, and memory over 10,000 frames"""
    steady, swap = scripted(settings, "steady"), scripted(settings, "swap")
    jpegs = jpegs_of(settings, steady)
    if CHROMIUM:
        clip = settings.scratch / "camera.mjpeg"
        clip.write_bytes(b"".join(jpegs + jpegs[::-1]))
        runs = [page_figures(clip, settings.sized(10, 1)) for _ in range(settings.sized(RUNS, 1))]
        first_route_s, records = np.median(runs, axis=0)
        yield amount("first route after opening the page, s", first_route_s, FIRST_ROUTE_GOAL_S)
        yield Row(
            "records a second", f"{records:9.1f}  (goal: at least {RECORDS_GOAL})", records >= RECORDS_GOAL
        )
    else:
        yield Row("the page", "not measured: it needs Chromium", met=False)

    with phone_command() as program:
        right, records = asyncio.run(crowd(program.link, steady, jpegs))
    yield Row("clients at once that end with the right route", f"{right:9} of {CLIENTS}", right == CLIENTS)
    yield amount("records a second for the slowest of them", records)

    count = settings.sized(10_000, 150)
    with phone_command() as program:
        sizes_mb, solved = asyncio.run(server_sizes(program, jpegs_of(settings, swap), count))
    yield Row("frames with a route", f"{solved:9} of {count}", solved >= LEAST_SOLVED * count)
    # One sample says little: the size swings with each reading, and steps up when the first phone leaves.
    fifths_mb = [np.median(fifth) for fifth in np.array_split(sizes_mb, 5)]
    yield Row("server's median size in each fifth, MB", " ".join(f"{size:.0f}" for size in fifths_mb))
    yield amount("its growth from the second to the last, MB", fifths_mb[-1] - fifths_mb[1], GROWTH_GOAL_MB)
    yield amount("load average at the end", os.getloadavg()[0])


def jpegs_of(settings: Settings, clip) -> list[bytes]:
    return [jpeg(frame) for frame in footage.frames_of(footage.film(settings, clip))]


def page_figures(clip, seconds: float) -> tuple[float, float]:
    """With a new server and a new browser: seconds to the first route, and records a second after it."""
    with phone_command() as program, chromium(clip) as browser:
        page = new_page(browser, PHONE_SIDEWAYS, pixel_ratio=1)  # with no GPU, painting is the processor's
        page.add_init_script(WATCH_SOCKET)
        page.goto(program.link)
        shown_ms = page.wait_for_function(ROUTE_SHOWN_MS).json_value()
        page.wait_for_timeout(1000 * seconds)
        assert page.evaluate("document.querySelector('#picture').height") == 720
        times_ms = [at for way, at in page.evaluate("traffic") if way == "<" and at > shown_ms]
    return shown_ms / 1000, 1000 * (len(times_ms) - 1) / (times_ms[-1] - times_ms[0])


async def stream(link: str, jpegs, rate: float):
    """Each frame's answer, at no more than `rate` a second."""
    async with connected(link) as client:
        for frame in jpegs:
            answer, _ = await asyncio.gather(client.ask(frame), asyncio.sleep(1 / rate))
            yield answer


async def crowd(link: str, clip, jpegs: list[bytes]) -> tuple[int, float]:
    """How many clients end with the right route, and the slowest one's records a second."""

    async def last_answer():
        return [answer async for answer in stream(link, jpegs, FPS)][-1]

    began, last_s = time.monotonic(), (len(jpegs) - 1) / FPS
    answers = await asyncio.gather(*(last_answer() for _ in range(CLIENTS)))
    rate = len(jpegs) / (time.monotonic() - began)
    last = Shot(None, clip.sheet(last_s), clip.view(last_s))
    return sum(last.verdict(answer) == "right" for answer in answers), rate


async def server_sizes(program, jpegs: list[bytes], count: int) -> tuple[list[float], int]:
    """The server's megabytes as the frames go by, and the frames that had a route."""
    frames, seen, solved, sizes_mb = itertools.cycle(jpegs + jpegs[::-1]), 0, 0, []
    ask_size = ["ps", "-o", "rss=", "-p", str(program.process.pid)]
    while seen < count:
        visit = itertools.islice(frames, min(FRAMES_A_VISIT, count - seen))
        async for answer in stream(program.link, visit, 0.95 * MOST_PICTURES_A_SECOND):
            seen += 1
            solved += any(maze["status"] == "solved" for maze in answer["mazes"])
            if seen % FRAMES_A_SAMPLE == 0:
                sizes_mb.append(int(subprocess.check_output(ask_size)) * 1024 / 1e6)
    return sizes_mb, solved
