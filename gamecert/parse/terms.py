"""What the readers share: the functions that they know, and the problem that they end in."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from gamecert.follow import functions
from gamecert.follow.expression import BOUND_PREFIX, abbreviate, negate
from gamecert.follow.functions import exact, exp, floor, if_else, ln, sqrt
from gamecert.follow.term import Formula, Real
from gamecert.prover.hints import Hint
from gamecert.prover.problem import Problem

_MAX_BITS = 4000


def known(term: Real) -> Fraction | None:
    """The number that a term is written as, if it is one."""
    expr = term.expr
    return Fraction(expr) if isinstance(expr, str) and not expr.isidentifier() else None


def calculated(operation: Callable[[Any, Any], Any], a: Real, b: Real) -> Real:
    """Arithmetic on two short numbers is done at once, so that 1/2 and -1 are numbers."""
    x, y = known(a), known(b)
    if x is not None and y and _bits(x) + _bits(y) < _MAX_BITS:
        return exact(operation(x, y))
    result: Real = operation(a, b)
    return result


def negative(term: Real) -> Real:
    return -term if (number := known(term)) is None else exact(-number)


def negation(formula: Formula) -> Formula:
    return Formula(negate(formula.expr))


def power(base: Real, exponent: Real) -> Real:
    """As in Python, only a whole exponent allows a negative base."""
    if base.expr == ("exp", "1"):
        return exp(exponent)
    x, n = known(base), known(exponent)
    if n is not None and n.denominator == 1 and x and _bits(x) * abs(n) < 1000:
        return exact(x**n.numerator)
    return base if n == 1 else 1 / base if n == -1 else base ** (exponent if n is None else n)


def _bits(number: Fraction) -> int:
    return number.numerator.bit_length() + number.denominator.bit_length()


FUNCTIONS: dict[str, Callable[..., Real]] = {
    "abs": lambda x: abs(x),
    "min": lambda x, *others: reduce(lambda a, b: if_else(b < a, b, a), others, x),
    "max": lambda x, *others: reduce(lambda a, b: if_else(a < b, b, a), others, x),
    "sqrt": sqrt,
    "pow": power,
    "exp": exp,
    "expm1": lambda x: exp(x) - 1,
    "ln": ln,
    "log": lambda x, base=None: ln(x) if base is None else ln(x) / ln(base),
    "log2": lambda x: ln(x) / ln(2),
    "log10": lambda x: ln(x) / ln(10),
    "log1p": lambda x: ln(1 + x),
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "tanh": lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1),
    "floor": floor,
    "ceil": lambda x: -floor(-x),
}


class Variables(dict[str, Real]):
    """One variable for each name."""

    bound = 0  # how many integrals are being read

    def __missing__(self, name: str) -> Real:
        return self.setdefault(name, functions.real(name))


def integral(name: str, read: Callable[[], Real], variables: Variables, *ends: Real) -> Real:
    """The integral of what `read` gives while the name stands for the variable of integration."""
    outside = variables.pop(name, None)
    variables.bound += 1
    variables[name] = own = Real(f"{BOUND_PREFIX}{variables.bound}")
    body = read()
    del variables[name]
    variables.bound -= 1
    if outside is not None:
        variables[name] = outside
    lower, upper = ends or (exact(0), exact(1))
    return Real(("integral", own.expr, lower.expr, upper.expr, body.expr))


def problem_of(given: Sequence[Formula], goal: Formula, hints: Sequence[Hint] = ()) -> Problem:
    (*hypotheses, then), named = abbreviate([formula.expr for formula in (*given, goal)])
    return Problem(tuple(hypotheses), then, tuple(hints), definitions=tuple(named))
