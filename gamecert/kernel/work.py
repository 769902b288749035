"""A limit on the work of a replay, so that its time and memory stay linear in its size.

A short term can expand to a vast polynomial. So work is counted, in units of about one operation
on small fractions, and a certificate pays for it with its length.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from gamecert.kernel.reading import Rejected

FREE_WORK = 1_000_000
WORK_PER_CHARACTER = 10

_left: ContextVar[list[int] | None] = ContextVar("work left", default=None)


@contextmanager
def metered() -> Iterator[None]:
    """Count work. Elsewhere, as when a search uses the kernel's algebra, it is free."""
    token = _left.set([FREE_WORK])
    try:
        yield
    finally:
        _left.reset(token)


def earn(characters: int) -> None:
    spend(-WORK_PER_CHARACTER * characters)


def work_left() -> int:
    return (_left.get() or [0])[0]


def spend(units: int) -> None:
    if left := _left.get():
        left[0] -= units
        if left[0] < 0:
            raise Rejected("it takes more work to replay than its size allows")
