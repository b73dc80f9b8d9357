"""What the window's keys and clicks do."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Literal, Protocol

import cv2
import numpy as np

from livemaze.choices import Search
from livemaze.display import pen
from livemaze.display.letterbox import size_of
from livemaze.display.presentation import Presentation
from livemaze.display.search_animation import SEARCH_CAPTIONS, Replay, has_search
from livemaze.display.status import Keys, Status, status_of
from livemaze.display.window import ESCAPE
from livemaze.errors import InputError
from livemaze.maze import Maze, Point

End = Literal["start", "goal"]
NOTICE_S = 2.5
CLICK_REACH = 2  # corridor widths outside a maze within which a click still counts
STAGES_SNAPSHOT_WH = (1920, 1080)
NO_FRAME_YET = np.full((9, 16, 3), pen.NIGHT, np.uint8)


class Solver(Protocol):
    """What the controls need of a `LiveSolver`."""

    search: Search

    def update(self, frame: np.ndarray) -> list[Maze]: ...

    def set_ends(self, *, start: Point | None = None, goal: Point | None = None) -> None: ...

    def forget_ends(self) -> None: ...


class Controls:
    """Acts on `frame` and `mazes`, which are those last shown."""

    def __init__(
        self, solver: Solver, presentation: Presentation, save_snapshot: Callable[[np.ndarray], Path]
    ) -> None:
        self._solver, self._presentation, self._save_snapshot = solver, presentation, save_snapshot
        self.frame: np.ndarray = NO_FRAME_YET
        self.mazes: list[Maze] = []
        self.closed = self.paused = self.is_still = False
        self.clicked: dict[End, Point] = {}  # shown until the paper has had time to move
        self._next_end: End = "start"
        self._notice, self._notice_ends = Status(""), 0.0
        self._replay: Replay | None = None
        self._actions = {
            " ": self._pause,
            "s": self._snapshot,
            "c": self._switch_style,
            "m": self._mirror,
            "h": self._hide_route,
            "t": self._think,
            "b": self._switch_search,
            "e": self._show_stages,
            "f": self._forget_ends,
            "q": self._close,
            ESCAPE: self._close,
        }

    def press(self, key: str) -> None:
        if key in self._actions:
            self._actions[key]()

    def click(self, point: Point | None) -> None:
        """Set the start, or after that the goal. A click off the maze may just be raising the window."""
        end = self._next_end
        vouched = self.paused and not self.mazes  # given ends can reveal a maze that was passed over
        if not (point and (vouched or any(_is_near(maze, point) for maze in self.mazes))):
            self._tell(f"To set the {end}, click inside a maze")
            return
        self._solver.set_ends(**{end: point})
        self.clicked[end], self._next_end = point, "goal" if end == "start" else "start"
        self._solve_again()
        self._tell("Start set: now click the goal" if end == "start" else "")

    def next_frame(self, frame: np.ndarray, mazes: list[Maze]) -> None:
        self.frame, self.mazes = frame, mazes
        if monotonic() > self._notice_ends:
            self.clicked.clear()

    def advance_search(self) -> None:
        """Bring the animated search up to the present."""
        if self._replay and self._replay.is_over():
            self._replay = None
        self._presentation.search_progress = self._replay.progress() if self._replay else None

    def status(self) -> Status:
        if self._notice.text and monotonic() < self._notice_ends:
            return self._notice
        if self._replay and self._replay.progress() < 1:
            return Status(SEARCH_CAPTIONS[self._presentation.search])
        status = status_of(self.mazes)
        if [maze.status for maze in self.mazes] == ["no_ends"]:
            status = status._replace(text=f"This maze does not show its ends. Click the {self._next_end}.")
        if self._presentation.route_hidden and status.colour == pen.GREEN:
            status = Status("Your turn: find the way from green to red", pen.GREEN)
        return status._replace(text=f"Paused. {status.text}") if self.paused and not self.is_still else status

    def key_list(self) -> Keys:
        presentation = self._presentation
        return (
            ("Click", self._next_end),
            ("F", "forget ends"),
            *([] if self.is_still else [("Space", "play" if self.paused else "pause")]),
            ("H", "show route" if presentation.route_hidden else "hide route"),
            ("C", "line" if presentation.style == "cells" else "cells"),
            ("M", "mirror"),
            ("T", "think"),
            ("B", "BFS" if presentation.search == "backtrack" else "backtrack"),
            ("E", "stages"),
            ("S", "snapshot"),
            ("Q", "quit"),
        )

    def _pause(self) -> None:
        self.paused = self.is_still or not self.paused

    def _snapshot(self) -> None:
        size_wh = STAGES_SNAPSHOT_WH if self._presentation.stages_shown else size_of(self.frame)
        try:
            self._tell(
                f"Saved {self._save_snapshot(self._presentation.picture(self.frame, self.mazes, size_wh))}"
            )
        except InputError as error:
            self._tell(str(error), pen.RED)

    def _switch_style(self) -> None:
        self._presentation.style = "cells" if self._presentation.style == "line" else "line"

    def _mirror(self) -> None:
        self._presentation.mirrored = not self._presentation.mirrored

    def _hide_route(self) -> None:
        self._presentation.route_hidden = not self._presentation.route_hidden

    def _think(self) -> None:
        if self._replay:
            self._replay = None
        elif any(map(has_search, self.mazes)):
            self._replay = Replay(self.mazes, self._presentation.search)
            self._tell("")
        else:
            self._tell("There is no search to show")

    def _switch_search(self) -> None:
        search: Search = "backtrack" if self._presentation.search == "bfs" else "bfs"
        self._solver.search = self._presentation.search = search
        self._solve_again()
        self._replay = self._replay and Replay(self.mazes, search)
        self._tell(SEARCH_CAPTIONS[search])

    def _show_stages(self) -> None:
        self._presentation.stages_shown = not self._presentation.stages_shown

    def _forget_ends(self) -> None:
        self._solver.forget_ends()
        self.clicked, self._next_end = {}, "start"
        self._solve_again()
        self._tell("Back to the maze's own start and goal")

    def _close(self) -> None:
        self.closed = True

    def _solve_again(self) -> None:
        """While frames are coming, the next one shows the change."""
        if self.paused:
            self.mazes = self._solver.update(self.frame)

    def _tell(self, text: str, colour: pen.Colour = pen.BLUE) -> None:
        self._notice, self._notice_ends = Status(text, colour), monotonic() + NOTICE_S


def _is_near(maze: Maze, point: Point) -> bool:
    inside_by = cv2.pointPolygonTest(maze.outline.astype(np.float32), point, measureDist=True)
    return inside_by >= -CLICK_REACH * maze.corridor_width
