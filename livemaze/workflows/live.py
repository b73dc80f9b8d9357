"""The live loop, on a camera or on the demo's clip."""

from __future__ import annotations

import atexit
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from livemaze.api import LiveSolver
from livemaze.display.presentation import Film
from livemaze.display.status import SteadyAdvice, advice_for, status_of
from livemaze.display.viewer import Viewer
from livemaze.maze import Maze
from livemaze.media.camera import Camera
from livemaze.media.feeds import DEMO_CLIP, CameraFeed, DemoFeed, Feed
from livemaze.media.outputs import check_video_output
from livemaze.workflows.following import Tally, following
from livemaze.workflows.settings import Settings
from livemaze.workflows.viewing import Say, open_viewer, presentation_for

DEMO_IDLE_S = 20  # the clip repeats until the window has been left alone for this long
Record = Callable[..., None]  # takes a source and its mazes, then `frame` and `time`


def watch_camera(
    camera: Camera,
    output: Path | None,
    settings: Settings,
    record: Record,
    say: Say,
    *,
    show: bool,
    as_json: bool,
) -> Tally:
    if output:
        check_video_output(output, force=settings.force, inputs=settings.files_read)
    feed, film, viewer = CameraFeed(camera, say), None, None
    with (
        _quick_ctrl_c(feed),
        feed,
        following(settings, say, realtime=True) as (solver, tally),
        ExitStack() as stack,
    ):
        if output:
            from livemaze.media.recording import Recording

            recording = stack.enter_context(Recording(output, say, force=settings.force, must_go_on=as_json))
            film = Film(presentation_for(settings), recording.write)
        if show:
            viewer = stack.enter_context(open_viewer(camera.name, solver, settings, say, film))
        for mazes in _live_loop(feed, solver, record, viewer, film):
            tally.add(mazes)
    return tally


def play_demo(output: Path | None, settings: Settings, record: Record, say: Say, *, show: bool) -> Tally:
    from livemaze.media.video_writer import writing_video

    film = viewer = None
    with following(settings, say) as (solver, tally), ExitStack() as stack:
        if output:
            check_video_output(output, force=settings.force, inputs=[DEMO_CLIP])
            writer = stack.enter_context(writing_video(output, force=settings.force))
            film = Film(presentation_for(settings), writer.write)
        if show:
            viewer = stack.enter_context(open_viewer("demo", solver, settings, say))
        feed = DemoFeed(again=lambda: viewer is not None and viewer.idle_s < DEMO_IDLE_S)
        for mazes in _live_loop(feed, solver, record, viewer, film):
            tally.add(mazes)
    return tally


def _live_loop(
    feed: Feed, solver: LiveSolver, record: Record, viewer: Viewer | None, film: Film | None
) -> Iterator[list[Maze]]:
    """Solve each frame and pass it on, until the feed ends or the user closes the window."""
    numbers, advice = count(), SteadyAdvice()
    for frame in feed:
        if frame is None:
            if viewer and not viewer.show_trouble(feed.trouble):
                break
            continue

        mazes = solver.update(frame.image)

        record(feed.name, mazes, frame=next(numbers), time=round(frame.time, 3))
        yield mazes
        if viewer:  # it films what it shows, paused or not
            if not viewer.show(frame.image, mazes, None if feed.keeps_time else frame.time):
                break
        elif film:
            film.add(
                frame.image,
                mazes,
                status_of(mazes, advice.steadied(advice_for(mazes), mazes, frame.time)),
                frame.time,
            )


@contextmanager
def _quick_ctrl_c(feed: CameraFeed) -> Iterator[None]:
    """Once the window and the recording are closed, Ctrl-C need not wait for a silent stream's timeout."""
    try:
        yield
    except KeyboardInterrupt:
        if feed.is_reading:
            atexit.register(os._exit, 128 + signal.SIGINT)
        raise
