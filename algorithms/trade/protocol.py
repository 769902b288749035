"""One round of bilateral trade.

The seller values the good at s and the buyer at b. The learner posts p to the seller and q to
the buyer, with p ≤ q so that it never subsidises a trade. Ties trade.
"""

from enum import StrEnum

from gamecert.core.errors import InputError
from gamecert.core.formula import Scalar, jitable


class Feedback(StrEnum):
    """What the learner sees after a round."""

    FULL = "full"
    TWO_BIT = "two-bit"
    ONE_BIT = "one-bit"


@jitable
def two_bits(p: Scalar, q: Scalar, s: Scalar, b: Scalar) -> tuple[Scalar, Scalar]:
    """Whether the seller accepts, and whether the buyer does."""
    return s <= p, q <= b


@jitable
def one_bit(p: Scalar, q: Scalar, s: Scalar, b: Scalar) -> Scalar:
    """Whether the trade happens."""
    seller_accepts, buyer_accepts = two_bits(p, q, s, b)
    return seller_accepts and p <= q and buyer_accepts


@jitable
def gft(p: Scalar, q: Scalar, s: Scalar, b: Scalar) -> Scalar:
    """The gain from trade."""
    return b - s if one_bit(p, q, s, b) else 0


@jitable
def social_welfare(p: Scalar, q: Scalar, s: Scalar, b: Scalar) -> Scalar:
    """The value of the good to whoever holds it after the round."""
    return s + gft(p, q, s, b)


def check_prices(p: Scalar, q: Scalar, prices: int = 2) -> None:
    """Refuse a pair that a learner with this many prices may not post."""
    if not (0 <= p <= 1 and 0 <= q <= 1):
        raise InputError(f"the prices ({p}, {q}) are not both in [0, 1]")
    if p > q:
        raise InputError(f"the seller's price {p} is above the buyer's price {q}")
    if prices == 1 and p != q:
        raise InputError(f"a single-price learner posted two prices, {p} and {q}")


def observe(feedback: Feedback, p: Scalar, q: Scalar, s: Scalar, b: Scalar) -> Scalar:
    """All that the learner is told about a round."""
    if feedback is Feedback.FULL:
        return s, b
    return two_bits(p, q, s, b) if feedback is Feedback.TWO_BIT else one_bit(p, q, s, b)
