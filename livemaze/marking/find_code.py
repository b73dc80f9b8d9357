"""The code on a scan or photo of one of our own worksheets."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from livemaze.printing.code import Code
from livemaze.printing.worksheets import LEAST_PITCH, arrange
from livemaze.vision.raster import halve, to_grey

GLANCE_SIDE_PX = 900  # at least; a module is then two pixels wide
CODE_SHARE = 1 / 24  # of the picture's longer side: a little less than the code, on a page that fills it
PLACES_TRIED = 3
CROP_SIDES_PX = (400, 560, 300)  # OpenCV's decoder fails by chance, and then seldom at another size


def find_code(image: np.ndarray) -> Code | None:
    """OpenCV takes longer to search a whole page than the marking takes, so it is shown likely places."""
    detector = cv2.QRCodeDetectorAruco()
    for crop in _busiest_places(to_grey(image)):
        for side in CROP_SIDES_PX:
            scale = side / max(crop.shape)
            how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
            shown = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=how)
            text, corners, _ = detector.detectAndDecodeBytes(shown)
            code = Code.parse(text.decode("latin-1")) if text else None
            if code and arrange(code.design, len(code.seeds), code.paper).pitch >= LEAST_PITCH:
                return code
            if text or corners is None:
                break
    return None


def _busiest_places(grey: np.ndarray) -> Iterator[np.ndarray]:
    """Crops round the places where corners are densest."""
    halvings = max(0, int(np.log2(max(grey.shape) / GLANCE_SIDE_PX)))
    if min(grey.shape) * CODE_SHARE < 2**halvings:
        return
    small = halve(grey, halvings)
    side = max(2, round(CODE_SHARE * max(small.shape)))
    busy = cv2.blur(cv2.sqrt(cv2.cornerMinEigenVal(small, 3).clip(0)), (side, side))
    for _ in range(PLACES_TRIED):
        x, y = cv2.minMaxLoc(busy)[3]
        cv2.circle(busy, (x, y), 2 * side, 0, cv2.FILLED)
        left, top, right, bottom = (np.array([x, y, x, y]) + 2 * side * np.array([-1, -1, 1, 1])).clip(0)
        step = 2**halvings
        yield grey[top * step : bottom * step, left * step : right * step]
