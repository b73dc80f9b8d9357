"""A search, played out on the paper: BFS's spreading front, or backtracking's dead ends."""

from __future__ import annotations

from time import monotonic

import numpy as np

from livemaze.choices import Search
from livemaze.display import pen
from livemaze.maze import Maze, Trail

TRAIL_WIDTH, FRONT_RADIUS = 0.24, 0.3  # in corridor widths
LEAST_FRONT_RADIUS_PX = 3
VISITED: pen.Colour = (224, 108, 160)
DEAD_END: pen.Colour = (120, 120, 244)

STEPS_A_SECOND = 40
SHORTEST_S, LONGEST_S = 3.0, 12.0
LINGER_S = 2.0  # with the route drawn over the finished search
SEARCH_CAPTIONS = {
    "bfs": "Breadth-first search spreads out evenly, so the first way that it finds is the shortest",
    "backtrack": "Backtracking tries up, down, left, right, and backs out of each dead end",
}


class Replay:
    """The clock of one showing, which starts now. It is paced to suit the longest of the searches."""

    def __init__(self, mazes: list[Maze], search: Search) -> None:
        trails = [maze.workings.trail(search) for maze in mazes if maze.workings and has_search(maze)]
        steps = max((len(trail.retreats) for trail in trails), default=0)
        self._seconds = min(max(steps / STEPS_A_SECOND, SHORTEST_S), LONGEST_S)
        self._began = monotonic()

    def progress(self) -> float:
        return min((monotonic() - self._began) / self._seconds, 1)

    def is_over(self) -> bool:
        return monotonic() - self._began > self._seconds + LINGER_S


def has_search(maze: Maze) -> bool:
    return maze.workings is not None and maze.status in ("solved", "no_route")


def draw_search(
    picture: np.ndarray, trail: Trail, search: Search, progress: float, corridor_width: float
) -> None:
    """Draw the search as it stands when `progress`, from 0 to 1, of its steps have been taken."""
    taken = min(int(progress * len(trail.retreats)) + 1, len(trail.retreats))
    if not taken:
        return
    steps, width = pen.as_complex(trail.steps_xy[:taken]), TRAIL_WIDTH * corridor_width
    if search == "bfs":
        pen.stroke(picture, steps, VISITED, width)
        front = _front(steps)
    else:
        forward, kept = ~trail.retreats[:taken], _not_retraced(trail.retreats[:taken])
        pen.stroke(picture, steps[forward & ~kept], DEAD_END, width)
        pen.stroke(picture, steps[forward & kept], pen.BLUE, width)
        front = steps[-1:, 1]
    if progress < 1:
        for point in front:
            pen.disc(picture, point, max(FRONT_RADIUS * corridor_width, LEAST_FRONT_RADIUS_PX), pen.AMBER)


def _front(steps: np.ndarray) -> np.ndarray:
    """BFS's queue: the places reached after the one that it is now looking out from."""
    reached, looking_from = steps[:, 1], steps[-1, 0]
    place = np.flatnonzero(reached == looking_from)
    return reached[place[0] + 1 :] if len(place) else reached


def _not_retraced(retreats: np.ndarray) -> np.ndarray:
    """For each step, whether the walk has stayed at least that deep ever since."""
    depth = np.cumsum(np.where(retreats, -1, 1))
    return np.minimum.accumulate(depth[::-1])[::-1] >= depth
