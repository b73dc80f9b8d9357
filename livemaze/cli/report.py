"""What the commands print: JSON lines on standard output, plain messages on standard error."""

from __future__ import annotations

import os
import sys
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

from livemaze.errors import InputError

if TYPE_CHECKING:
    from livemaze.maze import Maze

SOLVED, NO_ROUTE, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130  # exit statuses


class PipeClosed(Exception):
    """Whoever was reading the records has stopped."""


def print_record(source: str, mazes: Sequence[Maze], **fields: object) -> None:
    """Print and flush one record. `fields` are its `frame` and `time`, `page` or `error`."""
    from livemaze.cli.records import record_pieces

    try:
        sys.stdout.writelines(record_pieces(source, mazes, fields))
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise PipeClosed from error
        raise InputError(f"standard output: {error.strerror}") from error


def record_printer(*, wanted: bool, outlive_reader: bool) -> Callable[..., None]:
    """`print_record` if it is `wanted`. A command with a file to finish must outlive the records' reader."""

    def print_if_wanted(source: str, mazes: Sequence[Maze], **fields: object) -> None:
        if wanted:
            with suppress(PipeClosed) if outlive_reader else nullcontext():
                print_record(source, mazes, **fields)

    return print_if_wanted


def say(message: str) -> None:
    """Print one line for the user."""
    print(printable(message), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """The text with its control characters, which a file's name may hold, spelled out."""
    return "".join(ascii(sign)[1:-1] if unicodedata.category(sign) in ("Cc", "Cs") else sign for sign in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def complain(error: InputError) -> None:
    say(f"livemaze: {error}")


def any_solved(mazes: Sequence[Maze]) -> bool:
    return any(maze.status == "solved" for maze in mazes)
