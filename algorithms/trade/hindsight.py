"""The best fixed price in hindsight, over all real prices, and the regret against it (§2).

One price does at least as well as two (Observation 1). Its total gain is a step function that
rises only at a seller's valuation, so one sweep over the levels finds the best.
"""

from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from algorithms.trade.levels import DIGITS, Array, Enclosure
from algorithms.trade.valuations import Valuations, from_pairs
from gamecert.core.compiled import sized
from gamecert.core.formula import Scalar, jitable


class Objective(StrEnum):
    """What a round is worth."""

    GFT = "gft"
    WELFARE = "welfare"


class BestPrice(NamedTuple):
    """The least of the best prices, and its total gain from trade.

    Each is a fraction, or an enclosure where the fraction would pass 1,000 digits.
    """

    price: Fraction | Enclosure
    gft: Fraction | Enclosure


@jitable
def alpha_regret(best: Scalar, earned: Scalar, alpha: Scalar) -> Scalar:
    """How far α times the learner's total falls short of the best fixed price's."""
    return best - alpha * earned


@jitable
def welfare_regret(best: Scalar, earned: Scalar, sellers: Scalar, alpha: Scalar) -> Scalar:
    """The α-regret in social welfare, from gains from trade and the sum of sellers' valuations."""
    return alpha_regret(sellers + best, sellers + earned, alpha)


def best_price(valuations: Valuations | Sequence[tuple[Scalar, Scalar]]) -> BestPrice:
    """The best fixed price for the gain from trade, which is also the best for social welfare."""
    if not isinstance(valuations, Valuations):
        valuations = from_pairs(valuations)
    level = best_level(valuations)
    if level is None:
        return BestPrice(Fraction(0), Fraction(0))
    price = valuations.levels.total(np.array([level]), np.array([1]))
    trades = np.flatnonzero((valuations.seller <= level) & (level <= valuations.buyer))
    return BestPrice(price.value, valuations.total_gain(trades).value)


def best_level(valuations: Valuations) -> int | None:
    """The level of the least best price, or None where no price gains anything."""
    useful = valuations.seller < valuations.buyer
    if not useful.any():
        return None
    values, _, error = valuations.levels.fixed_point(len(valuations))
    steps = np.zeros(len(values) + 1, np.int64)
    sized(_add_rounds, len(valuations))(steps, valuations.seller, valuations.buyer, values)
    totals = np.cumsum(steps, out=steps)
    if error == 0:
        return int(totals.argmax())

    # Rounded totals rule out all but a few prices, which are then compared exactly.
    near = totals >= totals.max() - int(4 * error * len(valuations))
    del values, steps, totals
    useful &= near.take(valuations.seller)
    return _best_of(valuations, np.unique(valuations.seller[useful]))


def best_gft_curve(valuations: Valuations, marks: Array) -> Array:
    """The gain of the best price for the first m rounds, for each m in `marks`, in floats."""
    steps = np.zeros(len(valuations.levels) + 1)
    curve, add_rounds = np.empty(len(marks)), sized(_add_rounds, len(valuations))
    for index, stop in enumerate(marks):
        part = valuations.take(slice(marks[index - 1] if index else 0, stop))
        add_rounds(steps, part.seller, part.buyer, valuations.levels.floats)
        curve[index] = np.cumsum(steps).max()
    return curve


def sellers_total(valuations: Valuations) -> Enclosure:
    """The social welfare when nobody trades."""
    return valuations.levels.total(valuations.seller, np.ones(len(valuations), np.int8))


@jitable
def _add_rounds(steps: Array, seller: Array, buyer: Array, values: Array) -> None:
    """Record that each round's gain starts at its seller's level and ends after its buyer's."""
    for t in range(len(seller)):
        gain = max(values[buyer[t]] - values[seller[t]], 0)
        steps[seller[t]] += gain
        steps[buyer[t] + 1] -= gain


def _best_of(valuations: Valuations, candidates: Array) -> int:
    """The first best of these levels, with as many digits as it takes to tell."""
    digits = DIGITS
    while len(candidates) > 1:
        leads = _leads(valuations, candidates, digits)
        bar = max(lead.low for lead in leads)
        alive = [index for index, lead in enumerate(leads) if lead.high >= bar]
        candidates = candidates[alive]
        if all(leads[index].low == leads[index].high for index in alive):
            break
        digits *= 2
    return int(candidates[0])


def _leads(valuations: Valuations, candidates: Array, digits: int) -> list[Enclosure]:
    """How much more each candidate gains than the first, by one more sweep."""
    enters = np.searchsorted(candidates, valuations.seller)
    leaves = np.searchsorted(candidates, valuations.buyer, side="right")
    rounds = np.flatnonzero((enters < leaves) & (leaves - enters < len(candidates)))
    s, b = valuations.seller[rounds], valuations.buyer[rounds]
    places = np.concatenate((enters[rounds], enters[rounds], leaves[rounds], leaves[rounds]))
    order = np.argsort(places, kind="stable")
    levels = np.concatenate((b, s, b, s))[order]
    signs = np.repeat(np.array([1, -1, -1, 1], np.int8), len(rounds))[order]
    cuts = np.searchsorted(places[order], np.arange(len(candidates) + 1))
    leads = [Enclosure(Fraction(0), Fraction(0))]
    for index in range(1, len(candidates)):
        part = slice(cuts[index], cuts[index + 1])
        leads.append(leads[-1].plus(valuations.levels.total(levels[part], signs[part], digits)))
    return leads
