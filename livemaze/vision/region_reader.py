"""Read one region: flatten it, sort its ink, and let the grid and corridor readers have their say."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from livemaze.choices import Search
from livemaze.vision import reasons
from livemaze.vision.corridor_reader import read_corridors
from livemaze.vision.drawing import sort_ink
from livemaze.vision.ends import find_ends, lies_in, snap
from livemaze.vision.grid_reader import read_grid
from livemaze.vision.hidden import with_hidden_parts
from livemaze.vision.ink import Ink, measure_ink
from livemaze.vision.likeness import BARELY_WINDING, could_have_corridors, objection
from livemaze.vision.locate import Region
from livemaze.vision.loose_wall import find_loose_wall
from livemaze.vision.picture import Picture
from livemaze.vision.plan import Plan
from livemaze.vision.raster import area, project
from livemaze.vision.reading import Points, Reading
from livemaze.vision.routing import farthest_stray
from livemaze.vision.signs import find_doors
from livemaze.vision.view import View, flatten

PITCH_MISJUDGED = 1.35  # the ratio of guessed to measured pitch past which a view is made again
GRAIN, GRAIN_CELLS = 0.65, 1000  # ink that is so much finer than guessed, over so many cells, is grain
NARROWEST_CORRIDOR_PX = 4.5  # in a view, which is enlarged so that a maze's are wider
AGREEING = 1.2  # pitches between the two readers' routes, or between their lengths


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
    if grid and by_grid and grid.suspect and by_grid.outcome.status != "unreadable":
        by_grid = _in_doubt(by_grid)
    is_settled = (
        grid and by_grid and grid.exact and (len(by_grid.ends) == 2 or len(find_doors(by_grid.plan)) < 3)
    )
    if is_settled:
        return by_grid
    by_corridors = (
        if_maze(read_corridors(view, drawing)) if could_have_corridors(drawing, region.winding) else None
    )
    if grid and by_grid and by_corridors and grid.snug and _runs_corner_to_corner(by_corridors):
        # The lattice sees signs that the corridor reader cannot, such as a cell filled with grey.
        found = [snap(by_corridors.plan, drawing, end.xy) for end in by_grid.found]
        by_corridors = replace(by_corridors, found=found)
    if grid and by_grid and not grid.snug and (by_grid.outcome.status == "no_route" or _squeezes(by_grid)):
        by_grid = _in_doubt(by_grid)
    if grid and by_grid and by_corridors:
        return _agreed(by_grid, by_corridors, grid.snug)
    if by_corridors and by_corridors.outcome.reason == by_corridors.plan.faint_because:
        return if_maze(read_corridors(view, drawing, finely=True)) or by_corridors
    is_rooms = (
        grid and not grid.snug and region.winding < BARELY_WINDING
    )  # a loose fit needs a second opinion
    return by_corridors or (None if is_rooms else by_grid)


def _measured_view(picture: Picture, region: Region) -> tuple[View, Ink] | None:
    """A view at the scale that suits its ink, or None if that ink is not a maze's."""
    for _ in range(2):
        view = flatten(picture, region)
        if (ink := measure_ink(view)) is None:
            return None
        ratio = ink.pitch / view.pitch
        # Noise, carpet and gravel are far finer than their long outlines suggest, and costly to enlarge.
        # So is a shaped maze, whose hull takes in its bays.
        if view.is_convex and ratio < GRAIN and area(view.hull) > GRAIN_CELLS * ink.pitch**2:
            return None
        if 1 / PITCH_MISJUDGED < ratio < PITCH_MISJUDGED:
            break
        region = region._replace(pitch=region.pitch * ratio)
    return (view, ink) if ink and ink.corridor >= NARROWEST_CORRIDOR_PX else None


def _agreed(by_grid: Reading, by_corridors: Reading, is_snug: bool) -> Reading:
    """The grid's reading, unless the corridors tell another story."""
    status = by_grid.outcome.status
    if by_corridors.outcome.status != "solved":
        return by_corridors if by_grid.plan.flaw == reasons.UNCLEAR else by_grid
    if status in ("unreadable", "no_ends") and by_grid.plan.flaw != reasons.OUT_OF_VIEW:
        return by_corridors
    # A corridor of full width leads through where the lattice, a poor fit, has a wall.
    if not _squeezes(by_corridors) and (status == "no_route" or _squeezes(by_grid)):
        return by_corridors
    if status == "solved" and _same_or_tied(
        *(replace(each, search="bfs") for each in (by_grid, by_corridors))
    ):
        return by_grid
    return _in_doubt(by_grid) if is_snug else by_corridors


def _in_doubt(reading: Reading) -> Reading:
    return replace(reading, plan=replace(reading.plan, flaw=reading.plan.flaw or reasons.UNCLEAR))


def _same_or_tied(by_grid: Reading, by_corridors: Reading) -> bool:
    first, second, limit = by_grid.line, by_corridors.line, AGREEING * by_grid.plan.pitch
    if max(farthest_stray(first, second), farthest_stray(second, first)) < limit:
        return True
    has_loops = np.count_nonzero(by_grid.outcome.is_open) > 1.03 * by_grid.plan.cell_count + 3
    blocks_walked = [np.abs(np.diff(line, axis=0)).sum() for line in (first, second)]
    return bool(has_loops and abs(blocks_walked[0] - blocks_walked[1]) < limit + 0.1 * blocks_walked[0])


def _runs_corner_to_corner(reading: Reading) -> bool:
    return np.array_equal([end.xy for end in reading.found], np.asarray(reading.plan.corners))


def _squeezes(reading: Reading) -> bool:
    """Whether the route takes a step that would be a wall if there were any other way."""
    return bool(reading.plan.narrow[reading.plan.links_on(reading.outcome.route)].any())
