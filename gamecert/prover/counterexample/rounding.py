"""From a point that nearly meets a formula to an exact, short one that seems to."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Context
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from gamecert.kernel.reading import Rejected
from gamecert.kernel.syntax import Expr
from gamecert.kernel.witness import Root
from gamecert.prover.budget import Budget
from gamecert.prover.counterexample.balls import (
    Ball,
    Undefined,
    Unknown,
    Values,
    as_fraction,
    ball,
    fraction,
)
from gamecert.prover.counterexample.equations import Equation, solutions, triangular
from gamecert.prover.problem import free_variables, substitute

Coordinates: TypeAlias = dict[str, Expr | Root]
"""Each is in terms of those before it."""

Definitions: TypeAlias = Sequence[tuple[str, Expr]]

_TOLERANCES = [Fraction(1, 2), *(Fraction(1, 10**k) for k in (1, 2, 3, 4, 6, 9, 12, 15, 30))]
_TIGHT = Fraction(1, 10**7)
_USUAL = [*(Fraction(n, 2) for n in (0, -2, 1, 4)), *(Fraction(10) ** k for k in range(-6, 4))]
_MAX_TRIES = 20  # for each variable, where each try has equations to solve
_WAYS = 3  # to write a root: in closed form, in a wide interval, and in a narrow one


def exact_points(
    formula: Expr, definitions: Definitions, near: Mapping[str, Fraction], budget: Budget
) -> Iterator[Coordinates]:
    """Ways to write one such point, the most readable first. Use it under `precision`."""
    try:
        values = Values({name: ball(x) for name, x in near.items()}, definitions)
        tight = [
            (relation, function)
            for relation, function in _tight(formula, values, True)[1]
            if set(free_variables(function)) <= near.keys() and "floor" not in repr(function)
        ]
        needed = [function for relation, function in tight if relation == "="]
        systems = dict.fromkeys([tuple(needed), tuple(function for _, function in tight)])
        for functions in systems:
            rounder = _Rounder(formula, definitions, near, triangular(functions), budget)
            if (pins := rounder.shortest()) is not None:
                yield from filter(None, (rounder.completed(pins, way) for way in range(_WAYS)))
                return
    except (Undefined, Unknown, Rejected):
        return


def _tight(formula: Expr, values: Values, truth: bool) -> tuple[float, list[tuple[str, Expr]]]:
    """How far the formula is from having this truth, and the comparisons that are on the edge."""
    match formula:
        case ("not", operand):
            return _tight(operand, values, not truth)
        case ("and" | "or" as connective, *operands):
            parts = [_tight(operand, values, truth) for operand in operands]
            if (connective == "and") == truth:
                return sum(miss for miss, _ in parts), [c for _, edge in parts for c in edge]
            return min(parts, key=lambda part: (part[0], len(part[1])), default=(1, []))
    relation, left, right = formula
    try:
        a, b = fraction(values.term(left)), fraction(values.term(right))
    except Undefined:
        return 1, []
    gap = (b - a) / (1 + abs(a) + abs(b))
    if abs(gap) < _TIGHT and (relation != "<") == truth:
        return 0, [(relation, values.resolved(left if right == "0" else ("-", left, right)))]
    if relation == "=" and truth:
        return float(abs(gap)), [(relation, values.resolved(("-", left, right)))]
    return (0 if values.holds(formula) == truth else max(float(abs(gap)), 1e-9)), []


class _Rounder:
    """Pins each free variable to a short number, and solves the equations for the others."""

    def __init__(
        self,
        formula: Expr,
        definitions: Definitions,
        near: Mapping[str, Fraction],
        equations: list[Equation],
        budget: Budget,
    ) -> None:
        self._formula, self._definitions, self._near = formula, definitions, near
        self._equations, self._budget = equations, budget
        solved = {equation.name for equation in equations}
        self._options = {name: _decimals(x) for name, x in near.items() if name not in solved}

    def shortest(self) -> Coordinates | None:
        pins = next((pins for pins in self._roundings() if self.completed(pins) is not None), None)
        if pins is None:
            return self._recognised()
        tries = _MAX_TRIES if self._equations else None
        for name, options in [*self._options.items()] * 2:  # One change may allow another.
            for option in sorted({*_USUAL, *options}, key=_length)[:tries]:
                if _length(option) >= _length(Fraction(str(pins[name]))):
                    break
                if self.completed(pins | {name: str(option)}) is not None:
                    pins[name] = str(option)
        return pins

    def _roundings(self) -> Iterator[Coordinates]:
        seen = []
        for tolerance in _TOLERANCES:
            for least in (1, 0):  # To so many places, and then to so many digits.
                pins: Coordinates = {}
                for name, options in self._options.items():
                    x = self._near[name]
                    radius = tolerance * max(abs(x), least)
                    pins[name] = str(next(o for o in options if abs(o - x) <= radius))
                if pins not in seen:
                    seen.append(pins)
                    yield pins

    def _recognised(self) -> Coordinates | None:
        """A sharp inequality fails only at its case of equality, such as 1/e or √3."""
        pins: Coordinates = {}
        for name, x in self._near.items():
            if (term := _closed_form(x)) is None:
                return None
            pins[name] = term
        self._equations = []
        return pins if self.completed(pins) is not None else None

    def completed(self, pins: Coordinates, way: int = 0) -> Coordinates | None:
        """The whole point, if the formula seems to hold there."""
        self._budget.spend(1 + 5 * len(self._equations))
        point = dict(pins)
        with suppress(Undefined):
            balls: dict[str, Ball] = {name: Values({}).term(term) for name, term in pins.items()}
            for name, function in self._equations:
                numbers = {name: x for name, x in point.items() if isinstance(x, str)}
                found = solutions(name, substitute(function, numbers), self._near[name], balls)
                if not (ways := list(islice(found, way + 1))):
                    return None
                point[name], balls[name] = ways[0] if isinstance(ways[0][0], str) else ways[-1]
                if (short := as_fraction(balls[name])) is not None:
                    point[name], balls[name] = str(short), ball(short)
            if Values(balls, self._definitions).holds(self._formula):
                return point
        return None


def _length(number: Fraction) -> tuple[int, Fraction, Fraction]:
    return len(str(abs(number))), abs(number), -number


def _decimals(x: Fraction) -> list[Fraction]:
    """Numbers near x, and x itself, the shortest first."""
    contexts = [Context(prec=k) for k in range(1, 18)]
    digits = [context.divide(x.numerator, x.denominator) for context in contexts]
    # A strict inequality may rule out the nearest, and allow the next.
    digits += [
        step(d)
        for c, d in zip(contexts, digits, strict=True)
        if d
        for step in (c.next_plus, c.next_minus)
    ]
    simple = (x.limit_denominator(bound) for bound in (1, 2, 4, 12, 100, 10**4))
    return sorted({x, *map(Fraction, digits), *simple}, key=_length)


def _closed_form(x: Fraction) -> Expr | None:
    """A short fraction that is close to x; or the root, the exp or the ln of one."""
    size, sign = ball(abs(x)), "-1" if x < 0 else "1"
    inner = {"+": size, "sqrt": size * size}
    if 0 < abs(x) < 100:
        inner |= {"exp": size.log(), "ln": size.exp()}
    for bound in (4, 30, 300):
        for function, value in inner.items():
            short = fraction(value).limit_denominator(bound)
            if abs(fraction(value) - short) < 10 * _TIGHT:
                if function == "+":
                    return str(short * int(sign))
                return (function, str(short)) if x > 0 else ("*", sign, (function, str(short)))
    return None
