"""What is on a sheet beside the walls and the ends: paper, scenery, frames, titles, rules and scribbles."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import resampled
from livemaze.solving.graph import Graph
from livemaze.solving.search import find_route
from simulation.labelled import sprites
from simulation.labelled.backdrops import backdrop
from simulation.labelled.canvas import Canvas
from simulation.labelled.chance import (
    blend,
    blotches,
    greyish,
    log_uniform,
    pastel,
    pick,
    roughened,
    unlike,
    vivid,
)


def paint_paper(canvas: Canvas, stock: float) -> None:
    rng, outline = canvas.rng, canvas.puzzle.outline[None]
    extent = max(1, (canvas.high - canvas.low).max() / 12)
    margins = pick(rng, [0.15, 0.3, 0.7, 2 * extent, 3 * extent, 40, 40]) * rng.uniform(0.5, 1.5, 4)
    is_card = rng.random() < (0.22 if len(canvas.puzzle.centres) < 80 else 0.05)
    if is_card:  # the outer wall may run into what it lies on
        margins = rng.uniform(-0.05, 0.25) + rng.normal(0, 0.05, 4)
    page = canvas.frame(margins)
    if is_card or rng.random() < 0.12:  # a mat or a tray
        mat = pick(rng, [greyish(rng, 0, 50, 10), canvas.ink])
        canvas.fill(canvas.frame(margins + log_uniform(rng, 0.5, 6)), mat)
        _write_round(canvas, np.full(3, 230), margins.max() + 1)
    is_illustrated = rng.random() < 0.3 and not is_card
    if rng.random() < 0.15:  # its shadow, or the sheets beneath it
        for _ in range(pick(rng, [1, 3])):
            canvas.fill(page + rng.normal(0, 0.3, 2), canvas.floor * rng.uniform(0.3, 0.95))
    canvas.fill(page, pick(rng, [vivid(rng), pastel(rng), canvas.ink]) if is_illustrated else canvas.floor)
    if is_illustrated and margins.min() > 1 and rng.random() < 0.6:
        canvas.image[:] = backdrop(rng, len(canvas.image), "scenery", stock)
    elif rng.random() < 0.15:  # a printed frame
        frame = canvas.frame(log_uniform(rng, 0.4, 2.2) * rng.uniform(0.9, 1.1, 4))
        canvas.stroke(frame, pick(rng, [canvas.ink, canvas.ink, vivid(rng)]), log_uniform(rng, 0.04, 0.45))
    if is_illustrated and rng.random() < 0.35:  # a pale cloud for the maze to stand on
        cloud = canvas.frame(np.full(4, log_uniform(rng, 0.5, 2)))
        canvas.fill(cloud + rng.normal(0, 0.13, cloud.shape), canvas.floor)
    if rng.random() < 0.06:
        _number_sides(canvas)
    if rng.random() < 0.45:
        _write_round(
            canvas, pick(rng, [canvas.ink, canvas.ink, vivid(rng)]), log_uniform(rng, 0.9, 3) * extent
        )
    canvas.fill(outline, "inside")
    if not is_illustrated or rng.random() < 0.8:
        canvas.fill(outline, canvas.floor)
    else:
        tinted = cv2.addWeighted(canvas.image, 0.2, np.full_like(canvas.image, canvas.floor), 0.8, 0)
        cv2.copyTo(tinted, canvas.masks["inside"], canvas.image)
    if rng.random() < 0.1:
        _pattern_floor(canvas)
    if rng.random() < 0.18:
        canvas.image[:] = roughened(rng, canvas.image, 0.13 * np.abs(canvas.floor - canvas.ink).max() + 2)
    if rng.random() < 0.06:  # another maze shows through the paper
        ghost = rng.permutation(canvas.puzzle.lines)[::2] * rng.uniform(0.8, 1.2) + rng.normal(0, 1, 2)
        canvas.stroke(ghost, blend(canvas.floor, canvas.ink, rng.uniform(0.03, 0.12)), 0.2)
    if rng.random() < (0.75 if canvas.in_marker else 0.45 if canvas.by_hand else 0.05):
        _rule(canvas)


def _pattern_floor(canvas: Canvas) -> None:
    """Tiles, a gradient, or clouds."""
    rng, side, kind = canvas.rng, len(canvas.image), canvas.rng.random()
    other = blend(canvas.floor, pick(rng, [canvas.ink, vivid(rng), np.full(3, 255)]), rng.uniform(0.08, 0.3))
    if kind < 0.25:
        canvas.stroke(canvas.puzzle.lines, other, rng.uniform(0.02, 0.08))
    elif kind < 0.45:
        centres = canvas.puzzle.centres
        canvas.bars(centres[np.rint((centres - centres[0]).sum(axis=1)) % 2 == 0, None], other, 0.98)
    else:
        share = (blotches(rng, side, int(log_uniform(rng, 2, 30))) * pick(rng, [0.4, 4])).clip(0, 1)
        cv2.copyTo(np.uint8(blend(canvas.floor, other, share)), canvas.masks["inside"], canvas.image)


def _write_round(canvas: Canvas, colour: np.ndarray, away: float) -> None:
    rng = canvas.rng
    for y in (canvas.low[1] - away, canvas.high[1] + away):
        xy = canvas.place(np.array([rng.uniform(canvas.low[0], canvas.high[0]), y]))
        height = canvas.pitch * min(away, log_uniform(rng, 0.35, 2))
        sprites.paste(canvas.image, sprites.sentence(rng, colour), xy, height, canvas.angle)


def _number_sides(canvas: Canvas) -> None:
    """The ticks of a plot, or the numbers of rows and columns."""
    rng, step = canvas.rng, pick(canvas.rng, [1, 2.5, 5])
    away, height = rng.uniform(0.6, 1.2), canvas.pitch * rng.uniform(0.3, 0.55)
    for axis in (0, 1):
        for number, along in enumerate(np.arange(canvas.low[axis] + 0.5, canvas.high[axis], step)):
            xy = np.array([along, canvas.low[1 - axis] - away])[:: 1 - 2 * axis]
            digits = sprites.word(np.random.default_rng(int(away * 99)), str(number), canvas.ink)
            sprites.paste(canvas.image, digits, canvas.place(xy), height, canvas.angle)


def _rule(canvas: Canvas) -> None:
    """Lined or squared paper."""
    rng, reach = canvas.rng, np.abs(canvas.puzzle.outline).max() + canvas.rng.uniform(4, 20)
    step = pick(rng, [1, 0.5, rng.uniform(0.3, 1.4)])
    at = np.arange(-int(reach), reach, step) + pick(rng, [0, rng.random()])
    along = np.linspace(-reach, reach, 40)
    rules = np.stack(np.meshgrid(along, at + canvas.low[1] % 1), axis=-1)
    if rng.random() < 0.65:
        rules = np.vstack([rules, np.stack(np.meshgrid(along, at + canvas.low[0] % 1), axis=-1)[..., ::-1]])
    ink = pick(rng, [canvas.ink, blend(canvas.ink, np.array([230, 150, 90]), 0.6)])
    strength = rng.uniform(0.3, 0.8) if canvas.in_marker else rng.uniform(0.1, 0.55)
    canvas.stroke(rules, blend(canvas.floor, ink, strength), rng.uniform(0.02, 0.08))


def paint_line(canvas: Canvas, is_open: np.ndarray, focus: np.ndarray, wall: float) -> None:
    """A child's attempt, or a printed answer. Now and then it cuts through a wall."""
    rng, puzzle = canvas.rng, canvas.puzzle
    passable = (is_open | (rng.random(len(is_open)) < pick(rng, [0, 0.06, 0.2]))) & (puzzle.pairs[:, 1] >= 0)
    count, middles = len(puzzle.centres), puzzle.lines[passable, 2]
    halves = np.c_[puzzle.pairs[passable].T.ravel(), np.tile(count + np.arange(len(middles)), 2)]
    places = np.vstack([puzzle.centres, middles])
    start = int(np.hypot(*(puzzle.centres - focus - rng.normal(0, 2, 2)).T).argmin())
    rim = puzzle.pairs[puzzle.pairs[:, 1] < 0, 0]
    if rng.random() < 0.4:  # along the outer wall, where it could pass for that wall
        along = np.flatnonzero(np.isin(puzzle.pairs, rim).all(axis=1) & is_open)
        start = int(
            puzzle.pairs[min(along, key=lambda n: np.hypot(*(puzzle.lines[n, 2] - focus)), default=0), 0]
        )
    way = places[find_route(Graph.from_links(places, halves), start, int(pick(rng, rim)))]
    doors = np.flatnonzero(is_open & (puzzle.pairs[:, 1] < 0))
    entry = places[start]
    if doors.size and rng.random() < 0.5:  # it comes in from outside
        cell, middle = puzzle.pairs[doors[0], 0], puzzle.lines[doors[0], 2]
        way = places[find_route(Graph.from_links(places, halves), cell, start)]
        entry = blend(places[cell], middle, rng.uniform(0.8, 2.2))
    if rng.random() < 0.15:  # given up early
        way = way[: rng.integers(4, 14)]
    if puzzle.kind == "square" and not canvas.by_hand and rng.random() < 0.1:
        return _fill_cells(canvas, way, wall)
    shake = (1 - wall) * pick(rng, [0, 0.05, 0.09, 0.13])
    line = np.vstack([entry, way + rng.normal(0, shake, way.shape).clip(-0.2, 0.2)])
    if shake and rng.random() < 0.6:
        line = cv2.blur(line.repeat(3, axis=0), (1, 3), borderType=cv2.BORDER_REPLICATE)
    colour, width = unlike(rng, canvas.floor), log_uniform(rng, 0.04, 0.34) * (1 - wall)
    if np.abs(colour - canvas.ink).max() < 60 or rng.random() < 0.45:  # pencil, or a fine pen like the ink
        colour = blend(canvas.ink, canvas.floor, rng.uniform(0.3 * (canvas.by_hand or wall < 0.07), 0.6))
        width = np.clip(rng.uniform(0.3, 0.7) * wall, 0.03, 0.08)
    elif rng.random() < 0.45:  # a crayon: grey, or coloured and as dark as the walls
        colour = pick(rng, [blend(canvas.ink, canvas.floor, rng.uniform(0.3, 0.6)), colour * 0.7, colour])
        width = rng.uniform(0.1, 0.24) * (1 - wall)
    strokes, before, style = line[None], canvas.image.copy(), rng.random()
    if is_band := style < 0.1:  # a highlighter
        colour = blend(unlike(rng, canvas.floor), canvas.floor, rng.uniform(0, 0.6))
        width = (1 - wall) * rng.uniform(0.45, 1)
    elif style < 0.2:  # dashes or dots
        points = resampled(line, max(2.2 * width, rng.uniform(0.25, 0.5)))
        strokes = np.stack([points[:-1], blend(points[:-1], points[1:], pick(rng, [0, 0.5]))], axis=1)
        width = max(width, 0.1)
    elif style < 0.35:  # gone over more than once
        strokes = line + rng.normal(0, 0.05 * (1 - wall), (3, *line.shape))
    canvas.stroke(strokes, colour, width)
    canvas.stroke(line[None], "line", max(width, 4 / canvas.pitch))
    if is_band or rng.random() < 0.3:  # the walls show through
        cv2.copyTo(before, canvas.masks["wall"], canvas.image)
    return None


def _fill_cells(canvas: Canvas, way: np.ndarray, wall: float) -> None:
    """An answer as programs show it: whole cells, in one colour or a gradient."""
    rng, before = canvas.rng, canvas.image.copy()
    first, last = (blend(unlike(rng, canvas.floor), canvas.floor, rng.uniform(0, 0.5)) for _ in range(2))
    colours = np.linspace(first, pick(rng, [first, last]), len(way))
    if np.abs(colours - canvas.ink).max(axis=1).min(initial=255) > 60:
        for xy, colour in zip(way, colours, strict=True):
            canvas.bars(xy[None, None], colour, 1)
        canvas.stroke(way[None], "line", 0.7 * (1 - wall))
        cv2.copyTo(before, canvas.masks["wall"], canvas.image)


def paint_blemishes(canvas: Canvas) -> None:
    """Specks, creases and watermarks. None of them is a sign or a wall."""
    rng, side = canvas.rng, len(canvas.image)
    for _ in range(pick(rng, [0, 0, 0, 3, 12])):
        colour = pick(rng, [greyish(rng, 0, 120), canvas.ink, blend(vivid(rng), canvas.floor, 0.3)])
        radius = round(canvas.pitch * rng.uniform(0.02, 0.1))
        cv2.circle(canvas.image, rng.integers(side, size=2).tolist(), radius, colour.tolist(), -1)
    if rng.random() < 0.015:  # a dot in every cell, as in an arcade game
        dots = canvas.puzzle.centres[:, None].repeat(2, axis=1)
        canvas.stroke(dots, pick(rng, [canvas.ink, unlike(rng, canvas.floor)]), rng.uniform(0.08, 0.2))
    if rng.random() < 0.03:  # a picture library's diagonal lines
        lines, gap, level = (
            canvas.image.copy(),
            int(canvas.pitch * rng.uniform(4, 12)),
            greyish(rng, 80, 255, 5),
        )
        for x in range(-side, side, gap):
            cv2.polylines(
                lines, np.int32([[(x, 0), (x + side, side)], [(x + side, 0), (x, side)]]), False, level, 2
            )
        cv2.addWeighted(lines, share := rng.uniform(0.1, 0.35), canvas.image, 1 - share, 0, canvas.image)
    for _ in range(pick(rng, [1, 1, 5]) * (rng.random() < 0.1)):
        stamp = sprites.sentence(rng, pick(rng, [greyish(rng, 100, 255, 5), canvas.floor]))
        height, angle = canvas.pitch * log_uniform(rng, 0.5, 3), canvas.angle + pick(rng, [0, -0.6])
        sprites.paste(canvas.image, stamp, rng.uniform(0, side, 2), height, angle, rng.uniform(0.15, 0.5))
    if rng.random() < 0.06:
        crease = cv2.line(
            canvas.image.copy(), (0, rng.integers(side)), (side, rng.integers(side)), greyish(rng), 2
        )
        cv2.addWeighted(crease, 0.2, canvas.image, 0.8, 0, canvas.image)
