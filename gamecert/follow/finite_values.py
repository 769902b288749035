"""Terms that take only a few values, such as a count of tests or the index of a maximum."""

import math
import operator
from collections.abc import Iterable
from fractions import Fraction

from gamecert.follow.expression import FALSE, TRUE, Node, constant, either, negate
from gamecert.kernel.syntax import Expr

_MOST_VALUES = 1024


def possible(term: Expr) -> frozenset[Fraction] | None:
    """All the values that a term can take, if they are few. Some may never be taken."""
    if isinstance(term, str):
        return None if (value := constant(term)) is None else frozenset({value})
    if not hasattr(term, "values"):
        operands = [possible(operand) for operand in _counted(term)]
        sets = [values for values in operands if values is not None]
        found = _combined(term[0], sets) if sets and len(sets) == len(operands) else None
        term.values = frozenset(found) if found else None
    return term.values  # type: ignore[no-any-return]


def _counted(term: Node) -> Iterable[Expr]:
    if term[0] == "if":
        return term[2:]
    return term[1:] if term[0] in ("+", "*", "-", "/", "^", "floor") else ()


def _combined(name: str, sets: list[frozenset[Fraction]]) -> set[Fraction] | None:
    if name == "floor":
        return {Fraction(math.floor(value)) for value in sets[0]}
    found = set(sets[0])
    for values in sets[1:]:
        if name == "if":
            found |= values
        elif len(found) * len(values) > 16 * _MOST_VALUES or (name == "/" and 0 in values):
            return None
        else:
            op = {"+": operator.add, "*": operator.mul, "-": operator.sub, "^": operator.pow}
            found = {op.get(name, operator.truediv)(a, b) for a in found for b in values}
    return found if len(found) <= _MOST_VALUES else None


def by_cases(formula: Expr) -> Expr:
    """A test of a choice among constants, such as an `argmax`, as a test of what chose it."""
    match formula:
        case ("not", operand):
            return negate(by_cases(operand))
        case ("=", ("if", *_) as chosen, str(value)) if (wanted := constant(value)) is not None:
            return _chooses(chosen, wanted, 32) or formula
    return formula


def _chooses(term: Expr, wanted: Fraction, room: int) -> Expr | None:
    if (value := constant(term)) is not None:
        return TRUE if value == wanted else FALSE
    if type(term) is not Node or term[0] != "if" or room == 0:
        return None
    both = all(type(arm) is Node for arm in term[2:])
    a, b = (_chooses(arm, wanted, room // 2 if both else room - 1) for arm in term[2:])
    return None if a is None or b is None else either(term[1], a, b)
