"""Read a tracked sheet again. What was once seen clearly stands until something else is seen clearly."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from livemaze.live.pose import Pose
from livemaze.vision.covers import COVERED
from livemaze.solving.ends import SAYS, End, Kind, are_same
from livemaze.vision.patches import LARGE_SIGN
from livemaze.vision.picture import Picture
from livemaze.solving.plan import SURELY_CLOSED
from livemaze.vision.raster import (
    as_mask,
    at_pixels,
    clearance,
    disc,
    distances,
    farthest_stray,
    fitted_warp,
    lengths_along,
    negative,
    quantile,
    resampled,
    sample,
    square,
    to_grey,
)
from livemaze.vision.reading import Reading, read_layers
from livemaze.solving.reasons import Reason
from livemaze.vision.segment import Layers, segment
from livemaze.vision.views import with_second_view
from livemaze.vision.warp import View, mesh_over, seen_of

NEAR_COVER = 0.8  # pitches from a cover, within which its shadow and blur spoil what is seen
BARE = 0.95  # pitches from any wall; walls that vanish so widely are covered, not rubbed out
BLOT = (0.6, 0.3)  # of the walls' contrast: towards their colour, or any other
UNCHANGED = 0.02  # square pitches
ANOTHER_MAZE = 0.03  # the share of the maze that turns from wall to floor or back; then nothing old is kept
LITTLE_COVERED = 0.15  # of the maze; with more, the changes may be the cover's own
NEWEST_WEIGHT = 0.35  # of a frame in the running mean of a sheet that is too noisy to read


def reread(
    old: Reading, picture: Picture, pose: Pose, is_unchanged: bool, are_signs_seen: bool
) -> Reading | None:
    """The reading to go on with; None if the sheet no longer is that maze."""
    view = _view_of(picture, pose, old.view)
    if is_unchanged and old.outcome.reason not in (None, Reason.COVERED, Reason.GLARE):
        view = view._replace(
            image=cv2.addWeighted(view.image, NEWEST_WEIGHT, old.view.image, 1 - NEWEST_WEIGHT, 0)
        )
    layers = segment(view.image, view.seen)
    unclear = as_mask(_unclear(old, view, layers))
    walls, signs, lines = (
        _changed(old, getattr(old.layers, name), getattr(layers, name), unclear)
        for name in ("wall", "sign", "line")
    )
    is_uncovered = (old.floor.hidden & old.floor.body > unclear).any()
    if old.is_settled and are_signs_seen and max(walls, signs, lines) < UNCHANGED and not is_uncovered:
        return old
    layers = with_second_view(view, layers)
    is_another = (
        walls > ANOTHER_MAZE * old.floor.cell_count and unclear[old.floor.body > 0].mean() < LITTLE_COVERED
    )
    if not is_another:
        layers = Layers._make(
            cv2.copyTo(before, unclear, now) for before, now in zip(old.layers, layers, strict=True)
        )
        view = view._replace(
            image=cv2.copyTo(old.view.image, unclear, view.image), seen=view.seen | old.view.seen
        )
    if new := read_layers(view, layers):
        new = replace(new, search=old.search, given=old.given, found=in_same_order(new.found, old.found))
    if old.outcome.status != "solved":
        return new
    is_barred = sample(layers.wall, resampled(old.line, 1)).max() > SURELY_CLOSED and not old.plan.under.any()
    if new and new.is_settled:
        lengths = [lengths_along(line)[-1] for line in (old.line, new.line)]
        is_tie = abs(lengths[0] - lengths[1]) < old.floor.pitch and are_same(old.ends, new.ends)
        has_swerved = is_tie and farthest_stray(new.line, old.line) > old.floor.pitch
        return old if has_swerved and not is_barred else new  # it keeps to one of two equal ways
    has_its_ends = new is None or all(
        end.kind in (Kind.CENTRE, Kind.CORNER)
        or (end.mark and are_signs_seen)
        or at_pixels(unclear, end.xy)
        or any(
            distances(end.xy, other.xy) < old.floor.pitch
            for other in new.candidates.possible
            if (other.mark is None) == (end.mark is None)
        )
        for end in old.found
    )
    return old if has_its_ends and not is_barred else new


def in_same_order(ends: list[End], before: list[End]) -> list[End]:
    """Unless the sheet says which is the start, it stays the one that it was."""
    if len(ends) < 2 or len(before) < 2 or abs(ends[0].lead - ends[1].lead) > SAYS:
        return ends
    gaps = distances(np.array([end.xy for end in ends])[:, None], np.array([end.xy for end in before]))
    return ends if gaps.argmin() in (0, 3) else ends[::-1]


def _view_of(picture: Picture, pose: Pose, like: View) -> View:
    """The frame, laid over the view in which the sheet was first read."""
    mesh = mesh_over(like.image)
    on_maze = mesh.reshape(-1, 2).clip(like.outline.min(axis=0), like.outline.max(axis=0))
    shifts = (pose.bent(on_maze) - on_maze).reshape(mesh.shape)
    flat = fitted_warp(picture.whole, pose.to_frame, like.seen.shape[::-1])
    flow, how = (
        cv2.resize(shifts.astype(np.float32), None, fx=4, fy=4),
        cv2.INTER_CUBIC | cv2.WARP_RELATIVE_MAP,
    )
    image = cv2.remap(flat, flow, None, how, None, cv2.BORDER_REPLICATE)
    seen = seen_of(picture, cv2.perspectiveTransform(mesh + shifts, pose.to_frame))
    return like._replace(
        image=negative(image) if like.is_negative else image, seen=seen, to_picture=pose.to_frame
    )


def _unclear(old: Reading, view: View, layers: Layers) -> np.ndarray:
    """Where this frame has nothing to add."""
    floor, pitch = old.floor, old.floor.pitch
    is_lost = (layers.inside < 0.5) & (cv2.erode(floor.body, disc(pitch)) > 0)
    is_bare = (
        (clearance(layers.wall > 0.5) > BARE * pitch) & (floor.room < BARE * pitch / 2) & (floor.body > 0)
    )
    is_figure = clearance(layers.sign < 0.5) > LARGE_SIGN * pitch / 2
    is_covered = (layers.covered > COVERED) | is_lost | ~view.seen | _is_new_blot(old, view)
    wide = clearance(is_bare | is_figure) < (BARE + NEAR_COVER) * pitch
    return (wide | (clearance(is_covered) < NEAR_COVER * pitch)) & (floor.hidden == 0) | is_covered


def _is_new_blot(old: Reading, view: View) -> np.ndarray:
    """Where something too wide for a wall or a sign has come, whatever the network takes it for."""
    floor, (height, width) = old.floor, view.seen.shape
    ratios = (to_grey(old.view.image)[::4, ::4] + 1.0) / (to_grey(view.image)[::4, ::4] + 1.0)
    gain = quantile(ratios[(floor.body[::4, ::4] > 0) & view.seen[::4, ::4]], 0.3, 1)
    points = np.dstack(np.meshgrid(np.arange(0.5, width, 2), np.arange(0.5, height, 2)))
    ink, odd = floor.ink.at(points, cv2.convertScaleAbs(view.image, alpha=gain))
    ink_before, odd_before = floor.ink.at(points)
    is_tinted, side = odd > odd_before + BLOT[1], max(floor.pitch, 2 * (floor.pitch - floor.corridor)) / 2
    blots = cv2.morphologyEx(as_mask((ink > BLOT[0]) | is_tinted), cv2.MORPH_OPEN, square(side)) > 0
    is_near_new = clearance(blots & ((ink_before < BLOT[0]) | is_tinted)) < side
    return cv2.resize(as_mask(blots & is_near_new), (width, height)) > 0


def _changed(old: Reading, before: np.ndarray, now: np.ndarray, unclear: np.ndarray) -> float:
    """How much of a layer has come or gone in and by the maze, in square pitches."""
    floor, slack = old.floor, disc(old.floor.pitch / 2.5)
    counts = cv2.dilate(floor.body, square(2 * floor.pitch)) > unclear
    gone, come = before - cv2.dilate(now, slack), now - cv2.dilate(before, slack)
    return int(np.count_nonzero((np.maximum(gone, come) > 0.5) & counts)) / floor.pitch**2
