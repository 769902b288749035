"""Sums of squares that vanish: Gram matrices, their faces, and exact rounding.

A tight inequality has only singular Gram matrices, which rounding would spoil. So the bases shrink
until a definite solution exists: first by the known zeros, and then by what the dual program shows.
"""

from collections.abc import Sequence
from typing import Any

import flint
import numpy as np

from gamecert.prover.budget import Budget
from gamecert.prover.sos.blocks import Block
from gamecert.prover.sos.charts import Summand, System
from gamecert.prover.sos.ring import Poly, content, divide, primitive, support
from gamecert.prover.sos.rounding import correctable, on_face, rounded_factors
from gamecert.prover.sos.samples import coefficients
from gamecert.prover.sos.semidefinite import Solution, interior
from gamecert.prover.sos.symmetry import Symmetry

_MAX_REDUCTIONS = 6
_LEAST_MARGIN = 3e-9


class Gram:
    """A polynomial's coordinates here are those of its orbit's sum, modulo the equations."""

    def __init__(self, system: System, group: Sequence[Symmetry], budget: Budget) -> None:
        self._system, self._group, self._budget = system, group, budget
        # A monomial's code is linear in its exponents. Its orbit goes by the least code in it.
        codes = np.random.default_rng(0).integers(1, 2**52, len(system.weights))
        self._codes = np.array([codes[np.argsort(g.variables)] for g in group]).T
        self._orbits: dict[int, int] = {}
        self._members: list[Any] = []
        self._reduction: Any = None
        self.singular = False  # whether a sum seemed to exist, but only with singular matrices

    def vanishing_sum(self, blocks: Sequence[Block]) -> list[Summand] | None:
        tensors = {}
        for block in blocks:
            if block.product not in tensors:
                tensors[block.product] = self._entries(block)
        reduction = self._reduce()
        for _ in range(_MAX_REDUCTIONS):
            if not any(0 in block.product.forms for block in blocks):
                return None
            data = [self._tensor(block, tensors[block.product], reduction) for block in blocks]
            scales = [_scales(tensor) for tensor in data]
            data = [t * np.outer(s, s) for t, s in zip(data, scales, strict=True)]
            solution = interior(data, self._budget)
            if solution is None:
                return None
            if solution.margin > _LEAST_MARGIN and (sum_ := self._exact(blocks, scales, solution)):
                return [image for summand in sum_ for image in self._orbit(summand)]
            pairs = zip(blocks, solution.primal, strict=True)
            self.singular |= any(0 in b.product.forms and x.trace() > 1e-3 for b, x in pairs)
            smaller = list(map(on_face, blocks, scales, solution.primal, solution.dual))
            if smaller == blocks:
                return None
            blocks = [block for block in smaller if block.basis.nrows()]
        return None

    def _numbered(self, exponents: Any) -> Any:
        """The number of each monomial's orbit."""
        least = (exponents @ self._codes).min(axis=1)
        codes, first, inverse = np.unique(least, return_index=True, return_inverse=True)
        for code, position in zip(codes.tolist(), first, strict=True):
            if code not in self._orbits:
                self._orbits[code] = len(self._members)
                self._members.append(tuple(exponents[position].tolist()))
        return np.array([self._orbits[code] for code in codes.tolist()])[inverse]

    def _entries(self, block: Block) -> tuple[Any, Any, Any]:
        """For each pair of monomials, their product; for each product, its orbits and weights."""
        product, monomials = block.product.value(self._system), np.array(block.monomials)
        pairs = (monomials[:, None] + monomials).reshape(-1, monomials.shape[1])
        _, first, inverse = np.unique(pairs @ self._codes[:, 0], True, True)
        exponents = pairs[first, None] + np.array(support(product))
        orbits = self._numbered(exponents.reshape(-1, monomials.shape[1])).reshape(len(first), -1)
        return inverse.reshape(len(monomials), -1), orbits, coefficients(product)

    def _reduce(self) -> Any:
        """The matrix that takes orbits to independent coordinates modulo the equations."""
        if not self._system.equations:
            return None
        self._budget.spend(len(self._members) // 5)
        rows: dict[Any, dict[int, Any]] = {}
        for number, member in enumerate(self._members):
            orbit = {g.powers(member) for g in self._group}
            mean = self._system.ring.from_dict(dict.fromkeys(orbit, flint.fmpq(1, len(orbit))))
            for powers, value in divide(mean, self._system.equations)[1].to_dict().items():
                rows.setdefault(powers, {})[number] = value
        distinct = list({tuple(row.items()): row for row in rows.values()}.values())
        self._reduction = flint.fmpq_mat(len(distinct), len(self._members))
        reduction = np.zeros((len(distinct), len(self._members)))
        for position, row in enumerate(distinct):
            for number, value in row.items():
                self._reduction[position, number] = reduction[position, number] = value
        return reduction

    def _tensor(self, block: Block, entries: tuple[Any, Any, Any], reduction: Any) -> Any:
        pairs, orbits, weights = entries
        columns = np.zeros((len(self._members), len(orbits)))
        np.add.at(columns, (orbits, np.arange(len(orbits))[:, None]), weights)
        if reduction is not None:
            columns = reduction @ columns
        basis = _floats(block.basis)
        self._budget.spend(len(columns) * pairs.size // 100_000)
        return basis @ columns[:, pairs] @ basis.T

    def _coordinates(self, polynomials: Sequence[Poly]) -> Any:
        """An exact matrix with a column for each."""
        columns = [[0] * len(self._members) for _ in polynomials]
        for column, polynomial in zip(columns, polynomials, strict=True):
            if not polynomial.is_zero():
                numbers = self._numbered(np.array(support(polynomial))).tolist()
                for number, value in zip(numbers, polynomial.coeffs(), strict=True):
                    column[number] += value
        self._budget.spend(sum(map(len, polynomials)) // 300)
        exact = flint.fmpq_mat(columns).transpose()
        return exact if self._reduction is None else self._reduction * exact

    def _exact(
        self, blocks: Sequence[Block], scales: Sequence[Any], solution: Solution
    ) -> list[Summand] | None:
        """Rounded Cholesky factors, and a diagonally dominant rest that makes the sum exact."""
        rows, sizes = solution.rows, [len(scale) for scale in scales]
        pivots = correctable(rows, sizes)
        rounded = rounded_factors(solution, pivots)
        if rounded is None:
            return None
        bits, shift, factors = rounded
        places = [
            (k, i, j) for k, size in enumerate(sizes) for i in range(size) for j in range(size)
        ]
        products, bases, units, total = [], [], [], self._system.ring.constant(0)
        found: list[list[tuple[Any, Poly]]] = []
        for block, scale, factor in zip(blocks, scales, factors, strict=True):
            product = block.product.value(self._system)
            units.append(1 / max(map(abs, product.coeffs())))
            products.append(product * units[-1])
            pairs = zip(block.polynomials(self._system), scale.tolist(), strict=True)
            bases.append(basis := [p * flint.fmpq(*s.as_integer_ratio()) for p, s in pairs])
            roots = [
                sum(int(c) * p for c, p in zip(column, basis, strict=True) if c)
                for column in factor.T
                if column.any()
            ]
            found.append([(flint.fmpq(1, 4**bits), root) for root in roots])
            squares = sum(r * r for r in roots) * flint.fmpq(1, 4**bits)
            total += products[-1] * (squares + shift * sum(p * p for p in basis))
        chosen = [places[pivot] for pivot in pivots]
        columns = [products[k] * bases[k][i] * bases[k][j] for k, i, j in chosen]
        echelon, rank = self._coordinates([*columns, -total]).rref()
        if rank != len(chosen) or (rank and echelon[rank - 1, rank - 1] != 1):
            return None
        diagonals = [[shift] * size for size in sizes]
        for position, (k, i, j) in enumerate(chosen):
            value = echelon[position, rank]
            if i == j:
                diagonals[k][i] += value
            elif value:
                found[k].append((abs(value) / 2, bases[k][i] + value / abs(value) * bases[k][j]))
                diagonals[k][i] -= abs(value) / 2
                diagonals[k][j] -= abs(value) / 2
        if min(map(min, diagonals)) < 0:
            return None
        summands: dict[Any, Summand] = {}
        for k, block in enumerate(blocks):
            for weight, root in (*found[k], *zip(diagonals[k], bases[k], strict=True)):
                _add(summands, _squared(block.product, weight * units[k], root))
        return list(summands.values())

    def _orbit(self, summand: Summand) -> list[Summand]:
        images: dict[Any, Summand] = {}
        for g in self._group:
            root = summand.root if summand.root is None else g.polynomial(summand.root)
            forms = tuple(sorted(g.forms[k] for k in summand.forms))
            _add(images, Summand(summand.weight, forms, g.powers(summand.monomial), root))
        return list(images.values())


def _add(summands: dict[Any, Summand], new: Summand) -> None:
    root = new.root if new.root is None else new.root / new.root.leading_coefficient()
    key = new.forms, new.monomial, str(root)
    if new.weight:
        old = summands.get(key)
        summands[key] = new if old is None else old._replace(weight=old.weight + new.weight)


def _squared(product: Summand, weight: Any, root: Poly) -> Summand:
    """The product times weight·root², with the root's common factors taken out."""
    common = root.term_content()
    rest = root / common
    powers = tuple(a + 2 * b for a, b in zip(product.monomial, support(common)[0], strict=True))
    weight *= content(rest) ** 2
    return Summand(weight, product.forms, powers, primitive(rest) if len(rest) > 1 else None)


def _floats(exact: Any) -> Any:
    return np.array(list(map(float, exact.entries()))).reshape(exact.nrows(), exact.ncols())


def _scales(tensor: Any) -> Any:
    """Powers of two that bring the square of each basis element to about the same size."""
    sizes = np.linalg.norm(np.einsum("kii->ki", tensor), axis=0)
    return 2.0 ** -np.round(np.log2(np.where(sizes > 1e-12, sizes, 1)) / 2)
