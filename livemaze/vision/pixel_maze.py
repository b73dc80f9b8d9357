"""Clean pictures with one pixel, or one square of pixels, to a cell: read exactly, as a matrix."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.choices import Search
from livemaze.matrix import Cell, replace_ends, solve_walls
from livemaze.maze import Maze, Point

MOST_COLOURS = 5  # wall, floor, margin and two marks
PROBED_ROWS = 8
MOST_RINGING, USUAL_RINGING = 100, 20  # grey levels: at any pixel, and over a block; a pale mark has more
JPEG_BLOCK_PX = 8
FEWEST_BLOCKS = 5  # along a side
# Of the runs of equal rows or columns, the share that are one block wide. With thin walls it is a half.
LEAST_SINGLE_RUNS = 0.67
WIDEST_OPENING = 3  # blocks
MOST_OPEN_BORDER = 0.03  # share of the outer wall, where it has more than two openings
# Below this many blocks a side, a closed maze's outer corridor can pass for an outer wall with two openings.
FEWEST_BLOCKS_TO_TELL_POLARITY = 21
# Shares of the floor. Corridors are one block wide, hang together and seldom loop; a crossword's do not.
MOST_HALLS, MOST_LOOPS, LEAST_CONNECTED = 0.15, 0.12, 0.9
LARGEST_OBSTACLE = 1 / 3  # share of them all


class Blocks(NamedTuple):
    """A picture cut down to one pixel for each square of one colour."""

    colours: np.ndarray  # (rows, columns), one number for each colour
    ys: np.ndarray  # the first pixel of each row, then the picture's height
    xs: np.ndarray
    side: int  # pixels; only the outermost blocks, which may be a margin, differ

    def crop(self, left: int, top: int, width: int, height: int) -> Blocks:
        colours = self.colours[top : top + height, left : left + width]
        return Blocks(colours, self.ys[top : top + height + 1], self.xs[left : left + width + 1], self.side)

    def rim_widths(self) -> set[int]:
        return {int(width) for starts in (self.xs, self.ys) for width in np.diff(starts)[[0, -1]]}

    def first_centre_xy(self) -> np.ndarray:
        return np.array([self.xs[1], self.ys[1]]) - (self.side + 1) / 2


class Plan(NamedTuple):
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
    crisp = image if _has_few_colours(image) else _without_ringing(image)
    blocks = None if crisp is None else _find_blocks(crisp)
    plan = blocks and _choose_plan(blocks)
    if not plan:
        return None
    marks = np.flatnonzero(~plan.walls & (plan.blocks.colours != plan.floor_colour))
    given = [None if point is None else _nearest_free_cell(plan, point) for point in (start, goal)]
    if len(marks) > 2 or (start is not None and not given[0]) or (goal is not None and not given[1]):
        return None
    shown = _shown_ends(plan, [divmod(mark, plan.walls.shape[1]) for mark in marks.tolist()])
    if given[0] and given[1]:
        shown = given[0], given[1]
    found = shown or (None if len(marks) or plan.openings else _corner_ends(plan.walls))
    if not found or (plan.has_outer_wall and _is_roomy(plan.walls)):
        return None
    maze = solve_walls(plan.walls, *replace_ends(found, *given), search, has_outer_wall=plan.has_outer_wall)
    # Ends that are pointed out, and a way between them, make a maze of any field of obstacles.
    if not (shown and maze.status == "solved") and not _has_corridors(plan.walls):
        return None
    side, origin = plan.blocks.side, plan.blocks.first_centre_xy()
    return replace(
        maze, route=maze.route * side + origin, outline=maze.outline * side + origin, corridor_width=side
    )


def _colour_numbers(image: np.ndarray) -> np.ndarray:
    """Each pixel as one number, whose bytes are blue, green, red and 255."""
    code = cv2.COLOR_GRAY2BGRA if image.ndim == 2 else cv2.COLOR_BGR2BGRA
    return cv2.cvtColor(image, code).view("<u4")[..., 0]


def _bgr(colour: int) -> bytes:
    return int(colour).to_bytes(4, "little")[:3]


def _has_few_colours(image: np.ndarray) -> bool:
    """A glance along a few rows, which turns a photo away at the first."""
    seen: set[int] = set()
    for y in np.linspace(0, len(image) - 1, PROBED_ROWS + 2)[1:-1].astype(int):
        seen.update(_colour_numbers(image[y : y + 1])[0].tolist())
        if len(seen) > MOST_COLOURS:
            return False
    return True


def _without_ringing(image: np.ndarray) -> np.ndarray | None:
    """A black and white picture as it was before JPEG compression, or None if it has other shades."""
    for part in (image[:: 1 + len(image) // PROBED_ROWS], image):
        crisp = cv2.threshold(part, 127, 255, cv2.THRESH_BINARY)[1]
        errors = cv2.absdiff(part, crisp)
        if errors.max() > MOST_RINGING:
            return None
    return crisp if cv2.blur(errors, (JPEG_BLOCK_PX,) * 2).max() < USUAL_RINGING else None


def _find_blocks(image: np.ndarray) -> Blocks | None:
    rows = image.reshape(len(image), -1)
    ys = _run_starts((rows[1:] != rows[:-1]).any(axis=1))
    colours = _colour_numbers(image if len(ys) > len(image) else image[ys[:-1]])
    xs = _run_starts((colours[:, 1:] != colours[:, :-1]).any(axis=0))
    lengths = np.concatenate([np.diff(starts)[1:-1] for starts in (ys, xs)])
    if min(len(ys), len(xs)) < 3 or len(lengths) < FEWEST_BLOCKS:  # blank, or stripes
        return None
    side = int(np.gcd.reduce(lengths))
    if (lengths == side).mean() < LEAST_SINGLE_RUNS:
        return None
    ys, xs = (np.r_[0, np.arange(starts[1], starts[-2] + 1, side), starts[-1]] for starts in (ys, xs))
    if min(len(ys), len(xs)) <= FEWEST_BLOCKS:
        return None
    if not colours.shape == image.shape[:2] == (len(ys) - 1, len(xs) - 1):
        colours = _colour_numbers(image.take(ys[:-1], 0).take(xs[:-1], 1))
    return Blocks(colours, ys, xs, side)


def _run_starts(changes: np.ndarray) -> np.ndarray:
    """Where each run of equal rows or columns starts, and where the last one ends."""
    return np.flatnonzero(np.r_[True, changes, True])


def _choose_plan(blocks: Blocks) -> Plan | None:
    """Tell the walls from the floor: theirs is the colour that goes right round."""
    inside = blocks.colours[1:-1, 1:-1]
    colours, counts = np.unique(inside[:: 1 + len(inside) // 64 * 2], return_counts=True)
    if not 2 <= len(colours) <= MOST_COLOURS:
        return None
    dark, light = sorted(colours[np.argsort(counts)[-2:]].tolist(), key=lambda colour: sum(_bgr(colour)))
    plans = [plan for pair in ((dark, light), (light, dark)) if (plan := _walled_plan(blocks, *pair))]
    if len(plans) < 2:
        return plans[0] if plans else _borderless_plan(blocks, dark, light)
    inner, outer = sorted(plans, key=lambda plan: plan.walls.size)
    may_be_closed = outer.wall_colour == dark and outer.blocks.rim_widths() == {blocks.side}
    is_small = min(outer.walls.shape) < FEWEST_BLOCKS_TO_TELL_POLARITY
    return outer if may_be_closed and is_small and inner.openings else inner


def _walled_plan(blocks: Blocks, wall_colour: int, floor_colour: int) -> Plan | None:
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
    return Plan(blocks, walls, openings, wall_colour, floor_colour, has_outer_wall=True)


def _borderless_plan(blocks: Blocks, dark: int, light: int) -> Plan | None:
    """A matrix drawn as it is, with the picture's edge for an outer wall, and corners or marks for ends."""
    walls = blocks.colours == dark
    if blocks.rim_widths() != {blocks.side}:
        return None
    if _is_lattice(walls) and _has_corridors(walls, pieces=1):
        corners = [(0, 0), (walls.shape[0] - 1, walls.shape[1] - 1)]
        return Plan(blocks, walls, corners, dark, light, has_outer_wall=False)
    if np.count_nonzero(~walls & (blocks.colours != light)) == 2 and _are_obstacles(walls):
        return Plan(blocks, walls, [], dark, light, has_outer_wall=False)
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


def _shown_ends(plan: Plan, marks: list[Cell]) -> tuple[Cell, Cell] | None:
    """Two marks, or two openings, or one of each. The start is green, or else nearer the top left."""

    def rank(cell: Cell) -> tuple[bool, float]:
        blue, green, red = _bgr(plan.blocks.colours[cell])
        return not (cell in marks and green > 1.2 * max(blue, red)), math.hypot(*cell)

    for ends in (marks, plan.openings, list({*marks, *plan.openings})):
        if len(ends) == 2:
            first, second = sorted(sorted(ends), key=rank)
            return first, second
    return None


def _corner_ends(walls: np.ndarray) -> tuple[Cell, Cell] | None:
    return ((1, 1), (walls.shape[0] - 2, walls.shape[1] - 2)) if _is_lattice(walls[1:-1, 1:-1]) else None


def _is_lattice(walls: np.ndarray) -> bool:
    """Whether rooms and posts alternate, from a room in each corner. In a printed code they do not."""
    rows, columns = walls.shape
    return bool(rows % 2 and columns % 2 and walls[1::2, 1::2].all() and not walls[::2, ::2].any())


def _nearest_free_cell(plan: Plan, point: Point) -> Cell | None:
    """The free cell at or next to a point, which may lie on a wall or in the margin."""
    rows, columns = plan.walls.shape
    x, y = np.clip((point - plan.blocks.first_centre_xy()) / plan.blocks.side, 0, (columns - 1, rows - 1))
    top, left = max(0, round(y) - 2), max(0, round(x) - 2)
    free = np.argwhere(~plan.walls[top : round(y) + 3, left : round(x) + 3]) + np.array([top, left])
    return min(
        ((row, column) for row, column in free.tolist()), key=lambda c: math.dist(c, (y, x)), default=None
    )


def _is_roomy(walls: np.ndarray) -> bool:
    """Whether the floor is much wider than the walls, as in a drawing made of lines."""
    floor = (~walls).view(np.uint8)
    return cv2.countNonZero(cv2.erode(floor, np.ones((3, 3), np.uint8))) > MOST_HALLS * cv2.countNonZero(
        floor
    )


def _has_corridors(walls: np.ndarray, pieces: int = 2) -> bool:
    """Whether the floor is like a maze's, which is in two pieces if there is no way through."""
    floor = ~walls
    areas = _piece_areas(floor)
    links = np.count_nonzero(floor[1:] & floor[:-1]) + np.count_nonzero(floor[:, 1:] & floor[:, :-1])
    cells = int(areas.sum())
    loops = links - cells + len(areas)
    return bool(loops <= MOST_LOOPS * cells and np.sort(areas)[-pieces:].sum() >= LEAST_CONNECTED * cells)
