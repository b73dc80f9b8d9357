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
from livemaze.vision.reading import Points, Reading, with_ends_given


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
                given = [fix.pose.place(end.xy[None])[0] if end else None for end in old.reading.given]
                return give_ends({self: self.pose}, given[0], given[1])
        return False


def give_ends(poses: dict[Track, Pose], start: np.ndarray | None, goal: np.ndarray | None) -> bool:
    """Ends in the pixels of a frame in which the sheets had these poses. False if neither is on a maze."""

    def in_view(pose: Pose) -> Points:
        return (
            None if start is None else pose.unplace(start[None])[0],
            None if goal is None else pose.unplace(goal[None])[0],
        )

    before = [track.reading for track in poses]
    after = with_ends_given(before, [in_view(pose) for pose in poses.values()])
    for track, reading in zip(poses, after, strict=True):
        track.reading = reading
    return after != before


def _box_corners(outline: np.ndarray) -> np.ndarray:
    return outline.min(axis=0) + UNIT_SQUARE * np.ptp(outline, axis=0)
