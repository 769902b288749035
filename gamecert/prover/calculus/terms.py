"""The kernel's symbols as functions: what each is applied to, and which variables it depends on."""

from collections.abc import Iterable
from fractions import Fraction

from gamecert.kernel.derivatives import Function
from gamecert.kernel.language import Bound, Language
from gamecert.kernel.polynomial import Monomial, Polynomial, product, symbol, total
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import polynomial_expr, symbols_of

FUNCTIONS = ("exp", "ln", "sqrt", "inverse")


class Terms:
    """Any symbol that is not one of the four `FUNCTIONS` counts as a variable.

    So does each of `opaque`: that is how a variable is changed, as from x to exp x.
    """

    def __init__(
        self, language: Language, bound: Bound, opaque: frozenset[int] = frozenset()
    ) -> None:
        """`bound` ends with a name that is kept for taking derivatives."""
        self.language, self.bound, self.opaque = language, bound, opaque
        self._arguments: dict[int, Polynomial] = {}
        self._below: dict[int, frozenset[int]] = {}

    def kind(self, number: int) -> str:
        kind = self.language.symbols[number].kind
        return kind if kind in FUNCTIONS and number not in self.opaque else "variable"

    def argument(self, number: int) -> Polynomial:
        if number not in self._arguments:
            self._arguments[number] = self.read(self.language.symbols[number].expr[-1])
        return self._arguments[number]

    def read(self, expr: Expr) -> Polynomial:
        return self.language.term(expr, self.bound)[0]

    def write(self, polynomial: Polynomial) -> Expr:
        return polynomial_expr(self.language, polynomial)

    def apply(self, kind: str, argument: Polynomial) -> Polynomial:
        head = ("/", "1") if kind == "inverse" else (kind,)
        return self.read((*head, self.write(argument)))

    def quotient(self, top: Polynomial, bottom: Polynomial) -> Polynomial:
        return top * self.apply("inverse", bottom)

    def within(self, number: int) -> frozenset[int]:
        """The symbol, and those in its argument at any depth."""
        if number not in self._below:
            inner = () if self.kind(number) == "variable" else self.symbols(self.argument(number))
            self._below[number] = frozenset((number, *inner))
        return self._below[number]

    def symbols(self, *polynomials: Polynomial) -> list[int]:
        """Those at any depth, each after the ones that it is applied to."""
        return sorted(frozenset[int]().union(*map(self.within, symbols_of(polynomials))))

    def variables(self, *polynomials: Polynomial) -> list[int]:
        return [s for s in self.symbols(*polynomials) if self.kind(s) == "variable"]

    def varies(self, number: int) -> bool:
        return any(self.kind(s) == "variable" for s in self.within(number))

    def transcendental(self, polynomial: Polynomial) -> list[int]:
        """The exponentials and logarithms that are not constants."""
        found = self.symbols(polynomial)
        return [s for s in found if self.kind(s) in ("exp", "ln") and self.varies(s)]

    def linear(self, polynomial: Polynomial, number: int) -> tuple[Polynomial, Polynomial] | None:
        """The offset and the slope, if the symbol occurs in no other way."""
        offset: list[tuple[Monomial, Fraction]] = []
        slope: list[tuple[Monomial, Fraction]] = []
        for m, c in polynomial.terms.items():
            rest = tuple(s for s in m if s != number)
            if len(m) - len(rest) > 1 or any(number in self.within(s) for s in rest):
                return None
            (offset if rest == m else slope).append((rest, c))
        return (Polynomial(offset), Polynomial(slope)) if slope else None

    def substituted(self, polynomial: Polynomial, x: int, value: Polynomial) -> Polynomial:
        values = {x: value}

        def replaced(terms: Polynomial) -> Polynomial:
            return total(
                product(
                    [
                        Polynomial([(tuple(s for s in m if s not in values), c)]),
                        *(values[s] for s in m if s in values),
                    ]
                )
                for m, c in terms.terms.items()
            )

        for s in self.symbols(polynomial):
            if s != x and x in self.within(s):
                values[s] = self.apply(self.kind(s), replaced(self.argument(s)))
        return replaced(polynomial)

    def function(self, polynomial: Polynomial, x: int, name: str) -> Function:
        """The kernel's function of `name` that the polynomial is of x."""
        renamed = self.substituted(polynomial, x, self.language.variable(name))
        return Function(name, self.write(renamed))

    def derivative(self, polynomial: Polynomial, x: int) -> Polynomial:
        name = self.bound[-1]
        slope = self.read(self.function(polynomial, x, name).derivative)
        return self.substituted(slope, number_of(self.language.variable(name)), symbol(x))


def number_of(single: Polynomial) -> int:
    """The number of the symbol that a polynomial consists of."""
    [(number,)] = single.terms
    return number


def distinct(polynomials: Iterable[Polynomial]) -> list[Polynomial]:
    return list(dict.fromkeys(polynomials))
