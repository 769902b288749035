from fractions import Fraction as F
from functools import partial

from algorithms.market.model import Market, created, transaction_cost, utility
from algorithms.market.symmetric import HALF, shared_loss, symmetrise, total_loss
from gamecert.audit.api import ForAll, Formula, Function, Nat, all_of, claim, lemma, theorem, use
from instances.market.joint import hub_market
from verify.market.any_size import AnyProfile, market_of
from verify.market.equilibria import any_market, in_terms, within_model
from verify.market.notions import is_symmetric_at, no_loss_is_negative, within_model_at
from verify.market.section_3.model import bounded_loss


def reduces(market: Market) -> Formula:
    """The symmetrised market is symmetric, has no transaction cost, and has the same utilities."""
    new, conditions = symmetrise(market), []
    for s in market.profiles():
        conditions += [new.loss(i, j, s) == new.loss(j, i, s) for i, j in new.externality if i < j]
        conditions += [utility(new, i, s) == utility(market, i, s) for i in market.buyers]
    return all_of([new.alpha == 0, *conditions])


@claim("market.lemma4.pair", source="Lemma 4")
def pair() -> ForAll:
    r"""At α = 1/2 a pair of buyers share their two losses equally.

    Every joint market of 2 buyers and one seller at $\alpha = 1/2$ has the utilities of its
    symmetrised market, which is symmetric and has no transaction cost.
    """
    half, near = (any_market(2, 2, "joint", alpha) for alpha in (F(1, 2), F(49, 100)))
    return ForAll(then=reduces(half), but_not=reduces(near))


@claim("market.lemma4.small", source="Lemma 4")
def small() -> ForAll:
    r"""Lemma 4 for three buyers.

    Every joint market of 3 buyers and one seller at $\alpha = 1/2$ has the utilities of its
    symmetrised market, which is symmetric and has no transaction cost.
    """
    half, near = (any_market(3, 2, "joint", alpha) for alpha in (F(1, 2), F(49, 100)))
    return ForAll(then=reduces(half), but_not=reduces(near))


def symmetrised(m: Market) -> Market:
    """`symmetrise`, with each loss worked out when it is read."""
    return market_of(len(m.buyers), lambda i, a: m.gains[i][a], partial(shared_loss, m))


@claim("market.lemma4", source="Lemma 4", depends_on=["market.lemma4.pair", "market.lemma4.small"])
def lemma4(n: Nat, gain: Function, loss: Function, s: AnyProfile) -> ForAll:
    r"""At α = 1/2 every market is a symmetric game.

    A joint market at $\alpha = 1/2$ has the same utilities as a market with symmetric losses and
    no transaction cost.

    A buyer's utility is its gain and one term for each other buyer. Each term depends on that
    pair's two losses alone, and is the same in both markets.
    """
    new = symmetrised(market_of(n, gain, loss))

    def same_utilities(alpha: F) -> Formula:
        m = market_of(n, gain, loss, alpha)
        return all_of(utility(new, i, s) == utility(m, i, s) for i in m.buyers)

    free = all_of(transaction_cost(new, i, s) == 0 for i in new.buyers)
    return ForAll(
        then=is_symmetric_at(new, s) & free & same_utilities(HALF),
        but_not=same_utilities(F(49, 100)),
    )


@claim(
    "market.lemma4.normalisation",
    source="Lemma 4",
    expected="refuted",
    repair="market.lemma4.normalisation.repaired",
    sides=("the loss that one buyer creates", "the model's limit"),
    effect="None: Theorem 8 needs only a total loss of at most n, and carries over to α = 1/2.",
)
def normalisation() -> ForAll:
    """The symmetrised market is within the model.

    If a market of three buyers keeps the ranges of Section 3, so does its symmetrised market.

    The paper does not say so, and does not need it. The model bounds the loss that a buyer creates,
    not the loss that it suffers. If everyone aims at one buyer, that buyer creates $n/2$ once the
    losses are shared.
    """
    market = in_terms(hub_market(3))
    new = symmetrise(market)
    most = all_of(created(new, i, s) <= 1 for s in new.profiles() for i in new.buyers)
    return ForAll(given=[within_model(market)], then=most)


@claim("market.lemma4.normalisation.pair", source="Lemma 4")
def keeps_total() -> ForAll:
    """Symmetrising keeps a pair's total loss.

    In every joint market of 2 buyers and one seller, the total loss at each profile is unchanged,
    and losses that were not negative stay so.
    """
    old = any_market(2, 2, "joint")
    new, profiles = symmetrise(old), list(old.profiles())

    def signs(m: Market) -> Formula:
        return all_of(m.loss(i, j, s) >= 0 for s in profiles for i, j in m.externality)

    return ForAll(
        given=[signs(old)],
        then=signs(new) & all_of(total_loss(new, s) == total_loss(old, s) for s in profiles),
        but_not=all_of(created(new, 0, s) <= created(old, 0, s) for s in profiles),
    )


@theorem("market.lemma4.normalisation.repaired", source="Lemma 4", steps=["market.total-loss"])
def normalisation_repaired(n: Nat, gain: Function, loss: Function, s: AnyProfile) -> ForAll:
    """The symmetrised market has a total loss of at most n.

    If a market is within the model, then at each profile of its symmetrised market no loss is
    negative and the total loss is at most $n$.

    Each pair's total is unchanged, and each of the $n$ buyers created at most 1.
    """
    m = market_of(n, gain, loss)
    new = symmetrised(m)
    return ForAll(
        given=[within_model_at(m, s)],
        then=no_loss_is_negative(new, s) & (total_loss(new, s) <= n),
        but_not=total_loss(new, s) <= 1,
        using=[lemma(total_loss(new, s) == total_loss(m, s)), use(bounded_loss)],
    )
