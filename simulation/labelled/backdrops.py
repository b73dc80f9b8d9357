"""What is no maze: rooms, textures, scenery, and things ruled or coded that look like one."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from simulation.decoys import DECOYS, decoy
from simulation.labelled import sprites
from simulation.labelled.chance import (
    blotches,
    from_stock,
    greyish,
    log_uniform,
    pastel,
    pick,
    roughened,
    vivid,
)

SIDE = 512
KEPT = 30  # of each kind; every use turns, scales and tints one afresh
BLACK = np.zeros(3)


def _room(rng: Generator) -> np.ndarray:
    image = roughened(rng, np.full((SIDE, SIDE, 3), greyish(rng, tint=60), np.uint8), 45)
    if rng.random() < 0.3:  # boards, tiles, blinds or a perforated seat
        step, colour, width = int(log_uniform(rng, 8, 90)), greyish(rng), int(rng.integers(1, 6))
        image[np.arange(SIDE) % step < width, :: pick(rng, [1, 1, 3])] = colour
        image[:, np.arange(SIDE) % (step * rng.integers(1, 4)) < width * rng.integers(2)] = colour
    sizes = sorted((log_uniform(rng, 6, SIDE) for _ in range(pick(rng, [0, 4, 15, 60, 200]))), reverse=True)
    for size in sizes:
        angle = pick(rng, [0, 90, rng.normal(0, 6), rng.uniform(0, 180)])
        box = (rng.uniform(0, SIDE, 2).tolist(), (size, size * log_uniform(rng, 0.03, 1)), angle)
        colour, width = greyish(rng, tint=70).tolist(), pick(rng, [-1, -1, -1, 2, 4, 7])
        if (kind := rng.random()) < 0.25:
            cv2.ellipse(image, box, colour, width)
        elif kind < 0.37:
            sprite = pick(rng, [sprites.figure, sprites.sentence])(rng, greyish(rng))
            sprites.paste(image, sprite, np.array(box[0]), min(size / 2, 120), np.radians(angle))
        else:
            cv2.drawContours(image, [cv2.boxPoints(box).astype(np.int32)], 0, colour, width)
    return cv2.GaussianBlur(roughened(rng, image, 15), (0, 0), log_uniform(rng, 0.4, 3))


def _scenery(rng: Generator) -> np.ndarray:
    image = cv2.resize(np.uint8([[pastel(rng)], [pick(rng, [pastel, vivid])(rng)]]), (SIDE, SIDE))
    for _ in range(rng.integers(6)):
        image[blotches(rng, SIDE, int(rng.integers(3, 9)))[..., 0] > 0.9] = pick(rng, [pastel, vivid])(rng)
    for _ in range(pick(rng, [0, 4, 12, 30])):
        sprites.paste(image, sprites.figure(rng, BLACK), rng.uniform(0, SIDE, 2), log_uniform(rng, 20, 300))
    return image


def _code(rng: Generator, page: np.ndarray) -> None:
    """A data matrix, or a board of square markers."""
    count = int(log_uniform(rng, 8, 70))
    bits = np.uint8(rng.random((count, count)) < rng.uniform(0.4, 0.6)) * 255
    if rng.random() < 0.4:
        place = np.arange(count) % rng.integers(7, 11)
        bits[np.minimum.outer(place, place) < 4] = 0
        bits[np.minimum.outer(place, place) == 2] = 255
    page[:] = cv2.resize(bits, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)[..., None]


def _bricks(rng: Generator, page: np.ndarray) -> None:
    """Or keys, or shelves: boxes in rows."""
    height, width, stretch = int(rng.integers(14, 70)), int(rng.integers(2, 8)), rng.uniform(1, 3)
    unevenness, is_lettered = pick(rng, [0, 0.6]), rng.random() < 0.4
    for y in range(0, SIDE, height):
        x = -int(rng.integers(height))
        while x < SIDE:
            step = int(height * stretch * (1 + rng.uniform(-1, 1) * unevenness))
            cv2.rectangle(page, (x, y), (x + step, y + height), BLACK, width)
            if is_lettered:
                sprites.paste(
                    page, sprites.letter(rng, BLACK), np.array([x + step / 2, y + height / 2]), height / 3
                )
            x += step


def _squared(rng: Generator, page: np.ndarray) -> None:
    """Squared paper with nothing on it."""
    is_rule, level = np.arange(SIDE) % int(log_uniform(rng, 7, 45)) < rng.integers(1, 3), rng.integers(200)
    page[is_rule] = page[:, is_rule] = level


def _stripes(rng: Generator, page: np.ndarray) -> None:
    """Zebra stripes, contours or knitting."""
    field = blotches(rng, SIDE, int(rng.integers(3, 9)))[..., 0] + np.linspace(0, rng.uniform(0, 6), SIDE)
    page[np.sin(field * rng.uniform(8, 30)) > rng.uniform(-0.2, 0.7)] = 0


def _ornament(rng: Generator, page: np.ndarray) -> None:
    """One small motif, repeated in bands."""
    unit, motif = int(rng.integers(3, 10)), np.full((12, 8), 255, np.uint8)
    meander = [(0, 7), (0, 1), (6, 1), (6, 5), (4, 5), (4, 3), (2, 3), (2, 7), (8, 7)]
    turns = pick(rng, [np.array(meander), np.sort(rng.integers(4, size=(6, 2)) * 2, axis=0) + 1])
    cv2.polylines(motif, [turns.astype(np.int32), np.int32([(0, 10), (8, 10)])], False, 0)
    page[:] = np.tile(motif.repeat(unit, 0).repeat(unit, 1), (20, 30))[:SIDE, :SIDE, None]


def _diagram(rng: Generator, page: np.ndarray) -> None:
    """A flow chart, a circuit, a metro map or a comic: boxes, wires, words and figures."""
    width = pick(rng, [1, 2, 2, 3, 6])
    for _ in range(rng.integers(5, 30)):
        (x, y), (to_x, to_y) = rng.integers(SIDE, size=(2, 2))
        colour = pick(rng, [BLACK, BLACK, vivid(rng)])
        cv2.polylines(page, [np.int32([(x, y), (to_x, y), (to_x, to_y)])], False, colour, width)
    for _ in range(rng.integers(3, 20)):
        middle, half = rng.integers(SIDE, size=2), rng.integers(12, 70, 2)
        for colour, thickness in (((255, 255, 255), -1), (BLACK, width)):
            cv2.rectangle(page, (middle - half).tolist(), (middle + half).tolist(), colour, thickness)
        sprite = pick(rng, [sprites.figure, sprites.sentence])(rng, BLACK)
        sprites.paste(page, sprite, middle, min(1.5 * half[1], 2.5 * half[0] * len(sprite) / sprite.shape[1]))


def _text(rng: Generator, page: np.ndarray) -> None:
    height = log_uniform(rng, 8, 50)
    for y in np.arange(height, SIDE, height * rng.uniform(1.05, 1.8)):
        for x in np.arange(4 * height, SIDE, 15 * height):
            sprites.paste(page, sprites.sentence(rng, BLACK), np.array([x, y]), height)


def _lettering(rng: Generator, page: np.ndarray) -> None:
    """A logo, or a shelf of books: heavy shapes packed into a frame, with thin gaps between them."""
    gap, count = int(rng.integers(6, 18)), int(rng.integers(2, 5))
    rows = np.linspace(30, SIDE - 30, rng.integers(2, count + 2)).astype(int)
    cv2.rectangle(page, (0, 0), (SIDE, SIDE), pick(rng, [BLACK, vivid(rng)]), 60 - 2 * gap)
    for top, bottom in pairwise(rows):
        for left, right in pairwise(np.linspace(30, SIDE - 30, count + 1).astype(int)):
            letter = cv2.resize(sprites.letter(rng, BLACK)[..., 3], (right - left - gap, bottom - top - gap))
            heavy = cv2.dilate(letter, np.ones((2 * gap, 2 * gap)))
            page[top : bottom - gap, left : right - gap][heavy > 127] = 0


def _poster(rng: Generator, page: np.ndarray) -> None:
    """A drawing, or a colouring page."""
    for _ in range(pick(rng, [1, 1, 3])):
        sprites.paste(page, sprites.clip_art(rng, BLACK), rng.normal(SIDE / 2, 40, 2), rng.uniform(250, 480))


def _likeness(rng: Generator) -> np.ndarray:
    page = np.full((SIDE, SIDE, 3), 255, np.uint8)
    if rng.random() < 0.45:
        page = cv2.resize(
            decoy(rng, pick(rng, list(DECOYS))).image, (SIDE, SIDE), interpolation=cv2.INTER_AREA
        )
    else:
        common, others = (
            [_code, _diagram, _poster],
            [_bricks, _squared, _stripes, _ornament, _text, _lettering],
        )
        pick(rng, 2 * common + others)(rng, page)
    margin, image = int(pick(rng, [8, 30, 60])), _room(rng)
    page = cv2.copyMakeBorder(page, *[margin] * 4, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    inset = int(pick(rng, [0, 0, 40, 100]))
    inner = cv2.resize(page, (SIDE - 2 * inset,) * 2, interpolation=cv2.INTER_AREA)
    image[inset : SIDE - inset, inset : SIDE - inset] = 255 - inner if rng.random() < 0.12 else inner
    return image


@lru_cache(maxsize=4 * KEPT)
def _kept(kind: str, number: int) -> np.ndarray:
    return {"room": _room, "scenery": _scenery, "likeness": _likeness}[kind](default_rng([number, len(kind)]))


def backdrop(rng: Generator, side: int, kind: str, stock: float) -> np.ndarray:
    image = _kept(kind, from_stock(rng, stock, KEPT))
    angle = pick(rng, [0, rng.normal(0, 5), rng.uniform(0, 360)]) + 90 * rng.integers(4)
    scale, middle = (
        log_uniform(rng, 0.55, 2) * max(1, side / SIDE) ** rng.random(),
        SIDE / 2 + rng.normal(0, SIDE / 7, 2),
    )
    turn = cv2.getRotationMatrix2D(middle.tolist(), angle, scale)
    turn[:, 2] += side / 2 - middle
    image = cv2.warpAffine(image, turn, (side, side), borderMode=cv2.BORDER_REFLECT)
    tinting = np.eye(3)[rng.permutation(3)] * rng.uniform(0.7, 1) * rng.uniform(0.85, 1.1, (3, 1))
    return cv2.transform(image, np.c_[tinting, greyish(rng, 0, 40, 25)])
