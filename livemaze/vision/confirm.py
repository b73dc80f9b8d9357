"""The last check, which does not trust the network's walls: the picture itself must bear the answer out."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.ends import End, Kind
from livemaze.vision.floor import Floor
from livemaze.vision.plan import BAR, BARE, Plan, most_along, points_along
from livemaze.vision.raster import (
    as_mask,
    distances,
    filled,
    normals,
    outlines_of,
    quantile,
    resampled,
    sample,
    square,
)
from livemaze.vision.reasons import Reason
from livemaze.vision.segment import Layers
from livemaze.vision.signs import Sign

# Colours, as a share of the nearby walls' contrast:
FAINT_BAR = 0.3
ODD = 0.5  # a floor that differs by this from the floor round about is something else
LANES = (-0.25, 0, 0.25)  # corridor widths from the route
# In pitches:
LARGE_SIGN = 1.15  # a wider one hides walls
BARE_PATCH = 0.72  # the least radius of a patch with no walls that may be a scrap of paper
SMALL = 50  # cells
FEW_LOOPS = 0.035  # for each cell
MOST_PATCHES = 2
RARE = (0.2, 0.36)  # of the maze, in all: with no lattice, and with one


def suspected_covers(floor: Floor, plan: Plan, signs: list[Sign], ends: list[End]) -> np.ndarray:
    """A mask of large figures, and of the odd bare patch in a maze that is otherwise all corridors."""
    pitch, figures = floor.pitch, np.zeros_like(floor.body)

    def is_end(xy: np.ndarray, radius: float) -> bool:
        return any(distances(end.xy, xy) < radius + pitch and end.kind != Kind.DOOR for end in ends)

    for sign in signs:
        if (
            sign.width > LARGE_SIGN * pitch
            and floor.depth_of(sign.xy) > 0
            and not is_end(sign.xy, sign.width)
        ):
            figures |= cv2.dilate(filled(figures.shape, sign.outline), square(pitch / 2))
    radii = (floor.room + (pitch - floor.corridor) / 2) * (floor.body > floor.hidden)
    bare = as_mask((radii > BARE_PATCH * pitch) & (not plan.lattice)) | floor.blank
    for post in plan.bare_posts:
        cv2.circle(bare, np.rint(post).astype(int).tolist(), 1, 1, cv2.FILLED)
    patches = figures.copy()
    spots = outlines_of(cv2.dilate(bare, square(pitch)))
    for middle, radius in map(cv2.minEnclosingCircle, spots if len(spots) <= MOST_PATCHES else []):
        xy, reach = np.rint(middle), round(radius + (BARE_PATCH - 0.5) * pitch)
        if not is_end(xy, radius - pitch):
            cv2.circle(patches, xy.astype(int).tolist(), reach, 1, cv2.FILLED)
    is_rare = 0 < np.count_nonzero(patches > figures) < RARE[bool(plan.lattice)] * floor.body.sum()
    if not is_rare or has_loops(floor, plan, floor.hidden | patches):
        return figures
    is_blank = (floor.blank & patches).any()
    is_small = floor.body.sum() < SMALL * pitch**2  # small mazes often have a room or a loop
    is_odd = len(plan.bare_posts) > 1 if plan.lattice else has_loops(floor, plan, floor.hidden | figures)
    is_suspect = (is_blank and (is_odd or plan.lattice or not is_small)) or (is_odd and not is_small)
    return patches if is_suspect else figures


def has_loops(floor: Floor, plan: Plan, hidden: np.ndarray) -> bool:
    """Whether some wall stands free, with corridor seen all round it."""
    if plan.lattice:
        is_open = plan.is_open & ~plan.narrow & (most_along(hidden, plan.nodes[plan.links]) == 0)
        return _loop_count(plan, is_open) > 0
    barred = as_mask((floor.room == 0) | (hidden > 0) | (floor.body == 0))
    sizes = cv2.connectedComponentsWithStats(barred)[2][1:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    return int(np.count_nonzero(sizes.max(axis=1) > floor.pitch / 2)) > 1


def stray_ink(floor: Floor, plan: Plan, layers: Layers) -> np.ndarray:
    """The ink on each open step that is not plainly a sign or a line. It may be a thin wall."""
    points, stray = points_along(plan.nodes[plan.links[plan.is_open]]), np.zeros(len(plan.links))
    is_explained = sample(cv2.dilate(np.maximum(layers.sign, layers.line - 0.3), square(3)), points) > 0.5
    stray[plan.is_open] = (floor.ink.at(points)[0] * ~is_explained).max(axis=0) - FAINT_BAR
    if plan.lattice and 0 < _loop_count(plan, plan.is_open) < FEW_LOOPS * len(
        plan.nodes
    ):  # a line can hide a wall
        stray = np.maximum(stray, FAINT_BAR * most_along(floor.ink.line, plan.nodes[plan.links]))
    return stray * ~plan.under


def _loop_count(plan: Plan, is_open: np.ndarray) -> int:
    return int(is_open.sum()) - len(plan.nodes) + len(np.unique(plan.parts(is_open)))


def doubt_about_route(floor: Floor, line: np.ndarray) -> Reason | None:
    """Unless the floor is unbroken all along it. Signs and pencil lines do not count."""
    points = resampled(line, 0.7)
    ahead = np.gradient(cv2.blur(points, (1, 7), borderType=cv2.BORDER_REPLICATE), axis=0)
    lanes = points + np.multiply.outer(LANES, normals(ahead) * floor.corridor)
    from_ends = distances(points[:, None], line[[0, -1]]).min(axis=1) / floor.pitch
    if floor.body.sum() > SMALL * floor.pitch**2 and sample(floor.blank, points[from_ends > 2]).any():
        return Reason.COVERED
    counts = (sample(floor.ink.drawn_on, lanes) == 0) & (from_ends > 1 / 3)
    ink, odd = ((each * counts).astype(np.float32) for each in floor.ink.at(lanes))
    odd *= sample(cv2.dilate(floor.ink.drawn_on, square(floor.pitch / 2)), lanes) == 0  # colours bleed
    if cv2.blur(odd, (round(floor.pitch), 1)).min(axis=0).max() > ODD:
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
    aside = (
        (steps[:, 1] - steps[:, 0])[:, None, ::-1] * (1, -1) * bool(plan.lattice)
    )  # a speck bars only the middle
    points = points_along(steps + np.multiply.outer(LANES, aside))
    ink, odd = floor.ink.at(points)
    is_wall = sample(floor.wall, points) > 0.5
    if (is_wall & ((odd > ODD) | (sample(floor.ink.drawn_on, points) > 0))).any():
        return Reason.COVERED
    return Reason.FAINT if (ink.max(axis=0) < BARE).any() else None
