"""Reading and setting attributes, by Python's descriptor protocol."""

import threading
from collections.abc import Callable
from functools import cached_property
from types import (
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from gamecert.core.exact import excerpt
from gamecert.follow import state
from gamecert.follow.library.protocols import property_or_fallback
from gamecert.follow.library.unbounded import Seq
from gamecert.follow.machine import MODELS, SPAN_MODELS, Machine, primitive
from gamecert.follow.objects import call_method, lookup, special, type_of
from gamecert.follow.obligations import now
from gamecert.follow.packages import is_own_class, is_own_function
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.spans import refuse
from gamecert.follow.term import (
    Float,
    Symbolic,
    is_number,
)
from gamecert.follow.values import ABSENT, Choice, Maybe, Spanned, Text, Unknown, types_of

NUMBER_METHODS: dict[str, Callable[..., Any]] = {}
"""The methods of numbers that have one meaning for every type that has them."""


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
        if type(owner) is Seq and hasattr(list, name):
            raise CannotFollow(f"a Seq has no end, so it has no .{name}; take x[:n] first")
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
        found = lookup(owner, name) if isinstance(owner, type) else ABSENT
        _refuse_chain(found)
        if is_own_function(getter := lookup(type(found), "__get__")):
            return m.call(getter, found, None, owner)
        return m.present(m.natively(getattr, owner, name), missing)
    if type(owner) is super:
        parent: Any = owner
        found = lookup(parent.__self_class__, name, parent.__thisclass__)
        _refuse_chain(found)
        if found is ABSENT or isinstance(parent.__self__, type):
            return m.natively(getattr, owner, name)
        return _bound(m, found, parent.__self__, name)
    if type(lookup(type(owner), "__getattribute__")) is FunctionType:
        raise CannotFollow(f"{type(owner).__name__} defines __getattribute__")
    found = lookup(type(owner), name)
    if isinstance(owner, BaseException) and _is_unmodelled(owner, found, name):
        raise CannotFollow(f".{name} of a {type(owner).__name__} cannot be followed")
    if type(found) is property and lookup(type(owner), "__getattr__") is not ABSENT:
        return m.call(property_or_fallback, found.fget, owner, name)
    if hasattr(type(found), "__set__") and hasattr(type(found), "__get__"):
        return m.present(_bound(m, found, owner, name), missing)

    def inherited() -> Any:
        return m.split(m.present(found, lambda: ABSENT), bind)

    def bind(one: Any) -> Any:
        return missing() if one is ABSENT else _bound(m, one, owner, name)

    if isinstance(owner, threading.local):  # Its attributes are in no dictionary of its class's.
        raise CannotFollow("a threading.local cannot be followed")
    own = vars(owner) if lookup(type(owner), "__dict__") is not ABSENT else {}
    if type(owner) is MethodType and found is ABSENT:
        return attribute(m, owner.__func__, name)
    if type(found) in (Maybe, Choice):
        return m.present(own.get(name, ABSENT), inherited)
    return m.present(own.get(name, ABSENT), lambda: bind(found))


def _is_unmodelled(error: BaseException, found: Any, name: str) -> bool:
    """What Python itself sets on an error. Only a class of the user's is sure of its `args`."""
    own = name == "args" and is_own_class(type(error))
    return type(found) in (GetSetDescriptorType, MemberDescriptorType) and not own


def _refuse_chain(found: Any) -> None:
    if isinstance(found, classmethod) and not callable(found.__func__):
        raise CannotFollow("a @classmethod over a @property cannot be followed; drop the second")


def _bound(m: Machine, found: Any, owner: Any, name: str) -> Any:
    """What the descriptor protocol makes of a class's attribute."""
    kind = type(found)
    if kind is FunctionType:
        return MethodType(found, owner)
    _refuse_chain(found)
    if lookup(kind, "__get__") is vars(property)["__get__"]:
        return m.call(found.fget, owner)
    if kind is cached_property:
        start, value = now(), m.call(found.func, owner)
        m.path.obligations.keep(start, m.birth(owner))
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
    lacking = not all(hasattr(one, name) for one in types & {bool, int, float})  # as `sum([])` is
    if name in NUMBER_METHODS and any(hasattr(one, name) for one in types) and not lacking:
        return MethodType(NUMBER_METHODS[name], number)
    raise CannotFollow(f".{name} of a number depends on its type, and cannot be followed")


def named(m: Machine, name: Any, then: Callable[[str], Any]) -> Any:
    """`then` of each name that a computed one can be."""
    if type(name) is Text:
        raise CannotFollow("a string that depends on the variables may only be printed")
    if type(name) is Choice:
        return m.split(name, lambda one: named(m, one, then))
    return then(name) if isinstance(name, str) else m.throw(TypeError("a name must be a string"))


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
        if isinstance(owner, ModuleType):
            m.doubts.change(m.doubts.variable(vars(owner), name))
        vars(owner)[name] = value


def set_attribute(m: Machine, owner: Any, name: str, value: Any) -> None:
    def one(target: Any) -> None:
        setter = lookup(type(target), "__setattr__")
        if type(setter) is WrapperDescriptorType and setter.__name__ == "__setattr__":
            _store(m, target, name, value)
        else:
            call_method(m, setter, target, name, value)

    m.split(owner, one)


for _function, _setter in ((setattr, set_attribute), (object.__setattr__, _store)):
    primitive(_function)(
        lambda m, owner, name, value, f=_setter: named(m, name, lambda n: f(m, owner, n, value))
    )
