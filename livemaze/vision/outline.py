"""Which walls belong to one maze, and the area that they enclose once its doors are closed."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import area, runs_round
from livemaze.vision.ink import Ink
from livemaze.vision.locate import INSIDE
from livemaze.vision.raster import (
    as_mask,
    at_pixels,
    clearance,
    disc,
    filled,
    hulls_of,
    labelled,
    outlines_of,
    shares_of,
    square,
    to_grey,
)
from livemaze.vision.segment import Layers
from livemaze.vision.warp import View

DOUBTFUL_RIM, DOUBTFUL_TITLE = 0.8, 0.89  # the probability of `inside`
PLAIN_WALL = 0.93  # its mean probability, as a share of the largest wall's
WHOLE_WALL = 0.82  # the share of an outline that a frame or an outer wall makes up
WALLED_HULL = 0.9  # the same, of the hull of a maze that fills it
LEAST_IN_FRAME = 0.35  # of the area within a frame, that the maze takes up
CARD = 0.75  # the same, of `inside`, that a card on a mat takes up
FEWEST_IN_FRAME = 15  # cells; round fewer, it is the outer wall
# In pitches:
CLOSED_GAPS = ((1.4, 0.08), (3.0, 0.22))  # widths, each closed where `inside` is at least so much
OPEN_CORNER = 0.7  # how far beyond the walls a sign may reach, and be part of the maze
SPILL = 0.35  # how far `inside` may run past the outer wall


def mazes_apart(view: View, layers: Layers, piece: np.ndarray) -> list[np.ndarray]:
    """The outlines of the mazes in a piece of `inside`, if they are several. They may nearly touch."""
    within, grey = filled(layers.wall.shape, piece), to_grey(view.image)
    walls = within & (layers.wall > 0.5)
    ink, paper = (cv2.mean(grey, each)[0] for each in (walls, within - walls))
    walls &= np.abs(grey - ink) < np.abs(grey - paper)
    hulls = [
        each
        for each in hulls_of(walls)
        if area(each) > max(FEWEST_IN_FRAME * view.pitch**2, area(piece) / 20)
    ]
    are_whole = len(hulls) > 1 and all(
        walled_share(filled(walls.shape, each), walls) > WALLED_HULL for each in hulls
    )
    return hulls if are_whole else []


def find_body(
    walls: np.ndarray, hidden: np.ndarray, inside: np.ndarray, seen: np.ndarray, layers: Layers, pitch: float
) -> np.ndarray | None:
    """A 0/1 mask of the maze. `inside` is the piece of that layer where it is expected."""

    def enclosed(is_kept: np.ndarray, reach: float = 0) -> np.ndarray | None:
        bounds = as_mask(is_kept[pieces])
        if hidden.any():  # a cover stands in for the walls that run under it
            covers = labelled(hidden & inside)
            bounds |= (shares_of(covers, cv2.dilate(bounds, square(3))) > 0)[covers]
        return _enclosed(bounds, inside, seen, layers, pitch, reach)

    pieces = labelled(walls)
    deep = cv2.erode(inside, square(3 * pitch))  # where a large, plain maze may score low
    insides = shares_of(pieces, np.maximum(layers.inside * inside, deep))
    is_own = insides > 0.5
    if (body := enclosed(is_own, OPEN_CORNER)) is None:
        return None
    # No wall meets a frame, a card's edge or a title. They go, if the maze is whole without them.
    is_rim = is_own & (shares_of(pieces, cv2.erode(body, square(1.4 * pitch))) == 0)
    boldness = shares_of(pieces, layers.wall)
    is_faint = boldness < PLAIN_WALL * boldness[np.bincount(pieces[walls > 0]).argmax()]
    is_stray = is_rim & (is_faint | (insides < DOUBTFUL_RIM)) | (
        is_own & is_faint & (insides < DOUBTFUL_TITLE)
    )
    least = walled_share(body, is_own[pieces] | hidden)
    if walled_share(body, is_rim[pieces]) > 0.5:
        is_stray, least = is_rim, 0
    if not is_stray.any() or (inner := enclosed(is_own & ~is_stray)) is None:
        return body
    is_large = inner.sum() > max(LEAST_IN_FRAME * body.sum(), FEWEST_IN_FRAME * pitch**2)
    is_whole = walled_share(inner, (is_own & ~is_stray)[pieces] | hidden) > max(least, WHOLE_WALL)
    return inner if is_large and is_whole else body


def card_on_mat(ink: Ink, inside: np.ndarray, pitch: float) -> np.ndarray | None:
    """A mask of the floor, if a ground of the walls' colour closes it in. The network sees no wall there."""
    is_floor = ink.at(np.indices(inside.shape[::-1], np.float32).T[::2, ::2])[0] < 0.5
    floor = cv2.resize(as_mask(is_floor), inside.shape[::-1]) | ink.signed & inside
    pieces = labelled(cv2.morphologyEx(floor, cv2.MORPH_OPEN, square(pitch / 4)))
    card = cv2.morphologyEx(as_mask(shares_of(pieces, inside)[pieces] > 0.5), cv2.MORPH_CLOSE, disc(pitch))
    outline = max(outlines_of(card), key=area, default=None)
    return None if outline is None or area(outline) < CARD * inside.sum() else filled(card.shape, outline)


def walled_share(body: np.ndarray, walls: np.ndarray) -> float:
    return float(_along_outline(body, walls).mean())


def is_gappy(body: np.ndarray, walls: np.ndarray) -> bool:
    """Whether its outer wall lacks more than two doors would."""
    is_wall = _along_outline(body, walls)
    return bool(is_wall.mean() < (WALLED_HULL if len(runs_round(~is_wall)) > 2 else WHOLE_WALL))


def _along_outline(body: np.ndarray, walls: np.ndarray) -> np.ndarray:
    return at_pixels(cv2.dilate(as_mask(walls), square(3)), outlines_of(body)[0]) > 0


def _enclosed(
    walls: np.ndarray, inside: np.ndarray, seen: np.ndarray, layers: Layers, pitch: float, reach: float
) -> np.ndarray | None:
    """The walls, with their doors closed. The network's `inside` only fills what they leave open."""
    if not walls.any():
        return None
    surely_inside = inside & (layers.inside > INSIDE)
    hull = _hull_of(walls)
    if (signs := surely_inside & (layers.sign > 0.5) & ~hull).any():  # such as a dot in an open corner
        hull = _hull_of(hull | (signs & (clearance(hull) < reach * pitch)))
    room, closed = clearance(walls), np.zeros(walls.shape, bool)
    for width, least_inside in CLOSED_GAPS:
        closed |= (clearance(room > width / 2 * pitch) > width / 2 * pitch) & (layers.inside > least_inside)
    core: np.ndarray = cv2.erode(surely_inside | as_mask(~seen), disc(2 * SPILL * pitch))
    if not (outlines := outlines_of((walls | (hull & (core | closed))) & seen)):
        return None
    body = filled(walls.shape, max(outlines, key=area))
    # The network may take an outer corridor for the outside.
    is_dented = (clearance(body) * hull).max() > pitch / 2
    return hull & seen if is_dented and walled_share(hull, walls) > WALLED_HULL else body


def _hull_of(mask: np.ndarray) -> np.ndarray:
    return filled(mask.shape, cv2.convexHull(np.vstack(outlines_of(mask))))
