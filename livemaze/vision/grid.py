"""The plan of a maze on a square lattice, where every wall runs between two posts."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import area, points_along, quantile
from livemaze.solving.plan import CLOSED, Lattice, Plan
from livemaze.vision.floor import Floor
from livemaze.vision.lattice_fit import fit_lattice
from livemaze.vision.raster import most_along, sample

LANES = np.linspace(-0.24, 0.24, 5)  # corridor widths from the middle of a step
REACH = 0.42  # pitches either side of a lattice line
REACH_OUTSIDE = 0.25
UNEXPLAINED = 0.012  # the greatest share of cells and walls that may not suit the lattice
SLIPPED = 0.2  # the same along one row, as where the lattice has gained or lost one
ASTRAY = 0.04  # the greatest share of walls that miss their lines
SPARSE = 0.55  # the least share of inner posts that walls meet; almost any lattice suits a doodle
BLOCK_WALL = 0.41  # pitches; from this thickness, walls are blocks
THICK_WALLED = 0.36  # pitches; unless the corridors are narrower than this


def read_grid(floor: Floor) -> Plan | None:
    """None if no lattice explains the walls."""
    if area(floor.outline) < 0.8 * np.ptp(floor.outline, axis=0).prod():
        return None
    walls = cv2.convertScaleAbs(floor.wall * floor.body, alpha=255)
    mesh = fit_lattice(walls, floor.outline, floor.pitch, floor.pitch - floor.corridor)
    if mesh is None or (mesh := _within_outline(mesh, floor)) is None:
        return None
    rows, columns = np.nonzero(np.indices(mesh.shape[:2]).sum(axis=0) % 2)
    down, right = (2 * slope[rows, columns] for slope in np.gradient(mesh, axis=(0, 1)))
    is_level = (rows % 2 == 0)[:, None]
    along, across = np.where(is_level, down, right), np.where(is_level, right, down)
    links, gates = _links(mesh, rows, columns), mesh[rows, columns]
    reach = np.where(links < 0, REACH_OUTSIDE, REACH) * [-1, 1]
    steps = gates[:, None] + reach[..., None] * along[:, None]
    asides = np.multiply.outer(LANES * floor.corridor / floor.pitch, across)
    lanes = np.sort(most_along(floor.wall, steps + asides[:, :, None]), axis=0)[1:-1]
    wall, hidden = lanes.mean(axis=0), most_along(floor.hidden, steps) > 0
    is_outer = (links < 0).any(axis=1)

    unexplained = np.zeros(mesh.shape[:2], bool)
    unexplained[rows, columns] = (lanes[-1] - lanes[0] > 0.6) & ~hidden
    unexplained[1::2, 1::2] = sample(floor.wall, mesh[1::2, 1::2]) > 0.5
    unexplained &= sample(floor.ink.drawn_on, mesh) == 0
    has_slipped = any(unexplained.sum(axis).max() > max(2, SLIPPED * mesh.shape[axis] / 2) for axis in (0, 1))
    is_cut = floor.cut > 2 * floor.pitch and (sample(floor.hidden, mesh[1::2, 1::2]) > 0).any()
    is_astray = (
        sample(cv2.dilate(floor.wall, np.ones((3, 3))), gates[wall > CLOSED]) < 0.5
    ).sum() > ASTRAY * (wall > CLOSED).sum()
    is_walled = (wall > CLOSED)[is_outer].mean() > 0.5
    posts = sample(floor.wall, mesh[::2, ::2]) > 0.5  # a row of bare ones was counted in error
    if posts[1:-1, 1:-1].mean() < SPARSE:
        return None
    has_slipped |= len(links) > 200 and min(posts.mean(axis=0).min(), posts.mean(axis=1).min()) < 0.6
    if unexplained.sum() > UNEXPLAINED * len(links) or has_slipped or is_cut or is_astray or not is_walled:
        return None

    cells = mesh[1::2, 1::2].reshape(-1, 2)
    mouths = len(cells) + np.arange(is_outer.sum())
    links[is_outer] = np.column_stack([links[is_outer].max(axis=1), mouths])
    shares = sample(floor.wall, points_along(steps)).mean(axis=0)
    usual = quantile(shares[(wall > CLOSED) & ~is_outer], 0.5)
    if as_blocks := 2 * REACH * usual > BLOCK_WALL:
        wall[is_outer & (shares < usual / 2)] = 0  # only the axis of a plot
    as_blocks &= floor.corridor > THICK_WALLED * floor.pitch
    lattice, never = Lattice(len(mesh) // 2, mesh.shape[1] // 2, bool(as_blocks)), np.zeros_like(hidden)
    hidden &= wall < CLOSED
    return Plan(
        np.vstack([cells, gates[is_outer]]), mouths, links, wall, hidden, never, never, wall, None, lattice
    )


def _within_outline(mesh: np.ndarray, floor: Floor) -> np.ndarray | None:
    """The part of the mesh that the maze fills, if that is a rectangle."""
    is_inside = sample(floor.body, mesh[1::2, 1::2]) > 0
    rows, columns = (np.flatnonzero(counts > counts.max() / 2) for counts in map(is_inside.sum, (1, 0)))
    if min(len(rows), len(columns)) < 2:
        return None
    box = np.zeros_like(is_inside)
    box[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] = True
    is_hidden = sample(floor.hidden, mesh[1::2, 1::2]) > 0
    if np.count_nonzero((box != is_inside) & ~is_hidden) > 1 + UNEXPLAINED * box.sum():
        return None
    return mesh[2 * rows[0] : 2 * rows[-1] + 3, 2 * columns[0] : 2 * columns[-1] + 3]


def _links(mesh: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The cells before and after each of these gates; -1 is the outside."""
    numbers = np.full(np.add(mesh.shape[:2], 2), -1)
    cells = numbers[2:-1:2, 2:-1:2]
    cells[:] = np.arange(cells.size).reshape(cells.shape)
    down, right = 1 - rows % 2, rows % 2
    return np.column_stack([numbers[rows + 1 + way * down, columns + 1 + way * right] for way in (-1, 1)])
