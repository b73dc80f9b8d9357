"""`livemaze demo`"""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from livemaze.cli import options, report

IDLE_S = 20  # the clip repeats until the window has been left alone for this long


def demo(
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write an mp4 instead of showing it."),
    ] = None,
    as_json: options.JsonOption = False,
    start: options.StartOption = None,
    goal: options.GoalOption = None,
    search: options.SearchOption = "bfs",
    style: options.StyleOption = "line",
    force: options.ForceOption = False,
) -> None:
    """Play a clip of a hand-held maze through the live loop. Needs no camera.

    With no screen, it writes livemaze-demo.mp4 in the current folder, or the next free name.

    \b
    Examples:
      livemaze demo
      livemaze demo --json
    """
    start_xy, goal_xy = options.parse_point(start, "--start"), options.parse_point(goal, "--goal")

    from livemaze.api import LiveSolver
    from livemaze.cli.loop import run_loop
    from livemaze.cli.show import open_viewer
    from livemaze.display.presentation import Film, Presentation
    from livemaze.display.screen import why_no_screen
    from livemaze.media.demo_clip import CLIP, DemoFeed
    from livemaze.media.outputs import check_video_output, numbered_names, safe_write
    from livemaze.media.video_writer import VideoWriter

    solver, film, viewer = LiveSolver(start=start_xy, goal=goal_xy, search=search), None, None
    no_screen = None if output or as_json else why_no_screen()
    if no_screen:
        names = numbered_names(Path("livemaze-demo"), ".mp4")
        output = next(name for name in names if force or not os.path.lexists(name))
    with ExitStack() as stack:
        if output:
            check_video_output(output, force=force, inputs=[CLIP])
            draft = stack.enter_context(safe_write(output))
            film = Film(Presentation(style, search), stack.enter_context(VideoWriter(draft)).write)
        elif not as_json:
            viewer = stack.enter_context(open_viewer("demo", solver, style))
        feed = DemoFeed(again=lambda: viewer is not None and viewer.idle_s < IDLE_S)
        tally = run_loop(feed, solver, as_json=as_json, viewer=viewer, film=film)

    if output:
        why = f"{no_screen[0].upper()}{no_screen[1:]}, so the demo" if no_screen else "The demo"
        report.say(f"{why} was written to {output}: a route on {tally.solved} of {tally.frames} frames")
    if not (viewer or tally.solved):
        raise typer.Exit(report.NO_ROUTE)
