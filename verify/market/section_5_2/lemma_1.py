from algorithms.market.confidence import squared_radius
from gamecert.audit.api import Assumption, ForAll, Real, between, claim, exp, ln, theorem


@claim("market.eq8.union", source="Equations 8 and 9")
def union(T: Real, each: Real) -> ForAll:
    r"""A union over T counts costs a factor T.

    For $T \ge 2$, $T$ events of probability at most $2/T^6$ total at most $2/T^5$, and so at most
    $2/T^4$.
    """
    total = T * each
    return ForAll(
        given=[T >= 2, each >= 0, each * T**6 <= 2],
        then=(total * T**5 <= 2) & (total * T**4 <= 2),
        but_not=total * T**6 <= 2,
    )


@theorem(
    "market.eq8",
    source="Equation 8",
    steps=["market.eq7.large", "market.eq7.range", "market.lemma1.first", "market.eq8.union"],
    assumes=[Assumption.UNION_BOUND],
    misprint=r"The radius is $\sqrt{12 \log t/(n_t^i(\gamma) + 1)}$.",
    effect="None. That would be 0 in the first round, and Algorithm 1 has log T.",
)
def eq8() -> None:
    r"""One order's running mean is within its radius.

    For $T \ge 7$, and for each buyer and order, with probability at least $1 - 2/T^5$ the order's
    mean is within $\sqrt{12 \ln T/(n_t + 1)}$ of its expectation, in all rounds $t$ at once.

    Fix the order's rewards in advance, as an independent sequence. The running mean is that of its
    first $n_t \le T$ terms. Before any purchase the radius spans the whole range of rewards, so the
    mean can fail only if Equation 7 fails at some $h$ from 1 to $T$.

    The paper states this for one round, and then pays another factor $T$ for all of them.
    """


@theorem(
    "market.eq9",
    source="Equation 9",
    steps=["market.eq8", "market.eq8.union"],
    assumes=[Assumption.EXPECTATION],
    misprint=r"$P[\mathcal{E}_i(Z_i^j)] = \dots \le 1 - 2/T^4$.",
    effect="None.",
)
def eq9() -> None:
    r"""The j-th order to be activated is clean.

    For $T \ge 7$, with probability at least $1 - 2/T^4$, the $j$-th order to be activated, if there
    is one, is within its radius in every round.

    Which order that is depends only on the rewards of other orders, so its own sequence of rewards
    is independent of the choice. Given the choice, Equation 8 bounds the chance of a
    failure in any round by $2/T^5 \le 2/T^4$. Average over the choice.
    """


@claim("market.lemma1.first", source="Lemma 1")
def first(T: Real, h: Real) -> ForAll:
    r"""The first two radii cannot fail.

    For $T \ge 2$ and $0 \le h \le 1$, $c^2 \ge 4$.
    """
    wide = squared_radius(ln(T), h) >= 4
    return ForAll(
        given=[T >= 2, between(0, h, 1)],
        then=wide,
        but_not=ForAll(
            given=[T >= 2, between(0, h, 2)], then=wide, counterexample={"T": 2, "h": 2}
        ),
    )


@claim("market.lemma1.count", source="Lemma 1")
def count(T: Real, n: Real, each: Real) -> ForAll:
    r"""The union bound absorbs the factor e².

    For $T \ge 2$, $T(T - 1)/2$ events of probability at most $2e^2/T^6$ total at most $2/T^3$, and
    $n \le T$ times that is at most $2/T^2$.
    """
    total = T * (T - 1) / 2 * each
    return ForAll(
        given=[T >= 2, between(0, n, T), each >= 0, each * T**6 <= 2 * exp(2)],
        then=(total * T**3 <= 2) & (n * total * T**2 <= 2),
        but_not=total * T**3 <= 1,
        counterexample={"T": 2, "n": 2, "each": "1/5"},
    )


@theorem(
    "market.lemma1.buyer",
    source="Lemma 1",
    steps=["market.eq7.repaired", "market.lemma1.first", "market.lemma1.count"],
    assumes=[Assumption.UNION_BOUND, Assumption.EXPECTATION],
)
def buyer() -> None:
    r"""One buyer's run is clean.

    For $T \ge 2$ and any learner, with probability at least $1 - 2/T^3$, every order's mean is
    within its radius in every round.

    The $j$-th distinct order that the buyer buys is bought at most $T + 1 - j$ times, and its mean
    cannot fail before its second purchase. So a failure belongs to one of the $T(T - 1)/2$ pairs
    $(j, h)$ with $2 \le h \le T + 1 - j$. Given all that happened before its first purchase, that
    order's rewards are an independent sequence, and each pair fails with probability at most
    $2e^2/T^6$.
    """


@theorem(
    "market.lemma1",
    source="Lemma 1",
    steps=["market.lemma1.buyer", "market.lemma1.count"],
    assumes=[Assumption.UNION_BOUND],
)
def lemma1() -> None:
    r"""The clean event is likely.

    For $T \ge 2$ and $n \le T$ buyers, with probability at least $1 - 2/T^2$, every buyer's mean of
    every order is within its radius in every round.

    Take the union over the buyers. The paper states $n \le T$ only in the proof. Theorem 3 needs
    just one buyer's event, so it holds for any $n$.
    """
