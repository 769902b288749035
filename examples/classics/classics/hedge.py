"""Freund and Schapire, A Decision-Theoretic Generalization of On-Line Learning."""

from gamecert.claims import (
    ForAll,
    Nat,
    Seq,
    claim,
    exp,
    invariant,
    lemma,
    ln,
    termwise,
    theorem,
    use,
)


def weights(t, n, loss, eta):
    """Each expert's weight after t rounds."""
    return [exp(-eta * sum(loss[s, i] for s in range(t))) for i in range(n)]


def hedge(T, n, loss, eta):
    """The expected loss of following each expert in proportion to its weight."""
    paid = 0
    for t in range(T):
        w = weights(t, n, loss, eta)
        paid += sum(w[i] * loss[t, i] for i in range(n)) / sum(w)
    return paid


@claim("classics.hedge.expert")
def one_expert(past, x, total, eta):
    """A weight falls almost in proportion to its loss."""
    return ForAll(
        given=[eta > 0, 0 <= x <= 1, total == past + x],
        then=exp(-eta * total) <= exp(-eta * past) * (1 - eta * x + eta**2 / 2),
        using=[lemma(exp(-eta * x) <= 1 - eta * x + eta**2 / 2)],
    )


@claim("classics.hedge.total")
def total_weight(n: Nat, w: Seq):
    """The total weight is positive, and at least each one."""
    return ForAll(
        given=[n >= 1, all(x > 0 for x in w[:n])],
        then=sum(w[:n]) > 0 and all(x <= sum(w[:n]) for x in w[:n]),
    )


@claim("classics.hedge.round")
def one_round(before, after, paid, eta):
    """The logarithm of the total weight falls by almost η times the learner's loss."""
    return ForAll(
        given=[eta > 0, before > 0, after > 0, after <= before * (1 + eta**2 / 2) - eta * paid],
        then=paid / before <= (ln(before) - ln(after)) / eta + eta / 2,
    )


@claim("classics.hedge.end")
def at_the_end(total, lost, paid, start, eta, T):
    """A total weight that is small, but at least an expert's, bounds the regret to her."""
    return ForAll(
        given=[
            eta > 0,
            exp(-eta * lost) <= total,
            paid <= (start - ln(total)) / eta + eta * T / 2,
        ],
        then=paid - lost <= start / eta + eta * T / 2,
    )


@theorem(
    "classics.hedge", steps=[f"classics.hedge.{s}" for s in ("expert", "total", "round", "end")]
)
def regret(T: Nat, n: Nat, loss: Seq, eta, best: Nat):
    r"""The regret of Hedge.

    With $n$ experts, losses in $[0, 1]$ and any rate $\eta > 0$, the regret to each expert after
    $T$ rounds is at most $\ln(n)/\eta + \eta T/2$.
    """

    def w(t):
        return weights(t, n, loss, eta)

    def lost(t, i):
        return sum(loss[s, i] for s in range(t))

    def falls(t):
        return hedge(t, n, loss, eta) <= (ln(n) - ln(sum(w(t)))) / eta + eta * t / 2

    def step(t):
        paid = sum(w(t)[i] * loss[t, i] for i in range(n))
        return [
            termwise(
                lambda i: w(t + 1)[i] <= w(t)[i] * (1 - eta * loss[t, i] + eta**2 / 2),
                n,
                using=lambda i: [
                    use(one_expert, past=lost(t, i), x=loss[t, i], total=lost(t + 1, i))
                ],
            ),
            use(one_round, before=sum(w(t)), after=sum(w(t + 1)), paid=paid),
        ]

    paid = hedge(T, n, loss, eta)
    return ForAll(
        given=[best < n, eta > 0, all(0 <= loss[t, i] <= 1 for t in range(T) for i in range(n))],
        then=paid - lost(T, best) <= ln(n) / eta + eta * T / 2,
        but_not=paid - lost(T, best) <= eta * T / 2,
        using=[
            termwise(lambda t: sum(w(t)) > 0, T + 1, using=lambda t: [use(total_weight, w=w(t))]),
            invariant(falls, T, using=step),
            use(total_weight, w=w(T)),
            use(at_the_end, total=sum(w(T)), lost=lost(T, best), paid=paid, start=ln(n)),
        ],
    )
