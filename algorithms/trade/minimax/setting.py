"""Bilateral trade on a finite support, as a finite game between learner and adversary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple, TypeAlias

from algorithms.trade.cells import cells
from algorithms.trade.distribution import Atom
from algorithms.trade.protocol import Feedback, gft, observe

Point: TypeAlias = tuple[Fraction, Fraction]
Block: TypeAlias = tuple[int, ...]
"""The points, by number, that some feedback leaves possible."""


class Offer(NamedTuple):
    """A pair of prices, what it gains at each point, and the points that it cannot tell apart."""

    p: Fraction
    q: Fraction
    gains: tuple[Fraction, ...]
    blocks: frozenset[Block]

    def earns_as_much(self, other: "Offer") -> bool:
        return all(mine >= theirs for mine, theirs in zip(self.gains, other.gains, strict=True))

    def reveals_as_much(self, other: "Offer") -> bool:
        return all(any(set(mine) <= set(theirs) for theirs in other.blocks) for mine in self.blocks)


@dataclass(frozen=True)
class Setting:
    """The adversary picks each round's (seller, buyer) from `support`, all in advance."""

    support: tuple[Point, ...]
    rounds: int
    feedback: Feedback
    prices: int
    factor: Fraction

    @cached_property
    def classes(self) -> list[Offer]:
        """One offer for each way in which prices in [0, 1] can earn and reveal."""
        single = self.prices == 1 or self.feedback is Feedback.FULL
        atoms = [Atom(s, b, 0) for s, b in self.support]
        usable = [cell for cell in cells(atoms) if cell.diagonal or not single]
        # A class is shown by one price where it can be, and by one that no valuation ties.
        usable.sort(key=lambda cell: (not cell.diagonal, -cell.dimension))
        pairs = [cell.sample for cell in usable]
        offers: dict[object, Offer] = {}
        for p, q in pairs:
            offer = self._offer(p, q)
            offers.setdefault((offer.gains, offer.blocks), offer)
        return list(offers.values())

    @cached_property
    def offers(self) -> list[Offer]:
        """The classes that no other matches both in what it earns and in what it reveals."""
        kept: list[Offer] = []
        for offer in sorted(self.classes, key=lambda o: (-len(o.blocks), -sum(o.gains))):
            if not any(k.earns_as_much(offer) and k.reveals_as_much(offer) for k in kept):
                kept.append(offer)
        return sorted(kept)

    @cached_property
    def last_offers(self) -> list[Offer]:
        """The offers worth posting when nothing is left to learn for. They have one price."""
        kept: list[Offer] = []
        for offer in sorted(self.classes, key=lambda o: (o.p != o.q, -sum(o.gains))):
            if not any(k.earns_as_much(offer) for k in kept):
                kept.append(offer)
        return sorted(kept)

    @property
    def transparent(self) -> bool:
        """Whether the learner can always tell the point from the feedback, at no cost."""
        return all(len(offer.blocks) == len(self.support) for offer in self.offers)

    def best_in_hindsight(self, counts: Sequence[int]) -> Fraction:
        """The most that a fixed price gains from these numbers of rounds at each point."""
        return max(
            sum((n * gain for n, gain in zip(counts, offer.gains, strict=True) if n), Fraction(0))
            for offer in self.last_offers
        )

    def _offer(self, p: Fraction, q: Fraction) -> Offer:
        seen: dict[object, list[int]] = {}
        for number, (s, b) in enumerate(self.support):
            seen.setdefault(observe(self.feedback, p, q, s, b), []).append(number)
        gains = tuple(Fraction(gft(p, q, s, b)) for s, b in self.support)
        return Offer(p, q, gains, frozenset(map(tuple, seen.values())))


def tallies(points: int, rounds: int) -> Iterator[tuple[int, ...]]:
    """Every way to share the rounds among the points."""
    for bars in combinations(range(rounds + points - 1), points - 1):
        yield tuple(high - low - 1 for low, high in pairwise((-1, *bars, rounds + points - 1)))
