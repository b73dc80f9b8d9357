"""A reading as a Maze, wherever its sheet now lies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from livemaze.answer.sheet_map import SheetMap
from livemaze.choices import Search
from livemaze.geometry import distances, normals
from livemaze.marking.redraw import redraw
from livemaze.marking.verdict import judge, way_on
from livemaze.maze import Maze, Stages, Trail
from livemaze.solving.ends import Kind
from livemaze.solving.matrix import edge_codes
from livemaze.solving.plan import CLOSED
from livemaze.solving.search import search_steps
from livemaze.steering import millimetres_per_unit, target_on
from livemaze.vision.reading import Reading

Placement = Callable[[np.ndarray], np.ndarray]  # from the view's pixels to the picture's
OUTLINE_TOLERANCE = 0.15  # pitches


class Result:
    """Works out once all that does not depend on where the sheet is."""

    def __init__(self, reading: Reading, mm: tuple[float, float] | None = None) -> None:
        self.reading, floor, outcome = reading, reading.floor, reading.outcome
        grid, cells, edges, line = _table(reading)
        outline = cv2.approxPolyDP(floor.outline, OUTLINE_TOLERANCE * floor.pitch, True).reshape(-1, 2)
        under = reading.plan.links[reading.plan.under & reading.plan.links_along(outcome.route)]
        bridges, middle = reading.plan.nodes[under].mean(axis=1), outline.mean(axis=0)
        self._map = sheet = SheetMap(reading, mm) if grid or len(line) else None
        corners = sheet.corners if sheet else np.empty((0, 2))
        parts = [line, outline, bridges, corners, np.array([middle, middle + floor.corridor / np.sqrt(2)])]
        self.points, self._splits = np.concatenate(parts), np.cumsum([0, *map(len, parts)]).tolist()
        reason = outcome.reason and outcome.reason.value
        self._maze = Maze(outcome.status, line, outline, grid, cells, edges, reason, corners=corners)
        if sheet and len(line):
            as_blocks = bool(reading.plan.lattice and reading.plan.lattice.as_blocks)
            self._scale = millimetres_per_unit(mm, sheet.size) * (2 if as_blocks and not mm else 1)
            self._maze = (
                self._maze.with_directions(mm, as_blocks)
                if grid
                else replace(self._maze, waypoints=sheet.waypoints() * self._scale)
            )

    def maze(
        self, placed: np.ndarray, place: Placement, number: int = 0, start_xy: np.ndarray | None = None
    ) -> Maze:
        """`placed` is where `points` now lie, and `start_xy` where in the view the start's sign is."""
        route, outline, bridges, corners, span = (placed[a:b] for a, b in pairwise(self._splits))
        position, target = self._steering(start_xy)
        return replace(
            self._maze,
            route=route,
            outline=outline,
            bridges=bridges,
            corners=corners if len(corners) else None,
            position=position,
            target=target,
            corridor_width=float(distances(*span)),
            workings=_Workings(self, place),
            id=number,
        )

    @cached_property
    def stretches(self) -> list[np.ndarray]:
        if self.reading.outcome.status != "solved":
            return []
        blank, darkness = redraw(self.reading, self.reading.picture.whole)
        return [self.reading.line_along(each) for each in way_on(blank, judge(blank, darkness))]

    def _steering(self, start_xy: np.ndarray | None) -> tuple[np.ndarray | None, np.ndarray | None]:
        """The position and the target."""
        reading = self.reading
        if not (
            self._map and len(reading.line) and (reading.ends[0].width or reading.ends[0].kind == Kind.GIVEN)
        ):
            return None, None
        here = reading.ends[0].xy if start_xy is None else start_xy
        there = target_on(reading.line, here, reading.floor.corridor)
        position, target = self._map.place(np.array([here, there])) * self._scale
        return position, target


def _table(
    reading: Reading,
) -> tuple[tuple[int, int] | None, list[tuple[int, int]] | None, np.ndarray | None, np.ndarray]:
    """The grid, the route's cells, the edge codes, and the route's line."""
    plan, route, line = reading.plan, reading.outcome.route, reading.line
    if not (lattice := plan.lattice):
        return None, None, None, line
    walls = np.ones((2 * lattice.rows + 1, 2 * lattice.columns + 1), bool)
    walls[1::2, 1::2] = False
    gates = np.argwhere(np.indices(walls.shape).sum(axis=0) % 2)
    walls[*gates[plan.is_open].T] = False
    centres = np.argwhere(np.ones((lattice.rows, lattice.columns))) * 2 + 1
    places = np.concatenate([centres, gates[plan.links[:, 1] >= len(centres)]])[route]
    is_cell = route < len(centres)
    if not lattice.as_blocks:
        edges = edge_codes(walls)[1::2, 1::2]
        return edges.shape, [(row, column) for row, column in (places[is_cell] // 2).tolist()], edges, line
    # There is a block between each two cells. An opening is already a block away from its cell.
    steps = np.flatnonzero(is_cell[:-1] & is_cell[1:])
    places, line = (
        np.insert(each, steps + 1, (each[steps] + each[steps + 1]) / 2, 0) for each in (places, line)
    )
    return walls.shape, [(row, column) for row, column in places.tolist()], edge_codes(walls), line


@dataclass(frozen=True)
class _Workings:
    result: Result
    place: Placement

    def hints(self) -> list[np.ndarray]:
        return [self.place(stretch) for stretch in self.result.stretches]

    def trail(self, search: Search) -> Trail:
        reading = self.result.reading
        if len(reading.ends) < 2:
            return Trail(np.empty((0, 2, 2)), np.empty(0, bool))
        start, goal = (end.node for end in reading.ends)
        steps, retreats = search_steps(reading.plan.graph(reading.outcome.is_open), start, goal, search)
        return Trail(self.place(reading.plan.nodes)[steps], retreats)

    def stages(self) -> Stages:
        reading, plan = self.result.reading, self.result.reading.plan
        steps = plan.nodes[plan.links]
        ahead, middles = steps[:, 1] - steps[:, 0], steps.mean(axis=1)
        if plan.lattice:
            middles = np.where(np.isin(plan.links[:, 1:], plan.mouths), steps[:, 1], middles)
        reach = reading.floor.pitch / (2 if plan.lattice else 8)
        aside = normals(ahead) * reach
        bars = np.stack([middles - aside, middles + aside], axis=1)
        return Stages(
            flat=reading.view.image,
            ink=cv2.convertScaleAbs(reading.floor.wall, alpha=255),
            corridors=steps[plan.is_open & ~plan.narrow],
            walls=bars[plan.wall >= CLOSED],
            doubtful=bars[plan.may_be_open & ~plan.is_open & ~plan.narrow],
        )
