"""Options and output that the commands share."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gamecert.core.errors import InputError
from gamecert.core.exact import rational

if TYPE_CHECKING:
    from rich.console import Console

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Seed = Annotated[int, typer.Option(min=0, help="The seed of all random draws.")]
SearchTimeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", help="The time to search for each claim's proof; by default about 10."
    ),
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, help="Processes for the runs. The results do not depend on it."),
]


def number(option: str, text: str) -> Fraction:
    """The exact value of an option."""
    try:
        return rational(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def print_json(answer: dict[str, Any]) -> None:
    """Print an answer for programs. Fractions become strings such as "1/3"."""
    print(json.dumps(answer, default=_exact, allow_nan=False))


def _exact(value: object) -> str:
    if not isinstance(value, Fraction):
        raise TypeError(f"{type(value).__name__} has no JSON form")
    return str(value)


def console(*, stderr: bool = False) -> "Console":
    """A terminal on which users' text stays text: brackets in a name are not markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress(label: str) -> Iterator[Callable[[float, float], None]]:
    """A bar on standard error, if that is a terminal. Yields `report(done, total)`."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """Keep what a user's code prints, here or in a worker, out of the command's own output."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
