"""The simplex method in rationals, from any basis."""

import random
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from flint import fmpq, fmpz

from gamecert.core.watch import Watch
from gamecert.lp.linear_system import Vector, independent_part, solve_system


class Program(NamedTuple):
    """Maximise costs·x subject to rows·x ≤ bounds and x ≥ 0. The rows are whole numbers.

    Divided by its row's and its column's unit, no coefficient is greater than 1.
    """

    rows: list[Vector]
    columns: list[Vector]
    bounds: list[fmpq]
    costs: list[fmpq]
    row_units: list[fmpq]
    column_units: list[fmpq]

    @classmethod
    def of(cls, rows: list[Vector], bounds: list[fmpq], costs: list[fmpq]) -> "Program":
        columns: list[Vector] = [{} for _ in costs]
        for r, row in enumerate(rows):
            for c, value in row.items():
                columns[c][r] = value
        units = [max(map(abs, row.values()), default=fmpq(1)) for row in rows]
        return cls(rows, columns, bounds, costs, units, [fmpq(1)] * len(costs))

    def dual(self) -> "Program":
        rows, columns = (
            [{place: -value for place, value in line.items()} for line in lines]
            for lines in (self.columns, self.rows)
        )
        bounds, costs = [-cost for cost in self.costs], [-bound for bound in self.bounds]
        return Program(rows, columns, bounds, costs, self.column_units, self.row_units)


class Basis(NamedTuple):
    """The tight rows and the basic columns. The slack of row r is the variable ~r."""

    rows: set[int]
    columns: set[int]

    def dual(self) -> "Basis":
        """The same two sets, as the dual program sees them."""
        return Basis(self.columns, self.rows)


class NoOptimum(Exception):
    """With `multipliers`, which show it, there is no feasible point; without, there is no bound."""

    def __init__(self, multipliers: Vector | None) -> None:
        self.multipliers = multipliers


class _Ray(Exception):
    def __init__(self, direction: Vector) -> None:
        self.direction = direction


def pivots(program: Program, basis: Basis, watch: Watch) -> Iterator[tuple[Vector, Vector] | None]:
    """Move `basis` to the optimum. Yields None after each pivot, and then primal and dual."""
    try:
        values = _values(program, basis, dict(enumerate(program.bounds)), watch)
    except ZeroDivisionError:
        for members, kept in zip(basis, independent_part(program.rows, *basis), strict=True):
            members.intersection_update(kept)
        values = _values(program, basis, dict(enumerate(program.bounds)), watch)
    if any(value < 0 for value in values.values()):
        # Costs are lowered until the basis suits the dual, whose optimum is then feasible here.
        dual = program.dual()
        start = _values(dual, basis.dual(), dict(enumerate(dual.bounds)), watch)
        try:
            yield from _improve(
                dual, basis.dual(), {v: _made_feasible(x) for v, x in start.items()}, watch
            )
        except _Ray as ray:
            raise NoOptimum(ray.direction) from None
        values = _values(program, basis, dict(enumerate(program.bounds)), watch)
    try:
        prices = yield from _improve(program, basis, values, watch)
    except _Ray:
        raise NoOptimum(None) from None
    yield {variable: value for variable, value in values.items() if variable >= 0}, prices


def denominator(values: Iterable[fmpq]) -> fmpz:
    return reduce(fmpz.lcm, (value.denominator for value in values), fmpz(1))


def _made_feasible(value: fmpq) -> fmpq:
    """Raised to 0 or above by a power of two, which does not lengthen the program's numbers."""
    if value >= 0:
        return value
    return value + fmpq(2) ** (value.numerator.bit_length() - value.denominator.bit_length() + 1)


def _values(program: Program, basis: Basis, bounds: Vector, watch: Watch) -> Vector:
    """The basic variables for these bounds."""
    tight = {r: bounds.get(r, fmpq()) for r in basis.rows}
    values = solve_system(program.rows, tight, basis.columns, watch)
    slacks = [bounds.get(r, fmpq()) for r in range(len(program.rows))]
    _subtract(slacks, program.columns, values)
    return values | {~r: slack for r, slack in enumerate(slacks) if r not in basis.rows}


def _improve(
    program: Program, basis: Basis, values: Vector, watch: Watch
) -> Generator[None, None, Vector]:
    """Move a feasible `basis` and its `values` to the optimum, and return the rows' prices."""
    # Each value has a random infinitesimal part, which breaks ties and so prevents cycling.
    draws = random.Random(0)
    perturbation = {variable: fmpq(draws.getrandbits(48) + 1) for variable in sorted(values)}
    while True:
        watch.check()
        costs = {c: program.costs[c] for c in basis.columns}
        prices = solve_system(program.columns, costs, basis.rows, watch)
        reduced = list(program.costs)
        _subtract(reduced, program.rows, prices)
        gains = [(gain / program.column_units[c], c) for c, gain in enumerate(reduced) if gain > 0]
        gains += [(-price * program.row_units[r], ~r) for r, price in prices.items() if price < 0]
        if not gains:
            return prices
        entering = max(gains)[1]
        column = program.columns[entering] if entering >= 0 else {~entering: fmpq(1)}
        rates = _values(program, basis, column, watch)
        ratios = [
            (values[v] / rate, perturbation[v] / rate, v) for v, rate in rates.items() if rate > 0
        ]
        if not ratios:
            ray = {v: -rate for v, rate in rates.items()} | {entering: fmpq(1)}
            raise _Ray({v: value for v, value in ray.items() if v >= 0})
        step, perturbed_step, leaving = min(ratios)
        for variable, rate in rates.items():
            if rate:
                values[variable] -= step * rate
                perturbation[variable] -= perturbed_step * rate
        values[entering], perturbation[entering] = step, perturbed_step
        del values[leaving], perturbation[leaving]
        for variable in (entering, leaving):
            members = basis.columns if variable >= 0 else basis.rows
            members ^= {max(variable, ~variable)}
        yield None


def _subtract(totals: list[fmpq], lines: list[Vector], weights: Vector) -> None:
    """Take a combination of lines from `totals`, with one division for each entry."""
    common, sums = denominator(weights.values()), defaultdict[int, fmpq](fmpq)
    for line, weight in weights.items():
        if whole := weight * common:
            for place, value in lines[line].items():
                sums[place] += whole * value
    for place, total in sums.items():
        totals[place] -= total / common
