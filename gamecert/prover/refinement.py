"""Chooses instances of the named facts that rule out a spurious point.

The solver sees ln, exp and floor as free symbols. When it gives one an impossible value, the
facts that this value breaks are added, general ones first and tangents at the point last.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import permutations
from math import ceil, floor

import flint

from gamecert.kernel.language import Bound, Language
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import evaluate, polynomial_expr
from gamecert.prover.hints import Fact, Hint, Lemma
from gamecert.prover.residues import by_residues

_DIGITS = 10


def refinements(
    language: Language, symbols: Sequence[int], model: Mapping[int, Fraction], bound: Bound
) -> Iterator[list[Hint]]:
    """Groups of hints, the most promising first."""
    applied: dict[str, list[tuple[Expr, Fraction, Fraction]]] = {"ln": [], "exp": [], "floor": []}
    constants = []
    for number in symbols:
        kind, expr, _ = language.symbols[number]
        if kind in applied:
            argument = language.term(expr[1], bound)[0]
            at, value = evaluate(argument, model), model.get(number, Fraction(0))
            if kind != "floor" and argument.value() is not None:
                constants += _enclosure(kind, at)
            if kind != "ln" or at > 0:
                applied[kind].append((polynomial_expr(language, argument), at, value))
    logs, exps, floors = applied.values()
    yield constants
    yield from by_residues(language, symbols, model, bound)
    for (a, _, x), (b, _, y) in permutations(floors, 2):
        if 0 < x - y < 1:
            yield [Fact("floor_gap", (("-", ("floor", a), ("floor", b)),))]
    for a, _, value in floors:
        if value.denominator > 1:
            yield [Fact("floor_gap", (("-", ("floor", a), str(floor(value))),))]
    yield [Fact("exp_inverse", (a,)) for a, _, value in exps if value <= 0]
    zero, one = Fraction(0), Fraction(1)
    for (a, u, x), (b, v, y) in permutations([("1", one, zero), *logs], 2):
        if v * (x - y) > u - v:
            yield [Fact("ln_tangent", (a, b))]
    for (a, u, x), (b, v, y) in permutations([("0", zero, one), *exps], 2):
        if y * (1 + u - v) > x:
            yield [Fact("exp_tangent", (a, b))]
    for a, u, x in logs:
        if (4 * u + 2) * x > (u - 1) * (u + 5):
            yield [Fact("ln_upper", (a,))]
        if u >= 1 and (u + 1) * x < 2 * (u - 1):
            yield [Fact("ln_lower", (a,))]
    for kind, found in (("ln", logs), ("exp", exps)):
        for a, at, value in found:
            if kind == "exp" and abs(at) > 100:
                continue
            near = at.limit_denominator(10**4) or at
            low, high = _bounds(kind, at)
            if not low <= value <= high:
                above = (value > high) == (kind == "ln")
                pair = (a, str(near)) if above else (str(near), a)
                yield [*_enclosure(kind, near), Fact(f"{kind}_tangent", pair)]


def _bounds(kind: str, at: Fraction) -> tuple[Fraction, Fraction]:
    """Decimals around ln or exp, loose enough for the series to prove."""
    ball = flint.arb(flint.fmpq(at.numerator, at.denominator))
    value = Fraction(float(ball.log() if kind == "ln" else ball.exp()))
    unit = Fraction(1, 10**_DIGITS)
    if kind == "exp":
        unit *= Fraction(10) ** (floor(at * Fraction(4343, 10**4)) + 2)
    return (floor(value / unit) - 1) * unit, (ceil(value / unit) + 1) * unit


def _enclosure(kind: str, at: Fraction) -> list[Hint]:
    if at <= 0 if kind == "ln" else abs(at) > 100:
        return []
    low, high = _bounds(kind, at)
    term = kind, str(at)
    hints: list[Hint] = _series(at) if kind == "ln" else [Fact("exp_inverse", (str(at),))]
    if kind == "exp":
        hints += [*_series(low), Fact("ln_tangent", (term, str(low)))]
        hints += [*_series(high), Fact("ln_tangent", (str(high), term))]
    return [Lemma(("and", ("<=", str(low), term), ("<=", term, str(high))), tuple(hints))]


def _series(at: Fraction) -> list[Hint]:
    """Facts that pin ln(at). The series converges fast only near 1, so powers of 2 come out."""
    if at < 1:
        return [Fact("ln_product", (str(at), str(1 / at))), *_series(1 / at)]
    if at <= 2:
        return [Fact("ln_series", (str(at),))]
    part = Fraction(2 ** (floor(at).bit_length() // 2))
    halves = dict.fromkeys([*_series(part), *_series(at / part)])
    return [Fact("ln_product", (str(part), str(at / part))), *halves]
