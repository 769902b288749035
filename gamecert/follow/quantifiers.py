"""The words that bind a variable of a Python function: `for_all`, `for_some` and `integral`."""

import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from gamecert.follow.expression import BOUND_PREFIX, Bound, associate, negate, node
from gamecert.follow.functions import POINT, run, where_sound
from gamecert.follow.library.unbounded import Nat
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.runner import Followed
from gamecert.follow.term import (
    INT,
    REAL,
    Formula,
    Number,
    Real,
    Truth,
    Types,
    formula_expr,
    is_truth,
    term_expr,
)
from gamecert.follow.values import ABSENT

T = TypeVar("T")
REAL_ANNOTATIONS = (inspect.Parameter.empty, Any, Number, Real, float)
_REALS = (*REAL_ANNOTATIONS, "Any", "Number", "Real", "float")  # A nested function keeps the text.
_INTEGERS, _NATURALS = (int, "int"), (Nat, "Nat")


def for_all(statement: Callable[..., Truth], over: Any = None) -> Formula:
    """The formula holds for all values of its parameters: reals, or else `int`s or `Nat`s."""
    return _outside(for_all, statement, over)


def for_some(statement: Callable[..., Truth], over: Any = None) -> Formula:
    """The formula holds for some values of its parameters: reals, or else `int`s or `Nat`s."""
    return _outside(for_some, statement, over)


def integral(integrand: Callable[[Real], Number], lower: Number = 0, upper: Number = 1) -> Real:
    """The integral of a Python function; by default, its mean over one uniform draw."""
    return _outside(integral, integrand, lower, upper)


def _outside(word: Callable[..., T], *arguments: Any) -> T:
    if POINT.get() is not None:
        raise NotImplementedError("this has no value on plain numbers")
    return run(word, *arguments)


def arity(function: Any) -> int:
    """How many of its parameters have no default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise CannotFollow("expected a function, such as lambda x: ...") from None
    if any(p.kind is p.VAR_POSITIONAL for p in parameters):
        raise CannotFollow("*args would be any number of variables; name each one")
    return sum(p.default is p.empty and p.kind is not p.VAR_KEYWORD for p in parameters)


def at_bound(m: Machine, function: Any, names: Sequence[Any], types: Types = REAL) -> Followed:
    """The function's value at these variables. It may change nothing that outlives it."""
    births, oldest, m.oldest_change = m.births, m.oldest_change, math.inf
    try:
        given = [name if type(name) is Real else Real(name, types) for name in names]
        value, path = m.apart(lambda: m.call(function, *given))
        if m.oldest_change < births:
            raise CannotFollow("a function of a bound variable changes an object that outlives it")
    finally:
        m.oldest_change = oldest
    if value is ABSENT:
        assert path.failures
        m.throw(path.failures[0].error)
    return Followed(value, path)


def _variable(parameter: inspect.Parameter, over: Any) -> Real:
    name, ranges = parameter.name, [over] if over is not None else []
    ranges += [parameter.annotation] if parameter.annotation is not parameter.empty else []
    for one in ranges:
        if one not in (*_REALS, *_INTEGERS, *_NATURALS):
            raise CannotFollow(f"a quantifier ranges over float, int or Nat; {name} is {one}")
    if all(one in _REALS for one in ranges):
        return Real(Bound())
    if any(one in _REALS for one in ranges) or (over in _INTEGERS and ranges[-1] in _NATURALS):
        raise CannotFollow(f"`over` and the annotation of {name} differ; give one of them")
    return Real(Bound("0" if any(one in _NATURALS for one in ranges) else None), INT)


def _quantified(m: Machine, operator: str, statement: Any, over: Any) -> Formula:
    count = arity(statement)
    parameters = list(inspect.signature(statement).parameters.values())[:count]
    variables = [_variable(one, over) for one in parameters]
    followed = at_bound(m, statement, variables)
    if not is_truth(followed.value):
        raise CannotFollow("a quantifier takes a function that returns a truth value")
    body = formula_expr(followed.value)
    body = associate("and", [followed.sound(body), body])
    for x in reversed(variables):
        ranged = [node("=", node("floor", x.expr), x.expr)] if x.types == INT else []
        ranged += [node("<=", "0", x.expr)] if x.expr.low else []
        guards = map(negate, ranged) if operator == "forall" else ranged
        body = node(
            operator, x.expr, associate("or" if operator == "forall" else "and", [*guards, body])
        )
    return Formula(body)


primitive(for_all)(lambda m, statement, over=None: _quantified(m, "forall", statement, over))
primitive(for_some)(lambda m, statement, over=None: _quantified(m, "exists", statement, over))


@primitive(integral)
def _integral(m: Machine, integrand: Any, lower: Any = 0, upper: Any = 1) -> Real:
    m.integrals += 1
    name = f"{BOUND_PREFIX}{m.integrals}"
    try:
        followed = at_bound(m, integrand, [name])
        body = term_expr(where_sound(followed.value, followed))
        if name in getattr(body, "binders", ()):  # An integral from earlier has taken this name.
            return _integral(m, integrand, lower, upper)
    finally:
        m.integrals -= 1
    return Real(node("integral", name, term_expr(lower), term_expr(upper), body))
