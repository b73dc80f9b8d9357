"""The last check, which does not trust the network's walls: the picture itself must bear the answer out."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.floor import Floor
from livemaze.vision.plan import BAR, BARE, Plan, lanes_along
from livemaze.vision.raster import (
    distances,
    normals,
    quantile,
    resampled,
    sample,
    square,
)
from livemaze.vision.reasons import Reason

# Colours, as a share of the nearby walls' contrast:
FAINT_BAR = 0.3
ODD = 0.5  # a floor that differs by this from the floor round about is something else
LANES = np.array([-0.25, 0, 0.25])  # corridor widths from the route


def doubt_about_route(floor: Floor, plan: Plan, line: np.ndarray) -> Reason | None:
    """Unless the floor is unbroken all along it. Signs and pencil lines do not count."""
    points = resampled(line, 0.7)
    ahead = np.gradient(cv2.blur(points, (1, 7), borderType=cv2.BORDER_REPLICATE), axis=0)
    lanes = points + np.multiply.outer(LANES, normals(ahead) * floor.corridor)
    from_ends = distances(points[:, None], line[[0, -1]]).min(axis=1) / floor.pitch
    counts = (sample(floor.ink.drawn_on, lanes) == 0) & (from_ends > 1 / 3)
    ink, odd = ((each * counts).astype(np.float32) for each in floor.ink.at(lanes))
    odd *= sample(cv2.dilate(floor.ink.drawn_on, square(floor.pitch / 2)), lanes) == 0  # colours bleed
    if cv2.blur(odd, (round(floor.pitch), 1)).min(axis=0).max() > ODD and not plan.is_perfect:
        return Reason.COVERED
    beside = cv2.dilate(ink, np.ones((1, 2 * round(floor.corridor / 2) + 1))).min(
        axis=0
    )  # a wall may cross aslant
    bars = np.minimum(ink[1], beside)
    # On ruled paper there are many pale bars, but a lone one may be a faint wall.
    thin = cv2.morphologyEx(bars, cv2.MORPH_TOPHAT, np.ones((round(floor.pitch), 1)))
    return (
        Reason.FAINT
        if bars.max() > 2 * BAR or thin.max() > np.clip(2.5 * quantile(thin, 0.97), FAINT_BAR, BAR)
        else None
    )


def doubt_about_walls(floor: Floor, plan: Plan, node: int) -> Reason | None:
    """Unless plain ink, like the other walls', runs all round the corridors that a node leads to."""
    parts = plan.parts(plan.may_be_open)
    is_border = (parts[plan.links] == parts[node]).sum(axis=1) == 1
    steps = plan.nodes[plan.links[is_border & ~np.isin(plan.links, plan.mouths).any(axis=1)]]
    points = lanes_along(steps, LANES * floor.pitch * bool(plan.lattice))  # a speck bars only the middle
    ink, odd = floor.ink.at(points)
    is_wall = sample(floor.wall, points) > 0.5
    if (is_wall & ((odd > ODD) | (sample(floor.ink.drawn_on, points) > 0))).any():
        return Reason.COVERED
    return Reason.FAINT if (ink.max(axis=0) < BARE).any() else None
