"""`livemaze solve`"""

from typing import Annotated

import typer

from livemaze.cli import options


def solve(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Photos, scans, PDFs or text matrices of 0 and 1.")
    ],
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="The file to write; for several inputs, a folder."
        ),
    ] = None,
    as_json: options.JsonOption = False,
    start: options.StartOption = None,
    goal: options.GoalOption = None,
    search: options.SearchOption = "bfs",
    style: options.StyleOption = "line",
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
      livemaze solve *.jpg worksheets.pdf -o solved
      livemaze solve photo.jpg --start=120,45 --goal=610,580
      livemaze solve matrix.txt --json
    """
    start_xy, goal_xy = options.parse_point(start, "--start"), options.parse_point(goal, "--goal")

    from livemaze.cli.batch import solve_files
    from livemaze.cli.jobs import plan_jobs
    from livemaze.cli.settings import prepare

    settings = prepare(start_xy, goal_xy, search, style, lens, show=show, as_json=as_json)
    jobs = plan_jobs(
        files, output, lens, write=output is not None or not as_json, explain=explain, force=force
    )
    raise typer.Exit(solve_files(jobs, settings))
