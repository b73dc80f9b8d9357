"""What hides walls though it was not taken for a cover: a large figure, or a scrap of blank paper."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.ends import End, Kind
from livemaze.vision.floor import Floor
from livemaze.vision.plan import Plan, most_along
from livemaze.vision.raster import (
    as_mask,
    clearance,
    distances,
    filled,
    outlines_of,
    quantile,
    square,
)
from livemaze.vision.signs import Sign

FAINTEST_EDGE = 0.06  # of a scrap, as a share of the walls' contrast
ABOVE_GRAIN = 2.2  # and against the floor's own grain
# In pitches:
LARGE_SIGN = 1.15  # a wider one hides walls
FILLED = 0.85  # the least side of a square that fills a cell
BARE_PATCH = 0.72  # the least radius of a patch with no walls that may be a scrap of paper
HALO = 0.17  # what a camera's sharpening leaves round a wall
SMALL = 50  # cells; small mazes often have a room or a loop
MOST_PATCHES = 2
RARE = 0.2  # of the maze, in all


def suspected_covers(floor: Floor, plan: Plan, signs: list[Sign], ends: list[End]) -> np.ndarray:
    """A mask of large figures, of bare patches that have an edge, and of one that spoils a perfect maze."""
    pitch = floor.pitch

    def is_end(xy: np.ndarray, radius: float) -> bool:
        return any(distances(end.xy, xy) < radius + pitch and end.kind != Kind.DOOR for end in ends)

    covers, odd_ones = np.zeros_like(floor.body), np.zeros_like(floor.body)
    if plan.is_perfect:
        return covers
    for sign in signs:
        is_aside = floor.depth_of(sign.xy) > 0 and not is_end(sign.xy, sign.width)
        if sign.is_note or (is_aside and sign.width > LARGE_SIGN * pitch):
            covers |= cv2.dilate(filled(covers.shape, sign.outline), square(pitch / 2))
    if not (patches := _bare_patches(floor, plan)):
        return covers
    edges, blanks = _faint_edges(floor), np.argwhere(floor.blank)[:, ::-1]
    for xy, radius in patches:
        if any(end.mark and distances(end.xy, xy) < radius for end in ends):
            continue  # the room that a sign stands in
        is_blank = (distances(blanks, xy) < radius).any()
        stands_out = len(patches) <= 2 * MOST_PATCHES or is_blank
        if stands_out and np.count_nonzero(distances(edges, xy) < radius + pitch) > pitch / 2:
            cv2.circle(covers, xy.tolist(), round(radius), 1, cv2.FILLED)
        elif (is_blank or len(patches) <= MOST_PATCHES) and not is_end(xy, radius - pitch):
            cv2.circle(odd_ones, xy.tolist(), round(radius), 1, cv2.FILLED)
    cells, hidden = floor.cell_count, floor.hidden | covers
    if cells < SMALL or not 0 < odd_ones.sum() < RARE * floor.body.sum():
        return covers
    is_odd = len(plan.bare_posts) > 1 if plan.lattice else has_loops(floor, plan, hidden)
    is_suspect = (is_odd or (floor.blank & odd_ones).any()) and not has_loops(floor, plan, hidden | odd_ones)
    return covers | odd_ones if is_suspect else covers


def has_filled_cell(floor: Floor, signs: list[Sign]) -> bool:
    """A hairline along its edge would not show."""
    return any(
        sign.width > FILLED * floor.pitch and sign.is_square and floor.depth_of(sign.xy) > -FILLED / 2
        for sign in signs
    )


def _bare_patches(floor: Floor, plan: Plan) -> list[tuple[np.ndarray, float]]:
    """The middle and the radius of each."""
    radii = (floor.room + (floor.pitch - floor.corridor) / 2) * (floor.body > floor.hidden)
    bare = as_mask((radii > BARE_PATCH * floor.pitch) & (not plan.lattice)) | floor.blank
    for post in plan.bare_posts:
        cv2.circle(bare, np.rint(post).astype(int).tolist(), 1, 1, cv2.FILLED)
    circles = map(cv2.minEnclosingCircle, outlines_of(cv2.dilate(bare, square(floor.pitch))))
    return [(np.rint(xy).astype(int), radius + (BARE_PATCH - 0.5) * floor.pitch) for xy, radius in circles]


def _faint_edges(floor: Floor) -> np.ndarray:
    """The points of thin shadows on the floor, which are no wall, sign or line."""
    marks = cv2.dilate(floor.ink.drawn_on | floor.hidden | (floor.body == 0), square(3)) | (floor.room == 0)
    points = np.argwhere(clearance(marks) > HALO * floor.pitch)[:, ::-1]
    steps = np.array([(2, 0), (0, 2), (1.5, 1.5), (1.5, -1.5)])[:, None]
    here, (before, after) = (
        floor.ink.at(points)[0],
        floor.ink.at(np.array([points - steps, points + steps]))[0],
    )
    ridges = (here - np.maximum(before, after)).max(axis=0, initial=0)
    return points[ridges > max(FAINTEST_EDGE, ABOVE_GRAIN * quantile(ridges, 0.98))]


def has_loops(floor: Floor, plan: Plan, hidden: np.ndarray) -> bool:
    """Whether some wall stands free, with corridor seen all round it."""
    if plan.lattice:
        is_open = plan.is_open & ~plan.narrow & (most_along(hidden, plan.nodes[plan.links]) == 0)
        return plan.loop_count(is_open) > 0
    barred = as_mask((floor.room == 0) | (hidden > 0) | (floor.body == 0))
    sizes = cv2.connectedComponentsWithStats(barred)[2][1:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    return int(np.count_nonzero(sizes.max(axis=1) > floor.pitch / 2)) > 1
