"""The shapes that show a route: a smooth ribbon, or a tile on each cell.

Points are complex numbers, x + iy. Every shape moves smoothly with the route, so none shimmers.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

PIECE_PX = 9.0  # a bend made of straight pieces no longer than this looks round
MOST_PIECES_A_STEP = 8
TINY_PX, LEAST_REACH_PX = 1e-6, 0.25


class Ribbon(NamedTuple):
    middle: np.ndarray
    across: np.ndarray  # unit vectors, at right angles to the middle

    def edge(self, width: float) -> np.ndarray:
        """The outline: out along one side and back along the other."""
        half = self.across * (width / 2)
        return np.concatenate([self.middle + half, (self.middle - half)[::-1]])


def round_corners(route: np.ndarray, over_px: float) -> Ribbon:
    """A smooth curve, each point of which is the mean of `over_px` of a route of two or more points."""
    lengths = np.abs(route[1:] - route[:-1]) + TINY_PX
    along = np.concatenate([[0], np.cumsum(lengths)])
    integral = np.concatenate([[0], np.cumsum(lengths * (route[1:] + route[:-1]) / 2)])
    numbers = np.arange(len(route))

    # Samples are tied to the route's own points. Evenly spaced ones would crawl round the corners.
    pieces = min(int(along[-1] / len(lengths) / PIECE_PX) + 1, MOST_PIECES_A_STEP)
    samples = np.interp(np.arange(len(lengths) * pieces + 1) / pieces, numbers, along)
    # The stretch that is averaged narrows towards the ends, so that the curve reaches them.
    reach = np.minimum(np.minimum(samples, along[-1] - samples) + LEAST_REACH_PX, over_px / 2)
    limits = np.array([np.maximum(samples - reach, 0), np.minimum(samples + reach, along[-1])])

    points = np.interp(limits, along, route)
    before = np.interp(limits, along, numbers).astype(np.intp)
    integrals = integral[before] + (limits - along[before]) * (route[before] + points) * 0.5
    heading = points[1] - points[0]
    middle = (integrals[1] - integrals[0]) * (1 / (limits[1] - limits[0]))
    return Ribbon(middle, heading * 1j * (1 / (np.abs(heading) + TINY_PX)))


def visible_pieces(line: np.ndarray, share: float, gaps: np.ndarray, gap_length: float) -> list[np.ndarray]:
    """The first `share` of a line of two or more points, less a gap wherever it passes one of `gaps`."""
    steps = np.diff(line)
    lengths = np.abs(steps) + TINY_PX
    along = np.concatenate([[0], np.cumsum(lengths)])
    cuts = []
    for gap in gaps:
        into_step = np.clip(((gap - line[:-1]) * steps.conj()).real / lengths, 0, lengths)
        misses = np.abs(line[:-1] + steps * into_step / lengths - gap)
        nearest = misses.argmin()
        if misses[nearest] < gap_length / 2:
            cuts.append(along[nearest] + into_step[nearest])
    middles = np.sort(cuts)
    begins = np.append(0, middles + gap_length / 2)
    ends = np.minimum(np.append(middles - gap_length / 2, np.inf), share * along[-1])
    return [
        np.interp(np.r_[begin, along[(begin < along) & (along < end)], end], along, line)
        for begin, end in zip(begins, ends, strict=True)
        if begin < end
    ]


def cell_tiles(route: np.ndarray, cells: list[tuple[int, int]], corridor_width: float) -> np.ndarray:
    """The four corners of each of two or more cells, (n, 4), skewed as the lattice is at that cell."""
    moves = np.diff(np.array(cells) @ [1j, 1])
    centres = _cell_centres(route, moves)
    # What the view does to a step right, or to a step down turned back by a right angle.
    scales = np.diff(centres) / moves

    def scale_at_cells(of_moves: np.ndarray) -> np.ndarray:
        known = np.flatnonzero(of_moves) if of_moves.any() else np.arange(len(moves))
        return np.interp(np.arange(len(cells)), known + 0.5, scales[known])

    right, down = scale_at_cells(moves.real != 0), 1j * scale_at_cells(moves.imag != 0)
    half = min(1, corridor_width / (np.abs(scales).mean() + TINY_PX)) / 2
    corners = np.column_stack([-right - down, right - down, right + down, down - right])
    return centres[:, None] + half * corners


def _cell_centres(route: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """The route without its points in the outer wall's openings: the run that best fits the moves."""
    runs = np.lib.stride_tricks.sliding_window_view(route, len(moves) + 1)
    if len(runs) != 2:
        return runs[len(runs) // 2]
    moves_xy = np.column_stack([moves.real, moves.imag])
    steps = np.diff(runs).T
    misfit = np.abs(steps - moves_xy @ np.linalg.lstsq(moves_xy, steps)[0]).sum(axis=0)
    return runs[misfit.argmin()]
