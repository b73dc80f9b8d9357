"""Photographs of sheets, by the suite. The seed decides all of each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator, default_rng

from simulation.camera import FULL_HD, HD, VGA, Room, View
from simulation.decoys import DECOYS, decoy
from simulation.drawing import Look, shaped_sheet
from simulation.grids import GridMaze, pencilled
from simulation.judge import Verdict, runs_forward, sheet_verdict
from simulation.sheets import Sheet, on_paper, side_by_side
from simulation.weaves import weave_sheet

SHAPES = ("round", "hexagonal", "triangular")
INKS = [  # walls, ground
    ((255, 255, 255), (25, 25, 25)),
    ((120, 240, 250), (90, 40, 20)),
    ((170, 70, 20), (255, 255, 255)),
    ((30, 110, 20), (200, 250, 255)),
    ((120, 30, 110), (245, 225, 250)),
    ((0, 0, 0), (90, 215, 250)),
]


@dataclass(frozen=True)
class Still:
    name: str
    sheet: Sheet
    view: View
    room: Room
    maze: GridMaze | None = None  # if the sheet is one generated grid maze
    directed: bool = False  # the sheet says which end is the start

    def shoot(self) -> np.ndarray:
        return self.room.shoot(self.sheet, [self.view])

    def verdict(self, mazes) -> Verdict:
        """What the mazes that the product found in this photograph are worth."""
        verdict = sheet_verdict(mazes, self.sheet, self.view)
        if verdict == "right" and self.directed:
            route = next(maze.route for maze in mazes if maze.status == "solved")
            return "right" if runs_forward(self.view.to_sheet(route), self.sheet.routes[0]) else "wrong"
        return verdict


def random_view(rng: Generator, sheet: Sheet, size: tuple[int, int], harsh: float, turn: bool = True) -> View:
    """A pose that shows the whole drawing; with `turn`, sometimes at any angle."""
    while True:
        tilt, heading = rng.uniform(0, 18 + 24 * harsh), rng.uniform(0, 2 * np.pi)
        view = View(
            size,
            sheet.box,
            fill=rng.uniform(0.55, 0.85),
            shift=(rng.normal(0, 0.15), rng.normal(0, 0.04)),
            tilt=(tilt * np.cos(heading), tilt * np.sin(heading)),
            roll=rng.uniform(0, 360) if rng.random() < 0.3 * turn else rng.normal(0, 8),
            curl=tuple(rng.normal(0, 0.02 + 0.09 * harsh, 3)),
            k1=-rng.uniform(0, 0.04 + 0.1 * harsh),
        )
        if view.shows_all():
            return view


def staged(name: str, sheet: Sheet, rng: Generator, size=HD, harsh: float = 0.3) -> Still:
    """The sheet, held up at random in a random room."""
    return Still(name, sheet, random_view(rng, sheet, size, harsh), Room(rng, size, harsh))


def grid_stills(seed: int, count: int, harsh: float) -> Iterator[Still]:
    """Cells of at least 14 px face on when mild, 9 px when harsh. One in ten has no route."""
    for i in range(count):
        rng = default_rng([seed, i, round(10 * harsh)])
        size = [VGA, HD, HD, FULL_HD][i % 4]
        most = int(0.55 * min(size) / (14 - 5 * harsh))
        rows = int(rng.integers(max(5, most // 4), most + 1))
        cols = rows if rng.random() < 0.5 else max(4, round(rows * rng.uniform(0.6, 1)))
        wall = 0.5 if i % 7 == 3 else rng.uniform(0.07, 0.25)
        wall = max(wall, 1.3 * rows / (0.55 * min(size)))  # no thinner than 1.3 px face on
        maze = GridMaze.random(rng, rows, cols, wall, dots=i % 10 == 5 and rows < most * 0.7)
        sheet = on_paper((maze.blocked() if i % 10 == 9 else maze).sheet(), rng)
        view = random_view(rng, sheet, size, harsh)
        yield Still(f"{i:03}-{rows}x{cols}", sheet, view, Room(rng, size, harsh), maze)


def worksheet_stills(seed: int, count: int) -> Iterator[Still]:
    """In turns, a maze that a child has tried, and two mazes on one page."""
    for i in range(count):
        rng = default_rng([seed, i, 55])
        first, second = (GridMaze.random(rng, n, n, rng.uniform(0.08, 0.2)) for n in rng.integers(7, 17, 2))
        drawing = side_by_side(first.sheet(), second.sheet()) if i % 2 else pencilled(first, rng)
        sheet, size = on_paper(drawing, rng), FULL_HD if i % 2 else HD
        yield staged(f"{i:03}-worksheet", sheet, rng, size)


def decoy_stills(seed: int, count: int) -> Iterator[Still]:
    for i in range(count):
        rng, kind = default_rng([seed, i, 99]), list(DECOYS)[i % len(DECOYS)]
        yield staged(f"{i:03}-{kind}", on_paper(decoy(rng, kind), rng), rng)


def shape_stills(seed: int, count: int) -> Iterator[Still]:
    """Printed round, hexagonal and triangular mazes, with each way of showing the ends."""
    for i in range(count):
        rng, shape = default_rng([seed, i, 11]), SHAPES[i % len(SHAPES)]
        ends = rng.choice(["openings", "arrows", "dots", "words", *["centre"] * 2 * (shape == "round")])
        look = Look(ends=ends, wall=rng.uniform(0.08, 0.2))
        yield staged(f"{i:03}-{shape}-{ends}", shaped_sheet(rng, shape, rng.integers(9, 20), look), rng)


def drawn_stills(seed: int, count: int) -> Iterator[Still]:
    """Mazes drawn by hand, in pen or pencil, on plain, lined or squared paper."""
    for i in range(count):
        rng, shape = default_rng([seed, i, 22]), "round" if i % 5 == 4 else "square"
        tool, paper = ("pen", "pencil")[i % 2], ("plain", "lined", "squared")[i % 3]
        ends = rng.choice(["openings", "arrows", "dots", "letters", "words"])
        look = Look(ends=ends, wall=rng.uniform(0.05, 0.09), tool=tool, paper=paper)
        sheet = shaped_sheet(rng, shape, rng.integers(6, 13), look)
        yield staged(f"{i:03}-{shape}-{tool}-{paper}-{ends}", sheet, rng)


def small_still(seed: int, index: int) -> Still:
    """A maze of few cells, printed or drawn. Its doors are wide, and one stroke is much of its outer wall."""
    rng, shape = default_rng([seed, index, 77]), ("round", "round", *SHAPES, "square")[index % 6]
    tool = rng.choice(["printer", "pen", "pencil"])
    ends = rng.choice(["openings", "openings", "arrows", "centre" if shape == "round" else "words"])
    look = Look(ends=ends, wall=rng.uniform(0.06, 0.16 if tool == "printer" else 0.09), tool=tool)
    return staged(
        f"{index:03}-{shape}-{tool}-{ends}", shaped_sheet(rng, shape, rng.integers(6, 12), look), rng
    )


def small_stills(seed: int, count: int) -> Iterator[Still]:
    return (small_still(seed, index) for index in range(count))


def marked_stills(seed: int, count: int) -> Iterator[Still]:
    """Printed square mazes with arrows, dots or lettering; a child has tried every third."""
    for i in range(count):
        rng, ends = default_rng([seed, i, 33]), ("arrows", "closed-arrows", "dots", "letters", "words")[i % 5]
        look = Look(ends=ends, wall=rng.uniform(0.08, 0.2), tried=i % 3 == 2)
        name = f"{i:03}-{ends}" + "-tried" * look.tried
        yield staged(name, shaped_sheet(rng, "square", rng.integers(7, 17), look), rng)


def coloured_stills(seed: int, count: int) -> Iterator[Still]:
    """Light on dark, coloured walls and coloured paper."""
    for i in range(count):
        rng, (ink, ground) = default_rng([seed, i, 44]), INKS[i % len(INKS)]
        shape = rng.choice(["square", "square", "round", "hexagonal"])
        look = Look(wall=rng.uniform(0.1, 0.25), ink=ink, ground=ground)
        yield staged(f"{i:03}-{shape}", shaped_sheet(rng, shape, rng.integers(8, 19), look), rng)


def weave_stills(seed: int, count: int) -> Iterator[Still]:
    """Over-and-under crossings."""
    for i in range(count):
        rng = default_rng([seed, i, 66])
        yield staged(f"{i:03}-weave", on_paper(weave_sheet(rng, rng.integers(7, 14)), rng), rng)
