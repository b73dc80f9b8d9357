"""What the window's keys and clicks do."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Protocol

import numpy as np

from livemaze.choices import Search
from livemaze.display import pen
from livemaze.display.guide import REACH, Guide, Solver, Wording, depth_in
from livemaze.display.letterbox import size_of
from livemaze.display.presentation import Presentation
from livemaze.display.search_animation import SEARCH_HABITS, SEARCH_NAMES, SearchAnimation
from livemaze.display.status import Keys, Status
from livemaze.display.window import ESCAPE
from livemaze.errors import InputError
from livemaze.maze import Maze, Point

WORDING = Wording("click", "H gives another hint.")
NOTICE_S = 2.5
STAGES_SNAPSHOT_WH = (1920, 1080)
NO_FRAME_YET = np.full((9, 16, 3), pen.NIGHT, np.uint8)


class MazeSource(Solver, Protocol):
    """What the controls need of a `LiveSolver`."""

    search: Search

    def update(self, frame: np.ndarray, *, wait: bool = False) -> list[Maze]: ...


class Controls:
    """Acts on `frame` and `mazes`, which are those last shown."""

    def __init__(
        self, solver: MazeSource, presentation: Presentation, save_snapshot: Callable[[np.ndarray], Path]
    ) -> None:
        self._solver, self._presentation, self._save_snapshot = solver, presentation, save_snapshot
        self.frame: np.ndarray = NO_FRAME_YET
        self._guide = presentation.guide = Guide(solver, WORDING, sheets=[])
        self.closed = self.paused = self.is_still = False
        self.page: tuple[int, int] | None = None  # this still's number, from 1, and how many there are
        self.page_turn = 0  # on or back, if it was closed to see another
        self._notice, self._notice_ends = Status(""), 0.0
        self._last_click: Point | None = None
        self._actions: dict[str, Callable[[], None]] = {
            " ": self._pause,
            "s": self._snapshot,
            "c": self._switch_style,
            "m": self._mirror,
            "h": self._add_hint if presentation.hint else self._hide_route,
            "t": self._think,
            ".": partial(self._step_search, 1),
            ",": partial(self._step_search, -1),
            "b": self._switch_search,
            "e": self._show_stages,
            "f": self._forget_ends,
            "r": self._swap_ends,
            "n": partial(self._turn_page, 1),
            "p": partial(self._turn_page, -1),
            "q": self._close,
            ESCAPE: self._close,
        }

    @property
    def mazes(self) -> list[Maze]:
        return self._guide.mazes

    def press(self, key: str) -> None:
        if key in self._actions:
            self._actions[key]()

    def click(self, point: Point | None) -> None:
        """Set the start, or after that the goal. A click off the maze may just be raising the window."""
        if (
            refusal := self._guide.tap(point, hinting=self._presentation.hint)
            if point
            else self._guide.missed()
        ):
            self._tell(refusal)
            return
        self._last_click = point
        if self._guide.give_ends():
            self._show_new_ends()
        self._tell("")

    def next_frame(self, frame: np.ndarray, mazes: list[Maze]) -> None:
        self.frame = frame
        self._guide.see(frame, mazes, is_still=self.paused)
        self._guide.give_ends()

    def status(self) -> Status:
        if self._notice.text and monotonic() < self._notice_ends:
            return self._notice
        if search := self._presentation.search_animation:
            return Status(search.caption())
        status = self._guide.status(monotonic(), hinting=self._presentation.hint)
        if self._presentation.route_hidden and status.colour == pen.GREEN:
            status = Status("Your turn: find the way from green to red", pen.GREEN)
        if self.page:
            status = status._replace(text=f"Page {self.page[0]} of {self.page[1]}. {status.text}")
        return status._replace(text=f"Paused. {status.text}") if self.paused and not self.is_still else status

    def key_list(self) -> Keys:
        presentation = self._presentation
        other_search = "B", "BFS" if presentation.search == "backtrack" else "backtrack"
        if search := presentation.search_animation:
            pause = "Space", "play" if search.paused else "pause"
            return (
                pause,
                (".", "step"),
                (",", "step back"),
                other_search,
                ("T", "stop"),
                ("S", "snapshot"),
                ("Q", "quit"),
            )
        return (
            *([("N", "next"), ("P", "previous")] if self.page else []),
            ("Click", self._guide.next_end),
            ("R", "reverse"),
            ("F", "forget"),
            *([] if self.is_still else [("Space", "play" if self.paused else "pause")]),
            ("H", "next hint" if presentation.hint else "show" if presentation.route_hidden else "hide"),
            ("C", "line" if presentation.style == "cells" else "cells"),
            ("M", "mirror"),
            *([] if presentation.hint else [("T", "think"), other_search]),
            ("E", "stages"),
            ("S", "snapshot"),
            ("Q", "quit"),
        )

    def _pause(self) -> None:
        """While a search is shown, the frames stop and go with it."""
        search = self._presentation.search_animation
        paused = not (search.paused if search else self.paused)
        self.paused = self.is_still or paused
        self.next_frame(self.frame, self.mazes)
        if search:
            search.paused = paused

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

    def _add_hint(self) -> None:
        self._guide.add_hint()
        self._tell("")

    def _think(self) -> None:
        if self._presentation.search_animation:
            self._presentation.search_animation = None
        else:
            self._start_search(paused=False)

    def _step_search(self, moves: int) -> None:
        if search := self._presentation.search_animation:
            search.step(moves)
            self._tell("")
        else:
            self._start_search(paused=True)
        self.paused |= self._presentation.search_animation is not None

    def _start_search(self, paused: bool) -> None:
        if self._presentation.hint:
            self._tell("The search would give the route away")
            return
        search = SearchAnimation(self.mazes, self._presentation.search)
        search.paused = paused
        self._presentation.search_animation = None if search.is_empty else search
        self._tell("There is no search to show" if search.is_empty else "")

    def _switch_search(self) -> None:
        search: Search = "backtrack" if self._presentation.search == "bfs" else "bfs"
        self._solver.search = self._presentation.search = search
        self._solve_again()
        if shown := self._presentation.search_animation:
            self._start_search(shown.paused)
        else:
            self._tell(f"{SEARCH_NAMES[search]} {SEARCH_HABITS[search]}")

    def _swap_ends(self) -> None:
        """Of the maze that was last clicked, or else of the first that has a route."""
        solved, click = [maze for maze in self.mazes if len(maze.route)], self._last_click
        if not solved:
            self._tell("There is no route to reverse")
            return
        maze = next((maze for maze in solved if click and depth_in(maze, click) >= -REACH), solved[0])
        last_pixel_xy = np.subtract(size_of(self.frame), 1)
        ends = maze.route[[-1, 0]]
        if (np.abs(ends - ends.clip(0, last_pixel_xy)) > maze.corridor_width).any():
            self._tell("To swap the start and the goal, show both")
            return
        start, goal = map(tuple, ends.clip(0, last_pixel_xy).tolist())
        self._guide.choose_ends(maze, start, goal)
        self._guide.give_ends()
        self._show_new_ends()
        self._tell("Start and goal swapped")

    def _show_stages(self) -> None:
        self._presentation.stages_shown = not self._presentation.stages_shown

    def _forget_ends(self) -> None:
        self._guide.forget_ends()
        self._show_new_ends()
        self._tell("Back to the maze's own start and goal")

    def _turn_page(self, step: int) -> None:
        if self.page and 1 <= self.page[0] + step <= self.page[1]:
            self.page_turn, self.closed = step, True

    def _close(self) -> None:
        self.page_turn, self.closed = 0, True

    def _show_new_ends(self) -> None:
        self._presentation.start_afresh()
        self._solve_again()

    def _solve_again(self) -> None:
        """While frames are coming, the next one shows the change."""
        if self.paused:
            self.next_frame(self.frame, self._solver.update(self.frame, wait=True))

    def _tell(self, text: str, colour: pen.Colour = pen.BLUE) -> None:
        self._notice, self._notice_ends = Status(text, colour), monotonic() + NOTICE_S
