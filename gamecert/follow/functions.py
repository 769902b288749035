"""The words in which claims are written, beyond Python's own operators."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from functools import wraps
from itertools import count
from typing import Any, TypeVar, cast

from gamecert.follow import objects
from gamecert.follow.calls import Interpreter
from gamecert.follow.expression import (
    BOUND_PREFIX,
    NAMED_PREFIX,
    TRUE,
    UNDEFINED,
    Name,
    associate,
    negate,
    node,
)
from gamecert.follow.iteration import Lazy, compacted, listed
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.runner import Followed, follow
from gamecert.follow.term import (
    Formula,
    Number,
    Real,
    Truth,
    formula_expr,
    is_number,
    is_truth,
    mentioned,
    term_expr,
)
from gamecert.follow.values import Choice, Maybe, Row, Spanned, has_span, is_span
from gamecert.kernel.syntax import Expr

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

_runs = count(1)

POINT: ContextVar[Mapping[str, Any] | None] = ContextVar("point", default=None)
"""While it is set, these words work on plain numbers, so that a claim can run natively."""


def plain_truth(value: Any) -> bool:
    """Of a formula on plain numbers. `~` makes −1 of False, and −2 of True."""
    return bool(value) and not (type(value) is int and value == -2)


def _word(plain: Callable[..., Any], *, connective: bool = False) -> Callable[[F], F]:
    """`plain` is the word's meaning on numbers. A connective guards its operands."""

    def declare(build: F) -> F:
        @wraps(build)
        def word(*arguments: Any, **keywords: Any) -> Any:
            return (build if POINT.get() is None else plain)(*arguments, **keywords)

        @primitive(word)
        def followed(m: Machine, /, *arguments: Any, **keywords: Any) -> Any:
            def built(given: list[Any], named: dict[str, Any]) -> Any:
                made = build(*given, **named)
                if plain in (math.sqrt, math.log, math.floor):
                    m.call(plain, *given, *named.values())  # for its errors
                if connective:
                    m.path.obligations.connected(made.expr, mentioned([given, named]), m.generator)
                return made

            return with_plain_arguments(m, arguments, keywords, built)

        return cast(F, word)

    return declare


def with_plain_arguments(
    m: Machine, arguments: Iterable[Any], keywords: dict[str, Any], then: Callable[..., Any]
) -> Any:
    """`then(arguments, keywords)`, with each choice split and each iterable made a list."""
    values = [*arguments, *keywords.values()]

    def settle(done: list[Any]) -> Any:
        if len(done) == len(values):
            plain = len(values) - len(keywords)
            return then(done[:plain], dict(zip(keywords, done[plain:], strict=True)))

        def one(value: Any) -> Any:
            if _is_collection(value):
                if has_span(slots := listed(m, value)):
                    return settle([*done, slots])
                return compacted(m, slots, lambda some: settle([*done, some]))
            return settle([*done, value])

        return m.split(values[len(done)], one)

    return settle([])


def _is_collection(value: Any) -> bool:
    return type(value) in (Lazy, Spanned) or (
        isinstance(value, Iterable) and not isinstance(value, str | dict)
    )


def real(name: str) -> Real:
    """One more variable. No other may have its name."""
    if (point := POINT.get()) is not None:
        return point.get(name, 0)  # type: ignore[no-any-return]
    reserved = (BOUND_PREFIX, NAMED_PREFIX, "_r")
    if not isinstance(name, str) or not name.isidentifier():
        raise CannotFollow(f"{name!r} cannot be the name of a variable")
    if name.startswith(reserved) and name[2:].replace("_", "").isdigit():
        raise CannotFollow(f"{name!r} cannot be the name of a variable")
    return Real(Name(name))


@primitive(real)
def _real(m: Machine, name: Any) -> Any:
    if m.nesting > 1:
        raise CannotFollow("real() would be one variable for all turns here; use a Seq parameter")

    def one(text: str) -> Real:
        variable = real(text)
        variable.expr.place = m.place
        return variable

    return m.split(name, one)


@_word(lambda value: value)
def exact(value: Number) -> Real:
    """A known number as a term, so that the kernel redoes the arithmetic that is done on it."""
    return Real(term_expr(value))


@_word(math.sqrt)
def sqrt(x: Number) -> Real:
    return Real(node("sqrt", term_expr(x)))


@_word(math.log)
def ln(x: Number) -> Real:
    return Real(node("ln", term_expr(x)))


@_word(math.exp)
def exp(x: Number) -> Real:
    return Real(node("exp", term_expr(x)))


@_word(math.floor)
def floor(x: Number) -> Real:
    return Real(term_expr(x)).__floor__()


@_word(lambda condition, a, b: a if plain_truth(condition) else b, connective=True)
def if_else(condition: Truth, a: Number, b: Number) -> Real:
    return Real(node("if", formula_expr(condition), term_expr(a), term_expr(b)))


@_word(lambda given, then: not plain_truth(given) or plain_truth(then), connective=True)
def implies(condition: Truth, consequence: Truth) -> Formula:
    return Formula(associate("or", [negate(formula_expr(condition)), formula_expr(consequence)]))


@_word(lambda lower, x, upper: lower <= x <= upper, connective=True)
def between(lower: Number, x: Number, upper: Number) -> Formula:
    """lower ≤ x ≤ upper."""
    return (exact(lower) <= x) & (exact(x) <= upper)


def members(values: Iterable[Any]) -> list[Any]:
    """With each list or array replaced by its members. A span stays one slot."""
    found = []
    for value in values:
        if type(value) is Lazy:
            raise CannotFollow("a list of formulas holds a generator; put * before it")
        if type(value) in (Row, Spanned):
            value = value.slots
        value = value if is_number(value) else getattr(value, "flat", value)
        found += members(value) if _is_collection(value) else [value]
    return found


def over_slot(slot: Any, connective: str = "and", test: Any = lambda truth: truth) -> Any:
    """That the test is true of each member that the slot holds, or for "or" of some member."""
    if type(slot) is not Maybe:
        return test(slot)
    every = connective == "and"

    def body(slots: Iterable[Any]) -> Expr:
        if not every and any(type(one) is Row or _is_collection(one) for one in slots):
            raise CannotFollow("any_of takes truth values; join each inner list with all_of")
        parts = (formula_expr(over_slot(one, connective, test)) for one in members(slots))
        return associate(connective, parts)

    if not is_span(slot):
        guard = negate(slot.guard) if every else slot.guard
        return Formula(associate("or" if every else "and", [guard, body([slot.value])]))
    index, slots = getattr(slot, "origin", None) or (slot.span.index, slot.span.slots)
    return Formula(node("all" if every else "any", index, index.low, index.high, body(slots)))


@_word(lambda *values: all(0 <= value <= 1 for value in members(values)), connective=True)
def unit(*values: "Number | Iterable[Number]") -> Formula:
    """Each value is in [0, 1]."""
    return all_of(over_slot(one, test=lambda x: between(0, x, 1)) for one in members(values))


@_word(lambda *values: all(value == math.floor(value) for value in values), connective=True)
def integer(*values: Number) -> Formula:
    """Each value is an integer."""
    return all_of(floor(value) == value for value in values)


def all_of(formulas: Iterable[Truth]) -> Formula:
    """Like `all`. Each formula need be defined only where those before it are true."""
    if POINT.get() is not None:
        return all(map(plain_truth, formulas))  # type: ignore[return-value]
    return Formula(associate("and", map(formula_expr, formulas)))


def any_of(formulas: Iterable[Truth]) -> Formula:
    """Like `any`. Each formula need be defined only where those before it are false."""
    if POINT.get() is not None:
        return any(map(plain_truth, formulas))  # type: ignore[return-value]
    return Formula(associate("or", map(formula_expr, formulas)))


def _joined(m: Machine, connective: str, formulas: Any) -> Formula:
    slots = listed(m, formulas)
    operands = [formula_expr(over_slot(slot, connective)) for slot in slots]
    whole = associate(connective, operands)
    if len(whole) > 2 and whole[0] == connective:  # A repeated member says nothing new.
        whole = associate(connective, {member.serial: member for member in whole[1:]}.values())
    m.path.obligations.connected(whole, operands, m.generator)
    result = Formula(whole)
    if connective == "and":
        m.doubts.conjuncts[id(result)] = result, slots
    return result


primitive(all_of)(lambda m, formulas: _joined(m, "and", formulas))
primitive(any_of)(lambda m, formulas: _joined(m, "or", formulas))


def run(function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments)`. Outside a claim, this follows it on symbolic arguments."""
    if POINT.get() is not None:
        return function(*arguments)
    m = Interpreter()
    m.prefix += f"{next(_runs)}_"  # The result may meet the loops of a claim, or of another run.

    def call() -> Any:
        with m.unchanging("run() cannot keep a change to an object; call this inside the claim"):
            return m.call(function, *arguments)

    followed = follow(m, call)
    return cast(T, where_sound(followed.value, followed))


primitive(run)(lambda m, function, *arguments: m.call(function, *arguments))


def where_sound(value: Any, followed: Followed) -> Any:
    """The value, made undefined wherever the code raises an error."""
    if type(value) is Choice:
        value = objects.coalesced(Interpreter(), value)
    if isinstance(value, list | tuple) and not any(type(member) is Maybe for member in value):
        parts = [where_sound(member, followed) for member in value]
        return tuple.__new__(type(value), parts) if isinstance(value, tuple) else parts
    if not is_number(value):
        raise CannotFollow(
            "the result must be numbers or truth values, the same many at each point"
        )
    expr = formula_expr(value) if is_truth(value) else term_expr(value)
    if (sound := followed.sound(expr)) is TRUE:
        term_expr(value)  # It refuses what `~` made.
        return value
    if is_truth(value):
        return Formula(associate("and", [sound, expr]))
    return Real(node("if", sound, expr, UNDEFINED))
