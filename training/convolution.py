"""A 3 x 3 convolution in bfloat16. On Arm, PyTorch has a fast forward pass for it, but not backward."""

from __future__ import annotations

from typing import Any

import torch
from torch.nn import functional


class HalfConvolution(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, pictures: torch.Tensor, kernel: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(pictures := pictures.bfloat16(), kernel := kernel.bfloat16())
        return _convolved(pictures, kernel)

    @staticmethod
    def backward(context: Any, *slopes: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        (pictures, kernel), slope = context.saved_tensors, slopes[0].bfloat16()
        channels, row = pictures.shape[1], pictures.shape[3] + 2
        # With padded rows laid end to end, each of the kernel's nine taps is one fixed offset.
        planes = functional.pad(pictures.transpose(0, 1).contiguous(), (1, 1, 1, 1)).reshape(channels, -1)
        count = planes.shape[1] - 2 * row - 2
        taps = planes.as_strided((3, 3, channels, count), (row, 1, planes.shape[1], 1)).reshape(-1, count)
        rows = functional.pad(slope.permute(0, 2, 3, 1), (0, 0, 0, 2, 0, 2)).flatten(0, 2)[:count]
        with torch.backends.mkldnn.flags(enabled=True, allow_tf32=None):
            of_kernel = (taps @ rows).reshape(3, 3, channels, -1).permute(3, 2, 0, 1).float()
        return _convolved(slope, kernel.flip(2, 3).transpose(0, 1)), of_kernel


def _convolved(pictures: torch.Tensor, kernel: torch.Tensor) -> torch.Tensor:
    pictures, kernel = (each.contiguous(memory_format=torch.channels_last) for each in (pictures, kernel))
    with torch.backends.mkldnn.flags(enabled=True, allow_tf32=None):
        return functional.conv2d(pictures, kernel, padding=1).float()
