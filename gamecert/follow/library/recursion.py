"""A function that calls itself at n − 1, for a symbolic n: it is a loop from its base case up.

The loop may work out values that Python would not ask for. That can only leave more undefined.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from gamecert.follow.binding import at_most, difference
from gamecert.follow.expression import constant, same
from gamecert.follow.finite_values import possible
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.paths import MAX_UNROLLED
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rows import containers
from gamecert.follow.scopes import names_in
from gamecert.follow.term import INT, Real, term_expr
from gamecert.follow.values import ABSENT, types_of

Arguments = dict[str, Any]

_BASES = range(3, -2, -1)
_LONGEST_LAG = 3
_SHAPE = "a recursion of symbolic depth may only lower one integer by 1, 2 or 3"


@dataclass
class _Recursion:
    function: FunctionType
    given: Arguments
    start: Callable[[Arguments], Any]
    counter: str = ""

    def run(self, m: Machine, given: Arguments, again: Callable[[Arguments], Any]) -> Any:
        """Follow the body once. `again` is what its calls of itself give."""

        def called(inner: Arguments) -> Any:
            m.effects += 1  # No cache may keep this.
            return again(inner)

        m.recurring[self.function] = called
        try:
            return self.start(given)
        finally:
            del m.recurring[self.function]

    def calls(self, m: Machine, given: Arguments, value: Any = ABSENT) -> tuple[Any, list[Any]]:
        """A trial: its value, and how each call of itself differs from this one."""
        found = []

        def again(inner: Arguments) -> Any:
            found.append(_lag(given, inner))
            return m.discard() if value is ABSENT else value

        return m.apart(lambda: self.run(m, given, again))[0], found


def _lag(outer: Arguments, inner: Arguments) -> tuple[str, int] | None:
    """The one argument that differs, if it is a little lower, and by how much."""
    changed = [name for name in outer if not _is_same(outer[name], inner[name])]
    if len(changed) == 1 and types_of(outer[changed[0]]) == types_of(inner[changed[0]]) == INT:
        lag = constant(difference(*(term_expr(side[changed[0]]) for side in (outer, inner))))
        if lag is not None and 0 < lag <= _LONGEST_LAG:
            return changed[0], int(lag)
    return None


def _is_same(a: Any, b: Any) -> bool:
    return a is b or (type(a) is type(b) is Real and a.types == b.types and same(a.expr, b.expr))


def call(m: Machine, function: Any, given: Arguments, start: Callable[[Arguments], Any]) -> Any:
    """`start(given)` follows the function's body."""
    if function in m.recurring:
        return m.recurring[function](given)
    counters = [
        name
        for name, x in given.items()
        if type(x) is Real and x.types == INT and not possible(x.expr)
    ]
    code = function.__code__
    if not counters or m.handlers or code.co_name not in (*names_in(code), *code.co_freevars):
        return start(given)
    recursion = _Recursion(function, given, start)
    plan = _plan(m, recursion, counters)
    if plan is None:
        limit = m.path.depth + MAX_UNROLLED

        def unrolled(inner: Arguments) -> Any:
            if m.path.depth > limit:
                raise CannotFollow(_SHAPE)
            return start(inner)

        return recursion.run(m, given, unrolled)
    n = given[recursion.counter]
    with m.unchanging("a recursion of symbolic depth changes an object; use a loop"):
        return m.branch(
            at_most(str(plan[0]), n.expr),
            lambda: m.call(_upwards, recursion, n, *plan),
            lambda: m.call(_value, recursion, n, ()),
        )


def _plan(m: Machine, recursion: _Recursion, counters: list[str]) -> tuple[int, int] | None:
    """A guess at the last base case and the longest lag. A wrong one gives no wrong value."""
    _, lags = recursion.calls(m, recursion.given)
    if lags and all(lags) and lags[0][0] in counters:
        recursion.counter = lags[0][0]
        for base in _BASES:
            value, further = recursion.calls(m, recursion.given | {recursion.counter: base})
            if not further and value is not ABSENT:
                _, lags = recursion.calls(m, recursion.given, value)
                depth = max((lag[1] for lag in lags if lag), default=1)
                lower = ({recursion.counter: base - lag} for lag in range(1, depth))
                trials = [recursion.calls(m, recursion.given | one) for one in lower]
                if any(further or value is ABSENT for value, further in trials):
                    raise CannotFollow(
                        f"a recursion that steps by {depth} needs {depth} base cases"
                    )
                return base, depth
    return None


def _upwards(recursion: _Recursion, n: int, base: int, depth: int) -> Any:
    earlier = tuple([_value(recursion, base - lag, ()) for lag in range(depth)])
    for k in range(base + 1, n + 1):
        earlier = (_value(recursion, k, earlier), *earlier[:-1])
    return earlier[0]


def _value(recursion: _Recursion, k: int, earlier: tuple[Any, ...]) -> Any:
    """The function at k, from its values at k − 1, k − 2, …"""


@primitive(_value)
def _from_earlier(m: Machine, recursion: _Recursion, k: Any, earlier: tuple[Any, ...]) -> Any:
    given = recursion.given | {recursion.counter: k}

    def again(inner: Arguments) -> Any:
        if not earlier:
            m.fail(RecursionError(f"{recursion.function.__name__} has passed its base case"))
        name, lag = _lag(given, inner) or ("", 0)
        if name != recursion.counter or lag > len(earlier):
            raise CannotFollow(_SHAPE)
        # Python would make it anew for each call.
        m.freeze(containers(earlier), "what a recursion of symbolic depth returns is changed")
        return earlier[lag - 1]

    return recursion.run(m, given, again)
