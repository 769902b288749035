"""A market's pure equilibria at every α from 0 to 1, exactly."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise, repeat
from math import lcm
from typing import TypeAlias

from algorithms.market import spans
from algorithms.market.model import Market
from algorithms.market.names import MarketNames
from algorithms.market.phases import PhaseDiagram, Piece
from algorithms.market.solve import (
    DEFAULT_LIMIT,
    Trace,
    Welfare,
    check_limit,
    check_recordable,
    solution_of,
)
from algorithms.market.tables import Tables, Weights
from gamecert.core.errors import LimitReached
from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.game import Polymatrix
from gamecert.finite.polymatrix.interleaving import finish, interleave
from gamecert.finite.polymatrix.portfolio import equilibria
from gamecert.finite.polymatrix.product import join_equilibria
from gamecert.finite.polymatrix.pure import MAX_ENTRIES, EquilibriumSet, ScoredProfile

Moment: TypeAlias = tuple[Fraction, bool]
"""An α, and whether it means just after that α."""

Changes: TypeAlias = Iterator[tuple[Moment, EquilibriumSet]]
"""A group's equilibria at α = 0, and from each moment at which they change."""

_FIRST, _LAST = (Fraction(0), False), (Fraction(1), True)


def sweep(
    market: Market, limit: int = DEFAULT_LIMIT, *, certify: bool = False, watch: Watch | None = None
) -> PhaseDiagram:
    """Cut [0, 1] into pieces, listing at most `limit` equilibria in each.

    With `certify`, the diagram has a certificate, which the kernel has accepted.
    """
    check_limit(limit)
    watch = watch or Watch()
    tables = Tables(market)
    if certify:
        check_recordable(tables, watch)
    welfare, names = Welfare(tables, watch, certify), MarketNames(market)
    traces: dict[tuple[int, ...], Trace] = {}
    streams = (
        zip(changes, repeat(group))
        for group, changes in enumerate(_changes(tables, welfare, max(limit, 1), watch, traces))
    )
    parts = [EquilibriumSet.of((), 0)] * len(tables.groups)
    pieces: list[Piece] = []
    entries = 0
    merged = heapq.merge(*streams, key=_moment)
    for (alpha, after), changed in groupby(merged, key=_moment):
        watch.check()
        for (_, part), group in changed:
            parts[group] = part
        if pieces:
            if not (pieces[-1].count or all(part.count for part in parts)):
                continue
            pieces[-1] = replace(pieces[-1], end=alpha, closed=(pieces[-1].closed[0], after))
        whole = join_equilibria(tables.groups, parts, limit)
        found = solution_of(whole, welfare.optimum, welfare.scale, names)
        pieces.append(Piece(**vars(found), start=alpha, end=Fraction(1), closed=(not after, True)))
        entries += (len(found.equilibria) + 2) * tables.buyers
        if entries > 2 * MAX_ENTRIES:
            raise LimitReached(
                f"the pieces would hold more than {2 * MAX_ENTRIES:,} orders; list fewer equilibria"
            )
    if not certify:
        return PhaseDiagram(tuple(pieces))
    from algorithms.market.certificate import sweep_certificate

    return PhaseDiagram(tuple(pieces), sweep_certificate(market, pieces, traces))


def _moment(change: tuple[tuple[Moment, EquilibriumSet], int]) -> Moment:
    return change[0][0]


def _changes(
    tables: Tables, welfare: Welfare, keep: int, watch: Watch, traces: dict[tuple[int, ...], Trace]
) -> Iterator[Changes]:
    """For each group: follow each equilibrium or, if they are many, solve at each breakpoint."""
    extremes = Fraction(0), Fraction(1)
    scale = lcm(*(Weights.of_utility(alpha).scale for alpha in extremes))
    ends = (tables.games(Weights.of_utility(alpha, scale)) for alpha in extremes)
    for group, (at_zero, at_one, objective) in enumerate(
        zip(*ends, welfare.objectives, strict=True)
    ):
        watch.check()
        if not isinstance(objective, Polymatrix):
            assert isinstance(at_zero, list) and isinstance(at_one, list)
            best = spans.buyer_spans(at_zero, at_one)
            yield _followed([(((a,), objective[a]), start, end) for a, start, end in best], keep)
            continue
        assert isinstance(at_zero, Polymatrix) and isinstance(at_one, Polymatrix)
        if optimum_search := welfare.optimum_searches.get(group):  # A certificate is wanted.
            listed, searches = spans.group_spans(at_zero, at_one, objective, watch, True)
            traces[tuple(tables.groups[group])] = Trace(searches, optimum_search, welfare.scale)
            yield _followed(listed, keep)
            continue
        alternative = spans.breakpoints(at_zero, at_one)
        try:
            found = interleave(
                partial(spans.group_spans, at_zero, at_one, objective), alternative, watch
            )
        except spans.TooManyProfiles:
            if not (found := finish(alternative, watch) or set()):
                raise
        if isinstance(found, set):
            yield _solved(at_zero, at_one, objective, sorted(found), keep, watch)
        else:
            yield _followed(found[0], keep)


def _followed(listed: Iterable[spans.Span], keep: int) -> Changes:
    toggled: dict[Moment, set[ScoredProfile]] = defaultdict(set, {_FIRST: set()})
    for profile, start, end in listed:
        toggled[start, False].add(profile)
        toggled[end, True].add(profile)
    active: set[ScoredProfile] = set()
    for moment in sorted(toggled.keys() - {_LAST}):
        active ^= toggled[moment]
        yield moment, EquilibriumSet.of(list(active), keep)


def _solved(
    at_zero: Polymatrix,
    at_one: Polymatrix,
    objective: Polymatrix,
    points: list[Fraction],
    keep: int,
    watch: Watch,
) -> Changes:
    """The equilibria beside a point are among those at it, so they differ only if counts do."""
    samples = [(_FIRST, (0, 1))]
    for start, end in pairwise(points):
        mediant = start.numerator + end.numerator, start.denominator + end.denominator
        samples += [((start, True), mediant), ((end, False), end.as_integer_ratio())]
    count = None
    for number, (moment, alpha) in enumerate(samples):
        game = spans.interpolate(at_zero, at_one, *alpha)
        part = equilibria(game, objective, keep, watch.stage(number, len(samples)))
        if part.count != count:
            yield moment, part
        count = part.count
