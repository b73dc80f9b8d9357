"""A sheet of paper whose right answer is known, and ways to lay one out."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

Colour = tuple[int, int, int]  # BGR
BLACK, WHITE, GREEN, RED = (0, 0, 0), (255, 255, 255), (60, 170, 30), (40, 40, 220)
CRAYONS = [(130, 130, 130), (80, 80, 80), (190, 90, 40), (60, 60, 220)]
RULINGS = [(235, 205, 175), (205, 205, 205), (225, 190, 150)]


@dataclass(frozen=True)
class Sheet:
    image: np.ndarray  # BGR
    box: tuple[float, float, float, float]  # the drawing's left, top, right, bottom
    routes: tuple[np.ndarray, ...]  # each (n, 3): x, y, how far a right route may stray there


def shortest_way(passages, start, goal) -> list:
    """The cells from start to goal, or none. The product's own search is not its own judge."""
    leads_to = defaultdict(list)
    for a, b in map(sorted, passages):
        leads_to[a].append(b)
        leads_to[b].append(a)
    parent, queue = {start: start}, [start]
    for cell in queue:
        for step in sorted(n for n in leads_to[cell] if n not in parent):
            parent[step] = cell
            queue.append(step)
    if goal not in parent:
        return []
    cells = [goal]
    while cells[-1] != start:
        cells.append(parent[cells[-1]])
    return cells[::-1]


def side_by_side(left: Sheet, right: Sheet) -> Sheet:
    width, height = left.image.shape[1] * 6 // 5, max(len(left.image), len(right.image))
    image = np.full((height, width + right.image.shape[1], 3), 255, np.uint8)
    image[: len(left.image), : left.image.shape[1]] = left.image
    image[: len(right.image), width:] = right.image
    routes = left.routes + tuple(np.add(route, [width, 0, 0]) for route in right.routes)
    return Sheet(image, (0, 0, image.shape[1], height), routes)


def on_paper(drawing: Sheet, rng: Generator, ground: Colour = WHITE) -> Sheet:
    """Lay a drawing out on a page, with margins, a title and a footer."""
    side = max(drawing.image.shape)
    left, right = (side * rng.uniform(0.07, 0.16, 2)).astype(int).tolist()
    top, bottom = (side * rng.uniform(0.16, 0.32, 2)).astype(int).tolist()
    image = cv2.copyMakeBorder(drawing.image, top, bottom, left, right, cv2.BORDER_CONSTANT, value=ground)
    font, ink = cv2.FONT_HERSHEY_SIMPLEX, BLACK if max(ground) > 127 else WHITE
    if rng.random() < 0.7:
        title = f"Puzzle {rng.integers(1, 99)}     Name: __________"
        cv2.putText(image, title, (left, top // 2), font, 1.9, ink, 4, cv2.LINE_AA)
        footer = (left, image.shape[0] - bottom // 3)
        cv2.putText(image, "Can you find the way through?", footer, font, 1.1, ink, 2)
    x0, y0, x1, y1 = drawing.box
    routes = tuple(np.add(route, [left, top, 0]) for route in drawing.routes)
    return Sheet(image, (x0 + left, y0 + top, x1 + left, y1 + top), routes)


def ruled(sheet: Sheet, rng: Generator, spacing: float, squared: bool) -> Sheet:
    """The same sheet on lined or squared paper."""
    paper, colour = np.full_like(sheet.image, 255), RULINGS[rng.integers(len(RULINGS))]
    for lines in (paper, paper.swapaxes(0, 1))[: 1 + squared]:
        for at in np.arange(rng.uniform(0, spacing), len(lines), spacing).astype(int):
            lines[at : at + 3] = colour
    return replace(sheet, image=cv2.multiply(sheet.image, paper, scale=1 / 255))
