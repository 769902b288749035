"""The options and the surroundings that the commands which search share."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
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

_ALARM_INTERVAL = 0.2
_LONGEST_ALARM = 10**8
_UNINTERRUPTED = "importlib", "numba", "llvmlite"
"""Half an import cannot be taken up again, and half a compilation would never reach the cache."""


class _Expired(BaseException):
    """Not an `Exception`, which the kernel would take for a fault in a certificate."""


@contextmanager
def watching(label: str, timeout: float | None) -> Iterator[Watch]:
    """A clock, and a progress bar that appears only once a search has run for a while."""
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(progress(label)))
        watch = Watch(timeout, lambda done, total: bar()(done, total))
        try:
            with _alarm(timeout):
                yield watch
        except _Expired:
            raise LimitReached(watch.expiry) from None


@contextmanager
def _alarm(seconds: float | None) -> Iterator[None]:
    """Interrupt the stages that never look at the clock, such as a parser and the kernel."""
    main = threading.current_thread() is threading.main_thread()
    if seconds is None or sys.platform == "win32" or not main:
        yield
        return
    previous = signal.signal(signal.SIGALRM, _interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, min(seconds, _LONGEST_ALARM), _ALARM_INTERVAL)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def _interrupt(number: int, frame: FrameType | None) -> None:
    while frame is not None:
        if frame.f_globals.get("__name__", "").startswith(_UNINTERRUPTED):
            return
        frame = frame.f_back
    raise _Expired


@contextmanager
def long_numbers() -> Iterator[None]:
    """Let Python print integers of any length. The solvers bound those that an answer can hold."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)
