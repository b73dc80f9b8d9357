"""Follow a sign that moves, such as a ball or a rover, between one reading and the next."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from livemaze.live.pose import Pose
from livemaze.solving.ends import SAYS, End
from livemaze.vision.landmarks import snap
from livemaze.vision.picture import Picture
from livemaze.vision.raster import as_mask, at_pixels, distances, fitted_warp, negative, outlines_of, quantile
from livemaze.vision.reading import Reading

# In pitches:
REACH = 1.2  # how far a sign may move from one frame to the next
CORE = 0.06  # the blur that leaves a sign's own colour, and takes away noise
SAMPLES_PER_PITCH = 10
ALIKE = 0.55  # how far a colour may be from the sign's, as a share of the floor's distance from it


def follow_signs(reading: Reading, picture: Picture, pose: Pose) -> tuple[Reading, bool]:
    """The reading with its ends where they now are, and whether all of them could be seen."""
    places = [_place_of(end, reading, picture, pose) for end in reading.found]
    ends = [
        end if xy is None or xy is end.xy else end._replace(xy=xy, node=snap(reading.plan, reading.floor, xy))
        for end, xy in zip(reading.found, places, strict=True)
    ]
    if any(end is not before for end, before in zip(ends, reading.found, strict=True)):
        reading = replace(reading, found=with_rover_first(ends, reading.floor.pitch))
    return reading, all(xy is not None for xy in places)


def with_rover_first(ends: list[End], pitch: float) -> list[End]:
    """Unless the signs say otherwise, the one that has rolled or driven away is the start."""
    if len(ends) < 2 or abs(ends[0].lead - ends[1].lead) > SAYS:
        return ends
    has_moved = [end.mark is not None and distances(end.xy, end.mark[0]) > pitch / 2 for end in ends]
    return ends[::-1] if has_moved == [False, True] else ends


def _place_of(end: End, reading: Reading, picture: Picture, pose: Pose) -> np.ndarray | None:
    if end.mark is None:
        return end.xy
    (first_xy, width), floor, step = end.mark, reading.floor, reading.floor.pitch / SAMPLES_PER_PITCH
    side = 2 * round(REACH * SAMPLES_PER_PITCH) + 1

    def patch(
        image: np.ndarray, to_image: np.ndarray, xy: np.ndarray, is_negative: bool = False
    ) -> np.ndarray:
        left, top = xy - step * (side // 2)
        flat = fitted_warp(image, to_image @ [[step, 0, left], [0, step, top], [0, 0, 1]], (side, side))
        blurred = cv2.GaussianBlur(
            (negative(flat) if is_negative else flat).astype(np.float32), (0, 0), CORE * SAMPLES_PER_PITCH
        )
        return blurred / (quantile(blurred, 0.6) + 1)

    then = patch(reading.view.image, np.eye(3), first_xy, reading.view.is_negative)
    now = patch(picture.whole, pose.to_frame, pose.bent(end.xy[None])[0])
    offsets = step * (np.indices((side, side)).T - side // 2)
    own = then[np.hypot(*offsets.T) <= max(step, width / 3)]
    colour = own[np.ptp(own, axis=1).argmax()]  # the most vivid, so as not to be a wall beside it
    contrast = quantile(np.linalg.norm(then - colour, axis=2), 0.5)
    is_alike = np.linalg.norm(now - colour, axis=2) < ALIKE * contrast
    is_alike &= at_pixels(floor.room, end.xy + offsets) > floor.corridor / 8
    blobs = [each for each in outlines_of(as_mask(is_alike)) if len(each) > 1]
    middles = [
        end.xy + step * (each.mean(axis=0) - side // 2)
        for each in blobs
        if step * np.ptp(each, axis=0).max() < 1.5 * width
    ]
    others = [each.xy for each in reading.signs if each.xy is not first_xy]
    middles = [xy for xy in middles if all(distances(xy, other) > width / 2 for other in others)]
    xy = min(middles, key=lambda each: float(distances(each, end.xy)), default=None)
    return end.xy if xy is not None and distances(xy, end.xy) < width / 3 else xy
