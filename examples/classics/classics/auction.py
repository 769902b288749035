"""Vickrey, Counterspeculation, Auctions, and Competitive Sealed Tenders."""

from gamecert.claims import ForAll, Function, Nat, claim, integer, invariant, lemma, theorem, use


def winner(n, bid):
    """A tie goes to the first bidder."""
    best = 0
    for j in range(n):
        if bid(j) > bid(best):
            best = j
    return best


def price(n, bid, i):
    """The highest of the other bids, or 0 if there is none."""
    return max(0 if j == i else bid(j) for j in range(n))


def utility(n, bid, i, value):
    return value - price(n, bid, i) if winner(n, bid) == i else 0


@claim("classics.auction.threshold")
def threshold(n: Nat, b: Function, i: Nat):
    """A winner has bid at least her price, and a loser at most hers."""

    def is_highest(k):
        best = winner(k, b)
        return integer(best) and 0 <= best < n and all(b(j) <= b(best) for j in range(k))

    return ForAll(
        given=[i < n, b(i) >= 0],
        then=b(i) >= price(n, b, i) if winner(n, b) == i else b(i) <= price(n, b, i),
        using=[invariant(is_highest, n)],
    )


@theorem("classics.auction", steps=["classics.auction.threshold"])
def truthful(n: Nat, b: Function, i: Nat, value):
    """The second-price auction is truthful.

    Among $n$ bidders, whatever the others bid, no nonnegative bid earns bidder $i$ more than
    bidding her nonnegative value.
    """

    def honest(j):
        return value if j == i else b(j)

    return ForAll(
        given=[i < n, value >= 0, b(i) >= 0],
        then=utility(n, honest, i, value) >= utility(n, b, i, value),
        but_not=utility(n, honest, i, value) == utility(n, b, i, value),
        using=[
            lemma(price(n, honest, i) == price(n, b, i)),
            use(threshold),
            use(threshold, b=honest),
        ],
    )
