"""One maze, cut out of the layers: its outline, its walls, and what of it cannot be seen."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import area, depth_in, distances, normals, quantile
from livemaze.solving.plan import CLOSED
from livemaze.vision.ink import UNLIKE_FLOOR, Ink
from livemaze.vision.locate import pitch_within
from livemaze.vision.outline import card_on_mat, find_body, is_gappy, walled_share
from livemaze.vision.raster import (
    as_mask,
    at_pixels,
    clearance,
    disc,
    filled,
    labelled,
    outlines_of,
    square,
)
from livemaze.vision.segment import Layers
from livemaze.vision.warp import View

COVERED, SURELY_COVERED = 0.4, 0.8  # between these probabilities, a cover must also differ from the floor
WALLED_ROOM = 0.8  # the least share of its rim; corridors run up to the edge of a scrap
TRACE, FULL_INK = 0.06, 0.8  # the probability of a wall; a share of the walls' contrast
ALONG_WALL = 0.6  # the least share of wall where the picture's edge runs along the outer wall, not through
# In pitches:
SHORTEST_OUTLINE, TWO_DOORS = 6, 3.5
BY_EDGE = 0.7  # how far short of the picture's edge the outline of a cut maze may stop
SHADOW = 0.45  # by which a cover is widened
LEAST_COVER = 0.3  # the width of the thinnest thing that can hide a wall


class Floor(NamedTuple):
    """Maps and lengths in the view's pixels."""

    body: np.ndarray  # 0/1: within the outline
    outline: np.ndarray  # a point for each pixel
    wall: np.ndarray  # probability; 0 where hidden
    hidden: np.ndarray  # 0/1: under a cover, or where the picture's edge cuts the maze
    room: np.ndarray  # the distance to the nearest wall
    pitch: float
    corridor: float  # the usual width
    cut: float  # the length of corridor that the picture's edge cuts
    walled: float  # the share of the outline that is wall, or may be
    sureness: float  # the median of `inside`
    ink: Ink
    layers: Layers

    @property
    def cell_count(self) -> float:
        return area(self.outline) / self.pitch**2

    def depth_of(self, xy: np.ndarray) -> float:
        """How far inside the outline a point lies, in pitches; negative outside."""
        return depth_in(self.outline, xy) / self.pitch

    def inwards(self, xy: np.ndarray) -> np.ndarray:
        """The unit vector into the maze, at the nearest part of its outline."""
        nearest, reach = distances(self.outline, xy).argmin(), round(1.5 * self.pitch)
        before, after = self.outline.take([nearest - reach, nearest + reach], axis=0, mode="wrap")
        return normals(after - before)

    def has_loops(self, closed: np.ndarray | bool = False) -> bool:
        """Whether some wall stands free, with corridor seen all round it that is not `closed`."""
        barred = as_mask((self.room <= 1) | (self.hidden > 0) | (self.body == 0) | closed)
        sizes = cv2.connectedComponentsWithStats(barred)[2][1:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
        return int(np.count_nonzero(sizes.max(axis=1) > self.pitch / 2 + 2)) > 1


def find_floor(view: View, layers: Layers, piece: np.ndarray) -> Floor | None:
    """`piece` is the outline of that part of `inside` where the maze is."""
    inside = filled(view.seen.shape, piece)
    pitch = pitch_within(layers, inside > 0)
    ink = Ink(view.image, layers, inside, pitch)
    hidden = _covers(layers, ink, inside, pitch)
    wall = _with_faded_walls(layers.wall, ink) * (view.seen & (hidden == 0))
    body = find_body(as_mask(wall > 0.5), hidden, inside, view.seen, layers, pitch)
    is_open = body is not None and is_gappy(body, (wall > 0.5) | hidden)
    if is_open and (card := card_on_mat(ink, inside, pitch)) is not None:
        inside = cv2.dilate(card, disc(pitch / 4))
        wall = np.maximum(wall, (inside > card) & (hidden == 0))
        on_card = layers._replace(inside=np.maximum(layers.inside, inside))
        body = find_body(as_mask(wall > 0.5), hidden, inside, view.seen, on_card, pitch)
    if body is None:
        return None
    walls = as_mask(wall > 0.5)
    if len(outline := outlines_of(body)[0]) < SHORTEST_OUTLINE * pitch:
        return None
    wall *= cv2.dilate(body, square(5))
    room = clearance(wall > 0.5, exact=True)
    middles = (room >= cv2.dilate(room, square(3)) - 0.3) & (room > 0) & (body > hidden)
    corridor = min(pitch, 2 * quantile(room[middles], 0.5, pitch / 2))
    edge = cv2.dilate(as_mask(~view.seen), square(2 * BY_EDGE * pitch))
    if cut := _cut_length(outline[at_pixels(edge, outline) > 0], room, view.seen, pitch):
        hidden |= edge
    walled, sureness = walled_share(body, walls | hidden), quantile(layers.inside[body > 0][::7], 0.5)
    return Floor(body, outline, wall, hidden, room, pitch, corridor, cut, walled, sureness, ink, layers)


def _with_faded_walls(wall: np.ndarray, ink: Ink) -> np.ndarray:
    """The network lets a long outer wall that nothing meets fade, as if a frame. Its ink shows it."""
    is_trace = (
        (wall > np.maximum(TRACE, cv2.dilate(wall, square(5)) / 2)) & (wall < CLOSED) & (ink.drawn_on == 0)
    )
    is_trace[is_trace] = ink.at(np.argwhere(is_trace)[:, ::-1])[0] > FULL_INK
    return np.where(is_trace, FULL_INK, wall)


def _covers(layers: Layers, ink: Ink, inside: np.ndarray, pitch: float) -> np.ndarray:
    """Fingers, notes, pens and glints. To the network, any wide room may be a scrap of paper."""
    is_likely = (layers.covered > np.maximum(COVERED, layers.sign)) & cv2.dilate(inside, square(4 * pitch))
    likely: np.ndarray = cv2.morphologyEx(is_likely, cv2.MORPH_OPEN, disc(LEAST_COVER * pitch))
    if not likely.any():
        return likely
    pieces, (ys, xs) = labelled(likely), np.nonzero(likely & inside & (layers.wall < 0.5))
    towards, aside = ink.at(np.column_stack([xs, ys]))
    rims = pieces * (clearance(likely == 0) < 1.5)
    is_room = (
        np.bincount(
            rims.ravel(), (clearance(layers.wall > 0.5) < pitch / 4).ravel() - WALLED_ROOM, pieces.max() + 1
        )
        > 0
    )
    is_sure = (layers.covered[ys, xs] > SURELY_COVERED) & ~is_room[pieces[ys, xs]]
    shows = (np.abs(towards) + aside > UNLIKE_FLOOR) | is_sure
    is_cover = np.bincount(pieces[ys, xs], shows - 1 / 3, pieces.max() + 1) >= 0
    return cv2.dilate(likely & is_cover[pieces], square(SHADOW * pitch))


def _cut_length(by_edge: np.ndarray, room: np.ndarray, seen: np.ndarray, pitch: float) -> float:
    """How much of this part of the outline is corridor, unless it is only the doors of a cropped file."""
    length = np.count_nonzero(at_pixels(room, by_edge) > 1.5)
    if length > TWO_DOORS * pitch:
        return float(length)
    runs_off = room[~seen].min(initial=np.inf) < 2.5
    return float(length * (runs_off and length > (1 - ALONG_WALL) * len(by_edge)))
