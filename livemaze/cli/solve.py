"""`livemaze solve`"""

from collections import Counter
from contextlib import closing
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from livemaze.cli import options, report

if TYPE_CHECKING:
    from livemaze.workflows.batch import PageResult


def solve(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE", help="Photos, scans, PDFs or text matrices of 0 and 1, or folders of them."
        ),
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
    explain: Annotated[
        bool, typer.Option("--explain", help="Also write the stages of the reading, as NAME.explained.png.")
    ] = False,
) -> None:
    """Solve the mazes in pictures, PDFs and matrices.

    Each is written beside its input as NAME.solved.EXT. With --json, it is written only if -o is given.
    In a matrix, the ends are column,row.

    \b
    Examples:
      livemaze solve photo.jpg
      livemaze solve photos worksheets.pdf -o solved
      livemaze solve photo.jpg --start=120,45 --goal=610,580
      livemaze solve photo.jpg --hint
      livemaze solve matrix.txt --json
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

    from livemaze.workflows.batch import pages_of, run_batch
    from livemaze.workflows.jobs import plan_jobs

    writes = output is not None or not as_json
    plan = plan_jobs(files, output, settings, write=writes, explain=explain)
    report.tell_omissions(plan, as_json=as_json)
    pages = pages_of(plan.jobs, settings)
    if show:
        from livemaze.workflows.viewing import browse

        pages = browse(pages, report.say)

    statuses, say = Counter[int](), report.sayer(wanted=not as_json)
    with (
        report.page_teller(
            "Solving", len(pages), _describe, settings, as_json=as_json, writes=writes or explain
        ) as tell,
        closing(run_batch(plan.jobs, pages, settings, tell)) as results,
    ):
        for file in results:
            statuses[report.status(file.failed, bool(file.solved_pages))] += 1
            if file.pages and not file.failed:
                solved = f"{file.solved_pages:,} of {report.counted(file.pages, 'page')}"
                say(f"{file.source}: a route on {solved}.{report.wrote(file.paged_copy)}")
    if len(plan.jobs) > 1:
        say(report.files_tally(statuses, monotonic() - began))
    raise typer.Exit(max(statuses, default=report.SOLVED))


def _describe(page: "PageResult") -> str | None:
    """What was found, as whole sentences. Of a file's pages, only those that need attention get a line."""
    unsolved = [maze for maze in page.mazes if maze.status != "solved"]
    if page.number and not unsolved:
        return None
    if not page.mazes:
        return "no maze found."
    reason = f" {report.advice(unsolved[0].status, unsolved[0].reason)}" if unsolved else ""
    if len(page.mazes) > 1:
        return f"solved {len(page.mazes) - len(unsolved)} of {len(page.mazes)} mazes.{reason}"
    if unsolved:
        return f"no route{' (-1 moves)' if page.is_matrix else ''}.{reason}"
    [maze] = page.mazes
    if not (maze.grid and maze.cells):
        return "solved."
    length = f"{len(maze.cells)} {'move' if page.is_matrix else 'cell'}{'s' if len(maze.cells) > 1 else ''}"
    return f"solved in {length}, on a grid of {maze.grid[0]} x {maze.grid[1]}."
