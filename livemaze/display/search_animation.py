"""A search, played out on the paper: BFS's spreading front, or backtracking's dead ends."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from livemaze.choices import Search
from livemaze.display import pen
from livemaze.display.letterbox import Letterbox
from livemaze.maze import Maze

# In corridor widths.
TRAIL_WIDTH, FRONT_RADIUS = 0.24, 0.3
NUMBER_RADIUS, NUMBER_SIZE = 0.38, 0.44
DOORWAY_DEPTH = 0.35  # a place nearer than this to the outline is in the outer wall, and is no cell

LEAST_FRONT_RADIUS_PX = 3
LEAST_NUMBERED_CORRIDOR_PX = 20  # in a narrower one, a distance could not be read
VISITED = pen.VIOLET
DEAD_END: pen.Colour = (120, 120, 244)

MOVES_A_SECOND = 40
SHORTEST_S, LONGEST_S = 3.0, 12.0
LINGER_S = 2.0  # with the route drawn over the finished search
SEARCH_NAMES = {"bfs": "Breadth-first search", "backtrack": "Backtracking"}
SEARCH_HABITS = {
    "bfs": "spreads out evenly, so the first way that it finds is the shortest",
    "backtrack": "tries up, down, left, right, and backs out of each dead end",
}


@dataclass(frozen=True)
class Walk:
    """One maze's search, counted in moves: a cell each, or a corridor's width where there are no cells."""

    steps_xy: np.ndarray  # (n, 2, 2), as in a Trail
    retreats: np.ndarray
    lengths: np.ndarray  # of each step, in moves; 0 through a doorway
    has_cells: bool

    @staticmethod
    def through(maze: Maze, search: Search) -> Walk | None:
        """None if the maze was not searched."""
        if maze.workings is None or maze.status not in ("solved", "no_route"):
            return None
        steps_xy, retreats = maze.workings.trail(search)
        steps = pen.as_complex(steps_xy)
        if maze.grid:
            lengths = _are_cells(steps, maze).all(axis=1).astype(float)
        else:
            lengths = np.abs(steps[:, 1] - steps[:, 0]) / maze.corridor_width
        return Walk(steps_xy, retreats, lengths, maze.grid is not None)

    @property
    def moves(self) -> float:
        return self.lengths.sum()

    def until(self, moves: float) -> Walk:
        taken = np.searchsorted(np.cumsum(self.lengths), moves, side="right")
        return Walk(self.steps_xy[:taken], self.retreats[:taken], self.lengths[:taken], self.has_cells)

    def visited(self) -> int:
        """Cells, the first one included, or corridor widths."""
        return round(self.lengths[~self.retreats].sum()) + self.has_cells

    def front(self, search: Search) -> list[complex]:
        """Where backtracking stands; or BFS's queue: the places reached after the one it looks out from."""
        steps = pen.as_complex(self.steps_xy)
        reached, looking_from = steps[:, 1].tolist(), steps[-1, 0]
        if search == "backtrack":
            return reached[-1:]
        return reached[reached.index(looking_from) + 1 :] if looking_from in reached else reached

    def distances(self) -> dict[complex, int]:
        """For each cell visited, the moves from the first cell by the way that the search came."""
        known: dict[complex, int] = {}
        steps = pen.as_complex(self.steps_xy)
        for origin, target in steps[(self.lengths > 0) & ~self.retreats].tolist():
            known[target] = known.setdefault(origin, 0) + 1
        return known or dict.fromkeys(steps[:1, 1].tolist(), 0)


class SearchAnimation:
    """Plays at a pace that suits the longest of the searches, or stands still and is stepped."""

    def __init__(self, mazes: list[Maze], search: Search) -> None:
        self.search, self.paused = search, False
        self.moves = 0.0  # made so far
        self._walks: dict[Maze, Walk] = {}
        self._time: float | None = None
        self._follow(mazes)
        seconds = min(max(self._last_move / MOVES_A_SECOND, SHORTEST_S), LONGEST_S)
        self._moves_a_second = self._last_move / seconds

    @property
    def is_empty(self) -> bool:
        return not self._walks

    @property
    def has_ended(self) -> bool:
        return self.moves >= self._last_move

    @property
    def is_over(self) -> bool:
        return not self.paused and self.moves >= self._last_move + LINGER_S * self._moves_a_second

    def advance(self, mazes: list[Maze], time: float) -> None:
        """Go on to `time`, in seconds, with the mazes where they now lie."""
        self._follow(mazes)
        if self._time is not None and not self.paused:
            self.moves += (time - self._time) * self._moves_a_second
        self._time = None if self.paused else time

    def step(self, moves: int) -> None:
        """Pause, this many moves further on, or back."""
        last = int(np.ceil(self._last_move))
        self.paused, self.moves = True, min(max(min(int(self.moves), last) + moves, 0), last)

    def caption(self) -> str:
        walks = [walk.until(self.moves) for walk in self._walks.values()]
        count = sum(walk.visited() for walk in walks)
        unit = "cell" if all(walk.has_cells for walk in walks) else "corridor width"
        tally = f"{count:,} {unit}{'s' * (count != 1)} visited"
        return f"{tally}. {SEARCH_NAMES[self.search]} {SEARCH_HABITS[self.search]}"

    def hides_route_of(self, maze: Maze) -> bool:
        return maze in self._walks and self.moves < self._walks[maze].moves

    def shown(self, maze: Maze, letterbox: Letterbox) -> Walk | None:
        """The maze's search so far, in the box's pixels."""
        if maze not in self._walks or not len((walk := self._walks[maze].until(self.moves)).retreats):
            return None
        return replace(walk, steps_xy=letterbox.points(walk.steps_xy))

    def _follow(self, mazes: list[Maze]) -> None:
        """A paused frame keeps its mazes, and so its walks. The search outlasts a frame that shows none."""
        walks = {maze: self._walks.get(maze) or Walk.through(maze, self.search) for maze in mazes}
        self._walks = {maze: walk for maze, walk in walks.items() if walk} or self._walks

    @property
    def _last_move(self) -> float:
        return max((walk.moves for walk in self._walks.values()), default=0)


def draw_trail(picture: np.ndarray, walk: Walk, search: Search, corridor_px: float) -> None:
    """The corridors that the search has been through, with a disc on each cell that gets a number."""
    steps, forward = pen.as_complex(walk.steps_xy), ~walk.retreats
    parts = [(forward, VISITED)]
    if search == "backtrack":
        kept = _not_retraced(walk.retreats)
        parts = [(forward & ~kept, DEAD_END), (forward & kept, pen.BLUE)]
    for chosen, colour in parts:
        pen.stroke(picture, steps[chosen], colour, TRAIL_WIDTH * corridor_px)
        if _is_numbered(walk, corridor_px):
            for cell in walk.distances().keys() & steps[chosen].ravel().tolist():
                pen.dot(picture, cell, NUMBER_RADIUS * corridor_px, colour)


def draw_markers(picture: np.ndarray, walk: Walk, front: list[complex], corridor_px: float) -> None:
    """What goes over the trail and the route: the front, and each cell's distance if there is room."""
    is_numbered = _is_numbered(walk, corridor_px)
    radius = max((NUMBER_RADIUS if is_numbered else FRONT_RADIUS) * corridor_px, LEAST_FRONT_RADIUS_PX)
    for point in front:
        pen.dot(picture, point, radius, pen.AMBER)
    if is_numbered:
        for cell, distance in walk.distances().items():
            _draw_number(picture, distance, cell, corridor_px, pen.NIGHT if cell in front else pen.WHITE)


def _are_cells(places: np.ndarray, maze: Maze) -> np.ndarray:
    corners = pen.as_complex(maze.outline)
    sides, offsets = np.roll(corners, -1) - corners, places[..., None] - corners
    along = np.clip((offsets * sides.conj()).real / np.maximum(np.abs(sides), 1) ** 2, 0, 1)
    return np.abs(offsets - along * sides).min(axis=-1) > DOORWAY_DEPTH * maze.corridor_width


def _is_numbered(walk: Walk, corridor_px: float) -> bool:
    return walk.has_cells and corridor_px >= LEAST_NUMBERED_CORRIDOR_PX


def _draw_number(
    picture: np.ndarray, number: int, centre: complex, corridor_px: float, colour: pen.Colour
) -> None:
    text = str(number)
    size = pen.size_to_fit(text, round(NUMBER_SIZE * corridor_px), 2 * NUMBER_RADIUS * corridor_px - 2)
    left = round(centre.real - pen.text_width(text, size) / 2)
    pen.write(picture, text, left, round(centre.imag), size, colour)


def _not_retraced(retreats: np.ndarray) -> np.ndarray:
    """For each step, whether the walk has stayed at least that deep ever since."""
    depth = np.cumsum(np.where(retreats, -1, 1))
    return np.minimum.accumulate(depth[::-1])[::-1] >= depth
