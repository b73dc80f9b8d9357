"""Taps, hints and their wording, for the window and the phone alike."""

from __future__ import annotations

from math import dist
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from livemaze.display import pen
from livemaze.display.hints import Hints
from livemaze.display.sheets import End, Sheet, Sighting, Sightings
from livemaze.display.status import Status, SteadyAdvice, advice_for, status_of
from livemaze.maze import Maze, Point

REACH = 2  # corridor widths outside a maze within which a tap still counts
FINGERTIP = 1 / 40  # of a maze's diagonal: however fine the maze, taps this close are on one spot
EDGE_PX = 1  # a tap on the picture's edge may come back from its sheet just outside
WHOLE_PICTURE_ID = -1


class Solver(Protocol):
    def set_ends(self, *, start: Point | None = None, goal: Point | None = None) -> None: ...

    def forget_ends(self) -> None: ...


class StillSolver:
    """Keeps the ends for a picture that does not move."""

    def __init__(self, start: Point | None = None, goal: Point | None = None) -> None:
        self.start, self.goal = start, goal

    def set_ends(self, *, start: Point | None = None, goal: Point | None = None) -> None:
        self.start, self.goal = start or self.start, goal or self.goal

    def forget_ends(self) -> None:
        self.start = self.goal = None


class Wording(NamedTuple):
    tap: str  # the verb
    more_hints: str  # a sentence


class Mark(NamedTuple):
    end: End
    point: Point
    corridor_width: float


class Guide:
    """Acts on the picture that it last saw. Choices are noted on `sheets`, and outlive it and its solver."""

    def __init__(self, solver: Solver, wording: Wording, sheets: list[Sheet]) -> None:
        self._solver, self._wording, self._sightings = solver, wording, Sightings(sheets)
        self._sheets = sheets
        self.mazes: list[Maze] = []
        self._whole, self._is_still = _whole_picture((1, 1)), False
        self._given: dict[End, tuple[Sheet, int, Point]] = {}  # what the solver has, and for which maze's id
        self._advice = SteadyAdvice()

    def see(self, picture: np.ndarray, mazes: list[Maze], *, is_still: bool) -> None:
        """A still takes taps even with no maze found, since given ends can reveal one."""
        self.mazes, self._is_still, self._whole = mazes, is_still, _whole_picture(picture.shape)
        self._sightings.see(picture, [*mazes, self._whole] if is_still else mazes)

    @property
    def next_end(self) -> End:
        return "goal" if any(map(_lone_start, self._sightings.in_view)) else "start"

    @property
    def has_tapped_ends(self) -> bool:
        return any(
            each.sheet.choices.ends or each.sheet.choices.lone_start for each in self._sightings.in_view
        )

    def tap(self, point: Point, *, hinting: bool) -> str | None:
        """Note the start, or after that the goal. Gives what to tell the user if it was neither."""
        targets = self.mazes or [self._whole] * self._is_still
        maze = max(targets, key=lambda each: depth_in(each, point), default=None)
        if not maze or depth_in(maze, point) < -REACH:
            return self.missed()
        sighting = self._sightings.choose_for(maze)
        choices, spot = sighting.sheet.choices, sighting.on_sheet(point)
        if start := _lone_start(sighting):
            if dist(sighting.in_picture(start), point) < _spot_size(maze):
                return f"That is the start. Now {self._wording.tap} the goal."
            choices.ends, choices.lone_start = {"start": start, "goal": spot}, None
            return None
        for each in self._sightings.in_view:
            each.sheet.choices.lone_start = None
        choices.lone_start = spot
        # One stray touch must not move a child's hints.
        if not (maze is self._whole or (hinting and maze.status == "solved")):
            choices.ends["start"] = spot
        return None

    def missed(self) -> str:
        return f"To set the {self.next_end}, {self._wording.tap} inside a maze."

    def choose_ends(self, maze: Maze, start: Point, goal: Point) -> None:
        sighting = self._sightings.choose_for(maze)
        choices = sighting.sheet.choices
        choices.ends = {"start": sighting.on_sheet(start), "goal": sighting.on_sheet(goal)}
        choices.lone_start = None

    def give_ends(self) -> bool:
        """Hand the solver the ends in view that it lacks. Says whether there were any."""
        chosen = [each for each in self._sightings.in_view if each.sheet.choices.ends]
        before = self._given.copy()
        for sighting in chosen[-1:]:  # a solver has one pair of ends in a picture
            for end, spot in sighting.sheet.choices.ends.items():
                given, point = (sighting.sheet, sighting.maze.id, spot), sighting.in_picture(spot)
                if given != before.get(end) and depth_in(self._whole, point) > -EDGE_PX:
                    x, y = np.clip(point, *self._whole.outline[[0, 2]]).tolist()
                    self._solver.set_ends(**{end: (x, y)})
                    self._given[end] = given
        return self._given != before

    def forget_ends(self) -> None:
        """Of the sheets in view; or with none in view, of all."""
        for sheet in [each.sheet for each in self._sightings.in_view] if self.mazes else self._sheets:
            sheet.choices.ends, sheet.choices.lone_start = {}, None
        self.withdraw_ends()

    def withdraw_ends(self) -> None:
        """From the solver. Those that are still chosen are given again when their sheet is seen."""
        self._solver.forget_ends()
        self._given = {}

    def marks(self) -> list[Mark]:
        """The tapped ends that no route shows."""
        marks = []
        for sighting in self._sightings.in_view:
            choices = sighting.sheet.choices
            around = self.mazes if sighting.maze.id == WHOLE_PICTURE_ID else [sighting.maze]
            spots = {} if any(maze.status == "solved" for maze in around) else choices.ends.copy()
            if choices.lone_start and choices.lone_start != choices.ends.get("start"):
                spots["start"] = choices.lone_start
            size = _spot_size(sighting.maze)
            marks += [Mark(end, sighting.in_picture(spot), size) for end, spot in spots.items()]
        return marks

    def hints(self, maze: Maze) -> Hints:
        sighting = self._sightings.of(maze)
        asked = sighting.sheet.choices.hints if sighting else None
        return Hints(maze, asked.moved(sighting.in_picture) if sighting and asked else None)

    def add_hint(self) -> None:
        for maze in self.mazes:
            if self.hints(maze).has_more:
                sighting = self._sightings.choose_for(maze)
                sighting.sheet.choices.hints = self.hints(maze).one_more().moved(sighting.on_sheet)

    def status(self, now_s: float, *, hinting: bool) -> Status:
        tap, mazes = self._wording.tap, self.mazes
        advice = advice_for(mazes)
        if not self.has_tapped_ends:
            ask = f"This maze does not show its ends. {tap.capitalize()} the start."
            advice = advice_for(mazes, if_no_ends=ask)
        if not self._is_still:
            advice = self._advice.steadied(advice, mazes, now_s)
        if self.next_end == "goal":
            return Status(f"Start set. Now {tap} the goal.")
        solved = [maze for maze in mazes if maze.status == "solved"]
        if not (hinting and solved):
            return status_of(mazes, advice)
        hints = [self.hints(maze) for maze in solved]
        if any(each.has_more for each in hints):
            return Status(
                f"Follow the blue line, and go on from there. {self._wording.more_hints}", pen.GREEN
            )
        if any(len(each.line) for each in hints):
            return Status("There are no more hints: that is the way to the goal.", pen.GREEN)
        return Status("No hint is needed: the line reaches the goal.", pen.GREEN)


def depth_in(maze: Maze, point: Point) -> float:
    """In corridor widths; below 0 outside."""
    return (
        cv2.pointPolygonTest(maze.outline.astype(np.float32), point, measureDist=True) / maze.corridor_width
    )


def _whole_picture(shape: tuple[int, ...]) -> Maze:
    right, bottom = shape[1] - 0.5, shape[0] - 0.5
    outline = np.array([(-0.5, -0.5), (right, -0.5), (right, bottom), (-0.5, bottom)])
    return Maze("no_ends", outline[:0], outline, id=WHOLE_PICTURE_ID)


def _spot_size(maze: Maze) -> float:
    return max(maze.corridor_width, FINGERTIP * float(np.hypot(*np.ptp(maze.outline, axis=0))))


def _lone_start(sighting: Sighting) -> Point | None:
    """A goal in the start's own cell is none."""
    choices = sighting.sheet.choices
    return choices.lone_start or (choices.ends.get("start") if len(sighting.maze.cells or ()) == 1 else None)
