from itertools import permutations

from algorithms.market.model import (
    Independent,
    Market,
    created,
    effective_utility,
    net_utility,
    welfare,
)
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Function,
    Nat,
    Real,
    claim,
    real,
    theorem,
    unit,
)
from gamecert.core.formula import Scalar
from verify.market.any_size import AnyProfile, market_of

SOURCE = "Theorem 4"


@claim("market.eq20.buyer", source="Equation 20")
def share(alpha: Real, gain: Real, caused: Real, suffered: Real) -> ForAll:
    r"""Utility is a share of welfare, plus a term that cancels over the buyers.

    A buyer who gains $g$, creates $e$ and suffers $s$ has the utility
    $(g - e) + (1 - \alpha)(e - s)$, and $g - e$ is its effective utility at $\alpha = 1$.
    """
    utility, own = net_utility(alpha, gain, caused, suffered), effective_utility(1, gain, caused)
    return ForAll(
        then=(own == gain - caused) & (utility == own + (1 - alpha) * (caused - suffered)),
        but_not=utility == own + alpha * (caused - suffered),
    )


@theorem("market.eq20", source="Equation 20", steps=["market.eq20.buyer"])
def eq20(n: Nat, gain: Function, loss: Function, s: AnyProfile, alpha: Real) -> ForAll:
    r"""Welfare regret can be counted by the buyer who causes each loss.

    At any profile and any $\alpha$, welfare is $\sum_i (\bar g_i - \sum_j \bar e_{ji})$. So the
    welfare lost against the dominant profile is the sum in Equation 20.

    Each loss is created once and suffered once, so the terms $e - s$ cancel.
    """
    m = market_of(n, gain, loss, alpha)

    def shares(weight: Real | int) -> Scalar:
        return sum(effective_utility(weight, m.gains[i][s[i]], created(m, i, s)) for i in m.buyers)

    return ForAll(then=welfare(m, s) == shares(1), but_not=welfare(m, s) == shares(alpha))


@claim("market.eq20.bound", source=SOURCE)
def second_part(alpha: Real, g: Real, e: Real, dominant_g: Real, dominant_e: Real) -> ForAll:
    r"""The printed bound on Equation 20 is right.

    For $\alpha \le 1$, a buyer's term is at most its effective regret plus $1 - \alpha$ times the
    absolute difference of the externalities that it creates.
    """
    lost = effective_utility(1, dominant_g, dominant_e) - effective_utility(1, g, e)
    regret = effective_utility(alpha, dominant_g, dominant_e) - effective_utility(alpha, g, e)
    return ForAll(
        given=[alpha <= 1],
        then=lost <= regret + (1 - alpha) * abs(dominant_e - e),
        but_not=lost <= regret + (1 - alpha) * (dominant_e - e),
    )


@claim("market.thm4.round", source=SOURCE)
def one_round(alpha: Real, g: Real, e: Real, best_g: Real, best_e: Real, top: Real) -> ForAll:
    r"""In one round, a buyer costs society at most its own gap plus 1 − α.

    Let $\alpha$ and the externalities created be in $[0, 1]$, and let no order's effective utility
    exceed $u^d$. Against any other order, the one bought loses at most
    $(u^d - \bar u) + (1 - \alpha)$ of $g - e$.
    """
    lost = effective_utility(1, best_g, best_e) - effective_utility(1, g, e)
    gap = top - effective_utility(alpha, g, e)
    return ForAll(
        given=[unit(alpha, e, best_e), effective_utility(alpha, best_g, best_e) <= top],
        then=lost <= gap + (1 - alpha),
        but_not=lost <= gap + (1 - alpha) * 99 / 100,
    )


@theorem(
    "market.thm4.sharper",
    source=SOURCE,
    steps=["market.eq20", "market.thm4.round"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def sharper() -> None:
    r"""Welfare regret is at most nT(1 − α) plus the effective regrets.

    For any learners, and with no closeness, $R_w(T) \le nT(1 - \alpha) + \sum_i R_d^i(T)$.

    Welfare is the sum of the buyers' $g - e$. Compare each buyer's order in each round with its
    order in the optimal profile, and sum. This holds along every run, and so in expectation.

    The printed proof passes through the dominant profile, and pays $nT(1 - \alpha)$ twice.
    """


@theorem(
    "market.thm4",
    source=SOURCE,
    steps=["market.thm4.sharper", "market.thm3"],
    assumes=[Assumption.SUM, Assumption.ASYMPTOTICS],
)
def thm4() -> None:
    r"""Welfare regret splits into the equilibrium's loss and the cost of learning.

    $R_w(T) \le O(Tn(1 - \alpha)) + \sum_i R_d^i(T)$. If every buyer zooms, on gaps that are close,
    that is $O(Tn(1 - \alpha) + nk^2 \sqrt{T \log T} + nk^3 \log^2 T \cdot 2^{3k/4})$.

    Put Theorem 3 into the sharper form, once for each buyer.
    """


@claim("market.thm4.small", source=SOURCE)
def small(alpha: Real) -> ForAll:
    r"""The sharper form for one round of three buyers.

    In any market of three buyers with independent externality, the welfare of any profile exceeds
    that of the one bought by at most $3(1 - \alpha)$ plus the three gaps.

    Each buyer has three orders, which may coincide: the profile's, the one bought, and a dominant
    one.
    """
    buyers = range(3)
    other, bought, dominant = orders = range(3)
    market = Market(
        [[real(f"g_{i}_{order}") for order in orders] for i in buyers],
        {
            (i, j): Independent([real(f"e_{i}_{j}_{order}") for order in orders])
            for i, j in permutations(buyers, 2)
        },
        alpha,
    )
    caused = [[created(market, i, (order,) * 3) for order in orders] for i in buyers]
    u = [
        [effective_utility(alpha, market.gains[i][o], caused[i][o]) for o in orders] for i in buyers
    ]
    lost = welfare(market, (other,) * 3) - welfare(market, (bought,) * 3)
    gaps = sum(row[dominant] - row[bought] for row in u)
    return ForAll(
        given=[
            unit(alpha, *(e for row in caused for e in row)),
            *(row[other] <= row[dominant] for row in u),
        ],
        then=lost <= 3 * (1 - alpha) + gaps,
        but_not=lost <= (1 - alpha) * 29 / 10 + gaps,
    )
