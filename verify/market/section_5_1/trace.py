"""One buyer's run of Algorithm 1, as sequences that obey its rules, for every k and T.

Any uncovered order may be activated, ties may go any way, and the means may be any numbers.
`market.trace.runs` checks the shipped learner against the same rules.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import floor, log, sqrt
from typing import Any

from algorithms.market.confidence import covers, is_close, squared_radius, zooming_index
from gamecert.audit.api import ForAll, Function, Hint, Nat, Real, Seq, termwise, use


@dataclass(frozen=True)
class Run:
    """The first `rounds` of the T rounds, on `size` orders from k sellers. Both count from 0."""

    T: int
    k: int
    size: int
    lipschitz: Any
    distance: Any  # of two orders
    utility: Any  # by order: the expected effective utility
    best: int  # the dominant order
    rounds: int
    first: int  # the order that is active at the start
    since: Any  # by order: the round in which it is activated, if that is one of `rounds`
    bought: Any  # by round
    pulls: Any  # by round and order, as are the next two: its value when the round starts
    mean: Any
    radius: Any

    def gap(self, a: Any) -> Any:
        return self.utility[self.best] - self.utility[a]

    def index(self, t: int, a: Any) -> Any:
        return zooming_index(self.mean[t, a], self.radius[t, a])

    def covers(self, t: int, a: Any, b: Any) -> Any:
        return covers(self.lipschitz, self.distance(a, b), self.radius[t, a] ** 2)

    def was_covered(self, t: int, b: int) -> bool:
        """When round t starts."""
        return any(self.since[a] < t and self.covers(t, a, b) for a in range(self.size))

    def is_covered(self, t: int, b: int) -> bool:
        """When the buyer chooses in round t."""
        return any(self.since[a] <= t and self.covers(t, a, b) for a in range(self.size))

    def always(self, holds: Callable[[int, int], Any], more: int = 0) -> bool:
        """In each round, and this many more, for each order."""
        return all(all(holds(t, a) for a in range(self.size)) for t in range(self.rounds + more))

    def active_pairs(self, holds: Callable[[int, int], Any]) -> bool:
        """For any two orders that are active after these rounds."""
        since, end = self.since, self.rounds
        return each_pair(self.size, lambda a, b: since[a] >= end or since[b] >= end or holds(a, b))

    def termwise(self, holds: Callable[[int, int], Any], using: Callable[[int, int], Any]) -> Hint:
        """Prove `always(holds)`, with the hints `using(t, a)`."""
        return termwise(
            lambda t: all(holds(t, a) for a in range(self.size)),
            self.rounds,
            using=lambda t: [termwise(partial(holds, t), self.size, using=partial(using, t))],
        )

    def squared(self, t: Any, a: int) -> Hint:
        """The square of a radius."""
        return use(_squared, n=self.pulls[t, a], c=self.radius[t, a])

    # The market

    def is_long(self) -> bool:
        return self.T >= 2 and (self.T >= 21 or self.lipschitz <= 2)

    def is_cube(self) -> bool:
        return is_cube(self.k, self.size, self.distance)

    def has_gaps(self) -> bool:
        """The dominant order is best, by no more than the model allows (`market.gap-range`)."""
        return self.best < self.size and all(0 <= self.gap(a) <= 3 for a in range(self.size))

    def is_close(self) -> bool:
        return (
            self.k >= 1
            and self.lipschitz > 0
            and all(
                is_close(self.lipschitz, self.distance(a, self.best), 1 / self.k, self.gap(a))
                for a in range(self.size)
            )
        )

    # The rules

    def has_radii(self) -> bool:
        pulls, radius = self.pulls, self.radius
        return self.T >= 2 and self.always(
            lambda t, a: pulls[t, a] >= 0 and radius[t, a] == radius_after(self.T, pulls[t, a]),
            more=1,
        )

    def counts(self) -> bool:
        pulls = self.pulls
        return all(pulls[0, a] == 0 for a in range(self.size)) and self.always(
            lambda t, a: pulls[t + 1, a] == pulls[t, a] + (1 if self.bought[t] == a else 0)
        )

    def starts(self) -> bool:
        since = self.since
        return self.first < self.size and all(
            since[a] == floor(since[a]) and (since[a] < 0) == (a == self.first)
            for a in range(self.size)
        )

    def activates_if_needed(self) -> bool:
        return self.always(
            lambda t, b: self.was_covered(t, b) or any(self.since[a] == t for a in range(self.size))
        )

    def activates_the_uncovered(self) -> bool:
        return self.always(lambda t, b: self.since[b] != t or not self.was_covered(t, b))

    def activates_singly(self) -> bool:
        since = self.since
        return each_pair(self.size, lambda a, b: since[a] != since[b] or since[a] >= self.rounds)

    def buys_the_active(self) -> bool:
        return all(
            a == floor(a) and 0 <= a < self.size and self.since[a] <= t
            for t, a in enumerate(self.bought[: self.rounds])
        )

    def buys_the_highest(self) -> bool:
        return self.always(
            lambda t, a: self.since[a] > t or self.index(t, a) <= self.index(t, self.bought[t])
        )

    def rules(self) -> list[bool]:
        return [
            self.counts(),
            self.starts(),
            self.activates_if_needed(),
            self.activates_the_uncovered(),
            self.activates_singly(),
            self.buys_the_active(),
            self.buys_the_highest(),
        ]

    def conditions(self) -> list[bool]:
        """The conditions for covering."""
        return [
            self.has_radii(),
            self.is_close(),
            self.has_gaps(),
            self.is_cube(),
            self.is_long(),
            *self.rules(),
        ]

    def is_clean(self) -> bool:
        mean, radius = self.mean, self.radius
        return self.always(lambda t, a: abs(mean[t, a] - self.utility[a]) <= radius[t, a], more=1)


def radius_after(T: Any, pulls: Any) -> Any:
    return sqrt(squared_radius(log(T), pulls))


def _not_negative(T: Real, n: Real) -> ForAll:
    return ForAll(given=[T >= 2, n >= 0], then=squared_radius(log(T), n) >= 0)


def _root(x: Real, c: Real) -> ForAll:
    return ForAll(given=[x >= 0, c == sqrt(x)], then=c**2 == x)


def _squared(T: Real, n: Real, c: Real) -> ForAll:
    given = [T >= 2, n >= 0, c == radius_after(T, n)]
    square = squared_radius(log(T), n)
    return ForAll(
        given=given, then=c**2 == square, using=[use(_not_negative), use(_root, x=square)]
    )


def each_pair(size: int, holds: Callable[[int, int], Any]) -> bool:
    """For any two orders that differ."""
    return all(all(a == b or holds(a, b) for b in range(size)) for a in range(size))


def is_cube(k: int, size: int, distance: Any) -> bool:
    """What the proofs use of the Hamming distance. `market.hamming` proves it for every k."""
    orders = range(size)
    return (
        (k > 1 or size == 2)
        and all(distance(a, a) == 0 for a in orders)
        and each_pair(
            size, lambda a, b: k * distance(a, b) >= 1 >= distance(a, b) == distance(b, a)
        )
        and all(any(distance(a, b) == 1 for a in orders) for b in orders)
    )


def for_any_run(statement: Callable[[Run], ForAll]) -> Callable[..., ForAll]:
    """The claim whose variables are the parts of a run."""

    def claimed(
        T: Nat, k: Nat, size: Nat, lipschitz: Real, distance: Function, utility: Seq, best: Nat,
        rounds: Nat, first: Nat, since: Seq, bought: Seq, pulls: Seq, mean: Seq, radius: Seq,
    ) -> ForAll:  # fmt: skip
        market = T, k, size, lipschitz, distance, utility, best
        return statement(Run(*market, rounds, first, since, bought, pulls, mean, radius))

    claimed.__doc__, claimed.__name__ = statement.__doc__, statement.__name__
    return claimed


def example() -> dict[str, Any]:
    """One round on one seller. The dominant order is activated, and the other is bought."""
    return {
        "T": 21, "k": 1, "size": 2, "lipschitz": 7, "distance": lambda a, b: abs(a - b),
        "utility": [-2, 1], "best": 1, "rounds": 1, "first": 0, "since": [-1, 0], "bought": [0],
        "pulls": [[0, 0], [1, 0]], "mean": lambda t, a: 0,
        "radius": lambda t, a: radius_after(21, 1 if (t, a) == (1, 0) else 0),
    }  # fmt: skip
