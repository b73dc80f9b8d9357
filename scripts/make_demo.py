"""Film the clip that `livemaze demo` plays: python -m scripts.make_demo"""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import default_rng
from scipy.interpolate import CubicSpline

from simulation.camera import SKIN, THUMB_AT, Room, View
from simulation.clips import FPS, Clip, handheld
from simulation.grids import GridMaze
from simulation.sheets import BLACK, WHITE, Sheet

OUTPUT = Path(__file__).parent.parent / "livemaze" / "assets" / "demo.mp4"
SIZE = (960, 544)
POSES = [  # seconds, fill, shift x and y, tilt x and y, roll, bend x and y; the last leads into the first
    (0.0, 0.64, 0.00, 0.03, 6, -5, -3, 0.02, 0.00),
    (1.6, 0.62, -0.35, 0.03, 10, -28, -10, 0.06, 0.00),
    (3.2, 0.72, 0.00, 0.02, -8, 0, 2, -0.20, 0.03),
    (4.8, 0.58, 0.38, 0.02, 18, 26, 24, 0.05, 0.08),
    (6.4, 0.60, 0.15, 0.02, -22, 8, 8, 0.14, -0.04),
    (8.0, 0.64, 0.00, 0.03, 6, -5, -3, 0.02, 0.00),
]
SHADED_SKIN, SLEEVE = tuple(0.88 * level for level in SKIN), (0.50, 0.30, 0.14)
ARM = [  # from and to, beside the thumb, and width, in maze sides; back to front
    ((-0.13, 0.20), (-0.30, 0.45), 0.19, SHADED_SKIN),
    ((-0.12, 0.15), (0.10, 0.03), 0.26, SHADED_SKIN),
    ((-0.11, -0.01), (0.08, -0.13), 0.08, SHADED_SKIN),
    ((-0.13, 0.17), (-0.08, 0.07), 0.14, SKIN),
    ((-0.09, 0.06), (0.00, 0.00), 0.09, SKIN),
    ((-0.32, 0.48), (-0.70, 1.05), 0.27, SLEEVE),
]


def demo_sheet() -> Sheet:
    maze = replace(GridMaze.random(default_rng(8), 15, 15, wall=0.15), doors=((-1, 1), (15, 13)))
    drawing, left, top = maze.sheet(), 190, 260
    image = cv2.copyMakeBorder(drawing.image, top, 190, left, left, cv2.BORDER_CONSTANT, value=WHITE)
    cv2.putText(image, "Find the way through", (left + 250, 150), cv2.FONT_HERSHEY_SIMPLEX, 2.9, BLACK, 4)
    box = tuple(np.add(drawing.box, [left, top] * 2))
    return Sheet(image, box, tuple(route + np.array([left, top, 0]) for route in drawing.routes))


def bookshelves(rng) -> np.ndarray:
    """A wall of books, out of focus."""
    image = np.full((*SIZE[::-1], 3), (0.20, 0.27, 0.36), np.float32)
    spines = [(0.2, 0.25, 0.7), (0.55, 0.4, 0.2), (0.3, 0.5, 0.3), (0.3, 0.65, 0.8), (0.7, 0.75, 0.78)]
    for shelf in range(150, SIZE[1] + 180, 180):
        x = 0
        while x < SIZE[0]:
            width, height = rng.integers(16, 42), rng.integers(95, 145)
            colour = np.multiply(spines[rng.integers(len(spines))], rng.uniform(0.6, 1))
            image[shelf - height : shelf, x : x + width] = colour
            x += width + rng.choice([2, 2, 2, 2, 2, 45])
        image[shelf : shelf + 20] = (0.36, 0.52, 0.68)
    return cv2.GaussianBlur(image, (0, 0), 5)


class Study(Room):
    """Bookshelves in good light, and an arm behind the thumb that holds the sheet."""

    def __init__(self, rng) -> None:
        super().__init__(rng, SIZE, harsh=0.1)
        self.shelves, self.paper, self.noise = bookshelves(rng), np.array([0.96, 0.99, 1.0]), 1.0
        self.light /= self.light.max()

    def shoot(self, sheet, exposure, hand=None) -> np.ndarray:
        view, self.backdrop = exposure[0], self.shelves.copy()
        thumb, unit = np.array([0, THUMB_AT * len(sheet.image)]), view.fill * SIZE[1]
        for *ends, width, colour in ARM:
            a, b = np.rint(16 * view.to_frame(thumb + np.array(ends) * view.side)).astype(int).tolist()
            cv2.line(self.backdrop, a, b, colour, round(width * unit), shift=4)
        shoulder = (0, 16 * 2 * SIZE[1])  # well below the picture; the last limb ends at the elbow
        cv2.line(self.backdrop, b, shoulder, colour, round(width * unit), shift=4)
        self.backdrop = cv2.GaussianBlur(self.backdrop, (0, 0), 1.2)
        return super().shoot(sheet, exposure, hand)


def demo_clip() -> Clip:
    rng, sheet, poses = default_rng(3), demo_sheet(), np.array(POSES)
    room = Study(rng)
    pose_at = CubicSpline(poses[:, 0], poses[:, 1:], bc_type="periodic")

    def view(t: float) -> View:
        fill, x, y, tilt_x, tilt_y, roll, bend_x, bend_y = pose_at(t)
        rest = View(SIZE, sheet.box, fill, (x, y), (tilt_x, tilt_y), roll, (bend_x, bend_y, 0), k1=-0.04)
        return handheld(default_rng(0), rest, sway=0.5)(t)

    return Clip("demo", room, lambda t: sheet, view, frames=round(poses[-1, 0] * FPS))


if __name__ == "__main__":
    demo_clip().film(OUTPUT, crf=27, preset="slow")
