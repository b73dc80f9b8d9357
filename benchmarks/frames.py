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
from simulation.clips import IDLE_CLIPS

GOALS = {  # clip: the clip that the textbook is timed on, and the greatest ratio for a mean frame
    "steady": ("steady", 1 / 3),
    "full-hd": ("full-hd", 1 / 3),
    "wave": ("steady", 1 / 2),
    "hand": ("steady", 1 / 2),
    "round": ("steady", 1 / 2),
    "dense": ("full-hd", 2 / 3),
    "decoy": ("steady", 1),
    "room": ("steady", 1),
    "unreadable": ("steady", 1),
}
SLOWEST_GOAL, SLOWEST_CLIPS = 4, ("steady", "full-hd", *IDLE_CLIPS)
LEAST_SOLVED = 0.9  # share of frames; below it a time means nothing


def rows(settings: Settings):
    """mean and slowest frame of the live loop, against the textbook method"""
    for name, (yardstick, most) in GOALS.items():
        files = [footage.film(settings, scripted(settings, clip)) for clip in (name, yardstick)]
        ours, theirs = [], []
        for _ in range(settings.sized(3, 1)):
            ours.append(live_costs(files[0], must_solve=name not in ("decoy", *IDLE_CLIPS)))
            costs = frame_costs(files[1], lambda frame: textbook.draw(frame, textbook.solve(frame)))
            theirs.append(np.percentile(costs, 90))  # a frame that it solves; it gives up early on others
        best = np.min(ours, axis=0)
        yield ratio(f"{name}: mean frame, ms", best.mean(), min(theirs), most)
        if name in SLOWEST_CLIPS:
            yield ratio(f"{name}: slowest frame, ms", best.max(), min(theirs), SLOWEST_GOAL)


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
