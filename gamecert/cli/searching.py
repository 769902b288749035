"""The options and the surroundings that the commands which search share."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Annotated

from typer import Option

from gamecert.cli.common import progress
from gamecert.core.errors import LimitReached
from gamecert.core.watch import Watch

Limit = Annotated[
    int, Option(min=0, help="The most equilibria to list. Counts and WRaE stay exact.")
]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="Give up after this long, with exit status 3.")
]
Html = Annotated[Path | None, Option(help="Also write the answer as one self-contained page.")]
Latex = Annotated[Path | None, Option(help="Also write the answer as LaTeX tables.")]

_RETRY_SECONDS = 0.2
_UNINTERRUPTED = "importlib", "numba", "llvmlite", "weakref"
"""Half an import cannot be taken up again, half a compilation would never reach the cache, and
an exception in a weak reference's callback is only printed."""


class _Expired(BaseException):
    """Not an `Exception`, which the kernel would take for a fault in a certificate."""


@contextmanager
def watching(label: str, timeout: float | None) -> Iterator[Watch]:
    """A clock, and a progress bar that appears only once a search has run for a while."""
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(progress(label)))
        watch = Watch(timeout, lambda done, total: bar()(done, total))
        try:
            with _deadline(timeout):
                yield watch
        except _Expired:
            raise LimitReached(watch.expiry) from None


@contextmanager
def _deadline(seconds: float | None) -> Iterator[None]:
    """Interrupt the stages that never look at the clock, such as a parser and the kernel.

    A timer thread sends the one signal that every system has, which is Ctrl-C's.
    """
    if seconds is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    expired, finished = threading.Event(), threading.Event()

    def send() -> None:
        # A search that watches the clock gets a moment to stop by itself.
        delay = min(seconds + _RETRY_SECONDS, threading.TIMEOUT_MAX)
        while not finished.wait(_RETRY_SECONDS if expired.is_set() else delay):
            expired.set()
            signal.raise_signal(signal.SIGINT)

    def receive(number: int, frame: FrameType | None) -> None:
        if not expired.is_set():
            raise KeyboardInterrupt
        modules = (caller.f_globals.get("__name__", "") for caller, _ in walk_stack(frame))
        if not finished.is_set() and not any(name.startswith(_UNINTERRUPTED) for name in modules):
            raise _Expired

    previous, timer = signal.signal(signal.SIGINT, receive), threading.Thread(target=send)
    try:
        timer.start()
        yield
    finally:
        finished.set()
        timer.join()
        signal.signal(signal.SIGINT, previous)


@contextmanager
def long_numbers() -> Iterator[None]:
    """Let Python print integers of any length. The solvers bound those that an answer can hold."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)
