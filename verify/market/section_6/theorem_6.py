from fractions import Fraction as F
from itertools import combinations, permutations

from algorithms.market.model import Market, Profile, deviate, utility
from algorithms.market.symmetric import potential, total_gain, total_loss
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Real,
    all_of,
    any_of,
    claim,
    exact,
    implies,
    is_greatest,
    theorem,
)
from instances.market.symmetric import TIE_CYCLE, cycling_market
from verify.market.equilibria import any_market, deviations, in_terms, stable, within_model


def follows_deviations(m: Market) -> Formula:
    return all_of(
        potential(m, t) - potential(m, s) == utility(m, i, t) - utility(m, i, s)
        for i, s, t in deviations(m)
        if s < t
    )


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


@theorem(
    "market.potential",
    source="Theorem 6",
    steps=["market.revenue-neutral.additive", "market.potential.pair", "market.potential.small"],
    assumes=[Assumption.SUM, Assumption.INSTANTIATION],
)
def exact_potential() -> None:
    r"""A symmetric market is a potential game.

    In any symmetric market, a deviation changes $\Phi$, the total gain less half the total loss, by
    just what the deviating buyer gains.

    Both changes are the change in that buyer's gain, and one term for each pair that it is in.
    """


@claim("market.eq21.small", source="Equation 21")
def equation21_small() -> ForAll:
    r"""Equation 21 for three buyers.

    In every symmetric market of 3 buyers and one seller, let the buyers in turn each keep an order
    or take one that is no worse, and let one of them gain strictly. Then over that round the fall
    in $\sum_i g_i$ is less than the fall in $\sum_{i<j} e_{ij}$, which is half the total loss.
    """
    m, rounds, ties = any_market(3, 2, "symmetric"), [], []

    def shared(s: Profile) -> Real:
        return exact(sum(m.loss(i, j, s) for i, j in combinations(m.buyers, 2)))

    for s, t in permutations(m.profiles(), 2):
        turns = [(i, t[:i] + s[i:]) for i in m.buyers if s[i] != t[i]]
        gains = [utility(m, i, deviate(p, i, t[i])) - utility(m, i, p) for i, p in turns]
        printed = total_gain(m, s) - total_gain(m, t) < shared(s) - shared(t)
        no_worse = all_of(gain >= 0 for gain in gains)
        rounds.append(implies(no_worse & any_of(gain > 0 for gain in gains), printed))
        ties.append(implies(no_worse, printed))
    halves = [2 * shared(s) == total_loss(m, s) for s in m.profiles()]
    return ForAll(then=all_of([*halves, *rounds]), but_not=all_of(ties))


@theorem(
    "market.eq21",
    source="Equation 21",
    steps=["market.potential", "market.eq21.small"],
    assumes=[Assumption.SUM],
)
def equation21() -> None:
    r"""A round of best responses raises the potential.

    In a symmetric market, if some buyer gains strictly in a round of best responses, then $\Phi$ is
    higher after it.

    That is Equation 21 with its terms moved across. The change in $\Phi$ is the sum of the gains.
    """


@theorem("market.eq22", source="Equation 22", steps=["market.eq21"], assumes=[Assumption.INDUCTION])
def equation22() -> None:
    r"""Any number of rounds raises the potential.

    In a symmetric market, if some buyer gains strictly in each round, $\Phi$ is higher at the end
    than at the start.

    Each round raises it.
    """


@claim(
    "market.thm6.ties",
    source="Theorem 6",
    expected="refuted",
    repair="market.thm6.ties.repaired",
    effect="None: a buyer keeps its order unless another is strictly better, as Equations 23 and"
    " 24 have it.",
)
def ties() -> ForAll:
    """Best responses reach an equilibrium even if buyers move on ties.

    If three buyers in turn play best responses that lead round a cycle, the cycle has an
    equilibrium on it.

    The paper follows the usual convention, that a buyer moves only on a strict gain, and the
    convention matters. Buyers who move on ties can go round 000, 100, 110, 111, 011, 001 for ever,
    in a market whose equilibria are 010 and 101.
    """
    m = in_terms(cycling_market())
    responses: list[Formula | bool] = []
    for turn, s in enumerate(TIE_CYCLE):
        buyer, t = turn % 3, TIE_CYCLE[(turn + 1) % len(TIE_CYCLE)]
        options = [utility(m, buyer, deviate(s, buyer, order)) for order in m.orders]
        responses += [t == deviate(s, buyer, t[buyer]), is_greatest(utility(m, buyer, t), options)]
    return ForAll(given=[within_model(m), *responses], then=any_of(stable(m, s) for s in TIE_CYCLE))


@theorem(
    "market.thm6.ties.repaired",
    source="Theorem 6",
    steps=["market.potential"],
    assumes=[Assumption.INDUCTION],
)
def strict_moves() -> None:
    r"""Strict improvements never cycle.

    In a symmetric market, buyers who move only on a strict gain never return to a profile.

    Each move raises $\Phi$.
    """


@theorem(
    "market.thm6",
    source="Theorem 6",
    steps=["market.potential", "market.thm6.ties.repaired"],
    assumes=[Assumption.FINITE_MAXIMUM],
)
def theorem6() -> None:
    r"""Symmetric markets have a pure equilibrium, and best responses reach one.

    With symmetric losses there is a pure equilibrium. Sequential best response reaches one from any
    profile, if a buyer moves only on a strict gain.

    The moves never return to a profile, and there are finitely many. So one of those visited has
    the greatest $\Phi$. Nobody can gain there, and the moves stop.
    """
