"""Trace a child's ink against the walls: it gets through, stops short, or crosses one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from livemaze.choices import Verdict
from livemaze.geometry import distances
from livemaze.marking.blank import DOORWAY, Blank
from livemaze.marking.corridors import Corridors
from livemaze.marking.crossings import Pieces, Touch
from livemaze.marking.ink import find_ink
from livemaze.solving.graph import components
from livemaze.stretches import stretches
from livemaze.vision.raster import at_pixels

# In pitches:
LIFT = 1.5  # the longest gap in a line
AT_GOAL, AT_START = 1.0, 1.6  # how near a line must come; a late beginning matters less
SAME_FORK = 0.7
THRESHOLD = 0.15  # ink that gets no farther in at a door is an arrow's tip, or the ground outside
SHORTEST_LINE = 0.25
STRAY_INK = 1.5  # the most that may be left unexplained, beside no line or one that stops short
TILE = 0.25  # ink is measured by the tiles that it touches
# In corridor widths, how far a stroke is followed from a wall to see whether it ends there:
BY_WALL = 0.3
BY_OUTER_WALL = 1.3  # farther, since the child's name may reach in and touch the line
HOP = 0.2  # corridor widths; a pen that is lifted so near a wall may have hopped over it
MOST_TOUCHES = 5  # a line that meets itself across more walls than this is no careful one
MOST_INKED = 0.6  # of the maze


class Line(NamedTuple):
    status: Verdict
    at: np.ndarray  # where it stops, or first crosses
    node: int  # the last that it rightly reached
    is_backwards: bool  # some children begin at the goal


def judge(blank: Blank, darkness: np.ndarray) -> Line | None:
    """None if nothing is drawn. A verdict must hold both with and without the faintest strokes."""
    ink = find_ink(blank, darkness)
    if not (ink.possible & blank.body).any():
        return None
    corridors = Corridors(blank)

    def traced(strokes: np.ndarray, short_px: float = 0) -> Line | None:
        return _Tracing(blank, corridors, Pieces(blank, strokes, ink.blur_px, short_px)).line()

    sure, possible = traced(ink.sure), traced(ink.possible)
    if sure and possible and sure.status == possible.status:
        hop = traced(ink.sure, HOP * blank.corridor) if sure.status == "finished" else None
        # Words are printed that near to the outer wall.
        if hop and hop.status == "crosses_wall" and at_pixels(blank.depth, hop.at) > DOORWAY * blank.pitch:
            return hop._replace(status="unclear")
        return possible if sure.status == "unfinished" else sure
    line = sure or possible
    return line and line._replace(status="unclear")


def way_on(blank: Blank, line: Line | None) -> list[np.ndarray]:
    """The nodes of each stretch, from where the line stops."""
    if line and line.status == "finished":
        return []
    start, goal = (blank.goal, blank.start) if line and line.is_backwards else (blank.start, blank.goal)
    way = blank.way(line.node if line else start, goal)
    return [way[part] for part in stretches(blank.nodes / blank.pitch, blank.links, way, start)]


def _ink_within(blank: Blank, corridors: Corridors, pieces: Pieces) -> tuple[np.ndarray, np.ndarray]:
    """The points of the pieces that get inside the maze, as far out as its doorways, and their stations."""
    numbers = at_pixels(pieces.numbers, pieces.points)
    is_deep = at_pixels(blank.depth, pieces.points) > THRESHOLD * blank.pitch
    points = pieces.points[np.isin(numbers, numbers[is_deep])]
    stations = corridors.station_at(points)
    for end in (blank.start, blank.goal):
        stations[(stations < 0) & (distances(points, blank.nodes[end]) < DOORWAY * blank.pitch)] = end
    return points[stations >= 0], stations[stations >= 0]


class _Tracing:
    """How far the ink leads along the corridors, with small gaps closed."""

    def __init__(self, blank: Blank, corridors: Corridors, pieces: Pieces) -> None:
        self.blank, self.corridors, self.pieces = blank, corridors, pieces
        self.points, self.stations = _ink_within(blank, corridors, pieces)
        inked = np.unique(self.stations)
        self.from_start, self.to_goal = corridors.from_ends
        begins, ends = (each[inked].min(initial=np.inf) <= AT_START for each in corridors.from_ends)
        self.is_backwards = bool(ends and not begins)
        if self.is_backwards:
            self.from_start, self.to_goal = self.to_goal, self.from_start
        runs = corridors.runs(inked, LIFT)
        self.reached = inked[np.isin(runs[inked], runs[inked[self.from_start[inked] <= AT_START]])]
        self.is_followed = np.isin(self.stations, self.reached)  # for each point

    def line(self) -> Line | None:
        has_stray_ink = self._length(self.points[~self.is_followed]) > STRAY_INK
        if self._length(self.points[self.is_followed]) <= SHORTEST_LINE:
            if not has_stray_ink:
                return None
            start = int(self.from_start.argmin())
            return self._line("unclear", start, self.points[self.from_start[self.stations].argmin()])
        last, touches = self._last_station(), 0
        for place, station, is_crossing in self._meetings():
            if is_crossing:
                return self._line("crosses_wall", last if station < 0 else station, place)
            touches += 1
        if self.to_goal[self.reached].min() > AT_GOAL:
            return self._line("unclear" if has_stray_ink else "unfinished", last)
        if touches > MOST_TOUCHES or len(self.points) > MOST_INKED * self.blank.body.sum():
            return self._line("unclear", last)
        return self._line("finished", int(self.to_goal.argmin()))

    def _last_station(self) -> int:
        """Of the tips that leave the route latest, the deepest. The others were tried and given up."""
        depths = self.from_start[self.reached]
        headway = (depths - self.to_goal[self.reached]) / 2
        return int(self.reached[(depths * (headway > headway.max() - SAME_FORK)).argmax()])

    def _line(self, status: Verdict, station: int, at: np.ndarray | None = None) -> Line:
        at = self.corridors.points[station] if at is None else at.astype(float)
        return Line(status, at, self.corridors.node_by(station), self.is_backwards)

    def _length(self, points: np.ndarray) -> float:
        return TILE * len(np.unique(points // (TILE * self.blank.pitch) @ [1, self.blank.walls.size]))

    def _meetings(self) -> Iterator[tuple[np.ndarray, int, bool]]:
        """Where ink lies across a wall from the line, in the line's order.

        Each place comes with its station, or -1 if that was not reached, and whether the line crosses there.
        """
        if not (pairs := self.pieces.facing()):
            return
        numbers = np.array([[touch.piece for touch in pair] for pair in pairs])
        followed = np.unique(at_pixels(self.pieces.numbers, self.points[self.is_followed]))
        joined = components(len(self.pieces.is_slight), numbers)
        stations = self.corridors.station_at(np.array([[touch.middle for touch in pair] for pair in pairs]))
        depths = np.where(np.isin(stations, self.reached), self.from_start[stations], np.inf)
        # A line can run unseen under a wall. So if ink gets to the goal all the same, all of it is the line.
        arrives_astray = (self.to_goal[self.stations[~self.is_followed]] <= AT_GOAL).any()
        is_own = np.isin(joined[numbers[:, 0]], joined[followed]) | (
            arrives_astray & (stations >= 0).all(axis=1)
        )
        is_own &= (stations >= 0).any(axis=1)
        for n in sorted(np.flatnonzero(is_own), key=lambda n: depths[n].min()):
            if (place := self.pieces.wall_between(*pairs[n])) is None or self.pieces.is_slight[
                numbers[n]
            ].any():
                continue
            station = stations[n, depths[n].argmin()] if depths[n].min() < np.inf else -1
            if stations[n].min() >= 0:
                yield place, station, self._goes_through(pairs[n], np.isin(numbers[n], followed).sum() == 1)
            elif self.pieces.arms(pairs[n][stations[n].argmax()], BY_OUTER_WALL) == 1:
                yield place, station, True

    def _goes_through(self, pair: tuple[Touch, Touch], is_only_way: bool) -> bool:
        """Both strokes end at the wall; or one does, and nothing else leads to the ink beyond it."""
        ends = [self.pieces.arms(touch, BY_WALL) <= 1 for touch in pair]
        return any(ends) if is_only_way else all(ends)
