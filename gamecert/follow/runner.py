"""The entry point: a function's value at every point, and where its code is free of errors."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

from gamecert.follow.expression import UNDEFINED, associate, defined, negate, node
from gamecert.follow.machine import Machine
from gamecert.follow.obligations import is_implied
from gamecert.follow.paths import Failure, Path
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.values import ABSENT
from gamecert.kernel.syntax import Expr

_RECURSION_LIMIT = 60_000


@dataclass(frozen=True)
class Followed:
    value: Any
    path: Path

    def sound(self, *stated: Expr) -> Expr:
        """A formula that is true where the code raises no error, and undefined elsewhere.

        It leaves out what follows from the definedness of the stated expressions.
        """
        met = set(self.path.obligations.within(stated))
        unmet = (o.term for o in self.path.obligations if not o.taken and o not in met)
        owed = (defined(term) for term in unmet if term[0] != "all" or not is_implied(term, stated))
        guards = (failure.guard for failure in self.path.failures or ())
        safe = (associate("or", [negate(g), node("=", UNDEFINED, "0")]) for g in guards)
        members = {member.serial: member for member in (*safe, *owed)}
        return associate("and", members.values())


def follow(m: Machine, body: Callable[[], Any]) -> Followed:
    """If every path fails, the first error is raised as Python would raise it."""
    with _room():
        try:
            value, path = m.apart(body)
        except RecursionError:
            raise CannotFollow("calls or terms nest too deeply").at(m.place) from None
        except CannotFollow as refusal:
            raise refusal.at(m.place).with_traceback(None) from None
    if value is ABSENT:
        assert path.failures
        _raise(path.failures[0])
    return Followed(value, path)


def _raise(failure: Failure) -> NoReturn:
    """With a traceback that shows the user's line, which never ran natively."""
    file, line = failure.place or ("<claim>", 1)
    exec(compile("\n" * (line - 1) + "raise error", file, "exec"), {"error": failure.error})
    raise AssertionError


@contextmanager
def _room() -> Iterator[None]:
    """One call of the user's takes a few dozen of the interpreter's, and makes many objects."""
    limit, thresholds = sys.getrecursionlimit(), gc.get_threshold()
    gc.set_threshold(100_000)
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*thresholds)
