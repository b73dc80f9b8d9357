"""The places where ink meets a wall from both sides."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.marking.blank import Blank
from livemaze.marking.ink import Ink
from livemaze.vision.raster import as_mask, at_pixels, disc, distances, labelled, square

# In corridor widths:
ASLANT = 0.45  # how far along a wall a line may come out from where it went in
GRAZE = 0.28  # a line that passes this near to the tip of a wall only cuts the corner
LOOK_ROUND = 0.3  # beyond where a stroke meets a wall, to see whether it goes on
SLIVER = 0.1  # ink that gets no farther from a wall is its blur, or has bled through it
DEEP, LONG = 0.3, 0.9  # a piece that is neither is a slip of the hand
GRAIN = 0.08


class Pieces(NamedTuple):
    """The strokes, as the walls cut them up."""

    numbers: np.ndarray  # at each pixel; 0 where there is no ink
    spans: np.ndarray  # of each piece, in corridor widths
    is_slight: np.ndarray


class Meeting(NamedTuple):
    """Two pieces touch one wall, from either side."""

    points: np.ndarray  # (2, 2) x, y
    pieces: np.ndarray  # (2,)
    reaches: np.ndarray  # (2,): how far each runs along the wall from its point


def pieces_of(strokes: np.ndarray, blank: Blank, unseen: np.ndarray) -> Pieces:
    joined = cv2.dilate(strokes, disc(max(3, GRAIN * blank.corridor))) & ~unseen
    count, numbers, boxes, _ = cv2.connectedComponentsWithStats(joined)
    where = np.flatnonzero(strokes & ~unseen)
    owners, depths = numbers.ravel()[where], np.zeros(count, np.float32)
    np.maximum.at(depths, owners, blank.room.ravel()[where] / blank.corridor)
    spans = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]) / blank.corridor
    blur = blank.room[unseen > 0].max() / blank.corridor
    numbers = np.zeros_like(numbers)
    numbers.ravel()[where] = owners * (depths > blur + SLIVER)[owners]
    return Pieces(numbers, spans, (depths < DEEP) & (spans < LONG))


def meetings_of(pieces: Pieces, blank: Blank, ink: Ink) -> list[Meeting]:
    touching = as_mask(pieces.numbers > 0) & cv2.dilate(ink.unseen, square(5))
    touches = [
        each.reshape(-1, 2) for each in cv2.findContours(touching, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    ]
    if not touches:
        return []
    points = np.array([each[distances(each, each.mean(axis=0)).argmin()] for each in touches])
    reaches = np.array([distances(each, xy).max() for each, xy in zip(touches, points, strict=True)])
    numbers, found = at_pixels(pieces.numbers, points), []
    widest = blank.pitch - blank.corridor + 2 * blank.room[ink.unseen > 0].max() + ASLANT * blank.corridor
    for first, xy in enumerate(points):
        is_near = distances(points[:first], xy) < widest + reaches[:first] + reaches[first]
        for second in np.flatnonzero(is_near & (numbers[:first] != numbers[first])):
            gaps = distances(touches[first][:, None], touches[second])
            a, b = np.unravel_index(gaps.argmin(), gaps.shape)
            if gaps[a, b] < widest and _are_parted(touches[first][a], touches[second][b], blank):
                pair = [first, second]
                found.append(Meeting(points[pair], numbers[pair], reaches[pair]))
    return found


def loose_ends(meeting: Meeting, pieces: Pieces, blank: Blank) -> int:
    """How many of the two strokes end at the wall. One that only touches it comes, and goes away again."""
    count = 0
    for xy, piece, reach in zip(*meeting, strict=True):
        radius = reach + LOOK_ROUND * blank.corridor
        window, away = _round_about(pieces.numbers, xy, radius + 3)
        stroke = cv2.dilate(as_mask(window == piece), disc(max(3, GRAIN * blank.corridor))) & (
            away < radius + 3
        )
        parts = labelled(stroke)
        arms = (parts == parts.flat[away.argmin()]) & (away > radius)
        count += labelled(as_mask(arms)).max() <= 1
    return count


def _are_parted(first: np.ndarray, second: np.ndarray, blank: Blank) -> bool:
    """Whether no short way leads from one point to the other, round the tip of a wall."""
    middle = (first + second) // 2
    radius = np.hypot(distances(first, second) / 2 + 1, GRAZE * blank.corridor)
    walls, away = _round_about(blank.walls, middle, radius)
    sides = cv2.connectedComponents(as_mask((walls == 0) & (away <= radius)), connectivity=4)[1]
    a, b = at_pixels(sides, np.array([first, second]) - middle + len(sides) // 2)
    return bool(a != b)


def _round_about(image: np.ndarray, xy: np.ndarray, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """The square of an image about a pixel, and each of its pixels' distances from that one."""
    offsets = np.arange(-int(radius) - 1, int(radius) + 2)
    rows, columns = ((at + offsets).clip(0, side - 1) for at, side in zip(xy[::-1], image.shape, strict=True))
    return image[np.ix_(rows, columns)], np.hypot(offsets[:, None], offsets)
