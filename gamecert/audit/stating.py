"""From a claim's function to its statements, each over all of its variables at once."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from gamecert.audit.statements import (
    Certified,
    Exists,
    ForAll,
    Instances,
    Part,
    Simulation,
    excluded,
    where_safe,
)
from gamecert.core.exact import excerpt
from gamecert.follow import bounds, source
from gamecert.follow.calls import Interpreter
from gamecert.follow.expression import (
    TRUE,
    Bound,
    FunctionName,
    abbreviate,
    associate,
    conjuncts,
    forget_nodes,
    variables,
)
from gamecert.follow.functions import all_of, integer, real
from gamecert.follow.library.unbounded import Function, Nat, Seq, name_of
from gamecert.follow.merging import Merger
from gamecert.follow.native import is_ordinary
from gamecert.follow.quantifiers import REAL_ANNOTATIONS
from gamecert.follow.reachable import reachable
from gamecert.follow.refusal import CannotFollow, Place
from gamecert.follow.runner import Followed, follow
from gamecert.follow.term import INT, Formula, Number, Real, formula_expr, is_truth
from gamecert.follow.values import Choice, Maybe
from gamecert.kernel.syntax import Expr

_RANGES: dict[str, tuple[Any, ...]] = {"integer": (int,), "natural": (Nat,), "Boolean": (bool,)}
_RANGES |= {"rational": (Fraction,), "sequence": (Seq,), "function": (Function,)}
_SYMBOLIC, _NATIVE = (ForAll, Exists), (Certified, Instances, Simulation)


@dataclass(frozen=True)
class Stated:
    parts: list[Part]
    ranges: dict[str, str] = field(default_factory=dict)  # of the parameters that are variables
    # What the second guard needs: the statements as the code returned them, and how it got there.
    returned: list[Part] = field(default_factory=list)
    machine: Interpreter | None = None
    followed: Followed | None = None
    assumed: list[Expr] = field(default_factory=list)  # It was followed where these hold.
    indices: frozenset[str] = frozenset()  # the sequences whose members are used as indices
    has_lengths: bool = False  # whether a variable may be the length of a loop or of a list


def state(build: Callable[..., Any]) -> Stated:
    """Follow the function, with a variable for each parameter that has no default."""
    code = getattr(inspect.unwrap(build), "__code__", None)
    place = code and (code.co_filename, code.co_firstlineno)
    try:
        ranges = _ranges(build)
        named = {value for value, _ in reachable([build]) if isinstance(value, type)}
        may_be_native = not ranges and not named.isdisjoint(_NATIVE)
        if may_be_native and named.isdisjoint(_SYMBOLIC) and (parts := _native(build)):
            return Stated(parts)
        try:
            stated = _follow(build, ranges, place)
        except CannotFollow:
            with suppress(Exception):
                if may_be_native and (parts := _native(build)):
                    return Stated(parts)
            raise
        if not ranges and all(isinstance(part, _NATIVE) for part in stated.parts):
            return Stated(parts_of(build()))  # Samplers run on floats, so they are made natively.
        later = [part for part in stated.parts if isinstance(part, _NATIVE)]
        if not is_ordinary(later):
            raise CannotFollow(
                "a sample uses a variable, an array or an iterator of a claim that is followed; "
                "give it a claim of its own"
            )
        if later and stated.machine and stated.machine.changed_outside:
            raise CannotFollow("a sample would not see this claim's changes to an outside object")
        return stated
    except CannotFollow as refusal:
        raise refusal.at(place) from None


def _native(build: Callable[..., Any]) -> list[Part]:
    """Its statements, if none of them needs to be followed."""
    parts = parts_of(build())
    return parts if all(isinstance(part, _NATIVE) for part in parts) else []


def called(build: Callable[..., Any], values: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """The arguments and the keywords that give the parameters these values."""
    parameters = inspect.signature(build).parameters
    by_place = [n for n in values if parameters[n].kind is inspect.Parameter.POSITIONAL_ONLY]
    return [values[n] for n in by_place], {n: v for n, v in values.items() if n not in by_place}


def _ranges(build: Callable[..., Any]) -> dict[str, str]:
    ranges = {}
    for name, parameter in inspect.signature(build).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise CannotFollow(f"{parameter} would be any number of variables; name each one")
        if parameter.default is parameter.empty:
            ranges[name] = _range(build, name, parameter.annotation)
    return ranges


def _range(build: Callable[..., Any], name: str, annotation: Any) -> str:
    if isinstance(annotation, str) and annotation != Number:  # as `from __future__` leaves it
        try:
            annotation = eval(annotation, getattr(inspect.unwrap(build), "__globals__", {}))
        except (NameError, SyntaxError, AttributeError) as error:
            raise CannotFollow(f"the annotation of {name} cannot be read: {error}") from None
    for words, annotations in (*_RANGES.items(), ("real", REAL_ANNOTATIONS)):
        if annotation in annotations:
            return words
    raise CannotFollow(
        f"a variable is a float, int, Nat, bool, Seq or Function; {name} is {annotation}"
    )


def _follow(build: Callable[..., Any], ranges: dict[str, str], place: Place | None) -> Stated:
    forget_nodes()
    bound = Bound.so_far
    unknowns = {name: real(name) for name in ranges}
    integers = [unknowns[name].expr for name in ranges if ranges[name] in ("integer", "natural")]
    values = {name: _value(unknowns[name], words) for name, words in ranges.items()}
    arguments, keywords = called(build, values)

    def after(earlier: int) -> tuple[Interpreter, Followed]:
        m = Interpreter()
        m.takes_fractions = "rational" in ranges.values()
        if hasattr(function := inspect.unwrap(build), "__code__"):
            m.stating = set(source.nested(function.__code__))

        def last() -> Any:
            for _ in range(earlier):
                m.call(build, *arguments, **keywords)
                m.forget_doubts()
            return _own(m, m.call(build, *arguments, **keywords))

        return m, follow(m, last)

    m, followed = after(0)
    returned = _returned(m, followed)
    # A slice is plainer if it is known to lie inside its list. The bounds stay hypotheses.
    assumed = bounds.assume(integers, _hypotheses(returned)) if m.clamps else []
    if assumed:
        m, followed = after(0)
        returned = _returned(m, followed)
    if m.changed_outside and _plain(returned) != _plain(_returned(*after(1))):
        raise CannotFollow("called again, it states something else: it changes an outside object")
    parts = [_complete(part, followed, assumed, unknowns, ranges) for part in returned]
    functions = (name_of(one) for one in values.values() if isinstance(one, Seq | Function))
    indices = frozenset(str(name) for name in functions if name.indexes)
    return Stated(parts, ranges, returned, m, followed, assumed, indices, Bound.so_far > bound)


def _own(m: Interpreter, value: Any) -> Any:
    """A list from outside is about to lose the statements that the claim has added to it."""
    if type(value) is Choice:
        return Choice([(guard, _own(m, option)) for guard, option in value.options])
    return list(value) if isinstance(value, list) and m.birth(value) < 0 else value


def _hypotheses(parts: list[Any]) -> Iterator[list[Expr]]:
    """Those of each statement and false variant."""
    for part in parts:
        yield conjuncts(map(formula_expr, part.given)) if isinstance(part, ForAll) else []
        if isinstance(variant := getattr(part, "but_not", None), ForAll):
            yield from _hypotheses([variant])


def _value(unknown: Real, words: str) -> Any:
    if words in ("sequence", "function"):
        return _RANGES[words][0](unknown.expr)
    if words == "natural":
        unknown.expr.low = "0"
    if words == "Boolean":
        return unknown == 1
    return unknown if words in ("real", "rational") else Real(unknown.expr, INT)


def _returned(m: Interpreter, followed: Followed) -> list[Part]:
    """If failing code picks among statements, its failure needs an excuse from each of them."""
    parts = parts_of(followed.value)
    safe = [formula for bits, formula in followed.path.doubts if bits & m.doubts.selecting]
    m.doubts.current = m.doubts.selecting  # for a hypothesis of which nothing is known
    for place, part in enumerate(parts if safe else ()):
        field = "such_that" if isinstance(part, Exists) else "given"
        options = _options(followed.value, place)
        if len(options) > 1 and (hypotheses := getattr(part, field, None)):
            excuse = associate("and", (excluded(m, getattr(one, field)) for one in options))
            changes: Any = {field: [where_safe(hypotheses[0], excuse, safe), *hypotheses[1:]]}
            parts[place] = replace(part, **changes)
    return parts


def _options(value: Any, place: int) -> list[Any]:
    """The statements that are joined into the one at this place."""
    if type(value) is Choice:
        return [part for _, option in value.options for part in _options(option, place)]
    for member in value if isinstance(value, list) else ():
        if place < (count := len(parts_of(member))):
            return _options(member, place)
        place -= count
    return [value]


def parts_of(value: Any) -> list[Part]:
    if type(value) is Choice:
        *others, (_, last) = value.options
        parts = parts_of(last)
        for guard, option in reversed(others):
            if len(first := parts_of(option)) != len(parts):
                raise CannotFollow("the number of statements depends on the variables")
            parts = [_join(Merger(guard), a, b) for a, b in zip(first, parts, strict=True)]
        return parts
    members = value if isinstance(value, list) else [value]
    if any(type(member) is Maybe for member in members):
        raise CannotFollow("the number of statements depends on the variables")
    if not members or not all(isinstance(member, Part | Choice) for member in members):
        raise CannotFollow(f"a claim must return ForAll(...) or the like, not {excerpt(value)}")
    return [part for one in members for part in (parts_of(one) if type(one) is Choice else [one])]


def _join(merger: Merger, a: Any, b: Any) -> Any:
    """One statement for a claim whose own function branches."""

    def formulas(first: Any, second: Any) -> list[Any]:
        if len(first) != len(second):
            first, second = [all_of(first)], [all_of(second)]
        return [merger.values(all_of([x]), all_of([y])) for x, y in zip(first, second, strict=True)]

    if a is b:
        return a
    if is_truth(a) and is_truth(b):
        return formulas([a], [b])[0]
    if type(a) is not type(b) or not isinstance(a, _SYMBOLIC):
        raise CannotFollow("the kind of statement depends on the variables")
    using = list(dict.fromkeys((*a.using, *b.using)))
    if isinstance(a, Exists):
        return replace(a, such_that=formulas(a.such_that, b.such_that), using=using)
    then, but_not = _join(merger, a.then, b.then), _join(merger, a.but_not, b.but_not)
    return replace(a, given=formulas(a.given, b.given), then=then, but_not=but_not, using=using)


def formulas_of(part: Any) -> Iterator[Any]:
    """The hypotheses and the goals of a statement, its false variant's included."""
    if isinstance(part, Exists):
        yield from part.such_that
    elif isinstance(part, ForAll):
        yield from (*part.given, part.then)
        yield from formulas_of(part.but_not)
    elif part is not None and not isinstance(part, Part):
        yield part


def _plain(parts: list[Part]) -> object:
    return abbreviate([formula_expr(formula) for part in parts for formula in formulas_of(part)])


def _complete(
    part: Any,
    followed: Followed | None,
    assumed: list[Expr],
    unknowns: dict[str, Real],
    ranges: dict[str, str],
) -> Any:
    """Add the variables' ranges, and that the code raises no error."""
    if not isinstance(part, _SYMBOLIC):
        return part
    own = part.such_that if isinstance(part, Exists) else [*part.given, part.then]
    stated = conjuncts(map(formula_expr, own))
    sound = followed.sound(*stated) if followed else TRUE
    names = variables([*map(formula_expr, formulas_of(part)), sound, *assumed])
    for name, variable in names.items():
        if type(variable) is FunctionName and name not in unknowns:
            raise CannotFollow(f"{name} must be a parameter, annotated Seq or Function")
    limits: list[Any] = []
    for name, x in unknowns.items():
        if name in names and ranges[name] in ("integer", "natural", "Boolean"):
            limits += [(x == 0) | (x == 1)] if ranges[name] == "Boolean" else [integer(x)]
            limits += [x >= 0] if ranges[name] == "natural" else []

    def safely(formula: Any) -> Any:
        return (
            formula if sound is TRUE else Formula(associate("and", [sound, formula_expr(formula)]))
        )

    if isinstance(part, Exists):
        extra = [name for name in names if name not in unknowns]
        if extra and len(extra) < len(names):
            raise CannotFollow(
                f"Exists means some values of the parameters too, not only of {extra[0]}; "
                "make each of its variables a parameter"
            )
        *first, last = part.such_that
        return replace(part, such_that=[*limits, *first, safely(last)])
    [given, *_] = _hypotheses([part])
    limits += [Formula(bound) for bound in assumed if bound not in given]
    but_not = _complete(part.but_not, None, assumed, unknowns, ranges)
    return replace(part, given=[*limits, *part.given], then=safely(part.then), but_not=but_not)


def quantifiers(stated: Stated) -> str:
    """Such as "for all real x, y and integer n". Each statement's comes once."""
    phrases = []
    for part in stated.parts:
        if isinstance(part, _SYMBOLIC):
            names = variables([formula_expr(formula) for formula in formulas_of(part)])
            groups: dict[str, list[str]] = {}
            for name in dict.fromkeys((*(n for n in stated.ranges if n in names), *sorted(names))):
                groups.setdefault(stated.ranges.get(name, "real"), []).append(name)
            listed = " and ".join(f"{words} {_some(group)}" for words, group in groups.items())
            phrases += [f"for {'all' if isinstance(part, ForAll) else 'some'} {listed}"] * bool(
                listed
            )
    return "; ".join(dict.fromkeys(phrases))


def _some(names: list[str]) -> str:
    return ", ".join(names if len(names) <= 8 else [*names[:6], f"… ({len(names)} in all)"])
