"""What the commands print: JSON lines on standard output, plain messages on standard error."""

from __future__ import annotations

import json
import os
import sys
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

from livemaze.errors import InputError

if TYPE_CHECKING:
    from livemaze.maze import Maze

SOLVED, NO_ROUTE, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130  # exit statuses


class PipeClosed(Exception):
    """Whoever was reading the records has stopped."""


def print_record(source: str, mazes: Sequence[Maze], **fields: object) -> None:
    """Print and flush one record. `fields` are its `frame` and `time`, `page` or `error`."""
    record = {"source": source, **fields, "mazes": [maze.record() for maze in mazes]}
    try:
        print(json.dumps(record), flush=True)
    except OSError as error:
        # Python flushes once more as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise PipeClosed from error
        raise InputError(f"standard output: {error.strerror}") from error


def say(message: str) -> None:
    """Print one line for the user. Control characters, as in a file's name, are spelled out."""
    spelled = (ascii(letter)[1:-1] if unicodedata.category(letter) == "Cc" else letter for letter in message)
    print("".join(spelled), file=sys.stderr, flush=True)


def complain(error: InputError) -> None:
    say(f"livemaze: {error}")


def any_solved(mazes: Sequence[Maze]) -> bool:
    return any(maze.status == "solved" for maze in mazes)
