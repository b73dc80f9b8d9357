import json
from typing import NamedTuple

import pytest

from livemaze.cli import app


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def maze(self):
        (record,) = self.records
        (maze,) = record["mazes"]
        return maze

    def is_refusal(self, *words):
        """Status 2, with one line that holds all of these words."""
        assert (self.status, len(self.err.splitlines())) == (2, 1), self
        assert all(word in self.err for word in words), self.err
        return True


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def livemaze(capfd):
    """Runs a command line in this process."""

    def run(*words):
        capfd.readouterr()
        status = app.run([str(word) for word in words])
        return Run(status, *capfd.readouterr())

    return run
