"""The vote through time: each frame that is read is one more viewpoint."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from livemaze.geometry import project
from livemaze.live.pose import Pose
from livemaze.solving.reasons import Reason
from livemaze.vision.pipeline import PIXELS_ALLOWED, Request
from livemaze.vision.reading import Reading
from livemaze.vision.vote import Placement, agree, is_spent, vote
from livemaze.vision.warp import VIEWPOINTS, Viewpoint

MOST_ROUNDS = 3


class Witness(NamedTuple):
    """A reading of one frame, and where the tracked sheet lay in that frame."""

    reading: Reading
    pose: Pose

    def to_sheet(self, points: np.ndarray) -> np.ndarray:
        """From the reading's view to the one that is tracked."""
        return self.pose.unplace(project(points, self.reading.view.to_picture))

    def from_sheet(self, points: np.ndarray) -> np.ndarray:
        return self.reading.in_view(self.pose.place(points))

    def asked(self, request: Request) -> Witness:
        """With other given ends, which are in the tracked view, or another search."""
        start, goal = (None if xy is None else self.from_sheet(xy[None])[0] for xy in request.given)
        return self._replace(
            reading=replace(self.reading, given=(start, goal), search=request.search, doubt=None)
        )


class Poll(NamedTuple):
    """The latest reading from each viewpoint, since the sheet last changed."""

    ballots: tuple[Witness | None, ...] = ()  # None where no maze was seen
    turn: int = 0
    pixels: float = 0

    @property
    def viewpoint(self) -> Viewpoint:
        return VIEWPOINTS[self.turn % len(VIEWPOINTS)]

    @property
    def witnesses(self) -> list[Witness]:
        return [each for each in self.ballots if each]

    @property
    def is_spent(self) -> bool:
        """Whether it has had all the readings that a photo would get. A later answer is followed up."""
        latest = self.ballots[-1] if self.ballots else None
        if (
            latest
            and latest.reading.is_answer
            and len(VIEWPOINTS) < self.turn < MOST_ROUNDS * len(VIEWPOINTS)
        ):
            return False
        return is_spent(self.turn, [each.reading for each in self.witnesses], self.pixels, PIXELS_ALLOWED)

    def after(self, ballot: Witness | None, pixels: float) -> Poll:
        return Poll((*self.ballots, ballot)[-len(VIEWPOINTS) :], self.turn + 1, self.pixels + pixels)

    def uncovered(self) -> Poll:
        """Without the readings that saw a cover, which may since have been lifted."""
        covers = (Reason.COVERED, Reason.GLARE)
        kept = tuple(each for each in self.ballots if not (each and each.reading.outcome.reason in covers))
        return self if len(kept) == len(self.ballots) else Poll(kept, len(kept))

    def result(self) -> Witness | None:
        """Given time enough, two readings make the same mistake. So later rounds need one more vote."""
        return voted(self.witnesses, self.turn > len(VIEWPOINTS)) if self.witnesses else None


def voted(witnesses: Sequence[Witness], extra_votes: int = 0) -> Witness:
    winner = vote([each.reading for each in witnesses], _placement(witnesses), extra_votes)
    return next(each._replace(reading=winner) for each in witnesses if each.reading.view is winner.view)


def concur(first: Witness, second: Witness) -> bool:
    are_answers = first.reading.is_answer and second.reading.is_answer
    return are_answers and agree(first.reading, second.reading, _placement([first, second]))


def _placement(witnesses: Sequence[Witness]) -> Placement:
    def place(reading: Reading, points: np.ndarray) -> np.ndarray:
        return next(each for each in witnesses if each.reading.view is reading.view).to_sheet(points)

    return place
