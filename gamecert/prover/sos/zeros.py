"""The points at which the target is zero, exactly. Every square in a proof must vanish there.

A polynomial with rational coefficients that vanishes at a point vanishes at its conjugates too. So
each zero gives one linear condition for each dimension of its field.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from math import gcd, prod
from typing import Any, NamedTuple

import flint
import numpy as np

from gamecert.prover.sos.charts import System
from gamecert.prover.sos.ring import Poly, Powers
from gamecert.prover.sos.samples import TOLERANCE, Samples, relative, values

_STARTS, _NEWTON_STEPS, _MAX_FOUND = 60, 16, 24
_BITS, _MAX_FIELD_DEGREE = 600, 8


class Zero(NamedTuple):
    forms: Any  # which forms are positive here
    variables: Any  # which variables are not zero
    value: Callable[[Powers], dict[int, Any]]  # of a monomial, in a basis of the field

    def conditions(self, monomials: Sequence[Powers]) -> list[list[int]]:
        rows: dict[int, list[Any]] = {}
        for position, powers in enumerate(monomials):
            for axis, value in self.value(powers).items():
                rows.setdefault(axis, [0] * len(monomials))[position] = value
        return [flint.fmpq_mat([row]).numer_denom()[0].entries() for row in rows.values()]


def on_grid(samples: Samples) -> list[Zero]:
    """Those of the sampled grid whose coordinates are square roots of rationals."""
    levels = samples.levels[:, : len(samples.grid)]
    tight = (abs(levels[0]) < 1e-13) & (levels > -TOLERANCE).all(axis=0)
    found = []
    for point, own in zip(samples.grid[tight], levels.T[tight], strict=True):
        squares = point * abs(point)
        exact = [Fraction(square).limit_denominator(5000) for square in squares.tolist()]
        if np.allclose(squares, np.array(exact, dtype=float), rtol=1e-13, atol=1e-13):
            value = cache(partial(_surd_value, list(map(_surd, exact))))
            found.append(Zero(own > TOLERANCE, list(map(bool, exact)), value))
    return found


@cache
def _surd(square: Fraction) -> tuple[Any, int]:
    """(q, f), with f square-free, such that x = q·√f has x·|x| = square."""
    factor, radicand = flint.fmpq((square > 0) - (square < 0), square.denominator), 1
    for prime, power in flint.fmpz(abs(square.numerator) * square.denominator or 1).factor():
        factor, radicand = factor * prime ** (power // 2), radicand * int(prime) ** (power % 2)
    return factor, radicand


def _surd_value(point: Sequence[tuple[Any, int]], powers: Powers) -> dict[int, Any]:
    value, radicand = flint.fmpq(1), 1
    for (factor, own), power in zip(point, powers, strict=True):
        if power:
            value *= factor**power * own ** (power // 2)
            if power % 2 and own > 1:
                common = gcd(radicand, own)
                value, radicand = value * common, radicand * own // common**2
    return {radicand: value}


def off_grid(system: System, samples: Samples) -> list[Zero]:
    """Isolated zeros, by Newton's method, recognised as algebraic numbers by lattice reduction."""
    found: list[Zero] = []
    if len(system.weights) == system.radicals or not len(samples.points):
        return found
    with np.errstate(all="ignore"):
        conditions = _Critical(system)
        points, loose = conditions.solved(_starts(system, samples))
        size = len(system.weights)
        levels = np.array([relative(form, points[:, :size]) for form in system.forms])
        tight = (abs(levels[0]) < 1e-12) & (levels > -TOLERANCE).all(axis=0)
        tight &= (points[:, :size][:, list(system.signed)] >= 0).all(axis=1)
        seen = _normalised(system, samples.grid)
        for k in np.flatnonzero(tight):
            point = _normalised(system, points[k : k + 1, :size])
            if len(found) < _MAX_FOUND and not (abs(seen - point).max(axis=1) < 1e-3).any():
                seen = np.vstack([seen, point])
                exact = conditions.refined(points[k], loose[k])
                if exact and (value := _recognised(exact[:size])):
                    found.append(Zero(levels[:, k] > TOLERANCE, point[0] != 0, value))
    return found


def _starts(system: System, samples: Samples) -> Any:
    """The best points inside and on the boundary, away from the zeros that are known."""
    points = _normalised(system, samples.points)
    level = np.where((samples.levels[1:] > -TOLERANCE).all(axis=0), samples.levels[0], -np.inf)
    order = np.argsort(-np.where(level > -TOLERANCE, -np.inf, level))
    chosen = []
    for on_boundary in (False, True):
        own = order[(points[order] == 0).any(axis=1) == on_boundary]
        cells = np.unique(np.round(4 * points[own]), axis=0, return_index=True)[1]
        chosen.append(own[np.sort(cells)[:_STARTS]])
    return points[np.concatenate(chosen)]


def _normalised(system: System, points: Any) -> Any:
    """Scaled so that the largest of the last variables of full weight is ±1."""
    weights, full = np.array(system.weights), system.weights[-1] or 1
    own = (weights == full) & (np.arange(len(weights)) >= system.radicals)
    return points / abs(points[:, own]).max(axis=1, keepdims=True, initial=0) ** (weights / full)


class _Critical:
    """The equations for a critical point of the target, in the variables and Lagrange multipliers.

    A coordinate that starts at 0 stays there, and so does one that starts at ±1, to fix the scale.
    """

    def __init__(self, system: System) -> None:
        size, count = len(system.weights), len(system.equations)
        wider = flint.fmpq_mpoly_ctx.get(("x", size + count), "lex")
        target, *equations = (
            p.compose(*wider.gens()[:size], ctx=wider) / max(map(abs, p.coeffs()))
            for p in (system.forms[0], *system.equations)
        )
        total = target + sum(p * wider.gen(size + k) for k, p in enumerate(equations))
        self._first, self._size = system.radicals, size
        self._gradient = [total.derivative(v) for v in range(size + count)]
        self._hessian = [[p.derivative(v) for v in range(size + count)] for p in self._gradient]

    def solved(self, starts: Any) -> tuple[Any, Any]:
        """The points reached, and which of their coordinates were free to move."""
        points = np.hstack([starts, np.zeros((len(starts), len(self._gradient) - self._size))])
        loose = np.hstack([starts != 0, points[:, self._size :] == 0])
        scale = self._first + (abs(starts[:, self._first :]) == 1).argmax(axis=1)
        loose[range(len(points)), scale] = False
        for step in range(_NEWTON_STEPS):
            residual = np.array([values(p, points) for p in self._gradient]).T * loose
            move = (np.linalg.pinv(self._jacobian(points, loose)) @ residual[..., None])[..., 0]
            if not step and len(self._gradient) > self._size:  # The multipliers come first.
                move[:, : self._size] = 0
            longest = abs(move[:, : self._size]).max(axis=1, keepdims=True)
            points = np.nan_to_num(points - loose * move * np.minimum(1, 0.3 / longest), nan=1e3)
        return points, loose

    def _jacobian(self, points: Any, loose: Any) -> Any:
        entries = np.array([[values(p, points) for p in row] for row in self._hessian])
        inside = loose[:, :, None] & loose[:, None, :]
        matrices = np.where(inside, entries.transpose(2, 0, 1), np.eye(loose.shape[1]))
        return np.nan_to_num(matrices, posinf=0, neginf=0)

    def refined(self, point: Any, loose: Any) -> list[Any] | None:
        """Whole multiples of 2^−bits that are as near the point as they can be, if it is simple."""
        [jacobian] = self._jacobian(point[None], loose[None])
        if np.linalg.cond(jacobian) > 1e7:
            return None
        inverse, unit = np.linalg.inv(jacobian), flint.fmpq(1, 2**_BITS)
        exact = [flint.fmpq(*x.as_integer_ratio()) for x in point.tolist()]
        for _ in range(_BITS // 16):
            residual = np.array([float(p(*exact)) for p in self._gradient]) * loose
            move = (inverse @ residual * loose).tolist()
            if max(map(abs, move)) < 2.0 ** (8 - _BITS):
                return exact
            exact = [
                ((x - flint.fmpq(*d.as_integer_ratio())) / unit).round() * unit
                for x, d in zip(exact, move, strict=True)
            ]
        return None


def _recognised(point: Sequence[Any]) -> Callable[[Powers], dict[int, Any]] | None:
    """The values of monomials as polynomials in one generator of the point's field."""
    generator = sum((k * k + 1) * x for k, x in enumerate(point)) / len(point) ** 2
    for degree in range(1, _MAX_FIELD_DEGREE + 1):
        powers = [generator**k for k in range(degree + 1)]
        if minimal := _relation(powers):
            relations = [_relation([*powers[:-1], x]) for x in point]
            if not all(r and r[-1] for r in relations):
                return None
            coordinates = [flint.fmpq_poly(r[:-1]) / -r[-1] for r in relations if r]
            return cache(partial(_field_value, flint.fmpq_poly(minimal), coordinates))
    return None


def _field_value(minimal: Poly, point: Sequence[Poly], powers: Powers) -> dict[int, Any]:
    value: Poly = prod(x**k for x, k in zip(point, powers, strict=True))
    return dict(enumerate((value % minimal).coeffs()))


def _relation(numbers: Sequence[Any]) -> list[int] | None:
    """Whole weights under which the numbers sum to zero, if far smaller than chance would give."""
    bits = _BITS - 60
    unit = np.eye(len(numbers), dtype=int).tolist()
    rows = [[*row, (x * 2**bits).round()] for row, x in zip(unit, numbers, strict=True)]
    shortest = list(map(int, flint.fmpz_mat(rows).lll().tolist()[0]))
    return shortest[:-1] if max(map(abs, shortest)) < 2 ** (bits // len(numbers) - 10) else None
