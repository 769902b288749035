"""Solves the equations that a point must meet, one variable after another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from math import ceil, floor
from typing import NamedTuple

import flint

from gamecert.kernel.language import Language
from gamecert.kernel.polynomial import Polynomial, constant, symbol, total
from gamecert.kernel.syntax import Expr
from gamecert.kernel.witness import Root
from gamecert.prover.algebra import coefficients, polynomial_expr, symbols_of
from gamecert.prover.counterexample.balls import Ball, Undefined, Values, ball, bisected, fraction
from gamecert.prover.problem import free_variables, substitute
from gamecert.prover.readable import Readable

_INVERSES: dict[str, Callable[[Expr], Expr]] = {
    "exp": lambda value: ("ln", value),
    "ln": lambda value: ("exp", value),
    "sqrt": lambda value: ("^", value, "2"),
    "inverse": lambda value: ("/", "1", value),
}


class Equation(NamedTuple):
    """The variable is to make the function zero."""

    name: str
    function: Expr


def triangular(functions: Sequence[Expr]) -> list[Equation]:
    """Equations with the same common root, in which no solved variable occurs before its turn."""
    left, solved = [f for f in functions if free_variables(f)], list[Equation]()
    while left:
        options = [
            (sum(name in free_variables(other) for other in left) > 1, name, function)
            for function in left
            for name in reversed(dict.fromkeys(free_variables(function)))
        ]
        # A linear equation keeps the point rational, and can be put into the others.
        shared, name, function = min(options, key=lambda o: (_linear(*o[1:]) is None, o[0]))
        left.remove(function)
        if shared:
            for position, other in enumerate(left):
                if _linear(name, function) is None and name in free_variables(other):
                    function, left[position] = _eliminated(name, function, other)
            if (value := _linear(name, function)) is not None:
                left = [simplified(substitute(other, {name: value})) for other in left]
        left = [f for f in left if free_variables(f) and name not in free_variables(f)]
        solved.append(Equation(name, function))
    return solved[::-1]


def simplified(term: Expr) -> Expr:
    language = Language(list(dict.fromkeys(free_variables(term))))
    return Readable(language).expanded(language.term(term)[0])


def _expanded(name: str, *terms: Expr) -> tuple[Language, list[Polynomial], list[int]]:
    """Terms as polynomials, and their symbols that depend on the variable, which is symbol 0."""
    language = Language(list(dict.fromkeys([name, *free_variables(("+", *terms))])))
    polynomials = [language.term(term)[0] for term in terms]
    symbols = symbols_of(polynomials)
    varying = [s for s in symbols if name in free_variables(language.symbols[s].expr)]
    return language, polynomials, varying


@lru_cache(4096)
def _linear(name: str, function: Expr) -> Expr | None:
    """The solution, if the function is linear in the variable."""
    language, [polynomial], varying = _expanded(name, function)
    powers = coefficients(polynomial, 0)
    if varying != [0] or len(powers) != 2:
        return None
    top, bottom = (polynomial_expr(language, p) for p in (-powers[0], powers[1]))
    return Readable(language).term(("/", top, bottom))


def _eliminated(name: str, first: Expr, second: Expr) -> tuple[Expr, Expr]:
    """By Euclid's algorithm: a function of the least degree in the variable, and the first one."""
    language, (a, b), varying = _expanded(name, first, second)
    while varying == [0] and min(len(coefficients(p, 0)) for p in (a, b)) > 2:
        (low, b), (high, a) = sorted(
            ((coefficients(p, 0), p) for p in (a, b)), key=lambda pair: len(pair[0])
        )
        a = a * low[-1] - b * high[-1] * symbol(0) ** (len(high) - len(low))
    least = min((a, b), key=lambda p: len(coefficients(p, 0)))
    if varying != [0] or not least.terms:
        return first, second
    if len(coefficients(least, 0)) == 1:
        return first, polynomial_expr(language, least)
    return polynomial_expr(language, least), first


def solutions(
    name: str, function: Expr, near: Fraction, point: Mapping[str, Ball]
) -> Iterator[tuple[Expr | Root, Ball]]:
    """Ways to write the root that is nearest to a number, the most readable first."""
    if not _expanded(name, function)[2]:  # The variable cancels.
        return
    function = _factor(name, _numerator(name, function), near)
    found = []
    for term in _closed_forms(name, function):
        with suppress(Undefined):
            value = Values(point).term(term)
            if Values({**point, name: value}).holds(("=", function, "0")):
                found.append((simplified(term), value))
    if found:
        yield min(found, key=lambda option: abs(fraction(option[1]) - near))
    yield from _bracketed(name, function, near, point)


def _numerator(name: str, function: Expr) -> Expr:
    """The function times each divisor that has the variable in it."""
    language, [polynomial], varying = _expanded(name, function)
    for inverse in (s for s in varying if language.symbols[s].kind == "inverse"):
        divisor = language.term(language.symbols[inverse].expr[2])[0]
        powers = reversed(coefficients(polynomial, inverse))
        polynomial = total(c * divisor**k for k, c in enumerate(powers))
    changed = polynomial != language.term(function)[0]
    return Readable(language).expanded(polynomial) if changed else function


def _factor(name: str, function: Expr, near: Fraction) -> Expr:
    """Of a polynomial in this variable alone, the irreducible factor with the nearest root."""
    language, [polynomial], varying = _expanded(name, function)
    if varying != [0] or symbols_of([polynomial]) != [0]:
        return function
    numbers = (power.value() or Fraction(0) for power in coefficients(polynomial, 0))
    factors = flint.fmpq_poly([flint.fmpq(*c.as_integer_ratio()) for c in numbers]).factor()[1]
    nearest = min(
        (factor for factor, _ in factors),
        key=lambda f: min(abs(root - ball(near)).mid() for root, _ in f.complex_roots()),
    )
    powers = reversed(list(enumerate(nearest.numer().coeffs())))
    return Readable(language).expanded(total(constant(int(c)) * symbol(0) ** k for k, c in powers))


def _closed_forms(name: str, function: Expr) -> Iterator[Expr]:
    """Candidates for a root, if the variable is in one symbol, and that has degree 1 or 2."""
    language, [polynomial], varying = _expanded(name, function)
    if len(varying) != 1:
        return
    powers = [polynomial_expr(language, c) for c in coefficients(polynomial, varying[0])]
    values: list[Expr] = []
    match powers:
        case [c, b]:
            values = [("/", ("*", "-1", c), b)]
        case [c, b, a]:
            vertex = "/", b, ("*", "-2", a)
            spread = "sqrt", simplified(("-", ("^", vertex, "2"), ("/", c, a)))
            values = [(sign, vertex, spread) for sign in "+-"]
    kind, expr, _ = language.symbols[varying[0]]
    for value in map(simplified, values):
        if kind == "variable":
            yield value
        elif kind in _INVERSES:
            yield from _closed_forms(name, ("-", expr[-1], _INVERSES[kind](value)))


def _bracketed(
    name: str, function: Expr, near: Fraction, point: Mapping[str, Ball]
) -> Iterator[tuple[Root, Ball]]:
    """A root between two decimals: a wide interval reads better, and a narrow one proves more."""

    @cache
    def sign(x: Fraction) -> int:
        with suppress(Undefined):
            value = Values({**point, name: ball(x)}).term(function)
            return int(value > 0) - int(value < 0)
        return 0

    scale = abs(near) or Fraction(1)
    for radius in (scale * Fraction(4) ** k for k in range(-20, 2)):
        ends = [(near - radius, near + radius), (near - radius, near), (near, near + radius)]
        if changes := [(a, b) for a, b in ends if sign(a) * sign(b) < 0]:
            break
    else:
        return
    low, high = changes[0]
    if sign(low) > 0:
        function = simplified(("*", "-1", function))
    value = bisected(function, name, ball(low), ball(high), point)
    middle, unit = fraction(value), Fraction(1)
    while unit > abs(middle) > 10**-30:
        unit /= 10
    for step in (unit / 10**3, unit / 10**12):
        low, high = (ceil(middle / step) - 1) * step, (floor(middle / step) + 1) * step
        if sign(low) < 0 < sign(high):
            yield Root(name, function, str(low), str(high)), value
