"""`functools.cache`. For a pure function it changes nothing, so purity is what is checked."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from gamecert.follow.machine import Machine
from gamecert.follow.obligations import now
from gamecert.follow.reachable import Watch, reachable
from gamecert.follow.refusal import Inexact
from gamecert.follow.term import Float, Symbolic
from gamecert.follow.values import Choice


@dataclass
class _Cache:
    function: Any  # kept alive, since its id is the key
    inputs: Watch
    results: dict[Hashable, tuple[Any, object, object, int]] = field(default_factory=dict)


def call_cached(
    m: Machine, function: Any, arguments: Sequence[Any], keywords: dict[str, Any]
) -> Any:
    impure = f"{function.__wrapped__.__name__} is cached, but what it reads or returns is changed"
    if id(function) not in m.caches:
        m.caches[id(function)] = _Cache(function, Watch(m, [function.__wrapped__]))
    cache, given = m.caches[id(function)], (tuple(arguments), tuple(keywords.items()))
    cache.inputs.add([*arguments, *keywords.values()])
    if cache.inputs.changed:
        raise Inexact(impure)
    key = _key(m, given)
    # A result that rests on a test, or that may be undefined, serves on its own path alone.
    if key in cache.results and cache.results[key][1] in (None, m.path):
        m.effects += cache.results[key][1] is not None
        m.doubts.current |= cache.results[key][3]
        return cache.results[key][0]
    effects, births, oldest, m.oldest_change = m.effects, m.births, m.oldest_change, math.inf
    start = now()
    try:
        result = m.call(function.__wrapped__, *arguments, **keywords)
    finally:
        changed, m.oldest_change = m.oldest_change < births, min(oldest, m.oldest_change)
    if changed:
        raise Inexact(impure)
    m.path.obligations.keep(start, -1)
    m.freeze((value for value, _ in reachable([result]) if m.birth(value) >= births), impure)
    if m.effects == effects or not m.handlers:
        path = None if m.effects == effects else m.path
        cache.results[key] = result, path, given, m.doubts.current if path else 0
    return result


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
        raise Inexact(f"a cache would take two unlike {type(value).__name__}s for equal")
    if generated:  # Its hash is that of its fields.
        _key(m, tuple(getattr(value, f.name, None) for f in fields if f.hash is not False))
    plain = type(value).__module__ in ("builtins", "fractions")
    return (type(value), value) if plain else id(value)
