"""The pure equilibria of a market, its optimum, and the welfare regret at equilibrium (WRaE)."""

from dataclasses import dataclass
from fractions import Fraction

from algorithms.market.model import Market, Profile, is_equilibrium, welfare


@dataclass(frozen=True)
class Outcome:
    profile: Profile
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


def solve(market: Market, limit: int = 10_000) -> Solution:
    outcomes = [Outcome(p, Fraction(welfare(market, p))) for p in market.profiles()]
    stable = [outcome for outcome in outcomes if is_equilibrium(market, outcome.profile)]
    return Solution(
        tuple(stable[:limit]),
        len(stable),
        max(outcomes, key=lambda outcome: outcome.welfare),
        max(stable, key=lambda outcome: outcome.welfare, default=None),
        min(stable, key=lambda outcome: outcome.welfare, default=None),
    )
