"""Asks z3 whether facts conflict, with applications, folds and quantified formulas as unknowns."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import Any

import z3

from gamecert.kernel.logic import TRUE
from gamecert.kernel.polynomial import Monomial, Polynomial
from gamecert.prover.budget import Budget
from gamecert.prover.induction.diving import dive, name_of
from gamecert.prover.induction.facts import Fact
from gamecert.prover.induction.normal import Normal
from gamecert.prover.smt import Smt, number

_STEPS = {"linear": 2_000_000, "dive": 200_000, "smt": 60_000, "nlsat": 300_000}
_VALUE = re.compile(r"\(define-fun (\w+) \(\) Real\s+(\(- )?(?:\(/ )?(\d+)\.0(?:\s+(\d+)\.0)?")


class Model:
    """In a linear one, each monomial has a value of its own."""

    def __init__(self, normal: Normal, values: dict[str, Fraction], linear: bool) -> None:
        self._normal, self._values, self.linear = normal, values, linear

    def value(self, polynomial: Polynomial) -> Fraction:
        return sum((c * self._monomial(m) for m, c in polynomial.terms.items()), Fraction(0))

    def knows(self, symbol: int) -> bool:
        return name_of((symbol,)) in self._values

    def holds(self, literal: int) -> bool:
        if literal < 0:
            return not self.holds(-literal)
        if literal in self._normal.atoms:
            return self.value(self._normal.atoms[literal]) > 0
        return all(map(self.holds, self._normal.logic.members.get(literal, ())))

    def _monomial(self, symbols: Monomial) -> Fraction | int:
        if self.linear and name_of(symbols) in self._values:
            return self._values[name_of(symbols)]
        return prod(self._values.get(name_of((s,)), 0) for s in symbols)


class Solver(Smt):
    def __init__(self, normal: Normal, budget: Budget) -> None:
        super().__init__(budget)
        self._normal = normal
        self._texts: dict[tuple[int, bool], str] = {}

    def spend_from(self, budget: Budget) -> None:
        self._budget = budget

    def check(self, facts: Sequence[Fact], engine: str) -> list[Fact] | Model | None:
        """Facts that conflict, or a model, or None. The engine is linear, smt or nlsat."""
        literals = [self._normal.literal(fact.formula) for fact in facts]
        answer = self._answer(literals, engine)
        if not isinstance(answer, list):
            return answer
        core = self._ask(literals, engine, True)
        core = core if isinstance(core, list) and core else list(range(len(facts)))
        if engine != "linear" and len(core) <= 60:
            for position in reversed(core):
                rest = [other for other in core if other != position]
                if self._answer([literals[k] for k in rest], engine, 0.25) == []:
                    core = rest
        return [facts[position] for position in core]

    def products(self, facts: Sequence[Fact]) -> list[Monomial]:
        """The monomials that make the facts nonlinear."""
        nodes = self._cone(self._normal.literal(fact.formula) for fact in facts)[0]
        atoms = self._normal.atoms
        monomials = (m for node in nodes if node in atoms for m in atoms[node].terms)
        return list(dict.fromkeys(m for m in monomials if len(m) > 1))

    def _answer(
        self, literals: list[int], engine: str, share: float = 1
    ) -> list[int] | Model | None:
        if engine != "linear" and isinstance(model := self._ask(literals, "dive", False), Model):
            return model
        return self._ask(literals, engine, False, share)

    def _ask(
        self, literals: list[int], engine: str, core: bool, share: float = 1
    ) -> list[int] | Model | None:
        linear, (nodes, axioms) = engine in ("linear", "dive"), self._cone(literals)
        monomials = {m for n in nodes for m in getattr(self._normal.atoms.get(n), "terms", ())}
        unknowns = set() if engine == "linear" else {(s,) for m in monomials for s in m}
        unknowns |= monomials if linear else set()
        script = [f"(declare-const {name_of(m)} Real)" for m in sorted(unknowns) if m]
        script += [self._definition(node, linear) for node in nodes]
        script += [f"(assert {_literal(axiom)})" for axiom in axioms]
        for k, literal in enumerate(literals):
            guarded = f"(declare-const g{k} Bool)(assert (=> g{k} {_literal(literal)}))"
            script.append(guarded if core else f"(assert {_literal(literal)})")
        solver = self._solver("smt" if linear else engine, int(share * _STEPS[engine]))

        def ask() -> list[int] | Model | None:
            solver.from_string("".join(script))
            if engine == "dive":
                found = dive(solver, sorted(monomials))
                return Model(self._normal, _values(solver.model()), False) if found else []
            guards = [z3.Bool(f"g{k}", solver.ctx) for k in range(len(literals) if core else 0)]
            result = solver.check(*guards)
            if result == z3.unsat:
                return sorted(int(g.decl().name()[1:]) for g in solver.unsat_core() if core)
            return (
                Model(self._normal, _values(solver.model()), linear) if result == z3.sat else None
            )

        answer = self._watched(ask, share / 4)
        self._budget.spend(2 + len(nodes) // 50 + (int(100 * share) if answer is None else 0))
        return answer

    def _cone(self, literals: Iterable[int]) -> tuple[list[int], list[int]]:
        """The propositions that the literals rest on, members first, and their symbols' axioms."""
        normal = self._normal
        nodes: set[int] = set()
        axioms: dict[int, None] = {}
        pending = [*literals, TRUE]
        for node in map(abs, pending):
            if node not in nodes:
                nodes.add(node)
                pending += normal.logic.members.get(node, ())
                for symbols in getattr(normal.atoms.get(node), "terms", ()):
                    own = [normal.symbols[s].axiom for s in symbols]
                    axioms |= dict.fromkeys(own)
                    pending += own
        return sorted(nodes), list(axioms)

    def _definition(self, node: int, linear: bool) -> str:
        if (node, linear) not in self._texts:
            if node in self._normal.atoms:
                summands = []
                for m, c in self._normal.atoms[node].terms.items():
                    factors = name_of(m) if linear else " ".join(name_of((s,)) for s in m)
                    summands.append(f"(* {number(c)} {factors})" if m else number(c))
                body = f"(< 0.0 (+ 0.0 {' '.join(summands)}))"
            else:
                members = self._normal.logic.members.get(node, ())
                body = f"(and true {' '.join(map(_literal, members))})"
            self._texts[node, linear] = f"(declare-const p{node} Bool)(assert (= p{node} {body}))"
        return self._texts[node, linear]


def _literal(literal: int) -> str:
    return f"p{literal}" if literal > 0 else f"(not p{-literal})"


def _values(model: Any) -> dict[str, Fraction]:
    """Reading the text is far quicker than asking for each value. Irrationals are approximated."""
    text = model.sexpr()
    values = {
        name: Fraction(-int(top) if minus else int(top), int(bottom or 1))
        for name, minus, top, bottom in _VALUE.findall(text)
    }
    for name in re.findall(r"\(define-fun (\w+) \(\) Real\s+\(root-obj", text):
        values[name] = Fraction(model.eval(z3.Real(name, model.ctx)).approx(20).as_string())
    return values
