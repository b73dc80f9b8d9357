"""Routes drawn on the picture."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from livemaze.choices import Style
from livemaze.maze import Maze


def draw(frame: np.ndarray, mazes: Iterable[Maze], style: Style = "line") -> np.ndarray:
    """Draw each solved maze's route on a BGR or grey `frame`, in place, and return the frame."""
    for maze in mazes:
        if len(maze.route):
            width = max(1, round(0.3 * maze.corridor_width))
            points = (16 * maze.route).round().astype(np.int32)
            cv2.polylines(frame, [points], False, (255, 110, 20), width, cv2.LINE_AA, 4)
    return frame
