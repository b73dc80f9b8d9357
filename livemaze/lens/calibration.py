"""Fit a lens to views of a board, and refuse a fit that cannot be trusted."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.errors import InputError
from livemaze.lens.board import flat_corners
from livemaze.lens.model import Lens
from livemaze.lens.views import Views, tilt_spread_degrees

FEWEST_VIEWS, MOST_VIEWS = 5, 40  # more add time, and no accuracy
LEAST_TILT_DEGREES = 15  # between two views; parallel boards cannot tell focal length from distance
MOST_FOCAL_DOUBT = 0.03  # standard deviation, as a share of the focal length
MOST_ERROR = 0.002  # of the picture's diagonal: 3 pixels at 720p
K3_MUST_LEAVE = 0.9  # of the error without it; a k3 that is not needed runs wild where no board was seen


class Fit(NamedTuple):
    lens: Lens
    error_px: float  # root mean square reprojection error
    view_count: int
    focal_doubt: float
    tilt_degrees: float


def fit_lens(views: Views) -> Fit:
    count = len(views.corners)
    if count < FEWEST_VIEWS:
        raise InputError(
            f"too few different views of the board: {count}, and {FEWEST_VIEWS} are needed; "
            "move and tilt it between pictures"
        )
    plain, wide = _fit(views, cv2.CALIB_FIX_K3), _fit(views, 0)
    fit = wide if wide.error_px < K3_MUST_LEAVE * plain.error_px else plain
    if not (fit.tilt_degrees >= LEAST_TILT_DEGREES and fit.focal_doubt <= MOST_FOCAL_DOUBT):
        raise InputError(
            "the views are too similar; hold the board close, and tilt it well in each direction"
        )
    if fit.error_px > MOST_ERROR * np.hypot(*views.size_wh):
        raise InputError(
            f"no one lens explains these views (reprojection error {fit.error_px:.1f} px); "
            "keep the board flat, and use one camera at one zoom"
        )
    return fit


def _fit(views: Views, flags: int) -> Fit:
    chosen = np.linspace(0, len(views.corners) - 1, min(len(views.corners), MOST_VIEWS)).round().astype(int)
    seen, flat = [views.corners[i] for i in chosen], [flat_corners(views.board)] * len(chosen)
    error, matrix, distortion, rotations, _, doubts, *_ = cv2.calibrateCameraExtended(
        flat, seen, views.size_wh, np.eye(3), np.zeros(5), flags=flags
    )
    lens = Lens(views.size_wh, matrix, distortion.ravel())
    return Fit(lens, error, len(seen), doubts.flat[0] / matrix[0, 0], tilt_spread_degrees(list(rotations)))
