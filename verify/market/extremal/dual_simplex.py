"""An exact dual simplex method for a search that adds one row at a time, strict rows included.

A strict row must hold with room δ, for an infinitesimal δ > 0 (Dutertre and de Moura, *A Fast
Linear-Arithmetic Solver for DPLL(T)*). So a vertex is a path x + δ·y, and the objective's slope on
it is 0 exactly when the supremum is attained. A child starts from its parent's optimal vertex, and
usually needs a few pivots.
"""

from collections.abc import Mapping
from copy import copy
from typing import NamedTuple

from flint import fmpq

from gamecert.core.watch import Watch
from gamecert.kernel.checkers.shape import Row

_ZERO, _ONE = fmpq(0), fmpq(1)
_NOTHING = _ZERO, _ZERO
_TIE_BREAK = 1000


class _Line(NamedTuple):
    name: str
    terms: list[tuple[int, fmpq]]
    constant: fmpq
    slope: fmpq


class Region:
    """The rows that all the programs of a search share. The first two for each variable are its
    lower and its upper bound. The objective is one more variable, which has no bounds."""

    def __init__(self, variables: int, rows: Mapping[str, Row]) -> None:
        self.objective = variables
        self.lines = [_line(name, row) for name, row in rows.items()]
        self.touching: list[list[int]] = [[] for _ in range(variables + 2)]
        for number, line in enumerate(self.lines):
            for variable, _ in line.terms:
                self.touching[variable].append(number)


class Program:
    """Maximises the objective subject to the region and to rows of its own.

    The first of those must be `form − objective ≥ 0`. `path[v]` is variable v at the vertex, and
    `_rates[v][r]` is how it changes with the slack of the tight row r.
    """

    def __init__(self, region: Region, rows: Mapping[str, Row], watch: Watch) -> None:
        self._region, self._watch = region, watch
        self._lines = region.lines + [_line(name, row) for name, row in rows.items()]
        first, form = len(region.lines), next(iter(rows.values())).form
        self.path: list[tuple[fmpq, fmpq]] = []
        self._rates: list[dict[int, fmpq]] = []
        for variable in range(region.objective):
            # Each variable starts at the bound that suits the objective, as the method needs.
            high = form.get(variable, 0) > 0
            bound = region.lines[2 * variable + high].constant
            self.path.append((bound if high else -bound, _ZERO))
            self._rates.append({2 * variable + high: -_ONE if high else _ONE})
        # Most variables do not affect the objective. A second one, the last variable here, keeps
        # them near their start, which spares the method from wandering among ties.
        secondary = {row: fmpq(-_TIE_BREAK - row) for rates in self._rates for row in rates}
        self.path += [(_ZERO, _ZERO)] * 2
        self._rates += [{}, secondary]
        self.path[-2] = self._slack(first)
        self._rates[-2] = self._slack_rates(first) | {first: -_ONE}
        self.feasible, self._weights = self._solve(
            set(range(2 * region.objective, len(self._lines)))
        )

    def with_row(self, name: str, row: Row) -> "Program":
        """The solved program with one more row. This one is left as it is."""
        child = copy(self)
        child._lines = [*self._lines, _line(name, row)]
        child.path, child._rates = self.path.copy(), self._rates.copy()
        child.feasible, child._weights = child._solve({len(self._lines)})
        return child

    @property
    def value(self) -> tuple[fmpq, fmpq]:
        return self.path[-2]

    def weights(self) -> dict[str, fmpq]:
        """With these, the rows add up to the value less the objective, or to a contradiction."""
        return {self._lines[number].name: weight for number, weight in self._weights.items()}

    def _solve(self, suspects: set[int]) -> tuple[bool, dict[int, fmpq]]:
        """Only `suspects` can be violated. The worst goes first, but after a pivot that gained
        nothing the least number does: that is Bland's rule, which prevents cycles."""
        own = range(len(self._region.lines), len(self._lines))
        stalled = False
        while violated := {r: slack for r in suspects if (slack := self._slack(r)) < _NOTHING}:
            self._watch.check()
            number = min(violated) if stalled else min(violated, key=lambda r: (violated[r], r))
            rates, (costs, tie_breaks) = self._slack_rates(number), self._rates[-2:]
            ratios = [
                (-costs.get(row, _ZERO) / rate, -tie_breaks.get(row, _ZERO) / rate, row)
                for row, rate in rates.items()
                if rate > _ZERO
            ]
            if not ratios:
                return False, {number: _ONE} | {row: -rate for row, rate in rates.items()}
            *step, loose = min(ratios)
            stalled, suspects = not any(step), {*violated, *own}
            for variable in self._pivot(number, loose, rates, *violated[number]):
                suspects.update(self._region.touching[variable])
        return True, {row: -rate for row, rate in self._rates[-2].items()}

    def _pivot(
        self, tight: int, loose: int, rates: dict[int, fmpq], value: fmpq, slope: fmpq
    ) -> list[int]:
        """Let the row `loose` go until the row `tight` holds. Returns the variables that move."""
        pivot, changed = rates.pop(loose), []
        for variable, old in enumerate(self._rates):
            if loose in old:
                # Replaced and not changed in place, since a parent shares it.
                new = self._rates[variable] = old.copy()
                factor = new[tight] = new.pop(loose) / pivot
                _add(new, -factor, rates)
                x, y = self.path[variable]
                self.path[variable] = x - factor * value, y - factor * slope
                changed.append(variable)
        return changed

    def _slack(self, number: int) -> tuple[fmpq, fmpq]:
        _, terms, value, slope = self._lines[number]
        for variable, coefficient in terms:
            x, y = self.path[variable]
            if x:
                value = value + coefficient * x
            if y:
                slope = slope + coefficient * y
        return value, slope

    def _slack_rates(self, number: int) -> dict[int, fmpq]:
        rates: dict[int, fmpq] = {}
        for variable, coefficient in self._lines[number].terms:
            _add(rates, coefficient, self._rates[variable])
        return rates


def _add(total: dict[int, fmpq], factor: fmpq, terms: dict[int, fmpq]) -> None:
    for key, term in terms.items():
        if key not in total:
            total[key] = factor * term
        elif value := total[key] + factor * term:
            total[key] = value
        else:
            del total[key]


def _line(name: str, row: Row) -> _Line:
    terms = [(variable, fmpq(coefficient)) for variable, coefficient in row.form.items()]
    return _Line(
        name, terms, fmpq(*row.constant.as_integer_ratio()), -_ONE if row.strict else _ZERO
    )
