"""Clean drawings on an upright lattice, with very many cells or very thick walls: read exactly."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from livemaze.choices import Search
from livemaze.exact.pixel_maze import read_pixel_maze
from livemaze.maze import Maze, Point

FEWEST_CELLS = 101  # along the longer side; a smaller maze is left to the reader that knows every kind of end
THICK = 1.5  # corridor widths; with such walls, a maze of any size is read here
LEAST_SPAN_PX = 12
PROBED_ROWS = 16
LEAST_PAPER = 0.3  # share of the picture that is exactly one shade, which noise rules out in a photo
LEAST_INK, LEAST_TRACE = 64, 16  # grey levels from the paper, in some channel
LEAST_OUTER_WALL = 0.7  # share of each side of the drawing
LEAST_FUNDAMENTAL = 0.6  # against the strongest frequency, which thin lines may make a harmonic


def read_ruled_maze(
    image: np.ndarray, start: Point | None = None, goal: Point | None = None, search: Search = "bfs"
) -> Maze | None:
    """The maze in an 8-bit BGR or grey picture, or None unless every wall is plainly there or not."""
    if (paper := _paper(image)) is None:
        return None
    ink = _unlike(image, paper, LEAST_INK)
    left, top, width, height = cv2.boundingRect(ink)
    ink = ink[top : top + height, left : left + width]
    if min(width, height) < LEAST_SPAN_PX:
        return None
    across, down = _bands(ink), _bands(ink.T)
    if across is None or down is None:
        return None
    wall, corridor = np.diff(across[:3])
    is_thick = (
        wall >= THICK * corridor and paper.min() > 127
    )  # thin dark lines are walls, and never corridors
    if not is_thick and max(len(across), len(down)) // 2 <= FEWEST_CELLS:
        return None
    xs, ys = left + _middles(across), top + _middles(down)
    blocks = _as_blocks(ink, across, down, image[np.ix_(ys[1::2].astype(int), xs[1::2].astype(int))])
    if blocks is None:
        return None
    # A wall too pale to be ink still runs right across its gap, as no noise does.
    traces = _unlike(image[top : top + height, left : left + width], paper, LEAST_TRACE)
    gaps = blocks[1::2, ::2], blocks[::2, 1::2]
    for is_traced, own in zip(_whole_walls(traces, across, down), gaps, strict=True):
        if 2 * is_traced[own[..., 0] > 0].sum() < np.count_nonzero(
            own[..., 0]
        ):  # or else it is squared paper
            own[is_traced > 0] = 0
    given = [point and (_block_at(point[0], xs), _block_at(point[1], ys)) for point in (start, goal)]
    maze = read_pixel_maze(blocks, given[0], given[1], search)
    if not maze or maze.edges is None or maze.grid != blocks.shape[:2]:
        return None
    rooms = np.array([cell for cell in maze.cells or () if cell[0] % 2 and cell[1] % 2], int).reshape(-1, 2)
    marked = (
        maze.start_xy and (xs[round(maze.start_xy[0])], ys[round(maze.start_xy[1])])
        if start is None
        else start
    )
    return replace(
        maze,
        start_xy=marked,
        route=np.column_stack([xs[rooms[:, 1]], ys[rooms[:, 0]]]),
        outline=np.column_stack([xs[[0, -1, -1, 0]], ys[[0, 0, -1, -1]]]),
        grid=(len(ys) // 2, len(xs) // 2),
        cells=[(row, column) for row, column in (rooms // 2).tolist()],
        edges=maze.edges[1::2, 1::2].copy(),
        corridor_width=float(min(np.diff(across)[1::2].mean(), np.diff(down)[1::2].mean())),
    )


def _paper(image: np.ndarray) -> np.ndarray | None:
    """Its colour, or None if the picture has no flat paper."""
    if image[0].min() == image[:, 0].min() == 255:  # a white margin, though thick walls may outdo the floor
        return np.full(image[0, 0].size, 255.0)
    rows = np.arange(PROBED_ROWS) ** 2 * len(image) // PROBED_ROWS**2  # unevenly, or all might be lines
    probe = image[rows].reshape(PROBED_ROWS * image.shape[1], -1)
    paper = np.sort(probe, axis=0, kind="stable")[len(probe) // 2].astype(float)
    return paper if (probe == paper).mean() >= LEAST_PAPER else None


def _unlike(image: np.ndarray, paper: np.ndarray, levels: int) -> np.ndarray:
    """1 where the picture differs from its paper by more than so much."""
    return (cv2.inRange(image, tuple(paper - levels), tuple(paper + levels)) == 0).view(np.uint8)


def _bands(ink: np.ndarray) -> np.ndarray | None:
    """The columns at which lines and cells start in turn, then the width. None with no outer wall."""
    profile = ink.mean(axis=0)
    if min(profile[:2].max(), profile[-2:].max()) < LEAST_OUTER_WALL:
        return None
    thickness = 1 + int(np.argmax(profile[1:] < LEAST_OUTER_WALL))
    span = len(profile) - thickness
    if span < LEAST_SPAN_PX:
        return None
    strengths = np.abs(np.fft.rfft(profile[:span]))[1:]
    cells = 1 + int(np.argmax(strengths >= LEAST_FUNDAMENTAL * strengths.max()))
    starts = np.linspace(0, span, cells + 1).round().astype(int)
    slack = int(span % cells > 0)  # lines that fall between pixels stray by one
    if span // cells <= thickness + 2 * slack:
        return None
    return np.column_stack([starts - slack, starts + thickness + slack]).ravel().clip(0, len(profile))


def _middles(bands: np.ndarray) -> np.ndarray:
    return (bands[:-1] + bands[1:] - 1) / 2


def _block_at(pixel: float, middles: np.ndarray) -> float:
    """The block of the cell that a pixel lies in. Outside the maze, the blocks are counted on."""
    cell = (pixel - middles[0]) / (middles[-1] - middles[0]) * (len(middles) // 2)
    return 2 * np.floor(cell) + 1 if middles[0] < pixel < middles[-1] else 2 * cell


def _whole_walls(ink: np.ndarray, across: np.ndarray, down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether ink runs from post to post, for each upright wall's place and each level one's."""
    by_column, by_row = (
        np.maximum.reduceat(ink, across[:-1], axis=1),
        np.maximum.reduceat(ink, down[:-1], axis=0),
    )
    upright = np.minimum.reduceat(by_column, down[:-1], axis=0)[1::2, ::2]
    return upright, np.minimum.reduceat(by_row, across[:-1], axis=1)[::2, 1::2]


def _as_blocks(
    ink: np.ndarray, across: np.ndarray, down: np.ndarray, centres: np.ndarray
) -> np.ndarray | None:
    """The maze with a pixel for each cell, wall and post. None if a wall is partial, or a mark is a speck."""
    touched = np.maximum.reduceat(np.maximum.reduceat(ink, across[:-1], axis=1), down[:-1], axis=0)
    upright, level = _whole_walls(ink, across, down)
    marked = ink[np.ix_(_middles(down)[1::2].astype(int), _middles(across)[1::2].astype(int))]
    pairs = (upright, touched[1::2, ::2]), (level, touched[::2, 1::2]), (marked, touched[1::2, 1::2])
    if any((whole != partly).any() for whole, partly in pairs):
        return None
    touched[::2, ::2] = 1
    blocks = np.repeat(255 * (1 - touched[..., None]), 3, axis=2)
    colours = centres.reshape(*marked.shape, -1)[marked > 0]
    blocks[1::2, 1::2][marked > 0] = colours.clip(1, 254)  # so that a black mark is no wall
    return blocks
