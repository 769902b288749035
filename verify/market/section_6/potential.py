from fractions import Fraction as F

from algorithms.market.model import Market
from algorithms.market.symmetric import HALF, potential
from gamecert.audit.api import ForAll, Formula, Function, Nat, Real, all_of, claim, use
from verify.market.any_size import AnyProfile, market_of, symmetric
from verify.market.equilibria import any_market, deviations, utilities
from verify.market.lemmas.moves import totals
from verify.market.notions import is_exact


def follows_deviations(m: Market) -> Formula:
    phi, u = {s: potential(m, s) for s in m.profiles()}, utilities(m)
    return all_of(phi[t] - phi[s] == u[i, t] - u[i, s] for i, s, t in deviations(m) if s < t)


@claim("market.potential.pair", source="Theorem 6")
def pair(alpha: Real) -> ForAll:
    r"""A pair's potential changes by what the deviating buyer gains.

    Let $\Phi$ be the total gain less half the total loss. In every symmetric market of 2 buyers and
    one seller, at any $\alpha$, a deviation changes $\Phi$ and the buyer's utility equally.
    """
    return ForAll(
        then=follows_deviations(any_market(2, 2, "symmetric", alpha)),
        but_not=follows_deviations(any_market(2, 2, "joint", alpha)),
    )


@claim("market.potential.small", source="Theorem 6")
def small(alpha: Real) -> ForAll:
    r"""The potential of three buyers.

    With 3 buyers and one seller, a deviation changes $\Phi$ and the buyer's utility equally: in
    every symmetric market at any $\alpha$, and in every joint market at $\alpha = 1/2$.
    """
    symmetric = follows_deviations(any_market(3, 2, "symmetric", alpha))
    half, near = (follows_deviations(any_market(3, 2, "joint", a)) for a in (F(1, 2), F(49, 100)))
    return ForAll(then=symmetric & half, but_not=near)


@claim("market.potential", source="Theorem 6")
def exact_potential(
    n: Nat, gain: Function, loss: Function, alpha: Real, s: AnyProfile, t: AnyProfile
) -> ForAll:
    r"""A symmetric market is a potential game.

    In any symmetric market, a deviation changes $\Phi$, the total gain less half the total loss, by
    just what the deviating buyer gains.

    Both changes are the change in that buyer's gain, and one term for each pair that it is in.
    """
    m = market_of(n, gain, symmetric(loss), alpha)
    return ForAll(
        then=is_exact(m, s, t),
        but_not=is_exact(market_of(n, gain, loss), s, t),
        using=[use(totals, loss=symmetric(loss))],
    )


@claim("market.potential.joint", source="Theorem 6 and Lemma 4")
def exact_at_half(n: Nat, gain: Function, loss: Function, s: AnyProfile, t: AnyProfile) -> ForAll:
    r"""At α = 1/2 every market is a potential game.

    In any joint market at $\alpha = 1/2$, a deviation changes $\Phi$ by just what the deviating
    buyer gains.
    """
    return ForAll(
        then=is_exact(market_of(n, gain, loss, HALF), s, t),
        but_not=is_exact(market_of(n, gain, loss, F(49, 100)), s, t),
        using=[use(totals)],
    )
