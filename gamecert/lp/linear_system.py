"""Sparse square systems of linear equations, solved exactly."""

from collections.abc import Collection, Sequence
from heapq import heapify, heappop, heappush
from typing import TypeAlias

from flint import fmpq, fmpq_mat

from gamecert.core.watch import Watch

Vector: TypeAlias = dict[int, fmpq]


def solve_system(
    rows: Sequence[Vector], sides: Vector, unknowns: Collection[int], watch: Watch
) -> Vector:
    """The x on `unknowns` with rows[r]·x = sides[r] for each r in `sides`.

    Short rows are eliminated one by one, and FLINT solves the dense core that is left.
    Raises ZeroDivisionError if the system is singular.
    """
    sides = dict(sides)
    left = {r: {c: value for c, value in rows[r].items() if c in unknowns} for r in sides}
    users: dict[int, set[int]] = {c: set() for c in unknowns}
    for r, row in left.items():
        for c in row:
            users[c].add(r)
    queue = [(len(row), r) for r, row in left.items()]
    heapify(queue)
    eliminated = []
    while queue:
        length, r = heappop(queue)
        if r not in left or length != len(left[r]):
            continue
        if length == 0:
            raise ZeroDivisionError("singular system")
        column = min(left[r], key=lambda c: len(users[c]))
        if (length - 1) * (len(users[column]) - 1) > 4 + len(left):
            continue  # Too much fill; the row is tried again if it changes.
        watch.check()
        row = left.pop(r)
        for c in row:
            users[c].remove(r)
        pivot = row.pop(column)
        eliminated.append((column, pivot, row, sides[r]))
        for other in users.pop(column):
            target = left[other]
            factor = target.pop(column) / pivot
            sides[other] -= factor * sides[r]
            for c, value in row.items():
                target[c] = target.get(c, 0) - factor * value
                users[c].add(other)
                if not target[c]:
                    del target[c]
                    users[c].remove(other)
            heappush(queue, (len(target), other))
    solution: Vector = {}
    if left:
        core = _dense(list(left.values()), list(users))
        answer = core.solve(fmpq_mat(len(left), 1, [sides[r] for r in left]))
        solution = dict(zip(users, answer.entries(), strict=True))
    for column, pivot, row, side in reversed(eliminated):
        solution[column] = (side - sum(value * solution[c] for c, value in row.items())) / pivot
    return solution


def independent_part(
    rows: Sequence[Vector], chosen: Collection[int], unknowns: Collection[int]
) -> tuple[set[int], set[int]]:
    """Rows and columns, among those given, that meet in a largest invertible square."""
    lines, columns = list(chosen), list(unknowns)
    matrix = _dense([rows[r] for r in lines], columns)
    return {lines[r] for r in _pivots(matrix.transpose())}, {columns[c] for c in _pivots(matrix)}


def _dense(rows: list[Vector], columns: list[int]) -> fmpq_mat:
    return fmpq_mat(len(rows), len(columns), [row.get(c, 0) for row in rows for c in columns])


def _pivots(matrix: fmpq_mat) -> list[int]:
    echelon, rank = matrix.rref()
    return [next(c for c, value in enumerate(row) if value) for row in echelon.tolist()[:rank]]
