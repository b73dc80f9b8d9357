"""A region, perspective-warped upright, at a pitch that suits the network."""

from __future__ import annotations

from typing import Literal, NamedTuple

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, area, distances, project, quantile, resampled
from livemaze.vision.locate import Region
from livemaze.vision.picture import Picture
from livemaze.vision.raster import as_mask, filled, fitted_warp, negative, odd_size, square, to_grey
from livemaze.vision.segment import STRIDE_PX, Layers, segment

# Cells across, and the factor on the pitch: few are shown larger, to keep their hairlines.
ZOOMS = ((7.5, 10, 14), (1.8, 1.4, 1))
PITCH_RANGE_PX = (8, 28)  # that the network can read
MOST_PIXELS = 2e6  # of a view; the network needs about 500 bytes for each
MARGIN, MARGIN_SHARE = 2.0, 0.07  # round the maze, for its signs: in pitches, and of its side
CROPPED = 0.3  # the share of a maze's outline that lies along the picture's edge
FLOOR_QUANTILE = 0.62  # of its greys: the floor is the light part, unless most is dark
GROWTH = 1.5  # of its radius, by which a view is widened where the maze runs off it
LIGHTING = 4  # pitches, over which the light is taken to be even
BOXY = 0.82  # the least share of the box round it that an outline fills; a circle has less
FOUR_SIDED = 0.86  # the least share of its quadrilateral that a hull fills
STRAIGHT = 0.025  # of a side's length: how far the outline may stray from it
SKEWED = 0.75  # the greatest cosine of a corner
FORESHORTENED = 0.4  # the least length of a side, as a share of the opposite one


class Viewpoint(NamedTuple):
    """One way to look at a maze. The reader makes other mistakes from each."""

    pitch_px: float
    turns: int = 0  # quarters
    is_mirrored: bool = False
    tone: Literal["plain", "even", "grey", "negative"] = "plain"
    may_be_grid: bool = True


VIEWPOINTS = (
    Viewpoint(12),
    Viewpoint(13, 1, True, "even"),  # with the lighting divided out
    Viewpoint(17, 2, may_be_grid=False),  # for corridors of uneven width
    Viewpoint(12, 3, tone="negative"),  # the network takes thick light walls for the floor
    Viewpoint(11, 0, True, "grey"),
    Viewpoint(15, 2, True, "negative"),
    Viewpoint(18, 1, tone="even"),
)


class View(NamedTuple):
    image: np.ndarray  # BGR
    seen: np.ndarray  # bool: within the picture's edge
    to_picture: np.ndarray  # homography
    outline: np.ndarray  # where the maze is expected
    pitch: float  # as expected
    is_cropped: bool  # a file that ends at the outer wall, which is given a margin of its floor's colour

    @property
    def scale(self) -> float:
        """The picture's pixels to one of the view's, on average."""
        return float(np.sqrt(area(project(self.outline, self.to_picture)) / area(self.outline)))


def is_too_large(region: Region) -> bool:
    """Whether it has more cells than a view can show."""
    return _framed(region, VIEWPOINTS[0])[2] < PITCH_RANGE_PX[0]


def pixels_of(region: Region, viewpoint: Viewpoint) -> float:
    return float(_framed(region, viewpoint)[3].prod())


def _framed(region: Region, viewpoint: Viewpoint) -> tuple[np.ndarray, np.ndarray, float, np.ndarray]:
    """Its corners in the picture, its cells across and down, and the view's pitch and size."""
    cos, sin = np.cos(region.turn), np.sin(region.turn)
    outline = region.outline @ [[cos, -sin], [sin, cos]]
    box = cv2.boxPoints(cv2.minAreaRect(outline.astype(np.float32)))
    hull, corners = cv2.convexHull(outline.astype(np.float32)).reshape(-1, 2), find_corners(outline)
    if corners is None and area(outline) > FOUR_SIDED * area(hull):  # but for the dents at its doors
        corners = find_corners(resampled(np.vstack([hull, hull[:1]]), region.pitch / 4))
    if corners is None and area(outline) > BOXY * area(box):  # a rectangle, but for a title or a figure
        corners = _clockwise(box)
    if corners is None:
        corners = outline.min(axis=0) + UNIT_SQUARE * np.ptp(outline, axis=0)
    corners = corners @ [[cos, sin], [-sin, cos]]
    top, right, bottom, left = distances(corners, np.roll(corners, -1, axis=0))
    cells = np.array([top + bottom, left + right]) / 2 / region.pitch
    spanned = cells + 2 * np.maximum(MARGIN, MARGIN_SHARE * np.sqrt(cells.prod()))
    zoom = np.interp(np.sqrt(cells.prod()), *ZOOMS)
    pitch = min(viewpoint.pitch_px * zoom, PITCH_RANGE_PX[1], np.sqrt(MOST_PIXELS / spanned.prod()))
    return corners, cells, pitch, np.ceil(spanned * pitch / STRIDE_PX).astype(int) * STRIDE_PX


def warp(picture: Picture, region: Region, viewpoint: Viewpoint) -> View:
    corners, cells, pitch, size = _framed(region, viewpoint)
    upright = size / 2 + (UNIT_SQUARE - 0.5) * cells * pitch
    to_picture = cv2.getPerspectiveTransform(upright.astype(np.float32), corners.astype(np.float32))
    image = fitted_warp(picture.whole, to_picture, tuple(size.tolist()))
    rim = resampled(np.vstack([region.outline, region.outline[:1]]), region.pitch / 2)
    outline, seen = project(region.outline, np.linalg.inv(to_picture)), _seen(picture, to_picture, size)
    is_cropped = bool((picture.framing.room(rim) < region.pitch / 2).mean() > CROPPED)
    if is_cropped or region.neighbours:
        blank = as_mask(~seen & is_cropped)
        for each in region.neighbours:
            cv2.fillPoly(blank, [np.rint(project(each, np.linalg.inv(to_picture))).astype(np.int32)], 1)
        within = image[::2, ::2][(filled(seen.shape, outline) & seen)[::2, ::2] > 0]
        order = within.sum(axis=1).argsort()[:: -1 if viewpoint.tone == "negative" else 1]
        blank = cv2.dilate(blank, square(3)) if region.neighbours else blank
        image[blank > 0] = within[order[int(FLOOR_QUANTILE * len(order))]] if len(order) else 0
    return View(image, seen, to_picture, outline, pitch, is_cropped)


def widened(region: Region, view: View, picture: Picture) -> Region | None:
    """A larger region, if this one runs off the view."""
    outline = project(region.outline, np.linalg.inv(view.to_picture))
    rim = region.outline[np.minimum(outline, view.seen.shape[::-1] - outline).min(axis=1) < view.pitch / 3]
    if not len(rim):
        return None
    beyond = (rim + (rim - region.outline.mean(axis=0)) * GROWTH).clip(0, picture.size)
    hull = cv2.convexHull(np.vstack([region.outline, beyond]).astype(np.float32))
    return region._replace(outline=hull.reshape(-1, 2))


def segment_view(view: View, viewpoint: Viewpoint) -> Layers:
    """The network sees it turned and mirrored, but the layers lie as the view does."""
    step = -1 if viewpoint.is_mirrored else 1
    image = view.image
    if viewpoint.tone == "even":
        image = cv2.divide(image, cv2.blur(image, (odd_size(LIGHTING * view.pitch),) * 2), scale=150)
    elif viewpoint.tone == "grey":
        image = cv2.cvtColor(to_grey(image), cv2.COLOR_GRAY2BGR)
    elif viewpoint.tone == "negative":
        image = negative(image)
    image, seen = (
        np.ascontiguousarray(np.rot90(each[::step], viewpoint.turns))
        for each in (image, view.seen | view.is_cropped)
    )
    turned = segment(image, seen)
    layers = Layers(*(np.ascontiguousarray(np.rot90(each, -viewpoint.turns)[::step]) for each in turned))
    return layers._replace(inside=layers.inside * view.seen)


def _seen(picture: Picture, to_picture: np.ndarray, size: np.ndarray) -> np.ndarray:
    """With a pixel to spare, which keeps an outer wall that is a hairline on the picture's very edge."""
    mesh = np.dstack(np.meshgrid(*(np.arange(1.5, side, 4) for side in size)))
    room = cv2.resize(picture.framing.room(project(mesh, to_picture)).astype(np.float32), None, fx=4, fy=4)
    return cv2.dilate(as_mask(room > 0), square(3)).view(bool)


def find_corners(outline: np.ndarray) -> np.ndarray | None:
    """Those of a rectangle seen aslant, clockwise from the start of its top side."""
    hull = cv2.convexHull(outline.astype(np.float32))
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(float)
    if len(corners) != 4 or area(hull) < FOUR_SIDED * area(corners):
        return None
    corners = _clockwise(corners)
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    lines = np.array(
        [_side_line(outline[:: 1 + len(outline) // 400], *side) for side in zip(corners, sides, strict=True)]
    )
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    with np.errstate(all="ignore"):
        fitted = meetings[:, :2] / meetings[:, 2:]
    is_near = (distances(fitted, corners) < 0.3 * lengths.min()).all()
    cosines = (sides * np.roll(sides, 1, axis=0)).sum(axis=1) / (lengths * np.roll(lengths, 1))
    if not is_near or np.abs(cosines).max() > SKEWED or (lengths < FORESHORTENED * np.roll(lengths, 2)).any():
        return None
    return fitted


def _clockwise(corners: np.ndarray) -> np.ndarray:
    """From the start of the top side."""
    x, y = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(y, x))]
    sides = np.roll(corners, -1, axis=0) - corners
    rightwards = sides[:, 0] / np.hypot(*sides.T)
    return np.roll(corners, -np.argmax(rightwards - np.roll(rightwards, 2)), axis=0)


def _side_line(outline: np.ndarray, corner: np.ndarray, side: np.ndarray) -> np.ndarray:
    """The line through most of a side, whatever its dents and bumps. All zeros if it is not straight."""
    along, depth = np.array([side, [-side[1], side[0]]]) @ (outline - corner).T / (side @ side)
    points = outline[(np.abs(along - 0.5) < 0.42) & (depth < min(0.2, depth.max() / 3))]
    if len(points) < 2:
        return np.zeros(3)
    dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_L1, 0, 0.3, 0.01).ravel()
    line = np.array([dy, -dx, dx * y - dy * x], float)
    return line * (quantile(np.abs(points @ line[:2] + line[2]), 0.7) < STRAIGHT * np.hypot(*side))
