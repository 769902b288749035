"""Where, as α runs from 0 to 1, a profile starts and stops being an equilibrium.

Utility is linear in α, so each profile is an equilibrium on one closed interval, or nowhere. A
group of buyers is given as its games at α = 0 and at α = 1.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from operator import add
from typing import TypeAlias

import numpy as np

from gamecert.core.errors import LimitReached
from gamecert.core.formula import Scalar
from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.game import INT64_SUMS, Array, Polymatrix
from gamecert.finite.polymatrix.interleaving import Resumable
from gamecert.finite.polymatrix.pure import ScoredProfile, scored, stable_profiles

MAX_PROFILES = 200_000
"""The most profiles that are followed one by one, and the most situations of one buyer."""

_FEW_PROFILES = 1024
_SUBINTERVALS = 32
_ENTRY_WORK, _SOLVE_WORK = 16, 2**20
"""For interleaving: the work of one entry in plain Python, and of solving the group at one α."""

Span: TypeAlias = tuple[ScoredProfile, Fraction, Fraction]
"""A profile with its welfare, and the least and greatest α at which it is an equilibrium."""


class TooManyProfiles(LimitReached):
    pass


def buyer_spans(
    at_zero: Sequence[Scalar], at_one: Sequence[Scalar]
) -> Iterator[tuple[int, Fraction, Fraction]]:
    """Each order whose line of utility touches the upper envelope, and from where to where."""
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
            yield order, start, end


def group_spans(
    at_zero: Polymatrix, at_one: Polymatrix, welfare: Polymatrix, watch: Watch, record: bool = False
) -> tuple[list[Span], list[list[int]]]:
    """Search the middle of each subinterval of α, with a tolerance that covers all of it.

    Returns the spans, and with `record` the steps of the search on each of the equal subintervals.
    """
    halves = 2 * (1 if welfare.actions**welfare.players <= _FEW_PROFILES else _SUBINTERVALS)
    tolerance = _greatest_change(at_zero, at_one)
    spans: dict[ScoredProfile, Span] = {}

    def collect(middle: int, batches: Iterator[Array]) -> None:
        for profiles in batches:
            left, right = at_zero.advantages(profiles), at_one.advantages(profiles)
            low, high = (halves * left + end * (right - left) for end in (middle - 1, middle + 1))
            near = ((low >= 0) | (high >= 0)).all(axis=(1, 2))
            entries = scored(profiles[near], welfare.objective(profiles[near]))
            for entry, before, after in zip(entries, left[near], right[near], strict=True):
                if entry not in spans and (span := _stable_span(before, after)):
                    spans[entry] = (entry, *span)
            if len(spans) > MAX_PROFILES:
                raise TooManyProfiles(
                    f"more than {MAX_PROFILES:,} profiles of interacting buyers are equilibria "
                    "at some α, which is the limit for a sweep"
                )

    traces = []
    for middle in range(1, halves, 2):
        game = interpolate(at_zero, at_one, middle, halves)
        stage = watch.stage(middle // 2, halves // 2)
        traces.append(stable_profiles(game, partial(collect, middle), stage, tolerance, record)[1])
    return list(spans.values()), traces


def _stable_span(before: Array, after: Array) -> tuple[Fraction, Fraction] | None:
    """Where no advantage is negative. Each runs in a line from `before` to `after`."""

    def roots(negative: Array) -> Iterator[Fraction]:
        for left, right in zip(before[negative].tolist(), after[negative].tolist(), strict=True):
            yield Fraction(left, left - right)

    start = max(roots(before < 0), default=Fraction(0))
    end = min(roots(after < 0), default=Fraction(1))
    return (start, end) if start <= end else None


def breakpoints(at_zero: Polymatrix, at_one: Polymatrix) -> Resumable[set[Fraction]]:
    """0, 1, and each α at which some buyer's best replies to some orders of the others change.

    The equilibria are constant between two of these. They are few where buyers are alike or have
    few links, however many the equilibria are.
    """
    points, met = {Fraction(0), Fraction(1)}, set()
    own = np.hstack((at_zero.own, at_one.own))
    for buyer in np.flatnonzero(_greatest_change(at_zero, at_one).astype(bool).any(axis=(1, 2))):
        both = np.dstack((at_zero.pair[:, :, buyer], at_one.pair[:, :, buyer]))
        linked = both[both.astype(bool).any(axis=(1, 2))].tolist()
        tables = tuple(sorted(tuple(map(tuple, table)) for table in linked))
        situations = {tuple(own[buyer].tolist())}
        if (kind := (*situations, tables)) in met:
            continue
        met.add(kind)
        for table in tables:
            if len(situations) * len(table) > MAX_PROFILES:
                return None
            yield len(situations) * both[0].size * _ENTRY_WORK
            situations = {tuple(map(add, sums, row)) for sums in situations for row in table}
        for sums in situations:
            yield len(sums) * _ENTRY_WORK**2
            best = buyer_spans(sums[: at_zero.actions], sums[at_zero.actions :])
            points.update(end for _, _, end in best)
    yield (len(points) - 2) * _SOLVE_WORK
    return points


def interpolate(at_zero: Polymatrix, at_one: Polymatrix, top: int, bottom: int) -> Polymatrix:
    """The game at α = top/bottom, times `bottom`."""
    fits = max(at_zero.largest, at_one.largest, 1) * at_zero.players * bottom < INT64_SUMS
    kind = at_zero.own.dtype if fits else object
    own, pair = (
        (bottom - top) * left.astype(kind, copy=False) + top * right.astype(kind, copy=False)
        for left, right in ((at_zero.own, at_one.own), (at_zero.pair, at_one.pair))
    )
    return Polymatrix(own, pair)


def _greatest_change(at_zero: Polymatrix, at_one: Polymatrix) -> Array:
    """`[i, a, b]` is the most that buyer i's lead of order a over b can move from α = 0 to 1."""
    leads = Polymatrix(at_one.own - at_zero.own, at_one.pair - at_zero.pair).greatest_leads()
    change: Array = np.maximum(leads, leads.transpose(0, 2, 1))
    return change
