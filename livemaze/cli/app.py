"""The `livemaze` program: picks the command, and turns the ways that it can end into exit statuses."""

import gc
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from livemaze import __version__
from livemaze.cli import report
from livemaze.errors import InputError
from livemaze.media.interrupts import ENDINGS, stopping_at
from livemaze.media.outputs import clearing_away

COMMANDS = ("live", "video", "solve", "check", "phone", "demo", "print", "calibrate", "cameras")
BATCH_COMMANDS = ("video", "solve", "check")
PROGRAM_OPTIONS = ("--help", "-h", "--version")
LEAST_LIKENESS = 0.8  # of a word to a command, as of "slove" to "solve"
GC_THRESHOLD = 100_000  # new objects; at Python's own, collections take a tenth of the time to start


def main() -> NoReturn:
    """Run the command line and exit."""
    # Our matrices are small, and OpenBLAS's threads only cost time to start and memory to keep.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(GC_THRESHOLD)
    words = expand_wildcards(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
    left_to_asyncio = {signal.SIGINT} if words[:1] == ["phone"] else set()
    with stopping_at(set(ENDINGS) - left_to_asyncio):
        status = run(words)
        gc.freeze()  # or Python spends a tenth of a photo's time collecting garbage on its way out
        sys.exit(status)


def run(words: list[str]) -> int:
    """Run one command line, and return its exit status."""
    if words[:1] == ["help"]:
        words = [*(word for word in words[1:2] if word in COMMANDS), "--help"]
    if is_bare := not words or words[0] not in COMMANDS + PROGRAM_OPTIONS:
        words = ["live", *words]
    try:
        with clearing_away():
            _program([words[0]] if words[0] in COMMANDS else COMMANDS)(words, prog_name="livemaze")
    except SystemExit as ending:
        if ending.code == report.INTERRUPTED and words[0] in BATCH_COMMANDS:
            report.say("Stopped. Any finished outputs are kept.")
        return int(ending.code or 0)
    except InputError as error:
        report.complain(f"{error}{_hint(words[1:])}" if is_bare else error)
        return report.BAD_INPUT
    except report.PipeClosed:
        pass
    except KeyboardInterrupt:
        return report.INTERRUPTED
    return 0


def expand_wildcards(words: list[str]) -> list[str]:
    """As a Unix shell would, and those of Windows do not. There, brackets are only part of a name."""
    from glob import glob

    return [name for word in words for name in sorted(glob(word.replace("[", "[[]"))) or [word]]  # noqa: PTH207


def _hint(words: list[str]) -> str:
    """A mistyped or misplaced command is taken for a camera's name, so say what may have been meant."""
    from difflib import get_close_matches

    first = next((word for word in words if not word.startswith("-")), "")
    meant = get_close_matches(first, COMMANDS, 1, LEAST_LIKENESS)
    return f"; did you mean 'livemaze {meant[0]} ...'?" if meant else ""


def _program(commands: Iterable[str]) -> typer.Typer:
    """The program with only these commands, since each one takes time to set up."""
    program = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    program.callback()(_livemaze)
    for command in commands:
        name = "print_" if command == "print" else command
        program.command(command)(getattr(import_module(f"livemaze.cli.{name}"), name))
    return program


def _show_version(asked: bool) -> None:
    if asked:
        print(f"livemaze {__version__}")
        raise typer.Exit


def _livemaze(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Hold a paper maze up to a webcam and its route appears on the paper.

    With no command, `livemaze [CAMERA]` means `livemaze live [CAMERA]`.

    \b
    Examples:
      livemaze                          the default camera
      livemaze video clip.mp4           writes clip.solved.mp4
      livemaze solve photo.jpg          writes photo.solved.jpg
      livemaze phone                    a phone is the camera and the screen
      livemaze check class.pdf          marks the lines that children drew
      livemaze demo                     needs no camera
      livemaze print -o maze.pdf        a maze to hold up
      livemaze calibrate *.jpg --board 9x6 -o lens.json
      livemaze cameras

    Exit status: 0 with a route, 1 with none, 2 for bad input, 130 on Ctrl-C.
    """
