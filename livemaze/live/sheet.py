"""One maze through time: its reading, where it lies, and whether it has changed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from livemaze.answer.result import Result
from livemaze.live.evidence import in_same_order, reread
from livemaze.live.pose import Pose
from livemaze.live.rover import follow_signs
from livemaze.live.tracker import Tracker
from livemaze.live.watch import Change, Watch
from livemaze.maze import Maze
from livemaze.vision.picture import Framing, Picture
from livemaze.vision.raster import UNIT_SQUARE, project
from livemaze.vision.reading import Reading

TURNS_DEGREES = (0, -9, 9, -18, 18)  # by which a sheet may have turned while it was read
FIRM = 0.7  # the share of anchors below which the tracker may have slipped by a cell
EAGER_FRAMES = 8  # for which a lost sheet is sought in every frame
FRAMES_PER_LOOK = 3  # so that the route of a swapped sheet is gone by the third


class Sheet:
    def __init__(self, reading: Reading, picture: Picture, mm: tuple[float, float] | None) -> None:
        floor, self._mm = reading.floor, mm
        self.tracker = Tracker(floor, picture, Pose.flat(reading.view.to_picture, floor.outline))
        outline = project(floor.outline, self.tracker.from_view)
        self.watch = Watch(self.tracker.template, outline, floor.pitch * self.tracker.scale)
        self.id = self.rereads = self.frames_lost = self.frames_since_read = self._frames_since_look = 0
        self.change, self.latest = Change.NONE, self.tracker.template
        self.is_urgent, self._are_signs_seen = False, True  # it is urgent once a sign has gone from its place
        self._hull = cv2.convexHull(floor.outline).reshape(-1, 2)
        self.first_pose = self.pose
        self.show(Result(reading, mm))

    @property
    def reading(self) -> Reading:
        return self.result.reading

    @property
    def pose(self) -> Pose:
        return self.tracker.pose

    @property
    def outline(self) -> np.ndarray:
        return project(self._hull, self.pose.to_frame)

    def show(self, result: Result) -> None:
        self.result, self._terms = result, self.pose.terms(result.points)

    def revise(self, reading: Reading) -> None:
        if reading is not self.reading:
            self.show(Result(reading, self._mm))

    def begin_rereading(self, picture: Picture) -> Callable[[], Result | None]:
        """The work for another thread. It gives None if the maze is gone."""
        old, mm, pose = self.result, self._mm, self.pose
        is_unchanged, are_signs_seen = self.change == Change.NONE, self._are_signs_seen
        self.frames_since_read, self.rereads, self.is_urgent = 0, self.rereads + 1, False

        def work() -> Result | None:
            new = reread(old.reading, picture, pose, is_unchanged, are_signs_seen)
            return None if new is None else old if new is old.reading else Result(new, mm)

        return work

    def end_rereading(self, result: Result | None, look: np.ndarray) -> None:
        """`look` is how the sheet looked in the frame that was read."""
        self.watch.accept(look)
        if self.change != Change.OTHER_SHEET:
            self.change = Change.NONE
        if result and result.reading.view is not self.reading.view:
            given = self.reading.given  # they may have been given since
            self.show(result)
            if result.reading.given is not given:
                self.revise(replace(result.reading, given=given))

    def catch_up(self, picture: Picture) -> None:
        """Finds the sheet in a frame that is some frames later than the one that was read."""
        middle = self.outline.mean(axis=0).tolist()
        for degrees in TURNS_DEGREES:
            turn = np.vstack([cv2.getRotationMatrix2D(middle, degrees, 1), [0, 0, 1]])
            self.resume(self.first_pose._replace(to_frame=turn @ self.first_pose.to_frame))
            self._frames_since_look, self.is_urgent = FRAMES_PER_LOOK, False
            self.follow(picture)
            if not self.frames_lost:
                break
        self.tracker.stop()

    def resume(self, pose: Pose) -> None:
        self.tracker.pose, self.frames_lost, self.is_urgent = pose, 0, True
        self.tracker.stop()

    def follow(self, picture: Picture) -> None:
        is_resting = self.frames_lost > EAGER_FRAMES and self.frames_lost % FRAMES_PER_LOOK
        last_pose = self.pose
        fix = None if is_resting else self.tracker.follow(picture)
        self.frames_since_read += 1
        self._frames_since_look += 1
        if fix and (self._frames_since_look >= FRAMES_PER_LOOK or self.frames_lost or fix.held < FIRM):
            self._frames_since_look, self.latest = 0, self.tracker.aligned(fix)
            self.change = self.watch.look(
                self.latest, self.tracker.in_frame(picture, fix.pose), fix.held > FIRM
            )
            if self.change == Change.OTHER_SHEET:
                self.tracker.pose = last_pose
                self.tracker.stop()
        self.frames_lost = 0 if fix and self.change != Change.OTHER_SHEET else self.frames_lost + 1
        if not self.frames_lost:
            reading, are_signs_seen = follow_signs(self.reading, picture, self.pose)
            self.revise(reading)
            if self._are_signs_seen and not are_signs_seen:
                self.is_urgent = True
            self._are_signs_seen = are_signs_seen

    def maze(self, framing: Framing) -> Maze:
        pose = self.pose
        placed = framing.to_original(pose.place(self.result.points, self._terms))
        return self.result.maze(placed, lambda points: framing.to_original(pose.place(points)), self.id)

    def pose_as(self, old: Sheet, picture: Picture) -> Pose | None:
        """The pose of an earlier sheet, if this is the same paper, turned any way."""
        there, here = (
            each.min(axis=0) + UNIT_SQUARE * np.ptp(each, axis=0) for each in (old._hull, self._hull)
        )
        here = self.pose.place(here).astype(np.float32)
        guesses = [
            cv2.getPerspectiveTransform(there.astype(np.float32), np.roll(here, turns, axis=0))
            for turns in range(4)
        ]
        for pose in [old.pose, *(Pose.flat(guess, old.reading.floor.outline) for guess in guesses)]:
            fix = old.tracker.find(picture, pose)
            if (
                not fix
                or np.abs(fix.pose.place(there).mean(axis=0) - here.mean(axis=0)).max() > np.ptp(here) / 2
            ):
                continue
            seen = old.tracker.aligned(fix), old.tracker.in_frame(picture, fix.pose)
            if old.watch.look(*seen, is_firm=False) != Change.OTHER_SHEET:
                return fix.pose
        return None

    def take_over(self, old: Sheet, pose: Pose) -> None:
        """Its number and its ends."""

        def moved(xy: np.ndarray) -> np.ndarray:
            return self.pose.unplace(pose.place(xy[None]))[0]

        start, goal = (None if xy is None else moved(xy) for xy in old.reading.given)
        found = in_same_order(
            self.reading.found, [end._replace(xy=moved(end.xy)) for end in old.reading.found]
        )
        self.id = old.id
        self.revise(replace(self.reading, given=(start, goal), found=found))
