"""The bound for UCB that zooming is meant to beat."""

from algorithms.market.confidence import squared_radius, ucb_index
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Real,
    between,
    claim,
    theorem,
)


@claim("market.ucb.step", source="§5.1")
def ucb_step(log: Real, n: Real, gap: Real, u: Real, mean: Real, c: Real) -> list[ForAll]:
    r"""UCB buys an order only while its gap is at most two radii.

    If a mean is within $c$ of $\bar u$, its index is in $[\bar u, \bar u + 2c]$. If
    $0 \le \Delta \le 2c$ for the radius after $n - 1 \ge 0$ purchases, then
    $n\Delta^2 \le 48 \ln T$.
    """
    index = ucb_index(mean, c)
    return [
        ForAll(
            given=[abs(mean - u) <= c], then=between(u, index, u + 2 * c), but_not=index < u + 2 * c
        ),
        ForAll(
            given=[n >= 1, c**2 == squared_radius(log, n - 1), between(0, gap, 2 * c)],
            then=n * gap**2 <= 48 * log,
            but_not=n * gap**2 <= 47 * log,
            counterexample={"log": 1, "n": 12, "gap": 2, "c": 1},
        ),
    ]


@theorem(
    "market.ucb",
    source="§5.1",
    steps=[
        "market.ucb.step",
        "market.eq17.few",
        "market.lemma1.buyer",
        "market.gap-range",
        "market.thm3.failure",
    ],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def ucb() -> None:
    r"""UCB has effective regret Õ(√(2^k T)).

    For $T \ge 2$, and with no closeness, UCB over all $2^k$ orders has
    $R_d(T) \le \sqrt{48 \cdot 2^k T \ln T} + 6/T^2$.

    On the clean event the dominant order's index is at least its expectation, so an order is chosen
    only if its gap is at most twice its radius. Then $n\Delta^2 \le 48 \ln T$, and $2^k$ such
    orders cost at most the first term. A failure of the event adds the second.
    """
