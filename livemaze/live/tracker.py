"""Follow a sheet by optical flow against the view in which it was read, so that nothing drifts."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, area, distances, project
from livemaze.live.crop import shrunk_crop
from livemaze.live.pose import Pose, smooth_fit
from livemaze.vision.floor import Floor
from livemaze.vision.picture import Picture
from livemaze.vision.raster import filled, odd_size, square

TEMPLATE_SIDE_PX = 160  # the least; it grows until a pitch has:
TEMPLATE_PITCH_PX = 5.0
MOST_TEMPLATE_SIDE_PX = 640
MARGIN = 0.08  # of the maze's side
ANCHORS_ACROSS = 6
MESH = 12  # points across the template at which the bend is worked out
DARK_LEVELS = 40  # added before the lighting is divided out, or noise on a dark ground would swell
WINDOW_PX = 15
ALIKE = 0.55  # the least correlation of a patch with its reference
STRAY = 0.007  # of the maze's side: how far an anchor may lie from the bend that the others agree on
LEAST_ANCHORS = 0.12  # share of all anchors
SURE_ANCHORS = 0.6  # share of those in the frame; with fewer, a wider search is worth its cost
SPREAD = 0.3  # of the anchors' area; within less, they say nothing of the tilt or bend
STILL_PX = 0.6  # movement below this is mostly noise, and is followed slowly
_FLOW_ENDS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
_PATCH = (np.mgrid[-4:5, -4:5].reshape(2, 1, -1) * (WINDOW_PX // 2 / 4)).astype(np.float32)


class Fix(NamedTuple):
    """A sheet, found in a frame."""

    pose: Pose
    seen: np.ndarray  # the frame as the template would show it
    anchors: np.ndarray  # a mask of those that were found
    shifts: np.ndarray  # how far from its spot in the template each was
    held: float  # share of the anchors in the frame that were found


class Tracker:
    def __init__(self, floor: Floor, picture: Picture, pose: Pose) -> None:
        self.pose = pose
        side, low, high = 2 * self.pose.radius, floor.outline.min(axis=0), floor.outline.max(axis=0)
        scale = min(
            max(TEMPLATE_SIDE_PX / side, TEMPLATE_PITCH_PX / floor.pitch), MOST_TEMPLATE_SIDE_PX / side
        )
        origin, extent = low - MARGIN * side, high - low + 2 * MARGIN * side
        self._size = tuple((extent * scale).astype(int).tolist())
        self._to_view = np.array([[1 / scale, 0, origin[0]], [0, 1 / scale, origin[1]], [0, 0, 1]])
        self.from_view = np.linalg.inv(self._to_view)
        self._corners = origin + UNIT_SQUARE * extent
        self._lighting_px = odd_size(max(WINDOW_PX, 2.5 * floor.pitch * scale))
        template = self._flattened(picture, pose)
        self.template = np.zeros(self._size[::-1], np.uint8) if template is None else template
        self.scale = scale  # the template's pixels to one of the view's
        self._spots = _anchor_spots(self.template, project(floor.outline, self.from_view))
        self._spread = area(cv2.convexHull(self._spots))
        self._patches = _unit_patches(self.template, self._spots)
        self._anchors = project(self._spots, self._to_view)
        self._terms = self.pose.terms(self._anchors)
        self._mesh = origin + (np.indices((MESH, MESH)).T.reshape(-1, 2) + 0.5) / MESH * extent
        self._mesh_terms = self.pose.terms(self._mesh)
        self._before = self.pose

    def aligned(self, fix: Fix) -> np.ndarray:
        """What a fix saw, with the bend taken out too, so that it matches the template pixel for pixel."""
        shifts = self._mesh_terms @ smooth_fit(self._terms[fix.anchors], fix.shifts[fix.anchors])
        flow = cv2.resize(shifts.reshape(MESH, MESH, 2).astype(np.float32), self._size)
        how = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
        return cv2.remap(fix.seen, flow, None, how, None, cv2.BORDER_REPLICATE)

    def in_frame(self, picture: Picture, pose: Pose) -> np.ndarray:
        """A mask of the part of the template that the frame shows."""
        room = picture.framing.room(project(self._mesh, pose.to_frame)).astype(np.float32)
        return cv2.resize(room.reshape(MESH, MESH), self._size) > WINDOW_PX / 4 * pose.scale / self.scale

    def follow(self, picture: Picture) -> Fix | None:
        """Finds the sheet where its motion leads, or failing that nearby."""
        now, before = (project(self._corners, pose.to_frame) for pose in (self.pose, self._before))
        onward = cv2.getPerspectiveTransform(
            self._corners.astype(np.float32), (2 * now - before).astype(np.float32)
        )
        fix = self.find(picture, self.pose._replace(to_frame=onward))
        self._before = self.pose
        if fix:
            self.pose = fix.pose
        return fix

    def stop(self) -> None:
        """Forgets the sheet's speed."""
        self._before = self.pose

    def find(self, picture: Picture, guess: Pose) -> Fix | None:
        fix = self._refined(picture, guess, search_widely=False)
        if fix is None or fix.held < SURE_ANCHORS:
            wider = self._refined(picture, guess, search_widely=True)
            fix = max(filter(None, (fix, wider)), key=lambda each: each.held, default=None)
        return fix

    def _refined(self, picture: Picture, guess: Pose, search_widely: bool) -> Fix | None:
        if (seen := self._flattened(picture, guess)) is None:
            return None
        if search_widely:
            dx, dy = cv2.phaseCorrelate(self.template.astype(np.float32), seen.astype(np.float32))[0]
            moved = self._to_view @ [[1, 0, dx], [0, 1, dy], [0, 0, 1]] @ self.from_view
            if np.hypot(dx, dy) < 1:
                return None
            return self._refined(
                picture, guess._replace(to_frame=guess.to_frame @ moved), search_widely=False
            )

        expected = guess.bent(self._anchors, self._terms)
        spots = project(expected, self.from_view).astype(np.float32)
        cv2.calcOpticalFlowPyrLK(
            self.template, seen, self._spots, spots, None, None, (WINDOW_PX, WINDOW_PX), 1, _FLOW_ENDS,
            cv2.OPTFLOW_USE_INITIAL_FLOW,
        )  # fmt: skip
        found = project(spots, self._to_view)
        in_frame = project(found, guess.to_frame)
        visible = ((in_frame > 0) & (in_frame < picture.size)).all(axis=1)
        alike = visible & (np.vecdot(_unit_patches(seen, spots), self._patches) > ALIKE)
        held = self._agreeing(found - expected, alike)
        if (count := np.count_nonzero(held)) < max(6, LEAST_ANCHORS * len(held)):
            return None
        anchors, terms = self._anchors[held], self._terms[held]
        last = self.pose.place(anchors, terms)
        moves = in_frame[held] - last
        trust = min(max(cv2.norm(moves, cv2.NORM_L2SQR) / len(moves) / STILL_PX**2, 0.1), 1)
        targets = last + trust * moves
        if area(cv2.convexHull(self._spots[held])) > SPREAD * self._spread:
            pose = guess.fitted(anchors, terms, targets)
        else:
            pose = self.pose.carried(last, targets)
        return pose and Fix(pose, seen, held, spots - self._spots, count / np.count_nonzero(visible))

    def _agreeing(self, shifts: np.ndarray, alike: np.ndarray) -> np.ndarray:
        """The anchors that moved together. A maze repeats itself, so some lock on a cell away."""
        if (count := np.count_nonzero(alike)) < 6:
            return alike
        limit = STRAY * 2 * self.pose.radius
        held, misses = alike, distances(shifts, np.sort(shifts[alike], axis=0)[count // 2])
        for slack in (3, 1.5, 1):
            if misses[alike].max() < limit:
                return alike
            held = alike & (misses < slack * limit)
            misses = distances(shifts, self._terms @ smooth_fit(self._terms[held], shifts[held]))
        return alike & (misses < limit)

    def _flattened(self, picture: Picture, pose: Pose) -> np.ndarray | None:
        """The frame as the template would show it, with the lighting divided out. None if out of view."""
        corners = project(self._corners, pose.to_frame).astype(np.float32)
        shrinkage = 1.15 * np.sqrt(area(corners) / (self._size[0] * self._size[1]))
        if not cv2.isContourConvex(corners) or not (crop := shrunk_crop(picture, corners, shrinkage)):
            return None
        (grey, from_frame), to_frame = crop, pose.to_frame @ self._to_view
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        flat = cv2.warpPerspective(grey, from_frame @ to_frame, self._size, None, flags, cv2.BORDER_REPLICATE)
        flat = cv2.GaussianBlur(
            cv2.convertScaleAbs(flat, None, 1 - DARK_LEVELS / 255, DARK_LEVELS), (3, 3), 0
        )
        return cv2.divide(flat, cv2.blur(flat, (self._lighting_px, self._lighting_px)), scale=128)


def _anchor_spots(template: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """Corners of walls, spread over the maze and nowhere else: the ground moves on its own."""
    within = cv2.erode(filled(template.shape, outline), square(5))
    spacing = 0.75 * np.sqrt(cv2.countNonZero(within)) / ANCHORS_ACROSS
    spots = cv2.goodFeaturesToTrack(
        template, round(1.2 * ANCHORS_ACROSS**2), 0.01, spacing, mask=within, blockSize=7
    )
    return (outline if spots is None else spots).reshape(-1, 2).astype(np.float32)


def _unit_patches(image: np.ndarray, spots: np.ndarray) -> np.ndarray:
    """The picture round each spot, scaled so that the product of two is their correlation."""
    xs, ys = spots.T[..., None] + _PATCH
    patches = cv2.remap(image, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).astype(np.float32)
    patches -= cv2.reduce(patches, 1, cv2.REDUCE_AVG)
    return patches / np.sqrt(np.vecdot(patches, patches) + 1)[:, None]
