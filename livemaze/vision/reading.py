"""A maze that has been read: its plan, its ends and its route, all in the view's pixels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from livemaze.choices import Search
from livemaze.matrix import edge_codes
from livemaze.maze import Maze, Stages, Trail
from livemaze.search import search_steps
from livemaze.vision import reasons
from livemaze.vision.drawing import Drawing
from livemaze.vision.ends import End, combined, find_ends, lies_in, snap
from livemaze.vision.ink import PRESENT, WALL
from livemaze.vision.picture import Framing
from livemaze.vision.plan import SURELY_CLOSED, SURELY_OPEN, Lattice, Plan
from livemaze.vision.raster import distances, sample
from livemaze.vision.routing import Outcome, graph_of, route_through
from livemaze.vision.view import View

Placement = Callable[[np.ndarray], np.ndarray]  # from the view's pixels to the picture's
Points = tuple[np.ndarray | None, np.ndarray | None]  # a start and a goal that the user gave
SMOOTHING = 5  # nodes of a corridor's middle line that are averaged; there are about six to a width


@dataclass(frozen=True, eq=False)
class Reading:
    view: View
    drawing: Drawing
    plan: Plan
    search: Search
    found: list[End]  # the ends that the sheet shows
    given: tuple[End | None, End | None] = (None, None)

    def with_given(self, start_xy: np.ndarray | None, goal_xy: np.ndarray | None) -> Reading:
        """With those of the user's ends that lie in this maze, or just outside it."""
        start, goal = (
            snap(self.plan, self.drawing, xy) if xy is not None and lies_in(self.plan, xy) else None
            for xy in (start_xy, goal_xy)
        )
        return replace(self, given=(start or self.given[0], goal or self.given[1])) if start or goal else self

    def without_given(self) -> Reading:
        return replace(self, given=(None, None))

    def with_walls(self, darkness: np.ndarray) -> Reading:
        """With better knowledge of the walls. Ends that are known stay."""
        plan = replace(self.plan, darkness=darkness, compartments=None)
        return replace(
            self, plan=plan, found=self.found if len(self.found) == 2 else find_ends(plan, self.drawing)
        )

    @cached_property
    def ends(self) -> list[End]:
        return combined(self.found, *self.given)

    @cached_property
    def outcome(self) -> Outcome:
        plan, is_open = self.plan, self.plan.darkness <= SURELY_OPEN
        if plan.flaw:
            return Outcome("unreadable", is_open, reason=plan.flaw)
        if len(self.ends) == 2:
            return route_through(plan, self.ends[0].node, self.ends[1].node, self.search)
        if not plan.shows_all_ends() or plan.faint_because == reasons.TOO_SMALL:
            is_hidden = np.isnan(plan.darkness).any()
            return Outcome("unreadable", is_open, reason=plan.hidden_by if is_hidden else plan.faint_because)
        return Outcome("no_ends", is_open, reason=reasons.NO_ENDS)

    @cached_property
    def line(self) -> np.ndarray:
        """The route as points along the middle of the corridors."""
        points = self.plan.nodes[self.outcome.route].astype(float)
        if not len(points):
            return points
        if lattice := self.plan.lattice:
            return _with_midpoints(points, self.outcome.route, lattice) if lattice.as_blocks else points
        points[1:-1] = cv2.blur(points, (1, SMOOTHING), borderType=cv2.BORDER_REPLICATE)[1:-1]
        start, goal = (
            self._way_to(end, point) for end, point in zip(self.ends, points[[0, -1]], strict=True)
        )
        return np.concatenate([start, points[:-1:2], points[-1:], goal])

    def maze(self, to_straight: Placement, framing: Framing) -> Maze:
        """The result, wherever the sheet now lies."""

        def place(points: np.ndarray) -> np.ndarray:
            return framing.to_original(to_straight(points))

        placed = place(self._landmarks)
        route, outline, (here, there) = np.split(placed, [len(self.line), -2])
        grid, cells, edges = self._table
        width = float(distances(here, there))
        status, _, _, reason = self.outcome
        return Maze(status, route, outline, grid, cells, edges, reason, width, _Workings(self, place))

    @cached_property
    def _landmarks(self) -> np.ndarray:
        middle = self.plan.outline.mean(axis=0)
        outline = cv2.approxPolyDP(self.plan.outline.astype(np.float32), 0.1 * self.plan.pitch, True).reshape(
            -1, 2
        )
        return np.concatenate([self.line, outline, [middle, middle + self.plan.corridor / np.sqrt(2)]])

    def _way_to(self, end: End, point: np.ndarray) -> np.ndarray:
        """The end's own place, if it lies off the middle line with nothing in between."""
        gap = distances(end.xy, point)
        is_clear = sample(self.drawing.walls, np.linspace(end.xy, point, int(gap) + 2)).max() < PRESENT
        return np.array([end.xy] if is_clear and gap > 1 else []).reshape(-1, 2)

    @cached_property
    def _table(self) -> tuple[tuple[int, int] | None, list[tuple[int, int]] | None, np.ndarray | None]:
        """The grid, the route's cells and the edge codes."""
        if not (lattice := self.plan.lattice):
            return None, None, None
        walls = np.ones((2 * lattice.rows + 1, 2 * lattice.columns + 1), bool)
        walls[1::2, 1::2] = False
        gates = np.argwhere(np.indices(walls.shape).sum(axis=0) % 2)
        walls[*gates[~(self.plan.darkness > SURELY_OPEN) & ~np.isnan(self.plan.darkness)].T] = False
        places = np.concatenate(
            [np.argwhere(np.ones((lattice.rows, lattice.columns))) * 2 + 1, gates[self.plan.doorways]]
        )
        route = self.outcome.route
        if lattice.as_blocks:
            cells = _with_midpoints(places[route], route, lattice).astype(int)
            return walls.shape, [(row, column) for row, column in cells.tolist()], edge_codes(walls)
        cells = places[route[route < lattice.rows * lattice.columns]] // 2
        edges = edge_codes(walls)[1::2, 1::2]
        return edges.shape, [(row, column) for row, column in cells.tolist()], edges


def with_ends_given(readings: list[Reading], ends: list[Points]) -> list[Reading]:
    """Gives each end to the one maze that it lies deepest in. `ends` has them in each maze's own view."""
    readings = readings.copy()
    for which in (0, 1):
        points = [pair[which] for pair in ends]
        depths = {i: readings[i].plan.depth_of(xy) for i, xy in enumerate(points) if xy is not None}
        if depths:
            owner = max(depths, key=depths.__getitem__)
            readings[owner] = readings[owner].with_given(
                *((None, points[owner]) if which else (points[owner], None))
            )
    return readings


def _with_midpoints(points: np.ndarray, route: np.ndarray, lattice: Lattice) -> np.ndarray:
    """Adds the block between each two cells. An opening is already a block away from its cell."""
    is_cell = route < lattice.rows * lattice.columns
    steps = np.flatnonzero(is_cell[:-1] & is_cell[1:])
    return np.insert(points, steps + 1, (points[steps] + points[steps + 1]) / 2, axis=0)


@dataclass(frozen=True)
class _Workings:
    reading: Reading
    place: Placement

    def trail(self, search: Search) -> Trail:
        plan, ends = self.reading.plan, self.reading.ends
        if len(ends) < 2:
            return Trail(np.empty((0, 2, 2)), np.empty(0, bool))
        graph = graph_of(plan, self.reading.outcome.is_open)
        steps, retreats = search_steps(graph, ends[0].node, ends[1].node, search)
        return Trail(self.place(plan.nodes)[steps], retreats)

    def stages(self) -> Stages:
        view, plan = self.reading.view, self.reading.plan
        centres, _, across = plan.probes
        reach = across / np.hypot(*across.T)[:, None] * (plan.pitch / 2 if plan.lattice else plan.pitch / 8)
        bars = np.stack([centres - reach, centres + reach], axis=1)
        is_open, is_wall = plan.darkness <= SURELY_OPEN, plan.darkness >= SURELY_CLOSED
        return Stages(
            flat=view.image,
            ink=cv2.convertScaleAbs(self.reading.drawing.ink.strength, alpha=255 / WALL),
            corridors=plan.nodes[plan.links[is_open]],
            walls=bars[is_wall],
            doubtful=bars[~is_open & ~is_wall],
        )
