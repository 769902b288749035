"""Known constraints ("rows"), and the proof steps that combine them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from gamecert.kernel.language import Language
from gamecert.kernel.polynomial import Polynomial, constant, product, symbol, total
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import (
    Constraint,
    constraint_expr,
    evaluate,
    polynomial_expr,
    pseudo_divide,
)

Step: TypeAlias = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Row:
    """A constraint as the kernel knows it (`cited`), and with the definitions substituted."""

    cited: Constraint
    constraint: Constraint

    @property
    def polynomial(self) -> Polynomial:
        return self.constraint.polynomial


def row(constraint: Constraint) -> Row:
    return Row(constraint, constraint)


class Derivation(NamedTuple):
    """Steps that reach a contradiction, and the rows that they take as known."""

    steps: list[Step]
    used: frozenset[Row]


class Product(NamedTuple):
    weight: Fraction
    factors: Sequence[Row]
    squares: Sequence[Polynomial] = ()


def have(formula: Expr, proof: list[Step]) -> Step:
    return {"rule": "have", "formula": formula, "proof": proof}


def cases(formula: Expr, if_true: list[Step], if_false: list[Step]) -> Step:
    return {"rule": "cases", "formula": formula, "true": if_true, "false": if_false}


class Writer:
    """Writes steps. Equations that define a symbol are substituted without a step of their own."""

    def __init__(self, language: Language, rows: Sequence[Row] = ()) -> None:
        self.language = language
        definitions: dict[int, tuple[Row, Polynomial]] = {}
        for equation in rows:
            terms = equation.cited.polynomial.terms
            last = max(s for m in terms for s in m)
            if equation.cited.relation == "=" and [m for m in terms if last in m] == [(last,)]:
                definitions.setdefault(last, (equation, constant(1 / terms[last,])))
        # Each symbol is defined by earlier ones, so one pass in order settles them all.
        self._definitions = dict(sorted(definitions.items()))
        self._values: dict[int, Polynomial] = {}
        for defined, (equation, scale) in self._definitions.items():
            value = symbol(defined) - equation.cited.polynomial * scale
            self._values[defined] = self.reduced(value)

    def definitions(self) -> list[Row]:
        return [equation for equation, _ in self._definitions.values()]

    def substituted(self, original: Row) -> Row:
        relation, polynomial = original.cited
        return Row(original.cited, Constraint(relation, self.reduced(polynomial)))

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        """The polynomial with each defined symbol replaced by its value."""
        values = self._values
        if not any(s in values for m in polynomial.terms for s in m):
            return polynomial
        return total(
            product(
                [
                    Polynomial([(tuple(s for s in m if s not in values), c)]),
                    *(values[s] for s in m if s in values),
                ]
            )
            for m, c in polynomial.terms.items()
            if all(values[s].terms for s in m if s in values)
        )

    def _cancelling(self, polynomial: Polynomial) -> list[tuple[Polynomial, Row]]:
        """Multiples of the definitions that, added to a polynomial, give its `reduced` form."""
        added = []
        for defined, (equation, scale) in reversed(self._definitions.items()):
            if any(defined in m for m in polynomial.terms):
                monic = equation.cited.polynomial * scale
                _, quotient, polynomial = pseudo_divide(polynomial, monic, defined)
                added.append((-quotient * scale, equation))
        return added

    def complete(self, model: dict[int, Fraction]) -> dict[int, Fraction]:
        """A model of the substituted rows, with values for the defined symbols too."""
        return model | {s: evaluate(value, model) for s, value in self._values.items()}

    def combine(
        self, products: Sequence[Product], multiples: Sequence[tuple[Polynomial, Row]] = ()
    ) -> Derivation:
        """The step for a sum that vanishes once the definitions are substituted."""
        summands = [
            product([constant(weight), *(f.cited.polynomial for f in factors), *squares, *squares])
            for weight, factors, squares in products
        ] + [multiplier * equation.cited.polynomial for multiplier, equation in multiples]
        merged: dict[Row, list[Polynomial]] = {}
        for multiplier, equation in (*multiples, *self._cancelling(total(summands))):
            merged.setdefault(equation, []).append(multiplier)
        step = {
            "rule": "combine",
            "products": [
                {
                    "weight": str(weight),
                    "factors": [self.formula(factor) for factor in factors],
                    "squares": [polynomial_expr(self.language, root) for root in squares],
                }
                for weight, factors, squares in products
            ],
            "equations": [
                {
                    "multiplier": polynomial_expr(self.language, total(parts)),
                    "equation": self.formula(equation),
                }
                for equation, parts in merged.items()
            ],
        }
        return Derivation([step], frozenset(merged).union(*(p.factors for p in products)))

    def formula(self, known: Row) -> Expr:
        return constraint_expr(self.language, known.cited)
