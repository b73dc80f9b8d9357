"""The sign reader's lessons: its examples, and its loss."""

from __future__ import annotations

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from livemaze.vision.legend import crop_sign, frame_sign, ink_of
from simulation.labelled.legends import ARROW, SignScene, sign_scene

KINDS, LOT = 1, 64


def draw(rng: Generator, kind: int, stock: float) -> list[np.ndarray]:
    return [np.stack(each) for each in zip(*(_example(sign_scene(rng)) for _ in range(LOT)), strict=True)]


def _example(made: SignScene) -> tuple[np.ndarray, int, np.ndarray]:
    corners = frame_sign(made.outline)
    heading = made.heading - np.arctan2(*(corners[1] - corners[0])[::-1])
    return (
        ink_of(crop_sign(made.image, corners))[None],
        made.kind,
        np.array([np.cos(heading), np.sin(heading)], np.float32),
    )


def varied(batch: list[torch.Tensor]) -> list[torch.Tensor]:
    """Half of the time, upside down."""
    inks, kinds, headings = batch
    return batch if torch.rand(()) < 0.5 else [inks.flip(2, 3), kinds, -headings]


def losses(logits: torch.Tensor, kinds: torch.Tensor, headings: torch.Tensor) -> torch.Tensor:
    astray = ((logits[:, -2:] - headings).square().sum(dim=1) * (kinds == ARROW)).mean()
    return torch.stack([functional.cross_entropy(logits[:, :-2], kinds), 2 * astray])
