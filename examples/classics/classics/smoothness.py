"""Roughgarden, Intrinsic Robustness of the Price of Anarchy."""

from gamecert.claims import (
    ForAll,
    Function,
    Nat,
    Seq,
    claim,
    for_all,
    theorem,
    use,
)


def social_cost(n, cost, profile):
    return sum(cost(i, profile) for i in range(n))


def is_equilibrium(n, cost, switched, s):
    return all(for_all(lambda o, i=i: cost(i, s) <= cost(i, switched(s, i, o))) for i in range(n))


@claim("classics.smoothness.sum")
def summed(n: Nat, own: Seq, tempted: Seq, least, lam, mu):
    """Add up the players' reasons not to switch."""
    return ForAll(
        given=[
            mu < 1,
            all(own[i] <= tempted[i] for i in range(n)),
            sum(tempted[:n]) <= lam * least + mu * sum(own[:n]),
        ],
        then=sum(own[:n]) <= lam / (1 - mu) * least,
    )


@theorem("classics.smoothness", steps=["classics.smoothness.sum"])
def anarchy(n: Nat, cost: Function, switched: Function, lam, mu, nash, best):
    r"""Smoothness bounds the price of anarchy.

    In a $(\lambda, \mu)$-smooth game of $n$ players with $\mu < 1$, a pure equilibrium costs at
    most $\lambda/(1 - \mu)$ times as much as any profile.

    A real number names each profile, and `switched(s, i, o)` names that in which player $i$ alone
    does as in $o$. So this covers every game whose strategies are finitely many real numbers.
    """

    def total(s):
        return social_cost(n, cost, s)

    def smooth(s, o):
        return sum(cost(i, switched(s, i, o)) for i in range(n)) <= lam * total(o) + mu * total(s)

    own = [cost(i, nash) for i in range(n)]
    tempted = [cost(i, switched(nash, i, best)) for i in range(n)]
    bound = total(nash) <= lam / (1 - mu) * total(best)
    return ForAll(
        given=[mu < 1, for_all(smooth), is_equilibrium(n, cost, switched, nash)],
        then=bound,
        but_not=ForAll(given=[mu < 1, smooth(nash, best)], then=bound),
        using=[use(summed, own=own, tempted=tempted, least=total(best))],
    )
