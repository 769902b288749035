"""The estimator of the gain from trade at one price, from two prices and one bit (§4.2).

`coin` and `draw` are independent and uniform on [0, 1), so an expectation is an integral.
"""

from algorithms.trade.protocol import one_bit
from gamecert.core.formula import Scalar, jitable


@jitable
def probe_prices(p: Scalar, coin: Scalar, draw: Scalar) -> tuple[Scalar, Scalar]:
    """With probability p, probe the seller below p; otherwise probe the buyer above it."""
    if coin < p:
        return draw * p, p
    return p, p + draw * (1 - p)


@jitable
def estimate_gft(p: Scalar, coin: Scalar, draw: Scalar, s: Scalar, b: Scalar) -> Scalar:
    """1 if the probe trades and 0 if not."""
    seller_price, buyer_price = probe_prices(p, coin, draw)
    return 1 if one_bit(seller_price, buyer_price, s, b) else 0
