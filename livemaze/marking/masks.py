"""Small operations on masks that the steps of marking share."""

import cv2
import numpy as np


def dilated(image: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    return cv2.dilate(image, kernel)


def spans_of(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of each pixel's piece, and the diagonal of each piece's box; 0 for the background."""
    _, numbers, boxes, _ = cv2.connectedComponentsWithStats(mask)
    return numbers, np.append(0, np.hypot(boxes[1:, cv2.CC_STAT_WIDTH], boxes[1:, cv2.CC_STAT_HEIGHT]))
