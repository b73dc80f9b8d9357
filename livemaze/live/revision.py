"""What a later reading may change. What is hidden stays as it was last seen."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, distances, lengths_along
from livemaze.live.poll import Poll, Witness, concur
from livemaze.solving.ends import says_which_starts
from livemaze.vision.ink import UNLIKE_FLOOR
from livemaze.vision.raster import at_pixels, odd_size, sample, square
from livemaze.vision.reading import Reading

NEARBY = 3  # pitches
MOST_LOST = 0.3  # of the walls nearby; where more vanish they are covered, not rubbed out


class Comparison:
    """A new reading beside the one that stands. Points are in the view of that one."""

    def __init__(self, standing: Witness, new: Witness) -> None:
        self._standing, self._new, floor = standing, new, standing.reading.floor
        mesh = 2.0 * np.indices(floor.wall[::2, ::2].shape[::-1]).T
        walls = sample(new.reading.floor.wall, new.from_sheet(mesh.reshape(-1, 2)).reshape(mesh.shape))
        now, before = (
            cv2.blur(each, (odd_size(NEARBY * floor.pitch / 2),) * 2)
            for each in (walls, floor.wall[::2, ::2])
        )
        self._is_clear = not (now > before + MOST_LOST * before.max()).any()
        self._lost = 1 - (now + 0.01) / (before + 0.01)

    def sees(self, points: np.ndarray) -> np.ndarray:
        """Which of them the new reading shows with nothing over them."""
        floor, placed = self._new.reading.floor, self._new.from_sheet(points)
        is_hidden = cv2.dilate(floor.hidden | ~self._new.reading.view.seen, square(floor.pitch))
        return (at_pixels(is_hidden, placed) == 0) & (sample(self._lost, points / 2) < MOST_LOST)

    def is_bare(self, xy: np.ndarray) -> bool:
        """Whether there is plain floor where a sign stood."""
        floor = self._new.reading.floor
        around = self._new.from_sheet(xy + (UNIT_SQUARE - 0.5) * floor.corridor / 3)
        is_plain = (
            np.hypot(*floor.ink.at(around)).max() < UNLIKE_FLOOR
            and not at_pixels(floor.ink.signed, around).any()
        )
        return bool(is_plain and self.sees(xy[None])[0])

    def excuses(self, strokes: np.ndarray) -> bool:
        """Whether new strokes across the route are no walls, but a drawn line or part of something else."""
        ink = self._new.reading.floor.ink
        is_drawn = at_pixels(cv2.dilate(ink.line | ink.signed, square(5)), self._new.from_sheet(strokes)) > 0
        return concur(self._standing, self._new) or bool((is_drawn | ~self.sees(strokes)).all())

    def refreshes(self) -> bool:
        """Whether it gives the same answer from a clear view, and so knows better what is drawn now."""
        old, new = self._standing.reading, self._new.reading
        is_as_good = bool(new.plan.lattice) >= bool(old.plan.lattice) and not new.plan.hidden.any()
        return (
            is_as_good
            and self._is_clear
            and concur(self._standing, self._new)
            and bool(self.sees(old.plan.nodes).all())
        )

    def overrules(self) -> bool:
        """Whether its answer, which has been confirmed, comes of a change and not of a cover."""
        old, new = self._standing.reading, self._new.reading
        if not len(new.line) or not self.sees(line := self._new.to_sheet(new.line)).all():
            return False
        places = self._new.to_sheet(np.array([end.xy for end in new.ends]))
        left = [end for end in old.ends if distances(places, end.xy).min() > old.floor.pitch]
        if not left:  # it keeps to one of two equal ways
            return (
                not len(old.line) or lengths_along(line)[-1] < lengths_along(old.line)[-1] - old.floor.pitch
            )
        are_seen = self.sees(np.array([end.xy for end in left])).all()
        is_outranked = all(end.width for end in new.ends) and not any(end.width for end in left)
        return bool(are_seen and (is_outranked or all(self.is_bare(end.xy) for end in left if end.width)))


def weighed(
    standing: Witness,
    latest: Witness | None,
    poll: Poll,
    strokes: np.ndarray | None,
    unseen: list[np.ndarray],
) -> tuple[Witness | None, bool, bool]:
    """The reading to go on with, if another; whether the sheet has changed; and whether that settles it."""
    winner = poll.result()
    is_confirmed = bool(winner and winner.reading.is_answer)
    if not standing.reading.is_answer:
        is_news = winner and (
            is_confirmed
            or winner.reading.outcome.reason != standing.reading.outcome.reason
            or (latest and winner.reading.view is latest.reading.view)
        )
        return winner if is_news else None, False, is_confirmed
    comparison = latest and Comparison(standing, latest)
    is_barred = strokes is not None and not (comparison and comparison.excuses(strokes))
    if is_barred or (comparison and any(map(comparison.is_bare, unseen))):
        return winner if is_confirmed else None, True, is_confirmed
    if comparison and comparison.refreshes():
        return latest, False, True
    if winner and is_confirmed:
        return winner if Comparison(standing, winner).overrules() else None, False, True
    is_challenged = any(each.reading.is_answer and not concur(standing, each) for each in poll.witnesses)
    return None, False, not is_challenged


def in_same_order(new: Witness, old: Reading) -> Reading:
    """Unless the sheet says which is the start, it stays the one that it was."""
    found = new.reading.found
    if len(found) < 2 or len(old.found) < 2 or says_which_starts(found):
        return new.reading
    gaps = distances(
        new.to_sheet(np.array([end.xy for end in found]))[:, None], np.array([end.xy for end in old.found])
    )
    return new.reading if gaps.argmin() in (0, 3) else replace(new.reading, found=found[::-1])
