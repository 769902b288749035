"""A second guard on the follower: the claim's function is run natively, and must agree with it.

The points are chosen to take each test both ways, and some lie on a coarse grid, where tests tie.
A near tie says nothing only if floats would have rounded on the way to it.
"""

import io
import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from random import Random
from traceback import walk_tb
from typing import Any
from zlib import crc32

from gamecert.audit.evaluation import Values, exactly, rounding
from gamecert.audit.result import Finding
from gamecert.audit.statements import ForAll
from gamecert.audit.stating import Stated, called, formulas_of, parts_of
from gamecert.follow import state
from gamecert.follow.expression import Node, constant, has_binder, subterms, variables
from gamecert.follow.functions import POINT, plain_truth, sqrt
from gamecert.follow.native import is_known
from gamecert.follow.snapshot import forget_since
from gamecert.follow.term import formula_expr, is_truth
from gamecert.follow.values import Choice
from gamecert.kernel.syntax import COMPARISONS

Point = Mapping[str, Any]
Number = Callable[[Fraction], Any]

_FIRST_POINTS, _MOST_POINTS, _MOST_ATTEMPTS = 4, 12, 40
_LONGEST_TAIL = 60
_MOST_WORK = 10_000  # in nodes evaluated while points are chosen
_LIMITS = OverflowError, RecursionError, MemoryError


def disagreement(build: Callable[..., Any], stated: Stated, finding: Finding) -> str:
    """Where plain Python contradicts the statements that were followed, or nothing."""
    if stated.followed is None:
        return ""
    if type(value := stated.followed.value) is not Choice:
        return _disagreement(build, stated, finding)
    cases = (
        replace(stated, returned=parts_of(option), assumed=[*stated.assumed, guard])
        for guard, option in value.options
    )
    return next(filter(None, (_disagreement(build, case, finding) for case in cases)), "")


def _disagreement(build: Callable[..., Any], stated: Stated, finding: Finding) -> str:
    assert stated.machine is not None
    roots = [formula_expr(formula) for part in stated.returned for formula in formulas_of(part)]
    nodes, tests = subterms(roots), subterms(stated.assumed)
    names = [*dict.fromkeys((*stated.ranges, *variables([*roots, *stated.assumed])))]
    numbers = float if stated.machine.rounded else rounding, exactly
    found = finding.counterexample or finding.example or {}
    plain = all(type(v) is Fraction and _is_quick(stated, x, v) for x, v in found.items())
    plain &= {"sequence", "function"}.isdisjoint(stated.ranges.values())
    start = [found] if found and plain else []
    for given in (*start, *_spread(stated, nodes, names)):
        point = {name: given.get(name, Fraction(0)) for name in names}
        inside = [Values(tests, point, number) for number in numbers]
        if not all(values[f] for values in inside for f in stated.assumed):
            continue
        natively = _truths(build, stated, point, Fraction)
        if isinstance(natively, TypeError | AttributeError):  # NumPy may need floats.
            natively = _truths(build, stated, point, float)
        if isinstance(natively, Exception):
            if _is_lost(build, stated, point, natively):
                return f"run natively, the code raises {natively!r:.200}, at {_place(point)}"
        elif len(natively) == len(roots):
            wrong = list(zip(roots, natively, strict=True))
            for number in numbers:
                values = Values(nodes, point, number)
                wrong = [(root, truth) for root, truth in wrong if values[root] is (not truth)]
                if not wrong:
                    break
            else:
                return f"run natively, the code does not do what was followed, at {_place(point)}"
    return ""


def _is_quick(stated: Stated, name: str, value: Fraction) -> bool:
    """The work may be exponential in an integer, and a real may be rounded to a length."""
    most = 12 if stated.ranges.get(name) in ("integer", "natural") else 1000
    return not stated.has_lengths or abs(value) <= most


def _place(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())[:300]


def _is_lost(build: Callable[..., Any], stated: Stated, point: Point, error: Exception) -> bool:
    """Whether the code fails on numbers of every type, where it was followed as free of errors."""
    assert stated.machine is not None and stated.followed is not None
    if not _is_own(error, stated):
        return False
    path = stated.followed.path
    owed, guards = [one.term for one in path.obligations], [f.guard for f in path.failures or ()]
    given = [
        [*map(formula_expr, part.given if isinstance(part, ForAll) else formulas_of(part))]
        for part in stated.returned
    ]
    nodes = subterms([*owed, *guards, *chain(*given)])
    for number in (float if stated.machine.rounded else rounding, exactly):
        values = Values(nodes, point, number)
        safe = all(values[t] is not None for t in owed) and all(values[g] is False for g in guards)
        if not safe or not any(all(values[f] for f in formulas) for formulas in given):
            return False
    runs = (_truths(build, stated, point, number) for number in (Fraction, float, _whole_as_int))
    # A term from a module's own lines is no number, so the native run may fail on it.
    return all(_is_own(run, stated) for run in runs) and is_known([build])


def _is_own(outcome: object, stated: Stated) -> bool:
    """Whether it is an error that is not due to our words, to floats, or to a `_Table`'s end."""
    if not isinstance(outcome, Exception) or isinstance(outcome, _LIMITS):
        return False
    _, *frames = (frame for frame, _ in walk_tb(outcome.__traceback__))
    if frames and frames[-1].f_code is sqrt.__code__:  # A word has only called `math`.
        frames.pop()
    ours = any(frame.f_globals.get("__name__", "").startswith("gamecert.") for frame in frames)
    return not ours and not (type(outcome) is IndexError and "sequence" in stated.ranges.values())


def _whole_as_int(value: Fraction) -> Any:
    """A real variable that is an index stands for an integer."""
    return int(value) if value.denominator == 1 else float(value)


def _spread(stated: Stated, nodes: list[Node], names: list[str]) -> Iterator[Point]:
    """Points of which each takes some test a way that those before it did not."""
    assert stated.machine is not None
    random, seen, kept, work = Random(0), set[tuple[int, object]](), 0, 0
    tests = {test.serial: test for test in stated.machine.tests if not test.free}
    everything = subterms([*nodes, *tests.values()])
    comparisons = [one for one in everything if one[0] in COMPARISONS and not one.free]
    largest = max(2, 7 - _nesting(nodes))
    thresholds = _thresholds(stated, everything)
    for attempt in range(_MOST_ATTEMPTS):
        point = {n: _draw(random, stated.ranges.get(n, "real"), attempt, largest) for n in names}
        for name in names if attempt >= _FIRST_POINTS and attempt % 2 else ():
            if (near := thresholds.get(stated.ranges.get(name, "real"))) and random.random() < 0.7:
                point[name] = random.choice(near) * random.choice((1, 1, 2)) + random.randint(-1, 1)
        values = Values(everything, point, rounding)
        ways = {(serial, way) for serial, t in tests.items() if (way := values[t]) is not None}
        ways |= {(c.serial, "tie") for c in comparisons if values.is_tie(c)}
        ways |= {(c.serial, way) for c in comparisons if (way := values[c]) is not None}
        if attempt < _FIRST_POINTS or not ways <= seen:
            yield point
            kept += 1
        seen |= ways
        work += values.work
        if kept >= _MOST_POINTS or not names or (attempt >= 2 and work > _MOST_WORK):
            return


def _thresholds(stated: Stated, nodes: list[Node]) -> dict[str, list[Fraction]]:
    """The code's constants, for each range. A large exponent or length would take too long."""
    if stated.has_lengths:
        return {}
    found = {constant(one) for expr in nodes for one in expr[1:] if type(one) is str}
    most = 1000 if any(expr[0] in ("pow", "power") for expr in nodes) else math.inf
    reals = sorted(one for one in found if one is not None and 2 < abs(one) <= most)
    whole = [one for one in reals if one.denominator == 1 and 0 < one <= 100]
    return {"real": reals, "rational": reals, "integer": whole, "natural": whole}


def _nesting(nodes: list[Node]) -> int:
    """How deeply sums and quantifiers nest."""
    depths: dict[int, int] = {}
    for expr in nodes:
        inner = (depths[operand.serial] for operand in expr if type(operand) is Node)
        depths[expr.serial] = has_binder(expr) + max(inner, default=0)
    return max(depths.values(), default=0)


@dataclass(frozen=True)
class _Table:
    """A sequence or a function with a random value at each point."""

    seed: float
    parts: int  # of the unit interval
    number: Number = Fraction

    def __call__(self, *arguments: Any) -> Any:
        place = f"{self.seed} {[round(float(one), 6) + 0.0 for one in arguments]}"
        return self.number(Fraction(1 + crc32(place.encode()) % 9973 % self.parts, self.parts))

    def __getitem__(self, index: Any) -> Any:
        key = index if isinstance(index, tuple) else (index,)
        for k, part in enumerate(key):
            if isinstance(part, slice):
                stop = _LONGEST_TAIL if part.stop is None else part.stop
                indices = range(part.start or 0, stop, part.step or 1)
                return [self(*key[:k], i, *key[k + 1 :]) for i in indices]
        return self(*key)


def _as(number: Number, point: Point) -> dict[str, Any]:
    return {n: replace(v, number=number) if callable(v) else number(v) for n, v in point.items()}


def _draw(random: Random, words: str, attempt: int, largest: int) -> Any:
    parts = 2 if attempt % 3 == 2 else 101
    if words in ("sequence", "function"):
        return _Table(random.random(), parts)
    if attempt < 2 and words not in ("real", "rational"):
        return Fraction(attempt)  # No test shows that a loop has no turn, or only one.
    reach = (1, 2, 1, 10, 1, 2, 1000)[attempt % 7]
    low = 0 if reach == 1 or words in ("natural", "Boolean") else -reach
    if words in ("real", "rational"):
        return Fraction(random.randint(low * parts, reach * parts), parts)
    return Fraction(random.randint(low, 1 if words == "Boolean" else min(reach + 3, largest)))


def _truths(
    build: Callable[..., Any], stated: Stated, point: Point, number: Number
) -> list[bool] | Exception:
    """Those of the formulas on numbers of this type, or else the error that the code raises."""
    assert stated.machine is not None and stated.followed is not None
    kinds = {"integer": int, "natural": int, "Boolean": bool}
    whole = {n: kinds[words](point[n]) for n, words in stated.ranges.items() if words in kinds}
    values = _as(number, point) | whole
    arguments, keywords = called(build, {name: values[name] for name in stated.ranges})
    misses = [(c.function, c.function.cache_info().misses) for c in stated.machine.caches.values()]
    token = POINT.set(values)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            built = build(*arguments, **keywords)
        parts = built if isinstance(built, list) else [built]
        followed = (formula for part in stated.returned for formula in formulas_of(part))
        return [  # A number may be the −2 that `~True` is.
            plain_truth(formula) if is_truth(next(followed, True)) else bool(formula)
            for part in parts
            for formula in formulas_of(part)
        ]
    except Exception as error:
        return error
    finally:
        POINT.reset(token)
        for place, before, _ in stated.followed.path.journal.values():
            state.write(place, before)
        for function, count in misses:
            forget_since(function, count)
