"""Snapshots from the window, numbered so that none replaces another."""

from contextlib import suppress
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from livemaze.media.files import blaming


def save_snapshot(picture: np.ndarray) -> Path:
    """Save a PNG in the current folder, under the first name that is free."""
    path = _claim_name()
    with blaming(path, "cannot be written"):
        try:
            path.write_bytes(cv2.imencode(".png", picture)[1].data)
        except BaseException:
            path.unlink()
            raise
    return path


def _claim_name() -> Path:
    """Create the file, empty, so that a second window in the same folder cannot take it too."""
    numbers = count(1)
    while True:
        path = Path(f"livemaze-{next(numbers):03}.png")
        with blaming(path, "cannot be written"), suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
