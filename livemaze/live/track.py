"""One reading, followed through the frames: where it lies, and whether the sheet still is as it was read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace

import cv2
import numpy as np

from livemaze.answer.result import Result
from livemaze.geometry import UNIT_SQUARE, project
from livemaze.live.pose import Pose
from livemaze.live.route_watch import RouteWatch
from livemaze.live.rover import Counters
from livemaze.live.tracker import Tracker
from livemaze.live.watch import Change, Watch
from livemaze.maze import Maze
from livemaze.solving.reasons import Reason
from livemaze.vision.picture import Framing, Picture
from livemaze.vision.reading import Reading

TURNS_DEGREES = (0, -9, 9, -18, 18)  # by which a sheet may have turned while it was read
FIRM = 0.7  # the share of anchors below which the tracker may have slipped by a cell
EAGER_FRAMES = 8  # for which a lost sheet is sought in every frame
FRAMES_PER_LOOK = 3  # so that the route of a swapped sheet is gone by the third
_MESH = np.indices((6, 6)).T.reshape(-1, 2) / 5


class Track:
    """Points are in the reading's view."""

    def __init__(self, reading: Reading, mm: tuple[float, float] | None) -> None:
        floor, self.reading, self._mm = reading.floor, reading, mm
        self.first_pose = Pose.flat(reading.view.to_picture, floor.outline)
        self.tracker = Tracker(floor, reading.picture, self.first_pose)
        outline = project(floor.outline, self.tracker.from_view)
        self.watch = Watch(self.tracker.template, outline, floor.pitch * self.tracker.scale)
        self.change, self.latest = Change.NONE, self.tracker.template
        self.frames_lost = self._frames_since_look = 0
        self.hull = cv2.convexHull(floor.outline).reshape(-1, 2)
        self.counters = Counters(reading)
        self.show(reading)

    @property
    def pose(self) -> Pose:
        return self.tracker.pose

    @property
    def outline(self) -> np.ndarray:
        return project(self.hull, self.pose.to_frame)

    @property
    def shown(self) -> Reading:
        """The reading, with its ends where they are now."""
        return self.result.reading

    def show(self, reading: Reading) -> None:
        self.result = Result(reading, self._mm)
        self._terms = self.pose.terms(self.result.points)
        self.route_watch = RouteWatch(reading, self.pose) if len(reading.line) > 1 else None

    def withdraw(self) -> None:
        """The sheet was seen to change, so the answer no longer stands."""
        self.reading = replace(self.reading, doubt=Reason.CHANGED)
        self.show(self.reading)

    def follow(self, picture: Picture, must_look: bool = False) -> None:
        is_resting = self.frames_lost > EAGER_FRAMES and self.frames_lost % FRAMES_PER_LOOK
        last_pose, self._frames_since_look = self.pose, self._frames_since_look + 1
        fix = None if is_resting else self.tracker.follow(picture)
        must_look |= self._frames_since_look >= FRAMES_PER_LOOK or self.frames_lost > 0
        if fix and (must_look or fix.held < FIRM):
            self.latest = self.tracker.aligned(fix)
            self.change = self.watch.look(
                self.latest, self.tracker.in_frame(picture, fix.pose), fix.held > FIRM
            )
            if self.change == Change.OTHER_SHEET:
                self.place_at(last_pose)
        self.frames_lost = 0 if fix and self.change != Change.OTHER_SHEET else self.frames_lost + 1
        if not self.frames_lost:
            self._frames_since_look *= not must_look
            if self.route_watch and (must_look or self.route_watch.frames_barred):
                self.route_watch.look(picture, self.pose)
            self.counters.follow(picture, self.pose)

    def place_at(self, pose: Pose) -> None:
        self.tracker.pose = pose
        self.tracker.stop()

    def catch_up(self, picture: Picture) -> None:
        """Finds the sheet in a frame that is some frames later than the one that was read."""
        middle = self.outline.mean(axis=0).tolist()
        for degrees in TURNS_DEGREES:
            turn = np.vstack([cv2.getRotationMatrix2D(middle, degrees, 1), [0, 0, 1]])
            self.place_at(self.first_pose._replace(to_frame=turn @ self.first_pose.to_frame))
            self.follow(picture, must_look=True)
            if not self.frames_lost:
                break
        self.tracker.stop()

    def pose_from(self, to_other: Callable[[np.ndarray], np.ndarray], pose: Pose) -> Pose:
        """Its pose in a frame, from that of another view of the same sheet."""
        points = self.hull.min(axis=0) + _MESH * np.ptp(self.hull, axis=0)
        in_frame = pose.place(to_other(points))
        flat = self.first_pose._replace(to_frame=cv2.findHomography(points, in_frame)[0])
        return flat.fitted(points, flat.terms(points), in_frame) or flat

    def pose_as(self, old: Track, picture: Picture) -> Pose | None:
        """The pose of an earlier track, if this is the same paper, turned any way."""
        there, here = (
            each.min(axis=0) + UNIT_SQUARE * np.ptp(each, axis=0) for each in (old.hull, self.hull)
        )
        here = self.pose.place(here).astype(np.float32)
        guesses = [
            cv2.getPerspectiveTransform(there.astype(np.float32), np.roll(here, turns, axis=0))
            for turns in range(4)
        ]
        for pose in [old.pose, *(old.first_pose._replace(to_frame=guess) for guess in guesses)]:
            fix = old.tracker.find(picture, pose)
            if (
                fix
                and np.abs(fix.pose.place(there).mean(axis=0) - here.mean(axis=0)).max() < np.ptp(here) / 2
            ):
                seen = old.tracker.aligned(fix), old.tracker.in_frame(picture, fix.pose)
                if old.watch.look(*seen, is_firm=False) != Change.OTHER_SHEET:
                    return fix.pose
        return None

    def maze(self, framing: Framing, number: int, start_xy: np.ndarray | None = None) -> Maze:
        pose = self.pose
        placed = framing.to_original(pose.place(self.result.points, self._terms))
        return self.result.maze(
            placed, lambda points: framing.to_original(pose.place(points)), number, start_xy
        )

    def backwards(self, pictures: Iterable[Picture], number: int) -> Iterator[Maze]:
        """The maze in the frames before, the latest first, until it is lost or its sheet differs."""
        track = copy(self)
        track.tracker, track.watch = copy(self.tracker), copy(self.watch)
        track.route_watch = copy(self.route_watch)
        track.counters = copy(self.counters)
        track.counters.all = [copy(each) for each in self.counters.all]
        track.tracker.stop()
        for picture in pictures:
            track.follow(picture, must_look=True)
            is_barred = track.route_watch and track.route_watch.frames_barred
            has_moved = any(each.has_moved for each in track.counters.all)
            if track.frames_lost or track.change != Change.NONE or is_barred or has_moved:
                return
            yield track.maze(picture.framing, number)
