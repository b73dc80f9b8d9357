"""Find a chessboard's inner corners in a picture."""

from __future__ import annotations

import cv2
import numpy as np

SEARCH_SIDE = 960  # pixels; the search is slow, so a larger picture is used only to refine its result
SEARCH_FLAGS = cv2.CALIB_CB_LARGER | cv2.CALIB_CB_NORMALIZE_IMAGE
REFINING_REACH = 0.3  # of the smallest square's side
REFINING_STOP = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 30, 0.01)  # steps, pixels


def find_board(image: np.ndarray, board: tuple[int, int]) -> np.ndarray | None:
    """All the inner corners of a board that has (across, down) of them, as (n, 2) x, y, row by row."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    small_wh = np.ceil(np.multiply(grey.shape[::-1], min(1, SEARCH_SIDE / max(grey.shape))))
    small = cv2.resize(grey, small_wh.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    found, corners, kinds = cv2.findChessboardCornersSBWithMeta(small, board, SEARCH_FLAGS)
    if not found or sorted(kinds.shape) != sorted(board):
        return None  # part of a larger board would be a different part in each view
    rows = (corners.reshape(*kinds.shape, 2) + 0.5) * grey.shape[::-1] / small_wh - 0.5
    rows = rows if kinds.shape[1] == board[0] else np.rot90(rows)
    square = min(np.linalg.norm(np.diff(rows, axis=axis), axis=2).min() for axis in (0, 1))
    reach = max(2, round(REFINING_REACH * square))
    rough = rows.reshape(-1, 1, 2).astype(np.float32)
    return cv2.cornerSubPix(grey, rough, (reach, reach), (-1, -1), REFINING_STOP).reshape(-1, 2)


def flat_corners(board: tuple[int, int]) -> np.ndarray:
    """The same corners on the board itself, as (n, 3), in squares."""
    return np.array([(x, y, 0) for y, x in np.ndindex(board[::-1])], np.float32)
