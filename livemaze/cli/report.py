"""What the commands print: JSON lines on standard output, plain messages on standard error."""

from __future__ import annotations

import errno
import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from livemaze.errors import InputError
from livemaze.media.interrupts import stop_if_asked

if TYPE_CHECKING:
    from livemaze.maze import Maze
    from livemaze.workflows.batch import PageResult
    from livemaze.workflows.jobs import Plan
    from livemaze.workflows.settings import Settings

SOLVED, NO_ROUTE, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130  # exit statuses
CLOSED_PIPE_ERRORS = (errno.EPIPE, errno.EINVAL)  # the second is Windows's
LONGEST_LABEL = 32  # letters, beside the progress bar


class PipeClosed(Exception):
    """Whoever was reading the records has stopped."""


def print_record(source: str, mazes: Sequence[Maze], hint: int | None, **fields: object) -> None:
    """Print and flush one record. `fields` are its `frame` and `time`, `page` or `error`."""
    from livemaze.media.records import record_pieces

    try:
        sys.stdout.writelines(record_pieces(source, mazes, fields, hint))
        sys.stdout.flush()
    except OSError as error:
        _silence(sys.stdout)
        if error.errno in CLOSED_PIPE_ERRORS:
            raise PipeClosed from error
        raise InputError(f"standard output: {error.strerror}") from error


def record_printer(*, wanted: bool, outlive_reader: bool, hint: int | None = None) -> Callable[..., None]:
    """`print_record` if it is `wanted`. A command with a file to finish must outlive the records' reader."""

    def print_if_wanted(source: str, mazes: Sequence[Maze], **fields: object) -> None:
        if wanted:
            with suppress(PipeClosed) if outlive_reader else nullcontext():
                print_record(source, mazes, hint, **fields)

    return print_if_wanted


def say(message: str) -> None:
    """Print one line for the user. The work goes on if nobody is left to read it."""
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def sayer(*, wanted: bool) -> Callable[[str], None]:
    return say if wanted else lambda _: None


def _silence(stream: TextIO) -> None:
    """Python flushes a failed stream once more as it exits, and would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def printable(text: str) -> str:
    """The text with its control characters, which a file's name may hold, spelled out."""
    return "".join(ascii(sign)[1:-1] if unicodedata.category(sign) in ("Cc", "Cs") else sign for sign in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def complain(error: InputError | str) -> None:
    say(f"livemaze: {error}")


def refuse(source: str, error: str, record: Callable[..., None], **fields: object) -> None:
    """The line and the record of a file or a page that could not be done."""
    complain(error)
    record(source, [], **fields, error=error)


def tell_omissions(plan: Plan, *, as_json: bool) -> None:
    """A line for each kind of file that a batch will not work on."""
    if plan.strangers:
        say(f"Passed over what is no {plan.wanted} that can be read: {', '.join(plan.strangers)}")
    if plan.earlier_outputs:
        say(f"Passed over {counted(len(plan.earlier_outputs), 'file')} that livemaze wrote.")
    if plan.left_alone:
        outputs = counted(len(plan.left_alone), "existing output")
        say(f"Left {outputs} alone, and not in the tally; --force overwrites.")
    for source, error in plan.left_alone:
        record_printer(wanted=as_json, outlive_reader=True)(source, [], error=error)


def files_tally(statuses: Counter[int], seconds: float) -> str:
    failed = f", and {statuses[BAD_INPUT]:,} failed" if statuses[BAD_INPUT] else ""
    return f"{statuses[SOLVED]:,} of {statuses.total():,} files gave a route{failed}, in {seconds:.1f} s"


def status(failed: bool, succeeded: bool) -> int:
    return BAD_INPUT if failed else SOLVED if succeeded else NO_ROUTE


def wrote(*paths: Path | None) -> str:
    """The sentence, if any, that ends a file's line."""
    names = " and ".join(str(path) for path in paths if path)
    return names and f" Wrote {names}"


def advice(status: str, reason: str | None) -> str:
    """A maze's reason, with what the command line offers for it."""
    remedy = " Add --show to click the ends, or give --start and --goal." if status == "no_ends" else ""
    return f"{reason}{remedy}"


@contextmanager
def page_teller(
    label: str,
    pages: int,
    describe: Callable[[PageResult], str | None],
    settings: Settings,
    *,
    as_json: bool,
    writes: bool,
) -> Iterator[Callable[[PageResult], None]]:
    """A function that gives each page of a batch its record, or its line if `describe` has one."""
    record, told = record_printer(wanted=as_json, outlive_reader=writes, hint=settings.stretches), count(1)

    def tell(page: PageResult) -> None:
        stop_if_asked()
        fields: dict[str, object] = {"page": page.number} if page.number else {}
        if page.error:
            refuse(page.source, page.error, record, **fields)
        else:
            if (description := describe(page)) and not as_json:
                place = f", page {page.number}" if page.number else ""
                say(f"{page.source}{place}: {description}{wrote(*page.written)}")
            record(page.source, page.mazes, **fields)
        show_progress(next(told))

    with progress(label, pages, as_json=as_json) if pages > 1 else nullcontext(int) as show_progress:
        yield tell


@contextmanager
def progress(label: str, total: float, *, as_json: bool) -> Iterator[Callable[[float], None]]:
    """A function to call with how much of `total` is done. A total of 0 means that it is not known."""
    if not sys.stderr.isatty() or (as_json and sys.stdout.isatty()):  # records would tear the bar
        yield lambda _: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(compact=True),
        TextColumn("left" if total else ""),
        console=Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    task = bar.add_task(printable(label)[:LONGEST_LABEL], total=total or None)
    try:
        with suppress(OSError):  # the work outlives a terminal that is closed
            bar.start()
        yield lambda done: bar.update(task, completed=done)
    finally:
        with suppress(OSError):
            bar.stop()
