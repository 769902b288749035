"""Points of a system, in floating point. They show what is false, needed, or tight."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from gamecert.prover.sos.charts import System
from gamecert.prover.sos.ring import Poly, in_powers, support, variables_of, weight_of

_RANDOM_POINTS, _GRID_POINTS = 900, 1300
_GENERATIONS, _PARENTS, _CHILDREN = 10, 12, 100
_MAX_CORRECTIONS = 12
TOLERANCE = 1e-10


def coefficients(form: Poly, scale: Any = None) -> Any:
    """In floating point, over a scale that keeps them in its range."""
    scale = scale or max(map(abs, form.coeffs()))
    return np.array([_float(c / scale) for c in form.coeffs()])


def _float(value: Any) -> float:
    return float(value if value.height_bits() < 1000 else max(-(10**300), min(value, 10**300)))


def monomials_at(points: Any, exponents: Any) -> Any:
    values = np.ones((len(points), len(exponents)))
    for column, powers in zip(points.T, exponents.T, strict=True):
        if powers.any():
            values *= np.vander(column, powers.max() + 1, increasing=True)[:, powers]
    return values


def values(form: Poly, points: Any, scale: Any = 1) -> Any:
    if form.is_zero():
        return np.zeros(len(points))
    return monomials_at(points, np.array(support(form))) @ coefficients(form, scale)


def relative(form: Poly, points: Any) -> Any:
    """The values, as shares of the sum of the terms' sizes."""
    if form.is_zero():
        return np.zeros(len(points))
    parts = monomials_at(points, np.array(support(form))) * coefficients(form)
    return parts.sum(axis=1) / np.maximum(abs(parts).sum(axis=1), 1e-300)


class Samples:
    """Points with small whole coordinates, and random ones, at which the equations hold."""

    def __init__(self, system: System) -> None:
        self._system = system
        # A root that is found in floating point can be far less exact than a value.
        self._positive = 1e-7 if system.equations else TOLERANCE
        generator = self._generator = np.random.default_rng(0)
        leads = {variables_of(equation)[0] for equation in system.equations}
        loose = self._loose = [v for v in range(len(system.weights)) if v not in leads]
        signed = [system.signed[v] for v in loose]
        with np.errstate(all="ignore"):
            self.grid = self._completed(_grid(signed, generator))
            self.points = np.vstack([self.grid, self._completed(_random(signed, generator))])
            self.levels = self._levels(range(len(system.forms)), self.points)
        if len(system.equations) > system.radicals:
            # A solution on the boundary, or at infinity, need not be the limit of any inside.
            outside = (self.points[:, list(system.signed)] == 0).any(axis=1)
            self.levels[:, outside & (self.levels > TOLERANCE).all(axis=0)] = -1

    def _levels(self, forms: Iterable[int], points: Any) -> Any:
        levels = [relative(self._system.forms[k], points) for k in forms]
        return np.nan_to_num(np.array(levels).reshape(len(levels), len(points)), nan=-1)

    def _completed(self, partial: Any) -> Any:
        """Solve each equation, from the last, for its leading variable."""
        points = np.zeros((len(partial), len(self._system.weights)))
        points[:, self._loose] = partial
        done = set(self._loose)
        for equation in reversed(self._system.equations):
            if (lead := variables_of(equation)[0]) not in done:
                done.add(lead)
                points = _solved(equation, lead, points, self._system.signed[lead])
            points = points[abs(relative(equation, points)) < 1e-12]
        return points[points.any(axis=1)]

    def meeting(self, forms: Iterable[int], most: int) -> Any:
        """Points at which these forms are not negative. Half are nearest the target's zeros."""
        met = (self.levels[list(forms)] > -TOLERANCE).all(axis=0)
        points = self.points[met][np.argsort(-self.levels[0][met], kind="stable")]
        return np.vstack([points[: most // 2], points[most // 2 :: 1 + 2 * len(points) // most]])

    def greatest(self, unit: Poly) -> float:
        """The target's greatest value where the other forms are met, scaled so that unit = 1."""
        system = self._system
        met = (self.levels[1:] > -TOLERANCE).all(axis=0)
        power = weight_of(system.forms[0], system.weights) / weight_of(unit, system.weights)
        with np.errstate(all="ignore"):
            units = values(unit, self.points[met])
            found = values(system.forms[0], self.points[met]) / units**power
        tight = self.levels[0][met] > -TOLERANCE
        return float(np.where(tight, 0, found)[units > 0].max(initial=-np.inf))

    @cached_property
    def core(self) -> list[int] | None:
        """Forms that are never positive together, the simplest preferred. None if all can be."""
        everything = list(range(len(self.levels)))
        for _ in range(_MAX_CORRECTIONS):
            met = self.levels > self._positive
            if not everything or met.all(axis=0).any():
                return None
            kept = everything
            for position in everything:
                rest = [k for k in kept if k != position]
                if rest and not met[rest].all(axis=0).any():
                    kept = rest
            with np.errstate(all="ignore"):
                if not self._found_positive(kept):
                    return kept
        return everything

    def _found_positive(self, forms: Sequence[int]) -> bool:
        """Seek, by mutation, points at which all the forms are positive, and keep them."""
        points, worst = self.points, self.levels[forms].min(axis=0)
        random = self._generator
        for generation in range(_GENERATIONS if len(points) else 0):
            best = np.argsort(-np.where(abs(worst) < TOLERANCE, -np.inf, worst))[:_PARENTS]
            parents = points[random.choice(best, _CHILDREN)][:, self._loose]
            reach = 10 ** random.uniform(-1 - generation / 3, 0.3, (_CHILDREN, 1))
            steps = reach * random.standard_normal(parents.shape)
            steps *= random.random(parents.shape) < 0.7
            scale = 1e-3 * reach * abs(parents).max(axis=1, keepdims=True, initial=0)
            children = self._completed(np.where(parents == 0, scale, parents) * np.exp(steps))
            points = np.vstack([points[best], children])
            worst = np.concatenate([worst[best], self._levels(forms, children).min(axis=0)])
            if worst.max() > self._positive:
                self.points = np.vstack([self.points, children])
                more = self._levels(range(len(self.levels)), children)
                self.levels = np.hstack([self.levels, more])
                return True
        return False


def _grid(signed: Sequence[bool], generator: Any) -> Any:
    if not signed:
        return np.zeros((1, 0))
    for reach in (6, 4, 3, 2, 1):
        axes = [range(0 if known else -reach, reach + 1) for known in signed]
        if np.prod([float(len(axis)) for axis in axes]) <= _GRID_POINTS:
            grid = np.array(list(product(*axes)), dtype=int)
            return grid[np.gcd.reduce(grid, axis=1) == 1]
    lowest = [0 if known else -1 for known in signed]
    return np.vstack([np.ones(len(signed)), generator.integers(lowest, 2, (200, len(signed)))])


def _random(signed: Sequence[bool], generator: Any) -> Any:
    shape = _RANDOM_POINTS, len(signed)
    spread = generator.choice([0.05, 0.3, 1, 1, 2, 4], (_RANDOM_POINTS, 1))
    signs = np.where(signed, 1, generator.choice([-1, 1], shape))
    return signs * np.exp(spread * generator.standard_normal(shape))


def _solved(equation: Poly, variable: int, points: Any, signed: bool) -> Any:
    """The points, once for each real value of the variable that meets the equation."""
    scale = max(map(abs, equation.coeffs()))
    *lower, top = (values(part, points, scale) for part in in_powers(equation, variable))
    monic = np.array(lower).T / top[:, None]
    finite = np.isfinite(monic).all(axis=1)
    points, monic, degree = points[finite], monic[finite], len(lower)
    if not monic[:, 1:].any():
        root = abs(monic[:, 0]) ** (1 / degree)
        roots = np.column_stack([root, np.where(root > 0, -root, np.nan)])
    else:
        companion = np.zeros((len(points), degree, degree)) + np.eye(degree, k=-1)
        companion[:, :, -1] = -monic
        roots = np.linalg.eigvals(companion).real  # The caller drops those that are no roots.
    rows, columns = np.nonzero(roots >= 0 if signed else np.isfinite(roots))
    points = points[rows]
    points[:, variable] = roots[rows, columns]
    return points
