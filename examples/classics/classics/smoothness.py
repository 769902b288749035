"""Roughgarden, Intrinsic Robustness of the Price of Anarchy."""

from gamecert.claims import ForAll, Function, Nat, claim, for_all


def social_cost(n, cost, profile):
    return sum(cost(i, profile) for i in range(n))


def is_equilibrium(n, cost, switched, s):
    return all(for_all(lambda o, i=i: cost(i, s) <= cost(i, switched(s, i, o))) for i in range(n))


@claim("classics.smoothness")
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

    bound = total(nash) <= lam / (1 - mu) * total(best)
    return ForAll(
        given=[mu < 1, for_all(smooth), is_equilibrium(n, cost, switched, nash)],
        then=bound,
        but_not=ForAll(given=[mu < 1, smooth(nash, best)], then=bound),
    )
