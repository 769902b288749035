"""Runs a second method in the pauses of a search, and takes the answer that comes first.

Both are exact, so they agree. Their turns are measured in work, and not by the clock.
"""

from collections.abc import Callable, Generator
from typing import TypeAlias, TypeVar

from gamecert.core.watch import Watch

T = TypeVar("T")
R = TypeVar("R")

Rival: TypeAlias = Generator[int, None, T | None]
"""Yields the table entries that it has worked on. Returns its answer, or None if it gives up."""

_ALLOWANCE = 2**18
"""The rival's work in each pause: about a fifth of the time between two."""
_HEAD_START = 2


class _Overtaken(Exception):
    pass


def race(search: Callable[[Watch], T], rival: Rival[R], watch: Watch) -> T | R:
    """A search that ends within its head start never pays for the rival."""
    credit = -_HEAD_START * _ALLOWANCE

    def take_turn() -> None:
        nonlocal credit
        credit += _ALLOWANCE
        try:
            while credit > 0:
                credit -= next(rival)
                watch.check()
        except StopIteration as stop:
            if stop.value is not None:
                raise _Overtaken(stop.value) from None

    try:
        return search(watch.with_pause(take_turn))
    except _Overtaken as overtaken:
        answer: R = overtaken.args[0]
        return answer


def finish(rival: Rival[R], watch: Watch) -> R | None:
    """Run what is left of a rival on its own."""
    try:
        while True:
            next(rival)
            watch.check()
    except StopIteration as stop:
        answer: R | None = stop.value
        return answer
