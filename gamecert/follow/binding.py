"""Bound variables: substitution, and what is plain about an index from its range."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeAlias

from gamecert.follow.expression import (
    FALSE,
    TRUE,
    Bound,
    Name,
    Node,
    associate,
    constant,
    free_in,
    node,
)
from gamecert.kernel.binders import BINDERS
from gamecert.kernel.syntax import Expr

Substitution: TypeAlias = Mapping[Bound, Expr | Callable[..., Expr]]
"""A term for each variable, and for each function one that takes the arguments."""

_NEUTRAL = {"sum": "0", "product": "1"}
_Linear: TypeAlias = dict[object, tuple[Expr, Fraction]]


def substitute(expr: Expr, values: Substitution) -> Expr:
    """All at once. A bound variable that would capture is renamed."""
    done: dict[int, Expr] = {}

    def of(one: Expr) -> Expr:
        if free_in(one).isdisjoint(values):
            return one
        if type(one) is Bound:
            return values[one]
        if one.serial not in done:
            done[one.serial] = rebuilt(*one)
        return done[one.serial]

    def rebuilt(operator: str, *operands: Expr) -> Expr:
        if operator == "apply" and operands[0] in values:
            return values[operands[0]](*map(index, operands[1:]))
        if operator == "apply":
            return node(operator, operands[0], *map(index, operands[1:]))
        if operator == "if" and (truth := _decided(of(operands[0]))) is not None:
            return of(operands[1 if truth else 2])
        if operator in BINDERS:
            old, *ends, body = operands
            new = Bound(*(ends := [of(end) for end in ends]))
            if operator in _NEUTRAL and ends in (["0", "0"], ["0", "1"]):
                once = ends[1] == "1"
                return substitute(body, {**values, old: "0"}) if once else _NEUTRAL[operator]
            return node(operator, new, *ends, substitute(body, {**values, old: new}))
        if operator in ("+", "*"):
            return associate(operator, map(of, operands))
        return node(operator, *map(of, operands))

    def index(old: Expr) -> Expr:
        """Such as i + (j − i), which is j."""
        if (new := of(old)) is old or type(new) is not Node or not new.total:
            return new
        return plain if getattr(plain := total(new), "size", 1) < new.size else new

    return of(expr)


def _decided(test: Expr) -> bool | None:
    if test[0] not in ("<", "<=", "=") or not test.total:
        return None
    gap = constant(difference(*test[1:])) if test.size < 20 else None
    return None if gap is None else {"<": gap < 0, "<=": gap <= 0, "=": gap == 0}[test[0]]


def _linear(expr: Expr, weight: Fraction, into: _Linear) -> _Linear:
    """Add the term to a sum of multiples of atoms. The number 1 is an atom too."""
    operator = expr[0] if type(expr) is Node else ""
    if (value := constant(expr)) is not None:
        expr, weight = "1", weight * value
    elif operator in ("+", "-"):
        for position, operand in enumerate(expr[1:]):
            _linear(operand, -weight if operator == "-" and position else weight, into)
        return into
    elif operator == "*" and len(expr) == 3 and (value := constant(expr[1])) is not None:
        return _linear(expr[2], weight * value, into)
    key = expr if type(expr) is str else id(expr)
    into[key] = expr, weight + into.get(key, (expr, 0))[1]
    if not into[key][1]:
        del into[key]
    return into


def difference(a: Expr, b: Expr) -> Expr:
    """a − b, with like terms collected."""
    terms = sorted(_linear(b, Fraction(-1), _linear(a, Fraction(1), {})).values(), key=_order)
    parts = (str(w) if atom == "1" else associate("*", [str(w), atom]) for atom, w in terms)
    return associate("+", parts)


def _order(term: tuple[Expr, Fraction]) -> tuple[bool, bool]:
    return term[0] == "1", term[1] < 0


def total(*terms: Expr) -> Expr:
    return difference(associate("+", terms), "0")


def is_plainly_at_most(a: Expr, b: Expr) -> bool:
    """Whether a ≤ b follows from the ranges of the indices and of the natural numbers in them."""
    terms = list(_linear(a, Fraction(-1), _linear(b, Fraction(1), {})).values())
    unknown = [(atom, weight) for atom, weight in terms if atom != "1"]
    if not unknown:
        return not terms or terms[0][1] >= 0
    # A later index may range up to an earlier one, so it goes first.
    atom, weight = max(unknown, key=lambda term: _age(term[0]))
    end = getattr(atom, "low" if weight > 0 else "high", None)
    if end is None:
        return False
    extreme = end if weight > 0 else node("-", end, "1")
    return is_plainly_at_most(a, node("+", b, node("*", str(weight), node("-", extreme, atom))))


def _age(atom: Expr) -> int:
    return -(atom.high is None) if type(atom) is Name else getattr(atom, "serial", -1)


def at_most(a: Expr, b: Expr) -> Expr:
    """The formula a ≤ b for integers, decided if that is plain."""
    if is_plainly_at_most(a, b):
        return TRUE
    return FALSE if is_plainly_at_most(node("+", b, "1"), a) else node("<=", a, b)


def less(a: Expr, b: Expr) -> Expr:
    formula = at_most(node("+", a, "1"), b)
    return formula if formula in (TRUE, FALSE) else node("<", a, b)


def both(a: Expr, b: Expr) -> Expr:
    return FALSE if FALSE in (a, b) else associate("and", [a, b])


def choose(test: Expr, a: Expr, b: Expr) -> Expr:
    return a if test is TRUE else b if test is FALSE else node("if", test, a, b)


def clamped(count: Expr) -> Expr:
    """The number of turns of `range(count)`."""
    turns = choose(at_most("0", count), count, "0")
    if turns is not count and type(turns) is Node:
        turns.low, turns.unclamped = "0", count
    return turns


def unclamped(count: Expr) -> Expr:
    """The end of a range from 0 may as well be negative."""
    return getattr(count, "unclamped", count)


def least(a: Expr, b: Expr) -> Expr:
    return b if is_plainly_at_most(b, a) else choose(at_most(a, b), a, b)


def atoms(term: Expr) -> list[tuple[Expr, Fraction]]:
    """The term as a sum of their multiples. The number 1 is one of them."""
    return list(_linear(term, Fraction(1), {}).values())
