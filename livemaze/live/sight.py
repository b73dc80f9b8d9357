"""A cheap look at some of a plan's links, sampled straight from a frame."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.live.crop import Crop
from livemaze.live.pose import Pose
from livemaze.vision.probes import LANES, Probes, barred
from livemaze.vision.raster import as_dark_ink, distances, project, sample
from livemaze.vision.reading import Reading

SAMPLED_PITCH_PX = 10  # the least, when the frame is halved for sampling
BESIDE = 0.4  # corridor widths from a link's middle at which there should be paper, at the least
DIM_LEVELS = 40  # added to the brightness that warmth is a share of, so that noise in the dark is no colour


class Sight(NamedTuple):
    """For each link."""

    darkness: np.ndarray  # as a share of the paper's brightness
    dimmer_side: np.ndarray  # the paper's brightness
    brighter_side: np.ndarray
    warmth: np.ndarray  # red less blue, as a share of brightness
    in_frame: np.ndarray


class Eye:
    def __init__(self, reading: Reading, pose: Pose) -> None:
        plan = reading.plan
        centres, along, across = plan.probes
        self._pitch, self._light_ink = plan.pitch, reading.view.light_ink
        self._points = np.stack([centres, centres + along, centres + across]).astype(float)
        self._terms = pose.terms(centres)
        half_links = distances(plan.nodes[plan.links[:, 0]], plan.nodes[plan.links[:, 1]]) / 2
        # In lane lengths. On a lattice it is the same for all, doorways too, which are half as long.
        self._to_side = np.maximum(half_links, BESIDE * plan.corridor) / np.hypot(*along.T).clip(0.1)
        if plan.lattice:
            self._to_side[plan.doorways] = self._to_side.max()

    def look(self, links: np.ndarray, crop: Crop, pose: Pose) -> Sight:
        centres, along, across = project(
            self._points[:, links] + self._terms[links] @ pose.bend, pose.to_frame
        )
        along, across = along - centres, across - centres
        to_side = along * self._to_side[links, None]
        sides = np.array([[centres + way * to_side + lane * across for lane in (-1, 1)] for way in (-1, 1)])
        in_frame = np.asarray(((sides > 0) & (sides < crop.picture_size)).all(axis=(0, 1, 3)))

        grey, from_frame = crop.shrunk(pose.scale * self._pitch / SAMPLED_PITCH_PX)
        zoom, offset = from_frame[0, 0], from_frame[:2, 2]

        def greys(points: np.ndarray) -> np.ndarray:
            return as_dark_ink(sample(grey, points).reshape(-1, len(links)), self._light_ink)

        probes = Probes(centres * zoom + offset, along * zoom, across * zoom)
        lanes = greys(probes.points()).reshape(-1, len(LANES), len(links)).min(axis=0)
        # Of two points on each side the brighter is taken: a pencil line may cover the other.
        paper = greys(sides * zoom + offset).reshape(2, 2, -1).max(axis=1) + np.float32(1)
        warmth = np.zeros(len(links), np.float32)
        if (colours := crop.colours(sides)) is not None:
            blue, green, red = colours.sum(axis=(0, 1), dtype=np.float32).T
            warmth = (red - blue) / (green + 4 * DIM_LEVELS)
        dimmer, brighter = paper.min(axis=0), paper.max(axis=0)
        return Sight(barred(1 - lanes / dimmer), dimmer, brighter, warmth, in_frame)
