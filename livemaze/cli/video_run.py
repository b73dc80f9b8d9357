"""The run of `video`: every frame solved, reported, shown and written."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from time import monotonic

from livemaze.api import LiveSolver
from livemaze.cli import report
from livemaze.cli.progress import progress
from livemaze.cli.settings import Settings, naming
from livemaze.display.overlay import draw
from livemaze.maze import Maze
from livemaze.media.files import blaming
from livemaze.media.outputs import safe_write
from livemaze.media.video_reader import Frame, VideoReader
from livemaze.media.video_writer import VideoWriter

# isort: split
from av import FFmpegError  # after cv2, which the reader loads

Solved = Iterator[tuple[Frame, list[Maze]]]


def solve_video(source: str, reader: VideoReader, output: Path | None, settings: Settings) -> int:
    """Returns the exit status."""
    began, frames, solved = monotonic(), 0, 0
    solver = LiveSolver(**settings.for_solver())
    print_record = report.record_printer(wanted=settings.as_json, outlive_reader=output is not None)
    with ExitStack() as stack:
        show_progress = stack.enter_context(
            progress(reader.path.name, reader.duration, as_json=settings.as_json)
        )
        writer = stack.enter_context(_writing(output, reader)) if output else None
        answers = _solve_frames(reader, solver)
        if settings.show:
            answers = stack.enter_context(closing(_shown(answers, source, solver, settings, output)))
        for frame, mazes in answers:
            print_record(source, mazes, frame=frame.number, time=round(float(frame.time), 6))
            if writer:
                writer.write(draw(frame.image, mazes, settings.style), frame.time)
            frames, solved = frames + 1, solved + report.any_solved(mazes)
            show_progress(float(frame.time))

    if reader.damage:
        report.say(
            f"{source}: {reader.damage}; kept the {report.counted(frames, 'frame')} that could be read"
        )
    if output or not settings.as_json:
        tally = f"a route on {solved:,} of {report.counted(frames, 'frame')}, in {monotonic() - began:.1f} s."
        report.say(f"{source}: {tally}{f' Wrote {output}' if output else ''}")
    return report.SOLVED if solved else report.NO_ROUTE


def _solve_frames(reader: VideoReader, solver: LiveSolver) -> Solved:
    for frame in reader:
        with naming(reader.path):
            mazes = solver.update(frame.image)
        yield frame, mazes


def _shown(
    answers: Solved, name: str, solver: LiveSolver, settings: Settings, output: Path | None
) -> Generator[tuple[Frame, list[Maze]], None, None]:
    """The same answers, each after its turn in the window."""
    from livemaze.cli.show import open_viewer

    with open_viewer(name, solver, settings.style) as viewer:
        for frame, mazes in answers:
            is_open = viewer.show(frame.image, mazes, frame.time)
            yield frame, mazes
            if not is_open:
                break
        else:
            return
    if output:
        report.say(f"Finishing {output} without the window; Ctrl-C gives it up")
        yield from answers


@contextmanager
def _writing(output: Path, reader: VideoReader) -> Iterator[VideoWriter]:
    with (
        safe_write(output) as draft,
        blaming(output, "cannot be written", FFmpegError),
        VideoWriter(draft, reader) as writer,
    ):
        yield writer
