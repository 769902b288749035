"""The kernel's polynomials as a person would write them: with minus signs, quotients and factors.

The result has the same value wherever the original is defined.
"""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gamecert.kernel.language import Bound, Language
from gamecert.kernel.polynomial import Monomial, Polynomial
from gamecert.kernel.syntax import Expr, show

_MAX_TERMS = 60  # Factoring more is slow, and the result is no easier to read.


class Readable:
    def __init__(self, language: Language, bound: Bound = ()) -> None:
        self._language, self._bound = language, bound

    def term(self, expr: Expr) -> Expr:
        """The shortest of the ways to write a term."""
        if isinstance(expr, str):
            return expr
        return _shortest(expr, self.polynomial(self._value(expr)))

    def factored(self, expr: Expr) -> Expr:
        """As one quotient of products, which shows its sign, unless that is much longer."""
        short, polynomial = self.term(expr), self._value(expr)
        whole = _sum([self._factored(polynomial)]) if len(polynomial.terms) <= _MAX_TERMS else short
        return whole if len(show(whole)) < 1.5 * len(show(short)) else short

    def polynomial(self, polynomial: Polynomial) -> Expr:
        if len(polynomial.terms) > _MAX_TERMS or polynomial.value() is not None:
            return self.expanded(polynomial)
        # Each product of logarithms and the like gets a factored coefficient.
        groups: dict[Monomial, list[tuple[Monomial, Fraction]]] = defaultdict(list)
        for monomial, value in polynomial.terms.items():
            plain = [s for s in monomial if self._kind(s) in ("variable", "inverse")]
            groups[tuple(s for s in monomial if s not in plain)].append((tuple(plain), value))
        grouped = [
            self._factored(Polynomial((tuple(sorted(m + other)), c) for m, c in terms))
            for other, terms in groups.items()
        ]
        return _shortest(
            self.expanded(polynomial), _sum([self._factored(polynomial)]), _sum(grouped)
        )

    def expanded(self, polynomial: Polynomial) -> Expr:
        summands = []
        for monomial, value in polynomial.terms.items():
            above, below = list[Expr](), list[Expr]()
            for number in dict.fromkeys(monomial):
                inverse = self._kind(number) == "inverse"
                base = self.term(self._argument(number)) if inverse else self._symbol(number)
                (below if inverse else above).append(_power(base, monomial.count(number)))
            summands.append(quotient(value, above, below))
        return _sum(summands)

    def _factored(self, polynomial: Polynomial) -> tuple[Fraction, Expr]:
        import flint

        count = len(self._language.symbols)
        ring = flint.fmpq_mpoly_ctx.get(("s", count), "deglex")
        top, bottom = self._ratio(polynomial, ring.gens(), ring.constant)
        if top == 0:
            return Fraction(0), "0"
        weight, sides = Fraction(1), []
        for side, sign in ((top, 1), (bottom, -1)):
            content, factors = side.factor()
            weight *= Fraction(str(content)) ** sign
            sides.append([(_polynomial(factor), times) for factor, times in factors])
        written: list[list[Expr]] = [[], []]
        for side, factors in zip(written, sides, strict=True):
            for own, times in sorted(factors, key=lambda pair: self._rank(pair[0])):
                if len(own.terms) > 1 and self._turned(own, weight < 0 and times % 2 == 1):
                    own, weight = -own, weight * (-1) ** times
                side.append(_power(self.expanded(own), times))
        return quotient(weight, *written)

    def _turned(self, factor: Polynomial, otherwise: bool) -> bool:
        """Whether to write 1 − p for p − 1: if that is the one known to be positive."""
        language, known = self._language, self._language.logic.known
        if language.nonnegative(factor) in known or language.positive(factor) in known:
            return False
        return otherwise or any(
            sign(-factor) in known for sign in (language.positive, language.nonnegative)
        )

    def _rank(self, factor: Polynomial) -> tuple[bool, int]:
        """Logarithms and the like come last."""
        kinds = {self._kind(s) for monomial in factor.terms for s in monomial}
        return kinds != {"variable"}, len(factor.terms)

    def _ratio(
        self, polynomial: Polynomial, symbols: Any, number: Callable[[int], Any]
    ) -> tuple[Any, Any]:
        """A numerator and a denominator in lowest terms."""
        top, bottom = number(0), number(1)
        for monomial, value in polynomial.terms.items():
            a, b = number(value.numerator), number(value.denominator)
            for s in monomial:
                d, c = number(1), symbols[s]
                if self._kind(s) == "inverse":
                    divisor = self._ratio(self._value(self._argument(s)), symbols, number)
                    d, c = divisor if divisor[0] != 0 else (d, c)
                a, b = a * c, b * d
            top, bottom = top * b + a * bottom, bottom * b
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        return top, bottom

    def _symbol(self, number: int) -> Expr:
        kind, expr, _ = self._language.symbols[number]
        return (kind, self.term(expr[1])) if kind in ("ln", "exp", "sqrt") else expr

    def _kind(self, number: int) -> str:
        return self._language.symbols[number].kind

    def _argument(self, number: int) -> Expr:
        return self._language.symbols[number].expr[-1]

    def _value(self, expr: Expr) -> Polynomial:
        return self._language.term(expr, self._bound)[0]


def _polynomial(factor: Any) -> Polynomial:
    return Polynomial(
        (tuple(s for s, k in enumerate(powers) for _ in range(k)), Fraction(str(c)))
        for powers, c in factor.terms()
    )


def _shortest(*options: Expr) -> Expr:
    return min(options, key=lambda option: len(show(option).replace(" ", "")))


def _power(base: Expr, times: int) -> Expr:
    return base if times == 1 else ("^", base, str(times))


def quotient(weight: Fraction, above: list[Expr], below: list[Expr]) -> tuple[Fraction, Expr]:
    """The weight, for its sign, and the term without that sign."""
    top, bottom = abs(weight).as_integer_ratio()
    if not above and not below:
        return weight, str(abs(weight))
    numerator = product([str(top)] * (top != 1) + above)
    denominator = product([str(bottom)] * (bottom != 1) + below)
    return weight, numerator if denominator == "1" else ("/", numerator, denominator)


def product(factors: list[Expr]) -> Expr:
    flat = [f for factor in factors for f in (factor[1:] if factor[0] == "*" else [factor])]
    return ("*", *flat) if len(flat) > 1 else flat[0] if flat else "1"


def _sum(summands: list[tuple[Fraction, Expr]]) -> Expr:
    """It starts with a positive term, if there is one."""
    terms = [summand for summand in summands if summand[0]]
    if not terms:
        return "0"
    weight, total = terms.pop(next((k for k, (w, _) in enumerate(terms) if w > 0), 0))
    if weight < 0:
        number = isinstance(total, str) and not total.isidentifier()
        total = f"-{total}" if number else ("*", "-1", total)
    for weight, term in terms:
        rest = term[1:] if term[0] == "+" else [term]
        if weight < 0:
            total = "-", total, term
        else:
            total = ("+", *(total[1:] if total[0] == "+" else [total]), *rest)
    return total
