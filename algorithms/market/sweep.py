"""The phase diagram of a market: its pure equilibria at every α from 0 to 1, exactly.

Utility is linear in α, so each profile is an equilibrium on one closed interval, or nowhere.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import lcm
from typing import TypeAlias

import numpy as np

from algorithms.errors import LimitReached
from algorithms.formula import Scalar
from algorithms.games.polymatrix import Array, Polymatrix
from algorithms.games.product import join_censuses
from algorithms.games.pure import MAX_ENTRIES, Census, Valued, stable_profiles, valued
from algorithms.games.solution import Solution
from algorithms.games.watch import Watch
from algorithms.market.model import Market
from algorithms.market.solve import DEFAULT_LIMIT, Welfare, check_limit, solution_of
from algorithms.market.tables import Tables, Weights

MAX_PROFILES = 200_000
"""The most profiles of one group of buyers that are an equilibrium at some α."""

_FEW_PROFILES = 1024
_STRETCHES = 32

Span: TypeAlias = tuple[Valued, Fraction, Fraction]
"""A profile with its welfare, and the least and greatest α at which it is an equilibrium."""


@dataclass(frozen=True)
class Piece(Solution):
    """A maximal interval with one set of equilibria. `closed` says which ends belong to it."""

    start: Fraction
    end: Fraction
    closed: tuple[bool, bool]


@dataclass(frozen=True)
class PhaseDiagram:
    pieces: tuple[Piece, ...]

    @property
    def safest(self) -> tuple[Piece, ...]:
        """The pieces on which the worst WRaE is least, among those that have an equilibrium."""
        regrets = [piece.worst_wrae for piece in self.pieces if piece.worst_wrae is not None]
        least = min(regrets, default=None)
        return tuple(piece for piece in self.pieces if piece.count and piece.worst_wrae == least)


def sweep(
    market: Market, limit: int = DEFAULT_LIMIT, *, watch: Watch | None = None
) -> PhaseDiagram:
    """Cut [0, 1] into pieces, listing at most `limit` equilibria in each."""
    check_limit(limit)
    watch = watch or Watch()
    tables = Tables(market)
    welfare = Welfare(tables, watch)
    extremes = Fraction(0), Fraction(1)
    scale = lcm(*(Weights.of_utility(alpha).scale for alpha in extremes))
    ends = (tables.games(Weights.of_utility(alpha, scale)) for alpha in extremes)
    spans = []
    for at_zero, at_one, objective in zip(*ends, welfare.objectives, strict=True):
        if isinstance(objective, Polymatrix):
            assert isinstance(at_zero, Polymatrix) and isinstance(at_one, Polymatrix)
            spans.append(_group_spans(at_zero, at_one, objective, watch))
        else:
            watch.check()
            spans.append(list(_buyer_spans(at_zero, at_one, objective)))
    pieces: list[Piece] = []
    entries = 0
    for start, end, censuses in _phases(spans, max(limit, 1)):
        watch.check()
        point = start == end
        was_empty = bool(pieces) and not pieces[-1].count
        if censuses is None or (was_empty and not all(part.count for part in censuses)):
            pieces[-1] = replace(pieces[-1], end=end, closed=(pieces[-1].closed[0], point))
            continue
        whole = join_censuses(tables.groups, censuses, limit)
        found = solution_of(whole, welfare.optimum, welfare.scale)
        pieces.append(Piece(**vars(found), start=start, end=end, closed=(point, point)))
        entries += (len(found.equilibria) + 2) * tables.buyers
        if entries > 2 * MAX_ENTRIES:
            raise LimitReached(
                f"the pieces would hold more than {2 * MAX_ENTRIES:,} orders; list fewer equilibria"
            )
    return PhaseDiagram(tuple(pieces))


def _phases(
    spans: Sequence[Sequence[Span]], keep: int
) -> Iterator[tuple[Fraction, Fraction, list[Census] | None]]:
    """Each end of a span and each gap between two, with each group's equilibria if any changed."""
    entering, leaving = defaultdict(list), defaultdict(list)
    for group, listed in enumerate(spans):
        for profile, start, end in listed:
            entering[start].append((group, profile))
            leaving[end].append((group, profile))
    active: list[set[Valued]] = [set() for _ in spans]
    censuses = [Census.of((), keep)] * len(spans)

    def toggle(changes: list[tuple[int, Valued]]) -> list[Census] | None:
        for group, profile in changes:
            active[group] ^= {profile}
        for group in {group for group, _ in changes}:
            censuses[group] = Census.of(list(active[group]), keep)
        return censuses if changes else None

    toggle(entering[Fraction(0)])
    yield Fraction(0), Fraction(0), censuses
    for start, end in pairwise(sorted({*entering, *leaving, Fraction(1)})):
        yield start, end, toggle(leaving[start])
        yield end, end, toggle(entering[end])


def _buyer_spans(at_zero: Scalar, at_one: Scalar, welfare: list[Scalar]) -> Iterator[Span]:
    """For a buyer on its own, where each order's line lies on the upper envelope."""
    lines: dict[tuple[Scalar, Scalar], list[int]] = defaultdict(list)
    for order, (left, right) in enumerate(zip(at_zero, at_one, strict=True)):
        lines[right - left, left].append(order)
    hull: list[tuple[Scalar, Scalar, Fraction]] = []
    for slope, height in dict(sorted(lines)).items():  # the highest line of each slope
        start = Fraction(0)
        while hull:
            crossing = Fraction(hull[-1][1] - height, slope - hull[-1][0])
            if crossing >= hull[-1][2]:
                start = crossing
                break
            hull.pop()
        if start <= 1:
            hull.append((slope, height, start))
    ends = [start for _, _, start in hull[1:]] + [Fraction(1)]
    for (slope, height, start), end in zip(hull, ends, strict=True):
        for order in lines[slope, height]:
            yield ((order,), welfare[order]), start, end


def _group_spans(
    at_zero: Polymatrix, at_one: Polymatrix, welfare: Polymatrix, watch: Watch
) -> list[Span]:
    """Search the middle of each short stretch of α, with a tolerance that covers the stretch."""
    halves = 2 * (1 if welfare.actions**welfare.players <= _FEW_PROFILES else _STRETCHES)
    leads = Polymatrix(at_one.own - at_zero.own, at_one.pair - at_zero.pair).greatest_leads()
    tolerance = np.maximum(leads, leads.transpose(0, 2, 1))
    spans: dict[Valued, Span] = {}

    def collect(middle: int, batches: Iterator[Array]) -> None:
        for profiles in batches:
            left, right = at_zero.advantages(profiles), at_one.advantages(profiles)
            low, high = (halves * left + end * (right - left) for end in (middle - 1, middle + 1))
            near = ((low >= 0) | (high >= 0)).all(axis=(1, 2))
            entries = valued(profiles[near], welfare.objective(profiles[near]))
            for entry, before, after in zip(entries, left[near], right[near], strict=True):
                if entry not in spans and (span := _stable_span(before, after)):
                    spans[entry] = (entry, *span)
            if len(spans) > MAX_PROFILES:
                raise LimitReached(
                    f"more than {MAX_PROFILES:,} profiles of interacting buyers are equilibria "
                    "at some α, which is the limit for a sweep"
                )

    for middle in range(1, halves, 2):
        game = Polymatrix(
            (halves - middle) * at_zero.own + middle * at_one.own,
            (halves - middle) * at_zero.pair + middle * at_one.pair,
        )
        stage = watch.stage(middle // 2, halves // 2)
        stable_profiles(game, partial(collect, middle), stage, tolerance)
    return list(spans.values())


def _stable_span(before: Array, after: Array) -> tuple[Fraction, Fraction] | None:
    """Where no advantage is negative. Each runs in a line from `before` to `after`."""

    def roots(negative: Array) -> Iterator[Fraction]:
        for left, right in zip(before[negative].tolist(), after[negative].tolist(), strict=True):
            yield Fraction(left, left - right)

    start = max(roots(before < 0), default=Fraction(0))
    end = min(roots(after < 0), default=Fraction(1))
    return (start, end) if start <= end else None
