"""Work shared among the cores, with the results in order.

Each worker has a pipe of its own, so that it can be killed at any moment. Those of a pool cannot.
"""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import get_context, resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from livemaze.media.interrupts import uninterrupted

Task = TypeVar("Task")
Result = TypeVar("Result")

MOST_WORKERS = 8  # each holds a picture in memory
TASKS_AHEAD = 4  # for each worker, so that results do not pile up behind a slow one
PIPE_ERRORS = (EOFError, OSError)  # the process at its other end has gone


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


def in_order(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int, on_death: Callable[[Task], Result]
) -> Generator[Result, None, None]:
    """`map`, in other processes. A task that kills its process gives `on_death`. Close it to kill them."""
    processes: list[BaseProcess] = []
    idle: list[Connection] = []
    busy: dict[Any, int] = {}  # each pipe, with the number of its task
    results: dict[int, Result] = {}
    sent = given = 0
    try:
        while given < len(tasks):
            while len(busy) < workers and sent < min(len(tasks), given + TASKS_AHEAD * workers):
                pipe = idle.pop() if idle else _start(work, processes)
                busy[pipe] = sent
                with suppress(*PIPE_ERRORS):  # reading from it fails too
                    pipe.send(tasks[sent])
                sent += 1
            if given in results:
                yield results.pop(given)
                given += 1
                continue
            answered: list[Any] = wait(busy)
            for pipe in answered:
                number = busy.pop(pipe)
                try:
                    results[number] = pipe.recv()
                    idle.append(pipe)
                except PIPE_ERRORS:
                    results[number] = on_death(tasks[number])
    finally:
        for process in processes:
            process.kill()
            process.join()


def _start(work: Callable[[Task], Result], processes: list[BaseProcess]) -> Connection:
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(work, theirs), daemon=True)
    with uninterrupted(), theirs, _born_deaf():
        process.start()
        processes.append(process)
    return ours


@contextmanager
def _born_deaf() -> Iterator[None]:
    """A terminal sends Ctrl-C to the workers too, but it is for the main process to answer."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # or it starts with the first worker, and unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(work: Callable[[Task], Result], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    import cv2

    cv2.setNumThreads(1)
    with suppress(*PIPE_ERRORS):
        while True:
            pipe.send(work(pipe.recv()))
