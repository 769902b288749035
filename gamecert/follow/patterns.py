"""The patterns of `match`."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

from gamecert.follow import objects
from gamecert.follow.attributes import attribute
from gamecert.follow.evaluator import Evaluator
from gamecert.follow.iteration import members_of
from gamecert.follow.library.unbounded import Seq, Tail
from gamecert.follow.paths import Junction
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.values import Spanned

_Captures = dict[str, Any]
_MATCH_THEMSELVES = (bool, int, float, str, bytes, list, tuple, dict, set, frozenset)


def matches(frame: Evaluator, pattern: ast.pattern, subject: Any, then: Callable[[], None]) -> None:
    """Where the pattern matches, bind its names and run `then`."""

    def bound(captures: _Captures) -> None:
        for name, value in captures.items():
            frame.store(name, value)
        then()

    _all(frame, [(pattern, subject)], {}, bound)


def _all(
    frame: Evaluator,
    pairs: list[tuple[ast.pattern, Any]],
    captures: _Captures,
    then: Callable[[_Captures], None],
) -> None:
    if not pairs:
        then(captures)
    else:
        (pattern, subject), *others = pairs
        frame.m.split(subject, lambda one: _one(frame, pattern, one, others, captures, then))


def _one(
    frame: Evaluator,
    pattern: ast.pattern,
    subject: Any,
    others: list[tuple[ast.pattern, Any]],
    captures: _Captures,
    then: Callable[[_Captures], None],
) -> None:
    m = frame.m

    def when(answer: Any, inner: Callable[[], None] | None = None) -> None:
        m.branch(objects.test_of(m, answer), inner or (lambda: go_on([])), lambda: None)

    def go_on(inner: list[tuple[ast.pattern, Any]], name: str | None = None) -> None:
        _all(frame, inner + others, captures | ({name: subject} if name else {}), then)

    def sequence(patterns: list[ast.pattern], members: list[Any]) -> None:
        for position, star in enumerate(patterns):
            if isinstance(star, ast.MatchStar) and len(members) >= len(patterns) - 1:
                end = len(members) - (len(patterns) - position - 1)
                members = [*members[:position], m.born(members[position:end]), *members[end:]]
        if len(members) == len(patterns):
            go_on(list(zip(patterns, members, strict=True)))

    def instance(kind: Any, positional: list[ast.pattern], named: dict[str, ast.pattern]) -> None:
        if kind in _MATCH_THEMSELVES:
            inner = [(one, subject) for one in positional]
        else:
            fields = getattr(kind, "__match_args__", ())[: len(positional)]
            inner, named = [], dict(zip(fields, positional, strict=False)) | named
            if len(fields) < len(positional):
                m.throw(TypeError(f"{kind.__name__}() takes fewer positional patterns"))

        def fetch() -> None:
            go_on(inner + [(one, attribute(m, subject, n)) for n, one in named.items()])

        when(m.call(all, [m.call(hasattr, subject, name) for name in named]), fetch)

    match pattern:
        case ast.MatchValue(value):
            when(objects.compare(m, operator.eq, subject, frame.value(value)))
        case ast.MatchSingleton(singleton):
            when(objects.identical(m, subject, singleton))
        case ast.MatchAs(inner, name):
            go_on([(inner, subject)] if inner else [], name)
        case ast.MatchStar(name):
            go_on([], name)
        case ast.MatchSequence(patterns):
            if type(subject) in (Spanned, Seq, Tail):
                raise CannotFollow("a sequence of symbolic length cannot be matched")
            if isinstance(subject, Sequence) and not isinstance(subject, str | bytes | bytearray):
                members_of(m, subject, lambda members: sequence(patterns, members))
        case ast.MatchOr(patterns):
            end = Junction()

            def taken(found: _Captures) -> None:
                _all(frame, others, found, then)
                m.park(end)

            def attempts() -> None:
                for alternative in patterns:
                    _all(frame, [(alternative, subject)], captures, taken)

            m.until(end, attempts)
        case ast.MatchClass(cls, positional, names, named):
            kind, keyed = frame.value(cls), dict(zip(names, named, strict=True))
            when(m.call(isinstance, subject, kind), lambda: instance(kind, positional, keyed))
        case _:
            raise CannotFollow("a pattern for a mapping cannot be followed")
