"""Momentum whose every direction is scaled alike (the Muon method). It needs far fewer steps than Adam."""

from __future__ import annotations

import torch

MOMENTUM, WEIGHT_DECAY = 0.95, 0.03
UPDATE_SIZE = 0.2  # root mean square, about that of Adam's updates
DAMPING = 1e-4  # of the largest eigenvalue


class Orthogonalised(torch.optim.Optimizer):
    """PyTorch's own works in bfloat16, which on a processor takes longer than the rest of a step."""

    def __init__(self, matrices: list[torch.nn.Parameter]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        [group] = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            update = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM)
            update /= update.norm() + 1e-12
            values, vectors = torch.linalg.eigh(update @ update.T)
            update = (vectors * (values + DAMPING * values[-1] + 1e-12).rsqrt() @ vectors.T) @ update
            matrix *= 1 - group["lr"] * WEIGHT_DECAY
            matrix -= group["lr"] * UPDATE_SIZE * max(matrix.shape) ** 0.5 * update
