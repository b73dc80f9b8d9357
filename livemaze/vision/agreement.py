"""How far the grid reader's word goes, and whose word stands when the two readers differ."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from livemaze.vision import reasons
from livemaze.vision.ends import snap
from livemaze.vision.grid_reader import GridReading
from livemaze.vision.ink import FIRM
from livemaze.vision.likeness import BARELY_WINDING, HARDLY_WINDING, SMALL_CELLS
from livemaze.vision.raster import sample
from livemaze.vision.reading import Reading
from livemaze.vision.routing import farthest_stray
from livemaze.vision.signs import find_doors

AGREEING = 1.2  # pitches between the two readers' routes, or between their lengths
WHOLE_WIDTH = (-0.2, 0, 0.2)  # lanes, in steps from the route; a speck or a wall alongside misses one


def is_beyond_question(grid: GridReading, by_grid: Reading) -> bool:
    """Many doors and no ends suggest that the lattice has missed a wall, and so does ink on the route."""
    has_outer_wall = len(by_grid.ends) == 2 or len(find_doors(by_grid.plan)) < 3
    return grid.exact and has_outer_wall and not _is_on_ink(by_grid)


def as_far_as_trusted(grid: GridReading, by_grid: Reading) -> Reading:
    """A lattice that fits badly may be miscounted, put a wall across a corridor, or miss one."""
    is_miscounted = grid.suspect and by_grid.outcome.reason != reasons.IN_PIECES
    is_loose = not grid.snug or (not grid.exact and grid.plan.cell_count < SMALL_CELLS)
    is_barred = is_loose and (by_grid.outcome.status == "no_route" or _squeezes(by_grid))
    is_astray = not grid.exact and _is_on_ink(by_grid, WHOLE_WIDTH)
    return _in_doubt(by_grid) if is_miscounted or is_barred or is_astray else by_grid


def stands_alone(grid: GridReading, winding: float) -> bool:
    """Whether it needs no second opinion. A floor plan fits some lattice, and so do a few crossing frames."""
    if winding < HARDLY_WINDING and not grid.exact:
        return grid.snug and len(find_doors(grid.plan)) in (0, 2)
    return grid.snug or winding >= BARELY_WINDING


def unless_doors_missed(grid: GridReading, by_corridors: Reading) -> Reading:
    """Where a lens squeezes a printed maze's rim, its doors pass for pen gaps, and other ends are taken."""
    is_missed = grid.snug and len(find_doors(grid.plan)) > 2 and not find_doors(by_corridors.plan)
    is_refused = by_corridors.outcome.reason == reasons.TOO_SMALL  # which is the better advice
    return _in_doubt(by_corridors) if is_missed and not is_refused else by_corridors


def agreed(grid: GridReading, by_grid: Reading, by_corridors: Reading) -> Reading:
    """The grid's reading, unless the corridors tell another story."""
    if grid.snug and not find_doors(by_grid.plan) and not find_doors(by_corridors.plan):
        # In a closed maze, the lattice sees signs that the corridor reader cannot, such as a grey cell.
        found = [snap(by_corridors.plan, by_corridors.drawing, end.xy) for end in by_grid.found]
        by_corridors = replace(by_corridors, found=found)
    status = by_grid.outcome.status
    if by_corridors.outcome.status != "solved":
        return by_corridors if by_grid.plan.flaw == reasons.UNCLEAR else by_grid
    if status in ("unreadable", "no_ends") and by_grid.plan.flaw != reasons.OUT_OF_VIEW:
        return by_corridors
    # A corridor of full width leads through where the lattice, a poor fit, has a wall or misses one.
    if not _squeezes(by_corridors) and (status == "no_route" or _squeezes(by_grid) or _is_on_ink(by_grid)):
        return by_corridors
    if status == "solved" and _same_or_tied(by_grid, by_corridors):
        return by_grid
    return _in_doubt(by_grid) if grid.snug else by_corridors


def _in_doubt(reading: Reading) -> Reading:
    return replace(reading, plan=replace(reading.plan, flaw=reading.plan.flaw or reasons.UNCLEAR))


def _same_or_tied(by_grid: Reading, by_corridors: Reading) -> bool:
    by_grid, by_corridors = (replace(each, search="bfs") for each in (by_grid, by_corridors))
    first, second, limit = by_grid.line, by_corridors.line, AGREEING * by_grid.plan.pitch
    if max(farthest_stray(first, second), farthest_stray(second, first)) < limit:
        return True
    has_loops = np.count_nonzero(by_grid.outcome.is_open) > 1.03 * by_grid.plan.cell_count + 3
    blocks_walked = [np.abs(np.diff(line, axis=0)).sum() for line in (first, second)]
    return bool(has_loops and abs(blocks_walked[0] - blocks_walked[1]) < limit + 0.1 * blocks_walked[0])


def _is_on_ink(reading: Reading, lanes: tuple[float, ...] = (0,)) -> bool:
    """Whether a step of the route meets ink in all these lanes. Its ends may be symbols, and do not count."""
    inner = reading.line[1:-1]
    if len(inner) < 2:
        return False
    along = np.linspace(inner[:-1], inner[1:], int(reading.plan.pitch))
    aside = np.diff(inner, axis=0)[:, ::-1] * [-1, 1]
    meets_ink = [(sample(reading.drawing.walls, along + lane * aside) > FIRM).any(axis=0) for lane in lanes]
    return bool(np.all(meets_ink, axis=0).any())


def _squeezes(reading: Reading) -> bool:
    """Whether the route takes a step that would be a wall if there were any other way."""
    return bool(reading.plan.narrow[reading.plan.links_on(reading.outcome.route)].any())
