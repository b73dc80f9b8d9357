"""Whether a drawing is a maze, and not a sudoku, a QR code, a floor plan or a page of text.

A maze has no checksum, so it must pass every test here. The cheap ones come first.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.graph import components
from livemaze.vision.drawing import Drawing
from livemaze.vision.ink import FIRM, WALL
from livemaze.vision.locate import Region
from livemaze.vision.plan import SURELY_CLOSED, Plan
from livemaze.vision.raster import area, as_mask, clearance, filled, quantile, sample, share_in_two, square
from livemaze.vision.signs import find_doors, marks_in_maze

SMALL_CELLS = 100  # a lattice this small turns up by chance within a larger drawing
RICHLY_WINDING = 3.5  # past this, a drawing may have any outline
HARDLY_WINDING = 1.2  # short of this, a maze is on a lattice or in pen
BARELY_WINDING = 2.5  # short of this, it may be rooms rather than corridors
LIGHT_WINDING = 2.0  # the least, in light ink with no lattice
CELLS_BY_WINDING = 40  # the most cells, as a multiple of the winding squared
ON_A_MAT = 0.25  # share of the outline


class Measure(NamedTuple):
    """Something measured, and the range in which it lies for a maze."""

    name: str
    value: float
    least: float = 0
    most: float = np.inf


def could_have_corridors(drawing: Drawing, winding: float) -> bool:
    """What can be told before the corridor reader, which is the costly one, has run."""
    return _first_failed(_of_ink(drawing, winding)) is None


def objection(plan: Plan, drawing: Drawing, region: Region, ends_given: bool) -> Measure | None:
    """The first measure that is not a maze's, if any."""
    return _first_failed(
        chain(
            _of_any_plan(plan, drawing, region.winding, ends_given),
            _of_surroundings(plan, drawing) if plan.cell_count < SMALL_CELLS or not plan.lattice else (),
            _of_lattice(plan, drawing, region) if plan.lattice else _of_corridors(plan, drawing, region),
        )
    )


def _first_failed(measures: Iterator[Measure]) -> Measure | None:
    return next((each for each in measures if not each.least <= each.value <= each.most), None)


def _of_ink(drawing: Drawing, winding: float) -> Iterator[Measure]:
    yield Measure("winding", winding, least=1)
    thickest = 0.12 if winding < HARDLY_WINDING else 0.58
    yield Measure("wall thickness in pitches", drawing.ink.thickness / drawing.ink.pitch, most=thickest)
    yield _overflow(drawing)


def _overflow(drawing: Drawing) -> Measure:
    return Measure("share of the walls that runs on outside", drawing.overflow, most=0.15)


def _of_any_plan(plan: Plan, drawing: Drawing, winding: float, ends_given: bool) -> Iterator[Measure]:
    parts = components(len(plan.nodes), plan.links[~(plan.darkness >= SURELY_CLOSED)])
    # A wall across the route cuts a maze in two. The picture's edge cuts it more; a user can vouch for it.
    least = 0.45 if ends_given or plan.flaw else 0.72 if plan.lattice else 0.8
    joined = share_in_two(parts[: len(plan.nodes) - len(plan.doorways)])
    yield Measure("share of the corridors in the two largest parts", joined, least)
    yield Measure("share unseen", np.isnan(plan.darkness).mean(), most=0.4)
    if plan.flaw:
        yield Measure("winding of the part in view", winding, least=2)
        yield Measure("share of the region", area(plan.outline) / area(drawing.hull), least=0.5)
    else:
        yield Measure("doors", len(find_doors(plan)), most=6 if plan.lattice else 4)


def _of_surroundings(plan: Plan, drawing: Drawing) -> Iterator[Measure]:
    ink = drawing.ink
    band = _grown(plan, drawing, 0.8 * plan.pitch) > _grown(
        plan, drawing, 0.25 * plan.pitch + ink.thickness / 2
    )
    strokes = as_mask(as_mask(ink.strength > FIRM) > ink.mat)
    # Large cells reach past the sheet's margin into the room. A part of a larger maze has more doors.
    most = 0.15 if plan.lattice and len(find_doors(plan)) == 2 else 0.1
    yield Measure("share of ink just outside", cv2.mean(strokes, as_mask(band))[0], most=most)
    yield _overflow(drawing)


def _of_lattice(plan: Plan, drawing: Drawing, region: Region) -> Iterator[Measure]:
    is_wall = plan.darkness >= SURELY_CLOSED
    # The white between blocks of black is no maze, and nor is a maze's own negative.
    thickest = 0.35 if _share_on_mat(plan, drawing) > ON_A_MAT else 0.62
    yield Measure("wall thickness in pitches", drawing.ink.thickness / plan.pitch, most=thickest)
    # No wall meets a frame.
    along_outer_wall = plan.links_on(plan.links[plan.doorways, 0])
    yield Measure("share of the steps along the outer wall barred", is_wall[along_outer_wall].mean(), 0.07)
    if region.winding < HARDLY_WINDING and not find_doors(plan) and not marks_in_maze(plan, drawing, []):
        yield _cells_for(region.winding, plan)  # a few crossing frames fit some closed lattice


def _cells_for(winding: float, plan: Plan) -> Measure:
    """The more cells a maze has, the more it winds."""
    return Measure("cells against winding", plan.cell_count / winding**2, most=CELLS_BY_WINDING)


def _of_corridors(plan: Plan, drawing: Drawing, region: Region) -> Iterator[Measure]:
    ink, outline, cells = drawing.ink, plan.outline.astype(np.float32), plan.cell_count
    yield Measure("cells", cells, least=14)
    yield _cells_for(region.winding, plan)
    if region.light_ink:  # in a dim room, any few pale edges are light ink
        yield Measure("winding of light ink", region.winding, least=LIGHT_WINDING)
    yield Measure("nodes to a cell", len(plan.nodes) / cells, least=3)
    yield Measure("share of the outline on a mat", _share_on_mat(plan, drawing), most=ON_A_MAT)
    if region.is_cropped:  # the picture's edge walls in a cluttered room, but that has no one floor
        papers = sample(ink.paper, plan.nodes)
        yield Measure("dim floor against bright", quantile(papers, 0.1) / max(1, quantile(papers, 0.9)), 0.4)
    if region.winding < BARELY_WINDING:  # the rooms of a floor plan meet only at narrow doors
        parts = components(len(plan.nodes), plan.links[~(plan.darkness >= SURELY_CLOSED) & ~plan.narrow])
        yield Measure("share of the corridors in the two largest wide parts", share_in_two(parts), least=0.6)
    if region.winding < RICHLY_WINDING:
        yield Measure("share of its hull", area(outline) / area(cv2.convexHull(outline)), least=0.9)

    inside, core = _grown(plan, drawing, 0), _grown(plan, drawing, -0.2 * plan.pitch - 0.8 * ink.thickness)
    inked = as_mask(drawing.walls > WALL // 2) & inside
    rooms = cv2.connectedComponents(inside - inked, connectivity=4)[1][::2, ::2]
    yield Measure("share of the floor in the two largest parts", share_in_two(rooms[rooms > 0]), least=0.7)
    inner = inked & core > 0
    length = np.count_nonzero(inner) / ink.thickness / cv2.arcLength(outline, True)
    yield Measure("length of the inner walls in perimeters", length, least=0.5)
    pieces, bodies = cv2.connectedComponents(cv2.dilate(inked, square(0.3 * plan.corridor)))
    is_outer = np.bincount(bodies[inked > core], minlength=pieces) > 0
    yield Measure("share of the inner walls joined to the outer", is_outer[bodies[inner]].mean(), least=0.3)
    depth = clearance(1 - inked)
    crests = depth[(depth >= cv2.dilate(depth, square(3))) & inner]
    unevenness = quantile(crests, 0.9) / max(1.4, quantile(crests, 0.3))
    yield Measure("thick walls against thin ones", unevenness, most=2.6)
    yield Measure(
        "share of open floor", (clearance(inked)[inside > inked] > 0.9 * plan.corridor).mean(), most=0.06
    )


def _grown(plan: Plan, drawing: Drawing, by_px: float) -> np.ndarray:
    return filled(drawing.walls.shape, plan.outline, by_px)


def _share_on_mat(plan: Plan, drawing: Drawing) -> float:
    on_and_within = np.linspace(plan.outline, plan.outline.mean(axis=0), 40)[:2]
    return float(sample(drawing.ink.mat, on_and_within).max(axis=0).mean())
