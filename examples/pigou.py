"""The price of anarchy of Pigou's network. Run: gamecert all --claims examples/pigou.py

A flow of `rate` chooses between a road whose delay is always 1 and one whose delay is its load.
"""

from fractions import Fraction

from gamecert.claims import Exists, ForAll, between, claim


def cost(rate, load):
    """The total delay when `load` takes the road that congests."""
    return load * load + (rate - load) * 1


def is_equilibrium(rate, load):
    """No road that is used is slower than the other."""
    return 0 <= load <= rate and (load == 0 or load <= 1) and (load == rate or load >= 1)


@claim("pigou.bound")
def bound(rate, selfish, planned):
    r"""The price of anarchy is at most 4/3.

    At any rate, an equilibrium costs at most $4/3$ times as much as any other flow.
    """
    return ForAll(
        given=[is_equilibrium(rate, selfish), between(0, planned, rate)],
        then=cost(rate, selfish) <= Fraction(4, 3) * cost(rate, planned),
        but_not=cost(rate, selfish) <= Fraction(133, 100) * cost(rate, planned),
    )


@claim("pigou.tight")
def tight(rate, selfish, planned):
    r"""The price of anarchy is at least 4/3.

    At some positive rate, an equilibrium costs exactly $4/3$ times as much as another flow.
    """
    return Exists(
        such_that=[
            rate > 0,
            is_equilibrium(rate, selfish),
            between(0, planned, rate),
            cost(rate, selfish) == Fraction(4, 3) * cost(rate, planned),
        ]
    )
