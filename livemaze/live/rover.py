"""Follow a coloured sign that may move, such as a ball or a rover, from frame to frame."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import distances, quantile
from livemaze.live.pose import Pose
from livemaze.solving.ends import COLOURED, MOST_PLACES, End, colour_lead, hue_and_saturation
from livemaze.solving.plan import CLOSED
from livemaze.vision.picture import Picture
from livemaze.vision.raster import as_mask, at_pixels, fitted_warp
from livemaze.vision.reading import Reading

REACH = 1.2  # pitches that a sign may move from one frame to the next
DRIVEN = 0.6  # pitches from where it was read, beyond which it has moved
SAMPLES_PER_PITCH = 10
SIDE = 2 * round(REACH * SAMPLES_PER_PITCH) + 1
ALIKE = 0.55  # how far a colour may be from the sign's, as a share of the floor's distance from it
SAME_SIZE = 1.7  # the greatest ratio of two areas of one sign
_OFFSETS = (np.indices((SIDE, SIDE)).T - SIDE // 2) / SAMPLES_PER_PITCH


class Counter:
    """Places are in the view of the reading that found it."""

    def __init__(self, sign: End, reading: Reading) -> None:
        self.sign, self.xy, self.is_seen, self._floor = sign, sign.xy, True, reading.floor
        patch = self._patch(reading.picture, reading.view.to_picture, sign.xy)
        own = patch[np.hypot(*_OFFSETS.T) <= max(1 / SAMPLES_PER_PITCH, sign.width / reading.floor.pitch / 3)]
        self._colour = own[np.ptp(own, axis=1).argmax()]  # the most vivid, so as not to be a wall beside it
        self._tolerance = ALIKE * quantile(np.linalg.norm(patch - self._colour, axis=2), 0.5)
        self._size, middle = next(iter(self._blobs(patch)), (0, sign.xy))
        self._offset = sign.xy - middle

    @property
    def has_moved(self) -> bool:
        return bool(distances(self.xy, self.sign.xy) > DRIVEN * self._floor.pitch)

    def follow(self, picture: Picture, pose: Pose) -> None:
        """It stays where it was, unless all of it is seen: a hand may hide a part."""
        blobs = self._blobs(self._patch(picture, pose.to_frame, pose.bent(self.xy[None])[0]))
        self.is_seen = bool(blobs) and self._size / SAME_SIZE < blobs[0][0] < self._size * SAME_SIZE
        if self.is_seen:
            self.xy = blobs[0][1] + self._offset

    def _patch(self, picture: Picture, to_picture: np.ndarray, xy: np.ndarray) -> np.ndarray:
        step = self._floor.pitch / SAMPLES_PER_PITCH
        left, top = xy - step * (SIDE // 2)
        flat = fitted_warp(
            picture.whole, to_picture @ [[step, 0, left], [0, step, top], [0, 0, 1]], (SIDE, SIDE)
        )
        blurred = cv2.GaussianBlur(flat.astype(np.float32), (3, 3), 0.6)
        return blurred / (quantile(blurred, 0.6) + 1)

    def _blobs(self, patch: np.ndarray) -> list[tuple[int, np.ndarray]]:
        """The area and the middle of each patch of its colour, the nearest first."""
        is_alike = np.linalg.norm(patch - self._colour, axis=2) < self._tolerance
        is_alike &= at_pixels(self._floor.wall, self.xy + _OFFSETS * self._floor.pitch) < CLOSED
        _, _, stats, middles = cv2.connectedComponentsWithStats(as_mask(is_alike))
        offsets = (middles[1:] - SIDE // 2) * self._floor.pitch / SAMPLES_PER_PITCH
        return [(stats[1 + n, -1], self.xy + offsets[n]) for n in np.hypot(*offsets.T).argsort()]


def counters_in(reading: Reading) -> list[Counter]:
    """One for each coloured sign that is an end, or is green and so may become the start."""
    signs = [end for end in reading.found if end.width and hue_and_saturation(end.colour)[1] > COLOURED]
    others = [end for end in reading.landmarks.possible if end.width and colour_lead(end.colour) > 0]
    others = [end for end in others if all(end.node != each.node for each in signs)]
    return [Counter(end, reading) for end in signs + others[:MOST_PLACES]]
