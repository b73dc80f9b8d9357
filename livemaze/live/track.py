"""One maze through time: its reading, where it lies, and what is known of its walls."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from livemaze.choices import Search
from livemaze.live.evidence import WallMemory
from livemaze.live.pose import Pose
from livemaze.live.tracker import Tracker
from livemaze.vision.picture import Picture
from livemaze.vision.raster import UNIT_SQUARE, project
from livemaze.vision.reading import Reading


class Track:
    def __init__(self, reading: Reading, picture: Picture) -> None:
        self.reading = reading
        self.tracker = Tracker(reading, picture)
        self.frames_lost = 0
        self._memory = WallMemory(reading, self.tracker.crop(picture), self.pose)

    @property
    def pose(self) -> Pose:
        return self.tracker.pose

    @property
    def outline(self) -> np.ndarray:
        return project(self.reading.plan.outline, self.pose.to_frame)

    @property
    def is_solved(self) -> bool:
        return self.reading.outcome.status == "solved"

    def update(self, picture: Picture, search: Search) -> None:
        """Follows the sheet into this frame and reads its walls. The search runs again only on a change."""
        fix = self.tracker.follow(picture)
        if fix is None or not self._memory.observe(fix.crop, fix.pose):
            self.frames_lost += 1
            return
        self.frames_lost = 0
        if self._memory.darkness is not self.reading.plan.darkness:
            self.reading = self.reading.with_walls(self._memory.darkness)
        if search != self.reading.search:
            self.reading = replace(self.reading, search=search)

    def give_ends(self, start_xy: np.ndarray | None, goal_xy: np.ndarray | None, pose: Pose) -> bool:
        """Ends in the pixels of a frame in which the sheet had this pose. False if neither is on this maze."""
        before = self.reading
        points = (None if xy is None else pose.unplace(xy[None])[0] for xy in (start_xy, goal_xy))
        self.reading = before.with_given(*points)
        return self.reading.given is not before.given

    def inherit_ends(self, old: Track, picture: Picture) -> bool:
        """Takes over the ends given for an earlier track, if this is the same sheet, turned any way."""
        there, here = (_box_corners(track.reading.plan.outline) for track in (old, self))
        here = self.pose.place(here).astype(np.float32)
        for quarter_turns in range(4):
            guess = cv2.getPerspectiveTransform(
                there.astype(np.float32), np.roll(here, quarter_turns, axis=0)
            )
            fix = old.tracker.find(picture, Pose.flat(guess, old.reading.plan.outline))
            if fix and old._memory.observe(fix.crop, fix.pose):
                start, goal = (fix.pose.place(end.xy[None])[0] if end else None for end in old.reading.given)
                return self.give_ends(start, goal, self.pose)
        return False


def _box_corners(outline: np.ndarray) -> np.ndarray:
    return outline.min(axis=0) + UNIT_SQUARE * np.ptp(outline, axis=0)
