"""The pure equilibria of a market, its optimum, and the welfare regret at equilibrium (WRaE)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from algorithms.errors import InputError
from algorithms.formula import Scalar
from algorithms.games.optimum import Bounding, maximin, maximise
from algorithms.games.polymatrix import Polymatrix
from algorithms.games.product import join, join_censuses
from algorithms.games.pure import Census, Valued, census
from algorithms.games.watch import Watch
from algorithms.market.model import Market, Profile
from algorithms.market.tables import Tables, Weights

DEFAULT_LIMIT = 10_000


@dataclass(frozen=True)
class Outcome:
    profile: Profile
    welfare: Fraction


@dataclass(frozen=True)
class Equilibria:
    """`equilibria` holds the lexicographically first of the `count` pure equilibria.

    `best` and `worst` are taken over all of them. Among equals, the first profile is chosen.
    """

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


@dataclass(frozen=True)
class Trace:
    """How one group of buyers was searched. The bounding's numbers are welfare times `scale`."""

    steps: list[int]
    bounding: Bounding
    scale: int


@dataclass(frozen=True)
class Solution(Equilibria):
    """`dominant[i]` holds buyer i's orders that are best whatever the others buy."""

    dominant: tuple[tuple[int, ...], ...]
    traces: Mapping[tuple[int, ...], Trace] = field(repr=False, compare=False)


class Welfare:
    """A market's welfare, group by group, and its optimum. Neither depends on the equilibria."""

    def __init__(self, tables: Tables, watch: Watch, record: bool = False) -> None:
        weights = Weights.of_welfare(tables.alpha)
        self.scale = tables.scale * weights.scale
        self.objectives = list(tables.games(weights))
        self.boundings: dict[int, Bounding] = {}
        parts = []
        for group, objective in enumerate(self.objectives):
            if isinstance(objective, Polymatrix):
                part, bounding = maximise(objective, tables.linked(group), watch, record)
                if record:
                    self.boundings[group] = bounding
            else:
                order = _best_orders(objective)[0]
                part = (order,), objective[order]
            parts.append(part)
        self.optimum = self.outcome(join(tables.groups, parts))

    def outcome(self, found: Valued) -> Outcome:
        return Outcome(found[0], Fraction(found[1], self.scale))

    def equilibria(self, found: Census) -> Equilibria:
        best, worst = (end and self.outcome(end) for end in (found.best, found.worst))
        listed = tuple(map(self.outcome, found.first))
        return Equilibria(listed, found.count, self.optimum, best, worst)


def solve(
    market: Market, limit: int = DEFAULT_LIMIT, *, watch: Watch | None = None, record: bool = False
) -> Solution:
    """Solve a market exactly, listing at most `limit` equilibria. A tie is not a deviation.

    `record` keeps the traces from which a certificate is written.
    """
    check_limit(limit)
    watch = watch or Watch()
    tables = Tables(market)
    welfare = Welfare(tables, watch, record)
    games = tables.games(Weights.of_utility(tables.alpha))
    censuses, traces = [], {}
    dominant: dict[int, tuple[int, ...]] = {}
    for group, (game, objective) in enumerate(zip(games, welfare.objectives, strict=True)):
        buyers = tables.groups[group]
        if isinstance(game, Polymatrix) and isinstance(objective, Polymatrix):
            found, steps = census(game, objective, max(limit, 1), watch, record)
            dominant.update(zip(buyers, game.dominant_actions(), strict=True))
            if record:
                traces[tuple(buyers)] = Trace(steps, welfare.boundings[group], welfare.scale)
        elif isinstance(game, list) and isinstance(objective, list):
            watch.check()
            best = dominant[buyers[0]] = _best_orders(game)
            found = Census.of([((order,), objective[order]) for order in best], max(limit, 1))
        censuses.append(found)
    whole = welfare.equilibria(join_censuses(tables.groups, censuses, limit))
    return Solution(
        **vars(whole), dominant=tuple(dominant[buyer] for buyer in market.buyers), traces=traces
    )


def egalitarian_optimum(market: Market, *, watch: Watch | None = None) -> Outcome:
    """A profile at which the least utility, here its `welfare`, is greatest.

    Unlike the sum of the utilities, this depends on α and does not separate by buyer.
    """
    watch = watch or Watch()
    tables = Tables(market)
    weights = Weights.of_utility(tables.alpha)
    game = tables.whole_game(weights)
    profile, least = maximin(game, Welfare(tables, watch).optimum.profile, watch)
    return Outcome(profile, Fraction(least, tables.scale * weights.scale))


def check_limit(limit: int) -> None:
    if limit < 0:
        raise InputError(f"the limit on listed equilibria cannot be negative, and is {limit}")


def _best_orders(values: list[Scalar]) -> tuple[int, ...]:
    top = max(values)
    return tuple(order for order, value in enumerate(values) if value == top)
