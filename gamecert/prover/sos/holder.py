"""Bounds a sum of square roots by a rational function, with weights that a search finds.

For any positive weights w, with W = Σ w and S = Σ s:

    Hölder:          S² ≥ W³ / Σ (w³/s²)
    Cauchy–Schwarz:  S² ≤ W · Σ (s²/w)

Both are equalities where w is proportional to s. Each weight is a part of s, times a form of low
degree whose coefficients are small whole numbers.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from gamecert.prover.sos.blocks import monomials_of
from gamecert.prover.sos.charts import Chart, System
from gamecert.prover.sos.programs import Programs
from gamecert.prover.sos.proofs import Fact, Multiple, Proof, Term, consequence, lemma, once
from gamecert.prover.sos.ring import Poly, divide, terms, weight_of
from gamecert.prover.sos.samples import values
from gamecert.prover.sos.scaling import UNIT
from gamecert.prover.sos.signs import Signs
from gamecert.prover.sos.symmetry import symmetries

_POPULATION, _GENERATIONS, _POINTS = 150, 14, 400
_MAX_DEGREE, _MAX_ATTEMPTS = 24, 2


class Shape(NamedTuple):
    """The target says that the sum of `parts` is less than `bound`, or else that it is more."""

    parts: list[Poly]
    bound: Poly
    less: bool


def by_holder(
    chart: Chart,
    facts: Sequence[Fact],
    programs: Programs,
    refute: Callable[[list[Fact]], Proof | None],
    conclude: Callable[[Sequence[Fact], Sequence[Term], Sequence[Multiple]], Proof | None],
) -> Proof | None:
    system, target = chart.system, chart.inequalities[0]
    points = programs.samples(system).meeting(range(1, len(system.forms)), _POINTS)
    shape = _shape(system, points)
    if shape is None:
        return None
    signs = Signs([*facts, *filter(None, chart.signs)])

    def nonnegative(form: Poly) -> Term | None:
        image = chart.image(form)
        if (term := signs.nonnegative(image)) and term.strict:
            return term
        if min(form.coeffs()) > 0 and all(system.signed):
            parts = chart.terms_of(form)
            relation = "<" if any(part.strict for part in parts) else "<="
            return (
                once(consequence(relation, image, parts)) if not term or relation == "<" else term
            )
        return term

    def positive(form: Poly) -> Term | None:
        """Where the form is zero there are fewer variables, and the target is refuted apart."""
        term = nonnegative(form)
        if term is None or term.strict or not target.strict:
            return term
        weight, factors = form.factor()
        result = Term(weight)
        for factor, power in factors:
            own = nonnegative(factor)
            if own and not own.strict:
                parts = chart.terms_of(factor) if min(factor.coeffs()) > 0 else [own]
                fact = lemma("<", chart.image(factor), partial(concluded, parts, ()))
                own = once(fact) if fact else None
            if own is None:
                return term
            result = result.times(own.power(int(power)))
        return result

    def concluded(parts: Sequence[Term], multiples: Sequence[Multiple], no: Fact) -> Proof | None:
        return conclude(facts, [once(no), *parts], multiples)

    for weights in islice(_weights(system, shape, points, programs), _MAX_ATTEMPTS):
        summands = list(_summands(shape, weights))
        parts = []
        for factors, root in summands:
            known = [
                term for factor in factors if (term := (nonnegative if root else positive)(factor))
            ]
            if len(known) == len(factors):
                last = Term(1, (), [chart.image(root)]) if root else once(target)
                parts.append(reduce(Term.times, known, last))
        if len(parts) < len(summands):
            continue
        total = sum(prod(own) * (root**2 if root else system.forms[0]) for own, root in summands)
        quotients, rest = divide(total, system.equations[: system.radicals])
        multiples = [(-chart.image(q), f) for q, f in zip(quotients, chart.equations, strict=False)]
        new = lemma(target.relation, chart.image(rest), partial(concluded, parts, multiples))
        if new and (proof := refute([*(fact for fact in facts if fact is not target), new])):
            return proof
    return None


def _shape(system: System, points: Any) -> Shape | None:
    groups: dict[Any, dict[Any, Any]] = {}
    for powers, value in terms(system.forms[0]):
        groups.setdefault(powers[: system.radicals], {})[powers] = value
    positive, negative = [], []
    for part in map(system.ring.from_dict, groups.values()):
        found = values(part, points)
        if (found >= 0).all():
            positive.append(part)
        elif (found <= 0).all():
            negative.append(-part)
        else:
            return None
    if len(positive) == 1 and len(negative) > 1:
        return Shape(negative, positive[0], True)
    return Shape(positive, negative[0], False) if len(negative) == 1 < len(positive) else None


def _summands(shape: Shape, weights: Sequence[Poly]) -> Iterator[tuple[list[Poly], Poly | None]]:
    """Products of non-negative factors and a square, or the target, that add up to the bound."""
    total, bound = sum(weights), shape.bound
    rows = []
    for s, w in zip(shape.parts, weights, strict=True):
        common = (s * total).gcd(bound * w)
        left, right = s * total / common, bound * w / common
        if shape.less:  # (sW − Rw)²·(2sW + Rw)/s²
            rows.append((common**3, s**2, [2 * left + right], left - right))
        else:  # (sW − Rw)²/w
            rows.append((common**2, w, [], left - right))
    rows.append((2 * total**3 if shape.less else 2 * total * bound, total**0, [], None))
    tops = [top / top.gcd(bottom) for top, bottom, *_ in rows]
    bottoms = [bottom / top.gcd(bottom) for top, bottom, *_ in rows]
    shared, scale = reduce(_gcd, tops), reduce(_lcm, bottoms)
    for top, bottom, (*_, factors, root) in zip(tops, bottoms, rows, strict=True):
        if root != 0:
            yield [top / shared * (scale / bottom), *factors], root


def _gcd(first: Poly, second: Poly) -> Poly:
    return first.gcd(second)


def _lcm(first: Poly, second: Poly) -> Poly:
    return first * second / first.gcd(second)


def _weights(system: System, shape: Shape, points: Any, programs: Programs) -> Iterator[list[Poly]]:
    """Weights for which the bound holds at the points, in order of the degree that they lead to."""
    equations = system.equations[: system.radicals]
    squares = [divide(s * s, equations)[1] for s in shape.parts]
    limit = divide(shape.bound**2, equations)[1]
    options: list[tuple[int, int, list[list[Poly]]]] = []
    for bases, degree in product(_bases(squares), range(3)):
        sizes = [weight_of(base, system.weights) for base in bases]
        orders = [degree * UNIT + max(sizes) - size for size in sizes]
        monomials = [
            [
                (0,) * system.radicals + m
                for m in monomials_of(system.weights[system.radicals :], order, ())
            ]
            for order in orders
        ]
        if all(monomials):
            unknowns = _unknowns(system, shape, bases, monomials)
            trial = [
                sum((k + 1) ** 2 * u[i] for k, u in enumerate(unknowns)) for i in range(len(bases))
            ]
            options.append((_degree(shape.less, squares, limit, trial), len(options), unknowns))
    for size, _, unknowns in sorted(options):
        if size <= _MAX_DEGREE:
            programs.budget.spend(15)
            if (found := _fitted(shape, unknowns, points)) is not None:
                yield [
                    sum(c * u[i] for c, u in zip(found, unknowns, strict=True))
                    for i in range(len(squares))
                ]


def _bases(squares: Sequence[Poly]) -> list[list[Poly]]:
    """Polynomials near each root, up to a common factor: each odd power is rounded down or up."""
    factored = [{str(p): (p, int(k)) for p, k in square.factor()[1]} for square in squares]
    factors = {key: p for own in factored for key, (p, _) in own.items()}
    one = squares[0] ** 0
    found = [[one] * len(squares)]
    for above, below in product((0, 1), (0, 1, None)):
        bases = [one] * len(squares)
        for key, factor in factors.items():
            powers = [own[key][1] if key in own else 0 for own in factored]
            usual = sorted(powers)[(len(powers) - 1) // 2]
            halves = [
                (k - usual + above) // 2
                if k >= usual
                else 0
                if below is None
                else (k - usual + below) // 2
                for k in powers
            ]
            bases = [b * factor ** (k - min(halves)) for b, k in zip(bases, halves, strict=True)]
        if bases not in found:
            found.append(bases)
    return found


def _unknowns(
    system: System, shape: Shape, bases: Sequence[Poly], monomials: Sequence[Sequence[Any]]
) -> list[list[Poly]]:
    """For each unknown coefficient, what it adds to each weight. Symmetric ones are the same."""
    group, zero = symmetries(system), system.ring.constant(0)
    images = [[shape.parts.index(g.polynomial(s)) for s in shape.parts] for g in group]
    orbits = {
        frozenset((image[i], g.powers(m)) for g, image in zip(group, images, strict=True)): None
        for i, own in enumerate(monomials)
        for m in own
    }
    return [
        [
            sum((base * system.ring.term(1, m) for k, m in orbit if k == i), zero)
            for i, base in enumerate(bases)
        ]
        for orbit in orbits
    ]


def _degree(less: bool, squares: Sequence[Poly], limit: Poly, weights: Sequence[Poly]) -> int:
    """That of the rational inequality, once its denominators are cleared."""
    pairs = [(w**3, s) if less else (s, w) for s, w in zip(squares, weights, strict=True)]
    pairs = [(top * (limit if less else sum(weights)), bottom) for top, bottom in pairs]
    pairs.append((sum(weights) ** 3 if less else limit, limit**0))
    shared = reduce(_gcd, (top / top.gcd(bottom) for top, bottom in pairs))
    scale = reduce(_lcm, (bottom / top.gcd(bottom) for top, bottom in pairs))
    return int(pairs[-1][0].total_degree() + scale.total_degree() - shared.total_degree())


def _fitted(shape: Shape, unknowns: Sequence[Sequence[Poly]], points: Any) -> list[int] | None:
    """Small whole coefficients with which the bound holds at the points, by mutation."""
    with np.errstate(all="ignore"):
        parts = np.array([values(s, points) / values(shape.bound, points) for s in shape.parts])
        usable = np.isfinite(parts).all(axis=0)
        parts, points = parts[:, usable], points[usable]
        table = np.array([[values(p, points) for p in unknown] for unknown in unknowns])
        room = abs(np.log(parts.sum(axis=0)))

        def scores(population: Any) -> Any:
            """The least share of the inequality's slack that the bound leaves."""
            w = np.tensordot(population, table, 1)
            total = w.sum(axis=1)
            if shape.less:
                ratio = total**3 / np.nan_to_num(w * w * w / parts**2, posinf=np.inf).sum(axis=1)
            else:
                ratio = 1 / total / np.nan_to_num(parts**2 / w, posinf=np.inf).sum(axis=1)
            share = (np.log(ratio) + 1e-11) / (2 * room + 1e-4)
            share = np.where(share < 0, share, np.maximum(share, 1e-3 / (room + 1e-3)))
            return np.nan_to_num(share, nan=1, neginf=-1e9).min(axis=1, initial=1)

        generator = np.random.default_rng(0)
        size = _POPULATION, len(unknowns)
        population = generator.integers(0, generator.integers(2, 7, (_POPULATION, 1)), size)
        for _ in range(_GENERATIONS):
            population = population[population.any(axis=1)]
            population = np.unique(population // np.gcd.reduce(population, 1)[:, None], axis=0)
            found = scores(population)
            if (found >= 0).any():
                good = population[found >= 0]
                return [int(c) for c in good[np.argmin(good.sum(axis=1) - found[found >= 0])]]
            best = population[np.argsort(-found)[:8]]
            parents = best[generator.integers(0, len(best), _POPULATION)]
            parents *= np.where(parents.max(axis=1) < 30, generator.integers(1, 4, _POPULATION), 1)[
                :, None
            ]
            steps = generator.integers(-2, 3, size) * (generator.random(size) < 2 / size[1])
            population = np.vstack([best, np.maximum(parents + steps, 0)])
    return None
