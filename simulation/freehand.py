"""What a hand does to a drawing: lines wander, and strokes stop short or run on."""

from collections import defaultdict

import numpy as np
from numpy.random import Generator

from simulation.judge import resample

WAVES = [(7.0, 0.11), (2.6, 0.04), (0.8, 0.009)]  # wavelength and amplitude, in corridor widths
GAP = (0.03, 0.13)  # of bare paper where strokes fail to meet, in corridor widths
GAP_SHARE, OVERRUN_SHARE = 0.2, 0.25  # of the places where a stroke ends on another


def wobble(rng: Generator):
    """A smooth random warp, for walls and route alike."""
    lengths, amplitudes = np.repeat(WAVES, 4, axis=0).T
    headings, pushes, phases = rng.uniform(0, 2 * np.pi, (3, len(lengths)))
    waves = np.array([np.cos(headings), np.sin(headings)]) * 2 * np.pi / lengths
    moves = np.c_[np.cos(pushes), np.sin(pushes)] * amplitudes[:, None]
    return lambda points: points + np.sin(points @ waves + phases) @ moves


def careless(walls: list[np.ndarray], rng: Generator, pen_width: float) -> list[np.ndarray]:
    """The walls, with a small gap or an overrun at some of their corners and junctions."""
    strokes = [resample(wall, 0.02)[0] for wall in walls]
    joints = defaultdict(list)
    for i, stroke in enumerate(strokes):
        for end, inner in ((0, 1), (-1, -2)):
            heading = (stroke[end] - stroke[inner]) / np.linalg.norm(stroke[end] - stroke[inner])
            joints[tuple(stroke[end].round(3))].append((i, end, heading))
    for meeting in joints.values():
        i, end, heading = meeting[rng.integers(len(meeting))]
        if len(meeting) == 1 or any(heading @ other < -0.9 for *_, other in meeting):
            continue  # a free end, or the pen goes straight on
        luck, towards_end = rng.random(), strokes[i] if end else strokes[i][::-1]
        if luck < GAP_SHARE:
            kept = np.linalg.norm(towards_end - towards_end[-1], axis=1) > pen_width + rng.uniform(*GAP)
            towards_end = towards_end[kept]
        elif luck < GAP_SHARE + OVERRUN_SHARE:
            towards_end = np.vstack([towards_end, towards_end[-1] + heading * rng.uniform(0.04, 0.12)])
        strokes[i] = towards_end if end else towards_end[::-1]
    return strokes
