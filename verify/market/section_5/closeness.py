from fractions import Fraction as F
from itertools import product

from algorithms.market.confidence import is_close
from algorithms.market.model import created, effective_utility
from gamecert.audit.api import ForAll, Instances, Real, between, claim, unit

SOURCE = "§5, the closeness assumption"


@claim(
    "market.closeness",
    source=SOURCE,
    depends_on=["market.closeness.printed"],
    misprint=r"$\Delta_i(\gamma) = \bar u_i^e(\gamma) - \bar u_i^e(\gamma_i^d)$.",
    effect="None. That is never positive, but the gap has the right sign where it is defined.",
)
def corrected(lipschitz: Real, k: Real, flips: Real, gap: Real) -> list[ForAll]:
    r"""The closeness assumption, with the sign of the gap corrected, can be met.

    It puts the gap $\Delta = \bar u(\gamma^d) - \bar u(\gamma)$ of an order that differs from the
    dominant one in $\ell$ sellers between $\lambda(\ell - 1)/k$ and $\lambda\ell/k$. For every $k
    \ge 1$ and $0 < \lambda \le 1$, it is met within the model where each seller adds $\lambda/k$ of
    gain and there is no externality.

    No gap exceeds 3, so no market within the model is close if $\lambda(1 - 1/k) > 3$.
    """
    given = [lipschitz > 0, k >= 1, between(0, flips, k)]
    close = is_close(lipschitz, flips / k, 1 / k, gap)
    stated = between(lipschitz * (flips - 1), k * gap, lipschitz * flips)
    additive = effective_utility(1, lipschitz * (k - flips) / k, 0)
    return [
        ForAll(
            given=given,
            then=(close & stated) | (~close & ~stated),
            but_not=~close | (k * gap == lipschitz * flips),
        ),
        ForAll(
            given=[*given, lipschitz <= 1],
            then=is_close(lipschitz, flips / k, 1 / k, lipschitz - additive)
            & unit(additive)
            & ((flips < k) | (additive == 0)),
            but_not=is_close(lipschitz, flips / k, 1 / k, additive - lipschitz),
        ),
    ]


@claim("market.closeness.printed", source=SOURCE)
def printed(lipschitz: Real, k: Real, best: Real, opposite: Real) -> ForAll:
    r"""With the printed sign, no market with two sellers or more is close.

    For $k \ge 2$ and $\lambda > 0$, the order that differs from the dominant one in every seller
    has $\bar u(\gamma) - \bar u(\gamma^d)$ outside $[\lambda(1 - 1/k), \lambda]$.
    """
    fails = ~is_close(lipschitz, 1, 1 / k, opposite - best)
    given = [lipschitz > 0, opposite <= best]
    return ForAll(
        given=[*given, k >= 2], then=fails, but_not=ForAll(given=[*given, k >= 1], then=fails)
    )


@claim("market.closeness.runs", source=SOURCE)
def decided() -> Instances:
    """The test for closeness agrees with the definition.

    On generated markets, at several λ and α, its verdict for each buyer is that of trying every
    dominant order against every order. A definition without its lower limit is caught.
    """
    from algorithms.market.closeness import closeness
    from instances.market.generated import additive_market, contested_market

    markets = {"additive": additive_market(2, 3), "contested": contested_market(2, 3, F(1, 2))}

    def agrees(case: tuple[str, F, F], slack: int) -> bool:
        name, lipschitz, alpha = case
        market = markets[name]

        def is_met(buyer: int) -> bool:
            u = [
                gain - alpha * created(market, buyer, (order, order))
                for order, gain in enumerate(market.gains[buyer])
            ]
            return any(
                all(
                    -slack <= 3 * (u[d] - u[order]) / lipschitz - (order ^ d).bit_count() <= 0
                    for order in market.orders
                )
                for d in market.orders
                if u[d] == max(u)
            )

        verdicts = [verdict.holds for verdict in closeness(market, lipschitz, alpha)]
        return verdicts == list(map(is_met, market.buyers))

    return Instances(
        label="verdicts on closeness",
        cases=list(
            product(markets, (F(3, 4), F(1), F(5, 4), F(3, 2), F(2)), (F(0), F(1, 2), F(1)))
        ),
        holds=lambda case: agrees(case, 1),
        but_not=lambda case: agrees(case, 3),
    )


@claim("market.gap-range", source="Definition 4")
def gap_range(alpha: Real, gain: Real, caused: Real, best_gain: Real, best_caused: Real) -> ForAll:
    r"""No gap exceeds 3.

    With gains in $[-1, 1]$, and $\alpha$ and the externality created in $[0, 1]$, two effective
    utilities differ by at most 3.
    """
    gap = effective_utility(alpha, best_gain, best_caused) - effective_utility(alpha, gain, caused)
    return ForAll(
        given=[unit(alpha, caused, best_caused), between(-1, gain, 1), between(-1, best_gain, 1)],
        then=gap <= 3,
        but_not=gap < 3,
    )
