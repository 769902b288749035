"""Python's defaults suit neither millions of small objects nor deep recursion."""

import gc
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def collect_rarely() -> None:
    """For a process of our own that keeps millions of small objects."""
    gc.unfreeze()
    gc.set_threshold(200_000)


def set_aside() -> None:
    """Collect now, and pass over what is left until `collect_rarely` is called again.

    A pool's worker would otherwise walk all that it keeps once a second.
    """
    gc.collect()
    gc.freeze()


def with_stack(job: Callable[[], T]) -> T:
    """CPython maps and unmaps memory whenever its frames cross the end of a 16 KiB block.

    This frame is given 1 MiB, so it gets a block of 2, and the calls below it use the rest.
    """
    return job()


with_stack.__code__ = with_stack.__code__.replace(co_stacksize=2**17)
