"""The U-Net that segments a picture, and the small network that reads a sign."""

from __future__ import annotations

from itertools import pairwise

import torch
from torch import nn
from torch.nn import functional

from livemaze.vision.segment import PITCH_UNIT_PX, Layers
from training.convolution import HalfConvolution

WIDTHS = (16, 32, 48, 64, 64)  # channels at 1/2 to 1/32 of the picture's size
DEPTHS = (1, 1, 2, 3, 2)  # 3 x 3 layers on the way down


class Layer(nn.Module):
    """Convolution, normalisation and ReLU. One that keeps its input's shape adds to its input."""

    use_bfloat16 = False

    def __init__(self, before: int, after: int, size: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.shape, self.stride = (after, size, size, before), stride
        self.is_residual = before == after and size == 3
        # Kept as a matrix, which is what the optimiser works on.
        self.kernel = nn.Parameter(nn.init.kaiming_normal_(torch.empty(after, size * size * before)))
        self.norm = nn.BatchNorm2d(after)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        kernel, size = self.kernel.view(self.shape).permute(0, 3, 1, 2), self.shape[1]
        if self.use_bfloat16 and size == 3 and torch.is_grad_enabled():
            y = HalfConvolution.apply(x, kernel)
        else:
            y = functional.conv2d(x, kernel, stride=self.stride, padding=(size - 1) // 2)
        return functional.relu_(self.norm(y) + x if self.is_residual else self.norm(y))


class Segmenter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            nn.Sequential(
                Layer(before, after, 4 if before == 4 else 2, 2), *(Layer(after, after) for _ in range(depth))
            )
            for (before, after), depth in zip(pairwise((4, *WIDTHS)), DEPTHS, strict=True)
        )
        self.narrow = nn.ModuleList(Layer(before, after, 1) for before, after in pairwise(WIDTHS[::-1]))
        self.up = nn.ModuleList(Layer(width, width) for width in WIDTHS[-2::-1])
        self.head = nn.Conv2d(WIDTHS[0], 4 * len(Layers._fields), 1)
        nn.init.constant_(
            self.head.get_parameter("bias")[8:-4], -4
        )  # covers, signs, lines and crossings are rare
        # The finest layer has room for little but walls, so the rest are also read from the one below.
        self.coarse_head = nn.Sequential(Layer(WIDTHS[1], 48, 1), nn.Conv2d(48, len(Layers._fields), 1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Logits at half size, with four channels for the four pixels of each layer."""
        skips = []
        for stage in self.down:
            skips.append(x := stage(x))
        for narrow, up, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            below, x = x, up(skip + functional.interpolate(narrow(x), scale_factor=2))
        coarse = functional.interpolate(self.coarse_head(below), scale_factor=2, mode="bilinear")
        return (self.head(x).unflatten(1, (-1, 4)) + coarse[:, :, None]).flatten(1, 2)

    @staticmethod
    def finish(logits: torch.Tensor) -> torch.Tensor:
        halves = torch.cat([logits[:, :-4].sigmoid(), PITCH_UNIT_PX * logits[:, -4:].exp()], dim=1)
        return functional.pixel_shuffle(halves, 2)


class SignReader(nn.Module):
    """From a 32 x 64 crop: logits of the kinds of sign, then x and y of an arrow's heading."""

    def __init__(self, kinds: int = 4) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Layer(1, 16, 4, 2), Layer(16, 16), Layer(16, 32, 2, 2), Layer(32, 32), Layer(32, 48, 2, 2),
            Layer(48, 48), Layer(48, 64, 2, 2), nn.Flatten(), nn.Linear(64 * 2 * 4, 96), nn.ReLU(),
        )  # fmt: skip
        self.head = nn.Linear(96, kinds + 2)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.head(self.body(x))

    @staticmethod
    def finish(logits: torch.Tensor) -> torch.Tensor:
        return torch.cat([logits[:, :-2].softmax(dim=1), logits[:, -2:]], dim=1)
