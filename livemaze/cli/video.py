"""`livemaze video`"""

from collections import Counter
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from livemaze.cli import options, report
from livemaze.media.files import fault_in

if TYPE_CHECKING:
    from livemaze.maze import Maze
    from livemaze.workflows.following import Tally
    from livemaze.workflows.jobs import Job
    from livemaze.workflows.settings import Settings


def video(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="mp4, mov, avi, mkv or webm files, or folders of them."),
    ],
    output: options.BatchOutputOption = None,
    as_json: options.JsonOption = False,
    start: options.StartOption = None,
    goal: options.GoalOption = None,
    search: options.SearchOption = "bfs",
    style: options.StyleOption = "line",
    hint: options.HintOption = False,
    hints: options.HintsOption = None,
    mm: options.MmOption = None,
    lens: options.LensOption = None,
    force: options.ForceOption = False,
    show: options.ShowOption = False,
) -> None:
    """Draw the route on every frame of recorded videos.

    Each is written beside its input as NAME.solved.mp4, with its sound. With --json, it is written only
    if -o is given. The ends are in the pixels of the first frame.

    \b
    Examples:
      livemaze video clip.mov
      livemaze video clip.mov -o solved.mp4 --style cells
      livemaze video clip.mov --json
      livemaze video *.mp4 -o solved
    """
    began = monotonic()
    settings = options.settings(
        start=start,
        goal=goal,
        search=search,
        style=style,
        hint=hint,
        hints=hints,
        mm=mm,
        lens=lens,
        force=force,
    )
    if show:
        options.need_screen_to_show()

    from livemaze.workflows.jobs import Refusal, plan_jobs

    writes = output is not None or not as_json
    plan = plan_jobs(files, output, settings, write=writes, videos=True)
    report.tell_omissions(plan, as_json=as_json)
    statuses = Counter(
        _refuse(*job, as_json=as_json)
        if isinstance(job, Refusal)
        else _solve_one(job, settings, as_json=as_json, show=show)
        for job in plan.jobs
    )
    if len(plan.jobs) > 1 and not as_json:
        report.say(report.files_tally(statuses, monotonic() - began))
    raise typer.Exit(max(statuses, default=report.SOLVED))


def _solve_one(job: "Job", settings: "Settings", *, as_json: bool, show: bool) -> int:
    """Its exit status."""
    from livemaze.media.video_reader import Frame, VideoReader
    from livemaze.workflows.video import solve_video

    file, target = job.source, job.output
    record = report.record_printer(wanted=as_json, outlive_reader=target is not None, hint=settings.stretches)

    def tell(frame: Frame, mazes: "list[Maze]") -> None:
        record(file, mazes, frame=frame.number, time=round(float(frame.time), 6))
        show_progress(float(frame.time))

    try:
        with (
            VideoReader(job.document.path) as reader,
            report.progress(reader.path.name, reader.duration, as_json=as_json) as show_progress,
        ):
            tally = solve_video(reader, target, settings, tell, report.say, show=show)
    except report.PipeClosed:
        raise
    except Exception as error:  # no one file may end a batch
        return _refuse(file, fault_in(job.document.path, error), as_json=as_json)

    frames = report.counted(tally.frames, "frame")
    if reader.damage:
        report.say(f"{file}: {reader.damage}; kept the {frames} that could be read")
    if target:
        report.say(
            f"{file}: a route on {tally.solved:,} of {frames}, in {tally.seconds:.1f} s. Wrote {target}"
        )
    if target and not (tally.solved or tally.stray_ends):
        report.say(f"{file}: {_why_no_route(tally)}")
    return report.NO_ROUTE if tally.stray_ends or not tally.solved else report.SOLVED


def _refuse(source: str, error: str, *, as_json: bool) -> int:
    report.refuse(source, error, report.record_printer(wanted=as_json, outlive_reader=True))
    return report.BAD_INPUT


def _why_no_route(tally: "Tally") -> str:
    if not (failure := tally.commonest_failure()):
        return "no maze was in view. Film all of one, from nearer, in even light."
    status, reason, frames = failure
    return f"on {report.counted(frames, 'frame')}: {report.advice(status, reason)}"
