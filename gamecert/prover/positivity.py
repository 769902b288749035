"""Turns "these polynomial constraints have no solution" into steps that the kernel accepts.

z3 says whether that is so, and which constraints matter. Then a linear program seeks a sum of
their products, which suits many variables, and `sos` seeks sums of squares, which suit few.
"""

from collections.abc import Sequence

from gamecert.kernel.polynomial import Polynomial, constant
from gamecert.prover import cone
from gamecert.prover.algebra import degree, symbols_of
from gamecert.prover.budget import Budget
from gamecert.prover.columns import Column, singles
from gamecert.prover.factors import repeated_factors
from gamecert.prover.rows import Derivation, Product, Row, Writer
from gamecert.prover.smt import Answer, Smt
from gamecert.prover.sos.refuter import Squares

_FEW_COLUMNS, _MULTILINEAR_COLUMNS, _MANY_COLUMNS = 400, 1500, 6000
_FEW_VARIABLES = 6
_GLANCE, _LOOK = 0.03, 0.25  # shares of the limits on z3


class Refuter:
    def __init__(
        self, smt: Smt, budget: Budget, writer: Writer, roots: Sequence[Polynomial] = ()
    ) -> None:
        self._smt, self._budget, self._writer = smt, budget, writer
        self._roots = [writer.reduced(root) for root in roots]

    def farkas(self, rows: Sequence[Row]) -> Derivation | None:
        return self._sum(rows, singles([r.constraint for r in rows]))

    def ahead_of_z3(self, rows: Sequence[Row]) -> Derivation | None:
        """A sum of squares, for a problem that z3 cannot decide at a glance."""
        if all(degree(r.polynomial) <= 1 for r in rows) or not self._few_variables(rows):
            return None
        squares = self._squares(rows)
        if proof := squares.by_signs():
            return proof
        for share, efforts in ((_GLANCE, [0]), (_LOOK, [1, 2])):
            if self._smt.solve([r.constraint for r in rows], share) != Answer():
                return None
            if share == _GLANCE and (proof := self._multilinear(rows)):
                return proof
            for effort in efforts:
                if proof := squares.refute(effort, self._budget):
                    return proof
        return None

    def refute(self, rows: Sequence[Row]) -> Derivation | None:
        rows = [r for r in rows if r.constraint.decided() is not True]
        if proof := self.farkas(rows):
            return proof
        constraints = [r.constraint for r in rows]
        answer = self._smt.solve(constraints, _LOOK if self._few_variables(rows) else 1)
        if answer.model is not None:
            return None
        core = [rows[k] for k in answer.core] if answer.core else rows
        if proof := self._products(core, 0, _FEW_COLUMNS) or self._multilinear(rows):
            return proof
        if answer.core:
            core = [rows[k] for k in self._smt.minimal(constraints, answer.core, _GLANCE)]
        squares, few = self._squares(core, rows), self._few_variables(core)
        return (
            self._products(core, 0, _FEW_COLUMNS if few else _MANY_COLUMNS)
            or squares.refute(0, self._budget)
            or self._products(core, 1, _FEW_COLUMNS)
            or squares.refute(1, self._budget)
            or self._products(core, 0, _MANY_COLUMNS if few else 0)
            or self._products(core, 1, _MANY_COLUMNS)
            or squares.refute(2, self._budget)
            or self._products(core, 2, _MANY_COLUMNS)
        )

    def _few_variables(self, rows: Sequence[Row]) -> bool:
        symbols = self._writer.language.symbols
        kinds = [symbols[s].kind for s in symbols_of(r.polynomial for r in rows)]
        return sum(kind not in ("inverse", "sqrt") for kind in kinds) <= _FEW_VARIABLES

    def _squares(self, rows: Sequence[Row], others: Sequence[Row] = ()) -> Squares:
        """For the rows as they were before definitions were substituted, which spoils symmetry.

        Of the `others`, bounds on single symbols come too: they make proofs easier to find.
        """
        needed, chosen = set(symbols_of(r.cited.polynomial for r in rows)), list(rows)
        for definition in reversed(self._writer.definitions()):
            if (symbols := symbols_of([definition.polynomial]))[-1] in needed:
                needed.update(symbols)
                chosen.append(definition)
        for bound in others:
            own = [m for m in bound.cited.polynomial.terms if m]
            if len(own) == len(own[0]) == 1 and own[0][0] in needed and bound not in chosen:
                chosen.append(bound)
        return Squares(self._writer.language, chosen)

    def _products(self, rows: Sequence[Row], extra: int, limit: int) -> Derivation | None:
        """A sum of products whose degree is at most `extra` above that of the rows."""
        polynomials = [r.polynomial for r in rows]
        present = set(symbols_of(polynomials))
        roots = [root for root in self._roots if present.issuperset(symbols_of([root]))]
        roots += [factor for p in polynomials if degree(p) > 1 for factor in repeated_factors(p)]
        most = max(map(degree, polynomials)) + extra
        columns = cone.products([r.constraint for r in rows], roots, most, limit)
        self._budget.spend(len(columns or ()) // 3)
        return self._sum(rows, columns)

    def _multilinear(self, rows: Sequence[Row]) -> Derivation | None:
        columns = cone.multilinear_products([r.constraint for r in rows], _MULTILINEAR_COLUMNS)
        self._budget.spend(len(columns or ()) // 10)
        return self._sum(rows, columns)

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
