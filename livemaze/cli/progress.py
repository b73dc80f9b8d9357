"""A progress bar with the time left, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from livemaze.cli.report import printable

LONGEST_LABEL = 32  # letters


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
    with bar:
        yield lambda done: bar.update(task, completed=done)
