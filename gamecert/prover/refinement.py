"""Chooses instances of the named facts that rule out a spurious point.

The solver sees ln, exp and floor as free symbols. When it gives one an impossible value, the
facts that this value breaks are added, general ones first and tangents at the point last.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import permutations
from math import floor

from flint import ctx

from gamecert.kernel.language import Bound, Language
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import evaluate, polynomial_expr
from gamecert.prover.calculus.enclosures import MAX_DIGITS, MAX_EXPONENT, Enclosures
from gamecert.prover.calculus.known import Block
from gamecert.prover.calculus.samples import PRECISION, ball, fraction
from gamecert.prover.calculus.terms import Terms
from gamecert.prover.hints import Fact, Hint, Proved
from gamecert.prover.residues import by_residues


def refinements(
    language: Language, symbols: Sequence[int], model: Mapping[int, Fraction], bound: Bound
) -> Iterator[list[Hint]]:
    """Groups of hints, the most promising first."""
    applied: dict[str, list[tuple[Expr, Fraction, Fraction]]] = {"ln": [], "exp": [], "floor": []}
    constants, block = [], Block(Terms(language, bound), 0)
    for number in symbols:
        kind, expr, _ = language.symbols[number]
        if kind in applied:
            argument = language.term(expr[1], bound)[0]
            at, value = evaluate(argument, model), model.get(number, Fraction(0))
            if kind != "floor" and argument.value() is not None:
                constants += _enclosure(block, kind, at)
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
            if kind == "exp" and abs(at) > MAX_EXPONENT:
                continue
            near = at.limit_denominator(10**4) or at
            true = fraction(ball(at).log() if kind == "ln" else ball(at).exp())
            if abs(value - true) > max(abs(true), Fraction(kind == "ln")) / 10 ** (MAX_DIGITS - 1):
                above = (value > true) == (kind == "ln")
                pair = (a, str(near)) if above else (str(near), a)
                yield [*_enclosure(block, kind, near), Fact(f"{kind}_tangent", pair)]


def _enclosure(block: Block, kind: str, at: Fraction) -> list[Hint]:
    """Decimals around ln or exp of a number."""
    if at <= 0 if kind == "ln" else abs(at) > MAX_EXPONENT:
        return []
    with ctx.workprec(PRECISION):
        enclosures = Enclosures(block)
        low, high = (enclosures.limit(kind, at, side, MAX_DIGITS) for side in (1, -1))
        formula = ("and", *(block.writer.formula(limit.known) for limit in (low, high)))
        return [Proved(formula, block.written(low.known, high.known).steps)]
