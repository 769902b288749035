"""A second guard on the follower: the claim's function is run natively, and must agree with it.

The points are chosen to take each test both ways. A comparison that is nearly a tie at a point
says nothing there, since the code may round.
"""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

from gamecert.audit.evaluation import Values
from gamecert.audit.result import Finding
from gamecert.audit.stating import Stated, called, formulas_of
from gamecert.follow import state
from gamecert.follow.expression import Node, subterms, variables
from gamecert.follow.functions import POINT, plain_truth
from gamecert.follow.merging import Choice
from gamecert.follow.term import formula_expr

Point = Mapping[str, Any]

_MOST_POINTS = 10
_MOST_WORK = 20_000  # in nodes evaluated while points are chosen


def disagreement(build: Callable[..., Any], stated: Stated, finding: Finding) -> str:
    """Where plain Python contradicts the statements that were followed, or nothing."""
    for name, value in (finding.counterexample or finding.example or {}).items():
        if stated.ranges.get(name) == "rational" and type(value) is not Fraction:
            return f"{name} is a Fraction, and only an irrational value was found for it"
    if stated.machine is None or stated.followed is None or type(stated.followed.value) is Choice:
        return ""
    roots = [formula_expr(formula) for part in stated.returned for formula in formulas_of(part)]
    nodes, names = subterms(roots), [*dict.fromkeys((*stated.ranges, *variables(roots)))]
    found = finding.counterexample or finding.example or {}
    plain = all(type(v) is Fraction for v in found.values())
    plain &= {"sequence", "function"}.isdisjoint(stated.ranges.values())
    start = [found] if found and plain else []
    for given in (*start, *_spread(stated, nodes, names)):
        point = {name: given.get(name, Fraction(0)) for name in names}
        natively = _truths(build, stated, point)
        if natively is not None and len(natively) == len(roots):
            wrong = list(zip(roots, natively, strict=True))
            for number in (float, Fraction):
                values = Values(nodes, _as(number, point), number)
                wrong = [(root, truth) for root, truth in wrong if values[root] is (not truth)]
                if not wrong:
                    break
            else:
                place = ", ".join(f"{name} = {value}" for name, value in point.items())
                return f"run natively, the code does not do what was followed, at {place:.300}"
    return ""


def _spread(stated: Stated, nodes: list[Node], names: list[str]) -> Iterator[Point]:
    """Points of which each takes some test a way that those before it did not."""
    assert stated.machine is not None
    random, seen, kept = Random(0), set[tuple[int, bool]](), 0
    tests = {test.serial: test for test in stated.machine.tests}
    everything = subterms([*nodes, *tests.values()])
    for attempt in range(max(2, min(60, _MOST_WORK // (len(everything) + 1)))):
        point = {name: _draw(random, stated.ranges.get(name, "real"), attempt) for name in names}
        values = Values(everything, _as(float, point), float)
        ways = {(serial, way) for serial, t in tests.items() if (way := values[t]) is not None}
        if attempt < 3 or not ways <= seen:
            yield point
            kept += 1
        seen |= ways
        if kept >= _MOST_POINTS or not names or (attempt > 1 and len(seen) == 2 * len(tests)):
            return


@dataclass(frozen=True)
class _Table:
    """A sequence or a function with a random value at each point."""

    seed: float
    number: type = Fraction

    def __call__(self, *arguments: Any) -> Any:
        place = f"{self.seed} {[round(float(one), 6) + 0.0 for one in arguments]}"
        return self.number(Fraction(Random(place).randint(1, 100), 101))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self(k) for k in range(index.start or 0, index.stop)]
        return self(*index) if isinstance(index, tuple) else self(index)


def _as(number: type, point: Point) -> dict[str, Any]:
    return {n: replace(v, number=number) if callable(v) else number(v) for n, v in point.items()}


def _draw(random: Random, words: str, attempt: int) -> Any:
    if words in ("sequence", "function"):
        return _Table(random.random())
    reach = (1, 2, 1, 10, 1, 1000)[attempt % 6]
    low = 0 if reach == 1 or words in ("natural", "Boolean") else -reach
    if words in ("real", "rational"):
        return Fraction(random.randint(low * 101, reach * 101), 101)
    return Fraction(random.randint(low, 1 if words == "Boolean" else min(reach + 3, 6)))


def _truths(build: Callable[..., Any], stated: Stated, point: Point) -> list[bool] | None:
    """On fractions, or else on floats, which NumPy may need. None if the code raises an error."""
    assert stated.machine is not None and stated.followed is not None
    for number in (Fraction, float):
        kinds = {"integer": int, "natural": int, "Boolean": bool}
        whole = {n: kinds[words](point[n]) for n, words in stated.ranges.items() if words in kinds}
        values = _as(number, point) | whole
        arguments, keywords = called(build, {name: values[name] for name in stated.ranges})
        token = POINT.set(values)
        try:
            with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
                built = build(*arguments, **keywords)
            parts = built if isinstance(built, list) else [built]
            return [plain_truth(formula) for part in parts for formula in formulas_of(part)]
        except (TypeError, AttributeError):
            continue
        except Exception:  # The point need not meet the hypotheses.
            break
        finally:
            POINT.reset(token)
            for place, before, _ in stated.followed.path.journal.values():
                state.write(place, before)
            for cache in stated.machine.caches.values():
                cache.function.cache_clear()
    return None
