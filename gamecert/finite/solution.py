"""The pure equilibria of any finite game, its optimum, and the welfare regret at equilibrium."""

from dataclasses import dataclass, field
from fractions import Fraction

from gamecert.core.tabular import Rows, Tabular, number_text
from gamecert.finite.names import Names


@dataclass(frozen=True)
class Outcome:
    profile: tuple[int, ...]
    welfare: Fraction


@dataclass(frozen=True)
class Solution(Tabular):
    """`equilibria` holds the lexicographically first of the `count` pure equilibria."""

    equilibria: tuple[Outcome, ...]
    count: int
    optimum: Outcome
    best: Outcome | None
    worst: Outcome | None
    names: Names = field(kw_only=True, repr=False, compare=False)

    @property
    def truncated(self) -> bool:
        return len(self.equilibria) < self.count

    @property
    def best_wrae(self) -> Fraction | None:
        return None if self.best is None else self.optimum.welfare - self.best.welfare

    @property
    def worst_wrae(self) -> Fraction | None:
        return None if self.worst is None else self.optimum.welfare - self.worst.welfare

    @property
    def price_of_stability(self) -> Fraction | None:
        """The optimum over the best equilibrium's welfare, if that is positive."""
        return self._price(self.best)

    @property
    def price_of_anarchy(self) -> Fraction | None:
        """The optimum over the worst equilibrium's welfare, if that is positive."""
        return self._price(self.worst)

    def rows(self, most: int | None = None) -> Rows:
        return [[*self.names.players, "welfare", "WRaE"]] + [
            [
                *map(self.names.strategy, range(len(outcome.profile)), outcome.profile),
                *map(number_text, (outcome.welfare, self.optimum.welfare - outcome.welfare)),
            ]
            for outcome in self.equilibria[:most]
        ]

    def _price(self, outcome: Outcome | None) -> Fraction | None:
        return self.optimum.welfare / outcome.welfare if outcome and outcome.welfare > 0 else None
