"""What the phone's camera films: sheets in the hand, and the worksheets of `livemaze print`."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.printing.pages import as_pdf
from livemaze.printing.puzzles import Design, fresh_puzzle, solution_of
from livemaze.printing.worksheets import Worksheets
from simulation.camera import View
from simulation.clips import FPS
from simulation.judge import verdict
from simulation.sheets import Sheet
from tests.live.filming import grid_maze, held_up, printed
from tests.vision.pages import Page

UPRIGHT, SIDEWAYS = (480, 640), (640, 480)
MAZES = grid_maze(1), grid_maze(2)
POSES = 10  # filmed of each sheet, and played back and forth
TWELVE, ROUND = Design(12, 12), Design(12, 12, round_=True)
PENCIL = (90, 90, 90)


def jpeg(picture):
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


class Shot(NamedTuple):
    picture: np.ndarray
    sheet: Sheet
    view: View

    def verdict(self, record):
        routes = [np.array(maze["route"]) for maze in record["mazes"] if maze["status"] == "solved"]
        return verdict([self.view.to_sheet(route) for route in routes], self.sheet.routes)

    def on_sheet(self, cells):
        """The centres of cells, given as row and column, in the sheet's pixels."""
        left, top, right, bottom = self.sheet.box
        shares = (np.array(cells)[:, ::-1] + 0.58) / (MAZES[0].rows + 0.16)
        return shares * [right - left, bottom - top] + [left, top]

    def shares_of(self, cell):
        """Where to tap a cell, as shares of the picture's width and height."""
        return ((self.view.to_frame(self.on_sheet([cell]))[0] + 0.5) / self.view.size).tolist()


@cache
def shots_of(number, size=SIDEWAYS):
    """One sheet, swaying so fast that a route drawn on the wrong frame would leave its corridors."""
    clip = held_up(printed(MAZES[number].sheet()), size=size)
    views = [clip.view(3 * pose / FPS) for pose in range(POSES)]
    return [Shot(clip.room.shoot(clip.sheet(0), [view]), clip.sheet(0), view) for view in views]


def photographed(sheet, **pose):
    clip = held_up(sheet, **pose)
    return Shot(clip.room.shoot(sheet, [clip.view(0)]), sheet, clip.view(0))


@cache
def worksheet(seed=3, pencilled=0, design=TWELVE, per_page=1, **pose):
    """As `livemaze print --size 12x12 --seed 3` makes it, with so many cells of its route drawn in."""
    with as_pdf(Worksheets(design, range(seed, seed + per_page), "", "a4", per_page, False).pages()) as pdf:
        page = cv2.cvtColor(np.array(pdf[0].render(scale=1.5).to_pil()), cv2.COLOR_RGB2BGR)
    boxes = cv2.connectedComponentsWithStats((page.max(axis=2) < 100).astype(np.uint8))[2][1:, :4]
    walls = boxes[boxes[:, 3] > len(page) / 8]  # and not letters or a code
    box = (*walls[:, :2].min(axis=0), *(walls[:, :2] + walls[:, 2:]).max(axis=0))
    sheet = Sheet(page, box, ())
    if pencilled:
        line = Shot(page, sheet, None).on_sheet([(-0.5, 0), *way_through(seed)[:pencilled]])
        cv2.polylines(page, [line.round().astype(np.int32)], False, PENCIL, 4, cv2.LINE_AA)
    return photographed(sheet, **pose)


def way_through(seed=3):
    """A worksheet's cells from start to goal, as row and column."""
    return [(int(y), int(x)) for x, y in solution_of(fresh_puzzle(TWELVE, seed), "bfs").line[1:-1:2]]


@cache
def without_ends(**pose):
    """The first of `MAZES`, with three openings."""
    page = Page(MAZES[0], doors=[(-1, 2), (12, 8), (5, -1)])
    return photographed(Sheet(page.image, tuple(np.add(page.box, [-4, -4, 4, 4])), ()), **pose)


def back_and_forth(shots):
    return shots + shots[-2:0:-1]


def write_clip(file, shots):
    """Motion JPEG, which Chromium plays in a loop as its camera."""
    file.write_bytes(b"".join(jpeg(shot.picture) for shot in back_and_forth(shots)))
    return file
