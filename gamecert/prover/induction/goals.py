"""Proves a formula: by its form, then from instances and the library, and then by induction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from gamecert.kernel.binders import BINDERS, QUANTIFIERS, body_at, implies, substitute
from gamecert.kernel.deduction import Abstraction
from gamecert.kernel.logic import FALSE, TRUE
from gamecert.kernel.syntax import Expr
from gamecert.prover.budget import Budget
from gamecert.prover.induction.facts import Fact, have, suppose
from gamecert.prover.induction.formulas import conjuncts, is_universal, pushed, subterms
from gamecert.prover.induction.query import Conflict, Query
from gamecert.prover.induction.saturation import saturate
from gamecert.prover.induction.schemes import COUNTER, bases, counters, generalised
from gamecert.prover.induction.strengthening import for_induction, reductions, unrolled
from gamecert.prover.induction.workspace import Effort, Workspace
from gamecert.prover.problem import free_variables
from gamecert.prover.rows import Step

Attempt: TypeAlias = Callable[[Expr, list[Fact]], Fact | None]
"""Proves a goal from what is known, or returns None."""

_SHARE = 0.4  # of what is left, for one of several attempts


class Prover:
    def __init__(self, space: Workspace) -> None:
        self.space, self._normal = space, space.normal
        self.stuck: Expr | None = None  # the last part of a main goal that could not be proved

    def prove(self, goal: Expr, known: Sequence[Fact], effort: Effort) -> Fact | None:
        space, literal = self.space, self._normal.literal(goal)
        space.budget.spend(1)
        same = [fact for fact in known if self._normal.literal(fact.formula) == literal]
        if same or literal == TRUE:
            plain = substitute(goal, {})
            written = [fact for fact in same if substitute(fact.formula, {}) == plain]
            return have(goal, written[:1]) if written else space.rewriter.have(goal, same[:1])

        if literal == FALSE and not known:
            return None

        def attempt(part: Expr, given: list[Fact]) -> Fact | None:
            return self.prove(part, given, effort)

        form = pushed(goal)
        core = form[1] if form[0] == "not" else form
        if core[0] in QUANTIFIERS and (rewrite := self._normal.rewrites.get(core)):
            fact = attempt(rewrite.result if core is form else ("not", rewrite.result), list(known))
            return fact and space.rewriter.have(goal, [fact])
        if form[0] == "or" and len(form) > 1:
            return self.supposing(goal, known, attempt)
        if form[0] == "and":
            fact = self._each(goal, form[1:], known, attempt)
        elif is_universal(form):
            fact = self._as_instance(goal, known) or self.at_witness(
                goal, known, lambda _, part, given: attempt(part, given)
            )
        else:
            fact = self._directly(goal, known, effort)
            if fact is None and effort.inductions:
                self.stuck = goal
            if fact is None and effort.depth > 1:
                fact = self._by_way_of(self._reductions(form, known, effort), goal, known, effort)
        if fact is None and effort.inductions:
            fact = self.by_induction(goal, known, replace(effort, guessing=False))
        if fact is None and effort.guessing and effort.inductions and form[0] != "and":
            for n in counters(self._normal, goal, known)[:1]:
                stronger = for_induction(self._normal, form, n, [one.formula for one in known])
                return self.by_stronger(stronger, n, goal, known, effort)
        return fact

    def by_stronger(
        self, stronger: Iterable[Expr], n: str, goal: Expr, known: Sequence[Fact], effort: Effort
    ) -> Fact | None:
        """From the first of these statements that an induction on n proves."""
        numbers = all(expr[0] != "apply" for expr in subterms(goal))  # Its steps are small.
        usual = replace(effort, guessing=False, thorough=effort.thorough or numbers)
        attempts = (partial(self.by_induction, one, known, usual, [n]) for one in stronger)
        return self._by_way_of(attempts, goal, known, effort, 0.75 if numbers else _SHARE)

    def supposing(self, goal: Expr, known: Sequence[Fact], attempt: Attempt) -> Fact | None:
        """A disjunction: its last member, if the others are false."""
        *others, last = pushed(goal)[1:]
        supposed = [suppose(part) for other in others for part in conjuncts(("not", other))]
        fact = attempt(last, [*known, *supposed])
        return fact and have(goal, [fact], supposed)

    def at_witness(
        self,
        goal: Expr,
        known: Sequence[Fact],
        attempt: Callable[[str, Expr, list[Fact]], Fact | None],
    ) -> Fact | None:
        """What holds for all: its body, at the point where it would fail."""
        form = pushed(goal)
        name, axiom = self.space.axioms.witness(form[1] if form[0] == "not" else form)
        _, *within, (_, body) = axiom.formula[2]
        supposed = list(map(suppose, within))
        fact = attempt(name, body, [*known, *supposed])
        return fact and have(goal, [axiom, fact], supposed)

    def by_induction(
        self, goal: Expr, known: Sequence[Fact], effort: Effort, on: Sequence[str] = ()
    ) -> Fact | None:
        inner = replace(effort, inductions=effort.inductions - 1)

        def attempt(part: Expr, given: list[Fact]) -> Fact | None:
            return self.prove(part, given, inner)

        for n in on or counters(self._normal, goal, known):
            for low in bases(self._normal, goal, n, known):
                for formula in generalised(self._normal, goal, n):
                    fact = self.induct(
                        formula, COUNTER, low, n, known, attempt, lambda _, *p: attempt(*p)
                    )
                    if fact and (found := self.conclude(goal, fact, known, inner)):
                        return found
        return None

    def induct(
        self,
        formula: Expr,
        index: str,
        low: Expr,
        high: Expr,
        known: Sequence[Fact],
        base: Attempt,
        step: Callable[[str, Expr, list[Fact]], Fact | None],
    ) -> Fact | None:
        """The formula at `high`, provided that the ends are integers and in order."""
        induction = self.space.library["induction"]
        values, indicator = {"low": low, "high": high}, ((index,), ("if", formula, "1", "0"))
        use = induction.use(values, {"f": indicator})
        *ends, start, steps = (
            substitute(h, values, {"f": indicator}) for h in induction.sentence.hypotheses
        )
        supposed = list(map(suppose, ends))
        if (first := base(start[1][1], [*known, *supposed])) is None:
            return None

        def advance(name: str, body: Expr, given: list[Fact]) -> Fact | None:
            _, (_, before), after = body
            hypotheses = list(map(suppose, conjuncts(before[1][1])))
            fact = step(name, after[1][1], [*given, *hypotheses])
            return fact and have(body, [fact, _indicated(before)], hypotheses)

        if (every := self.at_witness(steps, [*known, *supposed], advance)) is None:
            return None
        end = substitute(induction.sentence.goal, values, {"f": indicator})
        return have(implies(ends, end[1][1]), [use, first, every, _indicated(end)], supposed)

    def throughout(
        self,
        goal: Expr,
        known: Sequence[Fact],
        base: Attempt,
        step: Callable[[str, Expr, list[Fact]], Fact | None],
        effort: Effort,
    ) -> Fact | None:
        """An `all`, by induction on its index."""

        def at(n: str, part: Expr, given: list[Fact]) -> Fact | None:
            fact = self.induct(body_at(goal, COUNTER), COUNTER, goal[2], n, given, base, step)
            return fact and self.conclude(part, fact, given, effort)

        return self.at_witness(goal, known, at)

    def conclude(
        self, goal: Expr, fact: Fact, known: Sequence[Fact], effort: Effort
    ) -> Fact | None:
        """The goal, from a fact that gives it under some conditions."""
        conditions = ("and", *(negated[1] for negated in fact.formula[1:-1]))
        if met := self.prove(conditions, known, Effort(0, 0)):
            return self.space.rewriter.have(goal, [fact, met])
        unmet = suppose(("not", conditions))
        rest = self.prove(goal, [*known, unmet], effort)
        return rest and self.space.rewriter.have(goal, [fact, rest], [unmet])

    def _reductions(
        self, goal: Expr, known: Sequence[Fact], effort: Effort
    ) -> Iterator[Callable[[], Fact | None]]:
        plain = replace(effort, inductions=0)
        logarithmic = any(expr[0] == "ln" for expr in subterms(goal))
        for inner in reductions(self._normal, goal):
            yield partial(self._with_logarithms, inner, known, plain, logarithmic)
        for later in unrolled(self._normal, goal):  # An inner loop needs its own induction.
            yield partial(self.prove, later, known, replace(plain, inductions=1, guessing=False))

    def _with_logarithms(
        self, goal: Expr, known: Sequence[Fact], effort: Effort, wanted: bool
    ) -> Fact | None:
        """The goal, and what it says of the logarithms of its sides."""
        fact = self.prove(goal, known, effort)
        if fact is None or not wanted or goal[0] in ("all", "and"):
            return fact
        both = fact, self.space.named("ln_increasing", goal[2], goal[1])
        return have(("and", *(one.formula for one in both)), both)

    def _by_way_of(
        self,
        attempts: Iterable[Callable[[], Fact | None]],
        goal: Expr,
        known: Sequence[Fact],
        effort: Effort,
        share: float = _SHARE,
    ) -> Fact | None:
        """Each attempt is at a statement from which the goal follows at once."""
        last = replace(effort, inductions=0, guessing=False, thorough=True)
        for fact in filter(None, (self.space.within(share, attempt) for attempt in attempts)):
            if found := self.prove(goal, [*known, fact], last):
                return found
        return None

    def _as_instance(self, goal: Expr, known: Sequence[Fact]) -> Fact | None:
        """A quantified goal that is part of something known need not be opened."""
        core = next(expr for expr in subterms(goal) if expr[0] in QUANTIFIERS)
        size = sum(expr[0] in QUANTIFIERS for expr in subterms(core))
        if not any(
            sum(expr[0] in QUANTIFIERS for expr in subterms(fact.formula)) > size for fact in known
        ):
            return None
        ends = free_variables(
            ("+", *(e[3] for e in subterms(core) if len(e) == 5 and e[0] in BINDERS))
        )
        denied, names = suppose(("not", goal)), dict.fromkeys(free_variables(goal))
        try:
            Query(self.space, [denied, *known], [x for x in names if x not in ends][:4]).try_terms()
        except Conflict as conflict:
            return self.space.rewriter.have(goal, conflict.core, [denied])
        return None

    def _each(
        self, goal: Expr, parts: Sequence[Expr], known: Sequence[Fact], attempt: Attempt
    ) -> Fact | None:
        proved: list[Fact] = []
        for part in parts:
            if (fact := attempt(part, [*known, *proved])) is None:
                return None
            proved.append(fact)
        return have(goal, proved)

    def _directly(self, goal: Expr, known: Sequence[Fact], effort: Effort) -> Fact | None:
        key = (
            "directly",
            goal,
            replace(effort, inductions=0),
            frozenset(f.formula for f in known),
        )
        failed: list[bool] = self.space.once(key, list)
        denied = suppose(("not", goal))
        if not failed:
            try:
                saturate(self.space, goal, denied, known, effort, self.prove)
            except Conflict as conflict:
                return self.space.rewriter.have(goal, conflict.core, [denied])
            failed.append(True)
        return None


def _indicated(is_one: Expr) -> Fact:
    """If the indicator of a formula is 1, the formula is true."""

    def leaf(abstraction: Abstraction, _: Budget) -> list[Step]:
        indicator = abstraction.abstract(is_one[1])
        equations = [
            {"multiplier": sign, "equation": ("=", indicator, value)}
            for sign, value in (("-1", "1"), ("1", "0"))
        ]
        one = {"weight": "1", "factors": [], "squares": []}
        return [{"rule": "combine", "products": [one], "equations": equations}]

    return have(implies([is_one], is_one[1][1]), [], leaf=leaf)
