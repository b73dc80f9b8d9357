"""Many files at once: each job's pages solved, written and reported, in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from livemaze.errors import InputError
from livemaze.maze import Maze
from livemaze.media.files import fault_in
from livemaze.media.outputs import safe_write, write_whole
from livemaze.media.pictures import tiff_pages
from livemaze.workflows.jobs import Job, Refusal
from livemaze.workflows.pages import Answer, PageTask, any_solved, solve_page
from livemaze.workflows.settings import Settings

PAGES_TO_REPAY_A_WORKER = 6  # starting one takes as long as solving a few


class PageResult(NamedTuple):
    """What came of a picture, a matrix or a page; with an error, perhaps of a whole file."""

    source: str
    mazes: Sequence[Maze] = ()
    number: int | None = None  # from 1, in a file that has pages
    is_matrix: bool = False
    written: Sequence[Path] = ()
    error: str | None = None
    is_unmatched: bool = False  # by the blank that was given


class FileResult(NamedTuple):
    source: str
    failed: bool
    solved_pages: int = 0
    pages: int | None = None  # in a file that has them
    paged_copy: Path | None = None


class _NotWorthKeeping(Exception):
    """Leaves `safe_write` without keeping the draft."""


def pages_of(jobs: Sequence[Job | Refusal], settings: Settings) -> list[PageTask]:
    return [
        PageTask(
            job.document,
            place,
            job.output,
            job.output_is_asked_for or job.document.has_pages,
            job.explanations[place] if job.explanations else None,
            settings,
        )
        for job in jobs
        if isinstance(job, Job)
        for place in range(job.document.pages)
    ]


def run_batch(
    jobs: Sequence[Job | Refusal],
    pages: list[PageTask],
    settings: Settings,
    tell: Callable[[PageResult], None],
) -> Generator[FileResult, None, None]:
    """Each file's result, after `tell` has had those of its `pages`. Close it to stop the workers."""
    with closing(_answers(pages)) as answers:
        for job in jobs:
            if isinstance(job, Refusal):
                tell(PageResult(job.source, error=job.error))
                yield FileResult(job.source, failed=True)
            elif job.document.has_pages:
                yield _finish_pages(job, islice(answers, job.document.pages), settings, tell)
            else:
                tell(result := _write_page(job, 0, next(answers), settings))
                yield FileResult(job.source, bool(result.error), any_solved(result.mazes))


def _answers(pages: list[PageTask]) -> Generator[Answer, None, None]:
    if (wanted := len(pages) // PAGES_TO_REPAY_A_WORKER) > 1:
        from livemaze.workflows.workers import in_order, usable_cores

        if usable_cores() > 1:
            return in_order(solve_page, pages, min(wanted, usable_cores()), _fatal_page)
    return (solve_page(page) for page in pages)


def _fatal_page(page: PageTask) -> Answer:
    return Answer([], error=f"{page.document.path}: its reading was killed, perhaps for want of memory")


def _write_page(job: Job, place: int, answer: Answer, settings: Settings) -> PageResult:
    """Write the files that belong to this page alone."""
    number = place + 1 if job.document.has_pages else None
    files = {}
    if job.output and answer.solved_file and not number:
        files[job.output] = answer.solved_file
    if answer.explanation_file:
        files[job.explanations[place]] = answer.explanation_file
    try:
        for path, content in files.items():
            write_whole(path, content, force=settings.force)
    except InputError as error:
        return PageResult(job.source, number=number, error=str(error))
    is_matrix = job.document.kind == "matrix"
    return PageResult(
        job.source, answer.mazes, number, is_matrix, list(files), answer.error, answer.is_unmatched
    )


def _finish_pages(
    job: Job, answers: Iterator[Answer], settings: Settings, tell: Callable[[PageResult], None]
) -> FileResult:
    """The copy takes the pages as they come, so that only one is held at a time."""
    failed, solved_pages, paged_copy = False, 0, None

    def told() -> Iterator[Answer]:
        nonlocal failed, solved_pages
        for place, answer in enumerate(answers):
            tell(result := _write_page(job, place, answer, settings))
            failed |= bool(result.error)
            solved_pages += any_solved(result.mazes)
            yield answer._replace(error=result.error)

    remaining, fault = told(), None
    try:
        if job.output:
            _write_copy(job, job.output, _worth_keeping(job, remaining), settings)
            paged_copy = job.output
    except _NotWorthKeeping:
        pass
    except Exception as error:  # no one file may end a batch
        fault = fault_in(job.document.path, error)
    deque(remaining, 0)
    if fault:
        tell(PageResult(job.source, error=fault))
    return FileResult(job.source, failed or bool(fault), solved_pages, job.document.pages, paged_copy)


def _worth_keeping(job: Job, answers: Iterable[Answer]) -> Iterator[Answer]:
    wanted = job.output_is_asked_for
    for answer in answers:
        if answer.error:
            raise _NotWorthKeeping
        wanted |= answer.is_worth_a_copy
        yield answer
    if not wanted:
        raise _NotWorthKeeping


def _write_copy(job: Job, output: Path, answers: Iterable[Answer], settings: Settings) -> None:
    if job.document.kind == "PDF":
        from livemaze.media.pdf_overlay import write_overlaid

        strokes = [answer.strokes for answer in answers]
        with safe_write(output, force=settings.force) as draft:
            write_overlaid(job.document.path, strokes, draft)
    else:
        with safe_write(output, force=settings.force) as draft, tiff_pages(draft) as add_page:
            for answer in answers:
                add_page(answer.solved_file or b"")
