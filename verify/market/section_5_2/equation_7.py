from fractions import Fraction as F

from algorithms.market.confidence import squared_radius
from algorithms.market.model import effective_utility
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Real,
    all_of,
    between,
    claim,
    exact,
    integral,
    ln,
    theorem,
    unit,
)

SOURCE = "Equation 7"


@theorem(
    "market.eq7",
    source=SOURCE,
    steps=["market.eq7.range", "market.eq7.large", "market.eq7.short", "market.eq7.product"],
    assumes=[Assumption.EXPECTATION],
    repair="market.eq7.repaired",
    printed=r"“By McDiarmid's inequality”, $P[|\hat u_i^e(\gamma, h) - \bar u_i^e(\gamma)| \le "
    r"\sqrt{12 \log T/(h + 1)}] \ge 1 - 2/T^6$.",
    effect="None: Lemma 1 has a factor T to spare, and holds with its printed constant.",
)
def printed() -> None:
    r"""One order's mean is within its radius.

    For $T \ge 2$ and any number $h \le T$ of purchases, the mean of $h$ rewards is within
    $\sqrt{12 \ln T/(h + 1)}$ of its expectation with probability at least $1 - 2/T^6$.

    McDiarmid's inequality gives only the exponent $6h/(h + 1)$. A sharper inequality gives the
    printed bound for $T \ge 7$.

    For $T \le 6$, scale the rewards $X_i$ to $[0, 1]$, and write $1 - u$ for the radius, if that is
    below 1. As $u < 1/2$, the mean can fail on one side only: say above its expectation $p \le u$.
    Then $\prod X_i \ge 1 - \sum (1 - X_i) > 1 - h(u - p) > 0$. The product has expectation $p^h$,
    so by Markov's inequality this has probability at most $u^h \le 2/T^6$.

    Both proofs need prices to be fixed, as they are in Definition 1: that the gain lies in
    $[-1, 1]$ is not enough.
    """


@claim("market.eq7.short", source=SOURCE)
def short() -> ForAll:
    r"""Up to T = 6, a radius spans almost all of the range.

    For whole $1 \le h \le T \le 6$ with $T \ge 2$, $1 - c/2$ is at most some $u$ with $u < 1/2$,
    $hu < 1$ and $u^h \le 2/T^6$.
    """

    def within(T: int, h: int, budget: F) -> Formula:
        u = exact(min(F(int(10**4 * (budget / T**6) ** (1 / h)), 10**4), F(9, 10 * h)))  # a guess
        small = all_of([2 * u < 1, h * u < 1, u**h <= budget / T**6])
        return all_of([small, 4 * (1 - u) ** 2 <= squared_radius(ln(T), h)])

    return ForAll(
        then=all_of(within(T, h, F(2)) for T in range(2, 7) for h in range(1, T + 1)),
        but_not=within(2, 2, F(7, 4)),
    )


@claim("market.eq7.product", source=SOURCE)
def product_bound(p: Real, u: Real, h: Real) -> ForAll:
    r"""Markov's bound on the product is greatest at p = u.

    If $0 \le p \le u$ and $hu \le 1$, then $p \le u(1 - h(u - p))$. So for $h \ge 1$,
    $p^h \le u^h (1 - h(u - p))$.
    """
    goal = p <= u * (1 - h * (u - p))
    return ForAll(
        given=[between(0, p, u), h * u <= 1],
        then=goal,
        but_not=ForAll(given=[between(0, p, u), h * u <= 2], then=goal),
    )


@claim(
    "market.eq7.range",
    source=SOURCE,
    misprint=r"$G_i(\gamma) \in [-1, -1]$, at the start of §5.",
    effect="None: Definition 1 has [−1, 1].",
)
def width(alpha: Real, price: Real, performance: Real, created: Real) -> ForAll:
    r"""With a fixed price, a reward lies in a range of width 2.

    For performance, price $p$, externality and $\alpha$ in $[0, 1]$, a reward is in
    $[-1 - p, 1 - p]$. That range contains 0, the mean of an order that has not been bought.
    """
    reward = effective_utility(alpha, performance - price, created)
    return ForAll(
        given=[unit(alpha, price, performance, created)],
        then=between(-1 - price, reward, 1 - price) & between(-1 - price, 0, 1 - price),
        but_not=reward > -1 - price,
    )


@claim("market.eq7.exponent", source=SOURCE)
def exponent(log: Real, h: Real) -> ForAll:
    r"""Hoeffding's exponent falls short of 6 ln T, but by less than 2.

    At width 2 the exponent is $2hc^2/4 = 6 \ln T \cdot h/(h + 1)$. Where $c^2 < 4$, it exceeds
    $6 \ln T - 2$.
    """
    c2 = squared_radius(log, h)
    rate = 2 * h * c2 / 4
    return ForAll(
        given=[log > 0, h >= 0],
        then=(rate == 6 * log * h / (h + 1)) & ((c2 >= 4) | (rate > 6 * log - 2)),
        but_not=(c2 >= 4) | (rate >= 6 * log - 1),
    )


@theorem(
    "market.eq7.repaired",
    source=SOURCE,
    steps=["market.eq7.range", "market.eq7.exponent"],
    assumes=[Assumption.HOEFFDING, Assumption.INSTANTIATION],
)
def repaired() -> None:
    r"""Equation 7 holds up to a factor e².

    For $T \ge 2$ and every $h$, the mean of $h$ rewards is further than its radius $c$ from its
    expectation with probability at most $2e^2/T^6$, and never if $c^2 \ge 4$.

    The mean and the expectation lie in one range of width 2, which settles $c^2 \ge 4$. Otherwise
    Hoeffding's inequality gives at most $2\exp(2 - 6 \ln T)$.
    """


@claim("market.eq7.random-prices", source=SOURCE)
def random_prices() -> ForAll:
    r"""Equation 7 would fail if prices were random.

    Let a fair coin give the gain 1 with no externality, or the gain $-1$ with externality 1, at
    $\alpha = 1$. For $T = 20$ and $h = 15$, either run of equal tosses leaves the radius, and the
    two have probability $2/2^{15} > 2/T^6$.
    """
    heads, tails = effective_utility(exact(1), 1, 0), effective_utility(exact(1), -1, 1)
    leaves = ((heads - tails) / 2) ** 2 > squared_radius(ln(20), 15)
    return ForAll(then=leaves & (2 / exact(2) ** 15 > 2 / exact(20) ** 6))


@claim("market.eq7.divergence", source=SOURCE)
def divergence(p: Real, t: Real, x: Real) -> list[ForAll]:
    r"""The divergence of two coins has a fourth-order term beyond Pinsker's.

    On $(0, 1)$, $1/(x(1 - x)) \ge 4 + 4(2x - 1)^2$. With that in its place, the integral of
    $(p + t - x)/(x(1 - x))$ from $p$ to $p + t$ is at least $2t^2 + 4t^4/9$, for $t \ge 0$.
    """

    def minorant(u: Real) -> Real:
        return 4 + 4 * (2 * u - 1) ** 2

    area = integral(lambda u: (p + t - u) * minorant(u), p, p + t)
    return [
        ForAll(
            given=[x > 0, x < 1],
            then=1 / (x * (1 - x)) >= minorant(x),
            but_not=1 / (x * (1 - x)) > minorant(x),
        ),
        ForAll(
            given=[t >= 0],
            then=area >= 2 * t**2 + F(4, 9) * t**4,
            but_not=area >= 2 * t**2 + F(1, 2) * t**4,
            counterexample={"p": "1/3", "t": "1/2"},
        ),
    ]


@claim("market.eq7.fourth-order", source=SOURCE)
def fourth_order(T: Real, h: Real) -> ForAll:
    r"""The fourth-order term makes up the shortfall.

    For $T \ge 7$ and $s = c^2/4 < 1$, $h(2s + 4s^2/9) \ge 6 \ln T$.
    """
    s = squared_radius(ln(T), h) / 4
    enough = h * (2 * s + F(4, 9) * s**2) >= 6 * ln(T)
    return ForAll(
        given=[T >= 7, h >= 0, s < 1],
        then=enough,
        but_not=ForAll(given=[T >= 4, h >= 0, s < 1], then=enough, counterexample={"T": 4, "h": 4}),
        counterexample={"T": 7, "h": 7},
    )


@theorem(
    "market.eq7.large",
    source=SOURCE,
    steps=["market.eq7.range", "market.eq7.divergence", "market.eq7.fourth-order"],
    assumes=[Assumption.CHERNOFF, Assumption.UNION_BOUND, Assumption.EXPECTATION],
)
def large() -> None:
    r"""Equation 7 holds as printed for T ≥ 7.

    For $T \ge 7$ and every $h$, the mean of $h$ rewards is further than its radius $c$ from its
    expectation with probability at most $2/T^6$.

    Scale the rewards' range to $[0, 1]$, so that the radius becomes $t = c/2$. A mean cannot exceed
    its expectation $p$ by more than $t$ unless $p + t < 1$. Then the divergence is at least
    $2t^2 + 4t^4/9$, so the Chernoff–Hoeffding bound is at most $\exp(-6 \ln T)$. Reflecting the
    range gives the same for the other side.
    """
