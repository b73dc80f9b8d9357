"""The solved copy of a document, put together from the answers for its pages."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from livemaze.choices import Style
from livemaze.cli.jobs import Job
from livemaze.cli.pages import Answer
from livemaze.cli.report import any_solved
from livemaze.media.outputs import safe_write, write_whole
from livemaze.media.picture_writer import tiff_pages


class _NotWorthKeeping(Exception):
    """Leaves `safe_write` without keeping the draft."""


def write_paged_copy(job: Job, output: Path, answers: Iterable[Answer], style: Style) -> bool:
    """Take the pages as they come, so that only one is held at a time. Returns whether it was written."""
    try:
        if job.document.kind == "PDF":
            _write_pdf(job, output, _worth_keeping(job, answers), style)
        else:
            with safe_write(output) as draft, tiff_pages(draft) as add_page:
                for answer in _worth_keeping(job, answers):
                    add_page(answer.solved_file or b"")
    except _NotWorthKeeping:
        return False
    return True


def _worth_keeping(job: Job, answers: Iterable[Answer]) -> Iterable[Answer]:
    wanted = job.output_is_asked_for
    for answer in answers:
        if answer.error:
            raise _NotWorthKeeping
        wanted |= any_solved(answer.mazes)
        yield answer
    if not wanted:
        raise _NotWorthKeeping


def _write_pdf(job: Job, output: Path, answers: Iterable[Answer], style: Style) -> None:
    from livemaze.cli.pdf_routes import route_strokes
    from livemaze.media.pdf import marked_pdf

    with marked_pdf(job.document.path) as copy:
        for index, answer in enumerate(answers):
            copy.add(index, [stroke for maze in answer.mazes for stroke in route_strokes(maze, style)])
        write_whole(output, copy.encode())
