"""Write a network as ONNX, with its weights in half precision to halve the file."""

from __future__ import annotations

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn

from training.networks import Segmenter, SignReader


class _Finished(nn.Module):
    def __init__(self, network: Segmenter | SignReader) -> None:
        super().__init__()
        self.network = network

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.network.finish(self.network(x))


def export(network: Segmenter | SignReader, file: Path) -> None:
    free = {2: "height", 3: "width"} if isinstance(network, Segmenter) else {0: "count"}
    example = torch.zeros((1, 4, 64, 64) if isinstance(network, Segmenter) else (1, 1, 32, 64))
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Finished(network).eval(),
            (example,),
            whole := io.BytesIO(),  # type: ignore[arg-type]
            dynamo=False,
            input_names=["in"],
            dynamic_axes={"in": free},
        )
    model = onnx.load_from_string(whole.getvalue())
    for weights in model.graph.initializer:
        if len(weights.dims) > 1:
            name, values = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(values, f"{name}.half"))
            widening = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widening)
    onnx.save(model, file)
