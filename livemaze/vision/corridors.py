"""The plan of a maze of any shape: points along the middle of its corridors, each linked to those near it."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from livemaze.geometry import distances, normals, points_along, resampled, runs_round
from livemaze.solving.plan import CLOSED, OPEN, Plan
from livemaze.solving.routing import CUT_IN_TWO
from livemaze.vision.floor import Floor
from livemaze.vision.grid import read_grid
from livemaze.vision.raster import as_mask, at_pixels, clearance, most_along, outlines_of, sample, square

NODES_PER_PITCH = 3.5
RIDGE_SLOPE = 0.65  # of the distance from the walls: 0 along a corridor's middle, and 0.7 into a corner
LONGEST_LINK = 1.3  # pitches
ROOM = 0.75  # pitches from a wall, beyond which a route goes straight
NARROW, TIGHT = 0.42, 0.62  # corridor widths
# The least share of a weave that is wall, and probability of a crossing: thin walls hardly show one.
WOVEN = ((0.31, 0.6), (0.23, 0.9))
UNDERPASS_REACH = 0.75  # pitches from the middle of a crossing to the corridor on either side


def find_plan(floor: Floor, may_be_grid: bool) -> Plan | None:
    """On a square lattice, unless none explains the walls, or it is the lattice that cuts the maze up."""
    grid, crossing = read_grid(floor) if may_be_grid else None, floor.layers.crossing
    evidence = cv2.mean(floor.wall, floor.body)[0], (crossing * floor.body).max()
    is_woven = bool((np.array(evidence) > WOVEN).all(axis=1).any())
    plan = grid
    if not grid or (grid.share_in_largest(1) < 1 if is_woven else grid.share_in_largest(2) < CUT_IN_TWO):
        other = read_corridors(floor, crossing * is_woven)
        if not grid or is_woven or (other and other.share_in_largest(1) > CUT_IN_TWO):
            plan = other
    return plan and _with_marks(plan, floor)


def _with_marks(plan: Plan, floor: Floor) -> Plan:
    """A sign or a drawn line half passes for a wall. Such a step is one, unless there is no other way."""
    is_marked = plan.may_be_open & ~plan.is_open & ~plan.hidden & ~plan.under
    is_marked[is_marked] = (
        most_along(floor.ink.drawn_on * (floor.wall > OPEN), plan.nodes[plan.links[is_marked]]) > 0
    )
    return replace(plan, wall=plan.wall * ~is_marked, narrow=plan.narrow | is_marked)


def read_corridors(floor: Floor, crossing: np.ndarray) -> Plan | None:
    middles, mouths = _middle_points(floor), _mouths(floor)
    if len(middles) < 3:
        return None
    nodes = np.vstack([middles, mouths]).astype(float)
    links = _neighbours(nodes, floor.body.shape)
    links = links[distances(*nodes[links.T]) < LONGEST_LINK * floor.pitch]
    is_outside = cv2.dilate(floor.body, square(3)) == 0
    maps = [np.maximum(floor.wall, is_outside), floor.hidden, -clearance(floor.wall > CLOSED, exact=True)]
    wall, hidden, nearness = most_along(np.dstack(maps).astype(np.float32), nodes[links]).T
    width = -2 * nearness / floor.corridor
    # A step costs more close to a wall, which keeps the route in the middle.
    lengths = distances(*nodes[links.T]) * (1 + (0.9 - width).clip(0))

    underpasses, doubts = _underpasses(floor, crossing, nodes)
    none = np.zeros(len(underpasses), bool)
    return Plan(
        nodes=nodes,
        mouths=len(middles) + np.arange(len(mouths)),
        links=np.vstack([links, underpasses]),
        wall=np.append(wall, doubts),
        hidden=np.append((hidden > 0.5) & (wall < CLOSED), none),
        narrow=np.append(width < NARROW, doubts > 0),
        under=np.append(np.zeros(len(links), bool), ~none),
        risk=np.append(np.maximum(wall, 2 * (TIGHT - width)), doubts),
        lengths=np.append(lengths, distances(*nodes[underpasses.T])),
    )


def centre_line(plan: Plan, floor: Floor, route: np.ndarray) -> np.ndarray:
    """A route's points, eased towards the middle of its corridors where the search cut corners."""
    line = plan.nodes[route].astype(float)
    if plan.lattice or len(line) < 2:
        return line
    for _ in range(3):
        line = resampled(line, floor.pitch / 5)
        room = sample(floor.room, line)[:, None]
        steps = np.stack(
            [sample(floor.room, line + way) - sample(floor.room, line - way) for way in np.eye(2)], axis=1
        )
        aside = normals(np.gradient(line, axis=0))
        shifts = aside * (aside * steps).sum(axis=1, keepdims=True) * np.minimum(room, floor.pitch / 4) / 4
        eased = line + shifts * (room < ROOM * floor.pitch) * (room > 1)
        line[1:-1] = cv2.blur(eased, (1, 3), borderType=cv2.BORDER_REPLICATE)[1:-1]
    return line


def _middle_points(floor: Floor) -> np.ndarray:
    """In each small tile, the point farthest from the walls, if it is on a middle line or in a room."""
    room = clearance((floor.wall > OPEN) | (floor.body == 0), exact=True)
    slope = cv2.magnitude(*(cv2.Sobel(room, -1, dx, 1 - dx, ksize=1, scale=0.5) for dx in (0, 1)))
    room *= (slope < RIDGE_SLOPE) | (room > floor.pitch / 2)
    tile = max(3, round(floor.pitch / NODES_PER_PITCH))
    rows, columns = np.floor_divide(room.shape, tile)
    blocks = room[: rows * tile, : columns * tile].reshape(rows, tile, columns, tile).swapaxes(1, 2)
    tiles = blocks.reshape(rows, columns, -1)
    y, x = np.nonzero(tiles.max(axis=2) > 0)
    down, right = np.divmod(tiles[y, x].argmax(axis=1), tile)
    return np.column_stack([x * tile + right, y * tile + down])


def _mouths(floor: Floor) -> np.ndarray:
    """The middle of each stretch of the outline that is no wall."""
    room = at_pixels(floor.room, floor.outline)
    return floor.outline[[run[room[run].argmax()] for run in runs_round(room > 1)]]


def _neighbours(nodes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The edges of the Delaunay triangulation. The nodes are at whole pixels."""
    triangles, numbers = cv2.Subdiv2D((0, 0, shape[1], shape[0])), np.zeros(shape, np.int32)
    triangles.insert(nodes.astype(np.float32).tolist())
    numbers[*nodes.astype(int).T[::-1]] = np.arange(len(nodes))
    ends = np.reshape(triangles.getEdgeList(), (-1, 2, 2))
    return at_pixels(numbers, ends[((ends >= 0) & (ends < shape[::-1])).all(axis=(1, 2))]).astype(np.intp)


def _underpasses(floor: Floor, crossing: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A link straight on beneath each crossing, and the probability that it is not there."""
    links, doubts = [], []
    headings = np.column_stack([np.cos(angles := np.arange(16) * np.pi / 16), np.sin(angles)])
    axes = np.stack([-headings, headings], axis=1) * floor.pitch
    for outline in outlines_of(as_mask(crossing > OPEN) & floor.body):
        middle = outline.mean(axis=0)
        # The corridor on top runs where there is most room, and the one beneath at right angles to it.
        above = sample(floor.room, points_along(middle + 0.6 * axes)).mean(axis=0).argmax()
        axis = axes[(above + len(axes) // 2) % len(axes)]
        if (
            np.ptp(outline, axis=0).max() > floor.pitch / 4
            and most_along(floor.wall, middle + axis / 2) > CLOSED
        ):
            links.append([distances(nodes, end).argmin() for end in middle + UNDERPASS_REACH * axis])
            doubts.append(max(0, 0.8 - most_along(crossing, middle + axis / 4)))
    return np.array(links, np.intp).reshape(-1, 2), np.array(doubts)
