"""Sealed-bid auctions with three bidders. Run: gamecert all --claims examples/auctions.py"""

from gamecert.claims import ForAll, all_of, claim


def second_price(bidder, value, bids):
    """The bidder's utility. The highest bid wins, the first of them in a tie, and pays the next."""
    winner = max(range(len(bids)), key=lambda i: bids[i])
    return value - max(bids[:bidder] + bids[bidder + 1 :]) if winner == bidder else 0


def first_price(bidder, value, bids):
    """The same, but the winner pays its own bid."""
    winner = max(range(len(bids)), key=lambda i: bids[i])
    return value - bids[bidder] if winner == bidder else 0


def truthful(auction, value, bids):
    """Whichever bidder has this value, bidding it is as good as the bid that it made."""
    return all_of(
        auction(i, value, [*bids[:i], value, *bids[i + 1 :]]) >= auction(i, value, bids)
        for i in range(len(bids))
    )


@claim("auction.second-price")
def second_price_is_truthful(value, a, b, c):
    """A second-price auction is truthful.

    For any bids of the other two, none of three bidders gains by bidding other than its value.
    """
    return ForAll(
        given=[value >= 0, a >= 0, b >= 0, c >= 0],
        then=truthful(second_price, value, [a, b, c]),
        but_not=truthful(first_price, value, [a, b, c]),
    )


@claim("auction.first-price", expected="refuted", repair="auction.second-price")
def first_price_is_truthful(value, a, b, c):
    """A first-price auction is truthful.

    None of three bidders gains by bidding other than its value, when the winner pays its own bid.
    """
    return ForAll(
        given=[value >= 0, a >= 0, b >= 0, c >= 0], then=truthful(first_price, value, [a, b, c])
    )
