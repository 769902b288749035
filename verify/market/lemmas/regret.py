"""The bound on the welfare regret that Theorems 1 and 2 share."""

from typing import Any

from algorithms.market.guarantees import independent_bound
from algorithms.market.model import Market, Profile, created, is_equilibrium, welfare
from gamecert.audit.api import (
    ForAll,
    Formula,
    Function,
    Hint,
    Nat,
    Real,
    lemma,
    termwise,
    unit,
    use,
)
from verify.market.any_size import AnyProfile, independent, market_of
from verify.market.lemmas.dominance import effective, moves_by_effective
from verify.market.lemmas.sums import compare
from verify.market.notions import is_profile, within_model_at
from verify.market.section_4.theorem_2 import any_dominant_order, equation3, share

# Two buyers gain nothing from buying, and each that buys costs the other 1.
BOTH_WASTE: dict[str, Any] = {
    "n": 2,
    "orders": 2,
    "alpha": 0,
    "gain": lambda i, a: 0,
    "loss": lambda i, j, a: a,
    "best": lambda i: 0,
    "s": lambda i: 1,
}


def is_equilibrium_in_model(m: Market, best: Profile, s: Profile) -> Formula:
    """s is an equilibrium and `best` is any profile, in a market that is within the model."""
    ranges = within_model_at(m, best) & within_model_at(m, s)
    return is_profile(m, best) & ranges & is_equilibrium(m, s)


def regret_bound(
    n: Nat,
    orders: Nat,
    gain: Function,
    loss: Function,
    alpha: Real,
    best: AnyProfile,
    s: AnyProfile,
) -> ForAll:
    """Under independent externality, every equilibrium loses at most n(1 − α)."""
    m = market_of(n, gain, independent(loss), alpha, orders)

    def one_buyer(i: int) -> list[Hint]:
        own, other = created(m, i, s), created(m, i, best)
        return [
            lemma(own >= 0 and other >= 0),
            lemma(
                effective(m, i, best[i]) <= effective(m, i, s[i]), using=[use(moves_by_effective)]
            ),
            use(any_dominant_order, g=gain(i, s[i]), c=own, g_star=gain(i, best[i]), c_star=other),
        ]

    return ForAll(
        given=[unit(alpha), is_equilibrium_in_model(m, best, s)],
        then=welfare(m, best) - welfare(m, s) <= independent_bound(n, alpha),
        using=[
            termwise(lambda i: share(m, i, best, s) <= 1 - alpha, n, using=one_buyer),
            use(compare, x=lambda i: share(m, i, best, s), y=lambda _: 0, c=1 - alpha),
            use(equation3, loss=independent(loss)),
        ],
    )
