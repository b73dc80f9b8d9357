"""The sign reader's lessons: a batch for each step, and its loss."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
import torch
from numpy.random import default_rng
from torch.nn import functional

from livemaze.vision.legend import crop_sign, frame_sign, ink_of
from simulation.labelled.legends import ARROW, sign_scene

BATCH, USES, RECENT = 64, 5, 40_000


@lru_cache(maxsize=2 * RECENT)
def _example(seed: int, number: int) -> tuple[np.ndarray, int, np.ndarray]:
    made = sign_scene(default_rng([seed, number]))
    corners = frame_sign(made.outline)
    heading = made.heading - np.arctan2(*(corners[1] - corners[0])[::-1])
    return (
        ink_of(crop_sign(made.image, corners)),
        made.kind,
        np.array([np.cos(heading), np.sin(heading)], np.float32),
    )


def batch(seed: int, step: int) -> list[torch.Tensor]:
    rng, newest = default_rng([seed, step]), BATCH * (1 + step // USES)
    examples = []
    for number in rng.integers(max(0, newest - RECENT), newest, BATCH):
        (ink, kind, heading), way = _example(seed, int(number)), 1 if rng.random() < 0.5 else -1
        examples.append((ink[None, ::way, ::way], kind, way * heading))
    return [torch.from_numpy(np.stack(each)) for each in zip(*examples, strict=True)]


def losses(logits: torch.Tensor, kinds: torch.Tensor, headings: torch.Tensor) -> torch.Tensor:
    astray = ((logits[:, -2:] - headings).square().sum(dim=1) * (kinds == ARROW)).mean()
    return torch.stack([functional.cross_entropy(logits[:, :-2], kinds), 2 * astray])
