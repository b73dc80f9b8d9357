"""`livemaze check`"""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from livemaze.choices import Mark
from livemaze.cli import options, report
from livemaze.errors import InputError

if TYPE_CHECKING:
    from livemaze.maze import Maze
    from livemaze.workflows.batch import PageResult
    from livemaze.workflows.jobs import Plan
    from livemaze.workflows.settings import Settings

MARKS: dict[Mark, str] = {  # as the tally words them, in its order
    "finished": "finished",
    "unfinished": "unfinished",
    "crosses_wall": "through a wall",
    "unclear": "unclear",
    "no_line": "with no line",
    "not_checked": "not checked",
}


class Row(NamedTuple):
    file: str
    page: int | None  # in a file that has pages
    maze: int | None  # None if there is none to mark
    mark: Mark


def check(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Photos, scans or PDFs, or folders of them.")
    ],
    output: options.BatchOutputOption = None,
    blank: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The sheet as it was handed out: a picture or a PDF."),
    ] = None,
    mark_book: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Also write a row for each maze.")
    ] = None,
    as_json: options.JsonOption = False,
    start: options.StartOption = None,
    goal: options.GoalOption = None,
    hint: options.HintOption = False,
    hints: options.HintsOption = None,
    lens: options.LensOption = None,
    force: options.ForceOption = False,
) -> None:
    """Mark the line that a child drew through each maze.

    It says whether the line gets through, stops short or crosses a wall, and rings the place in
    NAME.checked.EXT. With --json, that is written only if -o is given. The exit status is 0 when
    every maze has a finished line. Sheets from `livemaze print` need no --blank.

    \b
    Examples:
      livemaze check worksheet.jpg
      livemaze check class.pdf --csv marks.csv
      livemaze check scans --blank handout.pdf -o marked
    """
    settings = options.settings(start=start, goal=goal, hint=hint, hints=hints, lens=lens, force=force)
    settings = settings._replace(marking=True, blank=blank)

    from livemaze.media.mark_book import encode_mark_book
    from livemaze.media.outputs import write_whole
    from livemaze.workflows.batch import pages_of, run_batch
    from livemaze.workflows.jobs import plan_jobs

    writes = output is not None or not as_json
    plan = plan_jobs(files, output, settings, write=writes)
    pages, say = pages_of(plan.jobs, settings), report.sayer(wanted=not as_json)
    if mark_book:
        _check_mark_book(mark_book, plan, settings)
    if blank and pages:
        from livemaze.workflows.blanks import need_match

        need_match(blank, ((page.document, page.place) for page in pages), settings)
    report.tell_omissions(plan, as_json=as_json)
    rows: list[Row] = []
    failed = False

    with report.page_teller(
        "Checking", len(pages), _describe, settings, as_json=as_json, writes=writes
    ) as tell:

        def note(page: "PageResult") -> None:
            marks = [Row(page.source, page.number, n, maze.mark) for n, maze in enumerate(page.mazes, 1)]
            rows.extend(marks or [Row(page.source, page.number, None, "not_checked")])
            tell(page)

        with closing(run_batch(plan.jobs, pages, settings, note)) as results:
            for file in results:
                failed |= file.failed
                if file.paged_copy:
                    say(f"Wrote {file.paged_copy}")
    if mark_book:
        listed = rows + [Row(source, None, None, "not_checked") for source, _ in plan.left_alone]
        content = encode_mark_book(
            (report.printable(row.file), row.page or 1, row.maze, row.mark) for row in listed
        )
        write_whole(mark_book, content, force=force)
        say(f"Wrote {mark_book}")
    for line in _tally(rows) if len(rows) > 1 else ():
        say(line)
    raise typer.Exit(report.status(failed, all(row.mark == "finished" for row in rows)))


def _check_mark_book(path: Path, plan: "Plan", settings: "Settings") -> None:
    from livemaze.media.outputs import check_output, file_ids
    from livemaze.workflows.jobs import Job

    inputs = [Path(job.source) for job in [*plan.jobs, *plan.left_alone]]
    check_output(path, force=settings.force, inputs=file_ids([*inputs, *settings.files_read]))
    if any(
        isinstance(job, Job) and job.output and job.output.resolve() == path.resolve() for job in plan.jobs
    ):
        raise InputError(f"{path}: is the name of a checked copy; give --csv another")


def _describe(page: "PageResult") -> str:
    note = " The blank does not match this page." * page.is_unmatched
    if len(page.mazes) < 2:
        return (_verdict(page.mazes[0]) if page.mazes else "no maze found.") + note
    return " ".join(f"Maze {number}: {_verdict(maze)}" for number, maze in enumerate(page.mazes, 1)) + note


def _verdict(maze: "Maze") -> str:
    place = "{:.0f},{:.0f}".format(*maze.attempt.at) if maze.attempt else ""
    return {
        "finished": "finished.",
        "unfinished": f"unfinished: the line stops at {place}.",
        "crosses_wall": f"the line crosses a wall at {place}.",
        "unclear": f"unclear: look at the line near {place}.",
        "no_line": "no line was found.",
        "not_checked": f"not checked. {maze.reason}",
    }[maze.mark]


def _tally(rows: list[Row]) -> list[str]:
    marks = Counter(row.mark for row in rows if row.maze)
    counts = ", ".join(f"{marks[mark]:,} {words}" for mark, words in MARKS.items() if marks[mark])
    doubts: dict[str, dict[int | None, None]] = {}
    for row in rows:
        if row.mark in ("unclear", "not_checked"):
            doubts.setdefault(row.file, {})[row.page] = None
    places = "; ".join(_pages(file, [str(page) for page in pages if page]) for file, pages in doubts.items())
    lines = [f"Of {report.counted(marks.total(), 'maze')}: {counts}" if marks else "No maze was found."]
    return [*lines, f"Look again at {places}"] if doubts else lines


def _pages(file: str, numbers: list[str]) -> str:
    return f"{file}, page{'s' * (len(numbers) > 1)} {', '.join(numbers)}" if numbers else file
