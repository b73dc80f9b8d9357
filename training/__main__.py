"""Train the networks, and write them as ONNX. Run again, it goes on from its last checkpoint."""

from __future__ import annotations

import argparse
from pathlib import Path

import cv2
import torch

from training.networks import Layer
from training.train import JOBS, Plan, train


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("folder", type=Path, help="for checkpoints and the finished NAME.onnx")
    parser.add_argument("--only", choices=JOBS, help="one of the networks")
    parser.add_argument("--steps", type=int, help="by default, a few hours' worth on two cores")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cpu", help="or cuda")
    parser.add_argument("--scale", type=int, default=1, help="the factor on the scenes in a step")
    parser.add_argument("--workers", type=int, default=1, help="processes that draw scenes")
    parser.add_argument("--bfloat16", action="store_true", help="much faster where the processor has it")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.backends.mkldnn.set_flags(False)  # its backward pass is three times slower on Arm
    torch.backends.cudnn.benchmark = True
    Layer.use_bfloat16 = args.bfloat16 and args.device == "cpu"
    for name in [args.only] if args.only else JOBS:
        plan = Plan(args.steps or JOBS[name].steps, args.seed, args.device, args.scale, args.workers)
        train(name, plan, args.folder)


if __name__ == "__main__":
    main()
