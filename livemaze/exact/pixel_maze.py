"""Clean pictures with one pixel, or one square of pixels, to a cell: read exactly, as a matrix."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.choices import Search
from livemaze.exact.blocks import FEWEST_BLOCKS, Blocks, find_blocks
from livemaze.exact.ends import found_ends
from livemaze.maze import Maze, Point
from livemaze.solving.ends import Kind
from livemaze.solving.matrix import Cell, chosen_cells, solve_walls

SNAP_BLOCKS, SNAP_PX = 2, 8  # how far from a corridor a given end may lie: the further of the two
WIDEST_OPENING = 3  # blocks
MOST_OPEN_BORDER = 0.03  # share of the outer wall, where it has more than two openings
# Below this many blocks a side, a closed maze's outer corridor can pass for an outer wall with two openings.
FEWEST_BLOCKS_TO_TELL_POLARITY = 21
# Shares of the floor. Corridors are one block wide, hang together and seldom loop; a crossword's do not.
MOST_HALLS, MOST_LOOPS, LEAST_CONNECTED = 0.15, 0.12, 0.9
LARGEST_OBSTACLE = 1 / 3  # share of them all


class BlockPlan(NamedTuple):
    """One way to take the blocks as a maze."""

    blocks: Blocks
    walls: np.ndarray
    openings: list[Cell]
    wall_colour: int
    floor_colour: int
    has_outer_wall: bool


def read_pixel_maze(
    image: np.ndarray, start: Point | None = None, goal: Point | None = None, search: Search = "bfs"
) -> Maze | None:
    """The maze in an 8-bit BGR or grey picture, or None unless it is surely of this kind, with sure ends."""
    blocks = find_blocks(image)
    plan = blocks and _choose_plan(blocks)
    if not plan:
        return None
    marks = np.flatnonzero(~plan.walls & (plan.blocks.colours != plan.floor_colour))
    given = [None if point is None else _nearest_free_cell(plan, point) for point in (start, goal)]
    if len(marks) > 2 or (start is not None and not given[0]) or (goal is not None and not given[1]):
        return None
    cells = [divmod(mark, plan.walls.shape[1]) for mark in marks.tolist()]
    colours = {cell: plan.blocks.palette[plan.blocks.colours[cell]] for cell in cells}
    found = found_ends(plan.walls.shape, plan.openings, colours, _corner_ends(plan.walls))
    shown = len(found) == 2 and found[0].kind != Kind.CORNER
    # Wide floors are a drawing's, to be read by its cells, unless they are rooms with doors of one block.
    is_roomy = not plan.blocks.is_fine_grained or (plan.has_outer_wall and _has_halls(plan.walls))
    if is_roomy and not (shown and plan.has_outer_wall and _has_doors(plan.walls)):
        return None
    if len(ends := chosen_cells(found, given[0], given[1], plan.walls.shape)) < 2:
        return None
    maze = solve_walls(plan.walls, ends[0], ends[1], search, has_outer_wall=plan.has_outer_wall)
    # Ends that are pointed out, and a way between them, make a maze of any field of obstacles.
    if not ((shown or all(given)) and maze.status == "solved") and not _has_corridors(plan.walls):
        return None
    side, origin = plan.blocks.side, plan.blocks.first_centre_xy()
    marked = tuple(np.multiply(ends[0][::-1], side) + origin) if ends[0] in colours else None
    return replace(
        maze,
        start_xy=start or marked,
        route=maze.route * side + origin,
        outline=maze.outline * side + origin,
        corridor_width=side,
    )


def _choose_plan(blocks: Blocks) -> BlockPlan | None:
    """Tell the walls from the floor: theirs is the colour that goes right round."""
    inside = blocks.colours[1:-1, 1:-1]
    counts = np.bincount(inside[:: 1 + len(inside) // 64 * 2].ravel())
    if np.count_nonzero(counts) < 2:
        return None
    dark, light = sorted(np.argsort(counts)[-2:].tolist(), key=lambda colour: sum(blocks.palette[colour]))
    plans = [plan for pair in ((dark, light), (light, dark)) if (plan := _walled_plan(blocks, *pair))]
    if len(plans) < 2:
        return plans[0] if plans else _borderless_plan(blocks, dark, light)
    inner, outer = sorted(plans, key=lambda plan: plan.walls.size)
    may_be_closed = outer.wall_colour == dark and outer.blocks.rim_widths() == {blocks.side}
    is_small = min(outer.walls.shape) < FEWEST_BLOCKS_TO_TELL_POLARITY
    return outer if may_be_closed and is_small and inner.openings else inner


def _walled_plan(blocks: Blocks, wall_colour: int, floor_colour: int) -> BlockPlan | None:
    """The plan with walls of this colour, if they have an outer wall with only a plain margin beyond it."""
    walls = blocks.colours == wall_colour
    left, top, width, height = cv2.boundingRect(walls.view(np.uint8))
    margin = np.ones_like(walls)
    margin[top : top + height, left : left + width] = False
    beyond, blocks = blocks.colours[margin], blocks.crop(left, top, width, height)
    if (
        min(width, height) < FEWEST_BLOCKS
        or min(blocks.rim_widths()) < blocks.side
        or (beyond != beyond[:1]).any()
    ):
        return None
    walls = walls[top : top + height, left : left + width]
    gaps = _gaps_in_border(walls)
    too_open = len(gaps) > 2 and sum(map(len, gaps)) > MOST_OPEN_BORDER * 2 * (width + height)
    if too_open or any(len(gap) > WIDEST_OPENING for gap in gaps):
        return None
    corners = {(row, column) for row in (0, height - 1) for column in (0, width - 1)}
    openings = [min(corners.intersection(gap), default=gap[len(gap) // 2]) for gap in gaps]
    return BlockPlan(blocks, walls, openings, wall_colour, floor_colour, has_outer_wall=True)


def _borderless_plan(blocks: Blocks, dark: int, light: int) -> BlockPlan | None:
    """A matrix drawn as it is, with the picture's edge for an outer wall, and corners or marks for ends."""
    walls = blocks.colours == dark
    if blocks.rim_widths() != {blocks.side}:
        return None
    if _is_lattice(walls) and _has_corridors(walls, pieces=1):
        corners = [(0, 0), (walls.shape[0] - 1, walls.shape[1] - 1)]
        return BlockPlan(blocks, walls, corners, dark, light, has_outer_wall=False)
    if np.count_nonzero(~walls & (blocks.colours != light)) == 2 and _are_obstacles(walls):
        return BlockPlan(blocks, walls, [], dark, light, has_outer_wall=False)
    return None


def _are_obstacles(walls: np.ndarray) -> bool:
    """Whether they are scattered right up to each edge. Dark paths hang together, and a margin is bare."""
    if not all(edge.any() for edge in (walls[0], walls[-1], walls[:, 0], walls[:, -1])):
        return False
    areas = _piece_areas(walls)
    return bool(areas.sum() < walls.size / 2 and areas.max() <= LARGEST_OBSTACLE * areas.sum())


def _piece_areas(mask: np.ndarray) -> np.ndarray:
    return cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)[2][1:, cv2.CC_STAT_AREA]


def _gaps_in_border(walls: np.ndarray) -> list[list[Cell]]:
    """Each run of free cells in the outermost ring."""
    bottom, right = walls.shape[0] - 1, walls.shape[1] - 1
    ring = [(0, x) for x in range(right)] + [(y, right) for y in range(bottom)]
    ring += [(bottom - y, right - x) for y, x in ring]
    runs: list[list[Cell]] = [[]]
    for cell in ring:
        if not walls[cell]:
            runs[-1].append(cell)
        else:
            runs.append([])
    runs[0] = runs.pop() + runs[0]  # the ring closes on itself
    return [run for run in runs if run]


def _corner_ends(walls: np.ndarray) -> list[Cell]:
    return [(1, 1), (walls.shape[0] - 2, walls.shape[1] - 2)] if _is_lattice(walls[1:-1, 1:-1]) else []


def _is_lattice(walls: np.ndarray) -> bool:
    """Whether rooms and posts alternate, from a room in each corner. In a printed code they do not."""
    rows, columns = walls.shape
    return bool(rows % 2 and columns % 2 and walls[1::2, 1::2].all() and not walls[::2, ::2].any())


def _nearest_free_cell(plan: BlockPlan, point: Point) -> Cell | None:
    """The free cell at or next to a point, which may lie on a wall or in the margin."""
    rows, columns = plan.walls.shape
    x, y = (point - plan.blocks.first_centre_xy()) / plan.blocks.side
    reach = max(SNAP_BLOCKS, SNAP_PX / plan.blocks.side)
    if not (-reach <= x <= columns - 1 + reach and -reach <= y <= rows - 1 + reach):
        return None
    row, column = round(np.clip(y, 0, rows - 1)), round(np.clip(x, 0, columns - 1))
    top, left = max(0, row - SNAP_BLOCKS), max(0, column - SNAP_BLOCKS)
    near = plan.walls[top : row + SNAP_BLOCKS + 1, left : column + SNAP_BLOCKS + 1]
    free = np.argwhere(~near) + np.array([top, left])
    return min(map(tuple, free.tolist()), key=lambda cell: math.dist(cell, (y, x)), default=None)


def _has_halls(walls: np.ndarray) -> bool:
    floor = (~walls).view(np.uint8)
    halls = cv2.erode(floor, np.ones((3, 3), np.uint8))
    return cv2.countNonZero(halls) > MOST_HALLS * cv2.countNonZero(floor)


def _has_doors(walls: np.ndarray) -> bool:
    """Whether the floor is anywhere only one block wide."""
    return any((~each[1:-1] & each[:-2] & each[2:]).any() for each in (walls, walls.T))


def _has_corridors(walls: np.ndarray, pieces: int = 2) -> bool:
    """Whether the floor is like a maze's, which is in two pieces if there is no way through."""
    floor = ~walls
    areas = _piece_areas(floor)
    links = np.count_nonzero(floor[1:] & floor[:-1]) + np.count_nonzero(floor[:, 1:] & floor[:, :-1])
    cells = int(areas.sum())
    loops = links - cells + len(areas)
    return bool(loops <= MOST_LOOPS * cells and np.sort(areas)[-pieces:].sum() >= LEAST_CONNECTED * cells)
