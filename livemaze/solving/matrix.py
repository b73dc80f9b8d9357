"""Mazes as matrices, in which 0 is free and 1 is wall, and their edge codes."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from livemaze.choices import Search
from livemaze.errors import InputError
from livemaze.maze import Maze, Point
from livemaze.solving.ends import End, Kind, with_given
from livemaze.solving.graph import Graph
from livemaze.solving.search import find_route

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Cell = tuple[int, int]  # row, column
HEADINGS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # up, down, left, right
MOST_ENTRIES = 64_000_000
TOO_MANY_ENTRIES = f"larger than the limit of {MOST_ENTRIES // 10**6} million entries"


def solve_matrix(
    matrix: ArrayLike, *, start: Point | None = None, goal: Point | None = None, search: Search = "bfs"
) -> Maze:
    """Solve a matrix from its top left to its bottom right. Given ends are column, row."""
    walls = as_walls(matrix)
    corners = [
        end_at(cell, walls.shape, Kind.CORNER) for cell in ((0, 0), (len(walls) - 1, walls.shape[1] - 1))
    ]
    first, last = chosen_cells(
        corners, _cell_at(start, "start", walls), _cell_at(goal, "goal", walls), walls.shape
    )
    maze = solve_walls(walls, first, last, search, has_outer_wall=False)
    return replace(maze, start_xy=start).with_directions(None, as_blocks=False)


def min_moves(matrix: ArrayLike) -> int:
    """The number of cells on the shortest route from corner to corner, or -1 if there is none."""
    walls = as_walls(matrix)
    return len(_route_cells(walls, (0, 0), (walls.shape[0] - 1, walls.shape[1] - 1), "bfs")) or -1


def solve_walls(walls: np.ndarray, start: Cell, goal: Cell, search: Search, *, has_outer_wall: bool) -> Maze:
    """The maze of a bool array, with one pixel to a cell."""
    cells = _route_cells(walls, start, goal, search)
    rows, columns = walls.shape
    return Maze(
        status="solved" if len(cells) else "no_route",
        route=cells[:, ::-1].astype(float),
        outline=np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)]) - 0.5,
        grid=(rows, columns),
        cells=_as_tuples(cells),
        edges=edge_codes(walls, has_outer_wall=has_outer_wall),
        reason=None if len(cells) else _why_no_route(walls, start, goal),
    )


def edge_codes(walls: np.ndarray, *, has_outer_wall: bool = True) -> np.ndarray:
    """For each cell, 1000 if it is open upwards + 100 down + 10 left + 1 right. A wall's code is 0.

    A gap in an outer wall is open outwards. With no outer wall, the array's edge stands for a closed one.
    """
    free = np.pad(~walls, 1, constant_values=has_outer_wall)
    codes = np.zeros(walls.shape, np.int16)
    for neighbour in (free[:-2, 1:-1], free[2:, 1:-1], free[1:-1, :-2], free[1:-1, 2:]):
        codes *= 10
        codes += neighbour
    codes *= free[1:-1, 1:-1]
    return codes


def end_at(cell: Cell, shape: tuple[int, ...], kind: Kind) -> End:
    """Its node is the cell's number, by rows."""
    return End(np.array(cell[::-1]), cell[0] * shape[1] + cell[1], kind)


def chosen_cells(
    found: list[End], start: Cell | None, goal: Cell | None, shape: tuple[int, ...]
) -> list[Cell]:
    """The ends, once those that were given have replaced those that were found."""
    ends = with_given(found, *(cell and end_at(cell, shape, Kind.GIVEN) for cell in (start, goal)))
    return [divmod(end.node, shape[1]) for end in ends]


def as_walls(matrix: ArrayLike) -> np.ndarray:
    """The matrix as a bool array, if it is a matrix of 0 and 1."""
    try:
        entries = np.asarray(matrix)
    except ValueError as error:
        raise InputError("the rows of a matrix must be of one length") from error
    if entries.ndim != 2 or not entries.size:
        raise InputError(f"a matrix needs rows and columns, but this has the shape {entries.shape}")
    if entries.size > MOST_ENTRIES:
        raise InputError(f"the matrix is {TOO_MANY_ENTRIES}")
    if entries.dtype == bool:
        return entries
    walls = entries == 1
    if not (known := walls | (entries == 0)).all():
        row, column = divmod(int(known.argmin()), entries.shape[1])
        value = entries.item(row, column)
        raise InputError(f"matrix[{row}][{column}] is {value!r}, but must be 0 (free) or 1 (wall)")
    return walls


def _cell_at(point: Point | None, name: str, walls: np.ndarray) -> Cell | None:
    if point is None:
        return None
    (column, row), (rows, columns) = point, walls.shape
    if not (-0.5 <= row < rows - 0.5 and -0.5 <= column < columns - 0.5):
        raise InputError(
            f"the {name} {column:g},{row:g} is outside the matrix of {columns} columns and {rows} rows"
        )
    return math.floor(row + 0.5), math.floor(column + 0.5)


def _route_cells(walls: np.ndarray, start: Cell, goal: Cell, search: Search) -> np.ndarray:
    """The route as (n, 2) row, column."""
    if walls[start] or walls[goal]:
        return np.empty((0, 2), np.intp)
    if start != goal and _has_rooms(walls):
        return _route_by_rooms(walls, start, goal, search)
    if walls.size - np.count_nonzero(walls) > MOST_ENTRIES:
        raise InputError(f"the maze's floor is {TOO_MANY_ENTRIES}")
    free = np.pad(~walls, 1)
    stride = free.shape[1]
    places = np.flatnonzero(free)
    start_node, goal_node = places.searchsorted([(r + 1) * stride + c + 1 for r, c in (start, goal)]).tolist()
    # A step into a wall leads to the start, where no search returns. So every node has four
    # neighbours, and the graph takes four look-ups to build.
    nodes = np.full(free.size, start_node, np.int32)
    nodes[places] = np.arange(len(places), dtype=np.int32)
    neighbours = np.empty((len(places), 4), np.int32)
    places -= stride
    for heading, offset in enumerate((0, 2 * stride, stride - 1, stride + 1)):
        neighbours[:, heading] = nodes[offset:].take(places)
    del nodes
    graph = Graph(np.arange(0, neighbours.size + 1, 4, dtype=np.int32), neighbours.ravel())
    route = find_route(graph, start_node, goal_node, search)
    return np.column_stack(np.divmod(places[route].astype(np.int32) - 1, stride))


def _has_rooms(walls: np.ndarray) -> bool:
    """Whether free rooms and wall posts alternate, from a post in each corner, as in most large mazes."""
    rows, columns = walls.shape
    return bool(rows % 2 and columns % 2 and min(rows, columns) > 1) and (
        bool(walls[::2, ::2].all()) and not walls[1::2, 1::2].any()
    )


def _route_by_rooms(walls: np.ndarray, start: Cell, goal: Cell, search: Search) -> np.ndarray:
    """The same route from half the nodes and a third of the memory: a passage is a link, not a node."""
    rows, columns = walls.shape[0] // 2, walls.shape[1] // 2
    count = rows * columns
    neighbours = np.empty((count + 2, 4), np.int32)
    neighbours[:] = np.arange(count + 2, dtype=np.int32)[:, None]  # a step into a wall stays where it is
    rooms = neighbours[:count].reshape(rows, columns, 4)
    downwards, rightwards = ~walls[2:-1:2, 1::2], ~walls[1::2, 2:-1:2]
    for steps, passages, offset in (
        (rooms[1:, :, 0], downwards, -columns),
        (rooms[:-1, :, 1], downwards, columns),
        (rooms[:, 1:, 2], rightwards, -1),
        (rooms[:, :-1, 3], rightwards, 1),
    ):
        steps += passages * np.int32(offset)
    ends = []
    for spare, (row, column) in enumerate((start, goal), count):  # an end in a passage takes a spare node
        ends.append(row // 2 * columns + column // 2 if row % 2 and column % 2 else spare)
        for heading, (y, x) in enumerate(np.add((row, column), HEADINGS).tolist()):
            if y % 2 and x % 2 and 0 < y < 2 * rows and 0 < x < 2 * columns:
                neighbours[spare, heading] = room = y // 2 * columns + x // 2
                neighbours[room, heading ^ 1] = spare  # the opposite heading
    graph = Graph(np.arange(0, neighbours.size + 1, 4, dtype=np.int32), neighbours.ravel())
    route = find_route(graph, ends[0], ends[1], search).astype(np.int32)
    if not len(route):
        return np.empty((0, 2), np.intp)
    stops = 2 * np.column_stack(np.divmod(route, columns)) + 1
    stops[[0, -1]] = start, goal
    cells = np.empty((2 * len(stops) - 1, 2), np.int32)
    cells[::2], cells[1::2] = stops, (stops[:-1] + stops[1:]) // 2
    return cells[np.r_[True, np.diff(cells, axis=0).any(axis=1)]]  # a passage's room is only one step away


def _as_tuples(cells: np.ndarray) -> list[Cell]:
    # The tuples share their ints, which halves the memory of a route of millions.
    ints = np.arange(cells.max(initial=0) + 1).astype(object)
    return list(zip(ints[cells[:, 0]], ints[cells[:, 1]], strict=True))


def _why_no_route(walls: np.ndarray, start: Cell, goal: Cell) -> str:
    for name, (row, column) in (("start", start), ("goal", goal)):
        if walls[row, column]:
            return f"The {name}, at column {column} of row {row}, is a wall."
    return "Walls cut the start off from the goal."
