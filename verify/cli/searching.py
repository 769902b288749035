"""The options and the surroundings that `game` and `sweep` share."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Option

from algorithms.games.watch import Watch
from verify.cli.common import progress

Limit = Annotated[
    int, Option(min=0, help="The most equilibria to list. Counts and WRaE stay exact.")
]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="Give up after this long, with exit status 3.")
]
Html = Annotated[Path | None, Option(help="Also write the answer as one self-contained page.")]


@contextmanager
def watching(label: str, timeout: float | None) -> Iterator[Watch]:
    """A clock, and a progress bar that appears only once a search has run for a while."""
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(progress(label)))
        yield Watch(timeout, lambda done, total: bar()(done, total))


@contextmanager
def long_numbers() -> Iterator[None]:
    """Let Python print integers of any length. The solvers bound those that an answer can hold."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)
