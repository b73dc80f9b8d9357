"""Sheets filmed in the hand: waved, bent, covered, swapped. The seed decides all of each clip."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator, default_rng

from simulation.camera import FULL_HD, HD, VGA, Room, View
from simulation.decoys import decoy
from simulation.drawing import Look, shaped_sheet
from simulation.grids import GridMaze
from simulation.sheets import Sheet, on_paper

FPS = 30
SHUTTER = 1 / 80  # seconds
GRID_CLIPS = [
    "steady",
    "full-hd",
    "tripod",
    "wave",
    "hand",
    "close-up",
    "return",
    "swap",
    "pen",
    "flex",
    "dim",
    "dense",
    "decoy",
]
SHAPE_CLIPS = ["round", "hexagonal", "triangular", "drawn"]
IDLE_CLIPS = ["room", "unreadable"]  # clutter alone; a maze that is never wholly in view


@dataclass(frozen=True)
class Clip:
    name: str
    room: Room
    sheet: Callable[[float], Sheet]  # by time in seconds, like the next two
    view: Callable[[float], View]
    hand: Callable[[float], tuple[float, float] | None] = lambda t: None
    stale_frames: int = 3  # how long the old route may stay after the sheet changes
    frames: int = 150
    due_from: int = 0  # the first frame on which a route is owed

    def shoot(self, index: int) -> np.ndarray:
        """One frame, with the motion blur of its exposure."""
        t = index / FPS
        corners = np.reshape(self.sheet(t).box, (2, 2))
        smear = self.view(t + SHUTTER).to_frame(corners) - self.view(t).to_frame(corners)
        samples = int(np.clip(np.abs(smear).max() / 1.5 + 1, 1, 8))
        moments = t + SHUTTER * ((np.arange(samples) + 0.5) / samples - 0.5)
        return self.room.shoot(self.sheet(t), [self.view(m) for m in moments], self.hand(t))

    def film(self, file: Path, crf: int = 20, preset: str = "veryfast") -> Path:
        import av  # after cv2, or windows hang

        with av.open(str(file), "w", format="mp4") as video:
            stream = video.add_stream("libx264", FPS, {"crf": str(crf), "preset": preset})
            stream.codec_context.width, stream.codec_context.height = self.room.size
            for index in range(self.frames):
                video.mux(stream.encode(av.VideoFrame.from_ndarray(self.shoot(index), format="bgr24")))
            video.mux(stream.encode())
        return file


def handheld(rng: Generator, rest: View, sway: float = 1, flex: float = 0) -> Callable[..., View]:
    """Slow sway plus tremor about a resting pose; `sway` above 1 grows in after a second."""
    rates = np.array([0.25, 0.6, 1.3, 7.0]) * rng.uniform(0.8, 1.2, (9, 4))
    phases, weights = rng.uniform(0, 2 * np.pi, (9, 4)), np.array([0.6, 0.3, 0.12, 0.012])

    def at(t: float) -> View:
        wobble = np.sin(2 * np.pi * rates * t + phases) @ weights
        w = wobble * (sway if sway <= 1 else np.interp(t, [0.8, 1.6], [1, sway]))
        return replace(
            rest,
            fill=rest.fill * (1 + 0.015 * w[0]),
            shift=(rest.shift[0] + 0.05 * w[1], rest.shift[1] + 0.02 * w[2]),
            tilt=(rest.tilt[0] + 3 * w[3], rest.tilt[1] + 3 * w[4]),
            roll=rest.roll + 3 * w[5],
            curl=tuple(rest.curl + flex * wobble[6:]),
        )

    return at


def clip(seed: int, name: str) -> Clip:
    rng = default_rng([seed, *name.encode()])
    size = {"dim": VGA, "dense": FULL_HD, "full-hd": FULL_HD, "4k": (3840, 2160)}.get(name, HD)
    cells = {"dim": 14, "dense": 60}.get(name, int(rng.integers(15, 26)))
    maze = GridMaze.random(rng, cells, cells, rng.uniform(0.12, 0.2))

    def printed(drawing: Sheet) -> Sheet:
        return on_paper(drawing, default_rng(seed))

    first = second = printed(maze.sheet())
    if name == "swap":  # the same size, doors and pose: only the walls tell the two apart
        second = printed(replace(maze, passages=GridMaze.random(rng, cells, cells, 0).passages).sheet())
    elif name == "pen":
        first = printed(maze.with_shortcut().sheet())
    elif name == "decoy":
        first = second = printed(decoy(rng, rng.choice(["sudoku", "crossword", "qr-code", "chessboard"])))
    elif name in SHAPE_CLIPS:
        look = Look(wall=0.07, tool="pen") if name == "drawn" else Look()
        first = second = shaped_sheet(rng, *(("square", 10) if name == "drawn" else (name, 16)), look)

    rest = View(size, first.box, 0.68, tilt=tuple(rng.normal(0, 9, 2)), roll=rng.normal(0, 5))
    rest = replace(rest, curl=tuple(rng.normal(0, 0.03, 3)), k1=-0.05)
    sway = {"tripod": 0, "wave": 7}.get(name, 1)
    view = held = handheld(rng, rest, sway, flex=0.2 * (name == "flex"))
    if name == "close-up":

        def view(t: float) -> View:
            return replace(held(t), fill=np.interp(t, [1, 2.5, 3.5, 5], [0.68, 1.5, 1.5, 0.68]))

    elif name in IDLE_CLIPS:
        view = handheld(rng, replace(rest, shift=(0, 2.2 if name == "room" else 0.45)))

    elif name == "return":

        def view(t: float) -> View:
            away = np.interp(t, [1.2, 1.9, 2.4, 3.1], [0, 2.2, 2.2, 0])
            return replace(held(t), shift=(held(t).shift[0], held(t).shift[1] + away))

    def hand(t: float) -> tuple[float, float] | None:
        return (np.interp(t, [1, 4.5], [0.15, 0.85]), 0.62) if name == "hand" and t > 1 else None

    room = Room(rng, size, harsh=1.0 if name == "dim" else 0.3)
    if name == "room":
        room.backdrop = np.minimum(room.backdrop, Room(rng, size, 0.3).backdrop) * 1.4  # twice the clutter
    if name == "dim":
        room.light *= 0.55
    stale = 15 if name == "pen" else 3
    return Clip(name, room, lambda t: first if t < 2.5 else second, view, hand, stale)
