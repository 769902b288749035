"""The pure equilibria of a market, its optimum, and the welfare regret at equilibrium (WRaE)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from algorithms.market.model import Market
from algorithms.market.names import MarketNames
from algorithms.market.tables import Tables, Weights
from gamecert.core.errors import InputError, LimitReached
from gamecert.core.formula import Scalar
from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.game import Polymatrix
from gamecert.finite.polymatrix.optimum import OptimumSearch, maximise
from gamecert.finite.polymatrix.portfolio import (
    best_profile,
    egalitarian_equilibria,
    equilibria,
    maximin_profile,
)
from gamecert.finite.polymatrix.product import join, join_equilibria
from gamecert.finite.polymatrix.pure import EquilibriumSet, ScoredProfile, search_equilibria
from gamecert.finite.polymatrix.slices import MAX_TRACE
from gamecert.finite.solution import Outcome, Solution

DEFAULT_LIMIT = 10_000


@dataclass(frozen=True)
class Trace:
    """How one group of buyers was searched. The optimum's numbers are welfare times `scale`."""

    searches: list[list[int]]
    optimum_search: OptimumSearch
    scale: int


@dataclass(frozen=True)
class MarketSolution(Solution):
    """`dominant[i]` holds buyer i's orders that are best whatever the others buy.

    Where there is no pure equilibrium, `unstable_group` is a group of buyers who have none among
    themselves, whatever the others buy.
    """

    dominant: tuple[tuple[int, ...], ...]
    unstable_group: tuple[int, ...]
    traces: Mapping[tuple[int, ...], Trace] = field(repr=False, compare=False)

    @property
    def restless(self) -> tuple[int, ...]:
        """Another name for `unstable_group`."""
        return self.unstable_group


class Welfare:
    """A market's welfare, group by group, and its optimum. Neither depends on the equilibria."""

    def __init__(self, tables: Tables, watch: Watch, record: bool = False) -> None:
        weights = Weights.of_welfare(tables.alpha)
        self.scale = tables.scale * weights.scale
        self.objectives = list(tables.games(weights))
        self.optimum_searches: dict[int, OptimumSearch] = {}
        parts = []
        for group, objective in enumerate(self.objectives):
            if not isinstance(objective, Polymatrix):
                order = _best_orders(objective)[0]
                part: ScoredProfile = (order,), objective[order]
            elif record:
                part, self.optimum_searches[group] = maximise(
                    objective, tables.linked(group), watch, True
                )
            else:
                part = best_profile(objective, tables.linked(group), watch)
            parts.append(part)
        self.optimum = join(tables.groups, parts)


def solution_of(
    found: EquilibriumSet, optimum: ScoredProfile, scale: int, names: MarketNames
) -> Solution:
    """The answer in users' units, from searches on numbers times `scale`."""

    def outcome(entry: ScoredProfile) -> Outcome:
        return Outcome(entry[0], Fraction(entry[1], scale))

    best, worst = (end and outcome(end) for end in (found.best, found.worst))
    listed = tuple(map(outcome, found.first))
    return Solution(listed, found.count, outcome(optimum), best, worst, names=names)


def solve(
    market: Market, limit: int = DEFAULT_LIMIT, *, watch: Watch | None = None, record: bool = False
) -> MarketSolution:
    """Solve a market exactly, listing at most `limit` equilibria. A tie is not a deviation.

    Among profiles of equal welfare, the optimum and the extremes are the first.
    `record` keeps the traces from which a certificate is written.
    """
    check_limit(limit)
    watch = watch or Watch()
    tables = Tables(market)
    if record:
        check_recordable(tables, watch)
    welfare = Welfare(tables, watch, record)
    games = tables.games(Weights.of_utility(tables.alpha))
    parts, traces = [], {}
    dominant: dict[int, tuple[int, ...]] = {}
    for group, (game, objective) in enumerate(zip(games, welfare.objectives, strict=True)):
        buyers = tables.groups[group]
        if isinstance(game, Polymatrix) and isinstance(objective, Polymatrix):
            dominant.update(zip(buyers, game.dominant_actions(), strict=True))
            if record:
                found, steps = search_equilibria(
                    game, objective.objective, max(limit, 1), watch, True
                )
                traces[tuple(buyers)] = Trace(
                    [steps], welfare.optimum_searches[group], welfare.scale
                )
            else:
                found = equilibria(game, objective, max(limit, 1), watch)
        else:
            assert isinstance(game, list) and isinstance(objective, list)
            watch.check()
            best = dominant[buyers[0]] = _best_orders(game)
            found = EquilibriumSet.of(
                [((order,), objective[order]) for order in best], max(limit, 1)
            )
        parts.append(found)
    whole = join_equilibria(tables.groups, parts, limit)
    empty = (group for group, part in zip(tables.groups, parts, strict=True) if not part.count)
    return MarketSolution(
        **vars(solution_of(whole, welfare.optimum, welfare.scale, MarketNames(market))),
        dominant=tuple(dominant[buyer] for buyer in market.buyers),
        unstable_group=tuple(next(empty, ())),
        traces=traces,
    )


def solve_egalitarian(
    market: Market, limit: int = DEFAULT_LIMIT, *, watch: Watch | None = None
) -> Solution:
    """The same answer where welfare is the least utility of any buyer.

    Unlike the sum, this depends on α and does not separate: all the buyers are one group.
    The optimum need not be the first among its equals.
    """
    check_limit(limit)
    watch = watch or Watch()
    tables = Tables(market)
    weights = Weights.of_utility(tables.alpha)
    game = tables.whole_game(weights)
    found = egalitarian_equilibria(game, limit, watch)
    start = found.best or Welfare(tables, watch).optimum
    optimum = maximin_profile(game, start[0], watch)
    return solution_of(found, optimum, tables.scale * weights.scale, MarketNames(market))


def check_limit(limit: int) -> None:
    if limit < 0:
        raise InputError(f"the limit on listed equilibria cannot be negative, and is {limit}")


def check_recordable(tables: Tables, watch: Watch) -> None:
    """A trace has a step for each equilibrium, and counting them can be far quicker."""
    for game in tables.games(Weights.of_utility(tables.alpha)):
        if isinstance(game, Polymatrix) and game.actions**game.players > MAX_TRACE:
            nothing = Polymatrix(np.zeros_like(game.own), np.zeros_like(game.pair))
            if equilibria(game, nothing, 0, watch).count > MAX_TRACE:
                raise LimitReached(
                    f"a certificate names every equilibrium of interacting buyers, and these pass "
                    f"the limit of {MAX_TRACE:,}; ask for the answer without one"
                )


def _best_orders(values: list[Scalar]) -> tuple[int, ...]:
    top = max(values)
    return tuple(order for order, value in enumerate(values) if value == top)
