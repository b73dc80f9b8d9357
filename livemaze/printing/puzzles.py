"""The maze that a seed stands for, with or without loops, and the ways through it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from livemaze.choices import Search
from livemaze.printing.carving import Puzzle, make_puzzle
from livemaze.printing.layouts import OUTSIDE, round_layout, square_layout
from livemaze.solving.graph import Graph
from livemaze.solving.search import find_route

FEWEST_RINGS = 2
FEWEST_LOOPS, LOOPS_A_CORRIDOR = 2, 0.4  # the latter for each corridor across the maze
CLEAR_LEAD = 3.5  # corridor widths by which the shortest route beats the next, so that readers agree on it
TURNS = np.radians(np.arange(0, 360, 30))  # "up" depends on how the sheet is held


class Design(NamedTuple):
    """What the mazes of a set share. A round one is as many corridors across as the shorter side."""

    rows: int
    columns: int
    round_: bool = False
    loops: bool = False

    @property
    def rings(self) -> int:
        return max(FEWEST_RINGS, min(self.rows, self.columns) // 2 - 1)

    @property
    def extent_wh(self) -> np.ndarray:
        """In corridor widths."""
        return np.full(2, 2 * self.rings + 2) if self.round_ else np.array([self.columns, self.rows])


class Route(NamedTuple):
    line: np.ndarray  # (n, 2) x, y from door to door
    cells: int


def fresh_puzzle(design: Design, seed: int) -> Puzzle:
    """A maze from top to bottom. With loops, backtracking's route through it is longer than BFS's."""
    rng = np.random.default_rng(seed)
    if not design.loops:
        return next(_perfect_puzzles(design, rng))
    count = max(FEWEST_LOOPS, round(LOOPS_A_CORRIDOR * np.sqrt(design.extent_wh.prod())))
    candidates = (_with_loops(puzzle, count, rng) for puzzle in _perfect_puzzles(design, rng))
    return next(puzzle for puzzle in candidates if _misleads_backtracking(puzzle))


def solution_of(puzzle: Puzzle, search: Search) -> Route:
    nodes_xy, links = middle_lines(puzzle)
    route = find_route(Graph.from_links(nodes_xy, links), *end_cells(puzzle), search)
    entrance, exit_ = (door.middle for door in puzzle.doors)
    return Route(np.vstack([entrance, nodes_xy[route], exit_]), len(route[::2]))


def _perfect_puzzles(design: Design, rng: Generator) -> Iterator[Puzzle]:
    if design.round_:
        top = np.array([-0.5, -design.rings - 1])
        layout, doors = round_layout(design.rings), (top, -top)
    else:
        layout = square_layout(design.rows, design.columns)
        doors = np.array([0.5, 0]), np.array([design.columns - 0.5, design.rows])
    return (make_puzzle(rng, layout, *doors) for _ in repeat(None))


def _with_loops(puzzle: Puzzle, count: int, rng: Generator) -> Puzzle:
    inner = (border.cells for border in puzzle.layout.borders if OUTSIDE not in border.cells)
    walls = [cells for cells in inner if cells not in puzzle.passages]
    opened = {walls[i] for i in rng.choice(len(walls), count, replace=False)}
    return puzzle._replace(passages=puzzle.passages | opened)


def _misleads_backtracking(puzzle: Puzzle) -> bool:
    """Whether one route is plainly the shortest, and backtracking misses it whichever way is up."""
    (nodes_xy, links), ends = middle_lines(puzzle), end_cells(puzzle)
    shortest = find_route(Graph.from_links(nodes_xy, links), *ends)
    for turn in TURNS:
        turned_xy = nodes_xy @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]
        if len(find_route(Graph.from_links(turned_xy, links), *ends, "backtrack")) <= len(shortest):
            return False
    return _lead_of(shortest, nodes_xy, links) >= CLEAR_LEAD


def _lead_of(route: np.ndarray, nodes_xy: np.ndarray, links: np.ndarray) -> float:
    """By how much, at least, every other route between its ends is longer."""
    from scipy.sparse import csgraph, csr_array  # slow to import, and only loops need it

    lengths = np.linalg.norm(nodes_xy[links[:, 0]] - nodes_xy[links[:, 1]], axis=1)
    graph = csr_array((lengths, links.T), (len(nodes_xy),) * 2)
    (from_start, to_goal), (parents, _) = csgraph.dijkstra(
        graph, directed=False, indices=route[[0, -1]], return_predecessors=True
    )
    # Every other route takes some link that is not in the tree of shortest ways from the start.
    a, b = links.T
    via_link = lengths + np.minimum(from_start[a] + to_goal[b], from_start[b] + to_goal[a])
    runner_up = via_link[(parents[a] != b) & (parents[b] != a)].min()
    return runner_up - np.linalg.norm(np.diff(nodes_xy[route], axis=0), axis=1).sum()


def middle_lines(puzzle: Puzzle) -> tuple[np.ndarray, np.ndarray]:
    """Nodes, at each cell's centre and then in each passage, and the (n, 2) links between them."""
    centres = puzzle.layout.centres
    passages = [border for border in puzzle.layout.borders if border.cells in puzzle.passages]
    links = [(cell, len(centres) + i) for i, border in enumerate(passages) for cell in sorted(border.cells)]
    return np.vstack([centres, [border.middle for border in passages]]), np.array(links)


def end_cells(puzzle: Puzzle) -> tuple[int, int]:
    entrance, exit_ = puzzle.doors
    return max(entrance.cells), max(exit_.cells)
