"""`livemaze video`"""

from pathlib import Path
from typing import Annotated

import typer

from livemaze.cli import options, report
from livemaze.errors import InputError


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
    start_xy, goal_xy = options.parse_point(start, "--start"), options.parse_point(goal, "--goal")

    from livemaze.cli.settings import prepare
    from livemaze.cli.video_run import solve_video
    from livemaze.media.outputs import check_video_output
    from livemaze.media.video_reader import VideoReader

    settings = prepare(start_xy, goal_xy, search, style, lens, show=show, as_json=as_json)
    try:
        with VideoReader(Path(file)) as reader:
            target = None if as_json and output is None else _target(reader.path, output)
            if target:
                check_video_output(target, force=force, inputs=filter(None, [reader.path, lens]))
            status = solve_video(file, reader, target, settings)
    except InputError as error:
        report.record_printer(wanted=as_json, outlive_reader=True)(file, [], error=str(error))
        raise
    raise typer.Exit(status)


def _target(source: Path, output: str | None) -> Path:
    from livemaze.media.outputs import make_folder, names_folder

    if output is None or names_folder(output):
        return (source.parent if output is None else make_folder(Path(output))) / f"{source.stem}.solved.mp4"
    return Path(output)
