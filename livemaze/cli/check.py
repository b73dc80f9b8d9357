"""`livemaze check`"""

from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from livemaze.cli import options, report

if TYPE_CHECKING:
    from livemaze.maze import Maze
    from livemaze.workflows.batch import PageResult

MARKS = {  # as the tally words them, in its order
    "finished": "finished",
    "unfinished": "unfinished",
    "crosses_wall": "through a wall",
    "unclear": "unclear",
    "no_line": "with no line",
    "unread": "not checked",
}


def check(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Photos, scans or PDFs, or folders of them.")
    ],
    output: options.BatchOutputOption = None,
    as_json: options.JsonOption = False,
    start: options.StartOption = None,
    goal: options.GoalOption = None,
    hint: options.HintOption = False,
    lens: options.LensOption = None,
    force: options.ForceOption = False,
) -> None:
    """Mark the line that a child drew through each maze.

    It says whether the line gets through, stops short or crosses a wall, and rings the place in
    NAME.checked.EXT. With --json, that is written only if -o is given. The exit status is 0 when
    every maze has a finished line.

    \b
    Examples:
      livemaze check worksheet.jpg
      livemaze check class.pdf scans -o marked
    """
    settings = options.settings(start=start, goal=goal, hint=hint, lens=lens, force=force)
    settings = settings._replace(marking=True)

    from livemaze.workflows.batch import pages_of, run_batch
    from livemaze.workflows.jobs import plan_jobs

    writes = output is not None or not as_json
    plan = plan_jobs(files, output, settings, write=writes)
    report.tell_omissions(plan, as_json=as_json)
    pages, say = pages_of(plan.jobs, settings), report.sayer(wanted=not as_json)
    marks, failed = Counter[str](), False

    def describe(page: "PageResult") -> str:
        marks.update([_mark(maze) for maze in page.mazes] or ["unread"])
        if len(page.mazes) < 2:
            return _verdict(page.mazes[0]) if page.mazes else "no maze found."
        return " ".join(f"Maze {number}: {_verdict(maze)}" for number, maze in enumerate(page.mazes, 1))

    with (
        report.page_teller("Checking", len(pages), describe, as_json=as_json, writes=writes) as tell,
        closing(run_batch(plan.jobs, pages, settings, tell)) as results,
    ):
        for file in results:
            failed |= file.failed
            if file.paged_copy:
                say(f"Wrote {file.paged_copy}")
    if marks.total() > 1:
        tally = ", ".join(f"{marks[mark]:,} {words}" for mark, words in MARKS.items() if marks[mark])
        say(f"Of {marks.total():,}: {tally}")
    raise typer.Exit(report.status(failed, marks.keys() <= {"finished"}))


def _mark(maze: "Maze") -> str:
    return maze.attempt.status if maze.attempt else "no_line" if maze.status == "solved" else "unread"


def _verdict(maze: "Maze") -> str:
    place = "{:.0f},{:.0f}".format(*maze.attempt.at) if maze.attempt else ""
    return {
        "finished": "finished.",
        "unfinished": f"unfinished: the line stops at {place}.",
        "crosses_wall": f"the line crosses a wall at {place}.",
        "unclear": f"unclear: look at the line near {place}.",
        "no_line": "no line was found.",
        "unread": f"not checked. {maze.reason}",
    }[_mark(maze)]
