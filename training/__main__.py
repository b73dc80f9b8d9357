"""Train the networks, and write them as ONNX. Run again, it goes on from its last checkpoint."""

from __future__ import annotations

import argparse
from pathlib import Path

import cv2
import torch

from training.networks import Layer
from training.train import JOBS, train


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("folder", type=Path, help="for checkpoints and the finished NAME.onnx")
    parser.add_argument("--only", choices=JOBS, help="one of the networks")
    parser.add_argument("--steps", type=int, help="by default, a few hours' worth on two cores")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--bfloat16", action="store_true", help="much faster where the processor has it")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.backends.mkldnn.set_flags(False)  # its backward pass is three times slower on Arm
    Layer.use_bfloat16 = args.bfloat16
    for name in [args.only] if args.only else JOBS:
        train(name, args.steps or JOBS[name].steps, args.seed, args.folder)


if __name__ == "__main__":
    main()
