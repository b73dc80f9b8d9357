"""Read a maze on a square lattice: every wall is a line between two posts."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision import reasons
from livemaze.vision.drawing import Drawing
from livemaze.vision.gates import ASTRAY, Gates
from livemaze.vision.ink import WALL
from livemaze.vision.lattice_fit import fit_lattice
from livemaze.vision.outer_wall import doorway_darkness, find_bounds, is_too_fine
from livemaze.vision.plan import CLEAN, MAYBE_OPEN, SURELY_CLOSED, SURELY_OPEN, Lattice, Plan
from livemaze.vision.probes import barred
from livemaze.vision.raster import distances, filled, odd, quantile, sample, square
from livemaze.vision.view import View

LANE_SPREAD = 0.3  # corridor widths either side of a corridor's middle
# In pitches from a gate's middle:
ON_LINE = 0.08
BY_POSTS = (-0.33, -0.25, 0.25, 0.33)
# Darkness, as a share of a typical wall's:
PLAIN_INK = 0.7
INKED_CELL = 0.4
SHORT_OF_POST = 0.55
BLOT = (1.4, 0.85)  # ink darker than the first, yet paler than the second by a post, is in doubt
SPECK = 0.48  # ink that falls to this share of its middle by both posts is no wall
FAINT_TINT = 0.03  # chroma

MOST_INKED_CELLS = 0.12  # share of cells with ink in the middle; with more, the lattice is not the maze's
SLIPPED, STRAY_CELLS = 0.2, 2  # the most unexplained ink in one row: as a share, and in cells
MOST_UNCLEAR = 0.07  # share of walls that are neither there nor absent
EXACT = 0.01  # share of walls and cells that may hold unexplained ink in a fit beyond question
SNUG = 0.92  # share of the walls that lies right on its line


class GridReading(NamedTuple):
    plan: Plan
    exact: bool  # the lattice explains all the ink, so no other reading could differ
    snug: bool  # its walls lie on its lines, as they do not where it only roughly suits a freehand maze
    suspect: bool  # it may have a row too many or too few


def read_grid(view: View, drawing: Drawing, has_loose_wall: bool = False) -> GridReading | None:
    """None if no square lattice explains the ink."""
    ink, walls = drawing.ink, drawing.walls
    mesh = fit_lattice(walls * (1 - ink.mat), view.hull, ink.pitch, ink.thickness)
    if mesh is None:
        return None
    pitch = float(np.ptp(mesh[:, mesh.shape[1] // 2, 1]) / (len(mesh) // 2))
    everywhere = Gates(mesh, LANE_SPREAD * max(0.3, 1 - (ink.thickness + 1) / pitch))
    on_hull = sample(filled(walls.shape, view.hull, 0.4 * pitch), mesh) > 0
    lanes = everywhere.levelled(everywhere.lanes(walls), on_hull[everywhere.places])
    drawn = everywhere.spread_out(barred(lanes)) > SURELY_CLOSED
    bounds = find_bounds((drawn | (view.room_in_picture(mesh) < 0)) & on_hull, has_loose_wall)
    if bounds is None or is_too_fine(drawn[bounds]) or is_too_fine(drawn[bounds].T):
        return None
    mesh, gates = mesh[bounds], Gates(mesh[bounds], everywhere.spread)
    lanes = everywhere.spread_out(lanes)[:, bounds[0], bounds[1]][:, gates.places[0], gates.places[1]]
    nodes, links, doorways = gates.graph()
    lanes = _above_fills(lanes, cv2.erode(walls, square(2 * gates.spread * pitch)), mesh, links)
    darkness = barred(lanes)

    inked_cells = (
        sample(cv2.blur(walls, (odd(gates.spread * pitch),) * 2), mesh[1::2, 1::2]) > INKED_CELL * WALL
    )
    by_symbol = np.append(inked_cells, np.zeros(len(doorways), bool))[links].any(axis=1)
    for mark in drawing.marks:
        by_symbol |= distances(gates.probes.centres, mark.xy) < mark.radius + gates.spread * pitch
    astray = darkness < SURELY_CLOSED
    astray[astray] = barred(gates.lanes(walls, astray, length=ASTRAY)) > PLAIN_INK
    partial = astray | (darkness < SURELY_CLOSED) & (np.sort(lanes, axis=0)[-2] > PLAIN_INK)
    unclear = (darkness > SURELY_OPEN) & (darkness < SURELY_CLOSED)
    if inked_cells.mean() > MOST_INKED_CELLS or (unclear | partial).mean() > MOST_UNCLEAR:
        return None
    unexplained = gates.spread_out((unclear | partial) & ~by_symbol)
    unexplained[1::2, 1::2] = inked_cells
    slipped = _has_slipped(unexplained) or _has_slipped(unexplained.T)
    darkness[astray & ~by_symbol] = 1
    darkness, narrow = _with_blots_judged(gates, drawing, darkness, lanes.max(axis=0), by_symbol, doorways)
    rim = np.concatenate([mesh[0, :-1], mesh[:-1, -1], mesh[-1, :0:-1], mesh[:0:-1, 0]])[::2]
    darkness[doorways] = doorway_darkness(darkness[doorways], gates, doorways, rim, drawing)
    if np.count_nonzero(darkness[doorways] <= SURELY_OPEN) == 1:  # a word may stand just outside the other
        off_line = doorways[astray[doorways] & (darkness[doorways] > MAYBE_OPEN)]
        darkness[off_line] = (SURELY_OPEN + MAYBE_OPEN) / 2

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
        centre=_centre(mesh, drawn[bounds]),
        corners=mesh[[1, -2], [1, -2]],
        lattice=Lattice(len(mesh) // 2, mesh.shape[1] // 2, ink.is_blocks),
        flaw=reasons.OUT_OF_VIEW if (view.room_in_picture(mesh[1::2, 1::2]) < 0).any() else None,
    )
    inner_astray = np.delete(astray & ~by_symbol, doorways).any()
    on_line = barred(gates.lanes(walls, darkness > SURELY_CLOSED, length=ON_LINE)) > SURELY_OPEN
    is_exact = inked_cells.mean() + partial.mean() < EXACT and not (inner_astray or slipped)
    is_suspect = slipped or (ink.is_blocks and not is_exact)  # blocks fill their cells or miss them
    return GridReading(plan, bool(is_exact), bool(on_line.mean() > SNUG), is_suspect)


def _above_fills(lanes: np.ndarray, fills: np.ndarray, mesh: np.ndarray, links: np.ndarray) -> np.ndarray:
    """In a cell that is filled with grey, a wall is what is darker than that."""
    of_cells = sample(fills, mesh[1::2, 1::2]).ravel() / WALL
    of_nodes = np.pad(of_cells * (of_cells > CLEAN / 2), (0, links.max() + 1 - len(of_cells)))
    of_links = of_nodes[links].max(axis=1).clip(0, PLAIN_INK)
    return (lanes - of_links) / (1 - of_links)


def _has_slipped(unexplained: np.ndarray) -> bool:
    """Whether ink is out of place all along one row, as it is where a lattice has gained or lost one."""
    return bool(unexplained.sum(axis=1).max() > max(STRAY_CELLS, SLIPPED * unexplained.shape[1] / 2))


def _with_blots_judged(
    gates: Gates,
    drawing: Drawing,
    darkness: np.ndarray,
    darkest: np.ndarray,
    by_symbol: np.ndarray,
    doorways: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Ink that stops short of its posts may be a speck, a symbol's rim, or what a dot leaves of a wall.

    Gives each gate's darkness, and whether it is a wall only so long as there is another way.
    """
    inked = np.where(by_symbol, darkest > SURELY_CLOSED, darkness > SURELY_OPEN)
    under_mark = by_symbol.copy()
    under_mark[by_symbol] = (
        barred(gates.lanes(drawing.ink.strength, by_symbol, length=ON_LINE)) > SURELY_CLOSED
    )
    inked[doorways] = under_mark[doorways] = False
    middle, *outer = gates.lanes(drawing.walls, inked, offsets=(0, *BY_POSTS))
    by_posts = np.reshape(outer, (2, 2, -1)).min(axis=1)
    narrow, is_blot = np.zeros_like(inked), np.zeros_like(inked)
    is_speck = by_posts.max(axis=0) < SPECK * middle
    narrow[inked] = np.where(by_symbol[inked], by_posts.min(axis=0) < SHORT_OF_POST, is_speck)
    narrow |= under_mark & (darkness < SURELY_CLOSED)
    tints = np.hypot(*sample(drawing.ink.tints.chroma, gates.probes.centres[inked] / 2).T)
    is_foreign = (middle > BLOT[0]) | (tints > max(FAINT_TINT, 3 * quantile(tints, 0.9)))
    is_blot[inked] = is_foreign & (by_posts.min(axis=0) < BLOT[1])
    return np.minimum(darkness, np.select([narrow, is_blot], [CLEAN, SURELY_CLOSED - 0.01], np.inf)), narrow


def _centre(mesh: np.ndarray, drawn: np.ndarray) -> np.ndarray | None:
    """The middle of the lattice, if it lies in a room: there is a post by it with no wall."""
    row, column = len(mesh) // 2, mesh.shape[1] // 2
    rows, columns = ({each - each % 2, each + each % 2} for each in (row, column))
    in_room = any(not drawn[r - 1 : r + 2, c - 1 : c + 2].any() for r in rows for c in columns)
    return mesh[row, column] if in_room else None
