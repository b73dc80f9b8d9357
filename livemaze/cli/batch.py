"""The run of `solve`: each job's pages solved, written and reported, in order."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, nullcontext
from itertools import islice
from time import monotonic

from livemaze.cli import report
from livemaze.cli.jobs import Job, Refusal
from livemaze.cli.pages import Answer, Page, solve_page
from livemaze.cli.progress import progress
from livemaze.cli.settings import Settings
from livemaze.cli.solved_copy import write_paged_copy
from livemaze.errors import InputError
from livemaze.maze import Maze
from livemaze.media.outputs import write_whole

PAGES_TO_REPAY_A_WORKER = 6  # starting one takes as long as solving a few


def solve_files(jobs: Sequence[Job | Refusal], settings: Settings) -> int:
    """Returns the exit status, which is the worst file's."""
    began, as_json = monotonic(), settings.as_json
    planned = [job for job in jobs if isinstance(job, Job)]
    pages = [page for job in planned for page in _pages_of(job, settings)]
    print_record = report.record_printer(
        wanted=as_json, outlive_reader=any(job.output or job.explanations for job in planned)
    )
    is_long = len(pages) > 1 and not settings.show
    with (
        progress("Solving", len(pages), as_json=as_json) if is_long else nullcontext(int) as show_progress,
        closing(_answers(pages, settings, show_progress)) as answers,
    ):
        statuses = Counter(_Report(job.source, settings, print_record).take(job, answers) for job in jobs)
    if len(jobs) > 1 and not as_json:
        failed = f", and {statuses[report.BAD_INPUT]:,} failed" if statuses[report.BAD_INPUT] else ""
        solved = f"{statuses[report.SOLVED]:,} of {len(jobs):,} files gave a route"
        report.say(f"{solved}{failed}, in {monotonic() - began:.1f} s")
    return max(statuses)


def _pages_of(job: Job, settings: Settings) -> Iterator[Page]:
    always_draw = job.output_is_asked_for or job.document.has_pages
    for place in range(job.document.pages):
        explanation = job.explanations[place] if job.explanations else None
        yield Page(job.document, place, job.output, always_draw, explanation, settings)


def _answers(
    pages: list[Page], settings: Settings, show_progress: Callable[[float], object]
) -> Generator[Answer, None, None]:
    answers = (solve_page(page) for page in pages)
    if (wanted := len(pages) // PAGES_TO_REPAY_A_WORKER) > 1 and not settings.show:
        from livemaze.cli.workers import in_order, usable_cores

        if usable_cores() > 1:
            answers = in_order(solve_page, pages, min(wanted, usable_cores()))
    with closing(answers):
        for done, answer in enumerate(answers, 1):
            show_progress(done)
            yield answer


class _Report:
    """One file's outputs, records and messages."""

    def __init__(self, source: str, settings: Settings, print_record: Callable[..., None]) -> None:
        self._source, self._settings, self._print_record = source, settings, print_record
        self._solved_pages, self._failed = 0, False

    def take(self, job: Job | Refusal, answers: Iterator[Answer]) -> int:
        """Use up the job's share of `answers`, and return its exit status."""
        if isinstance(job, Refusal):
            self._fail(job.error)
        elif job.document.has_pages:
            self._take_pages(job, islice(answers, job.document.pages))
        else:
            self._take_one(job, next(answers))
        return report.BAD_INPUT if self._failed else report.SOLVED if self._solved_pages else report.NO_ROUTE

    def _take_one(self, job: Job, answer: Answer) -> None:
        files = [
            (job.output, answer.solved_file),
            *((path, answer.explanation_file) for path in job.explanations),
        ]
        written = [(path, content) for path, content in files if path and content]
        try:
            for path, content in written:
                write_whole(path, content)
        except InputError as error:
            answer = Answer([], error=str(error))
        if self._tell(answer):
            wrote = " Wrote " + " and ".join(str(path) for path, _ in written) if written else ""
            self._say(f"{self._source}: {_outcome(answer.mazes, job.document.kind)}{wrote}")

    def _take_pages(self, job: Job, answers: Iterator[Answer]) -> None:
        told, written = self._tell_pages(job, answers), False
        try:
            written = bool(job.output and write_paged_copy(job, job.output, told, self._settings.style))
        except InputError as error:
            deque(told, 0)
            self._fail(error)
        deque(told, 0)
        pages = f"{self._solved_pages:,} of {report.counted(job.document.pages, 'page')}"
        if not self._failed:
            self._say(f"{self._source}: a route on {pages}.{f' Wrote {job.output}' if written else ''}")

    def _tell_pages(self, job: Job, answers: Iterator[Answer]) -> Iterator[Answer]:
        for place, answer in enumerate(answers):
            if answer.explanation_file:
                try:
                    write_whole(job.explanations[place], answer.explanation_file)
                except InputError as error:
                    answer = Answer([], error=str(error))
            if self._tell(answer, page=place + 1) and any(maze.reason for maze in answer.mazes):
                self._say(f"{self._source}, page {place + 1}: {_outcome(answer.mazes, job.document.kind)}")
            yield answer

    def _tell(self, answer: Answer, **fields: object) -> bool:
        """Print the record. Returns whether the page could be read."""
        if answer.error:
            self._fail(InputError(answer.error), **fields)
            return False
        self._solved_pages += report.any_solved(answer.mazes)
        self._print_record(self._source, answer.mazes, **fields)
        return True

    def _fail(self, error: InputError, **fields: object) -> None:
        self._failed = True
        report.complain(error)
        self._print_record(self._source, [], **fields, error=str(error))

    def _say(self, message: str) -> None:
        if not self._settings.as_json:
            report.say(message)


def _outcome(mazes: list[Maze], kind: str) -> str:
    """What was found, as whole sentences."""
    if not mazes:
        return "no maze found."
    unsolved = [maze for maze in mazes if maze.status != "solved"]
    reason = f" {unsolved[0].reason}" if unsolved else ""
    if len(mazes) > 1:
        return f"solved {len(mazes) - len(unsolved)} of {len(mazes)} mazes.{reason}"
    maze = mazes[0]
    if unsolved:
        return f"no route{' (-1 moves)' if kind == 'matrix' else ''}.{reason}"
    if not (maze.grid and maze.cells):
        return "solved."
    length = f"{len(maze.cells)} {'move' if kind == 'matrix' else 'cell'}{'s' if len(maze.cells) > 1 else ''}"
    return f"solved in {length}, on a grid of {maze.grid[0]} x {maze.grid[1]}."
