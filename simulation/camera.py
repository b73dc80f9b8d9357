"""A simulated webcam: bent paper, a lens, uneven light, clutter, fingers, blur and noise."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from simulation.sheets import Sheet

VGA, HD, FULL_HD = (640, 480), (1280, 720), (1920, 1080)
MESH = 8  # pixels between the rays that are traced; the rest are interpolated
UNTIL_EXACT = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 0.01)  # steps, pixels
THUMB_AT = 0.72  # of the way down the sheet's left edge
SKIN = (0.36, 0.46, 0.66)


@dataclass(frozen=True)
class View:
    """Where a sheet is before the camera. Lengths are in units of the drawing's long side."""

    size: tuple[int, int]
    box: tuple[float, float, float, float]
    fill: float  # the drawing's long side as a share of the frame's short side
    shift: tuple[float, float] = (0, 0)
    tilt: tuple[float, float] = (0, 0)  # degrees
    roll: float = 0  # degrees
    curl: tuple[float, float, float] = (0, 0, 0)  # bend along x, along y, and twist
    k1: float = 0  # radial distortion
    k2: float = 0
    focal: float = 0.8  # as a share of the frame's long side

    @cached_property
    def _camera(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        width, height = self.size
        focal = self.focal * max(self.size)
        matrix = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        tilt = cv2.Rodrigues(np.radians([*self.tilt, 0.0]))[0]
        roll = cv2.Rodrigues(np.radians([0.0, 0.0, self.roll]))[0]
        position = np.array([*self.shift, focal / (self.fill * min(self.size))])
        return matrix, np.array([self.k1, self.k2, 0, 0.0]), tilt @ roll, position

    @property
    def _centre(self) -> np.ndarray:
        return np.add(self.box[:2], self.box[2:]) / 2

    @property
    def side(self) -> float:
        return max(np.subtract(self.box[2:], self.box[:2]))

    def _height(self, xy: np.ndarray) -> np.ndarray:
        x, y = np.clip(xy, -0.9, 0.9).T
        return self.curl[0] * x * x + self.curl[1] * y * y + self.curl[2] * x * y

    def to_frame(self, points: np.ndarray) -> np.ndarray:
        matrix, lens, rotation, position = self._camera
        xy = (np.asarray(points, float) - self._centre) / self.side
        world = np.c_[xy, self._height(xy)]
        return cv2.projectPoints(world, rotation, position, matrix, lens)[0].reshape(-1, 2)

    def to_sheet(self, points: np.ndarray) -> np.ndarray:
        matrix, lens, rotation, position = self._camera
        points = np.asarray(points, float).reshape(-1, 1, 2)
        if not len(points):  # OpenCV 5.0 would give None
            return np.empty((0, 2))
        rays = cv2.undistortPoints(points, matrix, lens, criteria=UNTIL_EXACT)
        rays = np.c_[rays.reshape(-1, 2), np.ones(len(rays))] @ rotation
        eye, height = -position @ rotation, np.zeros(len(rays))
        for _ in range(8):
            xy = eye[:2] + rays[:, :2] * ((height - eye[2]) / np.maximum(rays[:, 2], 1e-3))[:, None]
            height = self._height(xy)
        return xy * self.side + self._centre

    def shows_all(self) -> bool:
        x0, y0, x1, y1 = self.box
        rim = self.to_frame([(x, y) for x in np.linspace(x0, x1, 5) for y in np.linspace(y0, y1, 5)])
        return bool((rim > 6).all() and (rim < np.subtract(self.size, 6)).all())


class Room:
    """What stays the same through a shot: the backdrop, the light and the sensor."""

    def __init__(self, rng: Generator, size: tuple[int, int], harsh: float) -> None:
        self.rng, self.size = rng, size
        self.backdrop = self._clutter()
        self.paper = rng.uniform(0.80, 0.95) * rng.uniform(0.93, 1.0, 3)
        self.ink = rng.uniform(0.06, 0.16 + 0.2 * harsh)
        self.light, self.glare = self._lighting(harsh)
        self.blur = rng.uniform(0.5, 0.7 + 0.5 * harsh)
        self.noise = rng.uniform(1.5, 2.5 + 5 * harsh)
        self.grain = rng.standard_normal((size[1] + 64, size[0] + 64, 1), np.float32)

    def _smooth_noise(self, cells: int) -> np.ndarray:
        coarse = self.rng.random((cells, cells), np.float32)
        return cv2.resize(coarse, self.size, interpolation=cv2.INTER_CUBIC)

    def _clutter(self) -> np.ndarray:
        rng, span = self.rng, np.array(self.size)
        tone = rng.uniform(0.15, 0.85) * rng.uniform(0.75, 1, 3)
        image = (tone * (0.8 + 0.3 * self._smooth_noise(6)[..., None])).astype(np.float32)
        for _ in range(rng.integers(4, 45)):
            at, extent = rng.random(2) * span, rng.uniform(0.01, 0.3, 2) * span
            corners = cv2.boxPoints((at.tolist(), extent.tolist(), rng.normal(0, 6)))
            colour = (rng.uniform(0.03, 0.9) * rng.uniform(0.6, 1, 3)).tolist()
            thickness = int(rng.choice([-1, -1, 3, 7]))
            cv2.drawContours(image, [corners.astype(np.int32)], 0, colour, thickness)
        return cv2.GaussianBlur(image, (0, 0), rng.uniform(0.6, 3))

    def _lighting(self, harsh: float) -> tuple[np.ndarray, np.ndarray]:
        rng = self.rng
        y, x = np.indices(self.size[::-1], np.float32) / min(self.size)
        x, y = x - x.mean(), y - y.mean()
        light = 1 - (0.15 + 0.35 * harsh) * self._smooth_noise(3) - 0.12 * (x * x + y * y)
        angle = rng.uniform(0, 2 * np.pi)
        edge = x * np.cos(angle) + y * np.sin(angle) + 0.2 * (self._smooth_noise(5) - 0.5)
        shadow = 0.5 + 0.5 * np.tanh((edge - rng.uniform(-0.2, 0.3)) / rng.uniform(0.01, 0.06))
        light *= 1 - harsh * rng.uniform(0, 0.55) * shadow
        gx, gy = rng.uniform(-0.3, 0.3, 2)
        glare = harsh * rng.uniform(0, 0.3) * np.exp(-((x - gx) ** 2 + (y - gy) ** 2) / 0.03)
        return light[..., None].astype(np.float32), glare[..., None].astype(np.float32)

    def _print(self, sheet: Sheet, view: View) -> np.ndarray:
        """The sheet as reflectance and coverage, with a thumb on its margin, sized for the view."""
        scale = min(1.0, 1.5 * view.fill * min(view.size) / view.side)
        small = cv2.resize(sheet.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        levels = self.ink + np.linspace(0, 1, 256)[:, None] * (self.paper - self.ink)
        page = cv2.LUT(small, (255 * levels[None]).astype(np.uint8))
        thumb = (round(sheet.box[0] * 0.75 * scale), round(0.045 * view.side * scale))
        at = (0, round(THUMB_AT * page.shape[0]))
        cv2.ellipse(page, at, thumb, -20, 0, 360, [255 * c for c in SKIN], -1, cv2.LINE_AA)
        return cv2.cvtColor(page, cv2.COLOR_BGR2BGRA)

    def _project(self, page: np.ndarray, sheet: Sheet, view: View) -> np.ndarray:
        cols, rows = self.size[0] // MESH, self.size[1] // MESH
        mesh = (np.indices((rows, cols))[::-1].reshape(2, -1).T + 0.5) * MESH - 0.5
        scale = np.divide(page.shape[1::-1], sheet.image.shape[1::-1])
        source = ((view.to_sheet(mesh) + 0.5) * scale - 0.5).reshape(rows, cols, 2)
        source = cv2.resize(np.clip(source, -9e3, 9e3).astype(np.float32), self.size)
        return cv2.remap(page, source, None, cv2.INTER_LINEAR)

    def shoot(
        self, sheet: Sheet, exposure: list[View], hand: tuple[float, float] | None = None
    ) -> np.ndarray:
        """One frame. `exposure` holds the views while the shutter is open; several give blur."""
        page = self._print(sheet, exposure[0])
        layer = sum(self._project(page, sheet, view).astype(np.float32) for view in exposure)
        layer /= 255 * len(exposure)
        scene = layer[..., :3] + self.backdrop * (1 - layer[..., 3:])
        if hand:
            self._draw_hand(scene, np.multiply(hand, self.size))
        scene = cv2.GaussianBlur(scene * self.light + self.glare, (0, 0), self.blur)
        dy, dx = self.rng.integers(64, size=2)
        grain = self.grain[dy : dy + self.size[1], dx : dx + self.size[0]]
        gain = np.float32(255 * self.rng.normal(1, 0.008))
        return np.clip(scene * gain + grain * np.float32(self.noise), 0, 255).astype(np.uint8)

    def _draw_hand(self, scene: np.ndarray, palm: np.ndarray) -> None:
        unit = self.size[1] / 10

        def limb(tip: np.ndarray, width: float) -> None:
            ends = [point.astype(int).tolist() for point in (palm, palm + tip * unit)]
            for grow, shade in ((4, 0.55), (0, 1.0)):
                cv2.line(scene, *ends, [c * shade for c in SKIN], round(width * unit) + grow)

        for angle in np.radians([-65, -25, -5, 15, 38]):
            limb(2.4 * np.array([np.sin(angle), -np.cos(angle)]), 0.42)
        limb(np.array([0.8, 9.0]), 1.7)
