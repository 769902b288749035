"""Another transaction cost for the data market. Run: gamecert all --claims examples/pooled_tax.py

Hossain and Chen's platform passes a share α of each loss from its cause to its victim. This one
need not know who suffers: it taxes the loss that a buyer creates, and shares the pool equally.
There are two buyers and one seller, and buying nothing does no harm.
"""

from itertools import product

from gamecert.claims import ForAll, all_of, between, claim, exact, implies, unit

PROFILES = list(product((0, 1), repeat=2))


def utility(market, buyer, profile):
    alpha, gains, harms = market
    created = [harm * buys for harm, buys in zip(harms, profile, strict=True)]
    tax = alpha * (created[buyer] - sum(created) / 2)
    return gains[buyer] * profile[buyer] - created[1 - buyer] - tax


def welfare(market, profile):
    return utility(market, 0, profile) + utility(market, 1, profile)


def is_equilibrium(market, profile):
    first, second = profile
    return (utility(market, 0, profile) >= utility(market, 0, (1 - first, second))) & (
        utility(market, 1, profile) >= utility(market, 1, (first, 1 - second))
    )


def wrae_at_most(market, bound):
    """No equilibrium is further than `bound` from the welfare of any profile."""
    return all_of(
        implies(
            is_equilibrium(market, ours), welfare(market, best) - welfare(market, ours) <= bound
        )
        for ours, best in product(PROFILES, repeat=2)
    )


def in_range(market):
    alpha, gains, harms = market
    return [unit(alpha, *harms), *(between(-1, gain, 1) for gain in gains)]


@claim("pooled.wrae")
def wrae(alpha, g0, g1, e0, e1):
    r"""The pooled tax has a WRaE of at most 2 − α.

    In every such market, every pure equilibrium is within $2 - \alpha$ of the optimal welfare.

    The false variant is the bound $2(1 - \alpha)$ of the paper's own transaction cost: here a
    buyer gets half of its tax back.
    """
    market = alpha, (g0, g1), (e0, e1)
    return ForAll(
        given=in_range(market),
        then=wrae_at_most(market, 2 - alpha),
        but_not=wrae_at_most(market, 2 * (1 - alpha)),
    )


@claim("pooled.tight")
def tight(alpha):
    r"""The bound is attained at every α.

    If each buyer gains $\alpha/2$ by causing a loss of 1, an equilibrium loses just $2 - \alpha$.
    """
    market = alpha, (alpha / 2, alpha / 2), (exact(1), exact(1))
    loss = welfare(market, (0, 0)) - welfare(market, (1, 1))
    return ForAll(
        given=[unit(alpha)],
        then=all_of(in_range(market)) & is_equilibrium(market, (1, 1)) & (loss == 2 - alpha),
        but_not=loss == 2 * (1 - alpha),
    )
