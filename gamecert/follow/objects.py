"""Python's data model: types, truth, and operators by their special methods."""

import numbers
import operator
import sys
from collections.abc import Callable
from types import FunctionType, MethodDescriptorType, MethodType, WrapperDescriptorType
from typing import Any

from gamecert.core.exact import excerpt
from gamecert.follow import scalars
from gamecert.follow.binding import less
from gamecert.follow.expression import TRUE, is_total, negate
from gamecert.follow.finite_values import by_cases
from gamecert.follow.library.unbounded import Function, Seq, Tail
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.merging import Merger
from gamecert.follow.packages import is_own_class
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rows import containers
from gamecert.follow.scalars import Operator
from gamecert.follow.snapshot import CACHED
from gamecert.follow.spans import opened
from gamecert.follow.term import (
    INT,
    Float,
    Formula,
    Inverted,
    Symbolic,
    formula_expr,
    is_number,
    term_expr,
)
from gamecert.follow.values import (
    ABSENT,
    Choice,
    Maybe,
    Spanned,
    Text,
    Unknown,
    is_finite,
    types_of,
)
from gamecert.kernel.syntax import Expr

_MIRROR = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le", "eq": "eq", "ne": "ne"}


def type_of(value: Any) -> type:
    """`type(value)`, if that is the same at every point."""
    if isinstance(value, Symbolic | Float):
        if len(value.types) > 1:
            names = " or ".join(sorted(one.__name__ for one in value.types))
            raise CannotFollow(f"the code asks for the type of a number that may be {names}")
        return next(iter(value.types))
    if type(value) is Spanned:
        return value.kind
    if isinstance(value, Unknown | Seq):
        raise CannotFollow("the type of this value cannot be followed")
    return getattr(type(value), "stands_for", type(value))


def lookup(kind: type, name: str, after: type | None = None) -> Any:
    """An attribute of a class, as it is stored."""
    order = getattr(kind, "stands_for", kind).__mro__
    for base in order[order.index(after) + 1 :] if after else order:
        if name in base.__dict__:
            return base.__dict__[name]
    return ABSENT


def special(m: Machine, value: Any, name: str, *arguments: Any) -> Any:
    """Call a special method. Where there is none, the answer is NotImplemented."""
    if type(value) is Text:
        raise CannotFollow("a string that depends on the variables may only be printed")
    method = ABSENT if is_number(value) or isinstance(value, Unknown) else lookup(type(value), name)
    if type(value) is Tail:
        if name == "__getitem__":
            return value.item(m, *arguments)
        if name == "__radd__" and (head := opened(arguments[0])) and head[0] in (list, tuple):
            return value.after(m, head[1])
        raise CannotFollow("x[i:] of a Seq has no end, so it may only be indexed, or end a list")
    if type(value) is Spanned:
        method = lookup(value.kind, name)
    if method is ABSENT or method is None:
        if hasattr(list, name):
            _refuse_seq(m, value)
        return NotImplemented
    return call_method(m, method, value, *arguments)


def call_method(m: Machine, method: Any, owner: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """A class's attribute gets the object first only if it binds as a function does."""
    kind = type(method)
    if kind in (FunctionType, WrapperDescriptorType, MethodDescriptorType, CACHED):
        return m.call(method, owner, *arguments, **keywords)
    if kind in (staticmethod, MethodType) or not (hasattr(kind, "__get__") or kind is Choice):
        return m.call(method, *arguments, **keywords)
    raise CannotFollow(f"a {kind.__name__} cannot be followed as a special method")


@primitive(bool, operator.truth)
def truth(m: Machine, value: Any = False) -> Any:
    if value is True or value is False:
        return value
    if isinstance(value, Symbolic):
        if type(value) is Inverted:
            value.refuse()
        return Formula(by_cases(formula_expr(value)))
    if type(value) is Choice:
        return m.split(value, lambda one: truth(m, one))
    if is_number(value):
        return bool(value.exact if type(value) is Float else value)
    if (answer := special(m, value, "__bool__")) is not NotImplemented:
        return truth(m, answer)
    length = special(m, value, "__len__")
    return True if length is NotImplemented else truth(m, length)


def test_of(m: Machine, value: Any) -> Expr:
    return formula_expr(truth(m, value))


@primitive(operator.not_)
def falsehood(m: Machine, value: Any) -> Any:
    answer = truth(m, value)
    return Formula(negate(answer.expr)) if isinstance(answer, Formula) else not answer


def both(m: Machine, a: Any, b: Any, then: Callable[[Any, Any], Any]) -> Any:
    return m.split(a, lambda left: m.split(b, lambda right: then(left, right)))


def coalesced(m: Machine, value: Any) -> Any:
    """For what only reads it, a choice of lists or of arrays as one copy.

    Otherwise each operation on it would double the number of choices.
    """
    if type(value) is not Choice or len(kinds := {type(one) for _, one in value.options}) > 1:
        return value
    *others, (_, last) = value.options
    if kinds == {Spanned}:
        if last.kind is range or any(
            (o.kind, o.types) != (last.kind, last.types) for _, o in others
        ):
            return value
        lists = Choice([(guard, one.slots) for guard, one in value.options])
        return Spanned(last.kind, coalesced(m, lists), last.types)
    if kinds == {list}:
        for guard, one in reversed(others):
            last = Merger(guard).sequences(one, last)
        return m.born(last)
    return getattr(kinds.pop(), "coalesced", lambda *_: value)(m, value)


def binary(m: Machine, op: Operator, a: Any, b: Any, *, in_place: bool = False) -> Any:
    if is_number(a) and is_number(b):
        if m.tries:
            m.may_warn += scalars.is_numpy(types_of(a) | types_of(b))
        return scalars.arithmetic(m, op, a, b)
    if Choice in (type(a), type(b)):
        if not _has_own_operators(a) and not _has_own_operators(b):
            a, b = a if in_place else coalesced(m, a), coalesced(m, b)
        return both(m, a, b, lambda x, y: binary(m, op, x, y, in_place=in_place))
    if Text in (type(a), type(b)):
        other = b if type(a) is Text else a
        joins = op is operator.add and isinstance(other, str | Text)
        if joins or (op is operator.mul and type(other) is int):
            return Text()
    name = op.__name__.strip("_")
    differ = type(a) is not type(b) or (type(a) is Spanned and a.kind is not b.kind)
    attempts = _in_order(a, f"__{name}__", b, f"__r{name}__" if differ else "")
    if in_place and not (isinstance(a, list) and is_array(b)):
        # A list is extended or repeated only if the other side has no method for it.
        own = not is_number(b) and type(lookup(type(b), f"__r{name}__")) is FunctionType
        first = [(b, f"__r{name}__", a)] if own and isinstance(a, list) else []
        attempts = [*first, (a, f"__i{name}__", b), *attempts]
    _refuse_numpy_with_list(a, b)
    return _first(m, attempts, lambda: _unsupported(m, name, a, b))


def _has_own_operators(value: Any) -> bool:
    """Those may keep or change the other operand, so it must not be a copy."""
    options = value.options if type(value) is Choice else [(TRUE, value)]
    return any(is_own_class(type(one)) for _, one in options)


def compare(m: Machine, op: Operator, a: Any, b: Any) -> Any:
    if is_number(a) and is_number(b):
        if m.recurring and types_of(a) == types_of(b) == INT:  # Past its base case, k > 0 is plain.
            left, right = term_expr(a), term_expr(b)
            for sign, test in ((-1, less(left, right)), (1, less(right, left))):
                if test is TRUE and is_total(left) and is_total(right):
                    return op(sign, 0)
        for one, other in ((a, b), (b, a)):  # Infinity hides a loop's state, which may be nan.
            if isinstance(one, Symbolic) and not is_finite(other) and is_total(one.expr):
                m.require(one.expr)
        return scalars.compare(op, a, b)
    if Choice in (type(a), type(b)):
        return both(m, a, b, lambda x, y: compare(m, op, x, y))
    name = op.__name__

    def otherwise() -> Any:
        _refuse_two_functions(a, b)
        _refuse_numpy_with_list(b, a)
        return op(a is b, True) if name in ("eq", "ne") else _unsupported(m, name, a, b)

    _refuse_numpy_with_list(a, b)
    return _first(m, _in_order(a, f"__{name}__", b, f"__{_MIRROR[name]}__"), otherwise)


def _in_order(a: Any, name: str, b: Any, reflected: str) -> list[tuple[Any, str, Any]]:
    """A subclass on the right goes first, if it has a method of its own."""
    attempts = [(a, name, b), (b, reflected, a)]
    derived = type(a) is not type(b) and isinstance(b, type(a))
    own = name[2:-2] in _MIRROR or lookup(type(a), reflected) is not lookup(type(b), reflected)
    return attempts[::-1] if derived and own else attempts


def _first(m: Machine, attempts: list[tuple[Any, str, Any]], otherwise: Callable[[], Any]) -> Any:
    if not attempts:
        return otherwise()
    answer = special(m, *attempts[0])
    if type(answer) is Choice and all(one is not NotImplemented for _, one in answer.options):
        return answer
    return m.split(
        answer, lambda one: _first(m, attempts[1:], otherwise) if one is NotImplemented else one
    )


def _unsupported(m: Machine, name: str, a: Any, b: Any) -> Any:
    _refuse_numpy_with_list(b, a)
    for value in (a, b):
        _refuse_seq(m, value)
        if isinstance(value, numbers.Number) and not is_number(value):
            raise CannotFollow(f"numbers of type {type(value).__name__} cannot be followed")
    return m.throw(TypeError(f"{excerpt(a)} and {excerpt(b)} do not support `{name}`"))


def _refuse_seq(m: Machine, value: Any) -> None:
    """A list would not raise the error that a handler is about to catch."""
    if type(value) is Seq and m.handlers:
        raise CannotFollow("a Seq has no end, so this cannot be done to it; take x[:n] first")


def _refuse_two_functions(a: Any, b: Any) -> None:
    """Two variables are two objects here, but may stand for one."""
    alike = (callable(a) and callable(b)) or type(a) is type(b)
    if a is not b and alike and {type(a), type(b)} & {Function, Seq}:
        raise CannotFollow("a Function or a Seq cannot be compared whole; compare its values")


def is_array(value: Any) -> bool:
    kind = value.kind if type(value) is Spanned else type(value)
    return "numpy" in sys.modules and issubclass(kind, sys.modules["numpy"].ndarray)


def _is_array_like(value: Any) -> bool:
    """Whether NumPy would spread over it, and not ask it."""
    kind = type(value)
    if is_number(value) or isinstance(value, str | dict):
        return False
    is_sequence = all(lookup(kind, name) is not ABSENT for name in ("__len__", "__getitem__"))
    hooks = ("__array__", "__array_interface__", "__array_ufunc__")
    declines = lookup(kind, "__array_ufunc__") is None
    return not declines and (is_sequence or any(hasattr(kind, name) for name in hooks))


def _refuse_numpy_with_list(a: Any, b: Any) -> None:
    for number, other in ((a, b), (b, a)):
        listed = isinstance(other, list | tuple | range | Spanned) or (
            number is a and _is_array_like(other)
        )
        if (
            listed
            and not is_array(other)
            and is_number(number)
            and scalars.is_numpy(types_of(number))
        ):
            raise CannotFollow("a NumPy number meets a sequence here; use an array, or float()")


def unary(m: Machine, op: Operator, value: Any) -> Any:
    if is_number(value):
        return scalars.unary(m, op, value)
    if type(value) is Choice:
        return m.split(coalesced(m, value), lambda one: unary(m, op, one))
    answer = special(m, value, f"__{op.__name__}__")
    return _unsupported(m, op.__name__, value, None) if answer is NotImplemented else answer


@primitive(operator.is_)
def identical(m: Machine, a: Any, b: Any) -> Any:
    if Choice in (type(a), type(b)):
        return both(m, a, b, lambda x, y: identical(m, x, y))
    _refuse_two_functions(a, b)
    m.type_tests += is_number(a) and is_number(b)
    for one, other in ((a, b), (b, a)):
        if isinstance(one, Symbolic) and type(other) is bool:
            if bool not in one.types:
                return False
            if one.types == {bool}:
                return truth(m, one) if other else falsehood(m, one)
            raise CannotFollow("`is True` depends on this value's type here; use ==")
    alike = (is_number(a) and is_number(b)) or isinstance(a, tuple | str | range | Text)
    values = [v for v in (a, b) if is_number(v) or isinstance(v, tuple | str | range | Text)]
    named = any(type(v) is bool or hasattr(type(v), "__members__") for v in values)
    if alike and len(values) == 2 and not named:
        raise CannotFollow("`is` between numbers, strings or tuples cannot be followed; use ==")
    akin = type(a) is type(b) or (is_array(a) and is_array(b))
    if akin and (id(a) in m.twins or id(b) in m.twins):
        raise CannotFollow("`is` cannot be followed on this key, array or cached result; use ==")
    if a is not b and all(
        isinstance(v, list | tuple | range | Spanned) or is_array(v) for v in (a, b)
    ):
        owners = (next(containers(v), v) for v in (a, b))
        if Spanned in (type(a), type(b)) or not m.remade.keys().isdisjoint(map(id, owners)):
            raise CannotFollow("`is` cannot be followed on a list that a symbolic loop replaces")
    return a is b


@primitive(operator.getitem)
def item(m: Machine, container: Any, key: Any) -> Any:
    plain = type(container) is tuple or (
        type(container) is list and Maybe not in map(type, container)
    )
    if plain and type(key) is int and 0 <= key < len(container):
        return container[key]
    if type(container) is Choice:
        copies = type(key) is slice and type(container.options[0][1]) is list
        return m.split(coalesced(m, container) if copies else container, lambda c: item(m, c, key))
    if isinstance(container, type) and lookup(type(container), "__getitem__") is ABSENT:
        return m.natively(operator.getitem, container, key)
    return required(m, container, "__getitem__", key)


def required(m: Machine, value: Any, name: str, *arguments: Any) -> Any:
    def one(target: Any) -> Any:
        answer = special(m, target, name, *arguments)
        if answer is NotImplemented:
            if is_number(target) and scalars.is_numpy(types_of(target)):
                raise CannotFollow(f"{name} of a NumPy number cannot be followed")
            m.throw(TypeError(f"{excerpt(target)} has no {name}"))
        return answer

    return m.split(value, one)
