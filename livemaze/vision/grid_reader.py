"""Read a maze on a square lattice: every wall is a line between two posts."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision import reasons
from livemaze.vision.drawing import Drawing
from livemaze.vision.ink import WALL
from livemaze.vision.lattice_fit import fit_lattice
from livemaze.vision.plan import SURELY_CLOSED, SURELY_OPEN, Lattice, Plan
from livemaze.vision.probes import Probes, barred
from livemaze.vision.raster import distances, filled, odd, quantile, sample, square
from livemaze.vision.view import View

LANE_LENGTH = 0.22  # pitches either side of a lattice line
LANE_SPREAD = 0.3  # corridor widths either side of a corridor's middle
BY_POST = (0.25, 0.33)  # pitches from a gate's middle
SPECK = (
    (0, 1.2, 1.4),
    (0, 0.4, 0.85),
)  # ink as dark as the first, but below the second by the posts, is no wall
UNSURE = 0.45  # the darkness of a wall that may be only part of a symbol
LEVEL_CELLS = 7  # the side of the neighbourhood that sets a gate's scale
PRIOR_GATES = 3  # how many neighbours the whole maze's scale counts for
LEAST_CELLS = 3  # along a side
OUTER_WALL = 0.55  # the least share of a line that is drawn, if it bounds the maze
MOST_INKED_CELLS = 0.12  # share of cells with ink in the middle; with more, the lattice is not the maze's
MOST_EMPTY_LINES = 0.25  # share of lattice lines with no wall
MOST_UNCLEAR = 0.07  # share of walls that are neither there nor absent
EXACT = 0.01  # share of walls and cells that may hold unexplained ink in a fit beyond question
BLOCKS = 0.43  # solidity; walls as thick as corridors give a half


class GridReading(NamedTuple):
    plan: Plan
    exact: bool  # the lattice explains all the ink, so no other reading could differ


def read_grid(view: View, drawing: Drawing) -> GridReading | None:
    """None if no square lattice explains the ink."""
    ink = drawing.ink
    mesh = fit_lattice(drawing.walls * (1 - ink.mat), view.hull, ink.pitch, ink.thickness)
    if mesh is None:
        return None
    pitch = float(np.ptp(mesh[:, mesh.shape[1] // 2, 1]) / (len(mesh) // 2))
    spread = LANE_SPREAD * max(0.3, 1 - (ink.thickness + 1) / pitch)
    gates = _Gates(mesh, spread)
    lanes = _levelled(gates.lanes(drawing.walls), gates, filled(drawing.walls.shape, view.hull))
    on_hull = sample(filled(drawing.walls.shape, view.hull, 0.5 * pitch), mesh) > 0
    drawn = (gates.spread_out(barred(lanes)) > SURELY_CLOSED) | (view.room_in_picture(mesh) < 0)
    bounds = _outer_walls(drawn & on_hull)
    if bounds is None:
        return None
    lanes = gates.spread_out(lanes)[:, *bounds]
    mesh = mesh[bounds]
    gates = _Gates(mesh, spread)
    lanes = lanes[:, *gates.places]
    darkness = barred(lanes)

    inked_cells = sample(cv2.blur(drawing.walls, (odd(spread * pitch),) * 2), mesh[1::2, 1::2]) > 0.4 * WALL
    partial = (darkness < SURELY_CLOSED) & (np.sort(lanes, axis=0)[-2] > 0.7)
    unclear = (darkness > SURELY_OPEN) & (darkness < SURELY_CLOSED)
    drawn = gates.spread_out(darkness) > SURELY_CLOSED
    if inked_cells.mean() > MOST_INKED_CELLS or _is_too_fine(drawn) or _is_too_fine(drawn.T):
        return None
    if (unclear | partial).mean() > MOST_UNCLEAR:
        return None

    rim = np.concatenate([mesh[0, :-1], mesh[:-1, -1], mesh[-1, :0:-1], mesh[:0:-1, 0]])[::2]
    nodes, links, doorways = gates.graph()
    if ink.mat.any():
        darkness[doorways] = _without_mat(darkness[doorways], gates, doorways, rim, drawing)
    by_posts = gates.by_posts(drawing.walls)
    faint = by_posts < np.interp(lanes.max(axis=0), *SPECK)
    by_symbol = np.append(inked_cells, np.zeros(len(doorways), bool))[links].any(axis=1)
    narrow = (darkness > SURELY_OPEN) & np.where(by_symbol, faint.any(axis=0), faint.all(axis=0))
    darkness[narrow] = SURELY_OPEN
    for mark in drawing.marks:  # a dot may hide most of a wall
        beside = distances(gates.probes.centres, mark.xy) < mark.radius + spread * pitch
        by_symbol |= beside
        narrow |= beside & (np.sort(lanes, axis=0)[-2] > SURELY_CLOSED) & (darkness < SURELY_CLOSED)
    darkness[by_symbol & (by_posts.min(axis=0) < 0.9)] = np.minimum(darkness, UNSURE)[
        by_symbol & (by_posts.min(axis=0) < 0.9)
    ]
    lattice = Lattice(len(mesh) // 2, mesh.shape[1] // 2, ink.solidity > BLOCKS)
    plan = Plan(
        nodes=nodes,
        links=links,
        darkness=darkness,
        probes=gates.probes,
        narrow=narrow,
        doorways=doorways,
        outline=rim,
        pitch=pitch,
        corridor=pitch - ink.thickness,
        centre=_centre(mesh, drawn),
        corners=mesh[[1, -2], [1, -2]],
        lattice=lattice,
        flaw=reasons.OUT_OF_VIEW if (view.room_in_picture(mesh[1::2, 1::2]) < 0).any() else None,
    )
    return GridReading(plan, exact=inked_cells.mean() + partial.mean() < EXACT)


class _Gates:
    """The places between two cells, or a cell and the outside, on a mesh of half steps."""

    def __init__(self, mesh: np.ndarray, spread: float) -> None:
        self.mesh, self.spread = mesh, spread
        self.places = rows, columns = np.nonzero(np.indices(mesh.shape[:2]).sum(axis=0) % 2)
        down, right = (2 * slope[rows, columns] for slope in np.gradient(mesh, axis=(0, 1)))
        level = (rows % 2 == 0)[:, None]
        along, across = np.where(level, down, right), np.where(level, right, down)
        self.probes = Probes(mesh[rows, columns], LANE_LENGTH * along, spread * across)

    def lanes(self, walls: np.ndarray, which: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        return sample(walls, self.probes.pick(which).points()).max(axis=0) / np.float32(WALL)

    def by_posts(self, walls: np.ndarray) -> np.ndarray:
        """The darkness where each gate's wall would meet its two posts, (2, n)."""
        centres, along, across = self.probes
        lanes = [Probes(centres, along, across * (at / self.spread)).points()[:, [0, -1]] for at in BY_POST]
        return sample(walls, np.array(lanes)).max(axis=1).min(axis=0) / np.float32(WALL)

    def spread_out(self, values: np.ndarray) -> np.ndarray:
        """Values for each gate, laid out on the mesh."""
        laid = np.zeros(values.shape[:-1] + self.mesh.shape[:2], values.dtype)
        laid[..., *self.places] = values
        return laid

    def graph(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The nodes, a link for each gate, and which of the links are in the outer wall."""
        rows, columns = self.places
        cells = self.mesh[1::2, 1::2]
        numbers = np.full(np.add(self.mesh.shape[:2], 2), -1)
        numbers[2:-1:2, 2:-1:2] = np.arange(cells.size // 2).reshape(cells.shape[:2])
        down, right = 1 - rows % 2, rows % 2
        sides = [numbers[rows + 1 + way * down, columns + 1 + way * right] for way in (-1, 1)]
        links = np.column_stack([np.maximum(*sides), np.minimum(*sides)])
        doorways = np.flatnonzero(links[:, 1] < 0)
        links[doorways, 1] = cells.size // 2 + np.arange(len(doorways))
        return np.concatenate([cells.reshape(-1, 2), self.probes.centres[doorways]]), links, doorways


def _outer_walls(drawn: np.ndarray) -> tuple[slice, slice] | None:
    """The part of the mesh within the outermost lines that are mostly drawn."""
    bounds = []
    for lines in (drawn[::2, 1::2], drawn.T[::2, 1::2]):
        full = np.flatnonzero(lines.sum(axis=1) > OUTER_WALL * lines.any(axis=0).sum())
        if len(full) < 2 or full[-1] - full[0] < LEAST_CELLS:
            return None
        if lines[: full[0]].sum() + lines[full[-1] + 1 :].sum() > 0.5 * lines.shape[1]:
            return None
        bounds.append(slice(2 * full[0], 2 * full[-1] + 1))
    return bounds[0], bounds[1]


def _without_mat(
    darkness: np.ndarray, gates: _Gates, doorways: np.ndarray, rim: np.ndarray, drawing: Drawing
) -> np.ndarray:
    """A mat just beyond a doorway does not close it. But where it hides a whole side, it is the wall."""
    ink = drawing.ink
    beyond = cv2.dilate(ink.mat, square(2 * ink.thickness + 3)) > filled(
        ink.mat.shape, rim, 0.25 * ink.thickness
    )
    unmatted = np.minimum(darkness, barred(gates.lanes(drawing.walls * ~beyond, doorways)))
    rows, columns = (each[doorways] for each in gates.places)
    sides = np.where(rows % 2, 2 + (columns > 0), rows > 0)
    open_share = np.bincount(sides, unmatted < SURELY_CLOSED) / np.bincount(sides)
    return np.where(open_share[sides] > 1 - OUTER_WALL, darkness, unmatted)


def _is_too_fine(drawn: np.ndarray) -> bool:
    """Whether the pitch is a fraction of the true one, so that only every so many lines have walls."""
    used = drawn[::2].any(axis=1)
    return bool((~used).sum() > 1 + MOST_EMPTY_LINES * len(used) or np.gcd.reduce(np.flatnonzero(used)) > 1)


def _levelled(lanes: np.ndarray, gates: _Gates, inside: np.ndarray) -> np.ndarray:
    """Scale each gate by the walls and the openings near it that run the same way.

    Noise lifts openings in shadow, and tilt or motion fades the walls of one direction only.
    """
    darkness, counted = barred(lanes), sample(inside, gates.probes.centres) > 0
    for parity in (0, 1):
        way = gates.places[0] % 2 == parity
        shape = gates.mesh[parity::2, 1 - parity :: 2].shape[:2]
        own, weight = darkness[way].reshape(shape), counted[way].reshape(shape)
        wall = quantile(own[weight & (own > 0.5 * quantile(own[weight], 0.85))], 0.5, default=1.0)
        papers, walls = np.zeros(shape, np.float32), np.full(shape, wall, np.float32)
        for _ in range(2):
            is_wall = own > papers + SURELY_CLOSED * (walls - papers)
            papers = _nearby_mean(own, weight & ~is_wall, 0.0)
            walls = _nearby_mean(np.minimum(own, 1.2 * wall), weight & is_wall, wall)
        lanes[:, way] = (lanes[:, way] - papers.ravel()) / np.maximum(0.35, walls - papers).ravel()
    return lanes


def _nearby_mean(values: np.ndarray, chosen: np.ndarray, prior: float) -> np.ndarray:
    weights = chosen.astype(np.float32)
    total, count = (
        cv2.boxFilter(each, -1, (LEVEL_CELLS,) * 2, normalize=False) for each in (values * weights, weights)
    )
    return (total + PRIOR_GATES * prior) / (count + PRIOR_GATES)


def _centre(mesh: np.ndarray, drawn: np.ndarray) -> np.ndarray | None:
    """The middle of the lattice, if it lies in a room: there is a post by it with no wall."""
    row, column = len(mesh) // 2, mesh.shape[1] // 2
    posts = [
        (r, c) for r in range(row - 1, row + 2) for c in range(column - 1, column + 2) if not (r % 2 or c % 2)
    ]
    in_room = any(not drawn[r - 1 : r + 2, c - 1 : c + 2].any() for r, c in posts)
    return mesh[row, column] if in_room else None
