"""Finds a solution of nonlinear constraints by fixing one factor after another.

Most of what the search asks is false, and z3 can take seconds to say so.
"""

from collections import Counter
from collections.abc import Collection
from fractions import Fraction
from math import prod
from typing import Any

import z3

from gamecert.kernel.polynomial import Monomial
from gamecert.prover.smt import number

_VALUES = tuple(map(Fraction, ("1", "2", "-1", "1/2", "0")))


def name_of(symbols: Monomial) -> str:
    return "m" + "_".join(map(str, symbols))


def dive(solver: Any, monomials: Collection[Monomial]) -> bool:
    """The solver has an unknown for each monomial and each symbol. On success it has a model."""
    squares = (m for m in monomials if m and m[::2] == m[1::2])
    solver.from_string("".join(f"(assert (<= 0.0 {name_of(m)}))" for m in squares))
    fixed: dict[int, Fraction] = {}

    def link(m: Monomial) -> str:
        rest = tuple(s for s in m if s not in fixed)
        factor = prod((fixed[s] for s in m if s in fixed), start=Fraction(1))
        if not (rest and factor):
            return f"(assert (= {name_of(m)} {number(factor)}))"
        known = len(rest) == 1 or rest in monomials
        return f"(assert (= {name_of(m)} (* {number(factor)} {name_of(rest)})))" if known else ""

    if solver.check() != z3.sat:
        return False
    while True:
        live = (
            [s for s in m if s not in fixed]
            for m in monomials
            if all(map(fixed.get, fixed.keys() & m))
        )
        counts = Counter(s for rest in live if len(rest) > 1 for s in rest)
        if not counts:
            return True
        symbol = min(counts, key=lambda s: (-counts[s], s))
        unknown = z3.Real(name_of((symbol,)), solver.ctx)
        present = Fraction(solver.model().eval(unknown, model_completion=True).as_string())
        for fixed[symbol] in dict.fromkeys([present or _VALUES[0], *_VALUES]):
            solver.push()
            solver.from_string(link((symbol,)) + "".join(link(m) for m in monomials if symbol in m))
            if solver.check() == z3.sat:
                break
            solver.pop()
        else:
            return False
