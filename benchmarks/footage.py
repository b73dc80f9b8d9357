"""Scenes rendered to files, kept in the temporary folder so that each is filmed once."""

import hashlib
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from benchmarks.results import Settings
from simulation.clips import Clip
from simulation.stills import Still

ROOT = Path(__file__).parent.parent
JPEG_QUALITY = 82


@cache
def _scenery_version() -> str:
    makers = sorted([*ROOT.glob("simulation/*.py"), *ROOT.glob("livemaze/printing/*.py")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in makers)).hexdigest()[:8]


def folder(settings: Settings, name: str) -> Path:
    path = Path(tempfile.gettempdir(), "livemaze-benchmarks", f"{_scenery_version()}-{settings.seed}", name)
    path.mkdir(parents=True, exist_ok=True)
    return path


def photograph(settings: Settings, suite: str, still: Still) -> Path:
    file = folder(settings, suite) / f"{still.name}.jpg"
    if not file.exists():
        file.write_bytes(cv2.imencode(".jpg", still.shoot(), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1])
    return file


def film(settings: Settings, clip: Clip) -> Path:
    file = folder(settings, "clips") / f"{clip.name}-{clip.frames}.mp4"
    return file if file.exists() else clip.film(file.with_suffix(".part")).rename(file)


def frames_of(file: Path) -> Iterator[np.ndarray]:
    video = cv2.VideoCapture(str(file))
    while (frame := video.read()[1]) is not None:
        yield frame
