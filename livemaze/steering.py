"""What a robot needs of a route: its scale in millimetres, and the point to drive at."""

from __future__ import annotations

import numpy as np

LOOK_AHEAD = 0.4  # corridor widths; it cuts a corner by a third of that


def millimetres_per_unit(mm: tuple[float, float] | None, size: np.ndarray) -> np.ndarray:
    """Across and down. The longer of `mm` goes with the maze's longer side, however it lies."""
    if mm is None:
        return np.ones(2)
    is_on_its_side = (mm[0] - mm[1]) * (size[0] - size[1]) < 0
    return np.divide(mm[::-1] if is_on_its_side else mm, size)


def target_on(line: np.ndarray, position: np.ndarray, corridor: float = 1) -> np.ndarray:
    """Pure pursuit: a little way along the line from its nearest point, and less when far from it.

    Only its first stretch is searched, as a later one may lie behind a wall.
    """
    if len(line) < 2:
        return line[0]
    along = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
    near = np.linspace(0, corridor, 21)

    def at(lengths: np.ndarray) -> np.ndarray:
        return np.stack([np.interp(lengths, along, each) for each in line.T], axis=-1)

    gaps = np.linalg.norm(at(near) - position, axis=1)
    return at(near[gaps.argmin()] + max(0, LOOK_AHEAD * corridor - gaps.min()))
