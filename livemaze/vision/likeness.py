"""Whether a drawing is a maze, and not a sudoku, a QR code, a floor plan or a page of text.

A maze has no checksum, so it must pass every test here. Each gives a measure and the range a maze's lies in.
"""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from livemaze.graph import components
from livemaze.vision.drawing import FIRM, Drawing
from livemaze.vision.ends import find_doors
from livemaze.vision.ink import WALL
from livemaze.vision.plan import SURELY_CLOSED, SURELY_OPEN, Plan
from livemaze.vision.raster import as_mask, clearance, filled, quantile, sample, square

Test = tuple[str, float, float, float]  # what is measured, its value, the least and the most
ANY = np.inf
SMALL_CELLS = 100
RICHLY_WINDING = 3.5  # past this, a drawing is taken for a maze even if it is shaped


def objection(plan: Plan, drawing: Drawing, winding: float, ends_given: bool) -> str | None:
    """The first test that the plan fails, if any."""
    own_tests = _lattice_tests if plan.lattice else _corridor_tests
    for tests in (_common_tests(plan, drawing, winding, ends_given), own_tests(plan, drawing, winding)):
        for name, value, least, most in tests:
            if not least <= value <= most:
                return f"{name}: {value:.2f}"
    return None


def _outer_wall_contacts(plan: Plan) -> float:
    """The share of steps along the inside of the outer wall that a wall bars. A frame has none."""
    along = plan.links_on(plan.links[plan.doorways, 0])
    return float((plan.darkness[along] >= SURELY_CLOSED).mean())


def _common_tests(plan: Plan, drawing: Drawing, winding: float, ends_given: bool) -> Iterator[Test]:
    parts = components(len(plan.nodes), plan.links[~(plan.darkness >= SURELY_CLOSED)])
    places = len(plan.nodes) - len(plan.doorways)
    # A wall across the route splits a maze in two. A user who gives the ends vouches for more.
    joined = np.sort(np.bincount(parts[:places]))[-2:].sum() / places
    yield (
        "share of the corridors in the two largest parts",
        joined,
        0.45 if ends_given or plan.flaw else 0.72 if plan.lattice else 0.8,
        ANY,
    )
    yield "share unseen", np.isnan(plan.darkness).mean(), 0, 0.4
    if plan.flaw:
        yield "winding of the part in view", winding, 2, ANY
    else:
        yield "doors", len(find_doors(plan)), 0, 6 if plan.lattice else 4
    outline, cells = plan.outline.astype(np.float32), plan.cell_count
    if cells < SMALL_CELLS or not plan.lattice:  # such a thing turns up by chance within a larger drawing
        band = filled(drawing.walls.shape, outline, 0.8 * plan.pitch) > filled(
            drawing.walls.shape, outline, 0.25 * plan.pitch + drawing.ink.thickness / 2
        )
        beside = as_mask(as_mask(drawing.ink.strength > FIRM) > drawing.ink.mat)
        yield "ink just outside", cv2.mean(beside, as_mask(band))[0], 0, 0.1
        yield "share of its walls that run on outside", drawing.overflow, 0, 0.15
    within = [cv2.pointPolygonTest(outline, mark.xy.tolist(), False) > 0 for mark in drawing.marks]
    symbols = sum(within)
    yield "marks and symbols", symbols, 0, 6 + 0.08 * cells


def _lattice_tests(plan: Plan, drawing: Drawing, winding: float) -> Iterator[Test]:
    inner = np.delete(plan.darkness, plan.doorways)
    yield "share of inner walls drawn", (inner >= SURELY_CLOSED).mean(), 0.2, 0.62
    if _share_on_mat(plan, drawing) > 0.25:  # so that the white between blocks of black is no maze
        yield "thickness of walls on a mat, in pitches", drawing.ink.thickness / plan.pitch, 0, 0.35
    yield "walls that meet the outer wall", _outer_wall_contacts(plan), 0.07, ANY
    if not plan.flaw:
        yield "share of the outer wall open", (plan.darkness[plan.doorways] <= SURELY_OPEN).mean(), 0, 0.25


def _corridor_tests(plan: Plan, drawing: Drawing, winding: float) -> Iterator[Test]:
    ink, outline, cells = drawing.ink, plan.outline.astype(np.float32), plan.cell_count
    yield "cells", cells, 16, 40 * winding**2
    yield "winding", winding, 1, ANY
    yield "nodes to a cell", len(plan.nodes) / cells, 3, ANY
    yield "share of the outline on a mat", _share_on_mat(plan, drawing), 0, 0.25
    yield "wall thickness in pitches", ink.thickness / plan.pitch, 0, 0.58
    if winding < RICHLY_WINDING:
        yield (
            "share of its hull",
            cv2.contourArea(outline) / cv2.contourArea(cv2.convexHull(outline)),
            0.9,
            ANY,
        )

    def grown(pitches: float) -> np.ndarray:
        return filled(drawing.walls.shape, outline, pitches * plan.pitch)

    inside, core = grown(0), grown(-0.2 - 0.8 * ink.thickness / plan.pitch)
    inked = as_mask(drawing.walls > WALL // 2) & inside
    rooms = np.sort(
        np.bincount(cv2.connectedComponents(inside - inked, connectivity=4)[1][::2, ::2].ravel())[1:]
    )
    yield "share of the floor in the two largest parts", rooms[-2:].sum() / max(1, rooms.sum()), 0.7, ANY
    inner_walls = cv2.countNonZero(inked & core) / ink.thickness / cv2.arcLength(outline, True)
    yield "length of the inner walls in perimeters", inner_walls, 0.55, ANY
    pieces, bodies = cv2.connectedComponents(cv2.dilate(inked, square(0.3 * plan.corridor)))
    yield "pieces of wall", pieces, 0, 10 + 0.15 * cells
    attached = np.isin(bodies[inked & core > 0], np.unique(bodies[inked > core]))
    yield "share of the inner walls joined to the outer", attached.mean(), 0.3, ANY
    depth = clearance(1 - inked)
    crests = depth[(depth >= cv2.dilate(depth, square(3))) & (inked & core > 0)]
    yield "thick walls against thin ones", quantile(crests, 0.9) / max(1.4, quantile(crests, 0.3)), 0, 2.6
    room = clearance(inked)[inside > inked]
    yield "share of open floor", (room > 0.9 * plan.corridor).mean(), 0, 0.06


def _share_on_mat(plan: Plan, drawing: Drawing) -> float:
    outline = plan.outline
    return float(
        sample(drawing.ink.mat, np.linspace(outline, outline.mean(axis=0), 40)[:2]).max(axis=0).mean()
    )
