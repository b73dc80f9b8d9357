"""Worksheets filled in as children do, then scanned or photographed, with the verdict that each deserves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator, default_rng
from scipy.ndimage import gaussian_filter1d

from livemaze.printing.carving import Puzzle, make_puzzle
from livemaze.printing.layouts import OUTSIDE, round_layout, square_layout
from livemaze.printing.pages import as_pdf
from livemaze.printing.puzzles import Design, fresh_puzzle
from livemaze.printing.worksheets import Worksheets, arrange, printed_walls
from simulation.camera import Room, View
from simulation.drawing import centre_line
from simulation.judge import resample
from simulation.sheets import Sheet, shortest_way

MM = 200 / 25.4  # pixels
A4 = (2339, 1654)


class Tool(NamedTuple):
    colour: tuple[int, int, int]
    width_mm: float
    opacity: float
    grain: float


TOOLS = {
    "pencil": Tool((95, 92, 90), 0.6, 0.8, 0.35),
    "light pencil": Tool((150, 148, 146), 0.5, 0.65, 0.4),
    "biro": Tool((140, 50, 30), 0.5, 0.95, 0.1),
    "red crayon": Tool((50, 50, 215), 2.2, 0.8, 0.7),
    "green crayon": Tool((60, 160, 50), 2.2, 0.8, 0.7),
    "blue felt": Tool((190, 90, 20), 1.6, 0.95, 0),
    "black felt": Tool((25, 22, 22), 1.6, 1, 0),
}
RUBBED_OUT = Tool((222, 221, 220), 1.0, 0.7, 0.6)
HABITS = {  # and the verdict that is due
    "neat": "finished",
    "wobbly": "finished",
    "dead ends": "finished",
    "lifts the pen": "finished",
    "changes pens": "finished",
    "rubs out a cheat": "finished",
    "half way": "unfinished",
    "rubs out the end": "unfinished",
    "stuck": "unfinished",
    "cheats": "crosses_wall",
    "out and back": "crosses_wall",
    "straight across": "crosses_wall",
    "scribbles": "crosses_wall",
    "blank": None,
}


@dataclass(frozen=True)
class Printed:
    """A maze on a page."""

    puzzle: Puzzle
    origin: np.ndarray
    pitch: float

    @cached_property
    def route(self) -> list[int]:
        return shortest_way(self.puzzle.passages, *(max(door.cells) for door in self.puzzle.doors))

    def line(self, cells: list[int], leaves: bool = True) -> np.ndarray:
        """From outside the entrance through these cells, in the page's pixels."""
        enter, leave = (
            [door.middle, 2 * door.middle - self.puzzle.layout.centres[max(door.cells)]]
            for door in self.puzzle.doors
        )
        return self.origin + self.pitch * np.vstack(
            [*enter[::-1], centre_line(self.puzzle, cells), *leave * leaves]
        )

    def is_crossed_by(self, line: np.ndarray) -> bool:
        """Whether the middle of the line passes through the middle of a wall."""
        points = resample((line - self.origin) / self.pitch, 0.02)[0] @ [1, 1j]
        walls = np.vstack([np.stack([wall[:-1], wall[1:]], 1) for wall in printed_walls(self.puzzle)]) @ [
            1,
            1j,
        ]
        for first, last in walls:
            along = (points - first) / (last - first)
            if ((along.imag[1:] * along.imag[:-1] <= 0) & (np.abs(along.real[1:] - 0.5) < 0.52)).any():
                return True
        return False

    def dead_ends(self) -> list[tuple[int, list[int]]]:
        """The three longest ways off the route, cut to seven cells, each with the place where it leaves."""
        off_route = set(range(len(self.puzzle.layout.centres))) - set(self.route)

        def onwards(way: list[int]) -> list[int]:
            steps = [
                cell for cell in off_route - set(way) if frozenset((way[-1], cell)) in self.puzzle.passages
            ]
            return max(
                (onwards([*way, cell]) for cell in sorted(steps) if len(way) < 7), key=len, default=way
            )

        return sorted(enumerate(onwards([cell]) for cell in self.route), key=lambda each: -len(each[1]))[:3]

    def short_cut(self) -> list[int] | None:
        """The route, but through the wall that saves most."""
        order = {cell: number for number, cell in enumerate(self.route)}
        pairs = [
            sorted(order[cell] for cell in each.cells)
            for each in self.puzzle.layout.borders
            if each.cells <= order.keys()
        ]
        first, last = max(pairs, key=lambda pair: pair[1] - pair[0])
        return self.route[: first + 1] + self.route[last:] if last > first + 1 else None

    def excursion(self) -> np.ndarray | None:
        """The route, but outside the outer wall between two of its cells."""
        borders, centres = self.puzzle.layout.borders, self.puzzle.layout.centres
        rim = {max(each.cells): each.middle for each in borders if OUTSIDE in each.cells}
        for number in range(1, len(self.route) - 2):
            if (pair := self.route[number : number + 2])[0] in rim and pair[1] in rim:
                outside = self.origin + self.pitch * np.array(
                    [2 * rim[cell] - centres[cell] for cell in pair]
                )
                line, cut = self.line(self.route), 2 * number + 3
                return np.vstack([line[:cut], outside, line[cut + 1 :]])
        return None

    def suits_every_habit(self) -> bool:
        return self.short_cut() is not None and self.excursion() is not None


class Worksheet(NamedTuple):
    image: np.ndarray
    mazes: list[Printed]


class Pupil(NamedTuple):
    name: str
    blank: np.ndarray
    shot: np.ndarray
    due: str | None  # None if nothing is drawn


def own_sheet(design: Design, seed: int, count: int = 1) -> Worksheet:
    """As `livemaze print` makes it."""
    seeds, arrangement = range(seed, seed + count), arrange(design, count, "a4")
    scale = MM * 25.4 / 72
    with as_pdf(Worksheets(design, seeds, "Find the way through", "a4", count, False).pages()) as document:
        image = document[0].render(scale).to_numpy()[..., :3].copy()
    mazes = [
        Printed(
            fresh_puzzle(design, each),
            scale * arrangement.origin_xy(design, place),
            scale * arrangement.pitch,
        )
        for place, each in enumerate(seeds)
    ]
    return Worksheet(image, mazes)


def other_sheet(design: Design, seed: int) -> Worksheet:
    """Someone else's: it has no code and no signs, and its doors may be anywhere."""
    rng, extent = default_rng([seed, 26]), design.extent_wh
    layout = round_layout(design.rings) if design.round_ else square_layout(design.rows, design.columns)
    middle, aside = (
        extent / 2 * (not design.round_),
        extent * rng.permutation([0.5, rng.uniform(-0.35, 0.35)]),
    )
    pitch = 1300 / extent.max()
    maze = Printed(
        make_puzzle(rng, layout, middle - aside, middle + aside),
        np.divide(A4[::-1], 2) - pitch * middle,
        pitch,
    )
    image, width = np.full((*A4, 3), 255, np.uint8), round(rng.uniform(0.05, 0.14) * pitch)
    walls = [np.int32(8 * (maze.origin + pitch * wall)) for wall in printed_walls(maze.puzzle)]
    return Worksheet(cv2.polylines(image, walls, False, (0, 0, 0), max(2, width - 1), cv2.LINE_AA, 3), [maze])


def by_hand(maze: Printed, line: np.ndarray, rng: Generator, wobble: float = 0.08) -> np.ndarray:
    line = gaussian_filter1d(resample(line, 2)[0], 0.07 * maze.pitch, axis=0, mode="nearest")
    sway = gaussian_filter1d(rng.normal(size=line.shape), 0.13 * maze.pitch, axis=0)
    return line + (sway / sway.std()).clip(-2.2, 2.2) * wobble * maze.pitch


def honestly(maze: Printed, line: np.ndarray, rng: Generator, wobble: float = 0.08) -> np.ndarray:
    """It may touch a wall, but its middle never crosses one."""
    for _ in range(30):
        if not maze.is_crossed_by(drawn := by_hand(maze, line, rng, wobble)):
            return drawn
        wobble *= 0.9
    return resample(line, 2)[0]


def strokes(maze: Printed, habit: str, tool: Tool, rng: Generator) -> Iterator[tuple[np.ndarray, Tool]]:
    route, half = maze.route, len(maze.route) // 2
    whole = maze.line(route)
    if habit == "rubs out a cheat":
        yield by_hand(maze, maze.line(maze.short_cut()), rng), RUBBED_OUT
    if habit == "rubs out the end":
        yield honestly(maze, whole[2 * half :], rng), RUBBED_OUT
    if habit in ("neat", "wobbly", "rubs out a cheat"):
        yield honestly(maze, whole, rng, 0.15 if habit == "wobbly" else 0.08), tool
    elif habit == "dead ends":
        walk = list(route)
        for place, way in sorted(maze.dead_ends(), reverse=True):
            walk[place : place + 1] = way + way[-2::-1]
        yield honestly(maze, maze.line(walk), rng), tool
    elif habit == "lifts the pen":
        yield from (
            (piece[: -int(0.75 * MM)], tool) for piece in np.array_split(honestly(maze, whole, rng), 6)
        )
    elif habit == "changes pens":
        yield from zip(np.array_split(honestly(maze, whole, rng), 2), (tool, TOOLS["pencil"]), strict=True)
    elif habit in ("half way", "rubs out the end"):
        yield honestly(maze, maze.line(route[:half], leaves=False), rng), tool
    elif habit == "stuck":
        place, way = min(maze.dead_ends())
        yield honestly(maze, maze.line(route[:place] + way, leaves=False), rng), tool
    elif habit == "cheats":
        yield by_hand(maze, maze.line(maze.short_cut()), rng), tool
    elif habit == "out and back":
        yield by_hand(maze, maze.excursion(), rng), tool
    elif habit == "straight across":
        yield by_hand(maze, whole[[0, 2, -3, -1]], rng), tool
    elif habit == "scribbles":
        centres = maze.origin + maze.pitch * maze.puzzle.layout.centres
        (left, top), (right, bottom) = centres.min(axis=0), centres.max(axis=0)
        zigzag = [((left, right)[n % 2], y) for n, y in enumerate(np.arange(top, bottom, maze.pitch / 2))]
        yield by_hand(maze, np.vstack([whole[:3], zigzag, whole[-3:]]), rng), tool


def draw(image: np.ndarray, line: np.ndarray, tool: Tool, rng: Generator) -> None:
    (left, top), (right, bottom) = np.int32([line.min(axis=0) - 3 * MM, line.max(axis=0) + 3 * MM]).clip(0)
    part = image[top:bottom, left:right]
    mask, points = np.zeros(part.shape[:2], np.uint8), np.int32((line - (left, top)) * 8)
    cv2.polylines(mask, [points], False, 255, round(tool.width_mm * MM) - 1, cv2.LINE_AA, 3)
    specks = cv2.GaussianBlur(rng.standard_normal(mask.shape, np.float32), (0, 0), 0.9)
    cover = mask * (1 + tool.grain * (0.4 * specks / specks.std() - 0.35)).clip(0, 1) * (tool.opacity / 255)
    part[:] = part * (1 - cover[..., None] * (1 - np.float32(tool.colour) / 255))


def filled_in(sheet: Worksheet, habits: list[str], tool: str, rng: Generator) -> np.ndarray:
    image = sheet.image.copy()
    for maze, habit in zip(sheet.mazes, habits, strict=True):
        for line, pen in strokes(maze, habit, TOOLS[tool], rng):
            draw(image, line, pen, rng)
    return image


def signed(image: np.ndarray, baseline: float, rng: Generator) -> np.ndarray:
    """With a name written large across the page."""
    corner = int(rng.integers(150, 500)), int(baseline)
    return cv2.putText(
        image, "Maggy Lopez", corner, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, 4, (120, 50, 40), 2, cv2.LINE_AA
    )


def scanned(image: np.ndarray, rng: Generator, turn: float = 0) -> np.ndarray:
    size = image.shape[1::-1]
    askew = cv2.getRotationMatrix2D(np.divide(size, 2), turn + rng.normal(0, 0.6), 1)
    scan = cv2.GaussianBlur(cv2.warpAffine(image, askew, size, borderValue=(255,) * 3), (0, 0), 0.6)
    return cv2.convertScaleAbs(
        scan * np.float32(0.93) + (12 + 2 * rng.standard_normal((*size[::-1], 1), np.float32))
    )


def photocopied(image: np.ndarray, rng: Generator) -> np.ndarray:
    """In pure black and white."""
    return cv2.threshold(cv2.cvtColor(scanned(image, rng), cv2.COLOR_BGR2GRAY), 175, 255, cv2.THRESH_BINARY)[
        1
    ]


def photographed(image: np.ndarray, rng: Generator, curl: float = 0.015) -> np.ndarray:
    size, page = (1512, 2016)[:: 1 if len(image) > image.shape[1] else -1], (0, 0, *image.shape[1::-1])
    tilt, bends = tuple(rng.normal(0, 7, 2)), tuple(rng.normal(0, curl, 3))
    view = View(size, page, 1.05, tilt=tilt, roll=rng.normal(0, 3), curl=bends)
    return Room(rng, size, 0.25).shoot(Sheet(image, page, ()), [view])


def as_jpeg(image: np.ndarray, quality: int) -> np.ndarray:
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)


def suitable_sheet(design: Design, is_own: bool, rng: Generator) -> Worksheet:
    while True:
        sheet = (own_sheet if is_own else other_sheet)(design, int(rng.integers(1, 9999)))
        if sheet.mazes[0].suits_every_habit():
            return sheet


def class_set(seed: int, is_own: bool, designs: list[Design]) -> Iterator[Pupil]:
    """A page for each habit on each design. A third are photos, and some scans are grey or upside down."""
    rng = default_rng([seed, is_own, 27])
    for design in designs:
        sheet = suitable_sheet(design, is_own, rng)
        for habit, due in HABITS.items():
            tool = "pencil" if habit.startswith("rubs") else str(rng.choice(list(TOOLS)))
            image = filled_in(sheet, [habit], tool, rng)
            if rng.random() < 1 / 3:
                shot = photographed(image, rng)
            else:
                shot = scanned(image, rng, 180 * (rng.random() < 0.15))
                shot = cv2.cvtColor(shot, cv2.COLOR_BGR2GRAY) if rng.random() < 0.25 else shot
            name = f"{design.rows}{' round' * design.round_} {habit}, {tool}"
            yield Pupil(name, sheet.image, as_jpeg(shot, 80), due)
