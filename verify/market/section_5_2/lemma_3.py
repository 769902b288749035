from fractions import Fraction as F

from gamecert.audit.api import (
    Assumption,
    ForAll,
    Real,
    all_of,
    between,
    claim,
    floor,
    ln,
    theorem,
    unsettled,
)
from verify.market.assumptions import Coding

SOURCE = "Lemma 3"
LARGE = 2**14
"""From this many sellers on, rounding spoils none of the estimates for powers of two."""


def entropy(p: F) -> Real:
    """The binary entropy of a known number, in nats."""
    return -(p * ln(p) + (1 - p) * ln(1 - p))


def log_binomial_at_most(n: Real, m: Real, z: F) -> Real:
    """ln((1 + z)^n / z^m)."""
    return n * ln(1 + z) - m * ln(z)


def printed_rate() -> Real:
    """The growth rate of Equation 15's denominator, in bits for each seller."""
    return (F(3, 8) * entropy(F(1, 18)) + F(5, 8) * entropy(F(1, 30))) / ln(2)


@unsettled(
    "market.lemma3",
    source=SOURCE,
    steps=["market.lemma3.entropy.repaired", "market.lemma3.powers-of-two", "market.lemma3.most"],
    repair="market.lemma3.repaired",
    effect="None on Theorem 3: packing each sphere alone gives it a better exponent.",
    printed=r"$\sum_{j=2}^{\log(k/2)} |\mathcal{N}_{2^j/k}(2^j/3k)|$ is $O(k^2 \log k \cdot "
    "2^{3k/4})$.",
)
def printed() -> None:
    r"""The shells' packings are O(k² log k · 2^(3k/4)) in all.

    Sum, over $r = 4, 8, \dots \le k/2$, the most balls of diameter $r/3$ that can be packed at
    distances $[r, 2r]$ from a word. The sum is $O(k^2 \log k \cdot 2^{3k/4})$.

    The printed proof reaches only the exponent 0.7522, and 0.7666 unless $k$ is a power of two. By
    other proofs the statement holds for powers of two and for most other $k$, and with 0.76 in
    place of $3/4$ for every $k$. What is missing is a $k$ from 4% to 36% above a power of two. A
    shell then ends near $0.43k$. We know no code that exceeds $3/4$ there. A proof would need a
    better bound on binary codes than that of McEliece, Rodemich, Rumsey and Welch, which gives
    0.751 by our floating-point estimate.
    """


@claim(
    "market.lemma3.entropy",
    source=SOURCE,
    expected="refuted",
    repair="market.lemma3.entropy.repaired",
    effect="This route gives the exponent 0.7522, not 3/4.",
    printed=r"$2^{H(8/144) \cdot 3k/8} \cdot 2^{H(8/240) \cdot 5k/8}$ in the denominator is "
    "replaced by $2^{0.25k}$.",
    sides=("the printed rate", "the true rate"),
)
def quarter() -> ForAll:
    r"""The denominator grows as 2^(k/4).

    $\frac{3}{8} H(1/18) + \frac{5}{8} H(1/30) \ge 1/4$.
    """
    return ForAll(then=printed_rate() >= F(1, 4))


@claim("market.lemma3.entropy.repaired", source=SOURCE)
def true_rate() -> ForAll:
    r"""The denominator's rate is 0.24785.

    $0.24785 \le \frac{3}{8} H(1/18) + \frac{5}{8} H(1/30) \le 0.24786$.
    """
    return ForAll(
        then=between(F("0.24785"), printed_rate(), F("0.24786")),
        but_not=printed_rate() >= F("0.24786"),
    )


@claim("market.lemma3.sphere", source=SOURCE)
def sphere(k: Real, weight: Real, j: Real, m: Real) -> list[ForAll]:
    r"""One choice of radius serves every sphere.

    For $1 \le \ell \le k$ let $m = \min(\ell, k - \ell)$ and
    $j = \lfloor \min(\ell - 1, k - \ell)/16 \rfloor$. Then $0 \le 16j \le m \le 16j + 17$ and
    $4j \le (\ell - 1)/4$. For any such $j$ and $m$, $0.63^{-m} \le 2600 \cdot 2^{32j H(1/16)}$.
    """
    radius, side = floor(min(weight - 1, k - weight) / 16), min(weight, k - weight)
    excess = -m * ln(F(63, 100)) - 32 * j * entropy(F(1, 16))
    return [
        ForAll(
            given=[between(1, weight, k)],
            then=(radius >= 0)
            & between(16 * radius, side, 16 * radius + 17)
            & (4 * radius <= (weight - 1) / 4),
            but_not=side <= 16 * radius + 15,
        ),
        ForAll(
            given=[j >= 0, m <= 16 * j + 17],
            then=excess <= ln(2600),
            but_not=excess <= ln(2500),
            counterexample={"j": 0, "m": 17},
        ),
    ]


@theorem(
    "market.lemma3.repaired",
    source=SOURCE,
    steps=["market.lemma3.sphere"],
    assumes=[Coding.SPHERE_PACKING, Assumption.BINOMIAL_BOUNDS],
)
def repaired() -> None:
    r"""Each sphere alone has a small packing.

    For every $k$ and $\ell \ge 1$, words at distance $\ell$ from one word, and pairwise more than
    $(\ell - 1)/4$ apart, number at most $M = 2600 (k + 1)^2 \cdot 1.63^k$.

    With $j$ and $m$ as in the step, they are more than $4j$ apart, so they number at most
    $\binom{k}{\ell}/(\binom{\ell}{j}\binom{k - \ell}{j})$. The numerator is $\binom{k}{m}$, which
    is at most $1.63^k/0.63^m$. Each factor below is at least $\binom{16j}{j}$, and so at least
    $2^{16j H(1/16)}/(k + 1)$.

    This is all that Theorem 3 needs. A shell lets orders be $r/3$ apart at distance $2r$, and a
    sphere does not.
    """


@claim("market.lemma3.outer-shells", source=SOURCE)
def outer_shells(k: Real, w: Real) -> ForAll:
    r"""The Elias bound at distance k/12 has an exponent below 0.743.

    For $k \ge 2^{14}$, $d = k/12 - 1$ and $k/23 - 1 \le w \le k/23$: $2w^2 - 2kw + kd \ge k$, and
    $k - 23w H(1/23) \le 0.743k + 6$.
    """
    nats = k * ln(2) - 23 * w * entropy(F(1, 23))
    return ForAll(
        given=[k >= LARGE, between(k / 23 - 1, w, k / 23)],
        then=(2 * w**2 - 2 * k * w + k * (k / 12 - 1) >= k)
        & (nats <= (F("0.743") * k + 6) * ln(2)),
        but_not=nats <= (F("0.741") * k + 6) * ln(2),
        counterexample={"k": 23_000, "w": 1000},
    )


@claim("market.lemma3.inner-shells", source=SOURCE)
def inner_shells(k: Real, weight: Real, j: Real) -> list[ForAll]:
    r"""The shells within k/4 have exponents below 0.743.

    Let $k \ge 2^{14}$ and $V = (4/3)^k 3^\ell$. If $\ell \le k/8$, then $V \le 2^{0.743k}$. If
    $k/8 \le \ell \le k/4$ and $k/100 - 1 \le j \le k/100$, then $4j < k/24 - 1$, $j \le \ell$,
    $75j \le k - \ell$ and $V \le 2^{0.743k + 75j H(1/75)}$.
    """
    volume, allowed = log_binomial_at_most(k, weight, F(1, 3)), F("0.743") * k * ln(2)
    room = all_of([4 * j < k / 24 - 1, j <= weight, 75 * j <= k - weight])
    return [
        ForAll(
            given=[k >= LARGE, weight <= k / 8],
            then=volume <= allowed,
            but_not=volume <= F(3, 5) * k * ln(2),
            counterexample={"k": 20_000, "weight": 2500},
        ),
        ForAll(
            given=[k >= LARGE, between(k / 8, weight, k / 4), between(k / 100 - 1, j, k / 100)],
            then=room & (volume <= allowed + 75 * j * entropy(F(1, 75))),
            but_not=volume <= allowed + 60 * j * entropy(F(1, 75)),
            counterexample={"k": 20_000, "weight": 5000, "j": 200},
        ),
    ]


@theorem(
    "market.lemma3.powers-of-two",
    source=SOURCE,
    steps=["market.lemma3.outer-shells", "market.lemma3.inner-shells"],
    assumes=[
        Coding.ELIAS,
        Coding.SPHERE_PACKING,
        Assumption.BINOMIAL_BOUNDS,
        Assumption.SUM,
        Assumption.ASYMPTOTICS,
    ],
)
def powers_of_two() -> None:
    r"""Lemma 3 holds where k is a power of two.

    If $k$ is a power of two, the packings of the shells total $O(k^2 \log k \cdot 2^{0.743k})$.

    Let $k \ge 2^{14}$. However the diameter is rounded, centres are at least $r/3 - 1$ apart. There
    are fewer than $\log_2 k$ shells, and each has $O(k^2 2^{0.743k})$ centres, as follows.

    For $r = k/2$ or $k/4$, apply the Elias bound to the whole cube, with
    $w = \lfloor k/23 \rfloor$ and $\binom{k}{w} \ge \binom{23w}{w} \ge 2^{23w H(1/23)}/(k + 1)$.

    Any other shell has at most $k$ spheres, and the one of radius $\ell$ has at most $V$ points.
    That settles $r \le k/16$. For $r = k/8$, pack each sphere with $j = \lfloor k/100 \rfloor$,
    and use $\binom{k - \ell}{j} \ge \binom{75j}{j} \ge 2^{75j H(1/75)}/(k + 1)$.
    """


@unsettled(
    "market.eq16",
    source="Equation 16",
    repair="market.eq16.repaired",
    effect="None on Theorem 3, which does not need Lemma 3.",
    printed=r"$\sum_{j=2}^{\log(k/2)} |\mathcal{N}_{2^j/k}(2^j/3k)| \le \log k \cdot 2^{k - 1} / "
    r"(\binom{\lfloor 3k/8 \rfloor}{\lfloor k/48 \rfloor}\binom{\lfloor 5k/8 "
    r"\rfloor}{\lfloor k/48 \rfloor})$.",
)
def eq16() -> None:
    r"""No shell has a larger packing than the bound at r = k/4.

    The packings total at most $\log k \cdot 2^{k - 1}/B$, where $B$ is the denominator of
    Equation 15.

    It rests on Equation 15, and on a growth in $r$ that is false. What is missing is small $k$,
    and the $k$ for which Lemma 3 is open.
    """


@claim("market.eq16.denominator", source="Equation 16")
def denominator(k: Real, a: Real, b: Real, j: Real) -> ForAll:
    r"""Equation 15's denominator is at most 2^(k/4).

    For $k \ge 0$, $a \le 3k/8$, $b \le 5k/8$ and $j \le k/48$,
    $(18/17)^a 17^j \cdot (30/29)^b 29^j \le 2^{k/4}$.
    """
    nats = log_binomial_at_most(a, j, F(1, 17)) + log_binomial_at_most(b, j, F(1, 29))
    return ForAll(
        given=[k >= 0, a <= 3 * k / 8, b <= 5 * k / 8, j <= k / 48],
        then=nats <= k / 4 * ln(2),
        but_not=nats <= F("0.247") * k * ln(2),
        counterexample={"k": 48, "a": 18, "b": 30, "j": 1},
    )


@theorem(
    "market.eq16.repaired",
    source="Equation 16",
    steps=["market.lemma3.powers-of-two", "market.eq16.denominator"],
    assumes=[Assumption.BINOMIAL_BOUNDS, Assumption.ASYMPTOTICS],
)
def eq16_repaired() -> None:
    r"""Equation 16 holds for large powers of two.

    If $k$ is a large enough power of two, the packings total at most $\log k \cdot 2^{k - 1}/B$.

    Since $B \le 2^{k/4}$, the right side is at least $2^{3k/4 - 1}$. The left side has the smaller
    exponent 0.743.
    """
