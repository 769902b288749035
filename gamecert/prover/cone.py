"""Finds a sum of products of constraints and squares that is zero and yet must be positive."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, islice
from math import lcm

import flint

from gamecert.kernel.polynomial import Monomial, Polynomial
from gamecert.prover.algebra import Constraint, degree, monomial, symbols_of
from gamecert.prover.columns import UNIT, Column, monomials, singles, squared
from gamecert.prover.smt import Smt

_EXACT_COLUMNS = 150
"""Up to here, exact simplex is quicker than importing a floating-point solver."""


def products(
    constraints: Sequence[Constraint], roots: Sequence[Polynomial], most: int, limit: int
) -> list[Column] | None:
    """All columns up to degree `most`, or None if there are more than `limit`."""
    variables = symbols_of(constraint.polynomial for constraint in constraints)
    _, *given = singles(constraints)
    generators = [column for column in given if column.sign != "="]
    generators += [squared(root) for root in (*roots, *(monomial((s,)) for s in variables))]
    generators = [column for column in generators if degree(column.polynomial) > 0]
    counts = [1] + [0] * most  # how many products there are of each degree
    for generator in generators:
        for size in range(degree(generator.polynomial), most + 1):
            counts[size] += counts[size - degree(generator.polynomial)]
    if sum(counts) > limit:
        return None
    columns = [(UNIT, 0)]
    for generator in generators:
        step = degree(generator.polynomial)
        for column, size in columns:  # The list grows, which gives the generator's powers.
            if size + step <= most:
                columns.append((column.times(generator), size + step))
    multiples = (
        Column(column.polynomial * monomial(m), "=", column.factors, multiplier=monomial(m))
        for column in given
        if column.sign == "="
        for m in monomials(variables, most - degree(column.polynomial))
    )
    return [column for column, _ in columns] + list(islice(multiples, limit))


def multilinear_products(constraints: Sequence[Constraint], limit: int) -> list[Column] | None:
    """For inequalities that are linear in each variable, as expected payoffs are in probabilities.

    These are the products whose monomials all divide some constraint's. None if there are too many.
    """
    present = {m for constraint in constraints for m in constraint.polynomial.terms}
    if any(constraint.relation == "=" for constraint in constraints):
        return None
    if any(len(set(m)) < len(m) or 2 ** len(m) > limit for m in present):
        return None
    divisors = {part for m in present for k in range(len(m) + 1) for part in combinations(m, k)}
    unit, *given = singles(constraints)
    columns = [unit]
    for generator in given:
        own = generator.polynomial.terms
        columns += [
            column.times(generator)
            for column in columns
            if all(tuple(sorted(m + n)) in divisors for m in column.polynomial.terms for n in own)
        ]
        if len(columns) > limit:
            return None
    return columns


def combination(smt: Smt, columns: Sequence[Column]) -> list[tuple[Fraction, Column]] | None:
    """Weights under which the columns sum to zero.

    Only an equation's weight may be negative, and some strict column has a positive one.
    """
    columns = _cancellable(columns)
    if not any(column.sign == "<" for column in columns):
        return None
    attempts = [columns]
    if len(columns) > _EXACT_COLUMNS:
        from gamecert.prover.relaxation import support

        # Rounded weights never cancel exactly, but the solver's support is nearly always right.
        chosen = support(columns)
        small = len(columns) <= 3 * _EXACT_COLUMNS
        attempts = [] if chosen is None else [chosen, columns] if small else [chosen]
    for attempt in attempts:
        weights = _only_weights(attempt) or smt.weights(
            [c.polynomial for c in attempt], [c.sign for c in attempt]
        )
        if weights is not None:
            scale = lcm(*(weight.denominator for weight in weights))
            return [(w * scale, c) for w, c in zip(weights, attempt, strict=True) if w]
    return None


def _only_weights(columns: Sequence[Column]) -> list[Fraction] | None:
    """The weights, if linear algebra leaves no choice, as it does for a minimal conflict."""
    rows = {m for column in columns for m in column.polynomial.terms}
    if not rows or len(columns) > min(len(rows) + 1, _EXACT_COLUMNS):
        return None
    entries = [column.polynomial.terms.get(m, 0) for m in rows for column in columns]
    exact = [flint.fmpq(c.numerator, c.denominator) for c in entries]
    kernel, nullity = flint.fmpq_mat(len(rows), len(columns), exact).numer_denom()[0].nullspace()
    pairs = [(int(kernel[k, 0]), column.sign) for k, column in enumerate(columns)]
    scale = sum(weight for weight, sign in pairs if sign == "<")
    if nullity != 1 or not scale or any(w * scale < 0 and sign != "=" for w, sign in pairs):
        return None
    return [Fraction(weight, scale) for weight, _ in pairs]


def _cancellable(columns: Sequence[Column]) -> list[Column]:
    """Drop each column with a monomial that no other column can cancel."""

    def signs(column: Column) -> list[tuple[Monomial, bool]]:
        return [(m, c > 0) for m, c in column.polynomial.terms.items()]

    kept = [(column, signs(column)) for column in columns]
    while True:
        offered = Counter(
            (m, way)
            for column, entries in kept
            for m, positive in entries
            for way in ((True, False) if column.sign == "=" else (positive,))
        )
        rest = [
            (column, entries)
            for column, entries in kept
            if all(
                max(offered[m, True], offered[m, False]) > 1
                if column.sign == "="
                else offered[m, not positive]
                for m, positive in entries
            )
        ]
        if len(rest) == len(kept):
            return [column for column, _ in kept]
        kept = rest
