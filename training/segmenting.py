"""The segmenter's lessons: a batch for each step, and its loss."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np
import torch
from numpy.random import default_rng
from torch.nn import functional

from livemaze.vision.segment import MASKS, PITCH_UNIT_PX, normalised
from simulation.labelled.scene import Scene, scene

BATCHES = (
    (8, 128),
    (8, 128),
    (5, 160),
    (4, 192),
)  # scenes and side; on small ones alone, it leans on the edge
USES = 4  # of each scene, turned and mirrored, since drawing one costs as much as learning from it
RECENT = 1200  # scenes of each size, from which a batch is drawn
NEAR = 3.5  # pitches from a maze, beyond which only `inside` is judged
READABLE_PITCH_PX = (6.5, 34)
WEIGHTS = {"inside": 1, "wall": 2.5, "covered": 1.5, "sign": 4, "line": 1, "crossing": 3, "pitch": 0.15}


@lru_cache(maxsize=(len(BATCHES) + 1) * RECENT)
def _example(seed: int, kind: int, number: int) -> tuple[Scene, np.ndarray]:
    made = scene(default_rng([seed, kind, number]), BATCHES[kind][1])
    away = cv2.distanceTransform(np.uint8(made.masks[..., 0] < 128), cv2.DIST_L2, 3)
    return made, (away < NEAR * made.pitch) & made.seen


def _targets(made: Scene, near: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each layer should be, and how much each pixel of it counts. Both are (layers, height, width)."""
    truths, weights = np.zeros((2, len(WEIGHTS), *near.shape), np.float32)
    truths[:-1] = made.masks.transpose(2, 0, 1) * np.float32(1 / 255)
    weights[0] = 1
    if made.pitch:
        truths[-1], weights[-1] = np.log(made.pitch / PITCH_UNIT_PX), truths[0]
        is_readable = READABLE_PITCH_PX[0] < made.pitch < READABLE_PITCH_PX[1]
        covered = MASKS.index("covered")
        weights[1:-1] = (near & (truths[covered] < 0.5)) * np.float32(1 if is_readable else 0.15)
        weights[covered] = near * np.float32(is_readable)
    return truths, weights * np.float32(list(WEIGHTS.values()))[:, None, None]


def batch(seed: int, step: int) -> list[torch.Tensor]:
    """Depends on the seed and the step alone, so that a resumed run goes on as an unbroken one would."""
    rng, kind = default_rng([seed, step]), step % len(BATCHES)
    count = BATCHES[kind][0]
    newest = count + step // len(BATCHES) * count // USES + min(step, 200)
    examples = []
    for number in rng.integers(max(0, newest - RECENT), newest, count):
        made, near = _example(seed, kind, int(number))
        colours = rng.permutation(3) if rng.random() < 0.3 else np.arange(3)
        picture = normalised(np.ascontiguousarray(made.image[..., colours]), made.seen).transpose(2, 0, 1)
        turns, mirror = rng.integers(4), rng.choice([1, -1])
        examples.append(
            [np.rot90(each, turns, (1, 2))[..., ::mirror] for each in (picture, *_targets(made, near))]
        )
    pictures, *labels = (torch.from_numpy(np.stack(each)) for each in zip(*examples, strict=True))
    return [pictures, *(functional.pixel_unshuffle(each, 2) for each in labels)]


def losses(logits: torch.Tensor, truths: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """One for each layer."""
    logits = logits.contiguous()
    masks = functional.binary_cross_entropy_with_logits(logits[:, :-4], truths[:, :-4], reduction="none")
    pitch = functional.smooth_l1_loss(logits[:, -4:], truths[:, -4:], reduction="none", beta=0.1)
    return (torch.cat([masks, pitch], dim=1) * weights).mean(dim=(0, 2, 3)).view(-1, 4).mean(dim=1)
