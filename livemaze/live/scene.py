"""Every maze in view: follow the known ones, look for new ones, and keep given ends on their paper."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from livemaze.choices import Search
from livemaze.live.scout import Known, Scout
from livemaze.live.track import Track, give_ends
from livemaze.vision.picture import Picture
from livemaze.vision.raster import overlap
from livemaze.vision.region_reader import Request

FRAMES_MISSED = 8  # for which a lost sheet is sought where it was last


class _Waiting(NamedTuple):
    """Given ends whose maze has not been read yet, and the frame that they point into."""

    start: np.ndarray | None
    goal: np.ndarray | None
    picture: Picture | None  # None until the next frame comes


class Scene:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._scout = Scout()
        self._waiting: _Waiting | None = None
        self._departed: Track | None = None  # the last to leave with given ends, in case it comes back

    def update(self, picture: Picture, search: Search) -> list[Track]:
        """The tracks that this frame shows."""
        if self._waiting and self._waiting.picture is None:
            self._waiting = self._waiting._replace(picture=picture.copy())
        for track in self._tracks:
            track.update(picture, search)
        self._drop([track for track in self._tracks if track.frames_lost > FRAMES_MISSED])

        known = Known([], [])
        for track in self._tracks:
            (known.solved if track.is_solved and not track.frames_lost else known.unsolved).append(
                track.outline
            )
        request = Request(search=search, vouched=bool(self._waiting or self._departed))
        if found := self._scout.look(picture, known, request):
            track = Track(*found)
            if found.picture is not picture:
                track.update(picture, search)
            if not track.frames_lost:
                self._admit(track, picture)
        return self._shown()

    def set_ends(self, start: np.ndarray | None, goal: np.ndarray | None) -> None:
        """The points are in the last frame; they apply to the maze that they lie in."""
        if start is None and goal is None:
            return
        if not give_ends({track: track.pose for track in self._shown()}, start, goal):
            before = self._waiting or _Waiting(None, None, None)
            self._waiting = _Waiting(
                before.start if start is None else start, before.goal if goal is None else goal, None
            )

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

    def _admit(self, new: Track, picture: Picture) -> None:
        rivals = [track for track in self._tracks if overlap(track.outline, new.outline)]
        if any(_is_no_worse(track, new) for track in rivals):
            return
        self._drop(rivals)
        self._tracks.append(new)
        if self._departed and new.inherit_ends(self._departed, picture):
            self._departed = None
        if self._waiting and self._waiting.picture is not None:
            then = new.tracker.find(self._waiting.picture, new.pose)
            if then and give_ends({new: then.pose}, self._waiting.start, self._waiting.goal):
                self._waiting = None


def _is_no_worse(old: Track, new: Track) -> bool:
    """Whether to keep a track, with the evidence that it has gathered, over a fresh reading."""
    if old.frames_lost or old.reading.plan.flaw:
        return False
    return old.is_solved or new.reading.outcome.status in (old.reading.outcome.status, "unreadable")
