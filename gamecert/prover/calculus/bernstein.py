"""A lower bound on a polynomial over a box, from its coefficients in Bernstein's basis.

A symbol with two limits is written in its distances to both, and one with a single limit in its
distance to that. The distances are not negative, so the coefficients show the sign.
"""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import comb, prod

from gamecert.kernel.polynomial import Polynomial, constant, symbol
from gamecert.prover.calculus.enclosures import Limit
from gamecert.prover.calculus.known import Block, Known, is_strict
from gamecert.prover.rows import Product

Box = Mapping[int, tuple[Limit | None, Limit | None]]
_Powers = tuple[int, ...]
_Table = dict[_Powers, Fraction]

_MAX_COEFFICIENTS = 1500


def lower_bound(block: Block, polynomial: Polynomial, box: Box) -> Limit | None:
    closed = [s for s, (low, high) in box.items() if low and high and low.value < high.value]
    others = [s for s in box if s not in closed]
    table = {tuple(map(m.count, (*others, *closed))): c for m, c in polynomial.terms.items()}
    for position, s in enumerate(others):
        low, high = box[s]
        if end := low or high:
            most = max(powers[position] for powers in table)
            table = _rewritten(table, position, _shift(end.value, 1 if low else -1, most))
        elif any(powers[position] % 2 for powers in table):
            return None
    groups: defaultdict[_Powers, _Table] = defaultdict(dict)
    for powers, c in table.items():
        groups[powers[: len(others)]][powers[len(others) :]] = c
    value, products = Fraction(0), []
    for powers, coefficient in groups.items():
        found = _on_box(coefficient, closed, box)
        if found is None or (any(powers) and found[0] < 0):
            return None
        least, parts = found
        if not any(powers):
            value = least
        elif least:
            parts.append(Product(least, []))
        factors, squares = list[Known](), list[Polynomial]()
        for s, power in zip(others, powers, strict=True):
            if end := box[s][0] or box[s][1]:
                factors += [end.known] * power
            else:
                squares += [symbol(s)] * (power // 2)
        products += [Product(p.weight, [*p.factors, *factors], squares) for p in parts]
    relation = "<" if any(map(is_strict, products)) else "<="
    return Limit(value, block.derive(relation, polynomial - constant(value), products))


def _on_box(table: _Table, symbols: list[int], box: Box) -> tuple[Fraction, list[Product]] | None:
    """A lower bound, and the rest as products. Parts in separate symbols are taken one by one."""
    least, products = table.get((0,) * len(symbols), Fraction(0)), []
    for linked in _components(table):
        part = {
            tuple(powers[k] for k in linked): c
            for powers, c in table.items()
            if any(powers[k] for k in linked)
        }
        degrees = [max(column) for column in zip(*part, strict=True)]
        if prod(d + 1 for d in degrees) > _MAX_COEFFICIENTS:
            return None
        ends = [(low, high) for k in linked for low, high in [box[symbols[k]]] if low and high]
        unit = {(0,) * len(linked): Fraction(1)}
        for position, ((low, high), most) in enumerate(zip(ends, degrees, strict=True)):
            matrix = _basis(low.value, high.value, most)
            part, unit = _rewritten(part, position, matrix), _rewritten(unit, position, matrix)
        smallest = min(part.get(powers, 0) / size for powers, size in unit.items())
        least += smallest
        for powers, size in unit.items():
            if weight := part.get(powers, 0) - smallest * size:
                factors = [
                    end.known
                    for (low, high), k, most in zip(ends, powers, degrees, strict=True)
                    for end in [low] * k + [high] * (most - k)
                ]
                products.append(Product(weight, factors))
    return least, products


def _components(table: _Table) -> list[list[int]]:
    """The positions, in groups that share no monomial."""
    groups: list[set[int]] = []
    for powers in table:
        if present := {k for k, power in enumerate(powers) if power}:
            joined = present.union(*(group for group in groups if group & present))
            groups = [*(group for group in groups if not group & present), joined]
    return [sorted(group) for group in groups]


def _rewritten(table: _Table, position: int, matrix: list[list[Fraction]]) -> _Table:
    result: defaultdict[_Powers, Fraction] = defaultdict(Fraction)
    for powers, c in table.items():
        for k, entry in enumerate(matrix[powers[position]]):
            if entry:
                result[(*powers[:position], k, *powers[position + 1 :])] += c * entry
    return {powers: c for powers, c in result.items() if c}


@lru_cache(maxsize=256)
def _shift(end: Fraction, side: int, most: int) -> list[list[Fraction]]:
    """Row j has the coefficients of s^j in the powers of side·(s − end)."""
    return [[comb(j, k) * end ** (j - k) * side**k for k in range(j + 1)] for j in range(most + 1)]


@lru_cache(maxsize=256)
def _basis(low: Fraction, high: Fraction, most: int) -> list[list[Fraction]]:
    """Row j has the coefficients of s^j in the products (s − low)^k·(high − s)^(most − k)."""
    rows = []
    for j in range(most + 1):
        line = [comb(most - j, k) / (high - low) ** most for k in range(most - j + 1)]
        for _ in range(j):
            line = [high * a + low * b for a, b in pairwise([Fraction(0), *line, Fraction(0)])]
        rows.append(line)
    return rows
