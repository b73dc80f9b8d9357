"""Whether the live loop's memory grows while mazes come and go."""

import itertools
import multiprocessing
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor

import livemaze
from benchmarks import footage
from benchmarks.results import Row, Settings, amount
from benchmarks.tracking import scripted

CLIPS = ("return", "swap", "decoy", "round", "hand", "room")  # 900 frames, so all are met while warming up
GROWTH_GOAL_MB = 10
LEAST_SOLVED = 0.4  # share of frames; two of the clips have no maze


def rows(settings: Settings):
    """growth over 20,000 frames with mazes coming and going"""
    files = [footage.film(settings, scripted(settings, name)) for name in CLIPS]
    count, warm_up = settings.sized((20_000, 1000), (150, 50))
    # A fresh process has no freed memory in which a leak could hide.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        growth, solved = pool.submit(watch, files, count, warm_up).result()
    yield Row("frames with a route", f"{solved:9} of {count}", solved >= LEAST_SOLVED * count)
    yield amount(f"growth after frame {warm_up}, MB", growth, GROWTH_GOAL_MB)


def watch(files, count: int, warm_up: int) -> tuple[float, int]:
    """Megabytes gained after the warm-up, and the frames that had a route."""
    frames = (frame for file in itertools.cycle(files) for frame in footage.frames_of(file))
    solver, solved, sizes = livemaze.LiveSolver(), 0, []
    for number, frame in enumerate(itertools.islice(frames, count), 1):
        mazes = solver.update(frame)
        livemaze.draw(frame, mazes)
        solved += any(maze.status == "solved" for maze in mazes)
        if number in (warm_up, count):
            sizes.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])))
    return (sizes[1] - sizes[0]) * 1024 / 1e6, solved
