"""When to look for mazes that are not yet followed, and how closely."""

from __future__ import annotations

from itertools import cycle

import cv2
import numpy as np

from livemaze.vision.locate import GLANCE_PIXELS
from livemaze.vision.picture import Picture
from livemaze.vision.raster import to_grey

USUAL, COARSE = GLANCE_PIXELS[:2]
CLOSE, FINE = 110_000, 200_000  # less than for a photo, as no other look can begin meanwhile
GLANCES = (USUAL, CLOSE, COARSE, USUAL, USUAL, FINE, USUAL, COARSE, USUAL, USUAL, USUAL)
IDLE_FRAMES = 60  # between looks, while every maze in view has its answer
PIXELS_EARNED = 12_500  # in a frame: what the network is given, on average, while there is no route
HURRY_FRAMES = 3  # between looks, while the scene keeps changing
PIXELS_SAVED = 350_000  # so that it can be eager for a moment
THUMBNAIL = (24, 16)
NEW_SCENE = 0.04  # the share of the thumbnail that changes by more than:
NEW_LEVELS = 30


class Detector:
    """Counts frames and pixels, never seconds, so a video gives the same result on every run."""

    def __init__(self) -> None:
        self._glances, self._allowance = cycle(GLANCES), float(PIXELS_SAVED)
        self._idle, self._since_hurried, self.has_glanced = IDLE_FRAMES, 0, False
        self._scene = np.zeros(THUMBNAIL[::-1], np.uint8)

    def tick(self) -> None:
        self._allowance = min(PIXELS_SAVED, self._allowance + PIXELS_EARNED)
        self._idle, self._since_hurried = self._idle + 1, self._since_hurried + 1

    def spend(self, pixels: float) -> None:
        self._allowance = max(-PIXELS_SAVED, self._allowance - pixels)

    def affords(self, pixels: float) -> bool:
        """Whether a known sheet may be read once more, in place of a glance. If so, the pixels are spent."""
        if is_afforded := self._allowance >= 0:
            self.spend(pixels)
            self.has_glanced = False
        return is_afforded

    def hurry(self) -> None:
        """There is reason to expect a maze now."""
        self._glances, self._allowance, self._since_hurried = cycle(GLANCES), max(0, self._allowance), 0

    def glance(self, picture: Picture, is_content: bool) -> int | None:
        """The number of pixels to look at now, if any."""
        if is_content:
            self._glances = cycle(GLANCES)
            if self._idle < IDLE_FRAMES:
                return None
        step = max(1, len(picture.image) // (4 * THUMBNAIL[1]))
        scene = cv2.resize(to_grey(picture.image[::step, ::step]), THUMBNAIL, interpolation=cv2.INTER_AREA)
        is_new = (cv2.absdiff(scene, self._scene) > NEW_LEVELS).mean() > NEW_SCENE
        if is_new and self._since_hurried >= HURRY_FRAMES:
            self.hurry()
        if self._allowance < 0:
            return None
        self._scene, self._idle, self.has_glanced = scene, 0, True
        return next(self._glances)
