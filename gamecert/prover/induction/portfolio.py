"""Tries the ways to prove a goal in turn, the quick ones first, each with a share of the budget."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from gamecert.kernel.syntax import Expr
from gamecert.prover.induction.conservation import conservation_laws
from gamecert.prover.induction.equilibria import by_agent, first_order_conditions
from gamecert.prover.induction.facts import Fact
from gamecert.prover.induction.formulas import pushed, subterms
from gamecert.prover.induction.goals import Prover
from gamecert.prover.induction.invariants import (
    chains,
    decays,
    jointly,
    signs_of_loops,
    signs_of_sequences,
)
from gamecert.prover.induction.schemes import counters
from gamecert.prover.induction.strengthening import by_parts
from gamecert.prover.induction.workspace import Effort

_SLIGHT = Effort(1, 0)


class Portfolio:
    def __init__(self, prover: Prover) -> None:
        self._prover, self._space = prover, prover.space
        self._signs: list[Fact] | None = None

    def prove(self, goal: Expr, known: Sequence[Fact], effort: Effort) -> Fact | None:
        space, prove = self._space, self._prover.prove
        if fact := prove(goal, known, replace(effort, inductions=0)):
            return fact
        given = [fact for fact in known if not fact.supposed]
        if self._signs is None:
            guesses = list(signs_of_loops(space))
            self._signs = self._invariants(guesses, given)
            if len(guesses) > len(self._signs) + 1:
                self._signs += self._invariants([jointly(guesses)], [*given, *self._signs])
        known = [*known, *self._signs]
        operators = {expr[0] for expr in subterms(goal)}
        slow = replace(effort, thorough=True)
        usual = slow if operators & {"ln", "exp", "pow", "exists"} else effort
        stages: list[Callable[[], Fact | None]] = [
            partial(prove, goal, known, replace(usual, inductions=0)),
            partial(prove, goal, known, usual),
        ]
        if "sqrt" in operators:
            stages.append(partial(prove, goal, known, replace(slow, inductions=0)))
        # Where hypotheses speak of the entries of a sum, its own step is seldom the proof.
        general = sum(fact.formula[0] == "all" for fact in given) > 1 and "apply" in operators
        early = general and not space.normal.equations
        wider = replace(usual, inductions=0, guessing=True)
        stages.insert(1 if early else len(stages), partial(prove, goal, known, wider))
        if effort.inductions:
            stages.insert(1, partial(self._by_parts, goal, known, usual))
            stages.insert(1, partial(self._by_equilibrium, goal, known, usual))
            stages.append(partial(self._by_decay, goal, known, usual))
            stages.append(partial(self._by_guessing, goal, known, usual))
        for stage in stages:
            if fact := space.within(0.45, stage):
                return fact
        return prove(goal, known, slow)

    def _by_equilibrium(self, goal: Expr, known: list[Fact], effort: Effort) -> Fact | None:
        prove, formulas = self._prover.prove, [fact.formula for fact in known]
        rest = [f for f in known if all(e[0] != "forall" for e in subterms(f.formula))]
        more: list[Fact] = []
        for formula in [*formulas, *by_agent(formulas)]:
            guesses = list(first_order_conditions(self._space.normal, formula))
            if guesses and (stable := prove(formula, known, _SLIGHT)):
                given = [stable, *rest]
                more += filter(None, (prove(one, given, Effort(0, 0, True)) for one in guesses))
        return prove(goal, [*rest, *more], replace(effort, inductions=0)) if more else None

    def _by_decay(self, goal: Expr, known: list[Fact], effort: Effort) -> Fact | None:
        """The bound at the end takes the place of what is known of each step."""
        space, prove = self._space, self._prover.prove
        slightly = partial(prove, known=known, effort=_SLIGHT)
        lemmas = decays(space.normal, goal, [fact.formula for fact in known])
        if not (more := [fact for one in lemmas if (fact := space.lemma(*one, slightly))]):
            return None
        rest = [fact for fact in known if fact.formula[0] != "all"]
        wider = replace(effort, inductions=0, thorough=True, guessing=True)
        return prove(goal, [*rest, *more], wider)

    def _by_parts(self, goal: Expr, known: list[Fact], effort: Effort) -> Fact | None:
        normal, formulas = self._space.normal, [fact.formula for fact in known]
        for n in counters(normal, goal, known)[:1]:
            if stronger := by_parts(normal, pushed(goal), n):
                signs = self._invariants(signs_of_sequences(normal, formulas), known)
                return self._prover.by_stronger([stronger], n, goal, [*known, *signs], effort)
        return None

    def _by_guessing(self, goal: Expr, known: list[Fact], effort: Effort) -> Fact | None:
        space, prover, formulas = self._space, self._prover, [fact.formula for fact in known]
        slightly = partial(prover.prove, known=known, effort=_SLIGHT)
        more = [
            f for chain in chains(space.normal, formulas) if (f := space.lemma(*chain, slightly))
        ]
        if more and (fact := prover.prove(goal, [*known, *more], replace(effort, inductions=0))):
            return fact
        more += self._invariants(signs_of_sequences(space.normal, formulas), known)
        for n in counters(space.normal, goal, known)[:1]:
            laws = conservation_laws(space.normal, goal, n, space.budget)
            more += self._invariants(([law] for law in laws), known)
        return prover.prove(goal, [*known, *more], replace(effort, guessing=True))

    def _invariants(self, guesses: Iterable[list[Expr]], known: Sequence[Fact]) -> list[Fact]:
        """From each list, the first that induction proves."""
        prover, found = self._prover, list[Fact]()
        attempt = partial(prover.prove, effort=_SLIGHT)
        for options in guesses:
            facts = (
                prover.throughout(f, [*known, *found], attempt, lambda _, *p: attempt(*p), _SLIGHT)
                for f in options
            )
            if fact := self._space.within(0.4, partial(next, filter(None, facts), None)):
                found.append(fact)
        return found
