"""Guesses the polynomials in sums and loop states that stay the same from step to step.

They are the linear dependencies among the increments of monomials, on random runs.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise

from flint import nmod_mat

from gamecert.kernel.binders import FOLDS, QUANTIFIERS, body_at, substitute
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import symbols_of
from gamecert.prover.budget import Budget
from gamecert.prover.induction.formulas import subterms
from gamecert.prover.induction.normal import Normal
from gamecert.prover.induction.numbers import FAILURES
from gamecert.prover.induction.runs import Run
from gamecert.prover.problem import free_variables

_T = "_t"
_PRIME = 2**61 - 1
_MAX_STATES, _MAX_MONOMIALS, _MAX_LAWS = 6, 120, 5


def conservation_laws(normal: Normal, goal: Expr, n: str, budget: Budget) -> Iterator[Expr]:
    """Each is an `all` over the steps up to n."""
    states = _states(normal, substitute(goal, {n: _T}))[:_MAX_STATES]
    lengths = (normal.value(("-", ("+", s[2], _T), s[3])).value() for s in states if s[0] in FOLDS)
    start = max([0, *(int(length) for length in lengths if length)])
    steps = [s if s[0] != "apply" else normal.unrolled(s, _T)[-1] for s in states]
    names = [x for x in dict.fromkeys(free_variables(("+", *steps))) if x != _T]
    factors = [_T, *states, *names[:4]]
    monomials = _monomials(len(states), len(names[:4]))
    rows = _increments(normal, factors, monomials, start, budget) if states else []
    if not (monomials := monomials[: max(len(rows) - 4, 0)]):
        return
    echelon, rank = nmod_mat([row[: len(monomials)] for row in rows], _PRIME).rref()
    reduced = [list(map(int, row)) for row in echelon.tolist()[:rank]]
    pivots = [row.index(1) for row in reduced]
    leading: list[Counter[int]] = []
    for column, lead in enumerate(monomials):
        if column in pivots or any(other <= Counter(lead) for other in leading):
            continue
        leading.append(Counter(lead))
        terms = {
            monomials[p]: -_fraction(row[column]) for p, row in zip(pivots, reduced, strict=True)
        }
        terms[lead] = Fraction(1)
        law = "+", *(("*", str(c), *(factors[k] for k in m)) for m, c in terms.items() if c)
        small = all(abs(c.numerator) < 10**6 for c in terms.values())
        if small and any(map(normal.end_of, subterms(law))) and len(leading) <= _MAX_LAWS:
            kept = "=", law, substitute(law, {_T: str(start)})
            yield "all", _T, str(start), ("+", n, "1"), kept


def _states(normal: Normal, formula: Expr) -> list[Expr]:
    """The folds, loop states and reciprocals that the formula and their own steps mention."""
    states: list[Expr] = []
    seen: set[int] = set()

    def collect(expr: Expr) -> None:
        if expr[0] in ("and", "or", "not", *COMPARISONS):
            for operand in expr[1:]:
                collect(operand)
            return
        for s in () if expr[0] in QUANTIFIERS else symbols_of([normal.value(expr)]):
            kind, own, _ = normal.symbols[s]
            if s in seen or _T not in normal.free(s) or len(seen) > 40:
                continue
            seen.add(s)
            if (end := normal.end_of(own)) or kind == "inverse":
                states.append(own)
            if end and _T in free_variables(end):
                collect(
                    body_at(own, end) if kind in FOLDS else normal.unrolled(own, end)[-1][-1][2]
                )
            elif not end and kind not in ("variable", "apply"):
                for operand in own[1:]:
                    collect(operand)

    collect(formula)
    return states


def _monomials(states: int, parameters: int) -> list[tuple[int, ...]]:
    """In the counter, which is 0, then the states, and then the parameters. The simplest first."""
    singles = [(k,) for k in range(1, states + 1)]
    pairs = list(combinations_with_replacement(range(1, states + 1), 2))
    found = [(0,) * power for power in range(1, 7)] + singles
    found += [(0,) * power + m for power in (1, 2) for m in singles] + pairs
    names = range(states + 1, states + parameters + 1)
    for degree, varying in (1, [(0,), *singles]), (2, [(0,), *singles]), (1, pairs):
        found += [m + p for p in combinations_with_replacement(names, degree) for m in varying]
    return found[:_MAX_MONOMIALS]


def _increments(
    normal: Normal,
    factors: list[Expr],
    monomials: list[tuple[int, ...]],
    start: int,
    budget: Budget,
) -> list[list[int]]:
    """Modulo a prime, since the fractions are long."""
    rows: dict[tuple[int, ...], None] = {}
    by_chance = bool(set(free_variables(("+", *factors))) - {_T}) or any(
        e[0] == "apply" for e in subterms(("+", *factors))
    )
    for seed in range(40 if by_chance else 1):
        run, values = Run(normal.equations, seed), []
        for t in range(start, start + (9 if by_chance else 50)):
            budget.spend(t % 2)
            with suppress(*FAILURES):
                exact = [run.value(factor, {_T: Fraction(t)}) for factor in factors]
                ratios = (value.as_integer_ratio() for value in exact)
                point = [top * pow(bottom, -1, _PRIME) % _PRIME for top, bottom in ratios]
                values.append([math.prod(point[k] for k in m) for m in monomials])
        for before, after in pairwise(values):
            rows[tuple((b - a) % _PRIME for a, b in zip(before, after, strict=True))] = None
        if len(rows) > 1.5 * len(monomials) + 20:
            break
    return list(map(list, rows))


def _fraction(residue: int) -> Fraction:
    """The short fraction with this residue, if there is one."""
    bottom = Fraction(residue, _PRIME).limit_denominator(10**6).denominator
    return Fraction((residue * bottom + _PRIME // 2) % _PRIME - _PRIME // 2, bottom)
