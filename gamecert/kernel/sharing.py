"""Lets a run over many certificates replay once a lemma that several of them hold.

Nothing is kept beyond the run, and a certificate is accepted or rejected just as it is alone.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import Any

from gamecert.kernel.reading import index
from gamecert.kernel.work import spend, work_left

_costs: ContextVar[dict[str, int] | None] = ContextVar("replayed", default=None)


class Sharing:
    def __init__(self) -> None:
        self._costs: dict[str, int] = {}

    @contextmanager
    def __call__(self) -> Iterator[None]:
        token = _costs.set(self._costs)
        try:
            yield
        finally:
            _costs.reset(token)


def fingerprint(statement: Any, steps: list[Any], earlier: list[str], point: Any = None) -> str:
    """Of all that a replay reads. A step names a lemma by its place, which differs elsewhere."""
    used = [earlier[index(s["lemma"], len(earlier))] for s in steps if "lemma" in s]
    rest = [s | {"lemma": None} if "lemma" in s else s for s in steps]
    # Not JSON, which writes a tuple as a list and the key None as "null".
    return sha256(repr([statement, point, rest, used]).encode()).hexdigest()


def once(key: str, replay: Callable[[], None]) -> None:
    """Replay, unless the very same was replayed in this run. Its work is charged either way."""
    costs = _costs.get()
    if costs is None:
        replay()
    elif key in costs:
        spend(costs[key])
    else:
        before = work_left()
        replay()
        costs[key] = before - work_left()
