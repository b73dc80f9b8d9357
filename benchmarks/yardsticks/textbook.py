"""The textbook method, done with care, as a yardstick: threshold, warp, grid and BFS on every frame.

As a script, it prints a line of JSON for each picture named.
"""

from __future__ import annotations

import json
import sys
from collections import deque

import cv2
import numpy as np

SIDE = 640  # of the warped maze, in pixels
Solution = tuple[np.ndarray, list[int]]  # the route, and the rows and columns


def find_corners(ink: np.ndarray) -> np.ndarray | None:
    """The quadrilateral around the two longest outlines: two doors cut a maze's walls in two."""
    contours = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    longest = sorted(contours, key=lambda c: -cv2.arcLength(c, True))[:2]
    if not longest:
        return None
    hull = cv2.convexHull(np.vstack(longest))
    corners = cv2.approxPolyDP(hull, 0.03 * cv2.arcLength(hull, True), True)
    return corners.reshape(4, 2).astype(np.float32) if len(corners) == 4 else None


def grid_lines(ink: np.ndarray) -> np.ndarray:
    """Rows of the evenly spaced grid that collects the most ink on its lines against between."""
    profile = ink.mean(axis=1)

    def lines(cells: int) -> np.ndarray:
        inset = max(1.5, 0.07 * SIDE / cells)
        return np.linspace(inset, SIDE - 1 - inset, 2 * cells + 1).round().astype(int)

    def contrast(cells: int) -> float:
        samples = profile[lines(cells)]
        return float(samples[2:-1:2].mean() - samples[1::2].mean()) * cells**0.5

    return lines(max(range(4, 81), key=contrast))


def search(walls: np.ndarray, start: tuple[int, int], goal: tuple[int, int]) -> list | None:
    free, parent, queue = (
        (~np.pad(walls, (0, 1), constant_values=True)).tolist(),
        {start: start},
        deque([start]),
    )
    while queue and goal not in parent:
        r, c = here = queue.popleft()
        for step in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if free[step[0]][step[1]] and step not in parent:
                parent[step] = here
                queue.append(step)
    if goal not in parent:
        return None
    steps = [goal]
    while steps[-1] != start:
        steps.append(parent[steps[-1]])
    return steps


def solve(frame: np.ndarray) -> Solution | None:
    grey = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    ink = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 41, 12)
    corners = find_corners(ink)
    if corners is None:
        return None
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * (SIDE - 1)
    to_frame = cv2.getPerspectiveTransform(square, corners)
    flat = cv2.warpPerspective(ink, to_frame, (SIDE, SIDE), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
    ys, xs = grid_lines(flat), grid_lines(flat.T)
    probe = np.ones((max(1, SIDE // len(ys) * 3 // 4), max(1, SIDE // len(xs) * 3 // 4)), np.uint8)
    walls = cv2.dilate(flat, probe)[np.ix_(ys, xs)] > 127
    walls[::2, ::2], walls[1::2, 1::2] = True, False
    rim = ~walls
    rim[1:-1, 1:-1] = False
    doors = [(r, c) for r, c in np.argwhere(rim).tolist()]
    steps = search(walls, *doors) if len(doors) == 2 else None
    if not steps:
        return None
    points = np.array([[(xs[c], ys[r]) for r, c in steps]], np.float32)
    return cv2.perspectiveTransform(points, to_frame)[0], [len(ys) // 2, len(xs) // 2]


def draw(frame: np.ndarray, solution: Solution | None) -> np.ndarray:
    if solution:
        cv2.polylines(frame, [solution[0].round().astype(np.int32)], False, (0, 0, 255), 3, cv2.LINE_AA)
    return frame


def report(frame: np.ndarray, source: str) -> None:
    found = solve(frame)
    mazes = [{"status": "solved", "route": found[0].tolist(), "grid": found[1]}] if found else []
    print(json.dumps({"source": source, "mazes": mazes}))


if __name__ == "__main__":
    for file in sys.argv[1:]:
        report(cv2.imread(file), file)
