"""The shape of a sum of squares: which products of constraints, times squares of what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, compress, product
from math import comb
from typing import Any

import numpy as np

from gamecert.prover.sos.charts import Summand, System
from gamecert.prover.sos.ring import Poly, Powers, support, weight_of, weighted
from gamecert.prover.sos.samples import coefficients
from gamecert.prover.sos.symmetry import Symmetry, components, matrix, restricted
from gamecert.prover.sos.zeros import Zero

_MAX_PRODUCTS, _MAX_MONOMIALS, _MAX_ZEROS = 600, 260, 120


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
    directions, orders = _newton_polytope(system, extra)
    found, seen, unknowns = [], set(), 0.0
    for forms, powers in _products(system, sizes, total):
        if (forms, powers) in seen:
            continue
        orbit = [(tuple(sorted(g.forms[k] for k in forms)), g.powers(powers)) for g in group]
        seen.update(orbit)
        half, odd = divmod(total - weighted(powers, weights) - sum(sizes[k] for k in forms), 2)
        monomials = [] if odd else monomials_of(weights, half, leads)
        if monomials and 0 not in forms:
            reach = (2 * np.array(monomials) + powers) @ directions + orders[list(forms)].sum(0)
            monomials = list(compress(monomials, (reach > orders[0] - 1e-9).all(axis=1)))
        # Symmetry and zeros shrink the blocks, but not by more than this.
        unknowns += len(monomials) ** 2 * len(set(orbit)) / len(group) / 8
        if len(monomials) > _MAX_MONOMIALS or unknowns > limit * len(group) ** 0.5:
            raise TooLarge
        if monomials:
            fixing = [g for g, image in zip(group, orbit, strict=True) if image == (forms, powers)]
            tight = [
                zero
                for zero in zeros
                if all(zero.forms[k] for k in forms) and all(compress(zero.variables, powers))
            ]
            step = len(tight) // _MAX_ZEROS + 1
            conditions = [row for zero in tight[::step] for row in zero.conditions(monomials)]
            for basis in components(monomials, fixing):
                block = Block(Summand(1, forms, powers), monomials, basis)
                found.append(block.restricted(conditions))
    return [block for block in found if block.basis.nrows()]


def diagonal_blocks(system: System, extra: int, limit: int) -> list[Block]:
    """Each form, or none, times each monomial: a linear program, for signed variables."""
    sizes = [weight_of(form, system.weights) for form in system.forms]
    one = [(0,) * len(system.weights)]
    products = [
        Summand(1, forms, powers)
        for forms, size in (((), 0), *(((k,), size) for k, size in enumerate(sizes)))
        for powers in monomials_of(system.weights, sizes[0] + extra - size, ())
    ]
    if len(products) > limit:
        raise TooLarge
    return [Block(summand, one, matrix([[1]], 1)) for summand in products]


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
    """Directions in which the forms begin positive, and the order of each form along them.

    No term of a sum of squares may begin before the target's multiple, since none could cancel it.
    """
    size = len(system.weights)
    axes = np.eye(size)[:, system.radicals :]
    varied = min(axes.shape[1], 8)
    corners = np.array(list(product(range(4 if varied <= 4 else 2), repeat=varied))).T
    directions = np.hstack([axes[:, :varied] @ corners, axes, -axes])
    for equation in reversed(system.equations):  # Its first term must balance the rest.
        first, *rest = np.array(support(equation))
        lead = int(np.flatnonzero(first)[0])
        if not rest or any(powers[lead] for powers in rest):
            return directions[:, :0], np.zeros((len(system.forms), 0))
        directions[lead] += ((rest @ directions).min(axis=0) - first @ directions) / first[lead]
    orders = []
    usable = np.ones(directions.shape[1], dtype=bool)
    for position, form in enumerate(system.forms):
        reach = np.array(support(form)) @ directions
        orders.append(reach.min(axis=0))
        if position:
            usable &= ~(reach[coefficients(form) < 0] < orders[-1] + 1e-9).any(axis=0)
    rates = [row / weight for row, weight in zip(directions, system.weights, strict=True) if weight]
    orders[0] += extra * np.min(rates or [0], axis=0)
    return directions[:, usable], np.array(orders)[:, usable]
