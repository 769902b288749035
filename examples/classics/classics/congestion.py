"""Congestion games. `uses(i, e)` is 1 if player i uses resource e and 0 if not, and `delay(e, k)`
is what each of its users pays when it has k."""

from gamecert.claims import ForAll, Nat, Seq, claim, integer


def load(n, uses, e):
    return sum(uses(i, e) for i in range(n))


def cost(n, m, delay, uses, i):
    return sum(uses(i, e) * delay(e, load(n, uses, e)) for e in range(m))


def profile(table):
    return lambda i, e: 1 if table[i, e] > 0 else 0


def switched(uses, i, other):
    """The profile in which player i alone does as in the other."""
    return lambda j, e: other(j, e) if j == i else uses(j, e)


@claim("classics.congestion.count")
def count(n: Nat, u: Seq):
    """A load is a natural number, and counts each user."""
    total = sum(u[:n])
    return ForAll(
        given=[all(x == 0 or x == 1 for x in u[:n])],
        then=integer(total) and total >= 0 and all(x <= total for x in u[:n]),
    )


@claim("classics.congestion.switch")
def switch(n: Nat, u: Seq, w: Seq, i: Nat):
    """A switch changes a load by the player's own part."""
    after = sum(w[j] if j == i else u[j] for j in range(n))
    return ForAll(given=[i < n], then=after == sum(u[:n]) - u[i] + w[i])
