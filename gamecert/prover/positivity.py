"""Turns "these polynomial constraints have no solution" into steps that the kernel accepts.

Cheap sums are tried first. Then variables are eliminated, which clears denominators and removes
each logarithm between its bounds. What is left gets products of higher degree, subdivision if it
has one variable, and sums of squares.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from gamecert.kernel.polynomial import Polynomial, constant, symbol
from gamecert.prover import cone
from gamecert.prover.algebra import Constraint, coefficients, degree, pseudo_divide, symbols_of
from gamecert.prover.budget import Budget
from gamecert.prover.columns import Column, singles
from gamecert.prover.factors import rational_roots, repeated_factors
from gamecert.prover.rows import Derivation, Product, Row, Writer, row
from gamecert.prover.smt import Answer, Smt
from gamecert.prover.sos.refuter import Squares

_FEW_COLUMNS, _MANY_COLUMNS = 400, 6000
_MAX_HALVINGS = 30
_FEW_VARIABLES = 6
_GLANCE, _LOOK = 0.03, 0.25  # shares of the limits on z3

_Derived = dict[Row, Callable[[], Derivation | None]]


class Refuter:
    def __init__(
        self, smt: Smt, budget: Budget, writer: Writer, roots: Sequence[Polynomial] = ()
    ) -> None:
        self._smt, self._budget, self._writer = smt, budget, writer
        self._roots = [writer.reduced(root) for root in roots]
        self._searched = False

    def farkas(self, rows: Sequence[Row]) -> Derivation | None:
        return self._sum(rows, singles([r.constraint for r in rows]))

    def ahead_of_z3(self, rows: Sequence[Row]) -> Derivation | None:
        """A sum of squares, for a problem that z3 cannot decide at a glance."""
        if all(degree(r.polynomial) <= 1 for r in rows) or not self._few_variables(rows):
            return None
        squares = self._sos(rows)
        if proof := squares.by_signs():
            return proof
        for share, efforts in ((_GLANCE, [0]), (_LOOK, [1, 2])):
            if self._smt.solve([r.constraint for r in rows], share) != Answer():
                return None
            if proof := squares.refute(efforts, self._budget.share(0.7)):
                return proof
        self._searched = True
        return None

    def _few_variables(self, rows: Sequence[Row]) -> bool:
        symbols = self._writer.language.symbols
        kinds = [symbols[s].kind for s in symbols_of(r.polynomial for r in rows)]
        return sum(kind not in ("inverse", "sqrt") for kind in kinds) <= _FEW_VARIABLES

    def refute(self, rows: Sequence[Row]) -> Derivation | None:
        rows = [r for r in rows if r.constraint.decided() is not True]
        if self._searched:
            return self._refute(rows)
        if proof := self.farkas(rows):
            return proof
        answer = self._smt.solve(
            [r.constraint for r in rows], _LOOK if self._few_variables(rows) else 1
        )
        if answer.model is not None:
            return None
        core = rows if answer.core is None else [rows[k] for k in answer.core]
        if answer.core and (proof := self._products(core, 0, _FEW_COLUMNS)):
            return proof
        present = symbols_of(r.cited.polynomial for r in core)
        bounds = [r for r in rows if degree(r.cited.polynomial) == 1 and r not in core]
        core += [r for r in bounds if symbols_of([r.cited.polynomial]) in ([s] for s in present)]
        squares = self._sos(core)
        if self._few_variables(core) and (proof := squares.refute([0, 1], self._budget.share(0.3))):
            return proof
        return self._refute(rows) or squares.refute(range(3), self._budget.share(0.7))

    def _sos(self, rows: Sequence[Row]) -> Squares:
        """For the rows as they were before definitions were substituted, which spoils symmetry."""
        needed, chosen = set(symbols_of(r.cited.polynomial for r in rows)), list(rows)
        for definition in reversed(self._writer.definitions()):
            if (symbols := symbols_of([definition.polynomial]))[-1] in needed:
                needed.update(symbols)
                chosen.append(definition)
        return Squares(self._writer.language, chosen)

    def _refute(self, rows: Sequence[Row]) -> Derivation | None:
        rows = [r for r in rows if r.constraint.decided() is not True]
        if proof := self.farkas(rows):
            return proof
        constraints = [r.constraint for r in rows]
        answer = self._smt.solve(constraints)
        if answer.model is not None:
            return None
        if answer.core is not None:
            if proof := self._products([rows[k] for k in answer.core], 0, _FEW_COLUMNS):
                return proof
            rows = [rows[k] for k in self._smt.minimal(constraints, answer.core)]
        if proof := self._products(rows, 0, _FEW_COLUMNS if answer.core else _MANY_COLUMNS):
            return proof
        if solvable := self._solvable(rows):
            return self._solve_for(rows, *solvable)
        if len(symbols_of(r.polynomial for r in rows)) == 1:
            return self._subdivide(rows, _MAX_HALVINGS) or self._squares(rows, [0, 1])
        return (
            self._products(rows, 1, _FEW_COLUMNS)
            or self._project(rows)
            or self._products(rows, 0, _MANY_COLUMNS)
            or self._squares(rows, [0, 1])
            or self._products(rows, 1, _MANY_COLUMNS)
            or self._products(rows, 2, _MANY_COLUMNS)
        )

    def _sum(self, rows: Sequence[Row], columns: Sequence[Column] | None) -> Derivation | None:
        weighted = cone.combination(self._smt, columns) if columns else None
        if weighted is None:
            return None
        return self._writer.combine(
            [
                Product(weight, [rows[k] for k in column.factors], column.squares)
                for weight, column in weighted
                if column.sign != "="
            ],
            [
                (constant(weight) * column.multiplier, rows[column.factors[0]])
                for weight, column in weighted
                if column.sign == "="
            ],
        )

    def _columns(self, rows: Sequence[Row], most: int, limit: int) -> list[Column] | None:
        polynomials = [r.polynomial for r in rows]
        present = set(symbols_of(polynomials))
        roots = [root for root in self._roots if present.issuperset(symbols_of([root]))]
        roots += [factor for p in polynomials if degree(p) > 1 for factor in repeated_factors(p)]
        columns = cone.products([r.constraint for r in rows], roots, most, limit)
        self._budget.spend(len(columns or ()) // 3)
        return columns

    def _products(self, rows: Sequence[Row], extra: int, limit: int) -> Derivation | None:
        most = max(degree(r.polynomial) for r in rows) + extra
        return self._sum(rows, self._columns(rows, most, limit))

    def _squares(self, rows: Sequence[Row], efforts: Sequence[int]) -> Derivation | None:
        return self._sos(rows).refute(efforts, self._budget.share(0.4))

    def _solvable(self, rows: Sequence[Row]) -> tuple[Row, int] | None:
        """An equation and a variable that it is linear in: the simplest slope, the last symbol."""
        options = [
            ((degree(parts[1]) > 0, -variable), equation, variable)
            for equation in rows
            if equation.constraint.relation == "="
            for variable in symbols_of([equation.polynomial])
            if len(parts := coefficients(equation.polynomial, variable)) == 2
        ]
        return min(options, key=lambda option: option[0])[1:] if options else None

    def _solve_for(self, rows: Sequence[Row], equation: Row, variable: int) -> Derivation | None:
        """Substitute the variable away. Where its slope may vanish, that is a case of its own."""
        rest, slope = coefficients(equation.polynomial, variable)
        others = [r for r in rows if r is not equation]
        derived: _Derived = {}
        if size := self._magnitude(slope, variable, rows, derived):
            return self._writer.after(derived, self._substitute(others, equation, variable, size))

        def unless_positive(first: Row) -> Derivation | None:
            def unless_negative(second: Row) -> Derivation | None:
                if second.constraint.relation == "<":
                    return self._substitute(others, equation, variable, second)
                flat, alone = row(Constraint("=", slope)), row(Constraint("=", rest))
                parts = [(constant(1), equation), (-symbol(variable), flat)]
                steps: _Derived = {
                    flat: lambda: Derivation([], frozenset((first, second))),
                    alone: partial(self._writer.consequence, alone.cited, [], parts),
                }
                return self._writer.after(steps, self._refute([*others, flat, alone]))

            if first.constraint.relation == "<":
                return self._substitute(others, equation, variable, first)
            return self._writer.either(Constraint("<", -slope), unless_negative)

        return self._writer.either(Constraint("<", slope), unless_positive)

    def _substitute(
        self, rows: Sequence[Row], equation: Row, variable: int, size: Row
    ) -> Derivation | None:
        """`size` says that the slope of the equation, or its negative, is positive."""
        sign = constant(
            1 if coefficients(equation.polynomial, variable)[1] == size.polynomial else -1
        )
        derived: _Derived = {}
        kept = [size]
        for old in rows:
            power, quotient, remainder = pseudo_divide(
                old.polynomial, sign * equation.polynomial, variable
            )
            new = row(Constraint(old.constraint.relation, remainder)) if power else old
            kept.append(new)
            if power:
                products, multiples = [], [(-sign * quotient, equation)]
                if old.constraint.relation == "=":
                    multiples.append((size.polynomial**power, old))
                else:
                    products.append(_scaled(old, [size] * power))
                derived[new] = partial(self._writer.consequence, new.cited, products, multiples)
        return self._writer.after(derived, self._refute(kept))

    def _magnitude(
        self, slope: Polynomial, variable: int, rows: Sequence[Row], derived: _Derived
    ) -> Row | None:
        """The row 0 < slope or 0 < −slope, if one follows from the rows without the variable."""
        free = [r for r in rows if variable not in symbols_of([r.polynomial])]
        for candidate in (slope, -slope):
            size = row(Constraint("<", candidate))
            if size.constraint.decided() is not None:
                if size.constraint.decided():
                    return size
                continue
            negation = row(size.constraint.negated())
            if self._smt.solve([r.constraint for r in (*free, negation)]).core is not None:
                derived[size] = partial(self._supposing, negation, free)
                return size
        return None

    def _supposing(self, supposed: Row, rows: Sequence[Row]) -> Derivation | None:
        proof = self._refute([*rows, supposed])
        return proof and Derivation(proof.steps, proof.used - {supposed})

    def _project(self, rows: Sequence[Row]) -> Derivation | None:
        """One step of Fourier–Motzkin elimination, where that does not add rows."""
        for variable in reversed(symbols_of(r.polynomial for r in rows)):
            split = [(r, coefficients(r.polynomial, variable)) for r in rows]
            if any(len(parts) > 2 for _, parts in split):
                continue
            derived: _Derived = {}
            kept = [r for r, parts in split if len(parts) == 1]
            bounds = [
                (r, parts[1], self._magnitude(parts[1], variable, rows, derived))
                for r, parts in split
                if len(parts) == 2
            ]
            lower = [(r, size) for r, slope, size in bounds if size and size.polynomial == slope]
            upper = [(r, size) for r, slope, size in bounds if size and size.polynomial != slope]
            if len(lower) + len(upper) < max(len(bounds), len(lower) * len(upper)):
                continue
            for low, low_size in lower:
                for high, high_size in upper:
                    summed = low.polynomial * high_size.polynomial
                    summed += high.polynomial * low_size.polynomial
                    strict = "<" in (low.constraint.relation, high.constraint.relation)
                    kept.append(new := row(Constraint("<" if strict else "<=", summed)))
                    products = [_scaled(low, [high_size]), _scaled(high, [low_size])]
                    derived[new] = partial(self._writer.consequence, new.cited, products)
            return self._writer.after(derived, self._refute(kept))
        return None

    def _subdivide(self, rows: Sequence[Row], halvings: int) -> Derivation | None:
        """In one variable, products of the two ends suffice once the interval is short."""
        [variable] = symbols_of(r.polynomial for r in rows)
        curved = [r for r in rows if degree(r.polynomial) > 1]
        ends: dict[bool, tuple[Fraction, bool, Row]] = {}
        for bound in (r for r in rows if degree(r.polynomial) == 1):
            slope = bound.polynomial.terms[variable,]
            reach = -bound.polynomial.terms.get((), Fraction(0)) / abs(slope)
            end = reach, bound.constraint.relation == "<", bound
            ends[slope > 0] = max(ends.get(slope > 0, end), end, key=lambda e: e[:2])
        rows = [*curved, *(end[2] for end in ends.values())]
        if (proof := self._products(rows, 0, _MANY_COLUMNS)) or not halvings:
            return proof
        low = ends[True][0] if True in ends else None
        high = -ends[False][0] if False in ends else None
        cut = _cut(low, high, [root for r in curved for root in rational_roots(r.polynomial)])
        return self._writer.either(
            Constraint("<", symbol(variable) - constant(cut)),
            lambda side: self._subdivide([*rows, side], halvings - 1),
        )


def _scaled(known: Row, sizes: Sequence[Row]) -> Product:
    """A row times positive rows, of which the constant ones go into the weight."""
    weight, factors = Fraction(1), [known]
    for size in sizes:
        if value := size.polynomial.value():
            weight *= value
        else:
            factors.append(size)
    return Product(weight, factors)


def _cut(low: Fraction | None, high: Fraction | None, roots: list[Fraction]) -> Fraction:
    """Where to split: at a root if there is one inside, since the inequality is tight there."""
    for point in (*roots, Fraction(0)):
        if (low is None or low < point) and (high is None or point < high):
            return point
    if low is not None and high is not None:
        return (low + high) / 2
    return 4 * low + 1 if low is not None else 4 * (high or Fraction(0)) - 1
