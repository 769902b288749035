"""Linear programs, solved exactly.

HiGHS, through CVXPY, proposes a basis in floats. Its primal and dual are then worked out in
rationals, and wherever rounding misled HiGHS an exact simplex method goes on from there. So the
answer never depends on a tolerance. Tiny programs skip the proposal, and CVXPY's import with it.

    best = maximise({0: 1, 1: 1}, [Constraint({0: 3, 1: 1}, 1), Constraint({0: 1, 1: 2}, 1)])
    best.value, best.primal, best.dual   # 3/5, {0: 1/5, 1: 2/5}, [1/5, 2/5]
"""

import random
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from flint import fmpq

from algorithms.games.watch import Watch
from verify.search.exact_system import Vector, independent_part, solve_system

Key = TypeVar("Key", bound=Hashable)
Number: TypeAlias = int | Fraction

_TINY = 150
"""Up to this many coefficients, the exact method alone is faster than calling CVXPY."""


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
    rows = [
        {
            column: _flint(value) * (sign * half)
            for key, value in constraints[r].coefficients.items()
            if value
            for column, sign in places[key]
        }
        for r, half in halves
    ]
    program = _Program.of(
        rows,
        [half * _flint(constraints[r].bound) for r, half in halves],
        [sign * _flint(objective.get(key, 0)) for key, sign in variables],
    )

    def multipliers(vector: Vector) -> list[Fraction]:
        return list(_folded(vector, halves, range(len(constraints))).values())

    try:
        point, prices = _solve(program, watch)
    except _Ray as ray:
        raise Infeasible(multipliers(ray.direction)) from None
    primal = _folded(point, variables, keys)
    value = sum((primal[key] * cost for key, cost in objective.items()), Fraction(0))
    return Optimum(value, primal, multipliers(prices))


class _Program(NamedTuple):
    """Maximise costs·x subject to rows·x ≤ bounds and x ≥ 0."""

    rows: list[Vector]
    columns: list[Vector]
    bounds: list[fmpq]
    costs: list[fmpq]

    @classmethod
    def of(cls, rows: list[Vector], bounds: list[fmpq], costs: list[fmpq]) -> "_Program":
        columns: list[Vector] = [{} for _ in costs]
        for r, row in enumerate(rows):
            for c, value in row.items():
                columns[c][r] = value
        return cls(rows, columns, bounds, costs)

    def dual(self) -> "_Program":
        rows = [{r: -value for r, value in column.items()} for column in self.columns]
        return _Program.of(rows, [-cost for cost in self.costs], [-b for b in self.bounds])


class _Basis(NamedTuple):
    """The tight rows and the basic columns, which meet in an invertible square."""

    rows: set[int]
    columns: set[int]

    def dual(self) -> "_Basis":
        return _Basis(self.columns, self.rows)


class _Ray(Exception):
    def __init__(self, direction: Vector) -> None:
        self.direction = direction


def _solve(program: _Program, watch: Watch) -> tuple[Vector, Vector]:
    tiny = sum(map(len, program.rows)) <= _TINY
    basis = _Basis(set(), set()) if tiny else _proposal(program, watch)
    try:
        values = _values(program, basis, dict(enumerate(program.bounds)), watch)
    except ZeroDivisionError:
        basis = _Basis(*independent_part(program.rows, basis.rows, basis.columns))
        values = _values(program, basis, dict(enumerate(program.bounds)), watch)
    if any(value < 0 for value in values.values()):
        # Costs are lowered until the basis is feasible for the dual, whose optimum is then a
        # feasible basis here. The two bases are one, seen from either side.
        dual = program.dual()
        start = _values(dual, basis.dual(), dict(enumerate(dual.bounds)), watch)
        _simplex(dual, basis.dual(), {v: max(value, 0) for v, value in start.items()}, watch)
        values = _values(program, basis, dict(enumerate(program.bounds)), watch)
    try:
        prices = _simplex(program, basis, values, watch)
    except _Ray:
        raise Unbounded("the linear program is unbounded") from None
    return {variable: value for variable, value in values.items() if variable >= 0}, prices


def _values(program: _Program, basis: _Basis, bounds: Vector, watch: Watch) -> Vector:
    """The basic variables for these bounds. The slack of row r is the variable ~r."""
    tight = {r: bounds.get(r, 0) for r in basis.rows}
    values = solve_system(program.rows, tight, basis.columns, watch)
    slacks = [bounds.get(r, fmpq()) for r in range(len(program.rows))]
    _subtract(slacks, program.columns, values)
    return values | {~r: slack for r, slack in enumerate(slacks) if r not in basis.rows}


def _simplex(program: _Program, basis: _Basis, values: Vector, watch: Watch) -> Vector:
    """Move a feasible `basis` and its `values` to the optimum, and return the rows' prices."""
    # Each value has a random infinitesimal part, which breaks ties and so prevents cycling.
    draws = random.Random(0)
    dust: Vector = {}
    while True:
        watch.check()
        costs = {c: program.costs[c] for c in basis.columns}
        prices = solve_system(program.columns, costs, basis.rows, watch)
        reduced = list(program.costs)
        _subtract(reduced, program.rows, prices)
        gains = [(gain, c) for c, gain in enumerate(reduced) if gain > 0]
        gains += [(-price, ~r) for r, price in prices.items() if price < 0]
        if not gains:
            return prices
        entering = max(gains)[1]
        dust = dust or {variable: fmpq(draws.getrandbits(48) + 1) for variable in sorted(values)}
        column = program.columns[entering] if entering >= 0 else {~entering: fmpq(1)}
        rates = _values(program, basis, column, watch)
        ratios = [(values[v] / rate, dust[v] / rate, v) for v, rate in rates.items() if rate > 0]
        if not ratios:
            ray = {v: -rate for v, rate in rates.items()} | {entering: fmpq(1)}
            raise _Ray({v: value for v, value in ray.items() if v >= 0})
        step, speck, leaving = min(ratios)
        for variable, rate in rates.items():
            if rate:
                values[variable] -= step * rate
                dust[variable] -= speck * rate
        values[entering], dust[entering] = step, speck
        del values[leaving], dust[leaving]
        for variable in (entering, leaving):
            members = basis.columns if variable >= 0 else basis.rows
            members ^= {max(variable, ~variable)}


def _subtract(totals: list[fmpq], lines: list[Vector], weights: Vector) -> None:
    for line, weight in weights.items():
        if weight:
            for place, value in lines[line].items():
                totals[place] -= weight * value


def _proposal(program: _Program, watch: Watch) -> _Basis:
    """The basis at which HiGHS stops, or the empty one where it has none to offer."""
    import cvxpy
    from highspy import HighsBasisStatus
    from scipy.sparse import csr_array

    # Scaling is exact and comes first, so that a row of tiny numbers is not lost to rounding.
    scales = [max(map(abs, row.values()), default=1) for row in program.rows]
    entries, places, starts = [], [], [0]
    for row, scale in zip(program.rows, scales, strict=True):
        entries += [float(value / scale) for value in row.values()]
        places += list(row)
        starts.append(len(places))
    matrix = csr_array((entries, places, starts), shape=(len(scales), len(program.costs)))
    bounds = [
        float(min(max(b / s, -(10**9)), 10**9)) for b, s in zip(program.bounds, scales, strict=True)
    ]
    largest = max(map(abs, program.costs)) or 1
    x = cvxpy.Variable(len(program.costs), bounds=[0, None])
    problem = cvxpy.Problem(
        cvxpy.Maximize(x @ cvxpy.Constant([float(cost / largest) for cost in program.costs])),
        [matrix @ x <= bounds],
    )
    # On these degenerate programs, interior points and a crossover beat simplex tenfold.
    options: dict[str, Any] = {"highs_options": {"solver": "ipm"}}
    watch.check()
    try:
        data, chain, _ = problem.get_problem_data(cvxpy.HIGHS)
        found = chain.solve_via_data(problem, data, solver_opts=options)["basis"]
    except cvxpy.SolverError:
        return _Basis(set(), set())
    basic = HighsBasisStatus.kBasic
    rows = {r for r, status in enumerate(found.row_status) if status != basic}
    columns = {c for c, status in enumerate(found.col_status) if status == basic}
    return (
        _Basis(rows, columns) if found.valid and len(rows) == len(columns) else _Basis(set(), set())
    )


def _flint(value: Number) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def _folded(
    vector: Vector, parts: Sequence[tuple[Key, int]], keys: Collection[Key]
) -> dict[Key, Fraction]:
    totals = dict.fromkeys(keys, Fraction(0))
    for place, value in vector.items():
        if value:
            key, sign = parts[place]
            totals[key] += Fraction(sign * int(value.numerator), int(value.denominator))
    return totals
