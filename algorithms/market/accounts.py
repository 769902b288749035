"""What each buyer gains, causes, suffers, pays and is left with at a profile."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from algorithms.market.model import Market, net_utility, transfer
from algorithms.market.tables import Tables
from gamecert.core.errors import InputError
from gamecert.core.formula import Scalar


@dataclass(frozen=True)
class Account:
    """`transfer` is what the buyer pays the platform; it is negative when the platform pays."""

    gain: Fraction
    created: Fraction
    suffered: Fraction
    transfer: Fraction
    utility: Fraction


def accounts(market: Market, profiles: Iterable[Sequence[int]]) -> Iterator[tuple[Account, ...]]:
    """Every buyer's account at each profile, in one pass over the losses for each."""
    tables = Tables(market)
    ends = np.vstack((tables.independent_ends, tables.joint_ends))

    @cache
    def account(*scaled: Scalar) -> Account:
        gain, created, suffered = (Fraction(value, tables.scale) for value in scaled)
        paid = transfer(tables.alpha, created, suffered)
        return Account(
            gain, created, suffered, paid, net_utility(tables.alpha, gain, created, suffered)
        )

    for profile in profiles:
        if len(profile) != tables.buyers or any(order not in market.orders for order in profile):
            raise InputError(f"a profile is {tables.buyers} orders from 0 to {tables.orders - 1}")
        orders = np.array(profile, np.int64)
        losses = np.append(
            tables.independent[
                np.arange(len(tables.independent)), orders[tables.independent_ends[:, 0]]
            ],
            tables.joint[np.arange(len(tables.joint)), *orders[tables.joint_ends.T]],
        )
        totals = np.zeros((2, tables.buyers), losses.dtype)
        np.add.at(totals[0], ends[:, 0], losses)
        np.add.at(totals[1], ends[:, 1], losses)
        gains = tables.gains[np.arange(tables.buyers), orders]
        yield tuple(map(account, gains.tolist(), *totals.tolist()))
