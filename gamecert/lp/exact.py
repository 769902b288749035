"""Linear programs, solved exactly.

HiGHS proposes a basis in floats. Its primal and dual are then worked out in
rationals, and wherever rounding misled HiGHS an exact simplex method goes on from there. So the
answer never depends on a tolerance. Tiny programs skip the proposal, and NumPy's import with it.

    best = maximise({0: 1, 1: 1}, [Constraint({0: 3, 1: 1}, 1), Constraint({0: 1, 1: 2}, 1)])
    best.value, best.primal, best.dual   # 3/5, {0: 1/5, 1: 2/5}, [1/5, 2/5]
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from flint import fmpq

from gamecert.core.watch import Watch
from gamecert.lp.linear_system import Vector
from gamecert.lp.simplex import Basis, NoOptimum, Program, denominator, pivots

Key = TypeVar("Key", bound=Hashable)
Number: TypeAlias = int | Fraction

_TINY = 150
"""Up to this many coefficients, the exact method alone is faster than calling HiGHS."""

_FEW_PIVOTS = 6
"""A proposal that needs more exact pivots than this is first refined in long fixed point."""


class Constraint(NamedTuple):
    """Σ coefficients[variable]·variable ≤ bound, or = bound."""

    coefficients: Mapping[Any, Number]
    bound: Number = 0
    equal: bool = False


@dataclass(frozen=True)
class Optimum(Generic[Key]):
    """`dual` has one multiplier per constraint, non-negative unless that is an equation."""

    value: Fraction
    primal: dict[Key, Fraction]
    dual: list[Fraction]


class Infeasible(ArithmeticError):
    """With `multipliers`, the constraints add up to: something non-negative ≤ a negative number."""

    def __init__(self, multipliers: list[Fraction]) -> None:
        super().__init__("the linear program has no feasible point")
        self.multipliers = multipliers


class Unbounded(ArithmeticError):
    """The objective has no greatest value."""


def maximise(
    objective: Mapping[Key, Number],
    constraints: Sequence[Constraint],
    *,
    free: Collection[Key] = (),
    watch: Watch | None = None,
) -> Optimum[Key]:
    """An optimal vertex. Variables are any hashable keys, and non-negative unless `free`."""
    watch = watch or Watch()
    keys = dict.fromkeys([*objective, *(key for row in constraints for key in row.coefficients)])
    # A free variable is a difference of two, and an equation is two inequalities.
    variables = [(key, 1) for key in keys] + [(key, -1) for key in keys if key in free]
    halves = [(r, 1) for r in range(len(constraints))]
    halves += [(r, -1) for r, row in enumerate(constraints) if row.equal]
    places: dict[Key, list[tuple[int, int]]] = {key: [] for key in keys}
    for column, (key, sign) in enumerate(variables):
        places[key].append((column, sign))
    rows, bounds, scales = [], [], []
    for r, half in halves:
        exact = {key: _flint(value) for key, value in constraints[r].coefficients.items() if value}
        scale = half * denominator(exact.values())  # Whole coefficients add up without gcds.
        rows.append(
            {c: value * scale * sign for key, value in exact.items() for c, sign in places[key]}
        )
        bounds.append(scale * _flint(constraints[r].bound))
        scales.append((r, int(scale)))
    costs = [sign * _flint(objective.get(key, 0)) for key, sign in variables]
    program = Program.of(rows, bounds, costs)

    def multipliers(vector: Vector) -> list[Fraction]:
        return list(_folded(vector, scales, range(len(constraints))).values())

    try:
        point, prices = _solve(program, watch)
    except NoOptimum as failure:
        if failure.multipliers is None:
            raise Unbounded("the linear program is unbounded") from None
        raise Infeasible(multipliers(failure.multipliers)) from None
    primal = _folded(point, variables, keys)
    value = sum((primal[key] * cost for key, cost in objective.items()), Fraction(0))
    return Optimum(value, primal, multipliers(prices))


def _solve(program: Program, watch: Watch) -> tuple[Vector, Vector]:
    basis = Basis(set(), set())
    if sum(map(len, program.rows)) > _TINY:
        from gamecert.lp import rounded

        basis = rounded.highs_basis(program, watch)
        if rounded.worth_refining(program):
            for answer in filter(None, islice(pivots(program, basis, watch), _FEW_PIVOTS)):
                return answer
            basis = rounded.refined_basis(program, basis, watch)
    return next(filter(None, pivots(program, basis, watch)))


def _flint(value: Number) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def _folded(
    vector: Vector, parts: Sequence[tuple[Key, int]], keys: Collection[Key]
) -> dict[Key, Fraction]:
    totals = dict.fromkeys(keys, Fraction(0))
    for place, value in vector.items():
        if value:
            key, factor = parts[place]
            totals[key] += Fraction(factor * int(value.numerator), int(value.denominator))
    return totals
