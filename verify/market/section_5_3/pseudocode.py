"""Algorithm 1 and UCB as printed, for the cross-checks. It shares no code with the learners.

Where the paper leaves a choice, it makes the one that `algorithms.market.bandit` documents.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction as F
from functools import cache
from itertools import permutations, product
from typing import NamedTuple, TypeAlias, TypeVar

K = TypeVar("K")

Means: TypeAlias = Sequence[tuple[F, F]]
"""One buyer's mean gain and created externality, by order."""

Law: TypeAlias = dict[tuple[F, F], F]
"""The probability of each pair of one buyer's effective regret and its part of welfare regret."""


class Arm(NamedTuple):
    order: int
    pulls: int = 0
    total: float = 0.0


Arms: TypeAlias = tuple[Arm, ...]
"""The active orders, earliest first."""


@dataclass(frozen=True)
class Reference:
    zooming: bool
    sellers: int
    horizon: int
    lipschitz: float
    constant: float = 12

    def radius(self, pulls: int) -> float:
        return math.sqrt(self.constant * math.log(self.horizon) / (pulls + 1))

    def uncovered(self, arms: Arms) -> tuple[int, ...]:
        scale = self.sellers / self.lipschitz
        return _outside(
            self.sellers, tuple((a.order, int(scale * self.radius(a.pulls))) for a in arms)
        )

    def choose(self, arms: Arms) -> tuple[Arms, int]:
        """The active orders after this round's activation, and the place of the one to buy."""
        if self.zooming and (uncovered := self.uncovered(arms)):
            arms = (*arms, Arm(min(uncovered, key=lambda order: order ^ arms[0].order)))
        radii = 2 if self.zooming else 1
        indices = [a.total / (a.pulls or 1) + radii * self.radius(a.pulls) for a in arms]
        return arms, indices.index(max(indices))

    def law(self, means: Means, alpha: F, rounds: int) -> Law:
        """Follow every start and every outcome of the noise."""
        starts = list(permutations(range(len(means)), 1 if self.zooming else len(means)))
        states = {tuple(map(Arm, start)): F(1, len(starts)) for start in starts}
        rewards = [list(_rewards(gain, created, alpha)) for gain, created in means]
        for _ in range(rounds):
            following = []
            for before, chance in states.items():
                arms, place = self.choose(before)
                for reward, likelihood in rewards[arms[place].order]:
                    following.append((observed(arms, place, reward), chance * likelihood))
            states = _merged(following)
        own, social = gaps(means, alpha), gaps(means, F(1))
        counts = _merged((tuple(a[:2] for a in arms), chance) for arms, chance in states.items())
        return _merged(
            ((_cost(own, pulls), _cost(social, pulls)), chance) for pulls, chance in counts.items()
        )


def observed(arms: Arms, place: int, reward: float) -> Arms:
    order, pulls, total = arms[place]
    return (*arms[:place], Arm(order, pulls + 1, total + reward), *arms[place + 1 :])


def gaps(means: Means, alpha: F) -> list[F]:
    utilities = [gain - alpha * created for gain, created in means]
    return [max(utilities) - utility for utility in utilities]


def added(first: Law, second: Law) -> Law:
    """The law of the sum of two independent pairs."""
    pairs = product(first.items(), second.items())
    return _merged(((a + c, b + d), p * q) for ((a, b), p), ((c, d), q) in pairs)


def _cost(gap: Sequence[F], pulls: Iterable[tuple[int, int]]) -> F:
    return sum((gap[order] * count for order, count in pulls), F(0))


def _rewards(gain: F, created: F, alpha: F) -> Iterator[tuple[float, F]]:
    gains = (1 if gain > 0 else -1, abs(gain)), (0, 1 - abs(gain))
    for (won, p), (harm, q) in product(gains, ((1, created), (0, 1 - created))):
        if p * q:
            yield won - float(alpha) * harm, p * q


def _merged(weighted: Iterable[tuple[K, F]]) -> dict[K, F]:
    totals: dict[K, F] = {}
    for key, weight in weighted:
        totals[key] = totals.get(key, 0) + weight
    return totals


@cache
def _outside(sellers: int, balls: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
    return tuple(
        order
        for order in range(2**sellers)
        if all((order ^ centre).bit_count() > reach for centre, reach in balls)
    )
