"""Follow a sign that moves, such as a ball or a rover, between one reading and the next."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from livemaze.live.pose import Pose
from livemaze.vision.ends import End, Kind
from livemaze.vision.landmarks import snap
from livemaze.vision.picture import Picture
from livemaze.vision.raster import distances, fitted_warp, sample
from livemaze.vision.reading import Reading

# In pitches:
REACH = 1.2  # how far a sign may move from one frame to the next
CORE = 0.12  # the blur that leaves a sign's own colour, and takes away noise
SAMPLES_PER_PITCH = 8
ALIKE = 0.4  # how far a colour may be from the sign's, as a share of the floor's distance from it


def follow_signs(reading: Reading, picture: Picture, pose: Pose) -> Reading:
    ends = [_followed(end, reading, picture, pose) if end.kind == Kind.SIGN else end for end in reading.found]
    is_still = all(end is before for end, before in zip(ends, reading.found, strict=True))
    return reading if is_still else replace(reading, found=ends)


def _followed(end: End, reading: Reading, picture: Picture, pose: Pose) -> End:
    sign = min(reading.signs, key=lambda each: float(distances(each.xy, end.xy)))
    floor, step = reading.floor, reading.floor.pitch / SAMPLES_PER_PITCH
    side = 2 * round(REACH * SAMPLES_PER_PITCH) + 1
    corner = pose.bent(end.xy[None])[0] - step * (side // 2)
    to_frame = pose.to_frame @ [[step, 0, corner[0]], [0, step, corner[1]], [0, 0, 1]]
    now = cv2.GaussianBlur(
        fitted_warp(picture.whole, to_frame, (side, side)), (0, 0), CORE * SAMPLES_PER_PITCH
    )
    colour = sample(reading.view.image, sign.xy[None])[0].astype(np.float32)
    unlikeness = np.linalg.norm(now - colour, axis=2)
    is_alike = unlikeness < ALIKE * np.median(unlikeness)
    points = end.xy + step * (np.argwhere(is_alike)[:, ::-1] - side // 2)
    points = points[sample(floor.room, points) > floor.corridor / 8]
    if not len(points) or len(points) * step**2 > 1.5 * sign.width**2:  # covered, by something like it or not
        return end
    xy = points.mean(axis=0)
    if distances(xy, end.xy) < sign.width / 3 or distances(points, xy).max() > sign.width:
        return end
    return end._replace(xy=xy, node=snap(reading.plan, floor, xy))
