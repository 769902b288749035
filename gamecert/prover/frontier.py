"""What matters on one branch of the search: which comparisons, and which case to split next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gamecert.kernel.language import Bound, Language
from gamecert.kernel.logic import Clause, Logic
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import Constraint, constraint_expr, symbols_of


@dataclass(frozen=True)
class Frontier:
    comparisons: list[int]  # literals that, together, make the decided part of the roots true
    symbols: list[int]
    split: int | None  # a literal that would satisfy a disjunction that is still open


class Reader:
    """Reads the kernel's propositions back as constraints and formulas."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._symbols: dict[int, list[int]] = {}

    def constraint(self, literal: int) -> Constraint:
        positive = Constraint("<", self._language.atoms[abs(literal)])
        return positive if literal > 0 else positive.negated()

    def formula(self, literal: int) -> Expr | None:
        """None for "this integral exists", which has no written form."""
        members = self._language.logic.members.get(abs(literal))
        if members is None:
            if abs(literal) not in self._language.atoms:
                return ("and",) if literal > 0 else ("or",)
            if any(self._language.symbols[s].kind == "integrable" for s in self._own(literal)):
                return None
            return constraint_expr(self._language, self.constraint(literal))
        parts = [self.formula(member if literal > 0 else -member) for member in members]
        return None if None in parts else ("and" if literal > 0 else "or", *parts)

    def writable(self, literal: int) -> int:
        """The literal, or an undecided part of it if it mentions that an integral exists."""
        logic = self._language.logic
        if self._has_integrals() and self.formula(literal) is None:
            for member in logic.members.get(abs(literal), ()):
                if member not in logic.known and -member not in logic.known:
                    return self.writable(member)
        return literal

    def _has_integrals(self) -> bool:
        return any(symbol.kind == "integral" for symbol in self._language.symbols)

    def frontier(self, tiers: Sequence[Sequence[int]], bound: Bound) -> Frontier:
        """Walk down from the roots. The split is the narrowest one in the first tier with any."""
        known, conjunctions = self._language.logic.known, self._language.logic.members
        comparisons: list[int] = []
        symbols: dict[int, None] = {}
        seen: set[int] = set()
        split = None
        for roots in tiers:
            pending, choices = list(roots), []
            for literal in pending:
                if literal in seen:
                    continue
                seen.add(literal)
                members = conjunctions.get(abs(literal))
                if members is None:
                    if abs(literal) in self._language.atoms:
                        comparisons.append(literal)
                        pending += self._axioms(self._own(literal), symbols, bound)
                elif literal > 0:
                    pending += members
                elif reason := next((-m for m in members if -m in known), None):
                    pending.append(reason)
                else:
                    choices.append([-m for m in members if m not in known])
            if split is None and choices:
                split = min(choices, key=len)[0]
        return Frontier(comparisons, list(symbols), split)

    def integrals(self, roots: Iterable[int], bound: Bound) -> list[Expr]:
        """Each outermost integral that the roots mention, on any branch."""
        language = self._language
        if not self._has_integrals():
            return []
        symbols: dict[int, None] = {}
        pending, seen = list(roots), set()
        for node in map(abs, pending):
            if node not in seen:
                seen.add(node)
                pending += language.logic.members.get(node, ())
                if node in language.atoms:
                    pending += self._axioms(self._own(node), symbols, bound)
        return [language.symbols[s].expr for s in symbols if language.symbols[s].kind == "integral"]

    def _own(self, literal: int) -> list[int]:
        atom = abs(literal)
        if atom not in self._symbols:
            self._symbols[atom] = symbols_of([self._language.atoms[atom]])
        return self._symbols[atom]

    def _axioms(self, numbers: list[int], seen: dict[int, None], bound: Bound) -> list[int]:
        axioms = []
        for number in numbers:
            if number not in seen:
                seen[number] = None
                kind, expr, axiom = self._language.symbols[number]
                axioms.append(axiom)
                if kind in ("ln", "exp"):
                    argument = self._language.term(expr[1], bound)[0]
                    axioms += self._axioms(symbols_of([argument]), seen, bound)
        return axioms


def assumptions(logic: Logic, literals: Iterable[int]) -> set[int]:
    """The assumed literals from which propagation derived these."""
    pending, seen, found = list(literals), set(), set()
    for literal in pending:
        if literal not in seen:
            seen.add(literal)
            reason = logic.known[literal]
            if len(reason) == 1:
                found.add(literal)
            pending += (-other for other in reason if other != literal)
    return found


def conflict_assumptions(logic: Logic, conflict: Clause) -> set[int]:
    own = set(conflict) if len(conflict) == 1 else set()
    return own | assumptions(logic, (-literal for literal in conflict))
