from fractions import Fraction as F
from functools import partial

from algorithms.market.guarantees import independent_bound
from algorithms.market.model import Profile, effective_utility, net_utility, welfare
from gamecert.audit.api import (
    ForAll,
    Function,
    Nat,
    Real,
    all_of,
    any_of,
    between,
    claim,
    exact,
    lemma,
    unit,
    use,
)
from instances.market.building import BOTH, SECOND
from instances.market.independent import theorem2_market, theorem2_menu, tied_menu
from verify.market.any_size import AnyProfile, independent, market_of
from verify.market.equilibria import in_terms, only_equilibrium, optimal, within_model
from verify.market.lemmas.dominance import effective, moves_by_effective
from verify.market.lemmas.menus import entries_of, fits, menu_market, menu_regret
from verify.market.lemmas.regret import BOTH_WASTE, is_equilibrium_in_model, regret_bound
from verify.market.lemmas.sums import each_pair
from verify.market.notions import greatest_is_dominant, has_regret, is_profile


@claim(
    "market.eq6",
    source="Equation 6",
    expected="refuted",
    repair="market.eq6.repaired",
    effect="None: welfare is still greatest at k = 0, provided that ε ≤ 1 − α.",
    printed=r"$sw(S) = (n - k)[1 - \alpha - \epsilon - \frac{k}{n - 1}] + k[1 - \frac{k}{n - 1}] ="
    r" n - n\alpha - n\epsilon - k[\frac{n}{n - 1} - \alpha - \epsilon]$.",
    sides=("the welfare", "the printed formula"),
)
def equation6(alpha: Real, epsilon: Real) -> ForAll:
    r"""Welfare in Theorem 2's instance.

    If $k$ buyers take both sellers and the rest take the second, welfare is
    $n - n\alpha - n\epsilon - k(n/(n - 1) - \alpha - \epsilon)$; here for $n = 3$ and $k = 1$.

    It charges each of the $k$ buyers for $k$ losses, but a buyer causes itself none.
    """
    n, k = 3, 1
    market = in_terms(theorem2_market(n, alpha, epsilon))
    printed = n - n * alpha - n * epsilon - k * (F(n, n - 1) - alpha - epsilon)
    return ForAll(
        given=[unit(alpha), epsilon > 0, epsilon <= 1 - alpha],
        then=welfare(market, (BOTH,) * k + (SECOND,) * (n - k)) == printed,
        counterexample={"alpha": F(1, 2), "epsilon": F(1, 10)},
    )


@claim("market.eq6.repaired", source="Equation 6")
def equation6_repaired(n: Real, k: Real, alpha: Real, epsilon: Real) -> ForAll:
    r"""Welfare in Theorem 2's instance is (n − k)(1 − α − ε).

    For $n \ge 2$ and $0 \le k \le n$, that is the sum of the utilities of $k$ buyers of both
    sellers and $n - k$ buyers of the second.
    """
    gains, losses = theorem2_menu(n, alpha, epsilon)
    caused = k * losses[BOTH] + (n - k) * losses[SECOND]

    def utility(order: int) -> Real:
        own = losses[order]
        return exact(net_utility(alpha, gains[order], (n - 1) * own, caused - own))

    total = k * utility(BOTH) + (n - k) * utility(SECOND)
    return ForAll(
        given=[n >= 2, between(0, k, n)],
        then=total == (n - k) * (1 - alpha - epsilon),
        but_not=total == (n - k) * (1 - alpha),
    )


@claim("market.thm2.instance", source="Theorem 2")
def instance(n: Real, alpha: Real, epsilon: Real) -> ForAll:
    r"""In Theorem 2's instance each buyer wastes 1 − α − ε.

    For $n \ge 2$, $\alpha \ge 0$ and $0 < \epsilon \le 1 - \alpha$, a buyer's gains and losses are
    within the model. Buying both is strictly dominant, and adds 0 to welfare. No order adds more
    than the second seller's $1 - \alpha - \epsilon$.

    The paper does not state $\epsilon \le 1 - \alpha$, and the second seller is not optimal without
    it.
    """
    gains, losses = theorem2_menu(n, alpha, epsilon)
    orders = [(gain, (n - 1) * loss) for gain, loss in zip(gains, losses, strict=True)]
    *rest, both = (effective_utility(alpha, gain, created) for gain, created in orders)
    adds = [gain - created for gain, created in orders]
    ranges = [gains[0] == 0, *(unit(gain, created) for gain, created in orders)]
    waste = [adds[BOTH] == 0, adds[SECOND] == 1 - alpha - epsilon]
    best = all_of(value <= adds[SECOND] for value in adds)
    given = [n >= 2, alpha >= 0, epsilon > 0]
    return ForAll(
        given=[*given, epsilon <= 1 - alpha],
        then=all_of([*ranges, *(value < both for value in rest), *waste, best]),
        but_not=ForAll(given=[*given, alpha < 1, epsilon < 1], then=best),
    )


@claim("market.thm2.attained", source="Theorem 2")
def attained(n: Real, alpha: Real) -> ForAll:
    r"""With ties, each buyer wastes the whole of 1 − α.

    For $n \ge 2$ and $\alpha \in [0, 1]$, let buying gain $\alpha$ and create 1. That is within the
    model, ties with buying nothing, and wastes one $n$-th of the bound $n(1 - \alpha)$.
    """
    (nothing, gain), losses = tied_menu(n, alpha)
    harmless, created = ((n - 1) * loss for loss in losses)
    tie = effective_utility(alpha, gain, created) == effective_utility(alpha, nothing, harmless)
    waste = (nothing - harmless) - (gain - created)
    return ForAll(
        given=[n >= 2, unit(alpha)],
        then=all_of([nothing == 0, unit(gain, harmless, created), tie])
        & (n * waste == independent_bound(n, alpha)),
        but_not=waste > 0,
    )


@claim("market.thm2.instance.small", source="Theorem 2")
def small(alpha: Real, epsilon: Real) -> ForAll:
    r"""Theorem 2's instance for two buyers.

    For $\alpha \ge 0$ and $0 < \epsilon \le 1 - \alpha$ it is within the model, and has one
    equilibrium, which loses $2(1 - \alpha - \epsilon)$.
    """
    m, both, second = in_terms(theorem2_market(2, alpha, epsilon)), (BOTH,) * 2, (SECOND,) * 2
    lost = welfare(m, second) - welfare(m, both)
    return ForAll(
        given=[alpha >= 0, epsilon > 0, epsilon <= 1 - alpha],
        then=all_of([within_model(m), only_equilibrium(m, both), optimal(m, second)])
        & (lost == 2 * (1 - alpha - epsilon)),
        but_not=lost == 2 * (1 - alpha),
    )


def each_order(n: Real, alpha: Real, epsilon: Real, a: Real, both: Real, second: Real) -> ForAll:
    """What market.thm2.instance says, of an order that is a variable."""
    menu = entries_of(theorem2_menu(n, alpha, epsilon))
    return ForAll(
        given=[
            n >= 2,
            alpha >= 0,
            epsilon > 0,
            epsilon <= 1 - alpha,
            both == BOTH,
            second == SECOND,
            any_of(a == order for order in range(BOTH + 1)),
        ],
        then=fits(n, menu, alpha, 1 - alpha - epsilon, 0, (a, both, second)),
    )


def is_tight(
    n: int, orders: int, alpha: Real, each: Real, stable: Profile, best: Profile, s: Profile
) -> ForAll:
    """In `theorem2_market` all buy both sellers, and that loses more than n times `each`."""
    epsilon = (1 - alpha - each) / 2
    gain, harm = menu = entries_of(theorem2_menu(n, alpha, epsilon))
    m, waste = menu_market(n, orders, gain, harm, alpha), 1 - alpha - epsilon
    return ForAll(
        given=[
            all_of([orders == BOTH + 1, unit(alpha), each >= 0]),
            n * each < independent_bound(n, alpha),
            all_of(stable[i] == BOTH and best[i] == SECOND for i in m.buyers),
            *(is_profile(m, p) for p in (stable, best, s)),
        ],
        then=(n * waste > n * each) & has_regret(m, n * waste, stable, best, s),
        but_not=n * waste == independent_bound(n, alpha),
        using=[
            lemma(epsilon > 0 and n * waste > n * each),
            each_pair(
                lambda i, a: fits(n, menu, alpha, waste, i, (a, stable[i], best[i])),
                (n, orders),
                lambda i, a: [
                    use(each_order, n=n, epsilon=epsilon, a=a, both=stable[i], second=best[i])
                ],
            ),
            use(menu_regret, n=n, gain=gain, harm=harm, waste=waste),
        ],
    )


@claim(
    "market.thm2",
    source="Theorem 2",
    depends_on=[
        "market.eq3",
        "market.thm2.ties.repaired",
        "market.thm2.instance",
        "market.thm2.instance.small",
    ],
)
def theorem2(
    n: Nat,
    orders: Nat,
    gain: Function,
    loss: Function,
    alpha: Real,
    stable: AnyProfile,
    best: AnyProfile,
    s: AnyProfile,
    each: Real,
) -> list[ForAll]:
    r"""Under the transaction cost, welfare regret is at most n(1 − α), and that is tight.

    Under independent externality and for every $\alpha \in [0, 1]$, an order of greatest effective
    utility is dominant. Every equilibrium is within $n(1 - \alpha)$ of the optimum. For $n \ge 2$
    no smaller bound holds, even for the best equilibrium.

    No regret is negative. For any smaller bound $nb \ge 0$, the paper's instance is within the
    model and has one equilibrium, whose regret is halfway between $nb$ and $n(1 - \alpha)$.
    """
    m = market_of(n, gain, independent(loss), alpha, orders)
    regret, bound = welfare(m, best) - welfare(m, s), independent_bound(n, alpha)
    is_dominant = ForAll(
        given=[is_profile(m, s)],
        then=greatest_is_dominant(m, s, partial(effective, m)),
        but_not=greatest_is_dominant(m, s, gain),
        using=[use(moves_by_effective)],
    )
    is_bounded = ForAll(
        given=[unit(alpha), is_equilibrium_in_model(m, best, s)],
        then=regret <= bound,
        but_not=regret <= bound * F(99, 100),
        counterexample=BOTH_WASTE,
        using=[use(regret_bound)],
    )
    # The instance has n + 2 buyers, so that its 1/(buyers − 1) is defined in every statement.
    return [is_dominant, is_bounded, is_tight(n + 2, orders, alpha, each, stable, best, s)]
