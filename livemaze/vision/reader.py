"""From a picture to its mazes: propose regions, flatten each, read it, and keep what is a maze."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.choices import Search
from livemaze.maze import Maze, Point
from livemaze.vision import reasons
from livemaze.vision.corridor_reader import read_corridors
from livemaze.vision.drawing import sort_ink
from livemaze.vision.ends import find_doors, find_ends, lies_in
from livemaze.vision.grid_reader import read_grid
from livemaze.vision.hidden import with_hidden_parts
from livemaze.vision.ink import measure_ink
from livemaze.vision.likeness import RICHLY_WINDING, objection
from livemaze.vision.locate import LOOKS, Region, propose
from livemaze.vision.plan import Plan
from livemaze.vision.raster import halve, overlap, project, to_grey
from livemaze.vision.reading import Reading
from livemaze.vision.routing import farthest_stray
from livemaze.vision.view import flatten

LOOK_SIDE_PX = 2048  # a longer picture is halved for the search; mazes are read at full size
PITCH_MISJUDGED = 1.35  # the ratio of guessed to measured pitch past which a view is made again
NARROWEST_CORRIDOR_PX = 4.5  # of a view; it is enlarged so that a maze's are wider
TRIES_PER_PASS = 6  # regions that turn out to be no maze


class Request(NamedTuple):
    """What the user asked for. The ends are in the picture's pixels."""

    start: Point | None = None
    goal: Point | None = None
    search: Search = "bfs"
    vouched: bool = False  # the user has pointed at a maze, though not in this picture


def read_picture(image: np.ndarray, request: Request) -> list[Reading]:
    grey = to_grey(image)
    halvings = max(0, int(np.ceil(np.log2(max(grey.shape) / LOOK_SIDE_PX))))
    small = halve(grey, halvings)
    readings: list[Reading] = []
    best_winding = 0.0
    for look in LOOKS:
        tries = 0
        for region in propose(small, halvings, look):
            if readings and region.winding < min(RICHLY_WINDING, 0.3 * best_winding):
                continue
            rivals = [each for each in readings if overlap(region.hull, outline_of(each))]
            if not all(_may_be_bettered(each, region) for each in rivals):
                continue
            reading = read_region(image, region, request)
            if reading and (not rivals or reading.outcome.status == "solved"):
                best_winding = max(best_winding, region.winding)
                readings = [*(each for each in readings if each not in rivals), reading]
            elif (tries := tries + 1) == TRIES_PER_PASS:
                break
        if any(each.outcome.status in ("solved", "no_route") for each in readings):
            break
    return readings


def _may_be_bettered(reading: Reading, region: Region) -> bool:
    """A reading with no answer may have missed part of its maze, so a larger region gets its turn."""
    hull = project(reading.view.hull, reading.view.to_picture)
    growth = cv2.contourArea(region.hull.astype(np.float32)) / cv2.contourArea(hull.astype(np.float32))
    if reading.view.light_ink != region.light_ink:
        return reading.outcome.status != "solved"
    return reading.outcome.status != "solved" and len(find_doors(reading.plan)) > 2 and 1.01 < growth < 1.5


def outline_of(reading: Reading) -> np.ndarray:
    return project(reading.plan.outline, reading.view.to_picture)


def read_region(image: np.ndarray, region: Region, request: Request) -> Reading | None:
    """None if the region holds no maze."""
    view = flatten(image, region)
    ink = measure_ink(view)
    if ink and not 1 / PITCH_MISJUDGED < ink.pitch / view.pitch < PITCH_MISJUDGED:
        view = flatten(image, region._replace(pitch=region.pitch * ink.pitch / view.pitch))
        ink = measure_ink(view)
    if ink is None or ink.corridor < NARROWEST_CORRIDOR_PX:
        return None
    drawing, to_view = sort_ink(view, ink), np.linalg.inv(view.to_picture)
    given = [
        None if xy is None else project(np.array(xy, float), to_view) for xy in (request.start, request.goal)
    ]

    def solved(plan: Plan | None) -> Reading | None:
        if plan is None:
            return None
        plan = with_hidden_parts(plan, view, drawing)
        vouched = request.vouched or all(xy is not None and lies_in(plan, xy) for xy in given)
        if objection(plan, drawing, region.winding, vouched):
            return None
        return Reading(view, drawing, plan, request.search, find_ends(plan, drawing)).with_given(*given)

    on_grid = read_grid(view, drawing) if view.four_sided else None
    by_grid = solved(on_grid and on_grid.plan)
    if on_grid and by_grid and on_grid.exact:
        return by_grid
    by_corridors = solved(read_corridors(view, drawing))
    if by_corridors and not by_grid and by_corridors.outcome.reason == by_corridors.plan.faint_because:
        return solved(read_corridors(view, drawing, finely=True)) or by_corridors
    return _agreed(by_grid, by_corridors)


def _agreed(on_grid: Reading | None, by_corridors: Reading | None) -> Reading | None:
    """The grid's reading, unless the corridors tell another story."""
    if not (on_grid and by_corridors):
        return on_grid or by_corridors
    if by_corridors.outcome.status != "solved":
        return on_grid
    if on_grid.outcome.status in ("unreadable", "no_ends"):
        return by_corridors
    if not _squeezes(by_corridors) and (on_grid.outcome.status == "no_route" or _squeezes(on_grid)):
        return (
            by_corridors  # a corridor of full width leads through where the lattice, a poor fit, has a wall
        )
    if on_grid.outcome.status == "solved":
        first, second = (replace(each, search="bfs").line for each in (on_grid, by_corridors))
        if max(farthest_stray(first, second), farthest_stray(second, first)) < 1.2 * on_grid.plan.pitch:
            return on_grid
    return replace(on_grid, plan=replace(on_grid.plan, flaw=reasons.UNCLEAR))


def _squeezes(reading: Reading) -> bool:
    """Whether the route takes a step that would be a wall if there were any other way."""
    return bool(reading.plan.narrow[reading.plan.links_on(reading.outcome.route)].any())


def in_reading_order(mazes: list[Maze]) -> list[Maze]:
    """By rows from the top, and from the left in each. A maze is in a row if its middle is."""
    if len(mazes) < 2:
        return mazes
    rows: list[list[Maze]] = []
    for maze in sorted(mazes, key=lambda each: each.outline[:, 1].min()):
        heights = maze.outline[:, 1]
        if rows and (heights.min() + heights.max()) / 2 < rows[-1][0].outline[:, 1].max():
            rows[-1].append(maze)
        else:
            rows.append([maze])
    return [maze for row in rows for maze in sorted(row, key=lambda each: each.outline[:, 0].min())]
