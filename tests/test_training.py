"""A few steps of training make networks that OpenCV runs, and a second run goes on from the first."""

import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

pytest.importorskip("torch", reason="training is an extra")
ROOT = Path(__file__).parent.parent
SHAPES = {"segment": ((1, 4, 64, 96), (1, 7, 64, 96)), "signs": ((2, 1, 32, 64), (2, 6))}


def trained(folder, name, steps):
    command = [sys.executable, "-m", "training", folder, "--only", name, "--steps", str(steps)]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", SHAPES)
def test_training_writes_a_network_and_resumes(name, tmp_path):
    assert trained(tmp_path, name, 3).startswith("3 ")
    shutil.copy(tmp_path / f"{name}.onnx", tmp_path / "before.onnx")
    assert trained(tmp_path, name, 5).startswith("5 ")
    outputs = []
    for file in ("before.onnx", f"{name}.onnx"):
        network = cv2.dnn.readNetFromONNX(str(tmp_path / file))
        network.setInput(np.random.default_rng(0).normal(size=SHAPES[name][0]).astype(np.float32))
        outputs.append(network.forward())
    assert outputs[1].shape == SHAPES[name][1]
    assert np.isfinite(outputs[1]).all()
    assert not np.array_equal(*outputs)


def test_the_shipped_networks_fit_in_two_megabytes():
    assert 0 < sum(file.stat().st_size for file in ROOT.glob("livemaze/assets/*.onnx")) <= 2_000_000
