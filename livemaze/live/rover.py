"""Follow a sign that may move, such as a ball or a rover, by its colour from frame to frame."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import distances, quantile
from livemaze.live.pose import Pose
from livemaze.solving.ends import MOST_PLACES, End, Kind, colour_lead, says_which_starts
from livemaze.vision.picture import Picture
from livemaze.vision.raster import as_mask, at_pixels, fitted_warp
from livemaze.vision.reading import Reading

REACH = 1.2  # pitches that a sign may move from one frame to the next
DRIVEN = 0.6  # pitches from where it was read, beyond which it has moved
SAMPLES_PER_PITCH = 10
SIDE = 2 * round(REACH * SAMPLES_PER_PITCH) + 1
ALIKE = 0.55  # how far a colour may be from the sign's, as a share of the floor's distance from it
SAME_SIZE = 2  # the greatest ratio of two areas of one sign
_OFFSETS = (np.indices((SIDE, SIDE)).T - SIDE // 2) / SAMPLES_PER_PITCH


class Counter:
    """Places are in the view of the reading that found it."""

    def __init__(self, sign: End, reading: Reading) -> None:
        self.sign, self.xy, self.is_seen, self._floor = sign, sign.xy, True, reading.floor
        patch = self._patch(reading.picture, reading.view.to_picture, sign.xy)
        own = patch[np.hypot(*_OFFSETS.T) <= max(1 / SAMPLES_PER_PITCH, sign.width / reading.floor.pitch / 3)]
        self._colour = own[np.ptp(own, axis=1).argmax()]  # the most vivid, so as not to be a wall beside it
        tolerance = ALIKE * quantile(np.linalg.norm(patch - self._colour, axis=2), 0.5)
        from_grey = np.linalg.norm(self._colour - self._colour.mean())  # as a wall's blurred edge is
        self._tolerance = np.clip(from_grey * 0.9, tolerance / 2, tolerance)
        self._is_vivid = from_grey > tolerance / 3
        self._size, middle = next(iter(self._blobs(patch)), (0, sign.xy))
        self._offset, self.is_green = sign.xy - middle, colour_lead(sign.colour) > 0

    @property
    def has_moved(self) -> bool:
        return bool(distances(self.xy, self.sign.xy) > DRIVEN * self._floor.pitch)

    def follow(self, picture: Picture, pose: Pose) -> None:
        """It stays where it was, unless all of it is seen: a hand may hide a part."""
        blobs = self._blobs(self._patch(picture, pose.to_frame, pose.bent(self.xy[None])[0]))
        size, xy = next((each for each in blobs if each[0] > self._size / SAME_SIZE**2), (0, self.xy))
        xy, floor = xy + self._offset, self._floor
        # Only a vivid sign that was in sight is followed far: anything else may have its colour too.
        is_near = distances(xy, self.xy) < floor.pitch * (
            REACH if self.is_seen and self._is_vivid else DRIVEN
        )
        self.is_seen = bool(
            is_near
            and self._size / SAME_SIZE < size < self._size * SAME_SIZE
            and floor.depth_of(xy) > -DRIVEN
        )
        if self.is_seen and self._is_vivid:
            self.xy = xy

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
        is_alike &= (
            at_pixels(self._floor.room, self.xy + _OFFSETS * self._floor.pitch) > self._floor.corridor / 16
        )
        _, _, stats, middles = cv2.connectedComponentsWithStats(as_mask(is_alike))
        offsets = (middles[1:] - SIDE // 2) * self._floor.pitch / SAMPLES_PER_PITCH
        return [(stats[1 + n, -1], self.xy + offsets[n]) for n in np.hypot(*offsets.T).argsort()]


class Counters:
    """One for each sign of a reading that is an end, or is green and so may become the start."""

    def __init__(self, reading: Reading) -> None:
        self.has_rover = False  # once a green sign has been seen to move, on this sheet
        signs = {end.node: end for end in reading.found if end.width}
        greens = [end for end in reading.landmarks.possible if end.width and colour_lead(end.colour) > 0]
        signs = {end.node: end for end in greens[:MOST_PLACES]} | signs
        self.all = [Counter(end, reading) for end in signs.values()]

    def follow(self, picture: Picture, pose: Pose) -> None:
        for each in self.all:
            each.follow(picture, pose)
            self.has_rover |= each.is_green and each.has_moved

    def at_ends(self, ends: list[End]) -> list[Counter | End]:
        """What stands for each now. A sign that moves is the start, unless the signs say otherwise."""
        own = {each.sign.node: each for each in self.all}
        now = [own.get(end.node, end) if end.width else end for end in ends]
        has_moved = [isinstance(each, Counter) and each.has_moved for each in now]
        if has_moved == [False, True] and not says_which_starts(ends) and ends[0].kind != Kind.GIVEN:
            now.reverse()
        rovers = [each for each in self.all if each.is_green and each is not now[-1]]
        if self.has_rover and rovers and ends[0].kind != Kind.GIVEN:
            now[0] = max(rovers, key=lambda each: (each.has_moved, each.sign.kind == Kind.SIGN))
        return now
