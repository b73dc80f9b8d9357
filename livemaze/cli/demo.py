"""`livemaze demo`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from livemaze.cli import options, report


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
    hint: options.HintOption = False,
    mm: options.MmOption = None,
    force: options.ForceOption = False,
) -> None:
    """Play a clip of a hand-held maze through the live loop. Needs no camera.

    With no screen, it writes livemaze-demo.mp4 in the current folder, or the next free name.

    \b
    Examples:
      livemaze demo
      livemaze demo --json
    """
    settings = options.settings(
        start=start, goal=goal, search=search, style=style, hint=hint, mm=mm, force=force
    )

    from livemaze.display.screen import why_no_screen
    from livemaze.media.outputs import numbered_names
    from livemaze.workflows.live import play_demo

    no_screen = None if output or as_json else why_no_screen()
    if no_screen:
        names = numbered_names(Path("livemaze-demo"), ".mp4")
        output = next(name for name in names if force or not os.path.lexists(name))
    show = not (output or as_json)
    record = report.record_printer(wanted=as_json, outlive_reader=output is not None, hint=settings.stretches)
    tally = play_demo(output, settings, record, report.say, show=show)

    if output:
        why = f"{no_screen[0].upper()}{no_screen[1:]}, so the demo" if no_screen else "The demo"
        report.say(f"{why} was written to {output}: a route on {tally.solved} of {tally.frames} frames")
    if tally.stray_ends or not (show or tally.solved):
        raise typer.Exit(report.NO_ROUTE)
