"""The live loop, which `live` and `demo` share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from imutils.video import FPS

from livemaze.api import LiveSolver
from livemaze.cli import report
from livemaze.display.presentation import Film
from livemaze.display.status import status_of
from livemaze.display.viewer import Viewer
from livemaze.media.camera_feed import Captured


class Feed(Protocol):
    """Frames, or None while there is none, with `trouble` saying why."""

    name: str
    trouble: str | None
    keeps_time: bool  # as a camera does; a file gives its frames as fast as they are asked for

    def __iter__(self) -> Iterator[Captured | None]: ...


class Tally(NamedTuple):
    frames: int
    solved: int
    rate: float  # frames a second

    def __str__(self) -> str:
        return f"A route on {self.solved:,} of {self.frames:,} frames, at {self.rate:.0f} frames a second"


def run_loop(
    feed: Feed, solver: LiveSolver, *, as_json: bool, viewer: Viewer | None, film: Film | None
) -> Tally:
    """Solve each frame and pass it on, until the feed ends or the user closes the window."""
    clock, frames, solved = FPS().start(), 0, 0
    for frame in feed:
        if frame is None:
            if viewer and not viewer.show_trouble(feed.trouble):
                break
            continue

        mazes = solver.update(frame.image)

        if as_json:
            report.print_record(feed.name, mazes, frame=frames, time=round(frame.time, 3))
        frames, solved = frames + 1, solved + report.any_solved(mazes)
        clock.update()
        if viewer:  # it films what it shows, paused or not
            if not viewer.show(frame.image, mazes, None if feed.keeps_time else frame.time):
                break
        elif film:
            film.add(frame.image, mazes, status_of(mazes), frame.time)
    clock.stop()
    return Tally(frames, solved, clock.fps() if frames else 0)
