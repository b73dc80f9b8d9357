"""A recorded video: every frame solved, reported, shown and written."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from itertools import chain, pairwise, takewhile
from pathlib import Path

from livemaze.api import LiveSolver
from livemaze.display.route_animation import RouteAnimation
from livemaze.geometry import overlap
from livemaze.maze import Maze, in_reading_order
from livemaze.media.video_reader import Frame, VideoReader
from livemaze.media.video_writer import writing_video
from livemaze.workflows.following import Tally, following
from livemaze.workflows.settings import Settings, naming

HELD_S, HELD_BYTES = 2, 400e6  # the most of a video that waits for a route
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
        answers = _solved_at_once(reader, solver) if show else _carried_back(reader, solver)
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


def _solved_at_once(reader: VideoReader, solver: LiveSolver) -> Solved:
    """For the window, where a click is on the solver's last frame."""
    for frame in reader:
        with naming(reader.path):
            mazes = solver.update(frame.image, wait=True)
        yield frame, mazes


def _carried_back(reader: VideoReader, solver: LiveSolver) -> Solved:
    """Frames that lack a route are held for a while, and get it once it is confirmed."""
    held: deque[tuple[Frame, list[Maze]]] = deque()
    for frame, following_frame in pairwise(chain(reader, [None])):
        assert frame
        with naming(reader.path):
            mazes = solver.update(frame.image, wait=not following_frame)
        for maze in mazes:
            lacking = list(takewhile(lambda each: maze.id not in _routed(each[1]), reversed(held)))  # noqa: B023
            if maze.status == "solved" and lacking:
                earlier = solver.carried_back(maze, (each.image for each, _ in lacking))
                for (_, shown), carried in zip(lacking, earlier, strict=False):
                    shown[:] = in_reading_order(
                        [carried, *(each for each in shown if not overlap(each.outline, carried.outline))]
                    )
        held.append((frame, mazes))
        is_complete = bool(mazes) and len(_routed(mazes)) == len(mazes)
        while held and (
            is_complete
            or frame.time - held[0][0].time >= HELD_S
            or len(held) * frame.image.nbytes > HELD_BYTES
        ):
            yield held.popleft()
    yield from held


def _routed(mazes: list[Maze]) -> set[int]:
    return {maze.id for maze in mazes if maze.status == "solved"}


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
