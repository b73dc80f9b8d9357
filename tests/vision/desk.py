"""A 15 x 15 maze on a desk, and things to put on it."""

import random
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import product

import cv2
import numpy as np

Cell = tuple[int, int]
Passages = set[frozenset[Cell]]

SIDE, PITCH, MARGIN = 15, 40, 130  # cells; pixels; pixels
FRAME = (960, 720)
BLACK, GREEN, RED = (0, 0, 0), (40, 160, 30), (30, 30, 220)


def around(cell: Cell) -> list[Cell]:
    row, column = cell
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]


def carve(seed: int, rows: range = range(SIDE), columns: range = range(SIDE)) -> Passages:
    rng, trail, passages = random.Random(seed), [(rows[0], columns[0])], set()
    unseen = set(product(rows, columns)) - set(trail)
    while trail:
        if fresh := [cell for cell in around(trail[-1]) if cell in unseen]:
            step = fresh[int(rng.random() * len(fresh))]
            passages.add(frozenset((trail[-1], step)))
            unseen.remove(step)
            trail.append(step)
        else:
            trail.pop()
    return passages


def centre(*cells: Cell) -> np.ndarray:
    """Where a cell, or the wall between two, lies on the page."""
    return (MARGIN + (np.mean(cells, axis=0)[::-1] + 0.5) * PITCH).astype(int)


@dataclass
class Maze:
    passages: Passages = field(default_factory=lambda: carve(1))
    start: Cell = (0, 2)
    goal: Cell = (14, 12)
    has_doors: bool = True  # above the start and below the goal

    def route(self) -> list[Cell]:
        routes, queue = {self.start: [self.start]}, deque([self.start])
        while queue:
            cell = queue.popleft()
            for step in around(cell):
                if step not in routes and frozenset((cell, step)) in self.passages:
                    routes[step] = [*routes[cell], step]
                    queue.append(step)
        return routes[self.goal]

    def key_pair(self) -> tuple[Cell, Cell]:
        """The cells beside the wall whose loss would shorten the route most."""
        order = {cell: number for number, cell in enumerate(self.route())}
        pairs = [(a, b) for a in order for b in around(a) if b in order]
        return max(pairs, key=lambda pair: order[pair[1]] - order[pair[0]])

    def key_wall(self) -> np.ndarray:
        return centre(*self.key_pair())

    def with_short_cut(self) -> "Maze":
        return replace(self, passages=self.passages | {frozenset(self.key_pair())})

    @staticmethod
    def with_wall(page: np.ndarray, pair: tuple[Cell, Cell], shade: int, width: int) -> np.ndarray:
        along = np.abs(np.subtract(*pair)) * PITCH // 2
        return cv2.line(page, centre(*pair) - along, centre(*pair) + along, (shade,) * 3, width)

    def page(self) -> np.ndarray:
        page = np.full((SIDE * PITCH + 2 * MARGIN,) * 2 + (3,), 255, np.uint8)
        page[MARGIN - 2 : 2 - MARGIN, MARGIN - 2 : 2 - MARGIN] = 0
        doors = [(self.start, around(self.start)[0]), (self.goal, around(self.goal)[1])]
        for pair in [*self.passages, *(doors if self.has_doors else [])]:
            first, last = (centre(cell) for cell in sorted(pair))
            cv2.rectangle(page, first - 18, last + 17, (255, 255, 255), -1)
        return page


def doors(start: Cell, goal: Cell) -> Passages:
    return {frozenset((start, around(start)[0])), frozenset((goal, around(goal)[1]))}


def drawing(passages: Passages, side: int, pitch: int, wall: int, margin: int) -> np.ndarray:
    """A square maze of any size, as a generator draws it. A passage to a cell outside is a door."""
    page = np.full((side * pitch + wall + 2 * margin,) * 2 + (3,), 255, np.uint8)
    page[margin:-margin, margin:-margin] = 0
    for pair in passages:
        (top, left), (bottom, right) = margin + np.array(sorted(pair)) * pitch
        page[max(0, top + wall) : bottom + pitch, max(0, left + wall) : right + pitch] = 255
    return page


def write(page: np.ndarray, word: str, place: tuple[float, float]) -> np.ndarray:
    width, height = cv2.getTextSize(word, cv2.FONT_HERSHEY_SIMPLEX, 0.9, 2)[0]
    origin = centre(place) + np.array([-width // 2, int(0.4 * height)])
    return cv2.putText(page, word, origin, cv2.FONT_HERSHEY_SIMPLEX, 0.9, BLACK, 2, cv2.LINE_AA)


def labelled(maze: Maze, words: tuple[str, str] = ("START", "FINISH")) -> np.ndarray:
    return write(write(maze.page(), words[0], around(maze.start)[0]), words[1], around(maze.goal)[1])


def page_to_frame() -> np.ndarray:
    corners = np.float32([(0, 0), (860, 0), (860, 860), (0, 860)])
    return cv2.getPerspectiveTransform(corners, np.float32([(155, -10), (825, 60), (772, 694), (120, 672)]))


def photo(page: np.ndarray) -> np.ndarray:
    """The page on a brown desk, a little askew, with soft focus and noise."""
    frame = cv2.warpPerspective(page, page_to_frame(), FRAME, borderValue=(90, 110, 130))
    noise = np.random.default_rng(0).normal(0, 2, (*frame.shape[:2], 1))
    return (cv2.GaussianBlur(frame, (0, 0), 0.9) * 0.75 + 18 + noise).clip(0, 255).astype(np.uint8)


def with_glint(frame: np.ndarray, page_xy: np.ndarray) -> np.ndarray:
    at = cv2.perspectiveTransform(np.float32([[page_xy]]), page_to_frame())[0, 0]
    y, x = np.indices(frame.shape[:2])
    glint = 330 * np.exp(-((x - at[0]) ** 2 + (y - at[1]) ** 2) / (2 * 14**2))
    return (frame + glint[..., None]).clip(0, 255).astype(np.uint8)


def with_note(maze: Maze) -> np.ndarray:
    return cv2.rectangle(maze.page(), maze.key_wall() - 40, maze.key_wall() + 40, (150, 245, 255), -1)


def with_dots(maze: Maze) -> np.ndarray:
    page = cv2.circle(maze.page(), centre(maze.start), 12, GREEN, -1)
    return cv2.circle(page, centre(maze.goal), 12, RED, -1)


def in_frame(cell: Cell) -> tuple[float, float]:
    return tuple(cv2.perspectiveTransform(np.float32([[centre(cell)]]), page_to_frame())[0, 0].tolist())
