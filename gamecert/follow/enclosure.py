"""Rigorous bounds on a term with no variable, so that `math.ceil(math.log(10))` is known."""

import math
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product

from gamecert.follow.expression import constant, subterms
from gamecert.kernel.syntax import Expr

Interval = tuple[Fraction, Fraction]

_DIGITS = 50
_LARGEST = 10**300


def enclose(term: Expr) -> Interval | None:
    """None if it has a variable, or may be undefined."""
    found: dict[int, Interval] = {}

    def of(expr: Expr) -> Interval | None:
        value = constant(expr)
        return (value, value) if value is not None else found.get(getattr(expr, "serial", -1))

    for expr in subterms([term]):
        operands = [interval for operand in expr[1:] if (interval := of(operand))]
        interval = _apply(expr[0], operands) if len(operands) == len(expr) - 1 else None
        if interval is None or max(map(abs, interval)) > _LARGEST:
            return None
        found[expr.serial] = _widened(*map(_decimal, interval))
    return of(term)


def known_floor(term: Expr) -> int | None:
    floors = set(map(math.floor, enclose(term) or ()))
    return floors.pop() if len(floors) == 1 else None


def known_truth(formula: Expr) -> bool | None:
    """Of a comparison whose sides are apart."""
    if formula[0] in ("<", "<=") and (a := enclose(formula[1])) and (b := enclose(formula[2])):
        return True if a[1] < b[0] else False if b[1] < a[0] else None
    return None


def _apply(name: str, operands: list[Interval]) -> Interval | None:
    match name, operands:
        case "+", _:
            return sum((low for low, _ in operands), Fraction()), sum(
                (h for _, h in operands), Fraction()
            )
        case "-", [a, b]:
            return a[0] - b[1], a[1] - b[0]
        case "*", [a, b, *others]:
            corners = [x * y for x, y in product(a, b)]
            both = min(corners), max(corners)
            return _apply("*", [both, *others]) if others else both
        case "/", [a, b] if b[0] > 0 or b[1] < 0:
            return _apply("*", [a, (1 / b[1], 1 / b[0])])
        case "^", [a, (n, _)] if n <= 100:
            return _apply("*", [(Fraction(1), Fraction(1))] * 2 + [a] * int(n))
        case "pow", [a, b] if logarithm := _apply("ln", [a]):
            return (exponent := _apply("*", [logarithm, b])) and _apply("exp", [exponent])
        case "sqrt" | "ln" | "exp", [a] if max(map(abs, a)) < 600 if name == "exp" else a[0] > 0:
            # Decimal rounds these correctly, and they are increasing.
            function = getattr(Context(_DIGITS), name)
            return _widened(*(function(_decimal(end)) for end in _widened(*map(_decimal, a))))
    return None


def _decimal(value: Fraction) -> Decimal:
    return Context(_DIGITS).divide(value.numerator, value.denominator)


def _widened(low: Decimal, high: Decimal) -> Interval:
    """By more than the rounding of each end."""
    slack = Fraction(1, 10 ** (_DIGITS - 3))
    return Fraction(low) - abs(Fraction(low)) * slack, Fraction(high) + abs(Fraction(high)) * slack
