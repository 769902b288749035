"""The search for sums of squares, from rows to the kernel's steps."""

from collections.abc import Sequence
from math import prod
from typing import Any
from weakref import WeakKeyDictionary

from gamecert.kernel.language import Language
from gamecert.prover.algebra import symbols_of
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.rows import Derivation, Row
from gamecert.prover.sos.proofs import Fact, Proof, Scribe
from gamecert.prover.sos.ring import from_kernel, variables_of
from gamecert.prover.sos.signs import Signs

_SHARES = (0.2, 0.4, 0.7)

_records: WeakKeyDictionary[Language, dict[str, Any]] = WeakKeyDictionary()
"""The cases of one statement share their numerical work."""


class Squares:
    """Each variable of the ring is a symbol, or else a root times its radicand's denominator."""

    def __init__(self, language: Language, rows: Sequence[Row]) -> None:
        self._records = _records.setdefault(language, {})
        # A symbol is defined by earlier ones, so the last must lead. Each root has a spare place.
        symbols: list[int | None] = []
        for number in reversed(symbols_of(r.cited.polynomial for r in rows)):
            symbols += (number, None) if language.symbols[number].kind == "sqrt" else (number,)
        self._kinds = ["" if s is None else language.symbols[s].kind for s in symbols]
        self._names = ["0" if s is None else language.symbols[s].expr for s in symbols]
        self._facts: dict[Fact, Row | None] = {
            Fact(r.cited.relation, from_kernel(r.cited.polynomial, symbols)): r for r in rows
        }

    def by_signs(self) -> Derivation | None:
        return self._written(Signs(list(self._facts)).contradiction())

    def refute(self, effort: int, budget: Budget) -> Derivation | None:
        """A greater effort, from 0 to 2, allows larger programs and more of the budget."""
        from gamecert.prover.sos.programs import Programs
        from gamecert.prover.sos.search import Search

        self._clear_radicands()
        radicals = {v for v, kind in enumerate(self._kinds) if kind == "sqrt"}
        auxiliary = {v for v, kind in enumerate(self._kinds) if kind in ("inverse", "if")}
        programs = Programs(budget.share(_SHARES[effort]), self._records)
        try:
            proof = Search(programs, radicals, auxiliary).refute(list(self._facts), effort)
        except GaveUp:
            budget.spend(0)
            return None
        return self._written(proof)

    def _clear_radicands(self) -> None:
        """Where r² = N/D, name ρ = D·r, so that ρ² = N·D is a polynomial and r a quotient."""
        equations = [fact.polynomial for fact in self._facts if fact.relation == "="]
        definitions = {variables_of(p)[0]: p for p in equations if len(p) > 1}
        for root, equation in definitions.items():
            inverses = [v for v in variables_of(equation) if self._kinds[v] == "inverse"]
            if self._kinds[root] == "sqrt" and inverses and definitions.keys() >= set(inverses):
                gens = equation.context().gens()
                scaled = gens[root] * prod(
                    definitions[v].derivative(v) ** ((equation.degrees()[v] + 1) // 2)
                    for v in inverses
                )
                self._names[root + 1] = Scribe(self._names).expr(scaled)
                self._kinds[root : root + 2] = "inverse", "sqrt"
                self._facts[Fact("=", scaled - gens[root + 1])] = None  # The kernel sees 0 = 0.

    def _written(self, proof: Proof | None) -> Derivation | None:
        if proof is None:
            return None
        used = (self._facts[fact] for fact in proof.premises)
        steps = Scribe(self._names).steps(proof, self._facts)
        return Derivation(steps, frozenset(known for known in used if known is not None))
