from algorithms.market.model import (
    created,
    effective_utility,
    net_utility,
    transaction_cost,
    transfer,
    utility,
    welfare,
)
from algorithms.market.symmetric import total_gain, total_loss
from gamecert.audit.api import ForAll, Function, Nat, Real, all_of, claim, termwise
from verify.market.any_size import AnyProfile, market_of
from verify.market.equilibria import any_market, entry
from verify.market.notions import has_bounded_loss, within_model_at


@claim("market.eq1.small", source="Equation 1 and Definition 3")
def as_printed(alpha: Real) -> ForAll:
    r"""With three buyers, utility and the transaction cost are as the paper defines them.

    In every joint market of 3 buyers and one seller, $T_i = \alpha \sum_j (e_{ji} - e_{ij})$ and
    $u_i = g_i - \sum_j e_{ij} - T_i$ at every profile.

    The paper's $e_{ij}$ is the loss that $j$ causes $i$.
    """
    market, costs, utilities, untaxed = any_market(3, 2, "joint", alpha), [], [], []
    for s in market.profiles():
        for i in market.buyers:
            others = [j for j in market.buyers if j != i]
            causes = sum(entry(f"e_{i}_{j}_{s[i]}_{s[j]}") for j in others)
            bears = sum(entry(f"e_{j}_{i}_{s[j]}_{s[i]}") for j in others)
            gain, cost = market.gains[i][s[i]], alpha * (causes - bears)
            costs.append(transaction_cost(market, i, s) == cost)
            utilities.append(utility(market, i, s) == gain - bears - cost)
            untaxed.append(utility(market, i, s) == gain - bears)
    return ForAll(then=all_of([*costs, *utilities]), but_not=all_of(untaxed))


@claim("market.effective-utility", source="Section 4")
def effective(alpha: Real, gain: Real, created: Real, suffered: Real) -> ForAll:
    r"""Utility is effective utility less a share of the loss suffered.

    A buyer who gains $g$, creates $c$ and suffers $s$ has the effective utility $g - \alpha c$, and
    the utility $g - \alpha c - (1 - \alpha)s$.
    """
    own, whole = (
        effective_utility(alpha, gain, created),
        net_utility(alpha, gain, created, suffered),
    )
    return ForAll(
        then=(own == gain - alpha * created) & (whole == own - (1 - alpha) * suffered),
        but_not=whole == own - suffered,
    )


@claim("market.revenue-neutral.pair", source="Definition 3")
def pair(alpha: Real, forth: Real, back: Real) -> ForAll:
    r"""A pair's transfers cancel.

    For any $\alpha$ and any two losses that a pair of buyers cause each other, what one pays for
    them is what the other is paid.
    """
    first, second = transfer(alpha, forth, back), transfer(alpha, back, forth)
    return ForAll(then=first + second == 0, but_not=first == second)


@claim("market.revenue-neutral.additive", source="Definition 3")
def additive(alpha: Real, c: Real, s: Real, more_c: Real, more_s: Real) -> ForAll:
    """A buyer's transaction cost is a sum over the other buyers.

    The transfer for a sum of losses is the sum of the transfers for each.
    """
    whole, part = transfer(alpha, c + more_c, s + more_s), transfer(alpha, c, s)
    return ForAll(then=whole == part + transfer(alpha, more_c, more_s), but_not=whole == part)


@claim("market.revenue-neutral.small", source="Definition 3")
def small(alpha: Real) -> ForAll:
    r"""The transaction costs of three buyers sum to 0.

    In every joint market of 3 buyers and one seller, at every $\alpha$ and every profile, the
    costs sum to 0 and welfare is the total gain less the total loss.
    """
    m = any_market(3, 2, "joint", alpha)
    costs = [[transaction_cost(m, i, s) for i in m.buyers] for s in m.profiles()]
    net = all_of(welfare(m, s) == total_gain(m, s) - total_loss(m, s) for s in m.profiles())
    return ForAll(
        then=all_of(sum(paid) == 0 for paid in costs) & net,
        but_not=all_of(sum(paid[1:]) == 0 for paid in costs),
    )


@claim(
    "market.revenue-neutral",
    source="Definition 3",
    depends_on=[
        "market.eq1.small",
        "market.revenue-neutral.additive",
        "market.revenue-neutral.pair",
        "market.revenue-neutral.small",
    ],
)
def revenue_neutral(n: Nat, gain: Function, loss: Function, s: AnyProfile, alpha: Real) -> ForAll:
    r"""The transaction cost is revenue-neutral.

    At every profile of every market, $\sum_i T_i = 0$. So welfare is the total gain less the total
    loss, whatever $\alpha$ is.

    Each buyer's cost is a sum over the other buyers. Summed pair by pair, the transfers cancel.
    """
    m = market_of(n, gain, loss, alpha)
    paid = sum(transaction_cost(m, i, s) for i in m.buyers)
    return ForAll(
        then=(paid == 0) & (welfare(m, s) == total_gain(m, s) - total_loss(m, s)),
        but_not=welfare(m, s) == total_gain(m, s) - alpha * total_loss(m, s),
    )


@claim("market.total-loss", source="Section 3")
def bounded_loss(n: Nat, gain: Function, loss: Function, s: AnyProfile) -> ForAll:
    """The total loss is between 0 and n.

    That holds at every profile of a market that is within the model.
    """
    m = market_of(n, gain, loss)
    return ForAll(
        given=[within_model_at(m, s)],
        then=has_bounded_loss(m, s),
        but_not=total_loss(m, s) <= 1,
        using=[termwise(lambda i: created(m, i, s) >= 0, n)],
    )
