"""Work shared among the cores, with the results in order."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, suppress
from multiprocessing import get_context, parent_process
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

MOST_WORKERS = 8  # each holds a picture in memory
TASKS_AHEAD = 4  # for each worker, so that results do not pile up behind a slow one


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


def in_order(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int, on_death: Callable[[Task], Result]
) -> Generator[Result, None, None]:
    """`map`, in other processes. A task that kills its process gives `on_death`. Close it to stop them."""
    done = 0
    while done < len(tasks):
        with suppress(BrokenProcessPool), closing(_pooled(work, tasks[done:], workers)) as results:
            for result in results:
                done += 1
                yield result
        if done < len(tasks):  # any task that was under way may be to blame, so the next runs alone
            try:
                yield from _pooled(work, [tasks[done]], 1)
            except BrokenProcessPool:
                yield on_death(tasks[done])
            done += 1


def _pooled(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int
) -> Generator[Result, None, None]:
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _become_worker)
    pending: deque[Future[Result]] = deque()
    try:
        _start(pool, workers)
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > TASKS_AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(pool: ProcessPoolExecutor, workers: int) -> None:
    """Workers are born deaf to Ctrl-C, which is for the main process to answer."""
    answer = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        for _ in range(workers):
            pool.submit(int)
    finally:
        signal.signal(signal.SIGINT, answer)


def _become_worker() -> None:
    import cv2

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cv2.setNumThreads(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
