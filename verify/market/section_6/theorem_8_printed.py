from functools import partial
from itertools import permutations

from algorithms.market.model import Market, Profile, deviate, suffered, utility, welfare
from algorithms.market.symmetric import potential, potential_of, total_gain, total_loss
from gamecert.audit.api import (
    ForAll,
    Formula,
    Function,
    Nat,
    Real,
    Seq,
    all_of,
    any_of,
    between,
    claim,
    exact,
    implies,
    termwise,
    theorem,
    use,
)
from gamecert.core.formula import Scalar
from instances.market.symmetric import two_step_market
from verify.market.any_size import AnyProfile, market_of, row, symmetric
from verify.market.equilibria import (
    any_market,
    deviations,
    in_terms,
    only_equilibrium,
    optimal,
    welfares,
    within_model,
)
from verify.market.lemmas.moves import each_pair_twice, totals
from verify.market.lemmas.sums import rising
from verify.market.notions import moves_alone, pair_loss, rise
from verify.market.section_3.model import revenue_neutral
from verify.market.section_6.potential import exact_potential

START, END = (0, 0), (1, 1)


def changes(m: Market, buyer: int, old: Profile, new: Profile) -> tuple[Real, Real]:
    """The paper's Δg, and its Δe summed over the other buyers."""
    gain = m.gains[buyer][new[buyer]] - m.gains[buyer][old[buyer]]
    return exact(gain), exact(suffered(m, buyer, new) - suffered(m, buyer, old))


@claim("market.eq24.small", source="Equations 23 and 24")
def improvement_small() -> ForAll:
    r"""Equations 23 and 24 for three buyers.

    In every symmetric market of 3 buyers and one seller, a move changes the buyer's utility by
    $\Delta g - \sum_j \Delta e$. So if it gains strictly, $\Delta g > \sum_j \Delta e$.
    """
    m, moves, doubled = any_market(3, 2, "symmetric"), [], []
    for i, s, t in deviations(m):
        (gain, loss), change = changes(m, i, s, t), utility(m, i, t) - utility(m, i, s)
        moves += [change == gain - loss, implies(change > 0, gain > loss)]
        doubled.append(implies(change > 0, gain > 2 * loss))
    return ForAll(then=all_of(moves), but_not=all_of(doubled))


@claim(
    "market.eq23",
    source="Equation 23",
    depends_on=["market.effective-utility", "market.eq24.small"],
)
def equation23(
    n: Nat, gain: Function, loss: Function, s: AnyProfile, t: AnyProfile, i: Nat
) -> ForAll:
    r"""The first move from the optimum gains.

    At $\alpha = 0$, a buyer who moves on a strict gain has a higher $g - \sum_j e$ after the move.

    That is its utility.
    """
    m = market_of(n, gain, loss)
    before, after = (m.gains[i][p[i]] - suffered(m, i, p) for p in (s, t))
    return ForAll(
        given=[i < n, utility(m, i, t) > utility(m, i, s)],
        then=after > before,
        but_not=m.gains[i][t[i]] > m.gains[i][s[i]],
    )


@theorem("market.eq24", source="Equation 24", steps=["market.eq23"])
def equation24(
    n: Nat, gain: Function, loss: Function, s: AnyProfile, t: AnyProfile, i: Nat
) -> ForAll:
    r"""Every later move gains too.

    At $\alpha = 0$ and at each move, $\Delta g > \sum_j \Delta e$, against the orders that the
    others hold at the time.

    This is Equation 23, which does not use that the start is optimal, with its terms regrouped.
    """
    m = market_of(n, gain, loss)
    gained, lost = changes(m, i, s, t)
    return ForAll(
        given=[i < n, utility(m, i, t) > utility(m, i, s)],
        then=gained > lost,
        but_not=gained > 2 * lost,
    )


@claim("market.eq25.small", source="Equation 25")
def welfare_small() -> ForAll:
    r"""Equation 25 for two and three buyers.

    In every such symmetric market with one seller, a move changes welfare by
    $\Delta g - 2\sum_j \Delta e$.
    """

    moves = [
        (w[t] - w[s], *changes(m, i, s, t))
        for m in (any_market(buyers, 2, "symmetric") for buyers in (2, 3))
        for w in [welfares(m)]
        for i, s, t in deviations(m)
    ]

    def counts_losses(times: int) -> Formula:
        return all_of(change == gain - times * loss for change, gain, loss in moves)

    return ForAll(then=counts_losses(2), but_not=counts_losses(1))


@theorem("market.eq25", source="Equation 25", steps=["market.revenue-neutral"])
def equation25(
    n: Nat, gain: Function, loss: Function, alpha: Real, s: AnyProfile, t: AnyProfile, i: Nat
) -> ForAll:
    r"""A move's losses count twice in welfare.

    In a symmetric market, a move changes welfare by $\Delta g - 2\sum_j \Delta e$.

    Only the pairs that the buyer is in change, and each as in a market of two.
    """
    m = market_of(n, gain, symmetric(loss), alpha)
    (gained, lost), change = changes(m, i, s, t), welfare(m, t) - welfare(m, s)
    return ForAll(
        given=[i < n, moves_alone(m, i, s, t)],
        then=change == gained - 2 * lost,
        but_not=change == gained - lost,
        using=[
            use(totals, loss=symmetric(loss)),
            *(use(revenue_neutral, loss=symmetric(loss), s=end) for end in (s, t)),
        ],
    )


def two_steps() -> tuple[Market, list[Formula], Real, list[Real]]:
    """A market, its hypotheses, ΣΔg, and c = ΣΣΔe on each reading of the paper's notation.

    Equation 26 takes each Δe against the optimum. Equation 27 drops that argument, so it may also
    mean the change from the optimum to the equilibrium.
    """
    m = in_terms(two_step_market())
    given = [within_model(m), optimal(m, START), only_equilibrium(m, END)]
    alone = sum(changes(m, i, START, deviate(START, i, END[i]))[1] for i in m.buyers)
    together = total_loss(m, END) - total_loss(m, START)
    return m, given, total_gain(m, END) - total_gain(m, START), [exact(alone), together]


@claim(
    "market.eq26",
    source="Equation 26",
    expected="refuted",
    repair="market.eq26.repaired",
    effect="The printed proof of Theorem 8 fails. The theorem holds, by the potential.",
    printed=r"$sw(S^e) = sw(S^*) + \sum_{i=1}^{n} \Delta\bar g_i(\gamma_i^e, \gamma_i^*) - "
    r"2\sum_{i=1}^{n} \sum_{j \ne i} \Delta\bar e_{ij}(\gamma_i^e, \gamma_i^*, "
    r"\gamma_j^*)$.",
    sides=("the equilibrium's welfare", "the printed formula"),
)
def equation26() -> ForAll:
    r"""Welfare at the equilibrium, from the changes at the optimum.

    Write $c$ for the double sum. The equation holds in a market of two buyers and one seller with
    one equilibrium: with each $\Delta e$ taken at the optimum as printed, or else as the whole
    change in the loss.

    Later moves meet the orders that earlier ones left, and not the optimum's. On the second reading
    each pair counts twice.

    In our market, buying gains the first buyer 1 and the second 1/2. Each loses 1 if the second
    buys, and 3/4 if only the first does. It is best that nobody buys, and both do.
    """
    m, given, gained, readings = two_steps()
    predicted = (welfare(m, START) + gained - 2 * c for c in readings)
    return ForAll(given=given, then=any_of(welfare(m, END) == value for value in predicted))


@claim("market.eq26.small", source="Equation 26")
def equation26_small() -> ForAll:
    r"""The repaired Equation 26 for three buyers.

    In every symmetric market of 3 buyers and one seller, welfare changes between any two profiles
    by $\sum_i \Delta g - 2c$, where $c$ is the change in $\sum_{i<j} e_{ij}$.
    """
    m = any_market(3, 2, "symmetric")
    w, gains = welfares(m), {s: total_gain(m, s) for s in m.profiles()}

    def with_pairs(pairs: list[tuple[int, int]]) -> Formula:
        return all_of(
            w[t] - w[s]
            == gains[t] - gains[s] - 2 * sum(m.loss(i, j, t) - m.loss(i, j, s) for i, j in pairs)
            for s, t in permutations(m.profiles(), 2)
            if s < t
        )

    ordered = list(m.externality)
    return ForAll(
        then=with_pairs([(i, j) for i, j in ordered if i < j]), but_not=with_pairs(ordered)
    )


def whole_changes(m: Market, s: Profile, t: Profile) -> tuple[Scalar, Scalar]:
    """From s to t, the paper's ΣΔg, and its c with each pair counted once."""
    return total_gain(m, t) - total_gain(m, s), pair_loss(m, t) - pair_loss(m, s)


@theorem("market.eq26.repaired", source="Equation 26", steps=["market.revenue-neutral"])
def equation26_repaired(
    n: Nat, gain: Function, loss: Function, alpha: Real, best: AnyProfile, s: AnyProfile
) -> ForAll:
    r"""Equation 26 holds if each pair is counted once, from end to end.

    In a symmetric market $sw(S^e) = sw(S^*) + \sum_i \Delta g - 2c$, where $c$ is the change in
    $\sum_{i<j} e_{ij}$ from $S^*$ to $S^e$.

    Welfare is the total gain less the total loss, which counts each pair twice.
    """
    m = market_of(n, gain, symmetric(loss), alpha)
    gained, c = whole_changes(m, best, s)
    return ForAll(
        then=welfare(m, s) == welfare(m, best) + gained - 2 * c,
        but_not=welfare(m, s) == welfare(m, best) + gained - c,
        using=[
            *(use(revenue_neutral, loss=symmetric(loss), s=end) for end in (best, s)),
            *(use(each_pair_twice, s=end) for end in (best, s)),
        ],
    )


@claim(
    "market.eq27",
    source="Equation 27",
    expected="refuted",
    repair="market.eq27.repaired",
    effect="The printed proof of Theorem 8 fails. The theorem holds, by the potential.",
    printed=r"$\sum_{i=1}^{n} \Delta\bar g_i(\gamma_i^e, \gamma_i^*) \ge \sum_{i=1}^{n} \sum_{j "
    r"\ne i} \Delta\bar e_{ij}(\gamma_i^e, \gamma_i^*)$, whose right side is then called "
    "$c$.",
    sides=("$c$", "the total change in gain"),
)
def equation27() -> ForAll:
    r"""The gains outweigh the losses.

    In the market that we use for Equation 26, $\sum_i \Delta g \ge c$ on either reading of $c$.
    """
    _, given, gained, readings = two_steps()
    return ForAll(given=given, then=any_of(gained >= c for c in readings))


@theorem("market.eq27.repaired", source="Equation 27", steps=["market.potential"])
def equation27_repaired(
    n: Nat, gain: Function, loss: Function, alpha: Real, path: Seq, T: Nat
) -> ForAll:
    r"""Equation 27 holds if each pair is counted once, from end to end.

    In a symmetric market, along best responses from $S^*$ to $S^e$, $\sum_i \Delta g \ge c$, where
    $c$ is the change in $\sum_{i<j} e_{ij}$.

    The difference of the two sides is the change in $\Phi$, which no move lowers. The path has a
    row for the profile before each move.
    """
    m = market_of(n, gain, symmetric(loss), alpha)
    at = partial(row, m, path)

    def responds(s: Profile, t: Profile) -> Formula:
        return any_of(moves_alone(m, i, s, t) & (rise(m, i, s, t) >= 0) for i in m.buyers)

    gained, c = whole_changes(m, at(0), at(T))
    return ForAll(
        given=[all_of(responds(at(k), at(k + 1)) for k in range(T))],
        then=gained >= c,
        but_not=gained >= 2 * c,
        counterexample={
            "n": 2,
            "T": 1,
            "alpha": 0,
            "gain": lambda i, a: a,
            "loss": lambda i, j, a, b: a,
            "path": lambda k, i: 1 if k > i else 0,
        },
        using=[
            termwise(
                lambda k: potential(m, at(k + 1)) >= potential(m, at(k)),
                T,
                using=lambda k: [use(exact_potential, s=at(k), t=at(k + 1))],
            ),
            use(rising, n=T, x=lambda k: potential(m, at(k))),
            *(use(each_pair_twice, s=at(k)) for k in (0, T)),
        ],
    )


@claim(
    "market.thm8.n-c",
    source="Theorem 8",
    expected="refuted",
    repair="market.thm8.n-c.repaired",
    effect="The last step, min(c, n − c) ≤ n/2, has no support. With each pair counted once, "
    "c ≤ n/2 gives the theorem directly.",
    printed=r"$\mathrm{WRaE} \le n - c$, and so $\mathrm{WRaE} = \min(c, n - c) \le n/2$.",
    sides=("the welfare regret", "$n - c$"),
)
def complement() -> ForAll:
    """The equilibrium loses at most n − c.

    In the market that we use for Equation 26, the welfare regret is at most $n - c$ on either
    reading of $c$.
    """
    m, given, _, readings = two_steps()
    lost = welfare(m, START) - welfare(m, END)
    return ForAll(given=given, then=any_of(lost <= len(m.buyers) - c for c in readings))


@claim("market.thm8.n-c.repaired", source="Theorem 8")
def complement_repaired(n: Real, g: Real, loss: Real, g_star: Real, loss_star: Real) -> ForAll:
    r"""A profile of no less potential loses at most n/2.

    Let two profiles have total gains $G, G^*$ and total losses $L, L^* \in [0, n]$, and let
    $c = (L - L^*)/2$. If $\Phi \ge \Phi^*$, then $(G^* - L^*) - (G - L) \le c \le n/2 \le n - c$.
    """
    lost, c = (g_star - loss_star) - (g - loss), (loss - loss_star) / 2
    climbs = potential_of(g, loss) >= potential_of(g_star, loss_star)
    return ForAll(
        given=[between(0, loss, n), between(0, loss_star, n), climbs],
        then=(lost <= c) & (c <= n / 2) & (n / 2 <= n - c),
        but_not=lost <= n * 49 / 100,
    )
