"""Normal forms of applications and folds.

Arguments are compared as polynomials. A sum is split into sums of monomials in its index. A range
or a recursion of a known length is written out.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from gamecert.kernel.binders import BINDERS, FALSITY, FOLDS, QUANTIFIERS, TRUTH, body_at, substitute
from gamecert.kernel.language import Bound, Language
from gamecert.kernel.logic import TRUE
from gamecert.kernel.polynomial import ONE, ZERO, Monomial, Polynomial, total
from gamecert.kernel.schemas import unfold
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import monomial, polynomial_expr
from gamecert.prover.problem import free_variables

LONGEST = 32
"""The longest range or recursion that is written out."""

_INDEX = "_index"
_FORMULAS = ("and", "or", "not", *COMPARISONS, *QUANTIFIERS)


class Rewrite(NamedTuple):
    """Why an expression is not a symbol of its own, and what stands for it."""

    reason: str  # same, empty, last, recursion or linear
    result: Expr


class Normal(Language):
    def __init__(self, equations: Mapping[str, tuple[Expr, Expr]], longest: int = LONGEST) -> None:
        """Each recursive function has its equation for 0, and that for a step."""
        super().__init__([])
        self.equations, self._longest = equations, longest
        self.rewrites: dict[Expr, Rewrite] = {}
        self._free: dict[int, frozenset[str]] = {}

    def value(self, term: Expr) -> Polynomial:
        return self.term(term)[0]

    def literal(self, formula: Expr) -> int:
        return self.formula(formula)[0]

    def expr(self, polynomial: Polynomial) -> Expr:
        return polynomial_expr(self, polynomial)

    def simplified(self, term: Expr) -> Expr:
        return self.expr(self.value(term))

    def free(self, symbol: int) -> frozenset[str]:
        if symbol not in self._free:
            self._free[symbol] = frozenset(free_variables(self.symbols[symbol].expr))
        return self._free[symbol]

    def is_closed(self, symbol: int) -> bool:
        return not any(name.startswith(_INDEX) for name in self.free(symbol))

    def end_of(self, expr: Expr) -> Expr | None:
        """The end of a fold's range, or a recursion's counter."""
        if expr[0] in FOLDS:
            return expr[3]
        return expr[2] if expr[0] == "apply" and expr[1] in self.equations else None

    def opened(self, binder: Expr) -> tuple[str, Expr]:
        """A name for the bound variable that depends on no more than it must, and the body."""
        free = free_variables(binder)
        name = next(name for k in count() if (name := f"{_INDEX}{k}") not in free)
        return name, body_at(binder, name)

    def split(self, polynomial: Polynomial, name: str) -> dict[Monomial, Polynomial]:
        """The coefficient of each monomial in the symbols that depend on a name."""
        parts: dict[Monomial, Polynomial] = {}
        for symbols, number in polynomial.terms.items():
            varying = tuple(s for s in symbols if name in self.free(s))
            fixed = Polynomial([(tuple(s for s in symbols if s not in varying), number)])
            parts[varying] = parts.get(varying, ZERO) + fixed
        return parts

    def skeleton(self, expr: Expr, holes: list[Polynomial]) -> Expr:
        """A fold's body less its terms that mention no bound variable, which go into `holes`."""
        names = free_variables(expr)
        if expr[0] not in _FORMULAS and not any(map(is_bound, names)):
            holes.append(self.value(expr))
            return None
        if isinstance(expr, str):
            return expr
        head = 2 if expr[0] == "apply" or expr[0] in BINDERS else 1
        return (*expr[:head], *(self.skeleton(operand, holes) for operand in expr[head:]))

    def unrolled(self, application: Expr, before: Expr | None) -> list[Expr]:
        """A recursion's equation and its instances, down to that for the step from `before`."""
        _, name, _, *arguments = application
        formulas = [self.equations[name][before is not None]]
        for term in arguments if before is None else [before, *arguments]:
            formulas.append(body_at(formulas[-1], term))
        return formulas

    def _formula(self, expr: Expr, bound: Bound) -> tuple[int, int]:
        if expr[0] not in QUANTIFIERS:
            return super()._formula(expr, bound)[0], TRUE
        length = self._length(expr) if len(expr) == 5 else None
        if length is None:
            return self._quantified(expr), TRUE
        result = TRUTH if expr[0] == "all" else FALSITY
        if length:
            last = self.simplified(("-", expr[3], "1"))
            result = (result[0], (*expr[:3], last, expr[4]), body_at(expr, last))
        self.rewrites[expr] = Rewrite("last" if length else "empty", result)
        return self.literal(result), TRUE

    def _quantified(self, expr: Expr) -> int:
        sign = 1 if expr[0] in ("all", "forall") else -1
        key = (
            _context(expr),
            *map(self.value, expr[2:-1]),
            sign * self.literal(self.opened(expr)[1]),
        )
        truth = self._symbol("truth", key, expr)[0]
        [(symbol,)] = truth.terms
        first = self.symbols[symbol].expr
        if first != expr and substitute(first, {}) != substitute(expr, {}):
            self.rewrites[expr] = Rewrite("same", first if first[0] == expr[0] else ("not", first))
        return self.positive(truth) * (1 if first[0] == expr[0] else -1)

    def _term(self, expr: Expr, bound: Bound) -> tuple[Polynomial, int]:
        if isinstance(expr, str) and expr.isidentifier():
            return self.variable(expr), TRUE
        if expr[0] != "apply" and expr[0] not in FOLDS:
            return super()._term(expr, bound)[0], TRUE
        found = self._application(expr) if expr[0] == "apply" else self._fold(expr)
        if isinstance(found, Rewrite):
            self.rewrites[expr] = found
            return self.value(found.result), TRUE
        [(symbol,)] = found.terms
        first = self.symbols[symbol].expr
        if first != expr and substitute(first, {}) != substitute(expr, {}):
            self.rewrites[expr] = Rewrite("same", first)
        return found, TRUE

    def _application(self, expr: Expr) -> Polynomial | Rewrite:
        arguments = tuple(map(self.value, expr[2:]))
        steps = _whole(arguments[0].value()) if expr[1] in self.equations else None
        if steps is None or not 0 <= steps <= self._longest:
            return self._symbol("apply", (expr[1], arguments), expr)[0]
        equation = self.unrolled(expr, str(steps - 1) if steps else None)[-1]
        return Rewrite("recursion", (equation[-1] if steps else equation)[2])

    def _fold(self, expr: Expr) -> Polynomial | Rewrite:
        operator, _, low, high, _ = expr
        length = self._length(expr)
        if length:
            return Rewrite("last", step_of(unfold(expr, self.simplified(("-", high, "1"))))[2])
        if length == 0 and operator in ("sum", "product"):
            return Rewrite("empty", "0" if operator == "sum" else "1")
        index, body = self.opened(expr)
        value = self.value(self._with_indicators(body) if operator == "sum" else body)
        parts = self.split(value, index) if operator == "sum" else {(): ONE}
        if list(parts.values()) == [ONE] and value == self.value(body):
            return self._symbol(
                operator, (_context(expr), self.value(low), self.value(high), value), expr
            )[0]
        (symbols, factor), *others = parts.items() or [((), ZERO)]
        rest = total(monomial(m) * c for m, c in others) if others else monomial(symbols)
        f, g = (("sum", index, low, high, self.expr(p)) for p in (monomial(symbols), rest))
        result = ("+", ("*", self.expr(factor), f), ("*", "1" if others else "0", g))
        return Rewrite("linear", substitute(result, {}))

    def _with_indicators(self, term: Expr) -> Expr:
        """A term that is there only on a condition, as a product, so that its factors can leave."""
        if term[0] == "if" and self.value(term[3]) == ZERO and self.value(term[2]) != ONE:
            return "*", ("if", term[1], "1", "0"), self._with_indicators(term[2])
        if term[0] == "if" and self.value(term[2]) == ZERO != self.value(term[3]):
            return "*", ("if", ("not", term[1]), "1", "0"), self._with_indicators(term[3])
        if not isinstance(term, str) and term[0] in ("+", "-", "*"):
            return (term[0], *map(self._with_indicators, term[1:]))
        return term

    def _length(self, binder: Expr) -> int | None:
        """That of a range which can be written out."""
        width = self.value(("-", binder[3], binder[2])).value()
        if width is not None and width <= 0:
            return 0
        known = _whole(self.value(binder[2]).value()) is not None
        return _whole(width) if known and width is not None and width <= self._longest else None


def _context(binder: Expr) -> frozenset[str]:
    """The search's own placeholders in it. It may stand only for another that has the same."""
    return frozenset(name for name in free_variables(binder) if name[0] == "_")


def step_of(unfolded: Expr) -> Expr:
    """What an `unfold` says of a range that is not empty."""
    return unfolded[2][-1][2][-1]


def _whole(number: Fraction | None) -> int | None:
    return number.numerator if number is not None and number.denominator == 1 else None


def is_closed(expr: Expr) -> bool:
    """Whether it is free of the indices of the folds around it."""
    return not any(name.startswith(_INDEX) for name in free_variables(expr))


def is_bound(name: str) -> bool:
    """Whether it is such an index, or a name that the kernel gives to bound variables."""
    return name.startswith(_INDEX) or (name[0] == "_" and name[1:].isdigit())
