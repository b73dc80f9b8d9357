"""What the user has chosen for each sheet, and which of the mazes in view are those sheets.

A maze's `id` lasts only as long as its solver, so a sheet is known by its looks.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import cv2
import numpy as np

from livemaze.display.hints import Reach
from livemaze.display.likeness import Likeness, carried
from livemaze.maze import Maze, Point

End = Literal["start", "goal"]
MOST_SHEETS = 8


@dataclass
class Choices:
    """Points are in the pixels of the sheet's likeness."""

    ends: dict[End, Point] = field(default_factory=dict)
    lone_start: Point | None = None  # tapped, and waiting for its goal
    hints: Reach | None = None


@dataclass(eq=False)
class Sheet:
    likeness: Likeness
    choices: Choices = field(default_factory=Choices)


class Sighting:
    """A sheet as one of a solver's mazes. Once placed, it moves with that maze's outline."""

    def __init__(self, sheet: Sheet, maze: Maze, to_picture: np.ndarray) -> None:
        self.sheet, self.maze, self._to_picture = sheet, maze, to_picture
        self._pins = carried(_pins_of(maze), np.linalg.inv(to_picture))
        self.is_placed = (
            True  # and in doubt after a jump, as when the maze is read again or comes back turned
        )

    def follow(self, maze: Maze) -> None:
        before, pins, self.maze = _pins_of(self.maze), _pins_of(maze), maze
        is_smooth = before.shape == pins.shape and np.ptp(pins - before, axis=0).max() < maze.corridor_width
        if is_smooth and (fit := cv2.findHomography(self._pins, pins)[0]) is not None:
            self._to_picture = fit
        else:
            self._pins, self.is_placed = carried(pins, np.linalg.inv(self._to_picture)), False

    def in_picture(self, point: Point) -> Point:
        x, y = carried(np.array(point), self._to_picture)[0].tolist()
        return x, y

    def on_sheet(self, point: Point) -> Point:
        x, y = carried(np.array(point), np.linalg.inv(self._to_picture))[0].tolist()
        return x, y


class Sightings:
    """Of one solver's mazes. `sheets` has the last chosen for at its end, and may be shared with another."""

    def __init__(self, sheets: list[Sheet]) -> None:
        self._sheets = sheets
        self._by_id: dict[int, Sighting] = {}
        self._frames_in_view: dict[tuple[int, Sheet], int] = {}  # by a maze's id and the newest sheet
        self._picture, self._ids = np.empty(0), set[int]()

    @property
    def in_view(self) -> list[Sighting]:
        """In the order of `sheets`."""
        seen = {each.sheet: each for id_, each in self._by_id.items() if id_ in self._ids}
        return [seen[sheet] for sheet in self._sheets if sheet in seen]

    def of(self, maze: Maze) -> Sighting | None:
        return self._by_id.get(maze.id)

    def see(self, picture: np.ndarray, mazes: list[Maze]) -> None:
        self._picture, self._ids = picture, {maze.id for maze in mazes}
        tries, self._frames_in_view = self._frames_in_view, {}
        for maze in mazes:
            if sighting := self.of(maze):
                sighting.follow(maze)
            if self._sheets and not (sighting and sighting.is_placed):
                key = maze.id, self._sheets[-1]
                self._frames_in_view[key] = frames = tries.get(key, 0) + 1
                if frames.bit_count() == 1:  # ever more seldom, since it costs as much as ten frames
                    self._recognise(maze)

    def choose_for(self, maze: Maze) -> Sighting:
        """The sighting on which to note a new choice."""
        sighting = self.of(maze)
        if not (sighting and sighting.is_placed):
            sighting = self._recognise(maze) or sighting
        if not sighting:
            likeness, to_picture = Likeness.of(self._picture, maze.outline)
            sighting = self._note(Sighting(Sheet(likeness), maze, to_picture))
        others = [sheet for sheet in self._sheets if sheet is not sighting.sheet]
        self._sheets[:] = [*others, sighting.sheet][-MOST_SHEETS:]
        return sighting

    def _recognise(self, maze: Maze) -> Sighting | None:
        likeness, to_picture = Likeness.of(self._picture, maze.outline)
        elsewhere = [each.sheet for each in self.in_view if each.is_placed]
        for sheet in reversed(self._sheets):
            if sheet not in elsewhere and (fit := sheet.likeness.find_in(likeness)) is not None:
                return self._note(Sighting(sheet, maze, to_picture @ fit))
        return None

    def _note(self, new: Sighting) -> Sighting:
        others = [sheet for sheet in self._sheets if sheet is not new.sheet]
        self._by_id = {id_: each for id_, each in self._by_id.items() if each.sheet in others}
        self._by_id[new.maze.id] = new
        return new


def _pins_of(maze: Maze) -> np.ndarray:
    """At least the four points that a homography needs."""
    return maze.outline if len(maze.outline) > 3 else np.vstack([maze.outline, maze.outline.mean(axis=0)])
