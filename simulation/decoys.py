"""Ruled and printed things that are no maze. Each painter draws on a white square."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from simulation.sheets import BLACK, WHITE, Sheet

SIDE = 1084
FONT = cv2.FONT_HERSHEY_SIMPLEX
WORDS = "the a of little garden path turned left and right until we found our way home before it rained"
ROOMS = ["Kitchen", "Hall", "Bed", "Bath", "Study", "Store"]


def _rule(image, xs, ys) -> list[tuple[int, int, int, int]]:
    """Draw a grid, and return each box's left, top, right and bottom."""
    for x in xs:
        cv2.line(image, (x, ys[0]), (x, ys[-1]), BLACK, 4)
    for y in ys:
        cv2.line(image, (xs[0], y), (xs[-1], y), BLACK, 4)
    return [(left, top, right, bottom) for top, bottom in pairwise(ys) for left, right in pairwise(xs)]


def _even(count: int) -> list[int]:
    return np.linspace(2, SIDE - 2, count + 1).astype(int).tolist()


def _fill(image, squares) -> None:
    image[:] = cv2.resize(squares, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)[..., None]


def sudoku(image, rng) -> None:
    for left, _, _, bottom in _rule(image, _even(9), _even(9)):
        if rng.random() < 0.25:
            cv2.putText(image, str(rng.integers(1, 10)), (left + 32, bottom - 28), FONT, 2.6, BLACK, 5)


def crossword(image, rng) -> None:
    for left, top, right, bottom in _rule(image, _even(15), _even(15)):
        if rng.random() < 0.22:
            image[top:bottom, left:right] = 0


def qr_code(image, rng) -> None:
    _fill(image, cv2.QRCodeEncoder.create().encode(rng.bytes(30).hex()))


def chessboard(image, rng) -> None:
    _fill(image, (np.indices((8, 8)).sum(0) % 2 * 255).astype(np.uint8))


def table(image, rng) -> None:
    """Uneven columns, with some cells merged."""
    widths = np.cumsum([0, *rng.uniform(1, 2.2, rng.integers(4, 8))])
    xs = (2 + widths / widths[-1] * (SIDE - 4)).astype(int).tolist()
    for left, top, right, bottom in _rule(image, xs, _even(rng.integers(9, 20))):
        if right < xs[-1] and rng.random() < 0.12:
            image[top + 3 : bottom - 2, right - 3 : right + 4] = 255
        if rng.random() < 0.7:
            cv2.putText(image, str(rng.integers(1000)), (left + 12, bottom - 16), FONT, 1.0, BLACK, 2)


def framed_text(image, rng) -> None:
    scale = rng.uniform(0.9, 1.8)
    for y in range(90, SIDE - 40, round(42 * scale)):
        cv2.putText(image, " ".join(rng.choice(WORDS.split(), 20)), (40, y), FONT, scale, BLACK, 2)
    image[:, -40:] = 255
    _rule(image, _even(1), _even(1))


def floor_plan(image, rng) -> None:
    """Rooms joined by doorways, with a front door and a back door."""
    wall, doorway = int(rng.integers(8, 18)), 70

    def doorway_at(at: np.ndarray, along: np.ndarray) -> None:
        half = along * doorway // 2 + along[::-1] * wall
        cv2.rectangle(image, (at - half).tolist(), (at + half).tolist(), WHITE, cv2.FILLED)
        if rng.random() < 0.6:
            hinge = at - along * doorway // 2
            cv2.ellipse(image, hinge.tolist(), (doorway, doorway), 0, 0, 90, BLACK, 2)
            cv2.line(image, hinge.tolist(), (hinge + along[::-1] * doorway).tolist(), BLACK, 3)

    def divide(low: np.ndarray, high: np.ndarray) -> None:
        span = high - low
        if span.max() < rng.uniform(330, 560):
            name, at = rng.choice(ROOMS), (low + span // 2 - [45, 0]).tolist()
            cv2.putText(image, name, at, FONT, 0.9, BLACK, 2)
            return
        across = np.eye(2, dtype=int)[span.argmax()]
        first = low + across * int(span.max() * rng.uniform(0.35, 0.65))
        last = first + span * across[::-1]
        cv2.line(image, first.tolist(), last.tolist(), BLACK, wall)
        doorway_at((first + (last - first) * rng.uniform(0.3, 0.7)).astype(int), across[::-1])
        divide(low, last)
        divide(first, high)

    low, high = np.array([12, 12]), np.array([SIDE - 12, SIDE - 100])
    cv2.rectangle(image, low.tolist(), high.tolist(), BLACK, wall)
    divide(low, high)
    for y in (low[1], high[1]):
        doorway_at(np.array([rng.integers(100, SIDE - 100), y]), np.array([1, 0]))


def circuit_board(image, rng) -> None:
    """Tracks that never cross, with a pad at each end."""
    count = int(rng.integers(22, 34))
    pitch, free = SIDE // count, np.pad(np.ones((count - 2, count - 2), bool), 1)
    copper, board = [(BLACK, WHITE), ((120, 200, 150), (40, 90, 20))][rng.integers(2)]
    image[:] = board
    _rule(image, _even(1), _even(1))
    headings = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    for place in rng.permutation(np.argwhere(free))[: count * 5]:
        track, heading = [], rng.integers(4)
        while free[tuple(place)] and len(track) < 25:
            free[tuple(place)] = False
            track.append(place * pitch + pitch // 2)
            if rng.random() < 0.15 or not free[tuple(place + headings[heading])]:
                heading = (heading + rng.choice([1, 3])) % 4
            place = place + headings[heading]
        if track:
            cv2.polylines(image, [np.array(track, np.int32)], False, copper, pitch // 4, cv2.LINE_AA)
        for pad in track[:1] + track[-1:]:
            cv2.circle(image, pad.tolist(), pitch // 3, copper, cv2.FILLED, cv2.LINE_AA)
            cv2.circle(image, pad.tolist(), pitch // 8, board, cv2.FILLED, cv2.LINE_AA)


DECOYS = {
    paint.__name__.replace("_", "-"): paint
    for paint in (sudoku, crossword, qr_code, chessboard, table, framed_text, floor_plan, circuit_board)
}


def decoy(rng: Generator, kind: str) -> Sheet:
    image = np.full((SIDE, SIDE, 3), 255, np.uint8)
    DECOYS[kind](image, rng)
    return Sheet(image, (0, 0, SIDE, SIDE), ())
