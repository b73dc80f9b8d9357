"""Train a network on two cores, and write it as ONNX. Run again, it goes on from its last checkpoint."""

from __future__ import annotations

import argparse
import time
import warnings
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

from training.networks import Layer, Segmenter, SignReader
from training.optimiser import Orthogonalised

JOBS = {  # the network, the module with its lessons, and its steps
    "segment": (Segmenter, "segmenting", 87_000),
    "signs": (SignReader, "sign_reading", 14_000),
}
MATRIX_RATE, OTHER_RATE = 0.0045, 0.004  # at first; they fall steadily to nothing
WARM_UP_STEPS = 200
FROZEN = 0.15  # the last share of the steps, which uses the statistics that the exported network will
LEAST_BATCH = 4  # fewer scenes have no statistics worth using
STEPS_PER_SAVE = 500


def export(network: Segmenter | SignReader, example: torch.Tensor, file: Path) -> None:
    class Finished(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def forward(self, x: torch.Tensor) -> torch.Tensor:
            return network.finish(self.network(x))

    free = {2: "height", 3: "width"} if isinstance(network, Segmenter) else {0: "count"}
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Finished().eval(),
            (example[:1],),
            file,
            dynamo=False,
            input_names=["in"],
            dynamic_axes={"in": free},
        )


def train(name: str, steps: int, seed: int, folder: Path) -> None:
    torch.manual_seed(seed)
    network, lessons = JOBS[name][0](), import_module(f"training.{JOBS[name][1]}")
    kernels = [layer.kernel for layer in network.modules() if isinstance(layer, Layer)]
    others = [each for label, each in network.named_parameters() if not label.endswith("kernel")]
    optimisers = [
        Orthogonalised(kernels),
        torch.optim.AdamW(others, OTHER_RATE, weight_decay=0.01, fused=True),
    ]
    parts, checkpoint, done = [network, *optimisers], folder / f"{name}.pt", 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    recent = []
    numbers: Any = range(done + 1, steps + 1)
    batches = DataLoader(
        numbers, None, num_workers=1, collate_fn=partial(lessons.batch, seed), prefetch_factor=16
    )
    for step, (pictures, *labels) in zip(numbers, batches, strict=True):
        pace = min(step / WARM_UP_STEPS, 1.005 - step / steps)
        network.train(step <= max(1, (1 - FROZEN) * steps) and len(pictures) >= LEAST_BATCH)
        losses = lessons.losses(network(pictures.contiguous(memory_format=torch.channels_last)), *labels)
        network.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1, foreach=True)
        for optimiser, rate in zip(optimisers, (MATRIX_RATE, OTHER_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = pace * rate
            optimiser.step()
        recent.append(losses.detach().numpy())
        if step % STEPS_PER_SAVE == 0 or step == steps:
            print(step, np.mean(recent, axis=0).round(4), f"{time.process_time():.0f} s", flush=True)
            recent.clear()
            torch.save((step, [part.state_dict() for part in parts]), checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            export(network, pictures, folder / f"{name}.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("folder", type=Path, help="for checkpoints and the finished NAME.onnx")
    parser.add_argument("--only", choices=JOBS, help="one of the networks")
    parser.add_argument("--steps", type=int, help="by default, about as many as the shipped network took")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--bfloat16", action="store_true", help="much faster where the processor has it")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.backends.mkldnn.set_flags(False)  # its backward pass is three times slower on Arm
    Layer.use_bfloat16 = args.bfloat16
    for name in [args.only] if args.only else JOBS:
        train(name, args.steps or JOBS[name][2], args.seed, args.folder)


if __name__ == "__main__":
    main()
