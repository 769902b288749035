"""Floating-point programs, through CVXPY, that suggest which columns an exact sum should use."""

import warnings
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

import cvxpy
import numpy as np
import scipy.linalg
import scipy.sparse

from gamecert.kernel.polynomial import Monomial, Polynomial, constant, total
from gamecert.prover.algebra import Constraint, degree, monomial, symbols_of
from gamecert.prover.columns import Column, monomials, singles, squared

_MAX_BASIS = 36


def support(columns: Sequence[Column]) -> list[Column] | None:
    """The columns that HiGHS uses, or None if it finds no combination."""
    (matrix,) = _matrices([[_normalised(column.polynomial) for column in columns]])
    weights, conditions = _weights(columns)
    signed = [k for k, column in enumerate(columns) if column.sign != "="]
    objective = cvxpy.Minimize(cvxpy.sum(weights[signed]))
    if not _solved(cvxpy.Problem(objective, [*conditions, matrix @ weights == 0]), cvxpy.HIGHS):
        return None
    return [column for column, weight in zip(columns, weights.value, strict=True) if weight]


def proposed_squares(
    constraints: Sequence[Constraint], columns: Sequence[Column], most: int
) -> list[Column]:
    """Squares, times single constraints, from a sum-of-squares program of degree `most`."""
    variables = symbols_of(constraint.polynomial for constraint in constraints)
    blocks = []
    for factor in singles(constraints):
        half = (most - degree(factor.polynomial)) // 2
        basis = [monomial(m) for m in monomials(variables, half)]
        if factor.sign != "=" and 1 < len(basis) <= _MAX_BASIS:
            blocks.append((factor, basis, cvxpy.Variable((len(basis),) * 2, PSD=True)))
    linear, *quadratic = _matrices(
        [[_normalised(column.polynomial) for column in columns]]
        + [[f.polynomial * a * b for a in basis for b in basis] for f, basis, _ in blocks]
    )
    weights, conditions = _weights(columns)
    summed = linear @ weights
    for matrix, (_, _, gram) in zip(quadratic, blocks, strict=True):
        summed += matrix @ cvxpy.vec(gram, order="C")
    problem = cvxpy.Problem(cvxpy.Minimize(0), [*conditions, summed == 0])
    if not blocks or not _solved(problem, cvxpy.CLARABEL):
        return []
    return [
        factor.times(squared(root))
        for factor, basis, gram in blocks
        for root in _roots(gram.value, basis)
    ]


def _roots(gram: Any, basis: Sequence[Polynomial]) -> list[Polynomial]:
    """Rational polynomials whose squares span a neighbourhood of a Gram matrix within its face.

    A tight inequality has a singular matrix. The echelon form of its range has short rational
    entries, which rounding recovers; inside that range any rounding will do.
    """
    values, vectors = np.linalg.eigh(gram)
    span = vectors[:, values > 1e-4 * max(values[-1], 1e-2)].T
    if not len(span):
        return []
    pivots = scipy.linalg.qr(span, pivoting=True)[2][: len(span)]
    face = [_mix(row, basis, 48) for row in np.linalg.solve(span[:, pivots], span)]
    inner = gram[np.ix_(pivots, pivots)]
    triangle = np.linalg.cholesky(inner / inner.max() + 1e-9 * np.eye(len(face)))
    axes = [_mix(row, face, 10**4) for row in triangle.T]
    return axes + [root for a, b in combinations(axes, 2) for root in (a + b, a - b)]


def _mix(weights: Any, polynomials: Sequence[Polynomial], denominator: int) -> Polynomial:
    return total(
        constant(Fraction(float(weight)).limit_denominator(denominator)) * polynomial
        for weight, polynomial in zip(weights, polynomials, strict=True)
    )


def _normalised(polynomial: Polynomial) -> Polynomial:
    largest = max(map(abs, polynomial.terms.values()), default=Fraction(1))
    return Polynomial((m, c / largest) for m, c in polynomial.terms.items())


def _matrices(groups: list[list[Polynomial]]) -> list[Any]:
    """A coefficient matrix for each group, all with the same row for each monomial."""
    rows: dict[Monomial, int] = {}
    entries = [
        [
            (float(c), rows.setdefault(m, len(rows)), k)
            for k, polynomial in enumerate(group)
            for m, c in polynomial.terms.items()
        ]
        for group in groups
    ]
    matrices = []
    for group, triples in zip(groups, entries, strict=True):
        values, row, column = zip(*triples, strict=True)
        matrices.append(scipy.sparse.csc_array((values, (row, column)), (len(rows), len(group))))
    return matrices


def _weights(columns: Sequence[Column]) -> tuple[Any, list[Any]]:
    weights = cvxpy.Variable(len(columns))
    signed = [k for k, column in enumerate(columns) if column.sign != "="]
    strict = [k for k, column in enumerate(columns) if column.sign == "<"]
    return weights, [weights[signed] >= 0, cvxpy.sum(weights[strict]) == 1]


def _solved(problem: Any, solver: str) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An inaccurate answer is still a useful suggestion.
        try:
            problem.solve(solver=solver)
        except (cvxpy.SolverError, ValueError):
            return False
    return problem.status in (cvxpy.OPTIMAL, cvxpy.OPTIMAL_INACCURATE)
