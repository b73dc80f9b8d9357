"""What the phone's camera films: a sheet in the hand, and then another in its place."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from simulation.camera import View
from simulation.clips import FPS
from simulation.judge import verdict
from simulation.sheets import Sheet
from tests.live.filming import grid_maze, held_up, printed

UPRIGHT, SIDEWAYS = (480, 640), (640, 480)
MAZES = grid_maze(1), grid_maze(2)
POSES = 10  # filmed of each sheet, and played back and forth
SWAYS = 10  # before the sheet is swapped: six seconds, so that a slow machine sees many frames of each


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


def write_clip(file, *sheets_shots):
    """Motion JPEG, which Chromium plays in a loop as its camera."""
    with file.open("wb") as clip:
        for shots in sheets_shots:
            jpegs = [jpeg(shot.picture) for shot in shots]
            clip.write(b"".join(jpegs + jpegs[-2:0:-1]) * SWAYS)
    return file
