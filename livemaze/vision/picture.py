"""A picture as a perfect lens would have taken it. Every stage works in these straight pixels."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from livemaze.lens.model import Straightener


class Picture:
    """Without a lens profile, simply the image. With one, only what is asked for is straightened."""

    def __init__(self, image: np.ndarray, straightener: Straightener | None = None) -> None:
        self.image, self._straightener = image, straightener
        self.size = np.array(straightener.straight_wh if straightener else image.shape[1::-1])

    def copy(self) -> Picture:
        return self.showing(self.image.copy())

    def showing(self, image: np.ndarray) -> Picture:
        """Another image through the same lens."""
        return Picture(image, self._straightener)

    @cached_property
    def whole(self) -> np.ndarray:
        return self.part(np.s_[:, :])

    def part(self, window: tuple[slice, slice]) -> np.ndarray:
        return self._straightener.straighten(self.image, window) if self._straightener else self.image[window]

    @property
    def framing(self) -> Framing:
        return Framing(np.array(self.image.shape[1::-1]), self._straightener)


class Framing(NamedTuple):
    """A picture's geometry without its pixels, which belong to the caller."""

    original_size: np.ndarray
    straightener: Straightener | None

    def to_original(self, points: np.ndarray) -> np.ndarray:
        return self.straightener.to_original(points) if self.straightener else points

    def to_straight(self, points: np.ndarray) -> np.ndarray:
        return self.straightener.to_straight(points) if self.straightener else points

    def room(self, points: np.ndarray) -> np.ndarray:
        """How far inside the picture's edge each point lies."""
        xy = self.to_original(points) + 0.5
        room = np.minimum(xy, self.original_size - xy)
        return np.minimum(room[..., 0], room[..., 1])
