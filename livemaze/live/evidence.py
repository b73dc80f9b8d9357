"""What the frames so far say of each wall.

Each frame is compared with memory tile by tile. Only a tile that matches almost everywhere may correct the
rest, so blur, hands and pens add nothing, and a sheet on which few tiles match is another sheet.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.live.crop import Crop
from livemaze.live.pose import Pose
from livemaze.vision.plan import CLEAN, MAYBE_OPEN, SURELY_CLOSED, SURELY_OPEN
from livemaze.vision.probes import LANES, Probes, barred
from livemaze.vision.raster import as_dark_ink, distances, project, quantile, sample
from livemaze.vision.reading import Reading

LINKS_PER_FRAME = 280
MOST_TURNS = 10  # frames within which every link is looked at
LINKS_PER_TILE = 24
SAMPLED_PITCH_PX = 10  # the least, when the frame is halved for sampling
BESIDE = 0.4  # corridor widths from a wall at which there should be paper, at the least

FAMILIAR = 0.5  # the least correlation with memory of a tile on the same sheet
SAME_SHEET = 0.3  # the least share of the tiles in view that is familiar
CLEAR = 0.78  # the least correlation of a tile that may be learnt from
FLAT = 0.005  # the spread in darkness of a tile that shows nothing
MOST_SURPRISES = 2  # links in a tile; a pen stroke makes one or two, a pen lying there more
SURPRISE = 0.55  # a difference in darkness
PAPER_BRIGHTNESS = (0.75, 1.25)  # against the tile's mean
PAPER_WARMTH = 0.13  # red less blue, as a share of brightness; skin differs from paper by more

# The weight of one frame. A wall is soon drawn but seldom vanishes, and to open one is the worse error.
DARKENING, FADING = 0.3, 0.12


class _Sight(NamedTuple):
    """One frame's measures of some links."""

    darkness: np.ndarray  # as a share of the paper's brightness
    dimmer_side: np.ndarray  # the paper's brightness
    brighter_side: np.ndarray
    warmth: np.ndarray
    in_frame: np.ndarray


class WallMemory:
    def __init__(self, reading: Reading, crop: Crop, pose: Pose) -> None:
        plan, self._light_ink = reading.plan, reading.view.light_ink
        self.darkness = plan.darkness  # what is believed; replaced, never changed in place
        self._mean = np.nan_to_num(plan.darkness).clip(0, 1.2)
        self._sightings = np.ones(len(self._mean))
        self._pitch = plan.pitch
        centres, along, across = plan.probes
        half_links = distances(*plan.nodes[plan.links.T]) / 2
        self._beside = (np.maximum(half_links, BESIDE * plan.corridor) / np.hypot(*along.T).clip(0.1))[
            :, None
        ]
        if plan.lattice:
            self._beside[plan.doorways] = self._beside.max()
        self._points = np.stack([centres, centres + along, centres + across]).astype(float)

        self._terms = pose.terms(centres)

        self._turns = int(np.clip(np.ceil(len(centres) / LINKS_PER_FRAME), 1, MOST_TURNS))
        self._turn = 0
        self._tiles = _tiles(centres, max(4, len(centres) // self._turns // LINKS_PER_TILE))
        self._shuffled = np.random.default_rng(0).permutation(len(centres))
        self._suspects = np.empty(0, int)
        self._watched = np.isfinite(plan.darkness) & ~plan.narrow

        # Links that this cheap look gets wrong on the very frame that was read, as under a dot, are left be.
        everything = np.arange(len(centres))
        sight = self._look(everything, crop, pose)
        self._warmth = quantile(sight.warmth, 0.5)
        measured, _, on_paper = self._compare(everything, sight)
        is_wall = self._mean > SURELY_OPEN
        self._watched &= on_paper & np.where(
            is_wall, measured > 0.5 * self._mean, measured < self._mean + 0.3
        )

    def observe(self, crop: Crop, pose: Pose) -> bool:
        """Learns what it can from a frame. False if the frame shows another sheet."""
        self._turn = (self._turn + 1) % self._turns
        links = np.union1d(self._shuffled[self._turn :: self._turns], self._suspects)
        links = links[self._watched[links]]
        if not links.size:
            return True
        sight = self._look(links, crop, pose)
        measured, likeness, on_paper = self._compare(links, sight)
        tiles = self._tiles[links]
        if (likeness[tiles[sight.in_frame]] > FAMILIAR).sum() <= SAME_SHEET * sight.in_frame.sum():
            return False
        is_surprise = np.abs(measured - self._mean[links]) > SURPRISE
        upsets = np.bincount(tiles, is_surprise | ~on_paper, len(likeness))
        is_clear = (
            (likeness > CLEAR) & (upsets <= MOST_SURPRISES + 0.05 * np.bincount(tiles, None, len(likeness)))
        )[tiles] & on_paper
        self._learn(links[is_clear], measured[is_clear])
        return True

    def _look(self, links: np.ndarray, crop: Crop, pose: Pose) -> _Sight:
        points = self._points[:, links]
        shifts = self._terms[links] @ pose.bend
        centres, along, across = project(points + shifts, pose.to_frame)
        along, across = along - centres, across - centres
        beside = along * self._beside[links]
        sides = np.array([[centres + way * beside + lane * across for lane in (-1, 1)] for way in (-1, 1)])
        in_frame = np.asarray(((sides > 0) & (sides < crop.picture_size)).all(axis=(0, 1, 3)))

        scale = distances(*project(np.array([pose.middle, pose.middle + 0.707]), pose.to_frame))
        grey, from_frame = crop.shrunk(scale * self._pitch / SAMPLED_PITCH_PX)
        zoom, offset = from_frame[0, 0], from_frame[:2, 2]
        probes = Probes(centres * zoom + offset, along * zoom, across * zoom)
        lanes = as_dark_ink(sample(grey, probes.points()).reshape(-1, len(links)), self._light_ink)
        lanes = lanes.reshape(-1, len(LANES), len(links)).min(axis=0)
        # Of two points on each side the brighter is taken: a pencil line may cover the other.
        paper = as_dark_ink(sample(grey, sides * zoom + offset).reshape(4, -1), self._light_ink)
        paper = paper.reshape(2, 2, -1).max(axis=1) + np.float32(1)
        warmth = np.zeros(len(links), np.float32)
        if (colours := crop.colours(sides)) is not None:
            colours = colours.sum(axis=(0, 1), dtype=np.float32)
            warmth = (colours[:, 2] - colours[:, 0]) / (colours[:, 1] + 160)
        dimmer, brighter = paper.min(axis=0), paper.max(axis=0)
        return _Sight(barred(1 - lanes / dimmer), dimmer, brighter, warmth, in_frame)

    def _compare(self, links: np.ndarray, sight: _Sight) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each link's darkness on memory's scale, each tile's correlation, and the links on bare paper."""
        tiles, counted = self._tiles[links], sight.in_frame & self._watched[links]

        def mean(values: np.ndarray, which: np.ndarray = counted) -> np.ndarray:
            return np.bincount(tiles, values * which) / np.maximum(1, np.bincount(tiles, which))

        # The scale comes from which links are walls, not from their running means, or it would drift.
        is_wall, seen = self.darkness[links] > MAYBE_OPEN, sight.darkness
        of_paper, walled = mean(seen, counted & ~is_wall), mean(is_wall)
        contrast = np.maximum(mean(seen, counted & is_wall) - of_paper, 1e-3)
        spread = np.sqrt(np.maximum(mean(seen * seen) - mean(seen) ** 2, 0)) + FLAT
        likeness = contrast * np.sqrt(walled * (1 - walled)) / spread
        measured = (seen - of_paper[tiles]) / contrast[tiles]
        paper = mean(sight.brighter_side)[tiles]
        on_paper = (sight.dimmer_side > PAPER_BRIGHTNESS[0] * paper) & (
            sight.brighter_side < PAPER_BRIGHTNESS[1] * paper
        )
        return (
            measured,
            likeness,
            on_paper & sight.in_frame & (np.abs(sight.warmth - self._warmth) < PAPER_WARMTH),
        )

    def _learn(self, links: np.ndarray, measured: np.ndarray) -> None:
        self._sightings[links] += 1
        change = measured.clip(0, 1.2) - self._mean[links]
        self._mean[links] += change * np.maximum(
            1 / (1 + self._sightings[links]), np.where(change > 0, DARKENING, FADING)
        )
        believed, mean = self.darkness[links], self._mean[links]
        self._suspects = links[np.abs(measured - believed) > SURPRISE][:LINKS_PER_TILE]
        # A settled wall changes only when the evidence is well across, so the route does not flicker.
        closes = (believed < SURELY_CLOSED) & (mean > SURELY_CLOSED + 0.12)
        opens = (believed > SURELY_OPEN) & (
            mean < np.where(believed < SURELY_CLOSED, SURELY_OPEN - 0.07, CLEAN)
        )
        if (changed := closes | opens).any():
            self.darkness = self.darkness.copy()
            self.darkness[links[changed]] = np.where(closes, 1.0, 0.0)[changed]


def _tiles(points: np.ndarray, count: int) -> np.ndarray:
    """Splits points into about `count` compact groups of one size, whatever the maze's shape."""
    across = round(np.sqrt(count))
    columns = points[:, 0].argsort().argsort() * across // len(points)
    return np.lexsort((points[:, 1], columns)).argsort() * across**2 // len(points)
