"""The training loop."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import torch
from torch import nn

from training import segmenting, sign_reading
from training.export import export
from training.networks import Layer, Segmenter, SignReader
from training.optimiser import Orthogonalised
from training.pool import Pool

RATE = 0.004  # at first; it falls steadily to nothing
WARM_UP_STEPS = 200
FROZEN = 0.15  # the last share of the steps, which uses the statistics that the exported network will
LEAST_BATCH = 4  # fewer scenes have no statistics worth using
SECONDS_PER_SAVE = 60


class Job(NamedTuple):
    network: type[Segmenter] | type[SignReader]
    lessons: ModuleType
    steps: int


class Plan(NamedTuple):
    steps: int
    seed: int
    device: str
    scale: int
    workers: int


JOBS = {"segment": Job(Segmenter, segmenting, 40_000), "signs": Job(SignReader, sign_reading, 14_000)}


class Learner:
    def __init__(self, job: Job, device: str) -> None:
        self.network, self._lessons, self._is_on_gpu = job.network().to(device), job.lessons, device != "cpu"
        self._rate = torch.zeros((), device=device)
        kernels = [layer.kernel for layer in self.network.modules() if isinstance(layer, Layer)]
        others = [each for label, each in self.network.named_parameters() if not label.endswith("kernel")]
        self._optimisers = [
            Orthogonalised(kernels, self._rate),
            torch.optim.AdamW(others, self._rate, weight_decay=0.01, fused=True, capturable=self._is_on_gpu),
        ]
        self._recordings: dict[tuple[torch.Size, bool], Callable[..., torch.Tensor]] = {}

    def learn(self, batch: list[torch.Tensor], rate: float, is_frozen: bool) -> torch.Tensor:
        """One step. Gives its losses."""
        self._rate.fill_(rate)
        if self.network.training != (is_training := not is_frozen and len(batch[0]) >= LEAST_BATCH):
            self.network.train(is_training)
        if not self._is_on_gpu:
            return self._step(*batch)
        if (key := (batch[0].shape, is_training)) not in self._recordings:
            self._recordings[key] = _recorded(self._step, batch)
        return self._recordings[key](*batch)

    def _step(self, pictures: torch.Tensor, *labels: torch.Tensor) -> torch.Tensor:
        self.network.zero_grad()
        with torch.autocast("cuda", torch.bfloat16, enabled=self._is_on_gpu, cache_enabled=False):
            logits = self.network(pictures.to(torch.float32, memory_format=torch.channels_last))
        losses = self._lessons.losses(logits, *labels)
        losses.sum().backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1, foreach=True)
        for optimiser in self._optimisers:
            optimiser.step()
        return losses.detach()


def _recorded(step: Callable[..., torch.Tensor], example: list[torch.Tensor]) -> Callable[..., torch.Tensor]:
    """The step as a CUDA graph. So small a network would otherwise wait on Python."""
    inputs, stream, graph = (
        [each.contiguous() for each in example],
        torch.cuda.Stream(),
        torch.cuda.CUDAGraph(),
    )
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(2):  # it must have run before it is recorded
            step(*inputs)
    with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
        losses = step(*inputs)

    def replay(*batch: torch.Tensor) -> torch.Tensor:
        for place, each in zip(inputs, batch, strict=True):
            place.copy_(each)
        graph.replay()
        return losses

    return replay


def train(name: str, plan: Plan, folder: Path) -> None:
    lessons, checkpoint, done = JOBS[name].lessons, folder / f"{name}.pt", 0
    torch.manual_seed(plan.seed)
    learner = Learner(JOBS[name], plan.device)
    if checkpoint.exists():
        done, state = torch.load(checkpoint, plan.device)
        learner.network.load_state_dict(state)
    pool = Pool(lessons.draw, lessons.KINDS, done, plan.seed, plan.device, plan.scale, plan.workers)
    saved_at, saved_step, total = time.monotonic(), done, torch.zeros(())
    for step in range(done + 1, plan.steps + 1):
        progress = progress_at(step, plan)
        rate = RATE * min((step - done) / WARM_UP_STEPS, 1.002 - progress)
        batch = lessons.varied(pool.batch(step % lessons.KINDS))
        total = total + learner.learn(batch, rate, is_frozen=step > 1 and progress > 1 - FROZEN)
        if progress >= 1 or time.monotonic() > saved_at + SECONDS_PER_SAVE:
            print(step, (total / (step - saved_step)).cpu().numpy().round(4), flush=True)
            torch.save((step, learner.network.state_dict()), checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            saved_at, saved_step, total = time.monotonic(), step, torch.zeros(())
        if progress >= 1:
            break
    export(learner.network, folder / f"{name}.onnx")


def progress_at(step: int, plan: Plan) -> float:
    return step / plan.steps
