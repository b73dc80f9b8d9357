"""The segmenter's lessons: a batch for each step, and its loss."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np
import torch
from numpy.random import default_rng
from torch.nn import functional

from livemaze.vision.raster import as_mask, clearance, disc
from livemaze.vision.segment import PITCH_UNIT_PX, normalised
from simulation.labelled.scene import Scene, scene

# Scenes and their side. The large ones have a middle that is out of sight of any edge, as a large maze has.
BATCHES = ((8, 128), (2, 288), (8, 128), (5, 160), (8, 128), (1, 416), (4, 192))
USES = 6  # of each scene, turned and mirrored, since drawing one costs as much as learning from it
RECENT = 90  # batches' worth of scenes, from which the next is drawn
NEAR = (1.2, 3.5)  # pitches from a maze, between which all but `inside` stops being judged
BY_OUTLINE, BY_THING = 0.7, 0.3  # pitches
EMPHASIS = 3  # added to the weight of a small sign, cover or crossing
WALL_EDGE = 0.3  # the weight of a wall's very edge, which no route depends on
FAR_COVER = 0.04  # the weight of `covered` far from any maze, so that blank paper is no cover
READABLE_PITCH_PX = (6.5, 34)
WEIGHTS = {"inside": 0.7, "wall": 2.5, "covered": 2.5, "sign": 3, "line": 2.5, "crossing": 3, "pitch": 0.4}


@lru_cache(maxsize=(sum(count for count, _ in BATCHES) + 8) * RECENT)
def _example(seed: int, kind: int, number: int) -> tuple[Scene, np.ndarray]:
    made = scene(default_rng([seed, kind, number]), BATCHES[kind][1])
    return made, _attention(made).astype(np.float16)


def _attention(made: Scene) -> np.ndarray:
    """How much each pixel of each layer counts. Small things decide a route, so they count for more."""
    weights = np.zeros((len(WEIGHTS), *made.seen.shape), np.float32)
    inside, wall, covered, sign, line, crossing = (made.masks > 127).transpose(2, 0, 1)
    weights[0], weights[2], weights[-1] = 1, FAR_COVER * ~covered, inside
    if READABLE_PITCH_PX[0] < made.pitch < READABLE_PITCH_PX[1]:
        away, depth = clearance(inside) / made.pitch, clearance(~inside) / made.pitch
        near = made.seen * np.interp(away, NEAR, [1, 0]).astype(np.float32)
        by_outline = np.maximum(away, depth) < BY_OUTLINE
        by_thing = clearance(_small(sign, made.pitch) | crossing) < BY_THING * made.pitch
        by_cover = clearance(_small(covered, 2 * made.pitch)) < BY_THING * made.pitch
        is_edge = cv2.morphologyEx(as_mask(wall), cv2.MORPH_GRADIENT, disc(3)) > 0
        is_edge &= clearance(~wall) < cv2.dilate(
            clearance(~wall), disc(3)
        )  # the middle of a thin wall counts
        weights[0] += by_outline
        weights[1:-1] = near * ~covered * (1 + EMPHASIS * by_thing)
        weights[1] *= np.where(is_edge, WALL_EDGE, 1 + by_outline + line)
        weights[4] *= 1 + 2 * (clearance(line) < BY_THING * made.pitch)
        weights[2] = np.maximum(near * (1 + EMPHASIS * by_cover), FAR_COVER)
    elif made.pitch:
        weights[0], weights[1] = 0.6, 0.1 * (inside & ~covered)
    return weights * np.array(list(WEIGHTS.values()), np.float32)[:, None, None]


def _small(mask: np.ndarray, width_px: float) -> np.ndarray:
    """The parts that are narrower than this."""
    return mask & (clearance(clearance(~mask) > width_px / 2) > 0.8 * width_px)


def _truths(made: Scene) -> np.ndarray:
    pitch = np.full(made.seen.shape, np.log((made.pitch or 1) / PITCH_UNIT_PX), np.float32)
    return np.concatenate([made.masks.transpose(2, 0, 1) * np.float32(1 / 255), pitch[None]])


def batch(seed: int, step: int) -> list[torch.Tensor]:
    """Depends on the seed and the step alone, so that a resumed run goes on as an unbroken one would."""
    rng, kind = default_rng([seed, step]), step % len(BATCHES)
    count = BATCHES[kind][0]
    newest = count + step // len(BATCHES) * count // USES + min(step, 25 * count)
    examples = []
    for number in rng.integers(max(0, newest - RECENT * count), newest, count):
        made, weights = _example(seed, kind, int(number))
        colours = rng.permutation(3) if rng.random() < 0.3 else np.arange(3)
        picture = normalised(np.ascontiguousarray(made.image[..., colours]), made.seen)
        turns, mirror = int(rng.integers(4)), rng.choice([1, -1])
        examples.append(
            [np.rot90(each, turns, (1, 2))[..., ::mirror] for each in (picture, _truths(made), weights)]
        )
    pictures, *labels = (torch.from_numpy(np.stack(each)).float() for each in zip(*examples, strict=True))
    return [pictures, *(functional.pixel_unshuffle(each, 2) for each in labels)]


def losses(logits: torch.Tensor, truths: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """One for each layer."""
    logits = logits.contiguous()
    masks = functional.binary_cross_entropy_with_logits(logits[:, :-4], truths[:, :-4], reduction="none")
    pitch = functional.smooth_l1_loss(logits[:, -4:], truths[:, -4:], reduction="none", beta=0.1)
    return (torch.cat([masks, pitch], dim=1) * weights).mean(dim=(0, 2, 3)).view(-1, 4).mean(dim=1)
