"""What all attempts on one statement share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from gamecert.kernel.binders import Lambda, implies, substitute
from gamecert.kernel.deduction import Abstraction, Start
from gamecert.kernel.facts import FACTS
from gamecert.kernel.syntax import Expr
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.induction.facts import Axioms, Derivation, Fact, Theorem, have
from gamecert.prover.induction.formulas import subterms
from gamecert.prover.induction.normal import LONGEST, Normal
from gamecert.prover.induction.rewriting import Rewriter
from gamecert.prover.induction.solver import Solver
from gamecert.prover.rows import Step


@dataclass(frozen=True)
class Effort:
    depth: int = 2  # how deeply the rules for sums may call on one another
    inductions: int = 1
    thorough: bool = False  # whether to try the slow methods for real numbers
    terms: tuple[Expr, ...] = ()  # instances and witnesses that hints suggest
    squares: tuple[Expr, ...] = ()
    rounds: int = 3  # of instances
    guessing: bool = False  # whether to try stronger goals


class Prove(Protocol):
    def __call__(self, goal: Expr, known: Sequence[Fact], effort: Effort) -> Fact | None: ...


class Workspace:
    def __init__(
        self, given: Start, library: Mapping[str, Theorem], budget: Budget, longest: int = LONGEST
    ) -> None:
        self.library, self.budget, self.scope = library, budget, given.scope
        self.first = [Fact(formula) for formula in given.facts]
        self.normal = Normal(equations_of(given.facts[:-1]), longest)
        self.axioms = Axioms([*given.scope.variables, *given.scope.functions])
        self.rewriter = Rewriter(self.normal, self.axioms, self.first, library)
        self.solver = Solver(self.normal, budget)
        self._kept: dict[object, Any] = {}

    def spend_from(self, budget: Budget) -> None:
        self.budget = budget
        self.solver.spend_from(budget)

    def within(self, share: float, attempt: Callable[[], Fact | None]) -> Fact | None:
        """None also if the attempt needs more than this share of what is left."""
        whole = self.budget
        self.spend_from(whole.share(share))
        try:
            return attempt()
        except GaveUp:
            whole.spend(0)
            return None
        finally:
            self.spend_from(whole)

    def once(self, key: object, compute: Callable[[], Any]) -> Any:
        """It is None to a call that `compute` itself leads to."""
        if key not in self._kept:
            self._kept[key] = None
            try:
                self._kept[key] = compute()
            except BaseException:
                del self._kept[key]
                raise
        return self._kept[key]

    def derivation(self, facts: list[Fact]) -> Derivation:
        """From facts that contradict the statement's failure."""
        contradiction = have(("or",), [*facts, self.first[-1]])
        return Derivation(self.first, self.axioms.witnesses, contradiction)

    def named(self, name: str, *arguments: Expr) -> Fact:
        """One of the kernel's facts on ln, exp and floor."""

        def leaf(abstraction: Abstraction, _: Budget) -> list[Step]:
            terms = [abstraction.abstract(argument) for argument in arguments]
            return [{"rule": "fact", "name": name, "arguments": terms}]

        fact: Fact = self.once(
            (name, arguments), lambda: have(FACTS[name](*arguments), [], leaf=leaf)
        )
        return fact

    def lemma(
        self,
        name: str,
        values: Mapping[str, Expr],
        functions: Mapping[str, Lambda],
        prove: Callable[[Expr], Fact | None] = lambda _: None,
    ) -> Fact | None:
        """An instance from the library. Its quantified hypotheses are proved, and the rest kept."""
        if (theorem := self.library.get(name)) is None:
            return None
        conditions, proved = [], []
        for hypothesis in theorem.sentence.hypotheses:
            instance = substitute(hypothesis, values, functions)
            if hypothesis[0] != "all":
                conditions.append(instance)
            elif fact := prove(instance):
                proved.append(fact)
            else:
                return None
        goal = substitute(theorem.sentence.goal, values, functions)
        return have(implies(conditions, goal), [theorem.use(values, functions), *proved])


def equations_of(equations: list[Expr]) -> dict[str, tuple[Expr, Expr]]:
    pairs = zip(equations[::2], equations[1::2], strict=True)
    return {_defined_by(initial): (initial, step) for initial, step in pairs}


def _defined_by(equation: Expr) -> str:
    return str(next(expr for expr in subterms(equation) if expr[0] == "apply")[1])
