"""Runs a plain Python function on symbolic values, and follows every branch.

Each truth test of a formula is a fork. The function is run again for each path, so it must be
pure; the paths are then joined into one piecewise value. No solver is asked and no path is
dropped. A path that raises an error has an undefined value, so a proof must show that it is
never taken. So must it for a division by zero, even one whose result is not used.
"""

import dataclasses
import numbers
import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

from gamecert.core.exact import excerpt
from gamecert.follow.definedness import dropped, leaves, total
from gamecert.follow.purity import Snapshot
from gamecert.follow.term import (
    FALSE,
    TRUE,
    CannotFollow,
    Formula,
    Inverted,
    Real,
    connect,
    formula_expr,
    negate,
    term_expr,
)
from gamecert.kernel.syntax import COMPARISONS, Expr

MAX_FORKS = 120
"""On one path. A loop on a symbolic condition ends here."""
MAX_PATHS = 20_000
MAX_TESTS = 100_000
"""On one path, repeats included."""

UNDEFINED: Expr = ("/", "1", "0")

T = TypeVar("T")


@dataclasses.dataclass
class _Path:
    """The forks that a run must take again, and those that it has taken."""

    script: list[tuple[Expr, bool]]
    taken: dict[Expr, bool] = dataclasses.field(default_factory=dict)
    tests: int = 0
    computed: list[Expr] = dataclasses.field(default_factory=list)  # all of it must be defined
    places: dict[Expr, object] = dataclasses.field(default_factory=dict)  # of each fork in the code
    reused: set[Expr] = dataclasses.field(default_factory=set)  # forks met again at another place


@dataclasses.dataclass(frozen=True)
class _Raised:
    error: Exception


class SeveralErrors(Exception):
    """Every path fails. A caller that catches one of the errors has not caught the others."""


_path: ContextVar[_Path | None] = ContextVar("path", default=None)


def decide(condition: Expr) -> bool:
    """Which way the current path goes at a test."""
    path = _path.get()
    if path is None:
        raise CannotFollow(
            "a symbolic condition was tested outside a claim; use run(function, ...)"
        )
    path.tests += 1
    if len(path.taken) >= MAX_FORKS or path.tests > MAX_TESTS:
        raise CannotFollow(f"one path has over {MAX_FORKS} symbolic tests: is a loop unbounded?")
    if condition in (TRUE, FALSE):
        return bool(condition == TRUE)
    fork = negate(condition) if negate(condition) in path.taken else condition
    frame = sys._getframe(2)  # the code that called `__bool__`
    place = frame.f_code, frame.f_lasti
    if path.places.setdefault(fork, place) != place:
        path.reused.add(fork)
    if fork not in path.taken:
        position = len(path.taken)
        expected, way = path.script[position] if position < len(path.script) else (condition, True)
        if expected != condition:
            raise CannotFollow("the function is not pure: run again, it made another test")
        path.taken[condition] = way
    return path.taken[fork] == (fork is condition)


def computed(value: T) -> T:
    """Note that the current path has computed this value, whether or not it goes on to use it."""
    if path := _path.get():
        path.computed += leaves(value)
    return value


def run(function: Callable[..., T], *arguments: Any) -> T:
    """The value of `function(*arguments)` at every point, as one piecewise value."""
    return computed(piecewise(function, *arguments))


def piecewise(function: Callable[..., T], *arguments: Any) -> T:
    """As `run`, but the caller's path need not keep the value defined."""
    paths, state = 0, Snapshot(function, arguments)
    reused: set[Expr] = set()

    def explore(script: list[tuple[Expr, bool]]) -> Any:
        """The joined value of all paths that start with `script`."""
        nonlocal paths
        paths += 1
        if paths > MAX_PATHS:
            raise CannotFollow(f"over {MAX_PATHS} paths; call each branching part through run()")
        path = _Path(script)
        value = _follow(path, function, arguments)
        forks = list(path.taken.items())
        reused.update(path.reused)
        if forks:
            state.require_unchanged()
        if len(forks) < len(script):
            raise CannotFollow("the function is not pure: run again, it made fewer tests")
        for position in reversed(range(len(script), len(forks))):
            condition = forks[position][0]
            other = explore([*forks[:position], (condition, False)])
            if condition in reused and _borrows_hypotheses(value, other):
                raise CannotFollow(
                    "the hypotheses may depend on a test at which the code raises an error; "
                    "call that code through run(function, ...)"
                )
            value = _join(condition, value, other)
        return value

    result = explore([])
    if isinstance(result, _Raised):
        raise result.error
    return result  # type: ignore[no-any-return]


def _follow(path: _Path, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    token = _path.set(path)
    refusals = CannotFollow.count
    try:
        value = function(*arguments)
    except CannotFollow:
        raise
    except (ArithmeticError, AssertionError, ValueError, SeveralErrors) as error:
        value = _Raised(error)
    finally:
        _path.reset(token)
    if CannotFollow.count > refusals:
        raise CannotFollow("the function caught an error that only symbolic values raise")
    return value if isinstance(value, _Raised) else _returned(path, value)


def _returned(path: _Path, value: Any) -> Any:
    """A path's value, made undefined wherever anything that the path computed is."""
    for member in value if isinstance(value, tuple | list) else [value]:
        if isinstance(member, Inverted):
            member.refuse()
    if isinstance(value, str | None) and not all(map(total, path.computed)):
        raise CannotFollow("a function that may divide by zero must return a number or a truth")
    for expr in dropped(path.computed, [value, *map(Formula, path.taken)]):
        value = _join(_defined(expr), value, value)
    return value


def _defined(expr: Expr) -> Expr:
    """A formula that is true wherever it is defined, and is defined where `expr` is."""
    is_formula = expr[0] in (*COMPARISONS, "and", "or", "not")
    term = ("if", expr, "1", "0") if is_formula else expr
    return ("=", term, term)


def _borrows_hypotheses(a: Any, b: Any) -> bool:
    """Whether one path failed before it could state hypotheses, and would take the other's."""
    stated = b if isinstance(a, _Raised) else a if isinstance(b, _Raised) else None
    parts = stated if isinstance(stated, list) else [stated]
    return any(hasattr(part, "on_failed_path") for part in parts)


def _join(condition: Expr, a: Any, b: Any) -> Any:
    """The value that is `a` where the condition holds and `b` elsewhere."""
    if isinstance(a, _Raised) and isinstance(b, _Raised):
        mixed = SeveralErrors(f"paths raise both {excerpt(a.error)} and {excerpt(b.error)}")
        return a if type(a.error) is type(b.error) else _Raised(mixed)
    if isinstance(a, _Raised):
        a = _undefined(b)
    if isinstance(b, _Raised):
        b = _undefined(a)
    if isinstance(a, Formula | bool) and isinstance(b, Formula | bool):
        return Formula(_join_formulas(condition, formula_expr(a), formula_expr(b)))
    if all(isinstance(value, Real | Formula | numbers.Real) for value in (a, b)):
        left, right = term_expr(a), term_expr(b)
        return a if left == right and total(condition) else Real(("if", condition, left, right))
    if type(a) is type(b):
        if hasattr(a, "join_paths"):
            return a.join_paths(b, lambda x, y: _join(condition, x, y))
        if isinstance(a, tuple | list) and len(a) == len(b):
            return _like(a, [_join(condition, x, y) for x, y in zip(a, b, strict=True)])
        if (a is None or isinstance(a, str)) and a == b:
            return a
    raise CannotFollow(f"two paths return {excerpt(a)} and {excerpt(b)}, which cannot be joined")


def _join_formulas(condition: Expr, a: Expr, b: Expr) -> Expr:
    # `x and y` returns x itself where x is false; there that is plain False.
    a = TRUE if a == condition else FALSE if a == negate(condition) else a
    b = FALSE if b == condition else TRUE if b == negate(condition) else b
    if a == b and total(condition):
        return a
    if b == FALSE:
        return connect("and", [condition, a])
    if a == TRUE:
        return connect("or", [condition, b])
    if a == FALSE:
        return connect("and", [negate(condition), b])
    if b == TRUE:
        return connect("or", [negate(condition), a])
    return ("or", connect("and", [condition, a]), connect("and", [negate(condition), b]))


def _undefined(like: Any) -> Any:
    """An undefined value of the same shape."""
    if isinstance(like, Formula | bool):
        return Formula(("=", UNDEFINED, "0"))
    if isinstance(like, tuple | list) and like:
        return _like(like, [_undefined(member) for member in like])
    if hasattr(like, "on_failed_path"):
        return like.on_failed_path(_undefined(True))
    return Real(UNDEFINED)


def _like(sequence: Any, members: list[Any]) -> Any:
    return sequence._make(members) if hasattr(sequence, "_make") else type(sequence)(members)
