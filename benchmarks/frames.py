"""Processor time for a frame of the live loop, on one thread, against the textbook method."""

import time
from contextlib import contextmanager

import cv2
import numpy as np

import livemaze
from benchmarks import footage
from benchmarks.results import Settings, ratio
from benchmarks.tracking import scripted
from benchmarks.yardsticks import textbook
from simulation.clips import FPS, IDLE_CLIPS

GOALS = {  # clip: the clip that the textbook is timed on, and the greatest ratio for a mean frame
    "steady": ("steady", 1 / 3),
    "full-hd": ("full-hd", 1 / 3),
    "wave": ("steady", 2 / 5),
    "hand": ("steady", 2 / 5),
    "round": ("steady", 2 / 5),
    "dense": ("full-hd", 2 / 3),
    "decoy": ("steady", 2 / 3),
    "room": ("steady", 2 / 3),
    "unreadable": ("steady", 1),
}
MEDIAN_GOAL, DELAY_GOAL = 1 / 6, 1.5
LEAST_SOLVED = 0.9  # share of frames; below it a time means nothing


def rows(settings: Settings):
    """mean and median frame and longest delay of the live loop, against the textbook method"""
    for name, (yardstick, most) in GOALS.items():
        files = [footage.film(settings, scripted(settings, clip)) for clip in (name, yardstick)]
        ours, theirs = [], []
        for _ in range(settings.sized(3, 1)):
            ours.append(live_costs(files[0], must_solve=name not in ("decoy", *IDLE_CLIPS)))
            costs = frame_costs(files[1], lambda frame: textbook.draw(frame, textbook.solve(frame)))
            theirs.append(np.percentile(costs, 90))  # a frame that it solves; it gives up early on others
        best = np.min(ours, axis=0)
        yield ratio(f"{name}: mean frame, ms", best.mean(), min(theirs), most)
        if name == yardstick:
            yield ratio(f"{name}: median frame, ms", np.median(best), min(theirs), MEDIAN_GOAL)
        if name in (yardstick, *IDLE_CLIPS):
            longest = np.min([delays(files[0]) for _ in range(settings.sized(3, 1))], axis=0).max()
            yield ratio(f"{name}: longest delay, ms", longest, min(theirs), DELAY_GOAL)


def delays(file) -> np.ndarray:
    """Milliseconds by the clock for which each frame is held up, when frames come at a camera's pace."""
    waits = []
    with livemaze.LiveSolver() as solver, _one_thread():
        for frame in list(footage.frames_of(file)):
            start = time.perf_counter()
            livemaze.draw(frame, solver.update(frame))
            waits.append(time.perf_counter() - start)
            time.sleep(max(0, 1 / FPS - waits[-1]))
    return np.array(waits) * 1000


def live_costs(file, must_solve: bool) -> np.ndarray:
    solver, solved = livemaze.LiveSolver(), []

    def step(frame: np.ndarray) -> None:
        mazes = solver.update(frame)
        solved.append(any(maze.status == "solved" for maze in mazes))
        livemaze.draw(frame, mazes)

    costs = frame_costs(file, step)
    if must_solve and np.mean(solved) < LEAST_SOLVED:
        print(f"  {file.name}: a route on only {np.mean(solved):.0%} of frames")
        costs[:] = np.inf
    return costs


def frame_costs(file, step) -> np.ndarray:
    """Processor milliseconds for each frame, decoding left out."""
    frames = list(footage.frames_of(file))
    with _one_thread():
        marks = [time.process_time()]
        for frame in frames:
            step(frame)
            marks.append(time.process_time())
    return np.diff(marks) * 1000


@contextmanager
def _one_thread():
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)
