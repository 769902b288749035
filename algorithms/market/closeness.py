"""The closeness assumption of §5, decided exactly.

At normalised Hamming distance D from a buyer's dominant order, the gap Δ lies in
[λ(D − 1/k), λD]. The paper prints Δ with its sign reversed. Among tied dominant orders, one that
meets the assumption is enough.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from algorithms.market.confidence import is_close
from algorithms.market.means import Means, means_of
from algorithms.market.model import Market
from gamecert.core.exact import rational


@dataclass(frozen=True)
class Gap:
    """What an order at some distance from the dominant one loses against it."""

    order: int
    distance: Fraction
    gap: Fraction


@dataclass(frozen=True)
class Closeness:
    """One buyer's verdict. It holds around `dominant` for λ from `least` to `greatest`.

    `greatest` is None where λ has no upper limit, and below `least` where no λ will do.
    """

    dominant: int
    violation: Gap | None
    least: Fraction
    greatest: Fraction | None

    @property
    def holds(self) -> bool:
        return self.violation is None


def closeness(
    market: Market | Means, lipschitz: object = 1, alpha: object = None
) -> tuple[Closeness, ...]:
    """The verdict for each buyer, at λ = `lipschitz` and, by default, the market's own α."""
    means = means_of(market)
    share = means.alpha if alpha is None else rational(alpha)
    return tuple(_buyer(means, buyer, rational(lipschitz), share) for buyer in range(means.buyers))


def common_lipschitz(verdicts: Iterable[Closeness]) -> tuple[Fraction, Fraction | None] | None:
    """A range of λ > 0 at which all of these hold, or None. A tied buyer may allow others too."""
    lows, highs = zip(*((verdict.least, verdict.greatest) for verdict in verdicts), strict=True)
    least, greatest = max(lows), min((high for high in highs if high is not None), default=None)
    return (least, greatest) if greatest is None or 0 < greatest >= least else None


def _buyer(means: Means, buyer: int, lipschitz: Fraction, alpha: Fraction) -> Closeness:
    tied = means.best_orders(buyer, alpha)
    # For λ > 0 every tied order must neighbour the centre, which leaves two centres at most.
    near = tied[: means.sellers + 2]
    centres = [int(order) for order in near if np.bitwise_count(near ^ order).max() <= 1]
    utilities = means.utilities(buyer, alpha)
    verdicts = [
        _around(centre, utilities, means.level[buyer], means.sellers, lipschitz)
        for centre in centres or [int(tied[0])]
    ]
    return next((verdict for verdict in verdicts if verdict.holds), verdicts[0])


def _around(
    centre: int, utilities: list[Fraction], level: np.ndarray, sellers: int, lipschitz: Fraction
) -> Closeness:
    flips = np.bitwise_count(np.arange(len(level)) ^ centre)
    best, step = utilities[level[centre]], Fraction(1, sellers)
    extremes = []  # the least and the greatest gap at each distance
    for count in range(1, sellers + 1):
        sphere = np.flatnonzero(flips == count)
        levels = np.flatnonzero(np.bincount(level[sphere])).tolist()
        for pick in (min, max):
            extreme = pick(levels, key=utilities.__getitem__)
            order = int(sphere[np.argmax(level[sphere] == extreme)])
            extremes.append(Gap(order, count * step, best - utilities[extreme]))
    return Closeness(
        centre,
        next((e for e in extremes if not is_close(lipschitz, e.distance, step, e.gap)), None),
        max(e.gap / e.distance for e in extremes),
        min((e.gap / (e.distance - step) for e in extremes if e.distance > step), default=None),
    )
