"""Whether a reported route is the right one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.spatial import KDTree

Verdict = Literal["right", "missed", "wrong"]


def resample(line: np.ndarray, step: float) -> tuple[np.ndarray, np.ndarray]:
    """Points along a polyline at most `step` apart, and the distance to each from its start."""
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line[:, :2], axis=0), axis=1))]
    at = np.linspace(0, along[-1], min(2 + int(along[-1] / step), 2_000_000))
    return np.column_stack([np.interp(at, along, column) for column in line.T]), at


def follows(route: np.ndarray, truth: np.ndarray) -> bool:
    """True if each line stays within reach of the other all the way, in either direction.

    Reach is wider at the two ends, where a route may stop in the first cell or run on to an arrow.
    """
    usual = float(np.median(truth[:, 2]))
    (route, _), (truth, along) = resample(route, usual / 4), resample(truth, usual / 4)
    reach = truth[:, 2] * np.where(np.minimum(along, along[-1] - along) < usual, 2.5, 1)
    if (KDTree(route).query(truth[:, :2])[0] > reach).any():
        return False
    distance, nearest = KDTree(truth[:, :2]).query(route, k=min(24, len(truth)))
    return bool((distance <= reach[nearest]).any(axis=1).all())


def verdict(routes: Sequence[np.ndarray], truths: Sequence[np.ndarray]) -> Verdict:
    """Any route that is not a true one is wrong; a true one that is not reported is missed."""
    matches = [[follows(route, truth) for truth in truths] for route in routes]
    if not all(any(row) for row in matches):
        return "wrong"
    found = {i for row in matches for i, matched in enumerate(row) if matched}
    return "right" if len(found) == len(truths) else "missed"


def sheet_verdict(mazes, sheet, view=None) -> Verdict:
    """The verdict on what the product found in a sheet's own image, or in a view of it.

    To call a maze with a way through `no_route` is wrong as well.
    """
    routes = [maze.route for maze in mazes if maze.status == "solved"]
    outcome = verdict([view.to_sheet(route) for route in routes] if view else routes, sheet.routes)
    return "wrong" if outcome == "missed" and any(maze.status == "no_route" for maze in mazes) else outcome


def on_walls(route: np.ndarray, sheet_image: np.ndarray) -> bool:
    """True if more than a fiftieth of the route lies on black ink."""
    x, y = resample(route, 2)[0].round().astype(int).T
    under = sheet_image[y.clip(0, sheet_image.shape[0] - 1), x.clip(0, sheet_image.shape[1] - 1)]
    return bool((under.max(axis=1) < 50).mean() > 0.02)


def wall_box(sheet, wall_px: float) -> np.ndarray:
    """Left, top, right and bottom of a printed maze, between the middles of its outer walls."""
    left, top, right, bottom = map(int, sheet.box)
    ink = np.argwhere(sheet.image[top:bottom, left:right].max(axis=2) < 128)[:, ::-1] + np.array([left, top])
    return np.concatenate([ink.min(axis=0) + wall_px / 2, ink.max(axis=0) - wall_px / 2])


def runs_forward(route: np.ndarray, truth: np.ndarray) -> bool:
    to_start, to_goal = np.linalg.norm(truth[[0, -1], :2] - route[0], axis=1)
    return bool(to_start < to_goal)


def off_centre(route: np.ndarray, truth: np.ndarray) -> float:
    """The route's mean distance from the true centre line, as a share of the reach."""
    usual = float(np.median(truth[:, 2]))
    centre_line = KDTree(resample(truth, usual / 40)[0][:, :2])
    return float(centre_line.query(resample(route, usual / 2)[0])[0].mean() / usual)
