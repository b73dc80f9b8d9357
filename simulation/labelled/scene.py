"""One random scene, with a label for each of its pixels."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from livemaze.geometry import distances
from livemaze.vision.raster import filled
from livemaze.vision.segment import MASKS
from simulation.labelled import pages, signs
from simulation.labelled.backdrops import backdrop
from simulation.labelled.canvas import OVERSAMPLING, Canvas
from simulation.labelled.chance import from_stock, log_uniform, pick, weighted
from simulation.labelled.covers import paint_cover, paint_thumb
from simulation.labelled.optics import photographed
from simulation.labelled.puzzles import SHORTEST_GAP, Puzzle, puzzle
from simulation.labelled.walls import paint_walls

PITCHES_PX = {(1.8, 8): 17, (8, 10): 6, (10, 16): 45, (16, 28): 27, (28, 64): 5}  # read at 10 to 24
SMALL_PUZZLES, LARGE_PUZZLES = 100, 14  # in stock at a time
FAINTEST_WALLS = 5  # levels; with less, a person could not read it either
NO_MAZE_SHARE = 0.13
SHARPEST_PITCH_PX = 5.5  # of the sensor's pixels; a scene is never made coarser than this


class Scene(NamedTuple):
    image: np.ndarray  # BGR
    seen: np.ndarray  # bool: within the picture's edge
    masks: np.ndarray  # (height, width, len(MASKS)), 0 to 255
    pitch: float  # pixels; 0 with no maze


def scene(rng: Generator, side: int, stock: float = 0) -> Scene:
    """Mazes and backdrops are costly, so scenes with about the same `stock` share them."""
    if rng.random() < NO_MAZE_SHARE:
        kind = weighted(rng, {"likeness": 7, "room": 3, "scenery": 0.8})
        image = backdrop(rng, side * OVERSAMPLING, kind, stock)
        image = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)
        image = photographed(rng, image, 2, is_file=rng.random() < 0.35)
        masks, pitch = np.zeros((side, side, len(MASKS)), np.uint8), 0.0
    else:
        pitch = log_uniform(rng, *weighted(rng, PITCHES_PX))
        canvas = _painted(rng, _puzzle_for(rng, pitch, side, stock), pitch, side, stock)
        image, *layers = (
            cv2.resize(each, (side, side), interpolation=cv2.INTER_AREA)
            for each in (canvas.image, *canvas.masks.values())
        )
        is_file, masks = rng.random() < (0.28 if canvas.is_plain else 0.55), np.dstack(layers)
        image = photographed(rng, image, min(3, pitch / SHARPEST_PITCH_PX), is_file)
        if _contrast(image, masks) < FAINTEST_WALLS * min(1, pitch / 10):
            return scene(rng, side, stock)
    seen = _within_edge(rng, masks[..., 0])
    masks *= seen[..., None]
    if not seen.all() and rng.random() < 0.5:  # the reader gives a cropped file a margin
        is_floor = seen & (masks[..., 0] > masks[..., 1])
        image[~seen] = cv2.mean(image, np.uint8(pick(rng, [is_floor, is_floor, seen])))[:3]
        seen[:] = True
    return Scene(image, seen, masks, pitch)


def _contrast(image: np.ndarray, masks: np.ndarray) -> float:
    """The mean difference in levels between each pixel of the maze and those round it."""
    difference = cv2.absdiff(image, cv2.blur(image, (9, 9)))
    return max(cv2.mean(difference, np.uint8(masks[..., MASKS.index("inside")] > 127)))


def _puzzle_for(rng: Generator, pitch: float, side: int, stock: float) -> Puzzle:
    """Mostly of a size that suits the scene."""
    if rng.random() < np.interp(side / pitch, [5, 9, 18, 28, 60], [0, 0.12, 0.35, 0.8, 1]):
        return puzzle(from_stock(rng, stock, LARGE_PUZZLES), True)
    count = pick(rng, [1, 2, 4]) if side < 10 * pitch else 1
    puzzles = [puzzle(from_stock(rng, stock, SMALL_PUZZLES), False) for _ in range(count)]
    return min(puzzles, key=lambda each: len(each.centres))


def _painted(rng: Generator, maze: Puzzle, pitch: float, side: int, stock: float) -> Canvas:
    rim = np.flatnonzero((maze.pairs[:, 1] < 0) & (np.ptp(maze.lines, axis=1).max(axis=1) > SHORTEST_GAP))
    # A scene shows only part of a large maze, so that has more ends than two.
    count = 2 + min(4, int(len(rim) * pitch / (2.2 * side)))
    ends, door_count = rng.choice(rim, count, replace=False), weighted(rng, {0: 2.5, 1: 1.5, count: 6})
    if rng.random() < 0.3:  # at corners
        ends[:2] = rim[(maze.lines[rim, 2] @ rng.normal(0, 1, 2)).argsort()[[0, -1]]]
    for number, (middle, _) in enumerate(maze.nooks):
        ends[number] = rim[(distances(maze.lines[rim, 2], middle) + rng.random(len(rim))).argmin()]
        door_count = pick(rng, [door_count, count, count])
    is_open, cells = maze.is_open.copy(), maze.pairs[ends, 0]
    is_open[ends[:door_count]] = True
    if maze.kind == "square" and rng.random() < 0.1:  # both outer walls of a corner cell
        is_open[rim[np.isin(maze.pairs[rim, 0], cells[:door_count])]] = True
    elif rng.random() < 0.08:  # wide doors
        gaps = np.linalg.norm(maze.lines[rim, 2, None] - maze.lines[ends[:door_count], 2] - 0.3, axis=2)
        is_open[rim[(gaps < 1).any(axis=1)]] = True
    middles, spots = (
        maze.lines[ends, 2],
        maze.centres[[pick(rng, [cell, rng.integers(len(maze.centres))]) for cell in cells]],
    )
    fits = np.abs(maze.outline).max() * pitch < 0.6 * side
    focus = pick(
        rng,
        [np.zeros(2)] * (6 * int(fits))
        + [middles[0], *middles * 0.8, spots[0], pick(rng, maze.centres)]
        + [np.zeros(2)] * (side // 100)
        + [middle for middle, _ in maze.rooms[:1] + 2 * maze.nooks],
    )
    focus = focus + rng.normal(0, 0.12 * side / pitch, 2)

    room = backdrop(rng, side * OVERSAMPLING, weighted(rng, {"room": 9, "likeness": 1}), stock)
    canvas = Canvas(rng, room, maze, pitch, focus)
    pages.paint_paper(canvas, stock)
    signs.paint_decoration(canvas)
    across = (maze.lines[ends, 0] - maze.lines[ends, -1])[:, ::-1] * (1, -1)
    across *= np.sign((across * (middles - maze.centres[cells])).sum(axis=1, keepdims=True))
    outwards = across / np.linalg.norm(across, axis=1, keepdims=True)
    porches = door_count * (rng.random() < (0.3 if canvas.by_hand else 0.06))
    wall = paint_walls(canvas, is_open, _porch_walls(rng, maze.lines[ends[:porches]], outwards[:porches]))
    if maze.kind == "square" and rng.random() < (0.35 if wall > 0.4 else 0.03):
        signs.paint_corner_markers(canvas, wall)
    trouble = (1 if canvas.is_plain else 0.35) * (1 if len(maze.centres) > 30 else 0.6)
    if rng.random() < 0.48 * trouble and maze.kind != "weave":
        pages.paint_line(canvas, is_open, focus, wall)
    for nook in maze.nooks:
        signs.paint_in_nook(canvas, *nook)
    if rng.random() < (0.15 if maze.nooks else 0.62):
        for number, (middle, outward) in enumerate(zip(middles, outwards, strict=True)):
            signs.paint_at_wall(canvas, middle, outward, wall, number < door_count)
    if rng.random() < (0.3 if door_count > 1 else 0.7):
        for spot in [*spots, *rng.choice(maze.centres, pick(rng, [0, 0, 3]))]:
            signs.paint_in_cell(canvas, spot, wall)
    if maze.rooms and rng.random() < 0.45:
        signs.paint_in_room(canvas, *maze.rooms[0])
    if rng.random() < 0.15:
        _paint_fellows(canvas)
    pages.paint_blemishes(canvas)
    if pitch < 30 and rng.random() < 0.52 * trouble:
        for _ in range(
            1 + rng.poisson(np.count_nonzero(canvas.masks["inside"]) / canvas.pitch**2 / 400 * (pitch > 7))
        ):
            paint_cover(canvas)
    if rng.random() < 0.25 * trouble:
        paint_thumb(canvas)
    canvas.masks["inside"] |= canvas.masks["wall"]
    return canvas


def _paint_fellows(canvas: Canvas) -> None:
    """More mazes on the same page: copies of this one, if all of it is in the picture."""
    rng, side = canvas.rng, len(canvas.image)
    card = canvas.place(canvas.frame(np.full(4, log_uniform(rng, 0.7, 2.5))))[0]
    if card.min() < 0 or card.max() > side:
        return
    mask, (corner, right, _, below) = filled((side, side), card), card[::16]
    across, down = (np.array([right, below]) - corner) * rng.choice([-1, 1], (2, 1))
    for shift in rng.permutation([across, down, across + down])[: pick(rng, [1, 3])]:
        moving = np.c_[np.eye(2), shift.round()]
        for layer in (canvas.image, *canvas.masks.values()):
            cv2.copyTo(*(cv2.warpAffine(each, moving, (side, side)) for each in (layer, mask)), layer)


def _porch_walls(rng: Generator, doors: np.ndarray, outwards: np.ndarray) -> np.ndarray:
    """Walls that lead up to the doors from outside."""
    posts = doors[:, [0, -1]]
    tips = posts + outwards[:, None] * rng.uniform(0.3, 1.4, (len(doors), 2, 1))
    return np.linspace(posts, tips, doors.shape[1], axis=2).reshape(-1, *doors.shape[1:])


def _within_edge(rng: Generator, inside: np.ndarray) -> np.ndarray:
    """Files are often cropped to the outer wall, or into it."""
    seen = np.ones(inside.shape, bool)
    if rng.random() < 0.27:
        x, y, width, height = cv2.boundingRect(inside) if inside.any() else (30, 30, 70, 70)
        left, top, right, bottom = (
            rng.integers(-1, pick(rng, [1, 1, 4, 30]), 4) if width > 20 < height else [9] * 4
        )
        seen[:] = False
        seen[max(0, y - top) : y + height + bottom, max(0, x - left) : x + width + right] = True
    return seen
