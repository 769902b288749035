"""Built-in functions on objects of any kind, and the module `operator`."""

import contextlib
import numbers
import operator
from fractions import Fraction
from types import NoneType
from typing import Any, NamedTuple, Protocol

from gamecert.follow import native, objects
from gamecert.follow.attributes import attribute, named
from gamecert.follow.finite_values import possible
from gamecert.follow.library.spanned import make_range
from gamecert.follow.library.unbounded import Seq, Tail
from gamecert.follow.machine import MODELS, Machine, equivalent, primitive
from gamecert.follow.packages import is_own_function
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import concretely
from gamecert.follow.term import REAL, Float, Real, Symbolic, is_number
from gamecert.follow.values import ABSENT, Spanned, Text, Unknown, types_of

for _name in ("add sub mul truediv floordiv mod pow matmul and_ or_ xor lshift rshift").split():
    _op = getattr(operator, _name)
    primitive(_op)(lambda m, a, b, op=_op: objects.binary(m, op, a, b))
for _op in (operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge):
    primitive(_op)(lambda m, a, b, op=_op: objects.compare(m, op, a, b))
for _op in (operator.neg, operator.pos, operator.invert, operator.abs):
    primitive(_op)(lambda m, a, op=_op: objects.unary(m, op, a))

primitive(abs)(MODELS[operator.abs])
primitive(len)(lambda m, value: objects.required(m, value, "__len__"))
primitive(operator.setitem)(lambda m, c, k, value: objects.required(m, c, "__setitem__", k, value))
primitive(operator.delitem)(lambda m, c, key: objects.required(m, c, "__delitem__", key))
primitive(slice)(lambda m, *ends: m.natively(slice, *ends))
primitive(callable)(lambda m, value: m.split(value, callable))
primitive(type)(lambda m, value: m.split(value, objects.type_of))
primitive(super)(lambda m, kind, owner: m.split(owner, lambda one: m.natively(super, kind, one)))
primitive(object.__init__)(lambda m, made: None)
primitive(object.__eq__)(lambda m, a, b: True if a is b else NotImplemented)
for _name in ("__lt__", "__le__", "__gt__", "__ge__"):
    primitive(vars(object)[_name])(lambda m, a, b: NotImplemented)
for _error in (
    *(BaseException, Exception, ArithmeticError, AssertionError, IndexError, KeyError),
    *(LookupError, NotImplementedError, RuntimeError, TypeError, ValueError, ZeroDivisionError),
):
    primitive(_error.__init__)(lambda m, error, *given: setattr(error, "args", given))
primitive(vars(NoneType)["__bool__"])(lambda m, none: False)


@equivalent(object.__ne__)
def _unequal(a: Any, b: Any) -> Any:
    kind: Any = type(a)
    equal = kind.__eq__(a, b)
    return equal if equal is NotImplemented else not equal


@primitive(divmod)
def _divmod(m: Machine, a: Any, b: Any) -> Any:
    def pair(*given: Any) -> Any:
        if not all(is_number(one) or objects.is_array(one) for one in given):
            return native.call(m, divmod, given, {})
        return tuple(objects.binary(m, op, *given) for op in (operator.floordiv, operator.mod))

    return objects.both(m, a, b, pair)


@primitive(pow)
def _pow(m: Machine, base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return objects.binary(m, operator.pow, base, exp)
    return native.call(m, pow, (base, exp, mod), {})


@primitive(object.__new__, list.__new__, dict.__new__)
def _new(m: Machine, kind: Any, *arguments: Any, **keywords: Any) -> Any:
    base: Any = next(base for base in (list, dict, object) if issubclass(kind, base))
    made = m.born(m.natively(base.__new__, kind))
    if objects.lookup(kind, "__dict__") is not ABSENT:
        m.born(vars(made))
    return made


@primitive(isinstance)
def _isinstance(m: Machine, value: Any, kind: Any) -> Any:
    def one(value: Any, kind: Any) -> Any:
        if isinstance(kind, Unknown):
            raise CannotFollow("this type depends on the variables")
        if _has_own_test(kind):
            raise CannotFollow("a test for a Protocol, or by a metaclass, cannot be followed")
        if type(value) is Spanned:
            return m.natively(issubclass, value.kind, kind)
        if type(value) is Seq and any(m.natively(issubclass, t, kind) for t in (list, tuple)):
            raise CannotFollow("a Seq stands for any sequence, so its type cannot be followed")
        if isinstance(value, Unknown):
            alike = {Text: (str,), Tail: (list, tuple)}.get(type(value), (NoneType,))
            if any(issubclass(one, kind) for one in alike) or not _is_concrete(kind):
                raise CannotFollow("the type of this value cannot be followed")
            return False
        if not isinstance(value, Symbolic | Float):
            return m.natively(isinstance, value, kind)
        # A real variable may be given an integer.
        types = types_of(value) | ({int} if types_of(value) >= REAL else set())
        answers = {m.natively(issubclass, one, kind) for one in types}
        if len(answers) > 1:
            raise CannotFollow("the code tests the type of a number, which may be of several")
        return answers.pop()

    return objects.both(m, value, kind, one)


def _has_own_test(kind: Any) -> bool:
    members = kind if isinstance(kind, tuple) else getattr(kind, "__args__", None)
    if isinstance(members, tuple):
        return any(map(_has_own_test, members))
    is_protocol = isinstance(kind, type) and Protocol in kind.__bases__
    return is_protocol or is_own_function(objects.lookup(type(kind), "__instancecheck__"))


def _is_concrete(kind: Any) -> bool:
    """Whether it names only plain containers and numbers, of which an iterator is none."""
    members = kind if isinstance(kind, tuple) else getattr(kind, "__args__", None)
    if members is not None:
        return all(map(_is_concrete, members))
    return kind in (list, tuple, dict, set, str, int, float, Fraction, numbers.Number, numbers.Real)


@primitive(getattr)
def _getattr(m: Machine, owner: Any, name: Any, *default: Any) -> Any:
    if default:
        return m.call(_attribute_or, owner, name, *default)
    return named(m, name, lambda one: attribute(m, owner, one))


def _attribute_or(owner: Any, name: str, default: Any) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError:
        return default


@equivalent(hasattr)
def _hasattr(owner: Any, name: str) -> bool:
    try:
        getattr(owner, name)
    except AttributeError:
        return False
    return True


@primitive(operator.contains)
def _contains(m: Machine, container: Any, member: Any) -> Any:
    def one(members: Any) -> Any:
        answer = objects.special(m, members, "__contains__", member)
        return (
            m.call(has, members, member) if answer is NotImplemented else objects.truth(m, answer)
        )

    return m.split(container, one)


def has(members: Any, wanted: Any) -> bool:
    return any(is_equal(member, wanted) for member in members)


def is_equal(a: Any, b: Any) -> Any:
    return a is b or a == b


@primitive(is_equal)
def _is_equal(m: Machine, a: Any, b: Any) -> Any:
    """As containers compare their members: an object is equal to itself without being asked."""

    def equal(x: Any, y: Any) -> Any:
        return (x is y and not is_number(x)) or objects.compare(m, operator.eq, x, y)

    return objects.both(m, a, b, equal)


def _comparison(method: Any) -> None:
    """These look at the other side's type, and at no more unless it is their own."""

    @primitive(method)
    def model(m: Machine, value: Any, other: Any) -> Any:
        if type(other) is Text:
            raise CannotFollow("a string that depends on the variables may only be printed")
        return NotImplemented if is_number(other) else method(value, other)


for _kind in (str, bytes, range, NoneType):
    for _name in ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"):
        if _name in vars(_kind):
            _comparison(vars(_kind)[_name])


@primitive(range)
def _range(m: Machine, *ends: Any) -> Any:
    if any(isinstance(end, Real) and not possible(end.expr) for end in ends):
        return make_range(m, *ends)

    def known(done: list[Any]) -> Any:
        if len(done) == len(ends):
            return m.natively(range, *done)
        return concretely(m, ends[len(done)], lambda end: known([*done, end]))

    return known([])


class Suppressing(NamedTuple):
    """A context manager that does nothing but swallow these errors."""

    errors: tuple[type[BaseException], ...]


primitive(contextlib.suppress)(lambda m, *errors: Suppressing(errors))
