"""Myerson, Optimal Auction Design."""

from gamecert.claims import ForAll, Function, claim, for_all, implies


def utility(value, bid, allocation, payment):
    return value * allocation(bid) - payment(bid)


@claim("classics.monotone")
def monotone(x: Function, p: Function, low, high):
    """A truthful rule is monotone.

    Fix the other bids, and let a bid $b$ get the amount $x(b)$ for the payment $p(b)$. If no
    nonnegative value gains by another nonnegative bid, then $x$ never decreases on those bids.
    """
    truthful = for_all(
        lambda v, b: implies(v >= 0 and b >= 0, utility(v, v, x, p) >= utility(v, b, x, p))
    )
    return ForAll(
        given=[truthful, 0 <= low < high], then=x(low) <= x(high), but_not=x(low) < x(high)
    )
