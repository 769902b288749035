"""The shape of a sum of squares: which products of constraints, times squares of what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, gcd
from typing import Any

import flint
import numpy as np

from gamecert.prover.sos.charts import Summand, System
from gamecert.prover.sos.ring import Poly, Powers, support, weight_of, weighted
from gamecert.prover.sos.symmetry import Symmetry, components, matrix, restricted

_MAX_PRODUCTS, _MAX_MONOMIALS, _MAX_ZEROS = 600, 260, 120

Zero = tuple[list[Fraction], Any]


@dataclass(frozen=True)
class Block:
    """A product, times squares of polynomials in the span of the rows of `basis`."""

    product: Summand
    monomials: Sequence[Powers]
    basis: Any

    def restricted(self, conditions: Sequence[Sequence[int]]) -> "Block":
        basis = restricted(self.basis, matrix(conditions, len(self.monomials)))
        return self if basis is self.basis else replace(self, basis=basis.lll())

    def polynomials(self, system: System) -> list[Poly]:
        return [
            system.ring.from_dict({m: c for m, c in zip(self.monomials, row, strict=True) if c})
            for row in self.basis.tolist()
        ]


class TooLarge(Exception):
    """The program would be too large to solve."""


def blocks(
    system: System, group: Sequence[Symmetry], extra: int, zeros: Sequence[Zero], limit: int
) -> list[Block]:
    """The blocks for a sum whose weight is the target's plus `extra`, one from each orbit."""
    weights = system.weights
    sizes = [weight_of(form, weights) for form in system.forms]
    total = sizes[0] + extra
    leads = tuple(support(equation)[0] for equation in system.equations)
    directions, least = _newton_polytope(system, extra)
    found, seen, unknowns = [], set(), 0.0
    for forms, powers in _products(system, sizes, total):
        if (forms, powers) in seen:
            continue
        orbit = [(tuple(sorted(g.forms[k] for k in forms)), g.powers(powers)) for g in group]
        seen.update(orbit)
        half, odd = divmod(total - weighted(powers, weights) - sum(sizes[k] for k in forms), 2)
        monomials = [] if odd else monomials_of(weights, half, leads)
        if monomials and 0 not in forms and len(least):
            reach = (2 * np.array(monomials) + powers) @ directions
            monomials = [m for m, ok in zip(monomials, (reach >= least).all(1), strict=True) if ok]
        # Symmetry and zeros shrink the blocks, but not by more than this.
        unknowns += len(monomials) ** 2 * len(set(orbit)) / len(group) / 8
        if len(monomials) > _MAX_MONOMIALS or unknowns > limit * len(group) ** 0.5:
            raise TooLarge
        if monomials:
            fixing = [g for g, image in zip(group, orbit, strict=True) if image == (forms, powers)]
            tight = [
                point
                for point, positive in zeros
                if all(positive[k] for k in forms)
                and all(x for x, power in zip(point, powers, strict=True) if power)
            ]
            step = len(tight) // _MAX_ZEROS + 1
            conditions = [row for point in tight[::step] for row in _vanishing(monomials, point)]
            for basis in components(monomials, fixing):
                block = Block(Summand(1, forms, powers), monomials, basis)
                found.append(block.restricted(conditions))
    return [block for block in found if block.basis.nrows()]


def _products(
    system: System, sizes: Sequence[int], total: int
) -> Iterator[tuple[tuple[int, ...], Powers]]:
    """Products of distinct forms and signed variables: of as many as are not too numerous."""
    variables = range(len(system.weights))
    first = len(variables)  # The forms are numbered after the variables.
    generators = [*(v for v in variables if system.signed[v]), *range(first, first + len(sizes))]
    count = 0
    for length in range(len(generators) + 1):
        count += comb(len(generators), length)
        if count > _MAX_PRODUCTS and length > 1:
            return
        for chosen in combinations(generators, length):
            forms = tuple(k - first for k in chosen if k >= first)
            powers = tuple(int(v in chosen) for v in variables)
            if weighted(powers, system.weights) + sum(sizes[k] for k in forms) <= total:
                yield forms, powers


@cache
def monomials_of(weights: tuple[int, ...], total: int, leads: tuple[Powers, ...]) -> list[Powers]:
    """Those of a given weight that no leading monomial divides. Weight 0 is a constant root."""
    partial: list[tuple[Powers, int]] = [((), total)]
    for weight in weights:
        partial = [
            ((*powers, k), left - k * weight)
            for powers, left in partial
            for k in range(left // weight + 1 if weight else 2)
        ]
        if len(partial) > 200 * _MAX_MONOMIALS:
            raise TooLarge
    return [
        powers
        for powers, left in partial
        if not left and not any(all(map(int.__ge__, powers, lead)) for lead in leads)
    ]


def _newton_polytope(system: System, extra: int) -> tuple[Any, Any]:
    """Directions, and how far along each the target's multiples begin. No square begins earlier."""
    size = len(system.weights)
    if system.equations or len(system.forms) > 1:
        return None, ()
    corners = np.indices((4 if size <= 4 else 2,) * min(size, 8)).reshape(min(size, 8), -1)
    directions = np.hstack(
        [np.eye(size, len(corners), dtype=int) @ corners, np.eye(size), -np.eye(size)]
    )
    least = (np.array(support(system.forms[0])) @ directions).min(axis=0)
    return directions, least + (directions.T * extra / system.weights).min(axis=1) - 1e-9


def _vanishing(monomials: Sequence[Powers], point: Sequence[Fraction]) -> list[list[int]]:
    """Conditions for a rational polynomial to vanish: one for each square root in its value."""
    coordinates = [_surd(square) for square in point]
    rows: dict[int, list[Any]] = {}
    for position, powers in enumerate(monomials):
        value, radicand = flint.fmpq(1), 1
        for (factor, own), power in zip(coordinates, powers, strict=True):
            if power:
                value *= factor**power * own ** (power // 2)
                if power % 2 and own > 1:
                    common = gcd(radicand, own)
                    value, radicand = value * common, radicand * own // common**2
        rows.setdefault(radicand, [0] * len(monomials))[position] = value
    return [flint.fmpq_mat([row]).numer_denom()[0].entries() for row in rows.values()]


@cache
def _surd(square: Fraction) -> tuple[Any, int]:
    """(q, f), with f square-free, such that x = q·√f has x·|x| = square."""
    factor, radicand = flint.fmpq((square > 0) - (square < 0), square.denominator), 1
    for prime, power in flint.fmpz(abs(square.numerator) * square.denominator or 1).factor():
        factor, radicand = factor * prime ** (power // 2), radicand * int(prime) ** (power % 2)
    return factor, radicand
