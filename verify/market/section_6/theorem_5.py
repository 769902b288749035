from fractions import Fraction as F

from algorithms.market.model import Market, Profile, deviate, is_equilibrium, utility
from gamecert.audit.api import (
    ForAll,
    Formula,
    Nat,
    Real,
    all_of,
    any_of,
    claim,
    exact,
    instance,
    unit,
    use,
)
from gamecert.follow.term import Truth
from instances.market.joint import theorem5_block, theorem5_gain, theorem5_loss, theorem5_market
from verify.market.any_size import market_of
from verify.market.equilibria import in_terms, stable, within_model
from verify.market.lemmas.sums import powers
from verify.market.notions import within_model_at


@claim(
    "market.thm5.instance",
    source="Theorem 5",
    expected="refuted",
    repair="market.thm5.instance.repaired",
    effect="None: with one seller, give both orders the gain 0.",
    printed=r"$\bar g_i(\gamma^a) = \bar g_i(\gamma^b) = 1$, where $a$ and $b$ “are chosen "
    "arbitrarily”.",
    sides=("the gain from buying nothing", "the model's value for it"),
)
def printed_instance() -> ForAll:
    """Theorem 5's instance is within the model.

    With one seller, it keeps the ranges of Section 3.

    It gives two orders the gain 1. With one seller, one of those is buying nothing, whose gain the
    model fixes at 0.
    """
    return ForAll(then=within_model(in_terms(theorem5_market(1, 0, printed=True))))


@claim("market.thm5.instance.repaired", source="Theorem 5")
def repaired() -> ForAll:
    """The repaired instance is within the model.

    It keeps the ranges with one seller and no gains, and with two sellers and the gains as printed.
    """
    one, two = (within_model(in_terms(theorem5_market(sellers, 0))) for sellers in (1, 2))
    printed = within_model(in_terms(theorem5_market(1, 0, printed=True)))
    return ForAll(then=one & two, but_not=printed)


@claim(
    "market.thm5.rank",
    source="Theorem 5",
    misprint=r"The full matrices $\mathcal{E}_{12}$ and $\mathcal{E}_{21}$ “are rank 2”.",
    effect="None.",
)
def rank() -> ForAll:
    """With two sellers the externality matrices have rank 3.

    Each matrix has two equal rows and a non-zero minor of order 3.

    With one seller the printed rank is right.
    """
    market, conditions, singular = in_terms(theorem5_market(2, 0)), [], []
    for table in market.externality.values():
        (a, b, c), (d, e, f), (g, h, i) = ([table.at(r, s) for s in range(3)] for r in range(3))
        minor = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
        conditions += [minor != 0, *(table.at(0, s) == table.at(3, s) for s in market.orders)]
        singular.append(minor == 0)
    return ForAll(then=all_of(conditions), but_not=any_of(singular))


@claim("market.thm5.table", source="Theorem 5")
def table(alpha: Real) -> ForAll:
    r"""The table of utilities is as printed.

    On the orders $a$ and $b$, the utilities are $(1 - (1 - \alpha)/2, 1 - \alpha/2)$ when the two
    buyers match, and the reverse when they do not.
    """
    m, block = in_terms(theorem5_market(2, alpha)), theorem5_block(2)

    def on_match(first: Real, second: Real) -> Formula:
        return all_of(
            utility(m, buyer, (a, b)) == value
            for a in block
            for b in block
            for buyer, value in enumerate((first, second) if a == b else (second, first))
        )

    suffers, causes = 1 - (1 - alpha) / 2, 1 - alpha / 2
    return ForAll(then=on_match(suffers, causes), but_not=on_match(causes, suffers))


@claim("market.thm5.small", source="Theorem 5")
def small(alpha: Real) -> ForAll:
    r"""No pure equilibrium with one or two sellers, for every α but 1/2.

    For every $\alpha \in [0, 1]$ other than 1/2, no profile of the instance is an equilibrium, with
    one seller (as printed or repaired) or with two.
    """
    markets = [
        theorem5_market(1, alpha, printed=True),
        *(theorem5_market(k, alpha) for k in (1, 2)),
    ]
    none = all_of(~stable(m, s) for m in map(in_terms, markets) for s in m.profiles())
    return ForAll(
        given=[unit(alpha), alpha != F(1, 2)],
        then=none,
        but_not=ForAll(given=[unit(alpha)], then=none),
    )


@claim("market.thm5.moves", source="Theorem 5")
def moves(alpha: Real) -> ForAll:
    r"""Someone always gains by moving to a or b.

    With two sellers and $\alpha \in [0, 1]$ other than 1/2, at every profile one of the buyers
    gains strictly by moving to one of those two orders.
    """
    m, (a, b) = in_terms(theorem5_market(2, alpha)), theorem5_block(2)

    def always(*orders: int) -> Formula:
        return all_of(_someone_gains(m, s, orders) for s in m.profiles())

    return ForAll(given=[unit(alpha), alpha != F(1, 2)], then=always(a, b), but_not=always(a))


def _someone_gains(m: Market, s: Profile, orders: tuple[int, ...]) -> Formula:
    return any_of(
        exact(utility(m, i, deviate(s, i, order))) > utility(m, i, s)
        for i in m.buyers
        for order in orders
    )


def any_sellers(sellers: int, alpha: Real, orders: int = 0) -> Market:
    """`theorem5_market`, with each entry worked out when it is read."""
    return market_of(
        2, lambda _, a: theorem5_gain(sellers, a), theorem5_loss(sellers), alpha, orders
    )


def always_moves(sellers: Nat, alpha: Real, a: Nat, b: Nat) -> ForAll:
    """At every profile, with any number of sellers, someone gains by moving to a or b."""
    m, block = any_sellers(sellers, alpha), theorem5_block(sellers)
    return ForAll(
        given=[sellers >= 2 or (sellers == 1 and a < 2 and b < 2), unit(alpha), alpha != F(1, 2)],
        then=within_model_at(m, (a, b)) & _someone_gains(m, (a, b), block),
    )


@claim(
    "market.thm5",
    source="Theorem 5",
    depends_on=["market.thm5.instance.repaired", "market.thm5.small", "market.thm5.moves"],
)
def theorem5(sellers: Nat, alpha: Real, a: Nat, b: Nat) -> ForAll:
    r"""Under joint externality there may be no pure equilibrium.

    For two buyers, any number of sellers and any $\alpha \in [0, 1]$ other than 1/2, some market
    within the model has no pure equilibrium.

    The market is the repaired instance. At every profile, somebody gains by moving to $a$ or $b$.
    """
    m = any_sellers(sellers, alpha, 2**sellers)
    given: list[Truth] = [sellers >= 1, unit(alpha), a < 2**sellers, b < 2**sellers]
    unstable = not is_equilibrium(m, (a, b))
    return ForAll(
        given=[*given, alpha != F(1, 2)],
        then=within_model_at(m, (a, b)) & unstable,
        but_not=ForAll(
            given=given,
            then=unstable,
            counterexample={"sellers": 1, "alpha": F(1, 2), "a": 0, "b": 0},
        ),
        using=[use(powers, k=sellers, n=0), use(always_moves), instance(*theorem5_block(sellers))],
    )
