"""The training loop."""

from __future__ import annotations

from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from training import segmenting, sign_reading
from training.export import export
from training.networks import Layer, Segmenter, SignReader
from training.optimiser import Orthogonalised
from training.pool import Pool

RATE = 0.004  # at first; it falls steadily to nothing
WARM_UP_STEPS = 200  # of each run, as a checkpoint holds no momentum
FROZEN = 0.15  # the last share of the steps, which uses the statistics that the exported network will
LEAST_BATCH = 4  # fewer scenes have no statistics worth using
STEPS_PER_SAVE = 250


class Job(NamedTuple):
    network: type[Segmenter] | type[SignReader]
    lessons: ModuleType
    steps: int


JOBS = {"segment": Job(Segmenter, segmenting, 45_000), "signs": Job(SignReader, sign_reading, 24_000)}


def train(name: str, steps: int, seed: int, folder: Path) -> None:
    torch.manual_seed(seed)
    network, lessons, checkpoint, done = JOBS[name].network(), JOBS[name].lessons, folder / f"{name}.pt", 0
    if checkpoint.exists():
        done, state = torch.load(checkpoint)
        network.load_state_dict(state)
    pool, optimisers, recent = Pool(lessons.draw, lessons.KINDS, seed, done), _optimisers(network), []
    for step in range(done + 1, steps + 1):
        pictures, *labels = lessons.varied(pool.batch(step % lessons.KINDS))
        network.train(step <= max(1, (1 - FROZEN) * steps) and len(pictures) >= LEAST_BATCH)
        losses = lessons.losses(
            network(pictures.to(torch.float32, memory_format=torch.channels_last)), *labels
        )
        network.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1, foreach=True)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = RATE * min((step - done) / WARM_UP_STEPS, 1.002 - step / steps)
            optimiser.step()
        recent.append(losses.detach().numpy())
        if step % STEPS_PER_SAVE == 0 or step == steps:
            print(step, np.mean(recent, axis=0).round(4), flush=True)
            recent.clear()
            torch.save((step, network.state_dict()), checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    export(network, folder / f"{name}.onnx")


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    kernels = [layer.kernel for layer in network.modules() if isinstance(layer, Layer)]
    others = [each for label, each in network.named_parameters() if not label.endswith("kernel")]
    return [Orthogonalised(kernels), torch.optim.AdamW(others, weight_decay=0.01, fused=True)]
