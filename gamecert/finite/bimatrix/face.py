"""A face of one player's best-response polyhedron, as a simplex dictionary in whole numbers.

The variables, all non-negative, are the probability of each of the player's strategies and the
regret of each of the opponent's: how far it falls short of the opponent's best reply. A variable
is named by its strategy's label, and a face is where some of them are zero.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple, TypeAlias

Identity: TypeAlias = dict[int, int]
"""Coefficients, by label, of an equation that holds on the whole polyhedron."""

_NEVER_ZERO, _ZERO_NOW = 1e6, -3.0


class Face(NamedTuple):
    """Row r says: scale·basic[r] + Σ rows[r][1 + c]·(free + fixed)[c] = rows[r][0] ≥ 0.

    Fixed variables are zero. Their columns are kept only if their label is in `kept`,
    for the sake of a proof. A face is never changed, so faces share their rows.
    """

    rows: list[list[int]]
    basic: list[int]
    free: list[int]
    fixed: list[int]
    scale: int
    kept: range


def polyhedron(opponent: Sequence[Sequence[int]], own: range, other: range, prove: bool) -> Face:
    """The polyhedron, at the first pure strategy. `opponent[i][j]` is what the opponent gets."""
    reply = max(range(len(other)), key=opponent[0].__getitem__)
    rows, basic = [[1] * len(own) + [0]], [own[0]]
    for j, label in enumerate(other):
        if j != reply:
            first, *regrets = (payoffs[reply] - payoffs[j] for payoffs in opponent)
            rows.append([first, *(first - regret for regret in regrets), -1])
            basic.append(label)
    return Face(rows, basic, [*own[1:], other[reply]], [], 1, other if prove else range(0))


def restrict(face: Face, label: int) -> Face | Identity:
    """The face on which one more variable is zero, or the equation that shows there is none."""
    if label in face.free:
        return _fix_at_zero(face, 1 + face.free.index(label))
    target, stalled = face.basic.index(label), False
    while True:  # The simplex method, minimising the variable.
        goal = face.rows[target]
        slopes = goal[1 : 1 + len(face.free)]
        if goal[0] == 0:
            column = next((c for c, slope in enumerate(slopes, 1) if slope), None)
            if column is None:
                return _without_row(face, target)
            return _fix_at_zero(_pivot(face, target, column), column)
        steepest = max(slopes, default=0)
        if steepest <= 0:
            return _identity(face, target, -1)
        column = 1 + slopes.index(steepest)
        if stalled:  # Bland's rule cannot cycle.
            column = min((face.free[c], c + 1) for c, slope in enumerate(slopes) if slope > 0)[1]
        leaving, top, bottom = target, goal[0], goal[column]
        for r, row in enumerate(face.rows):
            if row[column] > 0:
                excess = row[0] * bottom - top * row[column]
                if excess < 0 or (
                    excess == 0 and leaving != target and face.basic[r] < face.basic[leaving]
                ):
                    leaving, top, bottom = r, row[0], row[column]
        if leaving == target:
            return _fix_at_zero(_pivot(face, leaving, column), column)
        if not face.kept:  # Look one pivot ahead: the goal's next row often shows an empty face.
            ahead = zip(goal[1:], face.rows[leaving][1:], strict=True)
            if all(a * bottom <= goal[column] * b for a, b in ahead):
                return {}
        face, stalled = _pivot(face, leaving, column), top == 0


def tighten(face: Face) -> tuple[Face, list[Identity]]:
    """Remove the variables that a single row shows to be zero all over the face."""
    reasons: list[Identity] = []
    while True:
        width = 1 + len(face.free)
        rows = (r for r, row in enumerate(face.rows) if row[0] == 0 and min(row[:width]) == 0)
        flat = next(rows, None)
        if flat is None:
            return face, reasons
        reasons.append(_identity(face, flat, 1))
        row, face = face.rows[flat], _without_row(face, flat)
        for column in reversed(range(1, width)):
            if row[column]:
                face = _fix_at_zero(face, column)


def distances(face: Face) -> dict[int, float]:
    """For each variable, roughly the logarithm of how hard it is to bring to zero."""
    width = 1 + len(face.free)
    answer = dict.fromkeys(face.free, _ZERO_NOW)
    for label, row in zip(face.basic, face.rows, strict=True):
        slope = sum([entry for entry in row[1:width] if entry > 0])
        if row[0] == 0:
            answer[label] = _ZERO_NOW
        else:
            answer[label] = log(row[0]) - log(slope) if slope else _NEVER_ZERO
    return answer


def _pivot(face: Face, leaving: int, column: int) -> Face:
    """Integer pivoting: every entry is a minor of the first dictionary, so divisions are exact."""
    scale, chosen = face.scale, face.rows[leaving].copy()
    if chosen[column] < 0:
        scale, chosen = -scale, [-entry for entry in chosen]
    pivot, old = chosen[column], face.scale
    # With this in the pivot's place, the one formula below gives the new column too.
    chosen[column] = pivot + scale
    rows = [
        [(a * pivot - factor * b) // old for a, b in zip(row, chosen)]  # noqa: B905
        if (factor := row[column]) or pivot != old
        else row
        for row in face.rows
    ]
    chosen[column] = scale
    rows[leaving] = chosen
    basic, free = face.basic.copy(), face.free.copy()
    basic[leaving], free[column - 1] = free[column - 1], basic[leaving]
    return Face(rows, basic, free, face.fixed, pivot, face.kept)


def _fix_at_zero(face: Face, column: int) -> Face:
    label, free = face.free[column - 1], face.free[: column - 1] + face.free[column:]
    rows = [row.copy() for row in face.rows]
    keep = label in face.kept
    for row in rows:
        entry = row.pop(column)
        if keep:
            row.append(entry)
    fixed = [*face.fixed, label] if keep else face.fixed
    return Face(rows, face.basic, free, fixed, face.scale, face.kept)


def _without_row(face: Face, r: int) -> Face:
    return face._replace(
        rows=face.rows[:r] + face.rows[r + 1 :], basic=face.basic[:r] + face.basic[r + 1 :]
    )


def _identity(face: Face, r: int, sign: int) -> Identity:
    if not face.kept:
        return {}
    labels = [face.basic[r], *face.free, *face.fixed]
    entries = [face.scale, *face.rows[r][1:]]
    return {label: sign * entry for label, entry in zip(labels, entries, strict=True)}
