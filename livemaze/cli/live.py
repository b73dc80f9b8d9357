"""`livemaze live`"""

import atexit
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from livemaze.cli import options, report

if TYPE_CHECKING:
    from livemaze.media.camera_feed import CameraFeed


def live(
    words: Annotated[  # all of them, since typer's refusal of a stray URL would quote its password
        list[str] | None,
        typer.Argument(metavar="CAMERA", help="A number or name from `livemaze cameras`, or a stream's URL."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Record what is shown, as an mp4.")
    ] = None,
    as_json: options.JsonOption = False,
    show: Annotated[bool, typer.Option("--show", help="Open the window even with --json.")] = False,
    start: options.StartOption = None,
    goal: options.GoalOption = None,
    search: options.SearchOption = "bfs",
    style: options.StyleOption = "line",
    lens: options.LensOption = None,
    force: options.ForceOption = False,
) -> None:
    """Show the route on any maze that is held up to a camera.

    \b
    Examples:
      livemaze live                     the default camera
      livemaze live 1 -o lesson.mp4     the second camera, recorded
      livemaze live http://192.168.1.20:8080/video --json
    """
    start_xy, goal_xy = options.parse_point(start, "--start"), options.parse_point(goal, "--goal")

    from livemaze.api import LiveSolver
    from livemaze.cli.loop import run_loop
    from livemaze.cli.show import open_viewer
    from livemaze.display.presentation import Film, Presentation
    from livemaze.display.screen import need_screen, why_no_screen
    from livemaze.media.camera import find_camera
    from livemaze.media.camera_feed import CameraFeed
    from livemaze.media.outputs import check_video_output

    camera = find_camera(" ".join(words) if words else None)
    if show or not (as_json or output):
        need_screen(
            "leave out --show" if show else f"use --json or -o FILE to read {camera.name} without one"
        )
    if output:
        check_video_output(output, force=force, inputs=[lens] if lens else [])
    solver = LiveSolver(start=start_xy, goal=goal_xy, search=search, lens=lens)
    feed, film, viewer = CameraFeed(camera, report.say), None, None

    with _quick_ctrl_c(feed), feed, ExitStack() as stack:
        if output:
            from livemaze.media.recording import Recording

            film = Film(Presentation(style, search), stack.enter_context(Recording(output, report.say)).write)
        if show or not (as_json or why_no_screen()):
            viewer = stack.enter_context(open_viewer(camera.name, solver, style, film))
        tally = run_loop(feed, solver, as_json=as_json, viewer=viewer, film=film)
    report.say(str(tally))


@contextmanager
def _quick_ctrl_c(feed: "CameraFeed") -> Iterator[None]:
    """Once the window and the recording are closed, Ctrl-C need not wait for a silent stream's timeout."""
    try:
        yield
    except KeyboardInterrupt:
        if feed.is_reading:
            atexit.register(os._exit, report.INTERRUPTED)
        raise
