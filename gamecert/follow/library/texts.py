"""Printing and formats. A string with a symbolic value in it is known only to be a string.

An object's own `__str__`, `__repr__` and `__format__` are followed, since they may raise an error.
"""

import dataclasses
import re
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from string import Formatter
from types import FunctionType, SimpleNamespace
from typing import Any

from gamecert.follow import native, objects
from gamecert.follow.attributes import attribute
from gamecert.follow.hash_loops import has_order
from gamecert.follow.iteration import each, in_any_order, members_of
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.packages import is_own_class, is_own_function
from gamecert.follow.reachable import reachable
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rehearsal import rehearse
from gamecert.follow.state import DICT_VIEWS
from gamecert.follow.term import Float
from gamecert.follow.values import ABSENT, Choice, Text, Unknown

_CONVERSIONS: dict[str, Callable[[Any], str]] = {"s": str, "r": repr, "a": ascii}
_PERCENT = re.compile(r"%[-+ #0-9.]*(.)")


def _has_objects(values: Iterable[Any]) -> bool:
    """Whether they reach an instance of a class of the user's."""
    kinds = {type(value) for value, _ in reachable(values)}
    return any(map(is_own_class, kinds))


def _string(m: Machine, result: Any) -> Any:
    if type(result) is Choice:
        return m.split(result, partial(_string, m))
    if not isinstance(result, str | Text):
        m.throw(TypeError("what turns an object into a string must return one"))
    return result


def _shown(m: Machine, value: Any, name: str, around: tuple[int, ...] = ()) -> Any:
    """Its `__str__` or `__repr__`. `around` are the containers that are being shown."""
    if type(value) is Choice:
        return m.split(value, lambda one: _shown(m, one, name, around))
    if isinstance(value, Unknown) or id(value) in around or not _has_objects([value]):
        return Text()
    method = objects.lookup(type(value), name)
    if method is object.__str__:
        method = objects.lookup(type(value), name := "__repr__")
    if is_own_function(method):
        return _string(m, m.call(method, value))
    if method is not object.__repr__ and not isinstance(value, type | FunctionType):
        plain = name == "__str__" and isinstance(value, BaseException) and len(value.args) == 1
        inner, inside = name if plain else "__repr__", (*around, id(value))
        each(m, _members(m, value), lambda member: _shown(m, member, inner, inside))
    return Text()


def _members(m: Machine, value: Any) -> Any:
    """Those that a container's or a generated `__repr__` shows."""
    if dataclasses.is_dataclass(value):
        return [attribute(m, value, one.name) for one in dataclasses.fields(value) if one.repr]
    if isinstance(value, dict | SimpleNamespace):
        return in_any_order(dict.items(value if isinstance(value, dict) else vars(value)))
    if isinstance(value, (list, tuple, deque, set, frozenset, *DICT_VIEWS)):
        return in_any_order(value)
    if isinstance(value, BaseException):
        return value.args
    if hasattr(value, "flat"):
        return list(value.flat)
    if native.is_known([value]):
        native.call(m, repr, [value], {})
        return []
    raise CannotFollow(f"the text of a {type(value).__name__} cannot be followed")


def _formatted(m: Machine, value: Any, spec: Any = "") -> Any:
    if type(spec) is Choice:
        return m.split(spec, lambda one: _formatted(m, value, one))
    method = ABSENT if isinstance(value, Unknown) else objects.lookup(type(value), "__format__")
    if is_own_function(method):
        return _string(m, m.call(method, value, spec))
    if type(spec) is not str:
        raise CannotFollow("an object's format must be a known string")
    if spec:
        m.throw(TypeError(f"unsupported format string passed to {type(value).__name__}.__format__"))
    return _shown(m, value, "__str__")


class _Fields(Formatter):
    """`str.format`, with each of its steps followed."""

    def __init__(self, m: Machine) -> None:
        self.m = m

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> Any:
        name, *attributes = field_name.split(".")
        first = int(name) if name.isdecimal() else name
        if "[" in field_name:
            raise CannotFollow(f"the field {field_name!r} is not followed; use an f-string")
        if first not in (*range(len(args)), *kwargs):
            raise CannotFollow(f"the format has no argument for its field {field_name!r}")
        value = self.get_value(first, args, kwargs)
        for key in attributes:
            value = attribute(self.m, value, key)
        return value, first

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion and conversion not in _CONVERSIONS:
            raise CannotFollow(f"a format has no conversion !{conversion}")
        return self.m.call(_CONVERSIONS[conversion], value) if conversion else value

    def format_field(self, value: Any, format_spec: str) -> str:
        text = self.m.call(format, value, format_spec)
        return text if type(text) is str else "1"


def _with_fields(m: Machine, template: str, /, *arguments: Any, **keywords: Any) -> Text:
    _Fields(m).vformat(template, arguments, keywords)
    return Text()


def _with_percents(m: Machine, template: str, given: Any) -> Any:
    if type(given) is Choice:
        return m.split(given, partial(_with_percents, m, template))
    values = list(given) if isinstance(given, tuple) else [given]
    letters = [letter for letter in _PERCENT.findall(template) if letter != "%"]
    for place, value in enumerate(values):
        if isinstance(value, int):  # It may be an IntEnum.
            values[place] = int(value)
        elif _has_objects([value]):
            if len(letters) != len(values) or letters[place] not in _CONVERSIONS:
                raise CannotFollow("`%` takes an object for %s or %r alone; use an f-string")
            m.call(_CONVERSIONS[letters[place]], value)
            values[place] = Text()
    return m.call(str.__mod__, template, tuple(values))


@primitive(print)
def _print(m: Machine, *values: Any, **options: Any) -> None:
    if is_own_function(objects.lookup(type(options.get("file")), "write")):
        raise CannotFollow("printing to an object of yours cannot be followed")
    for value in values:
        _shown(m, value, "__str__")


def _has_other_types(values: list[Any]) -> bool:
    members = (one for _, held in reachable([values], code=False) for one in held)
    return any(type(one) is Float and one.types != {float} for one in members)


def _text(function: Callable[..., str], of_objects: Callable[..., Any]) -> None:
    @primitive(function)
    def model(m: Machine, /, *arguments: Any, **keywords: Any) -> Any:
        if arguments and type(arguments[0]) is Choice:
            return m.split(arguments[0], lambda one: model(m, one, *arguments[1:], **keywords))
        # The errors that a model raises need not have Python's words.
        reached = reachable([arguments, keywords])
        unsure = (isinstance(one, BaseException) or not has_order(m, one) for one, _ in reached)
        if native.is_known([arguments, keywords]) and not any(unsure):
            if _has_other_types([arguments, keywords]):  # 25 and 25.0 have different texts.
                return Text()
            return native.call(m, function, arguments, keywords)
        if function is str.__mod__ and getattr(arguments[-1], "kind", None) is tuple:
            raise CannotFollow("a format takes a tuple of known length")
        if _has_objects([arguments, keywords]):
            return of_objects(m, *arguments, **keywords)
        return Text()


_text(str, lambda m, value: _shown(m, value, "__str__"))
_text(repr, lambda m, value: _shown(m, value, "__repr__"))
_text(ascii, lambda m, value: [_shown(m, value, "__repr__"), Text()][1])
_text(format, _formatted)
_text(str.format, _with_fields)
_text(str.__mod__, _with_percents)


@primitive(str.join)
def _join(m: Machine, glue: str, parts: Any) -> Any:
    def joined(members: list[Any]) -> Any:
        rehearse(m, str.join, [glue, members], {})  # An iterator has no sample.
        return m.natively(glue.join, members) if native.is_known(members) else Text()

    return members_of(m, parts, joined)
