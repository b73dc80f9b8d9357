"""Ask the network what each pixel is."""

from __future__ import annotations

import threading
from importlib.resources import files
from typing import NamedTuple

import cv2
import numpy as np

STRIDE_PX = 32  # the network takes sides that are multiples of this
PITCH_UNIT_PX = 12  # the network gives the logarithm of the pitch in these
LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 40)  # the offset keeps noise in the dark small
LEAST_CONTRAST = 0.04  # in those logarithms, so that a blank picture's noise is not stretched
MOST_DEVIATIONS = 7  # as in training; beyond them, a bright dot would drown the hairlines beside it
_networks = threading.local()  # a network holds its layers' buffers, so threads cannot share one


class Layers(NamedTuple):
    """Probabilities for each pixel. All but `inside` take it for granted that a maze is near."""

    inside: np.ndarray  # within a maze's outer wall, that wall included
    wall: np.ndarray
    covered: np.ndarray
    sign: np.ndarray
    line: np.ndarray  # drawn along the corridors
    crossing: np.ndarray  # a corridor passes underneath
    pitch: np.ndarray  # no probability: pixels from wall to wall


MASKS = Layers._fields[:-1]


def run_network(name: str, batch: np.ndarray) -> np.ndarray:
    if not hasattr(_networks, name):
        model = files("livemaze").joinpath("assets", f"{name}.onnx").read_bytes()
        setattr(_networks, name, cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8)))
    network = getattr(_networks, name)
    network.setInput(batch)
    return network.forward()


def normalised(image: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """(4, height, width): colour without its cast and exposure, then 1. All are 0 where it is not seen."""
    some = np.s_[::3, ::3]
    mean, spread = cv2.meanStdDev(cv2.LUT(image[some], LOG_LEVELS), mask=seen[some].view(np.uint8))
    deviations = (LOG_LEVELS - mean) / (spread.mean() + LEAST_CONTRAST)
    tables = deviations.clip(-MOST_DEVIATIONS, MOST_DEVIATIONS).astype(np.float32)
    planes = np.ones((4, *seen.shape), np.float32)
    for plane, channel, table in zip(planes, cv2.split(image), tables, strict=False):
        cv2.LUT(channel, table, plane)
    return planes if seen.all() else planes * seen


def segment(image: np.ndarray, seen: np.ndarray) -> Layers:
    """`seen` is false where the BGR image runs beyond the picture's edge."""
    (height, width), planes = seen.shape, normalised(image, seen)
    if height % STRIDE_PX or width % STRIDE_PX:
        planes = np.pad(planes, ((0, 0), (0, -height % STRIDE_PX), (0, -width % STRIDE_PX)))
    return Layers(*np.ascontiguousarray(run_network("segment", planes[None])[0, :, :height, :width]))
