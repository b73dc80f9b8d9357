"""A recorded video: every frame solved, reported, shown and written."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from livemaze.api import LiveSolver
from livemaze.display.route_animation import RouteAnimation
from livemaze.maze import Maze
from livemaze.media.video_reader import Frame, VideoReader
from livemaze.media.video_writer import writing_video
from livemaze.workflows.following import Tally, following
from livemaze.workflows.settings import Settings, naming

Solved = Iterator[tuple[Frame, list[Maze]]]


def solve_video(
    reader: VideoReader,
    output: Path | None,
    settings: Settings,
    tell: Callable[[Frame, list[Maze]], None],
    say: Callable[[str], None],
    *,
    show: bool,
) -> Tally:
    animation = RouteAnimation()
    with following(settings, say) as (solver, tally), ExitStack() as stack:
        writer = stack.enter_context(writing_video(output, reader, force=settings.force)) if output else None
        answers = _solve_frames(reader, solver)
        if show:
            shown = _shown(answers, reader.path.name, solver, settings, output, say)
            answers = stack.enter_context(closing(shown))
        for frame, mazes in answers:
            tell(frame, mazes)
            if writer:
                animation.draw(frame.image, mazes, float(frame.time), settings.style, settings.stretches)
                writer.write(frame.image, frame.time)
            tally.add(mazes)
    if writer and writer.lost_sound:
        say(f"{reader.path}: part of its sound cannot be decoded, and is missing from {output}")
    return tally


def _solve_frames(reader: VideoReader, solver: LiveSolver) -> Solved:
    for frame in reader:
        with naming(reader.path):
            mazes = solver.update(frame.image, wait=True)
        yield frame, mazes


def _shown(
    answers: Solved,
    name: str,
    solver: LiveSolver,
    settings: Settings,
    output: Path | None,
    say: Callable[[str], None],
) -> Generator[tuple[Frame, list[Maze]], None, None]:
    """The same answers, each after its turn in the window."""
    from livemaze.workflows.viewing import open_viewer

    with open_viewer(name, solver, settings, say) as viewer:
        for frame, mazes in answers:
            is_open = viewer.show(frame.image, mazes, frame.time)
            yield frame, mazes
            if not is_open:
                break
        else:
            return
    if output:
        say(f"Finishing {output} without the window; Ctrl-C gives it up")
        yield from answers
