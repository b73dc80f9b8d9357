"""What the frames so far say of each wall.

Each frame is compared with memory tile by tile. Only a tile that matches almost everywhere may correct the
rest, so blur, hands and pens add nothing, and a sheet on which few tiles match is another sheet.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.live.crop import Crop
from livemaze.live.pose import Pose
from livemaze.live.sight import Eye, Sight
from livemaze.vision.plan import CLEAN, MAYBE_OPEN, SURELY_CLOSED, SURELY_OPEN
from livemaze.vision.raster import quantile
from livemaze.vision.reading import Reading

LINKS_PER_FRAME = 280
MOST_TURNS = 10  # frames within which every link is looked at
LINKS_PER_TILE = 24

FAMILIAR = 0.5  # the least correlation with memory of a tile on the same sheet
SAME_SHEET = 0.3  # the least share of the links in view that lies in familiar tiles
CLEAR = 0.78  # the least correlation of a tile that may be learnt from
FLAT = 0.005  # the spread in darkness of a tile that shows nothing
MOST_UPSETS = 3  # links in a tile; a pen stroke upsets one or two, a pen lying there more
PAPER_BRIGHTNESS = (0.75, 1.25)  # against the tile's mean
PAPER_WARMTH = 0.13  # skin differs from paper by more

# In darkness, as a share of a typical wall's:
SURPRISE = 0.55  # a difference from memory that upsets a tile
SUSPICIOUS = 0.4  # one that has a link looked at again in the next frame
MISREAD = 0.3  # one between the reader and this cheaper look, past which an opening cannot be watched
DARKEST = 1.2
SETTLING = 0.05  # how far past the bounds of doubt the evidence must be, so that no route flickers
# The weight of one frame. A wall is soon drawn but seldom vanishes, and to open one is the worse error.
DARKENING, FADING = 0.3, 0.12


class _Comparison(NamedTuple):
    darkness: np.ndarray  # of each link, on memory's scale
    likeness: np.ndarray  # of each link's tile with memory, a correlation
    on_paper: np.ndarray  # nothing lies on the link or beside it


class WallMemory:
    def __init__(self, reading: Reading, crop: Crop, pose: Pose) -> None:
        plan, count = reading.plan, len(reading.plan.links)
        self.darkness = plan.darkness  # what is believed; replaced, never changed in place
        self._mean = np.nan_to_num(plan.darkness).clip(0, DARKEST)
        self._sightings = np.ones(count)
        self._eye = Eye(reading, pose)
        turns = int(np.clip(np.ceil(count / LINKS_PER_FRAME), 1, MOST_TURNS))
        shuffled = np.random.default_rng(0).permutation(count)
        self._turns = [shuffled[turn::turns] for turn in range(turns)]
        self._tiles = _tiles(plan.probes.centres, max(4, count // turns // LINKS_PER_TILE))
        self._suspects = np.empty(0, int)

        # Links that the cheap look gets wrong on the very frame that was read, as under a dot, are left be.
        self._watched = np.isfinite(plan.darkness) & ~(plan.narrow & bool(plan.lattice))
        sight = self._eye.look(np.arange(count), crop, pose)
        self._warmth = quantile(sight.warmth, 0.5)
        seen, _, on_paper = self._compare(np.arange(count), sight)
        agrees = np.where(self._mean > SURELY_OPEN, seen > self._mean / 2, seen < self._mean + MISREAD)
        self._watched &= on_paper & agrees

    def observe(self, crop: Crop, pose: Pose) -> bool:
        """Learns what it can from a frame. False if the frame shows another sheet."""
        self._turns.append(self._turns.pop(0))
        links = np.union1d(self._turns[0], self._suspects)
        links = links[self._watched[links]]
        if not links.size:
            return True
        sight = self._eye.look(links, crop, pose)
        seen, likeness, on_paper = self._compare(links, sight)
        if np.count_nonzero(likeness[sight.in_frame] > FAMILIAR) <= SAME_SHEET * sight.in_frame.sum():
            return False
        tiles, is_upset = self._tiles[links], (np.abs(seen - self._mean[links]) > SURPRISE) | ~on_paper
        most_upsets = np.maximum(MOST_UPSETS, MOST_UPSETS * np.bincount(tiles) / LINKS_PER_TILE)
        is_clear = on_paper & (likeness > CLEAR) & (np.bincount(tiles, is_upset) <= most_upsets)[tiles]
        self._learn(links[is_clear], seen[is_clear])
        return True

    def _compare(self, links: np.ndarray, sight: Sight) -> _Comparison:
        tiles, counted = self._tiles[links], sight.in_frame & self._watched[links]

        def mean(values: np.ndarray, which: np.ndarray = counted) -> np.ndarray:
            return np.bincount(tiles, values * which) / np.maximum(1, np.bincount(tiles, which))

        # The scale comes from which links are walls, not from their running means, or it would drift.
        is_wall, seen = self.darkness[links] > MAYBE_OPEN, sight.darkness
        of_paper, walled = mean(seen, counted & ~is_wall), mean(is_wall)
        contrast = np.maximum(mean(seen, counted & is_wall) - of_paper, 1e-3)
        spread = np.sqrt(np.maximum(mean(seen * seen) - mean(seen) ** 2, 0)) + FLAT
        likeness = contrast * np.sqrt(walled * (1 - walled)) / spread
        dimmest, brightest = np.multiply.outer(PAPER_BRIGHTNESS, mean(sight.brighter_side)[tiles])
        on_paper = sight.in_frame & (sight.dimmer_side > dimmest) & (sight.brighter_side < brightest)
        on_paper &= np.abs(sight.warmth - self._warmth) < PAPER_WARMTH
        return _Comparison((seen - of_paper[tiles]) / contrast[tiles], likeness[tiles], on_paper)

    def _learn(self, links: np.ndarray, seen: np.ndarray) -> None:
        self._sightings[links] += 1
        change = seen.clip(0, DARKEST) - self._mean[links]
        weight = np.maximum(1 / (1 + self._sightings[links]), np.where(change > 0, DARKENING, FADING))
        self._mean[links] += weight * change
        believed, mean = self.darkness[links], self._mean[links]
        self._suspects = links[np.abs(seen.clip(0, 1) - believed.clip(0, 1)) > SUSPICIOUS][:LINKS_PER_TILE]
        was_wall = believed >= SURELY_CLOSED
        closes = ~was_wall & (mean > SURELY_CLOSED + SETTLING)
        opens = (believed > SURELY_OPEN) & (mean < np.where(was_wall, CLEAN, SURELY_OPEN - SETTLING))
        if (changed := closes | opens).any():
            self.darkness = self.darkness.copy()
            self.darkness[links[changed]] = closes[changed]


def _tiles(points: np.ndarray, count: int) -> np.ndarray:
    """Splits points into about `count` compact groups of one size, whatever the maze's shape."""
    across = round(np.sqrt(count))
    columns = points[:, 0].argsort().argsort() * across // len(points)
    return np.lexsort((points[:, 1], columns)).argsort() * across**2 // len(points)
