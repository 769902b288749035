"""The doubling trick, and Corollary 1's schedule for α."""

import math
from fractions import Fraction
from typing import NamedTuple

from algorithms.market.confidence import scheduled_alpha


class Phase(NamedTuple):
    """The learners start afresh, tuned for `horizon`, and play `rounds` rounds at `alpha`."""

    horizon: int
    rounds: int
    alpha: Fraction


def corollary_rates(sellers: int, horizon: int) -> tuple[float, float]:
    """The two terms of Theorem 3, for each round."""
    log = math.log(horizon)
    near_rate = sellers**2 * math.sqrt(log / horizon)
    far_rate = sellers**3 * 2 ** (3 * sellers / 4) * log**2 / horizon
    return near_rate, far_rate


def corollary_alpha(sellers: int, horizon: int) -> Fraction:
    """Corollary 1's α, to nine decimals."""
    return round(Fraction(scheduled_alpha(*corollary_rates(sellers, horizon))), 9)


def doubling_phases(rounds: int, sellers: int, alpha: Fraction | None = None) -> tuple[Phase, ...]:
    """Phases of 2, 4, 8, … rounds, the last cut short. With no `alpha`, it follows Corollary 1."""
    phases = []
    horizon = 2
    while rounds > 0:
        share = corollary_alpha(sellers, horizon) if alpha is None else alpha
        phases.append(Phase(horizon, min(horizon, rounds), share))
        rounds -= horizon
        horizon *= 2
    return tuple(phases)
