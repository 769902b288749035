"""The pure equilibria of any finite game, its optimum, and the welfare regret at equilibrium."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Outcome:
    profile: tuple[int, ...]
    welfare: Fraction


@dataclass(frozen=True)
class Solution:
    """`equilibria` holds the lexicographically first of the `count` pure equilibria."""

    equilibria: tuple[Outcome, ...]
    count: int
    optimum: Outcome
    best: Outcome | None
    worst: Outcome | None

    @property
    def truncated(self) -> bool:
        return len(self.equilibria) < self.count

    @property
    def best_wrae(self) -> Fraction | None:
        return None if self.best is None else self.optimum.welfare - self.best.welfare

    @property
    def worst_wrae(self) -> Fraction | None:
        return None if self.worst is None else self.optimum.welfare - self.worst.welfare
