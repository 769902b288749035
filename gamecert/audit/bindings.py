"""Python reads a function's variables when it is called, and a claim is checked later than it is
declared. So claims that a loop declares would all see the loop's last value."""

from collections.abc import Callable
from types import CodeType
from typing import Any
from weakref import WeakValueDictionary

from gamecert.follow.refusal import CannotFollow, Place
from gamecert.follow.snapshot import Snapshot

_EMPTY = Snapshot(None)
_latest = WeakValueDictionary[CodeType, "Bindings"]()  # of the claims that one `def` has declared


class Bindings:
    """What a claim's code reads, as it was where the claim was declared."""

    def __init__(self) -> None:
        self._snapshot = self._libraries = _EMPTY
        self._changed = ""
        self._place: Place | None = None
        self._earlier: Bindings | None = None
        self._is_collected = False

    def take(self, build: Callable[..., Any] | None) -> None:
        self._snapshot = Snapshot(build)
        self._libraries = Snapshot(self._snapshot.closed, enters=True)
        if code := getattr(build, "__code__", None):
            self._place = code.co_filename, code.co_firstlineno
            self._earlier = earlier = _latest.get(code)
            while earlier and not earlier._changed and earlier._compare():
                earlier = earlier._earlier
            _latest[code] = self

    def collect(self) -> None:
        """Its file has run. From now on a container may grow, as a log or a memo does."""
        if not self._is_collected:
            self._compare()
            self._is_collected = True

    def require(self, *, is_followed: bool = False) -> None:
        """Code that runs natively may use a library's objects, and so change them."""
        snapshot = self._libraries if is_followed else self._snapshot
        if changed := self._changed or snapshot.changed(may_grow=self._is_collected):
            raise CannotFollow(
                f"this claim reads {changed}, which has changed since it was declared; "
                "declare it again, or keep the value in a default, as in `def f(x, n=n)`"
            ).at(self._place)

    def _compare(self) -> str:
        self._changed = self._changed or self._snapshot.changed(may_grow=self._is_collected)
        return self._changed
