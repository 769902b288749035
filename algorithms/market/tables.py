"""A market as polymatrix games: one for each group of buyers whose choices interact.

Utility is linear in a buyer's gain, in the loss that it creates and in the loss that it suffers,
so three values of `net_utility` weigh all the tables. A loss that is a term in one buyer's order
plus a term in the other's links nobody: an independent market is n games of one player.
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import lcm

import numpy as np

from algorithms.market.floats import exact_numbers
from algorithms.market.model import Independent, Market, net_utility
from gamecert.core.errors import InputError, LimitReached
from gamecert.core.formula import Scalar
from gamecert.finite.polymatrix.game import INT64_SUMS, Array, Polymatrix

MAX_ROWS = 2048
"""The most buyers times orders in a group that has to be searched."""

MAX_SUM_DIGITS = 100_000
_MAX_SCALE_BITS = 2048


@dataclass(frozen=True)
class Weights:
    """What a unit of gain, of loss created and of loss suffered is worth, times `scale`."""

    gain: int
    created: int
    suffered: int
    scale: int

    @classmethod
    def of_utility(cls, alpha: Fraction, multiple: int = 1) -> "Weights":
        units = [Fraction(net_utility(alpha, *unit)) for unit in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
        scale = lcm(multiple, *(unit.denominator for unit in units))
        gain, created, suffered = (int(unit * scale) for unit in units)
        return cls(gain, created, suffered, scale)

    @classmethod
    def of_welfare(cls, alpha: Fraction) -> "Weights":
        """Each loss is created by one buyer and suffered by another, and welfare counts both."""
        gain = Fraction(net_utility(alpha, 1, 0, 0))
        loss = Fraction(net_utility(alpha, 0, 1, 0) + net_utility(alpha, 0, 0, 1))
        scale = lcm(gain.denominator, loss.denominator)
        return cls(int(gain * scale), int(loss * scale), int(loss * scale), scale)


class Tables:
    """A market's numbers times `scale`, in arrays. `*_ends` hold each table's (from, to)."""

    def __init__(self, market: Market) -> None:
        _check_shape(market)
        self.buyers, self.orders = len(market.buyers), len(market.orders)
        self.alpha = Fraction(exact_numbers([market.alpha])[0])
        single = {ends: t for ends, t in market.externality.items() if isinstance(t, Independent)}
        joint = {ends: t for ends, t in market.externality.items() if ends not in single}
        rows = [*market.gains, *(table.losses for table in single.values())]
        rows += [row for table in joint.values() for row in table.losses]
        if set(map(len, rows)) != {self.orders}:
            raise InputError(f"every list of gains or losses needs {self.orders} entries")
        terms = self.buyers + len(market.externality)
        numbers, self.scale, self._total = _scaled(list(chain.from_iterable(rows)), terms)
        self.gains, self.independent, rest = np.split(
            numbers.reshape(-1, self.orders), [self.buyers, self.buyers + len(single)]
        )
        self.joint = rest.reshape(len(joint), self.orders, self.orders)
        self.independent_ends = np.array(list(single), np.int64).reshape(-1, 2)
        self.joint_ends = np.array(list(joint), np.int64).reshape(-1, 2)

        by_source, by_target = self.joint[:, :, 0], self.joint[:, 0, :] - self.joint[:, :1, 0]
        apart = self.joint[:, -1, -1] == by_source[:, -1] + by_target[:, -1]  # settles most tables
        sums = by_source[apart, :, None] + by_target[apart, None, :]
        apart[np.flatnonzero(apart)] = (self.joint[apart] == sums).all(axis=(1, 2))
        self._links = np.flatnonzero(~apart)
        self._created, self._suffered = np.zeros_like(self.gains), np.zeros_like(self.gains)
        np.add.at(self._created, self.independent_ends[:, 0], self.independent)
        np.add.at(self._created, self.joint_ends[apart, 0], by_source[apart])
        np.add.at(self._suffered, self.joint_ends[apart, 1], by_target[apart])

    @cached_property
    def groups(self) -> list[list[int]]:
        """The buyers in each connected group, in increasing order."""
        group_of = [[buyer] for buyer in range(self.buyers)]
        for source, target in self.joint_ends[self._links].tolist():
            small, large = sorted((group_of[source], group_of[target]), key=len)
            if small is not large:
                large += small
                for buyer in small:
                    group_of[buyer] = large
        return sorted(sorted(group) for group in {id(group): group for group in group_of}.values())

    def games(self, weights: Weights) -> Iterator[Polymatrix | list[Scalar]]:
        """For each group, its game; for a buyer on its own, the value of each order.

        Terms that no choice of a buyer can change are left out of its payoff.
        """
        gains, created, suffered = (
            self._widened(table, weights) for table in (self.gains, self._created, self._suffered)
        )
        own = weights.gain * gains + weights.created * created + weights.suffered * suffered
        for group, (links, ends) in zip(self.groups, self._layout, strict=True):
            if len(group) == 1:
                yield own[group[0]].tolist()
            else:
                yield self._game(own[group], [(ends, self.joint[links])], weights)

    def linked(self, group: int) -> Array:
        """Which two buyers of a group share a table."""
        size, ends = len(self.groups[group]), self._layout[group][1]
        marks = np.zeros((size, size), np.bool_)
        marks[ends[:, 0], ends[:, 1]] = marks[ends[:, 1], ends[:, 0]] = True
        return marks

    def whole_game(self, weights: Weights) -> Polymatrix:
        """One game of all the buyers, in which a payoff is all of the buyer's utility."""
        return self._game(weights.gain * self._widened(self.gains, weights), self.stacks, weights)

    @property
    def stacks(self) -> list[tuple[Array, Array]]:
        """The ends and the losses of each kind, by the orders of `from` and (or once for) `to`."""
        return [
            (self.independent_ends, self.independent[:, :, None]),
            (self.joint_ends, self.joint),
        ]

    def _game(self, own: Array, stacks: list[tuple[Array, Array]], weights: Weights) -> Polymatrix:
        if own.size > MAX_ROWS:
            raise LimitReached(
                f"{len(own):,} interacting buyers with {self.orders:,} orders pass the limit of "
                f"{MAX_ROWS:,} for buyers times orders"
            )
        loss = np.zeros(own.shape * 2, own.dtype)
        for ends, stack in stacks:
            loss[ends[:, 0], :, ends[:, 1], :] = stack
        if weights.suffered == weights.created:
            pair = weights.created * (loss + loss.transpose(2, 3, 0, 1))
        else:
            pair = weights.suffered * loss + weights.created * loss.transpose(2, 3, 0, 1)
        return Polymatrix(own, np.ascontiguousarray(pair))

    @cached_property
    def _layout(self) -> list[tuple[list[int], Array]]:
        """For each group, its joint tables and their ends, counted within the group."""
        group_of, place = np.empty((2, self.buyers), np.int64)
        for number, group in enumerate(self.groups):
            for position, buyer in enumerate(group):
                group_of[buyer], place[buyer] = number, position
        links: list[list[int]] = [[] for _ in self.groups]
        owners = group_of[self.joint_ends[self._links, 0]]
        for link, owner in zip(self._links.tolist(), owners.tolist(), strict=True):
            links[owner].append(link)
        ends = place[self.joint_ends]
        return [(listed, ends[listed] if listed else ends[:0]) for listed in links]

    def _widened(self, table: Array, weights: Weights) -> Array:
        """The table in a type that holds any weighted sum of the market's numbers, with room."""
        heaviest = max(map(abs, (weights.gain, weights.created, weights.suffered)))
        return (
            table
            if self._total * max(heaviest, 1) < INT64_SUMS
            else table.astype(object, copy=False)
        )


def _check_shape(market: Market) -> None:
    if len(market.gains) == 0 or len(market.gains[0]) == 0:
        raise InputError("a market needs at least one buyer and one order")
    buyers, orders = market.buyers, len(market.orders)
    for (source, target), table in market.externality.items():
        if source == target or source not in buyers or target not in buyers:
            raise InputError(f"externality {(source, target)}: expected two different buyers")
        if len(table.losses) != orders:
            raise InputError(f"externality {(source, target)}: expected {orders} entries")


def _scaled(values: Sequence[Scalar], terms: int) -> tuple[Array, int, int]:
    """The values times a scale, that scale, and a bound on any sum of `terms` of them."""
    values = exact_numbers(values)
    ratios = _ratios(values)
    scale = int(ratios[:, 1].max())  # Among decimals, most denominators divide the greatest.
    denominators = {scale, *ratios[scale % ratios[:, 1] != 0, 1].tolist()}
    for denominator in denominators:
        scale = lcm(scale, denominator)
        if scale.bit_length() > _MAX_SCALE_BITS:
            # With many unrelated denominators, each entry would be as long as the whole market.
            lengths = sorted(map(int.bit_length, set(ratios[:, 1].tolist())), reverse=True)
            if sum(lengths[:terms]) * 3 // 10 > MAX_SUM_DIGITS:
                raise LimitReached(
                    f"the denominators are so many and so long that a welfare could pass the "
                    f"limit of {MAX_SUM_DIGITS:,} digits"
                )
            return np.array(values, object), 1, INT64_SUMS
    if scale >= 2**63 or scale * max(int(ratios[:, 0].max()), -int(ratios[:, 0].min())) >= 2**63:
        ratios = ratios.astype(object, copy=False)
    integers = ratios[:, 0] * (scale // ratios[:, 1])
    total = terms * max(int(abs(integers).max()), 1)
    return integers.astype(np.int64 if total < INT64_SUMS else object, copy=False), scale, total


def _ratios(values: Sequence[Scalar]) -> Array:
    """A row for each value: its numerator and its denominator."""
    flat: list[int] = []
    for value in values:
        flat += value.as_integer_ratio()
    try:  # This is twice as quick as NumPy's own conversions.
        return np.frombuffer(struct.pack(f"{len(flat)}q", *flat), np.int64).reshape(-1, 2)
    except struct.error:
        return np.array(flat, object).reshape(-1, 2)
