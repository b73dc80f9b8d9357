"""Momentum whose every direction is scaled alike (the Muon method). It needs far fewer steps than Adam."""

from __future__ import annotations

from itertools import groupby

import torch

MOMENTUM, WEIGHT_DECAY = 0.95, 0.03
UPDATE_SIZE = 0.2  # root mean square, about that of Adam's updates
ROUNDS, POLYNOMIAL = 5, (3.4445, -4.775, 2.0315)  # Newton-Schulz, with Keller Jordan's coefficients


class Orthogonalised(torch.optim.Optimizer):
    """PyTorch's own works in bfloat16, which on a processor takes longer than the rest of a step."""

    def __init__(self, matrices: list[torch.nn.Parameter]) -> None:
        super().__init__(sorted(matrices, key=len), {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        [group] = self.param_groups
        kept = 1 - group["lr"] * WEIGHT_DECAY
        for _, alike in groupby(group["params"], key=len):
            matrices = list(alike)
            updates = list(map(self._update, matrices))
            whitenings = group["lr"] * _inverse_roots(torch.stack([each @ each.T for each in updates]))
            for matrix, update, whitening in zip(matrices, updates, whitenings, strict=True):
                matrix.mul_(kept).addmm_(whitening, update, alpha=-UPDATE_SIZE * max(matrix.shape) ** 0.5)

    def _update(self, matrix: torch.Tensor) -> torch.Tensor:
        if "momentum" not in (state := self.state[matrix]):
            state["momentum"] = torch.zeros_like(matrix)
        assert matrix.grad is not None
        return matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM)


def _inverse_roots(grams: torch.Tensor) -> torch.Tensor:
    """Roughly the power -1/2 of each matrix, with its small eigenvalues damped."""
    traces = grams.diagonal(dim1=1, dim2=2).sum(dim=1)[:, None, None] + 1e-20
    (a, b, c), identity = POLYNOMIAL, torch.eye(grams.shape[1])
    grams, roots = grams / traces, identity * traces.rsqrt()
    for _ in range(ROUNDS):
        factor = torch.baddbmm(grams, grams, grams, beta=b, alpha=c).add_(identity, alpha=a)
        grams, roots = factor @ grams @ factor, factor @ roots
    return roots
