"""`functools.cache`. For a pure function it changes nothing, so purity is what is checked."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import combinations
from operator import is_
from types import FunctionType
from typing import Any

from gamecert.follow.machine import Machine
from gamecert.follow.native import is_known
from gamecert.follow.objects import lookup
from gamecert.follow.obligations import now
from gamecert.follow.packages import is_own_class
from gamecert.follow.paths import Stopped
from gamecert.follow.reachable import Watch, reachable
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import typed
from gamecert.follow.stored import up_to_date
from gamecert.follow.term import REAL, Float, Symbolic, Types, is_number
from gamecert.follow.values import Choice, types_of


@dataclass
class _Cache:
    function: Any  # kept alive, since its id is the key
    inputs: Watch
    was_filled: bool  # before the claim
    results: dict[Hashable, tuple[Any, object, object, int]] = field(default_factory=dict)
    types: dict[Hashable, set[Types]] = field(default_factory=dict)  # of the numbers, by place
    result_types: dict[Hashable, Types] = field(default_factory=dict)
    classes: dict[Hashable, set[type]] = field(default_factory=dict)  # of what may be equal
    made: list[Any] = field(default_factory=list)  # the new objects in its results
    is_blurred: bool = False  # whether it is unknown which calls give one object
    tests_types: bool = False
    is_checked: bool = False  # whether all that it held before the claim is up to date

    def check_stored(self, m: Machine) -> None:
        if self.was_filled and not self.is_checked:
            self.is_checked = self.is_blurred = True
            for call, stored in up_to_date(m, self.function):
                self.note(call)
                self.inputs.add([call, stored])

    def note(self, value: Any, place: Hashable = ()) -> None:
        self._note_class(value, place)
        if is_number(value):
            types = types_of(value)
            self.types.setdefault(place, set()).add(types | {int} if types >= REAL else types)
        elif type(value) is Choice:
            for _, option in value.options:
                self.note(option, place)
        elif isinstance(value, tuple) or hasattr(type(value), "__dataclass_fields__"):
            members = value if isinstance(value, tuple) else getattr(value, "__dict__", {}).values()
            for position, member in enumerate(members):
                self.note(member, (place, position))

    def _note_class(self, value: Any, place: Hashable) -> None:
        """Named tuples, and enums of strings or numbers, are equal whatever their classes."""
        base = next((b for b in (tuple, str) if isinstance(value, b)), is_number(value) and float)
        if base:
            seen = self.classes.setdefault((place, base), set())
            seen.add(type(value) if is_own_class(type(value)) else base)
            if len(seen) > 1:
                names = " and ".join(sorted(one.__name__ for one in seen))
                raise CannotFollow(f"a cache takes an equal {names} for one key; give it one class")

    def is_mixed(self) -> bool:
        """To Python's cache 1, 1.0 and True are one key, so the first of them sets the result."""
        pairs = (pair for seen in self.types.values() for pair in combinations(seen, 2))
        return any(a.isdisjoint(b) for a, b in pairs)

    def given_out(self, result: Any, place: Hashable = ()) -> Any:
        """After keys of mixed types, a number may have the type of any earlier result."""
        if type(result) is tuple:
            members = [self.given_out(one, (place, k)) for k, one in enumerate(result)]
            return result if all(map(is_, members, result)) else tuple(members)
        numbers = (one for _, held in reachable([[result]]) for one in held if is_number(one))
        own = frozenset[type]().union(*map(types_of, numbers))
        types = self.result_types[place] = self.result_types.get(place, own) | own
        if not self.is_mixed() or not (self.tests_types or (own and types != own)):
            return result
        if self.tests_types or not is_number(result):
            raise CannotFollow(
                "a cache takes 1, 1.0 and True for one key; give it numbers of one type"
            )
        return typed(result, types)


def call_cached(
    m: Machine, function: Any, arguments: Sequence[Any], keywords: dict[str, Any]
) -> Any:
    impure = f"{function.__wrapped__.__name__} is cached, but what it reads or returns is changed"
    if id(function) not in m.caches:
        filled = function.cache_info().currsize > 0
        m.caches[id(function)] = _Cache(function, Watch(m, [function.__wrapped__]), filled)
    cache, given = m.caches[id(function)], (tuple(arguments), tuple(keywords.items()))
    cache.inputs.add([*arguments, *keywords.values()])
    if cache.inputs.changed:
        raise CannotFollow(impure)
    key = _key(m, given)
    cache.note(given)
    type_tests = m.type_tests = m.type_tests + cache.tests_types
    # A result that rests on a test, or that may be undefined, serves on its own path alone.
    if key in cache.results and cache.results[key][1] in (None, m.path):
        m.effects += cache.results[key][1] is not None
        m.doubts.current |= cache.results[key][3]
        return cache.given_out(cache.results[key][0])
    effects, births, start = m.effects, m.births, now()
    try:
        with m.unchanging(impure):
            result = m.call(function.__wrapped__, *arguments, **keywords)
    except Stopped:  # A stored result would raise nothing.
        cache.check_stored(m)
        raise
    cache.check_stored(m)
    cache.tests_types |= m.type_tests != type_tests
    m.path.obligations.keep(start, -1)
    made = [value for value, _ in reachable([result]) if _is_new(m, cache, value, births)]
    m.freeze(made, impure)
    room = function.cache_parameters()["maxsize"]
    is_full = room is not None and len(cache.results) >= room
    if not is_known([given]) or m.effects != effects or is_full or cache.is_mixed():
        cache.is_blurred = True
    cache.made += made
    while cache.is_blurred and cache.made:
        _blur_identity(m, cache, cache.made.pop())
    if m.effects == effects or not m.handlers:
        path = None if m.effects == effects else m.path
        cache.results[key] = result, path, given, m.doubts.current if path else 0
    return cache.given_out(result)


def _is_new(m: Machine, cache: _Cache, value: Any, births: int) -> bool:
    """A function is as old as its attributes. The age of what native code made is not known."""
    if isinstance(value, list | dict | set) and m.birth(value) < 0:
        return not cache.inputs.reaches(value)
    owner = vars(value) if type(value) is FunctionType else value
    return type(value) is partial or m.birth(owner) >= births


def _blur_identity(m: Machine, cache: _Cache, made: Any) -> None:
    compared = is_own_class(type(made)) or callable(made)
    if compared and lookup(type(made), "__eq__") is object.__eq__:
        raise CannotFollow(
            f"{cache.function.__name__} is cached, and which calls share an object is not known"
            + "; first call its cache_clear()" * cache.was_filled
        )
    m.twins[id(made)] = made


def _key(m: Machine, value: Any) -> Any:
    """Equal only for arguments that are certainly the same."""
    if isinstance(value, tuple):
        return type(value), *(_key(m, member) for member in value)
    if isinstance(value, Symbolic):
        return type(value), value.types, value.expr if type(value.expr) is str else id(value.expr)
    if type(value) is Float:
        return value.types, value.exact
    if type(value) is Choice:
        m.split(value, lambda one: _key(m, one) and None)  # for its errors
    elif type(value).__hash__ is None:
        m.throw(TypeError(f"unhashable type: '{type(value).__name__}'"))
    equality = getattr(type(value).__eq__, "__code__", None)
    fields = getattr(value, "__dataclass_fields__", {}).values()
    generated = equality and equality.co_filename == "<string>" and all(f.compare for f in fields)
    if equality and not generated and type(value) not in (Choice, Fraction):
        raise CannotFollow(f"a cache would take two unlike {type(value).__name__}s for equal")
    if generated:
        return type(value), *(_key(m, getattr(value, f.name, None)) for f in fields)
    plain = type(value).__module__ == "builtins" or is_number(value) or isinstance(value, str)
    return (type(value), value) if plain else id(value)
