"""`livemaze video`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from livemaze.cli import options, report
from livemaze.errors import InputError

if TYPE_CHECKING:
    from livemaze.maze import Maze
    from livemaze.workflows.following import Tally


def video(
    file: Annotated[str, typer.Argument(metavar="FILE", help="An mp4, mov, avi, mkv or webm file.")],
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="OUT", help="The mp4 to write, or a folder for it."),
    ] = None,
    as_json: options.JsonOption = False,
    start: options.StartOption = None,
    goal: options.GoalOption = None,
    search: options.SearchOption = "bfs",
    style: options.StyleOption = "line",
    hint: options.HintOption = False,
    mm: options.MmOption = None,
    lens: options.LensOption = None,
    force: options.ForceOption = False,
    show: options.ShowOption = False,
) -> None:
    """Draw the route on every frame of a recorded video.

    It is written beside its input as NAME.solved.mp4, with its sound. With --json, it is written only
    if -o is given. The ends are in the pixels of the first frame.

    \b
    Examples:
      livemaze video clip.mov
      livemaze video clip.mov -o solved.mp4 --style cells
      livemaze video clip.mov --json
    """
    settings = options.settings(
        start=start, goal=goal, search=search, style=style, hint=hint, mm=mm, lens=lens, force=force
    )
    if show:
        options.need_screen_to_show()

    from livemaze.media.video_reader import Frame
    from livemaze.workflows.video import open_video, plan_output, solve_video

    writes = output is not None or not as_json
    record = report.record_printer(wanted=as_json, outlive_reader=writes)

    def tell(frame: Frame, mazes: "list[Maze]") -> None:
        record(file, mazes, frame=frame.number, time=round(float(frame.time), 6))
        show_progress(float(frame.time))

    try:
        with open_video(Path(file)) as reader:
            target = plan_output(reader.path, output, settings) if writes else None
            with report.progress(reader.path.name, reader.duration, as_json=as_json) as show_progress:
                tally = solve_video(reader, target, settings, tell, report.say, show=show)
    except InputError as error:
        report.record_printer(wanted=as_json, outlive_reader=True)(file, [], error=str(error))
        raise

    frames = report.counted(tally.frames, "frame")
    if reader.damage:
        report.say(f"{file}: {reader.damage}; kept the {frames} that could be read")
    if target:
        report.say(
            f"{file}: a route on {tally.solved:,} of {frames}, in {tally.seconds:.1f} s. Wrote {target}"
        )
    if target and not (tally.solved or tally.stray_ends):
        report.say(f"{file}: {_why_no_route(tally)}")
    if tally.stray_ends or not tally.solved:
        raise typer.Exit(report.NO_ROUTE)


def _why_no_route(tally: "Tally") -> str:
    if not (failure := tally.commonest_failure()):
        return "no maze was in view. Film all of one, from nearer, in even light."
    status, reason, frames = failure
    return f"on {report.counted(frames, 'frame')}: {report.advice(status, reason)}"
