"""Lens profiles on disk: JSON in the layout that `cv2.FileStorage` reads."""

from __future__ import annotations

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from livemaze.errors import InputError
from livemaze.lens.model import Lens
from livemaze.media.files import blaming

FORMAT_VERSION = 1


def read_lens(path: str | PathLike[str]) -> Lens:
    path = Path(path)
    with blaming(path, "the lens profile cannot be read"):
        stored = path.read_bytes()
    try:
        fields = json.loads(stored)
        version = fields["format_version"]
        if version == FORMAT_VERSION:
            return _lens(fields, str(path))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not a lens profile; make one with `livemaze calibrate`") from error
    raise InputError(f"{path}: a lens profile of format {version!r}; this livemaze reads {FORMAT_VERSION}")


def lens_json(lens: Lens, reprojection_error_px: float) -> str:
    fields = {
        "format_version": FORMAT_VERSION,
        "image_width": lens.size_wh[0],
        "image_height": lens.size_wh[1],
        "camera_matrix": _stored(lens.camera_matrix),
        "distortion_coefficients": _stored(lens.distortion_coefficients.reshape(1, -1)),
        "reprojection_error": round(reprojection_error_px, 4),
    }
    return json.dumps(fields, indent=2) + "\n"


def _stored(matrix: np.ndarray) -> dict[str, Any]:
    rows, cols = matrix.shape
    return {
        "type_id": "opencv-matrix",
        "rows": rows,
        "cols": cols,
        "dt": "d",
        "data": matrix.ravel().tolist(),
    }


def _lens(fields: dict[str, Any], name: str) -> Lens:
    width, height = int(fields["image_width"]), int(fields["image_height"])
    matrix = np.array(fields["camera_matrix"]["data"], float).reshape(3, 3)
    distortion = np.array(fields["distortion_coefficients"]["data"], float).reshape(5)
    lengths = [width, height, *matrix.diagonal(), *matrix[:2, 2]]
    if not np.isfinite([*lengths, *distortion]).all() or min(lengths) <= 0:
        raise ValueError("a size, focal length or centre that no camera has")
    return Lens((width, height), matrix, distortion, name)
