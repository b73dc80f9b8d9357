"""Read one region: flatten it, sort its ink, and let the grid and corridor readers have their say."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.choices import Search
from livemaze.vision.agreement import (
    agreed,
    as_far_as_trusted,
    is_beyond_question,
    stands_alone,
    unless_doors_missed,
)
from livemaze.vision.corridor_reader import read_corridors
from livemaze.vision.drawing import sort_ink
from livemaze.vision.ends import find_ends, lies_in
from livemaze.vision.grid_reader import read_grid
from livemaze.vision.hidden import with_hidden_parts
from livemaze.vision.ink import Ink, measure_ink
from livemaze.vision.likeness import could_have_corridors, objection
from livemaze.vision.locate import Region
from livemaze.vision.loose_wall import find_loose_arc, find_loose_wall, opens_on_more_walls
from livemaze.vision.picture import Picture
from livemaze.vision.plan import Plan
from livemaze.vision.raster import area, project
from livemaze.vision.reading import Points, Reading
from livemaze.vision.signs import find_doors
from livemaze.vision.view import View, flatten

PITCH_MISJUDGED = 1.35  # the ratio of guessed to measured pitch past which a view is made again
GRAIN, GRAIN_CELLS = 0.65, 1000  # ink that is so much finer than guessed, over so many cells, is grain
ALL_ROUND = 0.92  # the closure of a region that can hardly be part of a larger maze
NARROWEST_CORRIDOR_PX = 4.5  # in a view, which is enlarged so that a maze's are wider


class Request(NamedTuple):
    """What the user asked for. The ends are in the picture's straight pixels."""

    start: np.ndarray | None = None
    goal: np.ndarray | None = None
    search: Search = "bfs"
    vouched: bool = False  # the user has pointed at a maze, though not in this picture

    def in_view(self, view: View) -> Points:
        to_view = np.linalg.inv(view.to_picture)
        start, goal = (None if xy is None else project(xy, to_view) for xy in (self.start, self.goal))
        return start, goal


def read_region(picture: Picture, region: Region, request: Request) -> Reading | None:
    """None if the region holds no maze."""
    if (measured := _measured_view(picture, region)) is None:
        return None
    view, ink = measured
    reading = _read_view(view, ink, region, request)
    if reading is None or view.four_sided:
        return reading
    if (arc := find_loose_arc(reading.plan, reading.drawing)) is not None:
        whole = _read_view(view.including(arc), ink, region, request)
        # An ornament makes a corridor that is no part of the maze, with two more doors.
        if whole and len(find_doors(whole.plan)) <= 2:
            return whole
    may_be_part = view.is_convex and region.closure < ALL_ROUND
    return None if may_be_part and opens_on_more_walls(reading.plan, reading.drawing) else reading


def _read_view(view: View, ink: Ink, region: Region, request: Request) -> Reading | None:
    drawing, given = sort_ink(view, ink), request.in_view(view)
    grid = read_grid(view, drawing) if view.four_sided else None
    if grid and (wall := find_loose_wall(grid.plan, ink)) is not None:
        view = view.including(wall)
        drawing = sort_ink(view, ink)
        grid = read_grid(view, drawing, has_loose_wall=True)

    def if_maze(plan: Plan | None) -> Reading | None:
        if plan is None:
            return None
        plan = with_hidden_parts(plan, view, drawing)
        vouched = request.vouched or all(xy is not None and lies_in(plan, xy) for xy in given)
        if objection(plan, drawing, region, vouched):
            return None
        return Reading(view, drawing, plan, request.search, find_ends(plan, drawing)).with_given(*given)

    by_grid = if_maze(grid.plan) if grid else None
    if grid and by_grid and is_beyond_question(grid, by_grid):
        return by_grid
    may_have_corridors = could_have_corridors(drawing, region.winding)
    by_corridors = if_maze(read_corridors(view, drawing)) if may_have_corridors else None
    if grid and by_grid:
        by_grid = as_far_as_trusted(grid, by_grid)
        if by_corridors:
            return agreed(grid, by_grid, by_corridors)
        return by_grid if stands_alone(grid, region.winding) else None
    if grid and by_corridors:
        by_corridors = unless_doors_missed(grid, by_corridors)
    if by_corridors and by_corridors.outcome.reason == by_corridors.plan.faint_because:
        return if_maze(read_corridors(view, drawing, finely=True)) or by_corridors
    return by_corridors


def _measured_view(picture: Picture, region: Region) -> tuple[View, Ink] | None:
    """A view at the scale that suits its ink, or None if that ink is not a maze's."""
    for _ in range(2):
        view = flatten(picture, region)
        if (ink := measure_ink(view)) is None:
            return None
        ratio = ink.pitch / view.pitch
        # Noise, carpet and gravel are far finer than their long outlines suggest, and costly to enlarge.
        # A maze with bays seems so too, but it is not convex.
        if view.is_convex and ratio < GRAIN and area(view.hull) > GRAIN_CELLS * ink.pitch**2:
            return None
        if 1 / PITCH_MISJUDGED < ratio < PITCH_MISJUDGED:
            break
        region = region._replace(pitch=region.pitch * ratio)
    return (view, ink) if ink and ink.corridor >= NARROWEST_CORRIDOR_PX else None
