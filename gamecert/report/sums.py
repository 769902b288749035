"""A step of the rule `combine`, as an identity that a reader can check."""

from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from gamecert.kernel.language import Bound, Language
from gamecert.kernel.polynomial import Polynomial
from gamecert.kernel.reading import rational
from gamecert.kernel.syntax import Expr, expression, expressions
from gamecert.prover.problem import free_variables
from gamecert.prover.readable import Readable, product, quotient
from gamecert.report.lines import Identity


class _Product(NamedTuple):
    weight: Fraction
    factors: list[Polynomial]
    squares: list[Polynomial]
    doubts: list[Polynomial]  # more factors, whose sign comes from the goal's failing


def varies(language: Language, formula: Expr, bound: Bound) -> bool:
    """Whether a formula is about more than known numbers."""
    values = (language.term(name, bound)[0] for name in set(free_variables(formula)))
    return any(
        free_variables(language.symbols[s].expr) for value in values for m in value.terms for s in m
    )


class Sum:
    def __init__(self, step: Any, language: Language, bound: Bound, doubts: Callable[[int], bool]):
        """`doubts` says whether a literal is known only because the goal is supposed to fail."""
        self._language, self._bound = language, bound
        self._readable = Readable(language, bound)
        self._products: list[_Product] = []
        self.literals = [self._truth(entry["equation"]) for entry in step["equations"]]
        self._is_exact = not any(map(doubts, self.literals))
        for entry in step["products"]:
            weight = rational(entry["weight"])
            factors, doubted = list[Polynomial](), list[Polynomial]()
            for factor in expressions(entry["factors"]):
                gap = self._gap(factor)
                self.literals.append(self._truth(factor))
                if (value := gap.value()) is not None:
                    weight *= value
                else:
                    (doubted if doubts(self.literals[-1]) else factors).append(gap)
            roots = [language.term(root, bound)[0] for root in expressions(entry["squares"])]
            weight *= prod(value**2 for root in roots if (value := root.value()) is not None)
            if weight:
                squares = [root for root in roots if root.value() is None]
                self._products.append(_Product(weight, factors, squares, doubted))

    @property
    def is_linear(self) -> bool:
        return all(len(p.factors + p.doubts) <= 1 and not p.squares for p in self._products)

    @property
    def is_notable(self) -> bool:
        """A square of a sum is an idea, and so are several products. A sign is none."""
        plain = [p for p in self._products if not p.doubts and self._is_plain(p)]
        return any(len(root.terms) > 1 for p in self._products for root in p.squares) or (
            sum(sum(len(f.terms) > 1 for f in p.factors) > 1 for p in plain) > 0
        )

    def identity(self, *, direct: bool) -> Identity:
        """The terms that an equation makes zero are left out."""
        doubted = [p for p in self._products if p.doubts]
        gaps = {gap for p in doubted for gap in p.doubts}
        if not (
            direct
            and self._is_exact
            and len(gaps) == 1
            and all(len(p.doubts) == 1 for p in doubted)
        ):
            unit = min(p.weight for p in self._products)
            return Identity(None, [self._term(p, unit) for p in self._products])
        unit = doubted[0].weight
        multipliers = [self._term(p._replace(doubts=[]), unit) for p in doubted]
        multiplier = (
            [("+", *multipliers)] if len(doubted) > 1 else multipliers * (multipliers != ["1"])
        )
        left = product([*multiplier, self._readable.expanded(-gaps.pop())])
        return Identity(
            left, [self._term(p, unit) for p in self._products if not p.doubts] or ["0"]
        )

    def _term(self, entry: _Product, unit: Fraction) -> Expr:
        written = []
        for polynomials, times in ((entry.factors + entry.doubts, 1), (entry.squares, 2)):
            for polynomial in sorted(dict.fromkeys(polynomials), key=lambda p: len(p.terms)):
                power = times * polynomials.count(polynomial)
                base = self._readable.expanded(polynomial)
                written.append(base if power == 1 else ("^", base, str(power)))
        return quotient(entry.weight / unit, written, [])[1]

    def _is_plain(self, entry: _Product) -> bool:
        symbols = {s for factor in entry.factors for m in factor.terms for s in m}
        return all(self._language.symbols[s].kind != "inverse" for s in symbols)

    def _gap(self, comparison: Expr) -> Polynomial:
        return self._language.term(("-", comparison[2], comparison[1]), self._bound)[0]

    def _truth(self, formula: Any) -> int:
        return self._language.formula(expression(formula), self._bound)[0]
