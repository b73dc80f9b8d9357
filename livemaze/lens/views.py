"""The distinct views of a board gathered so far, and what they still lack."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.lens.board import flat_corners

LEAST_CHANGE = 0.03  # of the picture's diagonal: a view is new once some corner has moved this far
ZONES = [
    ["top left", "top", "top right"],
    ["left", "middle", "right"],
    ["bottom left", "bottom", "bottom right"],
]
ZONE_EDGES = (0.22, 0.78)  # of each side: a lens bends most at the rim, so the board must get near it
AMPLE_VIEWS, AMPLE_TILT_DEGREES = 15, 35


class Views:
    def __init__(self, board: tuple[int, int], size_wh: tuple[int, int]) -> None:
        self.board, self.size_wh = board, size_wh
        self.corners: list[np.ndarray] = []
        self.covered = np.zeros((3, 3), bool)

    def add(self, corners: np.ndarray) -> bool:
        """Keep a view, unless it all but repeats an earlier one."""
        if any(self.alike(corners, earlier) for earlier in self.corners):
            return False
        self.corners.append(corners)
        columns, rows = np.digitize(corners / self.size_wh, ZONE_EDGES).T
        self.covered[rows, columns] = True
        return True

    def alike(self, corners: np.ndarray, others: np.ndarray) -> bool:
        ways = np.array([others, others[::-1]])  # a board is found from either end
        distance = np.linalg.norm(ways - corners, axis=2).max(axis=1).min()
        return bool(distance < LEAST_CHANGE * np.hypot(*self.size_wh))

    def bare_zones(self) -> list[str]:
        return np.array(ZONES)[~self.covered].tolist()

    def advice(self) -> str | None:
        """What to do with the board next; None once there is plenty."""
        if not self.corners:
            return f"Show the camera the whole {self.board[0]}x{self.board[1]} board, flat and still"
        if bare := self.bare_zones():
            return f"Hold the board at the {bare[0]} of the picture"
        if self._tilt_spread() < AMPLE_TILT_DEGREES:
            return "Tilt the board well to one side, then to the other"
        if len(self.corners) < AMPLE_VIEWS:
            return f"Keep moving and tilting it: {AMPLE_VIEWS - len(self.corners)} more"
        return None

    def _tilt_spread(self) -> float:
        """Judged through a typical webcam's lens, since the real one is not known yet."""
        (width, height), flat = self.size_wh, flat_corners(self.board)
        focal = 0.8 * max(self.size_wh)
        typical = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        poses = (
            cv2.solvePnP(flat, seen, typical, np.zeros(4), flags=cv2.SOLVEPNP_IPPE) for seen in self.corners
        )
        return tilt_spread_degrees([pose[1] for pose in poses])


def tilt_spread_degrees(rotation_vectors: list[np.ndarray]) -> float:
    """The greatest angle between the board's planes in any two views."""
    normals = np.array([cv2.Rodrigues(rotation)[0][:, 2] for rotation in rotation_vectors])
    return float(np.degrees(np.arccos(min(1.0, np.abs(normals @ normals.T).min()))))
