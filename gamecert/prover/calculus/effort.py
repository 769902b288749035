"""How hard one goal is tried, and the way back to the search for its subgoals."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from gamecert.kernel.polynomial import Polynomial
from gamecert.prover.budget import Budget
from gamecert.prover.calculus.known import Known
from gamecert.prover.calculus.scope import Scope


@dataclass(frozen=True)
class Effort:
    search: "Callable[[Effort, Scope, Polynomial, bool], Known | None]"
    budget: Budget
    width: int  # how many plans are tried for one goal
    depth: int  # how many derivatives, cuts and changes of variable may still be nested

    def prove(self, scope: Scope, polynomial: Polynomial, strict: bool) -> Known | None:
        """That the polynomial is positive or, unless `strict`, at least not negative."""
        return self.search(self, scope, polynomial, strict)

    def deeper(self, at_most: int | None = None) -> "Effort":
        depth = self.depth - 1
        return replace(self, depth=depth if at_most is None else min(depth, at_most))

    def cases(
        self, scope: Scope, question: Polynomial, goal: Polynomial, strict: bool
    ) -> Known | None:
        """The goal, both where `question` is positive and where it is not."""

        def prove(side: Scope) -> Known | None:
            return self.prove(side, goal, strict)

        return scope.split("<", question, prove, prove)
