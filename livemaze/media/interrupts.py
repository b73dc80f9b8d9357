"""Ctrl-C and the other signals to stop. They raise an exception, so that what is unfinished is cleared away.

It is never raised into the clearing itself, however many signals come.
"""

import _thread
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

ENDINGS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
INSIST_EVERY_S = 0.1

_first_signal = 0
_is_held = False


@contextmanager
def stopping_at(signals: Iterable[int]) -> Iterator[None]:
    """For the whole of a program, which leaves the block by `sys.exit`. After that, signals are ignored."""
    try:
        for number in signals:
            if signal.getsignal(number) != signal.SIG_IGN:  # as it is under nohup
                signal.signal(number, _answer)
        yield
    except (Exception, KeyboardInterrupt):
        if not _first_signal:
            raise
        sys.exit(128 + _first_signal)  # a library has made an error of its own from the interrupt
    finally:
        for number in ENDINGS:
            signal.signal(number, signal.SIG_IGN)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For steps that belong together. They are not begun once a signal has come."""
    global _is_held
    stop_if_asked()
    _is_held = True
    try:
        yield
    finally:
        _is_held = False
    stop_if_asked()


def stop_if_asked() -> None:
    """Call this before acting on a result, which an interrupt that a library swallowed may have spoilt."""
    if _first_signal:
        raise KeyboardInterrupt if _first_signal == signal.SIGINT else SystemExit(128 + _first_signal)


def _answer(number: int, _: object) -> None:
    global _first_signal
    if not _first_signal:
        _first_signal, sys.unraisablehook = number, lambda _: None
        _thread.start_new_thread(_insist, ())
    if not _is_held and sys.exception() is None:
        stop_if_asked()


def _insist() -> None:
    """An exception is lost if it lands in a destructor or a C library's callback, so repeat the signal."""
    while True:
        time.sleep(INSIST_EVERY_S)
        _thread.interrupt_main(signal.Signals(_first_signal))
