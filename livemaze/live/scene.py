"""Every maze in view: follow the known ones, look for new ones, and keep given ends on their paper."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.choices import Search
from livemaze.live.scout import Scout
from livemaze.live.track import Track
from livemaze.maze import Point
from livemaze.vision.raster import overlap
from livemaze.vision.reader import Request

FRAMES_MISSED = 8  # for which a lost sheet is sought where it was last


class _Waiting(NamedTuple):
    """Given ends whose maze has not been read yet, and the frame that they point into."""

    start: Point | None
    goal: Point | None
    frame: np.ndarray | None


class Scene:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._scout = Scout()
        self._waiting: _Waiting | None = None
        self._departed: Track | None = None  # the last to leave with given ends, in case it comes back

    def update(self, frame: np.ndarray, search: Search) -> list[Track]:
        """The tracks that this frame shows."""
        if self._waiting and self._waiting.frame is None:
            self._waiting = self._waiting._replace(frame=frame.copy())
        for track in self._tracks:
            track.update(frame, search)
        self._drop([track for track in self._tracks if track.frames_lost > FRAMES_MISSED])

        solved = [track.outline for track in self._shown() if track.is_solved]
        is_urgent = not solved or len(solved) < len(self._tracks)
        request = Request(search=search, vouched=bool(self._waiting or self._departed))
        if reading := self._scout.look(frame, solved, is_urgent, request):
            self._admit(Track(reading, frame), frame)
        return self._shown()

    def set_ends(self, start: Point | None, goal: Point | None) -> None:
        """The points are in the last frame; they apply to the maze that they lie in."""
        if (start or goal) and not [
            track for track in self._shown() if track.give_ends(start, goal, track.pose)
        ]:
            earlier = self._waiting or _Waiting(None, None, None)
            self._waiting = _Waiting(start or earlier.start, goal or earlier.goal, None)

    def forget_ends(self) -> None:
        self._waiting = self._departed = None
        for track in self._tracks:
            track.reading = track.reading.without_given()

    def _shown(self) -> list[Track]:
        return [track for track in self._tracks if not track.frames_lost]

    def _drop(self, tracks: list[Track]) -> None:
        for track in tracks:
            self._tracks.remove(track)
            if any(track.reading.given):
                self._departed = track

    def _admit(self, new: Track, frame: np.ndarray) -> None:
        rivals = [track for track in self._tracks if overlap(track.outline, new.outline)]
        if not new.is_solved and any(_is_no_worse(track, new) for track in rivals):
            return
        self._drop(rivals)
        self._tracks.append(new)
        if self._departed and new.inherit_ends(self._departed, frame):
            self._departed = None
        if self._waiting and self._waiting.frame is not None:
            then = new.tracker.find(self._waiting.frame, new.pose)
            if then and new.give_ends(self._waiting.start, self._waiting.goal, then.pose):
                self._waiting = None


def _is_no_worse(old: Track, new: Track) -> bool:
    """Whether to keep an unsolved track, with the evidence that it has gathered, over a fresh reading."""
    status = old.reading.outcome.status
    return not (old.frames_lost or old.reading.plan.flaw) and new.reading.outcome.status in (
        status,
        "unreadable",
    )
