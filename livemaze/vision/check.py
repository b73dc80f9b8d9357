"""The check of an answer against the picture's own pixels, at their own resolution."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import distances, lanes_along, middle_row, normals, project, quantile, resampled
from livemaze.solving.ends import DOORS, End, Kind
from livemaze.solving.plan import Plan
from livemaze.solving.reasons import Reason
from livemaze.solving.routing import Outcome, same_way
from livemaze.solving.search import find_route
from livemaze.vision.corridors import centre_line
from livemaze.vision.floor import COVERED, Floor
from livemaze.vision.ink import FAINTEST_WALL
from livemaze.vision.picture import Picture
from livemaze.vision.raster import as_mask, at_pixels, disc, labelled, odd_size, sample, square
from livemaze.vision.segment import LOG_LEVELS
from livemaze.vision.warp import View

# Ink, as a share of the walls' contrast:
BOLD, FAINTEST_BAR, BARE = 0.6, 0.1, 0.2
ABOVE_GRAIN = 2.5  # times what nearly all of the route has; ruled paper has many pale bars
LANES = np.linspace(-0.36, 0.36, 9)  # corridor widths from the route
REACH = np.linspace(-0.75, 0.75, 25)  # pitches from the route, far enough to meet the walls
SAMPLES_PER_PITCH = (16, 96)  # along the route; between these, one for each pixel
FILLED = 0.75  # corridor widths
HALL = 1.25  # pitches from any wall; in so wide a room there is a way round anything
BARE_PATCH = 0.72  # pitches from the middle of any wall
MAY_BE_COVERED = 0.18  # the probability
WIDEST_BAR, ASLANT = 1.2, 0.28  # pitches; the second is how far a stroke may drift from lane to lane
SCRAP_SHARES = (0.15, 0.6)  # the most of the maze that one takes up; and if the network suspects it
BURNT_OUT = 248  # the level of a glint
MOST_TRACES = 12
THICK = 0.65  # pitches; with narrower corridors, the walls may have been taken for them
BY_END = 0.4  # pitches, within which a sign may stand


def check(
    picture: Picture, view: View, floor: Floor, plan: Plan, ends: list[End], outcome: Outcome
) -> Reason | None:
    """Why the answer cannot stand, if so."""
    if outcome.status == "no_route":
        return _doubt_about_walls(floor, plan, ends)
    if len(outcome.route) < 2:
        return None
    strip = Strip(picture, view, floor, centre_line(plan, floor, outcome.route))
    points, bars = strip.points, strip.bars(picture, project(strip.lanes, view.to_picture), WIDEST_BAR)
    if outcome.is_shortest and not plan.is_perfect and _passes_scrap(floor, points, ends):
        return Reason.COVERED
    bars *= sample(_excused(floor, plan, ends), points) == 0
    if (bars * (sample(floor.ink.signed, points) == 0)).max() > BOLD:
        return Reason.FAINT
    # A trace is enough where there is a way round it: a wall that was missed makes a loop.
    filled_cells = cv2.morphologyEx(floor.ink.signed, cv2.MORPH_OPEN, square(FILLED * floor.corridor))
    is_edge = np.diff(sample(filled_cells, points), append=0) != 0  # along which a hairline does not show
    is_glint = (sample(view.image, points).min(axis=1) > BURNT_OUT) & (
        floor.ink.paper.min() < BURNT_OUT - FAINTEST_WALL
    )
    traces = points[is_edge | is_glint | (bars > least_trace(bars))]
    traces = traces[np.append(True, distances(traces[1:], traces[:-1]) > 1)[: len(traces)]]
    if plan.lattice:  # nor does a wall beneath a dot
        gates = plan.nodes[
            plan.links[plan.links_along(outcome.route) & (plan.links[:, 1] < plan.mouths[0])]
        ].mean(axis=1)
        traces = np.vstack([traces, gates[sample(floor.layers.sign, gates) > 0.5]])
    for xy in traces[sample(cv2.dilate(floor.room, square(3 * floor.pitch)), traces) < HALL * floor.pitch][
        :MOST_TRACES
    ]:
        is_clear = distances(plan.nodes[plan.links].mean(axis=1), xy) > floor.pitch / 2
        other = find_route(plan.graph(plan.may_be_open & ~plan.narrow & is_clear), *outcome.route[[0, -1]])
        if (
            len(other)
            and (plan.links_along(outcome.route) & ~is_clear).any()
            and (plan.lattice or not same_way(plan, outcome.route, other, floor.pitch))
        ):
            return Reason.FAINT
    return None


class Strip:
    """Lanes along a route, in the view's pixels, and the colour of the walls beside them."""

    def __init__(self, picture: Picture, view: View, floor: Floor, line: np.ndarray) -> None:
        self.per_pitch = per_pitch = int(np.clip(floor.pitch * view.scale, *SAMPLES_PER_PITCH))
        self.points = resampled(line, floor.pitch / per_pitch).astype(np.float32)
        smooth = cv2.blur(self.points, (1, odd_size(per_pitch / 2)), borderType=cv2.BORDER_REPLICATE)
        aside = normals(np.gradient(smooth, axis=0)).astype(np.float32)
        self.lanes = self.points + np.multiply.outer(np.float32(LANES * floor.corridor), aside)
        some = np.s_[:: 1 + max(per_pitch // 2, len(aside) // 200)]
        places = self.points[some] + np.multiply.outer(REACH * floor.pitch, aside[some])
        across = log_colours(picture, project(places, view.to_picture))
        across -= across[len(REACH) // 2]
        wall = middle_row(across[np.vecdot(across, across).argmax(axis=0), np.arange(across.shape[1])])
        self._towards_wall = np.float32(wall / (wall @ wall + 1e-3))

    def bars(self, picture: Picture, lanes: np.ndarray, widest: float) -> np.ndarray:
        """At each point, the ink of the boldest stroke that crosses all these lanes of a picture.

        It is a share of the walls' contrast. `widest` is in pitches.
        """
        ink = log_colours(picture, lanes) @ self._towards_wall
        ink = cv2.morphologyEx(ink, cv2.MORPH_TOPHAT, np.ones((1, odd_size(widest * self.per_pitch))))
        slack, reached = np.ones((1, odd_size(ASLANT * self.per_pitch))), ink[[0, -1]]
        for lane in range(1, len(lanes) // 2 + 1):  # from both sides to the middle
            reached = np.minimum(cv2.dilate(reached, slack), ink[[lane, -1 - lane]])
        return reached.min(axis=0)


def least_trace(bars: np.ndarray) -> float:
    return float(np.clip(ABOVE_GRAIN * quantile(bars, 0.97), FAINTEST_BAR, BOLD))


def with_doorways(line: np.ndarray, floor: Floor) -> np.ndarray:
    """A route that goes on through its doors, so that a stroke across one lies on it."""
    before, after = (
        [xy - floor.inwards(xy) * BY_END * floor.pitch] * (floor.depth_of(xy) < BY_END)
        for xy in line[[0, -1]]
    )
    return np.vstack([*before, line, *after])


def log_colours(picture: Picture, places: np.ndarray) -> np.ndarray:
    """In logarithms, a stroke has the same contrast in the light and in the shade."""
    levels = cv2.LUT(sample(picture.whole, places), LOG_LEVELS)
    return levels if levels.ndim == 3 else np.repeat(levels[..., None], 3, axis=2)


def _passes_scrap(floor: Floor, points: np.ndarray, ends: list[End]) -> bool:
    """Whether the route crosses a bare patch that alone makes the maze's loops. Blank paper does that."""
    is_bare = (floor.room + (floor.pitch - floor.corridor) / 2 > BARE_PATCH * floor.pitch) & (floor.body > 0)
    is_suspect = (floor.layers.covered > MAY_BE_COVERED) & (
        floor.body > cv2.dilate(floor.hidden | floor.ink.signed, disc(floor.pitch))
    )
    notes = cv2.morphologyEx(floor.ink.signed & floor.body, cv2.MORPH_OPEN, disc(WIDEST_BAR * floor.pitch))
    bare = is_bare | notes | cv2.morphologyEx(as_mask(is_suspect), cv2.MORPH_OPEN, disc(floor.pitch / 2))
    patches = labelled(cv2.dilate(bare, disc(2 * floor.pitch)))
    cores = patches * cv2.dilate(bare, disc(floor.pitch))
    rooms = {0, *(int(at_pixels(cores, end.xy)) for end in ends if end.width or end.kind not in DOORS)}
    for number in set(at_pixels(cores, points).tolist()) - rooms:
        is_patch = patches == number
        is_blank = bool((floor.layers.covered * is_suspect + notes)[is_patch].max() > COVERED)
        is_small = is_patch.sum() < SCRAP_SHARES[is_blank] * floor.body.sum()
        if is_small and not floor.has_loops(is_patch) and (is_blank or floor.has_loops()):
            return True
    return False


def _excused(floor: Floor, plan: Plan, ends: list[End]) -> np.ndarray:
    """A mask of where ink may lie across the route: a drawn line, a bridge, and the ends' own signs."""
    excused = cv2.dilate(floor.ink.line, square(3))
    bridges = np.rint(plan.nodes[plan.links[plan.under]]).astype(np.int32)
    cv2.polylines(excused, list(bridges), False, 1, round(floor.pitch))
    for end in ends:
        cv2.circle(
            excused,
            np.rint(end.xy).astype(int).tolist(),
            round(max(BY_END * floor.pitch, end.width / 2) * (end.kind != Kind.DOOR)),
            1,
            cv2.FILLED,
        )
    return excused


def _doubt_about_walls(floor: Floor, plan: Plan, ends: list[End]) -> Reason | None:
    """Unless the ends are plain, and ink like the other walls' runs all the way between them."""
    if plan.hidden.any():
        return Reason.COVERED
    if any(end.kind == Kind.SIGN_OUTSIDE for end in ends) or (
        floor.corridor < THICK * floor.pitch and not plan.lattice
    ):
        return Reason.IN_PIECES
    is_border = (plan.pieces[plan.links] == plan.pieces[ends[0].node]).sum(axis=1) == 1
    steps = plan.nodes[plan.links[is_border & ~np.isin(plan.links, plan.mouths).any(axis=1)]]
    points = lanes_along(
        steps, LANES[1::3] * floor.pitch * bool(plan.lattice)
    )  # a speck bars only the middle
    ink, odd = floor.ink.at(points)
    is_wall = sample(floor.wall, points) > 0.5
    if (is_wall & ((odd > BOLD) | (sample(floor.ink.drawn_on, points) > 0))).any():
        return Reason.COVERED
    return Reason.FAINT if (ink.max(axis=0) < BARE).any() else None
