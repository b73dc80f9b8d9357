"""Ask the network what each pixel is."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextvars import ContextVar
from importlib.resources import files
from typing import NamedTuple

import cv2
import numpy as np

STRIDE_PX = 32  # the network takes sides that are multiples of this
PITCH_UNIT_PX = 12  # the network gives the logarithm of the pitch in these
_LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 40)  # the offset keeps noise in the dark small
LEAST_CONTRAST = 0.04  # in those logarithms, so that a blank picture's noise is not stretched
_networks = threading.local()  # a network holds its layers' buffers, so threads cannot share one
on_segment: ContextVar[Callable[[int], None]] = ContextVar("on_segment", default=lambda pixels: None)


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
    """(height, width, 4): colour without its cast and exposure, then 1. All are 0 where it is not seen."""
    levels, mask = cv2.LUT(image, _LOG_LEVELS), seen.view(np.uint8)
    mean, spread = cv2.meanStdDev(levels, mask=mask)
    gain = 1 / (spread.mean() + LEAST_CONTRAST)
    channels = cv2.transform(levels, np.c_[np.eye(4, 3) * gain, np.append(-gain * mean, 1)])
    return cv2.copyTo(channels, mask)


def segment(image: np.ndarray, seen: np.ndarray) -> Layers:
    """`seen` is false where the BGR image runs beyond the picture's edge."""
    height, width = seen.shape
    padded = cv2.copyMakeBorder(normalised(image, seen), 0, -height % STRIDE_PX, 0, -width % STRIDE_PX, 0)
    on_segment.get()(padded.shape[0] * padded.shape[1])
    maps = run_network("segment", cv2.dnn.blobFromImage(padded))[0, :, :height, :width]
    return Layers(*np.ascontiguousarray(maps))
