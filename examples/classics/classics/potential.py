"""Rosenthal, A Class of Games Possessing Pure-Strategy Nash Equilibria."""

from classics.congestion import cost, count, load, profile, switch, switched
from gamecert.claims import ForAll, Function, Nat, Seq, claim, termwise, theorem, use


def stacked(n, delay, uses, e):
    """What the users of a resource would pay if each paid on arrival."""
    return sum(delay(e, k + 1) for k in range(load(n, uses, e)))


def potential(n, m, delay, uses):
    return sum(stacked(n, delay, uses, e) for e in range(m))


@claim("classics.potential.arrival")
def arrival(d: Function, others: Nat, users: int, u):
    """A player who joins the others on a resource adds just her own delay."""
    return ForAll(
        given=[u == 0 or u == 1, users == others + u],
        then=sum(d(k + 1) for k in range(users))
        == sum(d(k + 1) for k in range(others)) + u * d(users),
    )


@theorem(
    "classics.potential",
    steps=["classics.congestion.count", "classics.congestion.switch", "classics.potential.arrival"],
)
def exact(n: Nat, m: Nat, delay: Function, s: Seq, o: Seq, i: Nat):
    """Rosenthal's potential is exact.

    In a congestion game with $n$ players, $m$ resources and any delays, a player who changes her
    resources changes the potential by just what she changes her own cost.
    """
    old, other = profile(s), profile(o)
    new = switched(old, i, other)

    def rest(uses, e):
        return stacked(n, delay, uses, e) - uses(i, e) * delay(e, load(n, uses, e))

    def on(e):
        others = load(n, old, e) - old(i, e)
        return [
            use(count, u=lambda j: old(j, e)),
            use(switch, u=lambda j: old(j, e), w=lambda j: other(j, e)),
            *(
                use(
                    arrival,
                    d=lambda k: delay(e, k),
                    others=others,
                    users=load(n, uses, e),
                    u=uses(i, e),
                )
                for uses in (old, new)
            ),
        ]

    change = potential(n, m, delay, new) - potential(n, m, delay, old)
    return ForAll(
        given=[i < n],
        then=change == cost(n, m, delay, new, i) - cost(n, m, delay, old, i),
        but_not=change == cost(n, m, delay, new, i),
        using=[termwise(lambda e: rest(new, e) == rest(old, e), m, using=on)],
    )
