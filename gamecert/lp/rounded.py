"""Guesses at a linear program's optimal basis, in rounded arithmetic. None of them is trusted."""

import random
from typing import Any

import numpy as np
from flint import fmpq

from gamecert.core.watch import Watch
from gamecert.lp.highs import optimal_basis
from gamecert.lp.simplex import Basis, Program


def highs_basis(program: Program, watch: Watch) -> Basis:
    """The basis at which HiGHS stops, or the empty one where it has none to offer."""
    # Scaling is exact and comes first, so that a row of tiny numbers is not lost to rounding.
    entries, places, starts, bounds = [], [], [0], []
    for row, bound, unit in zip(program.rows, program.bounds, program.row_units, strict=True):
        entries += [float(value / unit) for value in row.values()]
        places += list(row)
        starts.append(len(places))
        bounds.append(float(min(max(bound / unit, -(10**9)), 10**9)))
    largest = max(map(abs, program.costs)) or 1
    costs = [float(cost / largest) for cost in program.costs]
    return Basis(*optimal_basis((entries, places, starts), bounds, costs, watch))


def worth_refining(program: Program) -> bool:
    """Whether a full tableau is small, and not much larger than the program itself."""
    return len(program.rows) * len(program.costs) <= min(400_000, 25 * sum(map(len, program.rows)))


def refined_basis(program: Program, start: Basis, watch: Watch) -> Basis:
    """The simplex method on fixed-point numbers, several times as long as the program's own.

    It sees differences that floats lose, at a small part of the cost of an exact pivot.
    """
    longest = max(unit.numerator.bit_length() for unit in program.row_units)
    tableau = _Tableau(program, 200 + 6 * min(longest, 400), watch)
    tableau.enter(start)
    # First the dual is solved for costs that suit this basis, which makes the basis feasible.
    tableau.transpose()
    tableau.improve()
    tableau.transpose()
    tableau.improve()
    return Basis({~v for v in tableau.free if v < 0}, {v for v in tableau.basic if v >= 0})


class _Tableau:
    """Row r says basic[r] + cells[r]·free = its last cell. The last row is the objective's."""

    def __init__(self, program: Program, bits: int, watch: Watch) -> None:
        self.bits, self.watch, self.draws = bits, watch, random.Random(0)
        self.tolerance = 1 << bits // 2
        self.basic = [~r for r in range(len(program.rows))]
        self.free = list(range(len(program.costs)))
        self.cells: Any = np.zeros((len(self.basic) + 1, len(self.free) + 1), object)
        lines = zip(program.rows, program.bounds, program.row_units, strict=True)
        objective = dict(enumerate(program.costs)), fmpq(), -(max(map(abs, program.costs)) or 1)
        for r, (row, bound, unit) in enumerate([*lines, objective]):
            for c, value in (row | {-1: bound}).items():
                self.cells[r, c] = int((value * 2**bits / unit).floor())

    def enter(self, basis: Basis) -> None:
        rows = set(basis.rows)
        for column in sorted(basis.columns):
            row = max(rows, key=lambda r: abs(self.cells[r, column]))
            if abs(self.cells[row, column]) > self.tolerance:
                rows.remove(row)
                self.pivot(row, column)

    def transpose(self) -> None:
        """Turn to the dual program, or back."""
        self.basic, self.free, self.cells = self.free, self.basic, -self.cells.T
        self.cells[-1] *= -1
        self.cells[:, -1] *= -1

    def improve(self) -> None:
        """Steepest-edge pivots, for right-hand sides that are made positive and free of ties."""
        perturbation = [self.tolerance * self.draws.getrandbits(32) for _ in self.cells]
        sides = np.maximum(self.cells[:, -1], 0) + np.array(perturbation, object)
        self.cells = np.column_stack([self.cells, sides])
        for _ in range(10 * sum(self.cells.shape)):
            columns = np.flatnonzero(self.cells[-1, :-2] < -self.tolerance)
            if not len(columns):
                break
            lengths = abs(self.cells[:-1, columns]).sum(axis=0) + (1 << self.bits)
            column = columns[np.argmin((self.cells[-1, columns] << self.bits) // lengths)]
            rows = np.flatnonzero(self.cells[:-1, column] > self.tolerance)
            if not len(rows):
                break
            ratios = (self.cells[rows, -1] << self.bits) // self.cells[rows, column]
            self.pivot(rows[np.argmin(ratios)], column)
        self.cells = self.cells[:, :-1]

    def pivot(self, row: int, column: int) -> None:
        self.watch.check()
        cells = self.cells
        factors = cells[:, column].copy()
        cells[:, column] = 0
        cells[row, column] = 1 << self.bits
        chosen = (cells[row] << self.bits) // factors[row]
        changed = np.flatnonzero(factors)
        cells[changed] -= np.outer(factors[changed], chosen) >> self.bits
        cells[row] = chosen
        self.basic[row], self.free[column] = self.free[column], self.basic[row]
