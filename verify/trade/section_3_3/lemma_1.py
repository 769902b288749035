from fractions import Fraction as F

from gamecert.audit.api import Assumption, ForAll, Real, claim, if_else, integer, sqrt, theorem


@claim("trade.lemma1.step", source="Lemma 1")
def one_step(x: Real) -> ForAll:
    """A walk moves away from 0 on average only when it is at 0.

    For an integer $x$, the mean of $|x + 1|$ and $|x - 1|$ is $|x|$, plus 1 if $x = 0$.
    """
    moved = (abs(x + 1) + abs(x - 1)) / 2 == abs(x) + if_else(x == 0, 1, 0)
    return ForAll(given=[integer(x)], then=moved, but_not=ForAll(then=moved))


@claim("trade.lemma1.induction", source="Lemma 1")
def two_steps(m: Real, distance: Real, at_zero: Real) -> ForAll:
    r"""Two more steps keep the invariant.

    Let $a = E|S_{2m}|$ and $u = P(S_{2m} = 0)$, so that two steps later they are $a + u$ and $u(2m
    + 1)(2m + 2)/(4(m + 1)^2)$. If $a = 2mu$ and $a^2 \ge m \ge 1$, the same holds for $m + 1$.
    """
    later = distance + at_zero
    later_at_zero = at_zero * (2 * m + 1) * (2 * m + 2) / (4 * (m + 1) ** 2)
    return ForAll(
        given=[m >= 1, distance == 2 * m * at_zero, distance**2 >= m],
        then=(later == 2 * (m + 1) * later_at_zero) & (later**2 >= m + 1),
        but_not=later**2 >= m + F(3, 2),
    )


@claim("trade.lemma1.constant", source="Lemma 1")
def constant(n: Real, m: Real, distance: Real) -> ForAll:
    r"""The invariant gives the constant 1/√2.

    If $a \ge 0$, $a^2 \ge m$ and $0 \le n \le 2m$, then $a \ge \sqrt{n/2} \ge (2/3)\sqrt{n}$.
    """
    return ForAll(
        given=[distance >= 0, distance**2 >= m, n >= 0, n <= 2 * m],
        then=(distance >= sqrt(n / 2)) & (sqrt(n / 2) >= 2 * sqrt(n) / 3),
        but_not=distance >= 3 * sqrt(n) / 4,
    )


@theorem(
    "trade.lemma1",
    source="Lemma 1",
    steps=["trade.lemma1.step", "trade.lemma1.induction", "trade.lemma1.constant"],
    assumes=[Assumption.EXPECTATION, Assumption.INDUCTION, Assumption.COIN_TOSSES],
)
def random_walk() -> None:
    r"""A symmetric random walk is at least (2/3)√n from the origin.

    For every $n \ge 1$, not only large $n$, $E|S_n| \ge \sqrt{n/2} \ge (2/3)\sqrt{n}$.

    A step adds $P(S_n = 0)$ to $E|S_n|$. That is 0 for odd $n$, so $E|S_{2m-1}| = E|S_{2m}|$. At
    $m = 1$ the distance is 1 and $P(S_2 = 0) = 1/2$, which starts the induction.
    """
