"""The program in a process of its own, watched while it runs."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import islice

PATIENCE_S = 30  # generous: tests check what happens, and the benchmarks how soon
NO_SCREEN = {name: value for name, value in os.environ.items() if name != "DISPLAY"}


def until(look):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def start(*words, folder=None, environment=NO_SCREEN):
    command = [sys.executable, "-m", "livemaze", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, env=environment, text=True, **pipes)


@contextmanager
def running(*words, **settings):
    with start(*words, **settings) as process:
        try:
            yield Program(process)
        finally:
            process.kill()


def finished(*words, **settings):
    with running(*words, **settings) as program:
        program.wait()
        return program


class Program:
    """`records` and `messages` grow as it prints. Each record gains `read_at`, by `time.monotonic()`."""

    def __init__(self, process):
        self.process, self.records, self.messages = process, [], []
        self._readers = [threading.Thread(target=read, daemon=True) for read in (self._read, self._listen)]
        for reader in self._readers:
            reader.start()

    @property
    def status(self):
        return self.process.returncode

    def next_record(self, wanted=lambda record: True):
        """The first record from now on that is `wanted`."""
        seen = len(self.records)

        def look():
            nonlocal seen
            assert self.process.poll() is None, self.messages
            fresh = list(islice(self.records, seen, None))
            seen += len(fresh)
            return next(filter(wanted, fresh), None)

        return until(look)

    def wait(self):
        self.process.wait(2 * PATIENCE_S)
        for reader in self._readers:
            reader.join()
        return self.status

    def _read(self):
        for line in self.process.stdout:
            self.records.append({"read_at": time.monotonic(), **json.loads(line)})

    def _listen(self):
        self.messages.extend(line.rstrip("\n") for line in self.process.stderr)
