"""Short, small clips, counted in frames, and the verdict on each frame."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import default_rng

from simulation.camera import VGA, Room, View
from simulation.clips import FPS, Clip, handheld
from simulation.grids import GridMaze
from simulation.judge import sheet_verdict
from simulation.sheets import Sheet, on_paper

FOUND_BY = 5  # frames


def grid_maze(seed, cells=12):
    return GridMaze.random(default_rng(seed), cells, cells, 0.16)


def printed(drawing):
    return halved(on_paper(drawing, default_rng(0)))


def halved(sheet):
    """The same sheet in fewer pixels, which is quicker to film."""
    image = cv2.resize(sheet.image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    routes = tuple((route - [0.5, 0.5, 0]) / 2 for route in sheet.routes)
    return Sheet(image, tuple(np.divide(sheet.box, 2)), routes)


def held_up(sheet, seed=1, sway=1, flex=0, harsh=0.3, **pose):
    rng = default_rng(seed)
    rest = replace(View(VGA, sheet.box, 0.68, tilt=(7, -9), roll=4, curl=(0.02, -0.03, 0), k1=-0.05), **pose)
    return Clip("held", Room(rng, rest.size, harsh), lambda t: sheet, handheld(rng, rest, sway, flex))


def moved(clip, frames, **values):
    """The clip with `fill`, `roll` or `drop` (downwards, in maze sides) passing through these values."""

    def view(t):
        now = {name: np.interp(t * FPS, frames, steps) for name, steps in values.items()}
        held, drop = clip.view(t), now.pop("drop", 0)
        return replace(held, shift=(held.shift[0], held.shift[1] + drop), **now)

    return replace(clip, view=view)


def changed(clip, frame, sheet):
    return replace(clip, sheet=lambda t: clip.sheet(t) if round(t * FPS) < frame else sheet)


def play(solver, clip, frames):
    """Each frame's mazes, by frame number."""
    return {index: solver.update(clip.shoot(index)) for index in frames}


def verdicts(clip, seen, since=0):
    return [
        sheet_verdict(mazes, clip.sheet(index / FPS), clip.view(index / FPS))
        for index, mazes in seen.items()
        if index >= since
    ]


def records(mazes):
    return [maze.record() for maze in mazes]
