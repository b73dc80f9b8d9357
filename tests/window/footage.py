"""What the loopback camera shows: a sheet on a tripod, and another in exactly its place."""

from functools import cache
from typing import NamedTuple

import numpy as np

from simulation.clips import clip
from simulation.judge import verdict
from tests.window.mjpeg import jpeg


class Shot(NamedTuple):
    picture: np.ndarray
    jpegs: list[bytes]
    route: np.ndarray  # (n, 3): x, y in the picture, and how far a right route may stray

    def is_solved_in(self, record):
        routes = [np.array(maze["route"]) for maze in record["mazes"] if maze["status"] == "solved"]
        return verdict(routes, [self.route]) == "right"


@cache
def two_sheets(seed=1):
    film, shots = clip(seed, "swap"), []
    view = film.view(0)
    for sheet in film.sheet(0), film.sheet(4):
        pictures = [film.room.shoot(sheet, [view]) for _ in range(2)]  # they differ by the sensor's noise
        [truth] = sheet.routes
        route = view.to_frame(truth[:, :2])
        scale = np.median(np.hypot(*np.diff(route, axis=0).T) / np.hypot(*np.diff(truth[:, :2], axis=0).T))
        shots.append(Shot(pictures[0], list(map(jpeg, pictures)), np.c_[route, scale * truth[:, 2]]))
    return shots
