"""What the readers share: the functions that they know, and the problem that they end in."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import Any
from unicodedata import decomposition, normalize

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from gamecert.follow import functions
from gamecert.follow.expression import (
    BOUND_PREFIX,
    Bound,
    FunctionName,
    abbreviate,
    functions_in,
    has_binder,
    negate,
    subterms,
)
from gamecert.follow.functions import exact, exp, floor, if_else, ln, sqrt
from gamecert.follow.library.unbounded import applied
from gamecert.follow.term import Formula, Real
from gamecert.kernel.syntax import Expr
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

    def __init__(self) -> None:
        self.whole: dict[str, None] = {}  # the names that must be integers
        self.natural: set[str] = set()  # those of them that a hypothesis makes at least 0
        self.sequences: dict[str, FunctionName] = {}
        self.integrals = 0  # how many are being read
        self._spellings: dict[str, str] = {}

    def __missing__(self, name: str) -> Real:
        return self.setdefault(name, functions.real(name))

    def named(self, spelling: str) -> str:
        """Python reads ϵ as ε and eˣ as ex, which must not make one variable of two."""
        if any(decomposition(letter).startswith("<super>") for letter in spelling):
            raise InputError(f"{excerpt(spelling)} has a superscript; write a power as x**n")
        name, spelling = normalize("NFKC", spelling), normalize("NFC", spelling)
        if (other := self._spellings.setdefault(name, spelling)) != spelling:
            both = f"{excerpt(other)} and {excerpt(spelling)}"
            raise InputError(f"{both} are one name in Python; spell them alike, or rename one")
        return name

    @contextmanager
    def binding(self, name: str, value: Real) -> Iterator[None]:
        outside = self.get(name)
        self[name] = value
        yield
        del self[name]
        if outside is not None:
            self[name] = outside

    def is_natural(self, expr: Expr) -> bool:
        """Whether a term is plainly a whole number that is at least 0."""
        if isinstance(expr, Bound):
            return expr.low is not None and self.is_natural(expr.low)
        if isinstance(expr, str):
            return expr.isdigit() or expr in self.natural
        return expr[0] in ("+", "*") and all(map(self.is_natural, expr[1:]))

    def member(self, name: str, indices: Sequence[Real]) -> Real:
        if name in self:  # A bound name is a number too, and is gone by the end.
            raise InputError(f"{excerpt(name)} is used as a number and as a sequence")
        if name not in self.sequences:
            self.sequences[name] = FunctionName(functions.real(name).expr)
        return applied(self.sequences[name], indices)


def integral(name: str, read: Callable[[], Real], variables: Variables, *ends: Real) -> Real:
    """The integral of what `read` gives while the name stands for the variable of integration."""
    variables.integrals += 1
    with variables.binding(name, own := Real(f"{BOUND_PREFIX}{variables.integrals}")):
        body = read()
    variables.integrals -= 1
    lower, upper = ends or (exact(0), exact(1))
    return Real(("integral", own.expr, lower.expr, upper.expr, body.expr))


def problem_of(given: Sequence[Formula], goal: Formula, hints: Sequence[Hint] = ()) -> Problem:
    roots = [formula.expr for formula in (*given, goal)]
    nodes = subterms(roots)
    sequences = tuple((str(name), name.arity or 1) for name in functions_in(nodes))
    if (sequences or any(map(has_binder, nodes))) and any(n[0] == "integral" for n in nodes):
        raise InputError("an integral cannot stand beside a sequence, a range or a quantifier")
    (*hypotheses, then), named = abbreviate(roots)
    return Problem(
        tuple(hypotheses), then, tuple(hints), definitions=tuple(named), functions=sequences
    )
