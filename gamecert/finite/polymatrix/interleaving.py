"""A portfolio of two methods, which take turns. The first to finish gives the answer.

Both are exact, so they agree. Their turns are measured in work, and not by the clock.
"""

from collections.abc import Callable, Generator
from typing import TypeAlias, TypeVar

from gamecert.core.watch import Watch

T = TypeVar("T")
R = TypeVar("R")

Resumable: TypeAlias = Generator[int, None, T | None]
"""Yields the table entries that it has worked on. Returns its answer, or None if it gives up."""

_WORK_PER_TURN = 2**18
"""About a fifth of what the search does between two turns."""
_HEAD_START = 2


class _AlternativeFinished(Exception):
    pass


def interleave(search: Callable[[Watch], T], alternative: Resumable[R], watch: Watch) -> T | R:
    """The alternative starts only after the first turns, so a short search pays nothing for it."""
    credit = -_HEAD_START * _WORK_PER_TURN

    def take_turn() -> None:
        nonlocal credit
        credit += _WORK_PER_TURN
        try:
            while credit > 0:
                credit -= next(alternative)
                watch.check()
        except StopIteration as stop:
            if stop.value is not None:
                raise _AlternativeFinished(stop.value) from None

    try:
        return search(watch.with_pause(take_turn))
    except _AlternativeFinished as finished:
        answer: R = finished.args[0]
        return answer


def finish(alternative: Resumable[R], watch: Watch) -> R | None:
    """Run what is left of a alternative on its own."""
    try:
        while True:
            next(alternative)
            watch.check()
    except StopIteration as stop:
        answer: R | None = stop.value
        return answer
