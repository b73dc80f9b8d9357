"""A `LiveSolver` for the length of a run, with the count of what came of its frames."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from livemaze.api import LiveSolver
from livemaze.maze import Maze
from livemaze.workflows.settings import Settings


class Tally:
    def __init__(self, solver: LiveSolver, settings: Settings) -> None:
        self.frames = self.solved = 0
        self.seconds = 0.0
        self._solver, self._began = solver, monotonic()
        self._given = {"start": settings.start, "goal": settings.goal}
        self._failures: Counter[tuple[str, str | None]] = Counter()

    def add(self, mazes: list[Maze]) -> None:
        self.frames += 1
        self.solved += any(maze.status == "solved" for maze in mazes)
        self.seconds = monotonic() - self._began
        self._given = {name: end for name, end in self._given.items() if name in self._solver.waiting_ends}
        self._failures.update({(maze.status, maze.reason): 1 for maze in mazes if maze.status != "solved"})

    @property
    def stray_ends(self) -> list[str]:
        """The options, such as --start=5,5, whose point has lain in no maze."""
        return [f"--{name}={end[0]:g},{end[1]:g}" for name, end in self._given.items() if end]

    def commonest_failure(self) -> tuple[str, str | None, int] | None:
        """A status, its reason and the number of frames that gave it; None if no maze was unsolved."""
        return next(((*failure, frames) for failure, frames in self._failures.most_common(1)), None)


@contextmanager
def following(
    settings: Settings, say: Callable[[str], None], realtime: bool = False
) -> Iterator[tuple[LiveSolver, Tally]]:
    """Given ends that were never used are reported, even if Ctrl-C ends the run."""
    with LiveSolver(**settings.for_solver(), realtime=realtime) as solver:
        tally = Tally(solver, settings)
        try:
            yield solver, tally
        finally:
            if tally.frames and tally.stray_ends:
                say(
                    f"{' and '.join(tally.stray_ends)} never lay in a maze. "
                    "Give a point in a corridor, in the frame's pixels."
                )
