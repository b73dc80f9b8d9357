"""Mazes of any shape, printed or drawn by hand, with their ends shown in any of the usual ways."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from livemaze.printing.carving import Puzzle, make_puzzle
from livemaze.printing.layouts import Border
from simulation.freehand import careless, wobble
from simulation.shapes import LAYOUTS, REACHES
from simulation.sheets import (
    BLACK,
    CRAYONS,
    GREEN,
    RED,
    WHITE,
    Colour,
    Sheet,
    on_paper,
    ruled,
    shortest_way,
)

SIDE = 1300  # of the drawing, in pixels
OPENINGS = {"openings": 2, "arrows": 2, "words": 2, "centre": 1, "closed-arrows": 0, "dots": 0, "letters": 0}
HAND_INKS = {"pen": [(40, 30, 30), (140, 50, 25)], "pencil": [(85, 85, 85), (110, 108, 108)]}
FONT = cv2.FONT_HERSHEY_SIMPLEX


@dataclass(frozen=True)
class Look:
    ends: str = "openings"  # a key of OPENINGS; "letters" are S and G, "words" start and finish
    wall: float = 0.12  # thickness, in corridor widths
    tool: str = "printer"  # or, by hand, "pen" or "pencil"
    paper: str = "plain"  # "lined" or "squared"
    ink: Colour | None = None  # the tool's own, if not given
    ground: Colour = WHITE
    tried: bool = False  # a child has drawn a line from the start to somewhere
    blocked: bool = False  # one more wall cuts the route


def shaped_sheet(rng: Generator, shape: str, across: int, look: Look | None = None) -> Sheet:
    """A whole page with one maze of a shape in LAYOUTS, about `across` corridors wide."""
    look, layout = look or Look(), LAYOUTS[shape](int(across))
    middle, angle = layout.centres.mean(axis=0), rng.uniform(np.pi, 1.5 * np.pi)
    towards_start = np.array([np.cos(angle), np.sin(angle)]) * across / 2
    puzzle = make_puzzle(rng, layout, middle + towards_start, middle - towards_start)
    doors, puzzle = puzzle.doors, puzzle._replace(doors=puzzle.doors[: OPENINGS[look.ends]])
    start, goal = (max(door.cells) for door in doors)
    if look.ends == "centre":
        goal = int(np.linalg.norm(layout.centres - middle, axis=1).argmin())
    cells = shortest_way(puzzle.passages, start, goal)
    if look.blocked:
        puzzle.passages.remove(frozenset(cells[len(cells) // 2 - 1 :][:2]))

    canvas = _Canvas(rng, puzzle, look)
    canvas.draw_walls(puzzle.walls())
    if look.tried:
        wandered = shortest_way(puzzle.passages, start, int(rng.integers(len(layout.centres)))) or [start]
        line = centre_line(puzzle, wandered)
        canvas.stroke(line + rng.uniform(-0.1, 0.1, line.shape), CRAYONS[rng.integers(len(CRAYONS))], 0.07)
    for door, cell, is_start in zip(doors, (start, goal), (True, False), strict=True):
        canvas.mark_end(door, layout.centres[cell], is_start)

    door_middles = [door.middle for door in puzzle.doors]
    route = canvas.to_pixels(np.vstack([*door_middles[:1], centre_line(puzzle, cells), *door_middles[1:]]))
    routes = () if look.blocked else (np.c_[route, np.full(len(route), REACHES[shape] * canvas.pitch)],)
    sheet = on_paper(Sheet(canvas.image, (0, 0, *canvas.image.shape[1::-1]), routes), rng, look.ground)
    if look.paper == "plain":
        return sheet
    return ruled(sheet, rng, canvas.pitch * rng.uniform(0.4, 0.9), squared=look.paper == "squared")


def centre_line(puzzle: Puzzle, cells: list[int]) -> np.ndarray:
    middles, centres = (
        {border.cells: border.middle for border in puzzle.layout.borders},
        puzzle.layout.centres,
    )
    steps = [(middles[frozenset(pair)], centres[pair[1]]) for pair in pairwise(cells)]
    return np.vstack([centres[cells[0]], *steps])


class _Canvas:
    """Draws in corridor widths."""

    def __init__(self, rng: Generator, puzzle: Puzzle, look: Look) -> None:
        self.rng, self.look, self.by_hand = rng, look, look.tool in HAND_INKS
        self.ink = look.ink or (HAND_INKS[look.tool][rng.integers(2)] if self.by_hand else BLACK)
        self.warp = wobble(rng) if self.by_hand else lambda points: points
        corners = np.vstack([border.line for border in puzzle.layout.borders])
        margin = {"words": 2.2, "arrows": 1.5, "closed-arrows": 1.5}.get(look.ends, 0.5)
        self.origin, extent = corners.min(axis=0) - margin, np.ptp(corners, axis=0) + 2 * margin
        self.pitch = SIDE / extent.max()
        self.image = np.full((*(extent[::-1] * self.pitch).astype(int), 3), look.ground, np.uint8)

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        return (self.warp(np.asarray(points)) - self.origin) * self.pitch

    def stroke(self, line: np.ndarray, colour: Colour, width: float) -> None:
        points, thickness = (self.to_pixels(line) * 16).astype(np.int32), max(2, round(width * self.pitch))
        cv2.polylines(self.image, [points], False, colour, thickness, cv2.LINE_AA, shift=4)

    def draw_walls(self, walls: list[np.ndarray]) -> None:
        for wall in careless(walls, self.rng, self.look.wall) if self.by_hand else walls:
            self.stroke(wall, self.ink, self.look.wall)
        if self.by_hand:
            self._vary_pressure(0.45 if self.look.tool == "pencil" else 0.15)

    def _vary_pressure(self, most_fading: float) -> None:
        size = self.image.shape[1::-1]
        pressure, grain = (cv2.resize(self.rng.random((n, n), np.float32), size) for n in (14, 500))
        fading = most_fading * (pressure + grain)[..., None] / 2
        self.image = (self.image + (np.float32(self.look.ground) - self.image) * fading).astype(np.uint8)

    def mark_end(self, door: Border, centre: np.ndarray, is_start: bool) -> None:
        ends, outward = self.look.ends, (door.middle - centre) / np.linalg.norm(door.middle - centre)
        if ends == "dots":
            self.stroke([centre, centre], GREEN if is_start else RED, 0.56 - self.look.wall)
        elif ends == "letters":
            self._write("S" if is_start else "G", centre, 0.42)
        elif ends == "words":
            self._write("start" if is_start else "finish", door.middle + outward * [1.25, 0.75], 0.45)
        elif ends.endswith("arrows"):
            near, far = door.middle + 0.35 * outward, door.middle + 1.3 * outward
            tail, tip = (far, near) if is_start else (near, far)
            back, aside = 0.35 * (tail - tip), 0.25 * outward[::-1] * [1, -1]
            for line in ([tail, tip], [tip + back + aside, tip, tip + back - aside]):
                self.stroke(line, self.ink, min(self.look.wall, 0.1))

    def _write(self, text: str, centre: np.ndarray, height: float) -> None:
        scale = height * self.pitch / cv2.getTextSize("S", FONT, 1, 2)[0][1] * 1.25
        (width, _), _ = cv2.getTextSize(text, FONT, scale, 2)
        corner = self.to_pixels(centre) + np.array([-width, height * self.pitch]) / 2
        cv2.putText(self.image, text, corner.astype(int).tolist(), FONT, scale, self.ink, 2, cv2.LINE_AA)
