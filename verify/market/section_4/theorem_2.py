from fractions import Fraction as F
from itertools import permutations

from algorithms.market.guarantees import independent_bound
from algorithms.market.model import (
    Market,
    Profile,
    created,
    effective_utility,
    suffered,
    utility,
    welfare,
)
from gamecert.audit.api import (
    ForAll,
    Formula,
    Function,
    Nat,
    Real,
    Seq,
    all_of,
    claim,
    exact,
    implies,
    lemma,
    real,
    termwise,
    theorem,
    unit,
    use,
)
from gamecert.core.formula import Scalar
from instances.market.independent import tied_market
from verify.market.any_size import AnyProfile, independent, market_of
from verify.market.equilibria import (
    any_market,
    deviations,
    in_terms,
    loses_at_most,
    stable,
    welfares,
    within_model,
)
from verify.market.section_3.model import revenue_neutral

# One buyer's gain and created loss: with a dominant order, and with its order in the optimum.
G, C, G_STAR, C_STAR = map(real, ("g", "c", "g_star", "c_star"))


def dominant(
    alpha: Real, g: Real = G, c: Real = C, g_star: Real = G_STAR, c_star: Real = C_STAR
) -> list[Formula]:
    leads = effective_utility(alpha, g, c) >= effective_utility(alpha, g_star, c_star)
    return [unit(alpha, c, c_star), leads]


@claim("market.thm2.dominant", source="Theorem 2", depends_on=["market.effective-utility"])
def own_order_decides(alpha: Real) -> ForAll:
    r"""A deviation changes utility by the change in effective utility.

    In every independent market of 3 buyers and one seller, a buyer suffers the same whatever it
    orders, and gains from a deviation just what its effective utility gains.
    """
    m, same, changes, naive = any_market(3, 2, "independent", alpha), [], [], []
    for i, s, t in deviations(m):
        old, new = (effective_utility(alpha, m.gains[i][p[i]], created(m, i, p)) for p in (s, t))
        gain = utility(m, i, t) - utility(m, i, s)
        same.append(suffered(m, i, s) == suffered(m, i, t))
        changes.append(gain == new - old)
        naive.append(gain == m.gains[i][t[i]] - m.gains[i][s[i]])
    return ForAll(then=all_of([*same, *changes]), but_not=all_of(naive))


@claim(
    "market.thm2.ties",
    source="Theorem 2",
    expected="refuted",
    repair="market.thm2.ties.repaired",
    printed="“while multiple strategies may lead to the same maximum, the outcome of all those "
    "strategies is the same.”",
    sides=("the welfare if nobody buys", "that if everybody does"),
    effect="None: the bound holds for every equilibrium. The best and the worst can differ by "
    "all of n(1 − α).",
)
def ties(alpha: Real) -> ForAll:
    r"""Tied dominant strategies have the same welfare.

    If nobody buying and everybody buying are both equilibria, they have the same welfare.

    The paper's outcome is the buyer's own utility, and its sentence is true. Welfare may still
    differ: let buying gain $\alpha$ and create a loss of 1. Then all $2^n$ profiles are equilibria,
    and their welfare runs from 0 down to $-n(1 - \alpha)$.
    """
    market, nobody, everybody = in_terms(tied_market(2, alpha)), (0, 0), (1, 1)
    return ForAll(
        given=[
            unit(alpha),
            within_model(market),
            stable(market, nobody),
            stable(market, everybody),
        ],
        then=welfare(market, nobody) == welfare(market, everybody),
        counterexample={"alpha": F(1, 2)},
    )


@claim("market.thm2.ties.repaired", source="Theorem 2")
def any_dominant_order(alpha: Real, g: Real, c: Real, g_star: Real, c_star: Real) -> ForAll:
    r"""Whichever dominant order a buyer takes, it wastes at most 1 − α.

    If $g - \alpha c \ge g^* - \alpha c^*$ with $\alpha, c, c^* \in [0, 1]$, then
    $(g^* - c^*) - (g - c) \le 1 - \alpha$.

    This allows a tie, and $\alpha = 0$.
    """
    waste, bound = (g_star - c_star) - (g - c), independent_bound(1, alpha)
    return ForAll(
        given=dominant(alpha, g, c, g_star, c_star),
        then=waste <= bound,
        but_not=waste <= bound * F(99, 100),
    )


@claim(
    "market.eq2",
    source="Equation 2",
    expected="refuted",
    repair="market.eq2.repaired",
    effect="None. The weak inequality is enough, and multiplied through by α it covers α = 0.",
    printed=r"$\bar g_i(\hat\gamma_i) - \alpha\sum_{j \ne i} \bar e_{ji}(\hat\gamma_i) > \bar "
    r"g_i(\gamma_i^*) - \alpha\sum_{j \ne i} \bar e_{ji}(\gamma_i^*)$, for all buyers $i$.",
    sides=("the optimal order's effective utility", "the dominant order's"),
)
def equation2(alpha: Real) -> ForAll:
    r"""A dominant order is strictly better than the socially optimal one.

    For $\alpha > 0$, a dominant order has $g - \alpha c > g^* - \alpha c^*$, and so
    $c - c^* \le \min(1, (g - g^*)/\alpha)$.

    The inequality is not strict when the dominant order is the optimal one. The consequence also
    divides by $\alpha$, which Definition 3 allows to be 0.
    """
    strict = G - alpha * C > G_STAR - alpha * C_STAR
    return ForAll(
        given=[*dominant(alpha), alpha > 0],
        then=strict & (min(exact(1), (G - G_STAR) / alpha) >= C - C_STAR),
        counterexample={"alpha": F(1, 2), "g": 1, "g_star": 1, "c": 0, "c_star": 0},
    )


@claim("market.eq2.repaired", source="Equation 2")
def equation2_repaired(alpha: Real) -> ForAll:
    r"""A dominant order is at least as good as the socially optimal one.

    For every $\alpha \in [0, 1]$, a dominant order has $\alpha(c - c^*) \le \min(\alpha, g - g^*)$.
    """
    extra, cap = alpha * (C - C_STAR), min(alpha, G - G_STAR)
    return ForAll(given=dominant(alpha), then=extra <= cap, but_not=extra < cap)


def extra_gain(m: Market, i: int, best: Profile, s: Profile) -> Scalar:
    return m.gains[i][s[i]] - m.gains[i][best[i]]


def share(m: Market, i: int, best: Profile, s: Profile, weight: Scalar = 1) -> Scalar:
    """Buyer i's term of Equation 3, if the weight is 1."""
    return weight * (created(m, i, s) - created(m, i, best)) - extra_gain(m, i, best, s)


@claim("market.eq3.small", source="Equation 3")
def equation3_small(alpha: Real) -> ForAll:
    r"""Equation 3 for three buyers.

    In every independent market of 3 buyers and one seller, the welfare lost from one profile to
    another is the sum over buyers of $(c - c^*) - (g - g^*)$.
    """
    m = any_market(3, 2, "independent", alpha)
    w = welfares(m)

    def lost(weight: Real | int) -> Formula:
        return all_of(
            w[best] - w[s] == sum(share(m, i, best, s, weight) for i in m.buyers)
            for best, s in permutations(m.profiles(), 2)
            if best < s
        )

    return ForAll(then=lost(1), but_not=lost(alpha))


@claim(
    "market.eq3",
    source="Equation 3",
    depends_on=["market.revenue-neutral", "market.eq3.small"],
)
def equation3(
    n: Nat, gain: Function, loss: Function, best: AnyProfile, s: AnyProfile, alpha: Real
) -> ForAll:
    """The welfare regret is a sum over buyers.

    It is the sum of $(c - c^*) - (g - g^*)$, where $c$ is the loss that the buyer creates.

    Welfare is the total gain less the total loss, and the losses may be summed by who causes them.
    """
    m = market_of(n, gain, loss, alpha)
    regret = welfare(m, best) - welfare(m, s)
    return ForAll(
        then=regret == sum(share(m, i, best, s) for i in m.buyers),
        but_not=regret == sum(share(m, i, best, s, alpha) for i in m.buyers),
        using=[use(revenue_neutral, s=end) for end in (best, s)],
    )


@claim("market.eq4.buyer", source="Equation 4", depends_on=["market.eq2.repaired"])
def equation4_buyer(alpha: Real) -> ForAll:
    r"""One buyer's term of Equation 4.

    For $\alpha > 0$ and $v = g - g^*$, a dominant order has
    $(c - c^*) - v \le \min(1, v/\alpha) - v = \min(1 - v, v/\alpha - v)$.
    """
    v = G - G_STAR
    term, cap = (C - C_STAR) - v, min(exact(1), v / alpha) - v
    return ForAll(
        given=[*dominant(alpha), alpha > 0],
        then=(term <= cap) & (cap == min(1 - v, v / alpha - v)),
        but_not=term < cap,
    )


@theorem(
    "market.eq4",
    source="Equation 4",
    steps=["market.eq3", "market.eq4.buyer"],
)
def equation4(
    n: Nat, gain: Function, loss: Function, best: AnyProfile, s: AnyProfile, alpha: Real
) -> ForAll:
    r"""The welfare regret is at most a sum of minima.

    For $\alpha > 0$, it is at most $\sum_i \min(1 - v_i, v_i/\alpha - v_i)$.

    Sum the buyers' terms.
    """

    m = market_of(n, gain, independent(loss), alpha)

    def is_dominant(i: int) -> bool:
        mine, other = created(m, i, s), created(m, i, best)
        better = effective_utility(alpha, extra_gain(m, i, best, s), mine - other) >= 0
        return bool(better and mine <= 1 and other >= 0)

    def cap(i: int) -> Scalar:
        v = extra_gain(m, i, best, s)
        return min(1 - v, v / alpha - v)

    regret, bound = welfare(m, best) - welfare(m, s), sum(cap(i) for i in m.buyers)
    return ForAll(
        given=[alpha > 0, all(is_dominant(i) for i in m.buyers)],
        then=regret <= bound,
        but_not=regret <= bound / 2,
        using=[
            use(equation3, loss=independent(loss)),
            termwise(lambda i: share(m, i, best, s) <= cap(i), n),
            lemma(sum(share(m, i, best, s) for i in m.buyers) <= bound),
        ],
    )


@claim("market.eq5.buyer", source="Equation 5")
def equation5_buyer(alpha: Real, v: Real) -> ForAll:
    r"""One buyer's term of Equation 5.

    For $0 < \alpha \le 1$ and every $v$, $\min(1 - v, v/\alpha - v) \le 1 - \alpha$.
    """
    term = min(1 - v, v / alpha - v)
    return ForAll(given=[alpha > 0, alpha <= 1], then=term <= 1 - alpha, but_not=term < 1 - alpha)


@theorem("market.eq5", source="Equation 5", steps=["market.eq5.buyer"])
def equation5(n: Nat, v: Seq, alpha: Real) -> ForAll:
    r"""The sum of minima is at most n(1 − α).

    For $0 < \alpha \le 1$, $\sum_i \min(1 - v_i, v_i/\alpha - v_i) \le n(1 - \alpha)$.

    Sum the buyers' terms.
    """
    total = sum(min(1 - v[i], v[i] / alpha - v[i]) for i in range(n))
    return ForAll(
        given=[alpha > 0, alpha <= 1],
        then=total <= independent_bound(n, alpha),
        but_not=total <= independent_bound(n, alpha) / 2,
    )


def every_market(buyers: int, alpha: Real) -> ForAll:
    m = any_market(buyers, 2, "independent", alpha)
    rests, w = {s: stable(m, s) for s in m.profiles()}, welfares(m)

    def all_lose_at_most(bound: Real) -> Formula:
        return all_of(implies(rests[s], loses_at_most(w, s, bound)) for s in m.profiles())

    bound = independent_bound(buyers, alpha)
    return ForAll(
        given=[unit(alpha), within_model(m)],
        then=all_lose_at_most(bound),
        but_not=all_lose_at_most(bound * F(99, 100)),
        using=[lemma(step) for step in _scaled_ranges(m)],
    )


def _scaled_ranges(m: Market) -> list[Formula]:
    """The only products that the proof needs; with them it is linear."""
    corners = [(order,) * len(m.buyers) for order in m.orders]
    losses = [(1 - m.alpha) * created(m, i, s) for i in m.buyers for s in corners]
    return [bound for loss in losses for bound in (loss >= 0, loss <= 1 - m.alpha)]


@claim("market.thm2.two-buyers", source="Theorem 2")
def two_buyers(alpha: Real) -> ForAll:
    r"""Theorem 2's bound for all markets of two buyers and one seller.

    For every $\alpha \in [0, 1]$ and every such independent market within the model, each pure
    equilibrium is within $2(1 - \alpha)$ of the optimum.
    """
    return every_market(2, alpha)


@claim("market.thm2.three-buyers", source="Theorem 2")
def three_buyers(alpha: Real) -> ForAll:
    r"""Theorem 2's bound for all markets of three buyers and one seller.

    For every $\alpha \in [0, 1]$ and every such independent market within the model, each pure
    equilibrium is within $3(1 - \alpha)$ of the optimum.
    """
    return every_market(3, alpha)
