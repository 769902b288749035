"""Seeks weights for Hölder's and Cauchy's inequalities.

Each weight is a factor of its root's radicand, times a form of low degree. The form's coefficients
are small whole numbers, fitted so that the bound holds at sampled points.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from gamecert.prover.sos.blocks import monomials_of
from gamecert.prover.sos.charts import System
from gamecert.prover.sos.programs import Programs
from gamecert.prover.sos.ring import Poly, divide, weight_of
from gamecert.prover.sos.samples import values
from gamecert.prover.sos.scaling import UNIT
from gamecert.prover.sos.symmetry import symmetries

_POPULATION, _GENERATIONS = 150, 14
_MAX_DEGREE = 24


class Shape(NamedTuple):
    """The target says that the sum of `parts` is less than `bound`, or else that it is more."""

    parts: list[Poly]
    bound: Poly
    less: bool


def common_scale(fractions: Sequence[tuple[Poly, Poly]]) -> list[Poly]:
    """Polynomials with no common factor, in the same ratios as the fractions."""
    lowest = [(top / top.gcd(bottom), bottom / top.gcd(bottom)) for top, bottom in fractions]
    shared = reduce(lambda a, b: a.gcd(b), (top for top, _ in lowest))
    scale = reduce(lambda a, b: a * b / a.gcd(b), (bottom for _, bottom in lowest))
    return [top / shared * (scale / bottom) for top, bottom in lowest]


def candidates(
    system: System, shape: Shape, points: Any, programs: Programs
) -> Iterator[list[Poly]]:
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
    return int(common_scale(pairs)[-1].total_degree())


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
