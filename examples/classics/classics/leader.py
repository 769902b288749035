"""Kalai and Vempala, Efficient Algorithms for Online Decision Problems."""

from gamecert.claims import ForAll, Nat, Seq, claim, integer, invariant


def leader(n, total):
    """The first of the n actions with the least total loss."""
    best = 0
    for i in range(n):
        if total(i) < total(best):
            best = i
    return best


def be_the_leader(T, n, loss):
    """The loss of playing, in each round, the leader of all rounds up to and including it."""
    paid = 0
    for t in range(T):
        paid += loss[t, leader(n, lambda i, t=t: sum(loss[s, i] for s in range(t + 1)))]
    return paid


@claim("classics.leader")
def no_regret(T: Nat, n: Nat, loss: Seq):
    """Be-the-leader has no regret.

    For any real losses of $n$ actions, it loses no more over $T$ rounds than any one action does.
    """

    def lost(t, i):
        return sum(loss[s, i] for s in range(t))

    def ahead(t):
        return all(be_the_leader(t, n, loss) <= lost(t, i) for i in range(n))

    def step(t):
        def is_best(k):
            best = leader(k, lambda i: lost(t + 1, i))
            least = all(lost(t + 1, best) <= lost(t + 1, i) for i in range(k))
            return integer(best) and 0 <= best < n and least

        return [invariant(is_best, n)]

    return ForAll(
        given=[n >= 1],
        then=ahead(T),
        but_not=any(be_the_leader(T, n, loss) == lost(T, i) for i in range(n)),
        using=[invariant(ahead, T, using=step)],
    )
