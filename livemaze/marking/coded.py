"""The blank that a worksheet's code names."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from livemaze.geometry import UNIT_SQUARE, project
from livemaze.marking.blank import Blank, drawn, flat_view
from livemaze.marking.locate import GLIMPSE_PX, Glimpse, glimpse_of
from livemaze.maze import Maze
from livemaze.printing.carving import Puzzle
from livemaze.printing.code import Code
from livemaze.printing.puzzles import Design, end_cells, fresh_puzzle, middle_lines, solution_of
from livemaze.printing.worksheets import WALL_WIDTH, arrange, printed_walls
from livemaze.solving.matrix import edge_codes
from livemaze.vision.raster import filled, fitted_warp

PIXELS_A_POINT = 2.4  # about what a scanner or a phone gives
RIM_POINTS = 48


@lru_cache(maxsize=1)  # a class often shares one sheet
def coded_sheet(code: Code) -> tuple[Glimpse, list[tuple[Blank, Maze]]]:
    """How to find the page, and each maze with its answer, in that page's pixels."""
    arrangement, mazes = arrange(code.design, len(code.seeds), code.paper), []
    scale = GLIMPSE_PX / max(arrangement.page_wh)
    width, height = (round(scale * side) for side in arrangement.page_wh)
    page = np.zeros((height, width), np.uint8)
    for place, seed in enumerate(code.seeds):
        (x, y), pitch = scale * arrangement.origin_xy(code.design, place), scale * arrangement.pitch
        to_page = np.array([[pitch, 0, x], [0, pitch, y], [0, 0, 1]])
        puzzle = fresh_puzzle(code.design, seed)
        blank, maze = _drawn(puzzle, code.design, to_page, PIXELS_A_POINT * arrangement.pitch)
        page |= fitted_warp(255 * blank.walls, np.linalg.inv(blank.to_page), (width, height))[..., 0]
        mazes.append((blank, maze))
    return glimpse_of(255 - page), mazes


def _drawn(puzzle: Puzzle, design: Design, to_page: np.ndarray, finest: float) -> tuple[Blank, Maze]:
    """`to_page` starts from the puzzle's own units, which are pitches."""
    turns = np.linspace(0, 2 * np.pi, RIM_POINTS, endpoint=False)
    shape = np.column_stack([np.cos(turns), np.sin(turns)]) / 2 if design.round_ else UNIT_SQUARE
    outline = shape * design.extent_wh
    to_flat, size_wh = flat_view(outline, 1, finest)
    pitch = to_flat[0, 0]
    nodes, links = middle_lines(puzzle)
    doors = len(nodes) + np.arange(2)
    gates = [border.line for border in puzzle.layout.borders if border.cells in puzzle.passages]
    gates = [line for line in gates if len(line) == 2]
    walls = drawn([project(wall, to_flat) for wall in printed_walls(puzzle)], WALL_WIDTH * pitch, size_wh)
    blank = Blank(
        to_page=to_page @ np.linalg.inv(to_flat),
        walls=walls,
        body=filled(size_wh[::-1], project(outline, to_flat)),
        printed=255 * walls,
        nodes=project(np.vstack([nodes, *(door.middle for door in puzzle.doors)]), to_flat),
        links=np.vstack([links, np.column_stack([end_cells(puzzle), doors])]),
        gates=project(np.reshape(gates, (-1, 2, 2)), to_flat),
        start=int(doors[0]),
        goal=int(doors[1]),
        pitch=pitch,
    )
    return blank, _answer(puzzle, design, outline, to_page)


def _answer(puzzle: Puzzle, design: Design, outline: np.ndarray, to_page: np.ndarray) -> Maze:
    line, corridor = solution_of(puzzle, "bfs").line, (1 - WALL_WIDTH) * to_page[0, 0]
    corners = project(outline.min(axis=0) + UNIT_SQUARE * design.extent_wh, to_page)
    maze = Maze(
        "solved", project(line, to_page), project(outline, to_page), corridor_width=corridor, corners=corners
    )
    if design.round_:
        return replace(maze, waypoints=line - outline.min(axis=0))
    walls = np.ones((2 * design.rows + 1, 2 * design.columns + 1), bool)
    gaps = [border.middle for border in puzzle.layout.borders if border.cells in puzzle.passages]
    places = np.vstack([puzzle.layout.centres, *gaps, *(door.middle for door in puzzle.doors)])
    walls[*np.rint(2 * places).astype(int).T[::-1]] = False
    cells = [(row, column) for column, row in line[1::2].astype(int).tolist()]
    route = np.vstack([maze.route[0], maze.route[1::2], maze.route[-1]])
    maze = replace(maze, route=route, grid=design[:2], cells=cells, edges=edge_codes(walls)[1::2, 1::2])
    return maze.with_directions(None, as_blocks=False)
