"""Python's data model: attributes, truth, and operators by their special methods."""

import numbers
import operator
import sys
from collections.abc import Callable
from functools import cached_property
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from gamecert.core.exact import excerpt
from gamecert.follow import scalars, state
from gamecert.follow.binding import less
from gamecert.follow.expression import TRUE, is_total, negate
from gamecert.follow.finite_values import by_cases
from gamecert.follow.library.unbounded import Tail
from gamecert.follow.machine import MODELS, SPAN_MODELS, Machine, primitive
from gamecert.follow.merging import ABSENT, Choice, Maybe, Merger, Spanned, Text, Unknown, types_of
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import Operator
from gamecert.follow.spans import containers, opened, refuse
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
from gamecert.kernel.syntax import Expr

_MIRROR = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le", "eq": "eq", "ne": "ne"}

NUMBER_METHODS: dict[str, Callable[..., Any]] = {}
"""The methods of numbers that have one meaning for every type that has them."""


def type_of(value: Any) -> type:
    """`type(value)`, if that is the same at every point."""
    if isinstance(value, Symbolic | Float):
        if len(value.types) > 1:
            names = " or ".join(sorted(one.__name__ for one in value.types))
            raise CannotFollow(f"the code asks for the type of a number that may be {names}")
        return next(iter(value.types))
    if type(value) is Spanned:
        return value.kind
    if isinstance(value, Unknown):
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
        return NotImplemented
    return m.call(method, value, *arguments)


def attribute(m: Machine, owner: Any, name: str) -> Any:
    kind: Any = type(owner)
    if kind.__getattribute__ is object.__getattribute__ and kind.__dictoffset__:
        own = owner.__dict__.get(name, ABSENT)  # The commonest case: a field of an instance.
        plain = own is not ABSENT and type(own) is not Maybe
        if plain and not hasattr(type(lookup(kind, name)), "__set__"):
            return own
    return _attribute(m, owner, name)


def _attribute(m: Machine, owner: Any, name: str) -> Any:
    def missing() -> Any:
        if not isinstance(owner, type) and lookup(type(owner), "__getattr__") is not ABSENT:
            return special(m, owner, "__getattr__", name)
        return m.throw(AttributeError(f"{excerpt(owner)} has no attribute {name!r}"))

    if type(owner) is Choice:
        return m.split(owner, lambda one: attribute(m, one, name))
    if name == "__class__":
        return type_of(owner)
    if type(owner) is Spanned and name in owner.fields:
        return owner.fields[name]
    if type(owner) is Spanned and (found := lookup(owner.kind, name)) is not ABSENT:
        if callable(found):
            return MethodType(found, owner)
        return m.call(found, owner) if found in SPAN_MODELS else refuse(f".{name}")
    if isinstance(owner, Symbolic | Float | Unknown):
        return _of_number(m, owner, name)
    if isinstance(owner, ModuleType | type):
        meta = lookup(type(owner), name)
        if isinstance(meta, property) and not type(owner).__module__.startswith("enum"):
            return m.call(meta.fget, owner)
        return m.present(m.natively(getattr, owner, name), missing)
    if type(owner) is super:
        parent: Any = owner
        found = lookup(parent.__self_class__, name, parent.__thisclass__)
        if found is ABSENT or isinstance(parent.__self__, type):
            return m.natively(getattr, owner, name)
        return _bound(m, found, parent.__self__, name)
    if type(lookup(type(owner), "__getattribute__")) is FunctionType:
        raise CannotFollow(f"{type(owner).__name__} defines __getattribute__")
    found = lookup(type(owner), name)
    if hasattr(type(found), "__set__"):
        return m.present(_bound(m, found, owner, name), missing)

    def inherited() -> Any:
        return m.split(m.present(found, lambda: ABSENT), bind)

    def bind(one: Any) -> Any:
        return missing() if one is ABSENT else _bound(m, one, owner, name)

    own = vars(owner) if lookup(type(owner), "__dict__") is not ABSENT else {}
    if type(owner) is MethodType and found is ABSENT:
        return attribute(m, owner.__func__, name)
    if type(found) in (Maybe, Choice):
        return m.present(own.get(name, ABSENT), inherited)
    return m.present(own.get(name, ABSENT), lambda: bind(found))


def _bound(m: Machine, found: Any, owner: Any, name: str) -> Any:
    """What the descriptor protocol makes of a class's attribute."""
    kind = type(found)
    if kind is FunctionType:
        return MethodType(found, owner)
    if kind is property:
        return m.call(found.fget, owner)
    if kind is cached_property:
        value = m.call(found.func, owner)
        m.record(vars(owner))
        vars(owner)[name] = value
        return value
    if kind is MemberDescriptorType:
        return state.read(state.Slot(owner, name))
    getter = lookup(kind, "__get__")
    if getter is ABSENT:
        return found
    if type(getter) is FunctionType:
        return m.call(getter, found, owner, type(owner))
    if callable(found) and kind.__name__ not in ("staticmethod", "classmethod_descriptor"):
        return MethodType(found, owner)
    if found in MODELS:  # a field of a built-in type, such as an array's `T`
        return m.call(found, owner)
    if hasattr(owner, "stands_for"):
        raise CannotFollow(f"an array's {name} cannot be followed")
    return m.natively(getter, found, owner, type(owner))


def _of_number(m: Machine, number: Any, name: str) -> Any:
    """A number has different attributes for different types, so even `hasattr` may be refused."""
    if isinstance(number, Unknown):
        raise CannotFollow(f".{name} of this value cannot be followed")
    types = types_of(number)
    if not any(hasattr(one, name) for one in (*types, int)):
        m.throw(AttributeError(f"a number has no attribute {name!r}"))
    if name in NUMBER_METHODS and any(hasattr(one, name) for one in types):
        return MethodType(NUMBER_METHODS[name], number)
    raise CannotFollow(f".{name} of a number depends on its type, and cannot be followed")


@primitive(object.__setattr__)
def _store(m: Machine, owner: Any, name: str, value: Any) -> None:
    if type(owner) is Choice:
        m.split(owner, lambda one: _store(m, one, name, value))
        return
    found = lookup(type(owner), name)
    if isinstance(owner, type):
        inherited = name not in vars(owner) and lookup(owner, name) is not ABSENT
        if inherited or name.startswith("__") or type(owner).__module__ not in ("builtins", "abc"):
            raise CannotFollow(f"{owner.__name__}.{name} cannot be set here")
        m.touch(state.Slot(owner, name))
        m.natively(setattr, owner, name, value)
    elif type(found) is property and found.fset:
        m.call(found.fset, owner, value)
    elif type(found) is MemberDescriptorType and hasattr(type(owner), "__slots__"):
        m.touch(state.Slot(owner, name))
        state.write(state.Slot(owner, name), value)
    elif type(setter := lookup(type(found), "__set__")) is FunctionType:
        m.call(setter, found, owner, value)
    elif setter is not ABSENT or is_number(owner) or isinstance(owner, Unknown):
        raise CannotFollow(f".{name} cannot be set here")
    elif lookup(type(owner), "__dict__") is ABSENT:
        m.throw(AttributeError(f"{excerpt(owner)} has no attribute {name!r}"))
    else:
        m.touch(vars(owner))
        vars(owner)[name] = value


@primitive(setattr)
def set_attribute(m: Machine, owner: Any, name: str, value: Any) -> None:
    def one(target: Any) -> None:
        setter = lookup(type(target), "__setattr__")
        if type(setter) is FunctionType:
            m.call(setter, target, name, value)
        else:
            _store(m, target, name, value)

    m.split(owner, one)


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
        return scalars.arithmetic(m, op, a, b)
    if Choice in (type(a), type(b)):
        a, b = a if in_place else coalesced(m, a), coalesced(m, b)
        return both(m, a, b, lambda x, y: binary(m, op, x, y, in_place=in_place))
    if Text in (type(a), type(b)):
        return Text()
    name = op.__name__.strip("_")
    attempts = _in_order(a, f"__{name}__", b, f"__r{name}__" if type(a) is not type(b) else "")
    if in_place and not (isinstance(a, list) and _is_array(b)):
        attempts.insert(0, (a, f"__i{name}__", b))
    _refuse_numpy_with_list(a, b)
    return _first(m, attempts, lambda: _unsupported(m, name, a, b))


def compare(m: Machine, op: Operator, a: Any, b: Any) -> Any:
    if is_number(a) and is_number(b):
        if m.recurring and types_of(a) == types_of(b) == INT:  # Past its base case, k > 0 is plain.
            left, right = term_expr(a), term_expr(b)
            for sign, test in ((-1, less(left, right)), (1, less(right, left))):
                if test is TRUE and is_total(left) and is_total(right):
                    return op(sign, 0)
        return scalars.compare(op, a, b)
    if Choice in (type(a), type(b)):
        return both(m, a, b, lambda x, y: compare(m, op, x, y))
    name = op.__name__

    def otherwise() -> Any:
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
    for value in (a, b):
        if isinstance(value, numbers.Number) and not is_number(value):
            raise CannotFollow(f"numbers of type {type(value).__name__} cannot be followed")
    return m.throw(TypeError(f"{excerpt(a)} and {excerpt(b)} do not support `{name}`"))


def _is_array(value: Any) -> bool:
    kind = value.kind if type(value) is Spanned else type(value)
    return "numpy" in sys.modules and issubclass(kind, sys.modules["numpy"].ndarray)


def _refuse_numpy_with_list(a: Any, b: Any) -> None:
    for number, other in ((a, b), (b, a)):
        listed = isinstance(other, list | tuple | range | Spanned) and not _is_array(other)
        if listed and is_number(number) and scalars.is_numpy(types_of(number)):
            raise CannotFollow("a NumPy number meets a list here; make the list an array")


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
    if a is not b and all(
        isinstance(v, list | tuple | range | Spanned) or _is_array(v) for v in (a, b)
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
