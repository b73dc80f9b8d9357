"""`livemaze live`"""

from pathlib import Path
from typing import Annotated

import typer

from livemaze.cli import options, report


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
    hint: options.HintOption = False,
    mm: options.MmOption = None,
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
    settings = options.settings(
        start=start, goal=goal, search=search, style=style, hint=hint, mm=mm, lens=lens, force=force
    )

    from livemaze.display.screen import need_screen, why_no_screen
    from livemaze.media.camera import find_camera
    from livemaze.workflows.live import watch_camera

    camera = find_camera(" ".join(words) if words else None)
    if show or not (as_json or output):
        need_screen(
            "leave out --show" if show else f"use --json or -o FILE to read {camera.name} without one"
        )
    record = report.record_printer(wanted=as_json, outlive_reader=False, hint=settings.stretches)
    show = show or not (as_json or why_no_screen())
    tally = watch_camera(camera, output, settings, record, report.say, show=show, as_json=as_json)
    rate = tally.frames / tally.seconds if tally.seconds else 0
    report.say(f"A route on {tally.solved:,} of {tally.frames:,} frames, at {rate:.0f} frames a second")
    if tally.stray_ends:
        raise typer.Exit(report.NO_ROUTE)
