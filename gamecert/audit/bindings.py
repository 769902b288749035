"""Python reads a function's variables when it is called, and a claim is checked after its file has
run. So claims that a loop declares would all see the loop's last value."""

from collections.abc import Callable
from types import CodeType
from typing import Any
from weakref import WeakKeyDictionary

from gamecert.follow.refusal import CannotFollow, Place
from gamecert.follow.snapshot import Snapshot

_latest = WeakKeyDictionary[CodeType, "Bindings"]()  # of the claims that one `def` has declared


class Bindings:
    """What a claim's code reads, as it was where the claim was declared."""

    def __init__(self) -> None:
        self._snapshot: Snapshot | None = None
        self._changed = ""
        self._place: Place | None = None

    def take(self, build: Callable[..., Any] | None) -> None:
        self._snapshot = Snapshot([build])
        if code := getattr(build, "__code__", None):
            self._place = code.co_filename, code.co_firstlineno
            if earlier := _latest.get(code):
                earlier.settle()
            _latest[code] = self

    def settle(self) -> None:
        """The declaring code has moved on. A later change, such as a test's, is deliberate."""
        if self._snapshot:
            self._changed, self._snapshot = self._snapshot.changed(), None

    def require(self) -> None:
        if self._changed:
            raise CannotFollow(
                f"this claim reads {self._changed}, which its file changes after declaring it; "
                "keep the value in a default, as in `def f(x, n=n)`"
            ).at(self._place)
