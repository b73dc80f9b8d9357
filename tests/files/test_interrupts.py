"""Whenever Ctrl-C comes, and however often, the program stops, and each output is whole or absent."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest

from tests.files.samples import COMMAND, drawing, files_here, film, frames_of, save_blocks, save_matrix
from tests.files.test_pdfs import blank_pdf, save_pdf
from tests.window.running import PATIENCE_S, until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and process groups")
ROUNDS = 4


def small_files():
    return [
        "solve",
        *(save_matrix(f"{n}.txt") for n in range(150)),
        *(save_blocks(f"{n}.png") for n in range(50)),
    ]


def pdfs():
    return ["solve", *(save_pdf(f"{n}.pdf", drawing(), drawing()) or f"{n}.pdf" for n in range(3))]


def videos():
    return ["video", *(film(f"{n}.mp4", times=15, sound=("aac", 8000)) for n in range(3))]


@contextmanager
def started(*words, **streams):
    """In a group of its own, as a terminal's job is, and once it has got as far as making its folder."""
    with subprocess.Popen([*COMMAND, *words, "-o", "out/"], start_new_session=True, **streams) as process:
        try:
            until(Path("out").exists)
            yield process
        finally:
            process.kill()


def outputs():
    """What each holds. A PDF's bytes differ from run to run in its ID."""
    measures = {".mp4": lambda file: len(frames_of(file)), ".pdf": lambda file: file.stat().st_size // 16}
    return {file.name: measures.get(file.suffix, Path.read_bytes)(file) for file in Path().glob("out/*")}


@pytest.mark.parametrize("make", [small_files, pdfs, videos])
def test_ctrl_c_at_random_times_leaves_only_whole_outputs(make):
    words, rng, statuses = make(), np.random.default_rng(0), []
    with started(*words) as process:
        began = time.monotonic()
        assert process.wait(PATIENCE_S) == 0
    whole, length_s = outputs(), time.monotonic() - began
    for share in (np.arange(ROUNDS) + rng.random(ROUNDS)) / ROUNDS:
        shutil.rmtree("out", ignore_errors=True)
        with started(*words, stderr=subprocess.PIPE) as process:
            for pause_s in (share * length_s, *rng.exponential(0.002, 3), 0.2):
                time.sleep(pause_s)
                with suppress(ProcessLookupError, PermissionError):  # it has ended
                    os.killpg(process.pid, signal.SIGINT)
            messages = process.communicate(timeout=PATIENCE_S)[1]  # it waits for the workers too
        statuses.append(process.returncode)
        assert b"Traceback" not in messages and b"livemaze:" not in messages, messages
        assert outputs().items() <= whole.items() and Path("out").exists() == bool(outputs())
        assert process.returncode == 130 or (process.returncode, outputs()) == (0, whole)
    assert 130 in statuses


LOST_IN_A_DESTRUCTOR = "type('A', (), {'__del__': lambda _: press()})()"
MADE_INTO_AN_ERROR = "try: press()\n    except KeyboardInterrupt: raise ValueError from None"


@pytest.mark.parametrize(
    "moment",
    [
        f"{LOST_IN_A_DESTRUCTOR}; write_whole(Path('a'), b'spoilt', force=False)",
        f"{LOST_IN_A_DESTRUCTOR}\n    while True: pass",
        MADE_INTO_AN_ERROR,
        "try: press()\n    finally: press(); Path('b').unlink()",
    ],
)
def test_ctrl_c_at_an_awkward_moment_still_stops_it_quietly(moment):
    script = f"""
import signal
from pathlib import Path
from livemaze.media.interrupts import ENDINGS, stopping_at
from livemaze.media.outputs import write_whole
press = lambda: signal.raise_signal(signal.SIGINT)
{"Path('b').touch()" if "unlink" in moment else ""}
with stopping_at(ENDINGS):
    {moment}
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=PATIENCE_S, check=False)
    assert (run.returncode, run.stderr, files_here()) == (130, b"", [])


@pytest.mark.parametrize("shows_progress", [False, True])
def test_a_closed_terminal_ends_it_with_no_traceback(shows_progress):
    blank_pdf("a.pdf", 400)
    terminal, screen = os.openpty()
    stderr = screen if shows_progress else subprocess.PIPE
    with started("solve", "a.pdf", "--json", stdout=subprocess.PIPE, stderr=stderr) as process:
        process.stdout.readline()
        os.close(terminal)
        os.killpg(process.pid, signal.SIGHUP)
        assert not process.communicate(timeout=PATIENCE_S)[1]
    os.close(screen)
    assert (process.returncode, files_here()) == (128 + signal.SIGHUP, ["a.pdf"])
