"""One maze through time: the answer that stands, when to read again, and what a new reading changes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from livemaze.geometry import gaps_to, project
from livemaze.live.poll import Poll, Witness, concur, voted
from livemaze.live.pose import Pose
from livemaze.live.revision import in_same_order, weighed
from livemaze.live.rover import Counter
from livemaze.live.track import Track
from livemaze.live.watch import Change
from livemaze.maze import Maze
from livemaze.solving.ends import End
from livemaze.solving.reasons import Reason
from livemaze.vision.locate import Region
from livemaze.vision.picture import Framing, Picture
from livemaze.vision.pipeline import Request, ballot
from livemaze.vision.reading import Reading
from livemaze.vision.vote import is_mostly_maze, vote
from livemaze.vision.warp import pixels_of

# In frames:
READ_AFTER = {Change.AT_REST: 3, Change.MOVING: 60, Change.NONE: 150}  # from one reading to the next
BARRED_TO_READ, BARRED_TO_DROP = 2, 6  # for which a new stroke lies across the route


class Report(NamedTuple):
    """What came of reading one more frame."""

    poll: Poll
    region: Region | None  # where to read next, in the tracked view
    successor: tuple[Track, Witness] | None
    is_broken: bool  # the sheet has changed along the route
    is_settled: bool  # there is no need to read on


class Sheet:
    """Points are in the view of its track."""

    def __init__(self, reading: Reading, turn: int, mm: tuple[float, float] | None) -> None:
        """`turn` is the number of the viewpoint from which it was first read."""
        self.track, self._mm = Track(vote([reading]), mm), mm
        self._witnesses = [Witness(reading, self.track.first_pose)]
        self.poll = Poll((None,) * turn, turn).after(self._witnesses[0], reading.view.seen.size)
        self.request = Request(search=reading.search)
        self._region = Region(reading.floor.outline, reading.floor.pitch, reading.floor.sureness)
        self.id = self.frames_since_read = 0
        self.is_polling = not self.is_answered
        self._moved: tuple[int, ...] = ()  # the nodes to which its ends have moved
        self._are_ends_seen, self._is_stirred = True, False

    @property
    def is_answered(self) -> bool:
        return self.track.reading.is_answer

    @property
    def is_reported(self) -> bool:
        """One reading may take anything for a maze."""
        return not self.track.frames_lost and (
            self.is_answered or len(self._witnesses) > 1 or bool(self.track.reading.doubt == Reason.CHANGED)
        )

    @property
    def is_no_maze(self) -> bool:
        return not (
            self.is_answered
            or self.is_polling
            or is_mostly_maze(len(self.poll.witnesses), len(self.poll.ballots))
        )

    @property
    def is_barred(self) -> bool:
        return bool(self.track.route_watch and self.track.route_watch.frames_barred >= BARRED_TO_READ)

    @property
    def region(self) -> Region:
        """In the frame, and turned as the sheet is, so that row 0 stays the same side."""
        pose = self.track.pose
        here, right = project(pose.middle + np.array([[0, 0], [1, 0]]), pose.to_frame)
        outline, pitch = project(self._region.outline, pose.to_frame), self._region.pitch * pose.scale
        return Region(outline, pitch, self._region.confidence, float(np.arctan2(*(right - here)[::-1])))

    def follow(self, picture: Picture) -> None:
        track = self.track
        track.follow(picture)
        self.frames_since_read += 1
        if track.frames_lost:
            return
        frames_barred = track.route_watch.frames_barred if track.route_watch else 0
        were_seen, self._are_ends_seen = self._are_ends_seen, all(each.is_seen for each in track.counters.all)
        has_changed = self.frames_since_read >= READ_AFTER[track.change] or were_seen > self._are_ends_seen
        self._is_stirred |= track.change != Change.NONE
        if has_changed and track.route_watch and not self.is_polling:
            track.route_watch.forget_excuses()
        if frames_barred == BARRED_TO_READ or (has_changed and not self.is_polling):
            self.poll, self.is_polling = Poll(), True
        if frames_barred >= BARRED_TO_DROP:
            track.withdraw()
            self.is_polling = True
        if not frames_barred:  # a new route would be watched afresh
            self._follow_ends()

    def maze(self, framing: Framing) -> Maze:
        start = next(iter(self._ends), None)
        return self.track.maze(framing, self.id, start.xy if isinstance(start, Counter) else None)

    def ask(self, request: Request) -> None:
        """The readings that are at hand vote on other given ends, or another search."""
        self.request, self._moved = request, ()
        self._witnesses = [each.asked(request) for each in self._witnesses]
        if self.track.reading.doubt != Reason.CHANGED:
            self.track.reading = self._revoted(request)
            self.track.show(self.track.reading)
        if not self.is_answered and len(self._witnesses) == 1:  # its first poll goes on
            self.poll = self.poll._replace(
                ballots=tuple(each and each.asked(request) for each in self.poll.ballots)
            )
        else:
            self.poll = Poll()
        self.is_polling = not self.is_answered

    def begin_reading(self, picture: Picture) -> Callable[[], Callable[[], None]]:
        """Work for another thread. It gives what is then to be done on this one."""
        self.poll, self._is_stirred = self.poll.uncovered() if self._is_stirred else self.poll, False
        track, poll, look = self.track, self.poll, self.track.latest
        strokes = track.route_watch.strokes if track.route_watch and self.is_barred else None
        unseen = [each.xy for each in self._ends if isinstance(each, Counter) and not each.is_seen]
        start, goal = (None if xy is None else track.pose.place(xy[None])[0] for xy in self.request.given)
        request, region, pose = self.request._replace(given=(start, goal)), self.region, track.pose
        standing = Witness(track.reading, track.first_pose)
        self.frames_since_read = 0

        def work() -> Callable[[], None]:
            reading, regions = ballot(picture, region, poll.viewpoint, request)
            latest = Witness(reading, pose) if reading else None
            after = poll.after(latest, pixels_of(region, poll.viewpoint))
            winner, is_broken, is_settled = weighed(standing, latest, after, strokes, unseen)
            successor = winner and (Track(in_same_order(winner, standing.reading), self._mm), winner)
            seen = next(
                (Region(pose.unplace(each.outline), each.pitch / pose.scale, 1) for each in regions), None
            )
            return partial(
                self._end_reading, poll, look, strokes, Report(after, seen, successor, is_broken, is_settled)
            )

        return work

    def resume(self, pose: Pose, fresh: Sheet) -> None:
        """It is back in view, with this pose. Its answer stands, unless a fresh reading gives another."""
        track, first = self.track, fresh.track.reading
        track.place_at(pose)
        track.frames_lost, track.change = 0, Change.NONE
        then = track.pose_from(
            lambda points: fresh.track.pose.unplace(pose.place(points)), fresh.track.first_pose
        )
        new = Witness(replace(first, doubt=None), then).asked(self.request)
        if new.reading.is_answer and not concur(Witness(track.reading, track.first_pose), new):
            track.withdraw()
        if not self.is_answered:
            self._region = self._region._replace(outline=new.to_sheet(first.floor.outline))
        self.poll, self.is_polling = Poll(), True

    def _end_reading(
        self, before: Poll, look: np.ndarray, strokes: np.ndarray | None, report: Report
    ) -> None:
        if self.poll is not before:  # the sheet or the question has changed since
            return
        if strokes is not None and self.is_answered and not self.is_barred:  # it was only passing
            self.is_polling = False
            return
        track, self.poll = self.track, report.poll
        self.is_polling = not (report.is_settled or self.poll.is_spent)
        track.watch.accept(look)
        track.change = Change.NONE if track.change != Change.OTHER_SHEET else track.change
        if report.is_broken:
            track.withdraw()
        elif strokes is not None and track.route_watch:
            track.route_watch.excuse(strokes)
        if report.region and not self.is_answered:
            self._region = report.region
        if not self.is_answered:
            self._witnesses = self.poll.witnesses or self._witnesses
        if report.successor:
            self._adopt(*report.successor)

    def _adopt(self, track: Track, link: Witness) -> None:
        """From now on all is in the view of this track, whose reading is that witness's."""

        def moved(witness: Witness) -> Witness:
            return witness._replace(pose=track.pose_from(link.to_sheet, witness.pose))

        is_refreshed = self.is_answered and len(self.poll.witnesses) == 1
        track.place_at(track.pose_from(link.to_sheet, self.track.pose))
        track.frames_lost, track.counters.has_rover = self.track.frames_lost, self.track.counters.has_rover
        self.poll = self.poll._replace(ballots=tuple(each and moved(each) for each in self.poll.ballots))
        self._witnesses = self.poll.witnesses + [moved(each) for each in self._witnesses[:1] if is_refreshed]
        start, goal = (None if xy is None else link.from_sheet(xy[None])[0] for xy in self.request.given)
        self.request, self._moved = self.request._replace(given=(start, goal)), ()
        outline = (
            track.reading.floor.outline if track.reading.is_answer else link.from_sheet(self._region.outline)
        )
        self._region, self.track = Region(outline, track.reading.floor.pitch, self._region.confidence), track
        self._follow_ends()

    @property
    def _ends(self) -> list[Counter | End]:
        return self.track.counters.at_ends(self.track.reading.ends) if self.is_answered else []

    def _follow_ends(self) -> None:
        """Routes anew whenever a sign has moved on to another node. If that fails, the old route must go."""
        reading, ends = self.track.reading, self._ends
        is_as_read = all(
            isinstance(now, End) or (now.sign.node == end.node and not now.has_moved)
            for now, end in zip(ends, reading.ends, strict=False)
        )
        if not ends or (is_as_read and not self._moved):
            return
        start, goal = (
            each.xy if isinstance(each, Counter) else reading.plan.nodes[each.node] for each in ends
        )
        if (nodes := (reading.node_at(start), reading.node_at(goal))) != self._moved:
            self._moved, moved = nodes, self._revoted(self.request._replace(given=(start, goal)))
            places = np.array([end.xy for end in self.track.shown.ends])
            if moved.is_answer or gaps_to(np.array([start, goal]), places).max() > reading.floor.pitch:
                self.track.show(moved)

    def _revoted(self, request: Request) -> Reading:
        """Its own reading's answer to this request, if the others that were taken with it confirm that."""
        own = Witness(self.track.reading, self.track.first_pose).asked(request)
        others = [
            each.asked(request) for each in self._witnesses if each.reading.view is not own.reading.view
        ]
        winner = voted([own, *others])
        if concur(own, winner) or not own.reading.is_answer:
            return own.reading
        return replace(own.reading, doubt=Reason.UNCONFIRMED)
