from algorithms.trade.protocol import gft, two_bits
from gamecert.audit.api import ForAll, Real, all_of, between, claim, implies, unit
from instances.trade.shift import clamp_price, shift_pairs, unshift_price


@claim("trade.shift", source="Theorems 4 and 6")
def shift(s: Real, b: Real, p: Real, q: Real, draw: Real) -> ForAll:
    r"""Shifting halves every gain and changes no feedback.

    Shifted valuations stay in $[0, 1]$. Against them, prices get the feedback and half the gain
    that the unshifted prices $2p - u$ and $2q - u$ get against the original valuations.

    So a given price lands on a given point for only one draw $u$.
    """
    [moved] = shift_pairs([(s, b)], draw)
    back = unshift_price(p, draw), unshift_price(q, draw)
    same = [x == y for x, y in zip(two_bits(p, q, *moved), two_bits(*back, s, b), strict=True)]
    halved = 2 * gft(p, q, *moved) == gft(*back, s, b)
    return ForAll(
        given=[unit(s, b, draw)],
        then=all_of([unit(*moved), *same, halved, back[0] == 2 * p - draw]),
        but_not=gft(p, q, *moved) == gft(*back, s, b),
    )


@claim("trade.shift.clamp", source="Theorem 6")
def clamp(s: Real, b: Real, p: Real, q: Real, draw: Real) -> ForAll:
    """A price outside the shifted window may be clamped to it.

    The clamped pair is legal and gains at least as much. Its feedback determines that of the
    unshifted pair, and a price strictly inside $(0, 1)$ has not been moved.

    The paper leaves this case out.
    """
    x, y = unshift_price(p, draw), unshift_price(q, draw)
    low, high = clamp_price(p, draw), clamp_price(q, draw)
    (seller, buyer), (sees_seller, sees_buyer) = two_bits(x, y, s, b), two_bits(low, high, s, b)
    return ForAll(
        given=[unit(s, b), p <= q],
        then=all_of(
            [
                between(0, low, high) & (high <= 1),
                gft(low, high, s, b) >= gft(x, y, s, b),
                seller == (sees_seller & (x >= 0)),
                buyer == (sees_buyer & (y <= 1)),
                implies((low > 0) & (low < 1), low == x),
            ]
        ),
        but_not=seller == sees_seller,
    )
