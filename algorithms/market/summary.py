"""Learners' results on a market, beside the assumptions of the paper's bounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from algorithms.market.closeness import Closeness, closeness, common_lipschitz
from algorithms.market.guarantees import Violation, scope
from algorithms.market.means import Means
from algorithms.market.model import Market
from algorithms.market.online import Learning, equilibrium_regret
from algorithms.market.schedule import Phase


@dataclass(frozen=True)
class Summary:
    """The results of `learn` for one or more learners, which played the same phases."""

    market: Market
    means: Means
    lipschitz: Fraction
    schedule: bool
    results: Sequence[Learning]

    @property
    def phases(self) -> Sequence[Phase]:
        return self.results[0].phases

    @cached_property
    def verdicts(self) -> dict[Fraction, tuple[Closeness, ...]]:
        """Closeness at each α that was played."""
        alphas = dict.fromkeys(phase.alpha for phase in self.phases)
        return {alpha: closeness(self.means, self.lipschitz, alpha) for alpha in alphas}

    @property
    def violations(self) -> Sequence[Violation]:
        return scope(replace(self.market, alpha=self.phases[-1].alpha)).violations

    @property
    def dominant(self) -> list[int]:
        return [verdict.dominant for verdict in self.verdicts[self.phases[-1].alpha]]

    @property
    def equilibrium_regret(self) -> Fraction:
        return equilibrium_regret(self.means, self.phases)

    def closeness(self) -> dict[str, Any]:
        """Whether it holds throughout, its first violation, and the λ at which it would hold."""
        violations = (
            {
                "buyer": buyer,
                "alpha": alpha,
                "dominant": verdict.dominant,
                **vars(verdict.violation),
            }
            for alpha, verdicts in self.verdicts.items()
            for buyer, verdict in enumerate(verdicts)
            if verdict.violation
        )
        first = next(violations, None)
        fitting = common_lipschitz(v for verdicts in self.verdicts.values() for v in verdicts)
        return {"holds": first is None, "violation": first, "lambda_range": fitting}
