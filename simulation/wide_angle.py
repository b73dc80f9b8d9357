"""A lens like an action camera's, 118 degrees across its diagonal, with a chessboard and mazes before it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator, default_rng

from livemaze.printing.chessboard import chessboard_page
from livemaze.printing.pages import as_pdf
from simulation.camera import HD, Room, View
from simulation.grids import GridMaze
from simulation.sheets import Sheet, on_paper
from simulation.stills import Still

WIDE_LENS = {"focal": 0.5, "k1": -0.28, "k2": 0.06}
TOUR = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]  # towards each zone of the picture


def chessboard_sheet() -> Sheet:
    """The board that `livemaze print` makes."""
    with as_pdf([chessboard_page(9, 6, "a4")]) as document:
        image = document[0].render(scale=1.5).to_numpy()[..., :3].copy()
    height, width = image.shape[:2]
    return Sheet(image, (0.1 * width, 0.1 * height, 0.9 * width, 0.9 * height), ())


def pushed_aside(view: View, direction) -> View:
    """The view with its sheet moved that way, as far as it stays whole in the picture."""
    views = (replace(view, shift=tuple(np.multiply(direction, far))) for far in np.arange(2, -0.01, -0.02))
    return next((moved for moved in views if moved.shows_all()), view)


def board_views(rng: Generator, sheet: Sheet, count: int, size=HD) -> Iterator[View]:
    for i in range(count):
        x, y = TOUR[i % len(TOUR)]
        tilt = np.array([-15 * y, 25 * x]) + rng.uniform(-20, 20, 2)
        view = View(
            size, sheet.box, rng.uniform(0.6, 0.8), tilt=tuple(tilt), roll=rng.normal(0, 8), **WIDE_LENS
        )
        yield pushed_aside(view, (x, y * size[1] / size[0] * 0.8))


def board_photos(seed: int, count: int, size=HD) -> Iterator[np.ndarray]:
    rng, sheet = default_rng([seed, 77]), chessboard_sheet()
    room = Room(rng, size, harsh=0.1)
    return (room.shoot(sheet, [view]) for view in board_views(rng, sheet, count, size))


def wide_stills(seed: int, count: int) -> Iterator[Still]:
    """Fine mazes in poor light, held so close that they reach the rim, which the lens bends and squeezes."""
    for i in range(count):
        rng = default_rng([seed, i, 88])
        rows = int(rng.integers(34, 49))
        maze = GridMaze.random(rng, rows, int(rows * rng.uniform(1.6, 2)), rng.uniform(0.11, 0.16))
        sheet = on_paper(maze.sheet(), rng)
        pose = View(HD, sheet.box, 1, tilt=tuple(rng.normal(0, 6, 2)), roll=rng.normal(0, 3), **WIDE_LENS)
        view = next(v for fill in np.arange(2.6, 0, -0.05) if (v := replace(pose, fill=fill)).shows_all())
        view = replace(view, fill=0.96 * view.fill)  # the sides bulge between the points that were tried
        yield Still(f"{i:03}-wide", sheet, view, Room(rng, HD, 0.7), maze)
