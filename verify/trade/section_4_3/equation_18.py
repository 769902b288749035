from fractions import Fraction as F

from gamecert.audit.api import Assumption, ForAll, Real, claim, exact, theorem
from verify.trade.section_4_3.regions import allowed, inside, regret, small


@claim(
    "trade.eq18",
    source="Equation 18",
    expected="refuted",
    repair="trade.eq18.repaired",
    effect="The proof of Lemma 4 needs ε ≤ 1/24, so T < 8 needs an argument of its own.",
    printed=r"$E^1[(\frac{1}{48} - \frac{\varepsilon}{4})N_T + \dots] \ge "
    r"E^1[\frac{\varepsilon}{3}M_T(2) - \frac{\varepsilon}{3}M_T(1)] + "
    r"\frac{\varepsilon}{6}T$ bounds the regret against $p_1$, “for any $\varepsilon \in "
    "(0, 1/12)$”.",
    sides=("the printed bound for one round", "the round's regret"),
)
def printed(p: Real, q: Real, eps: Real) -> ForAll:
    r"""The term in N_T may be dropped for every ε < 1/12.

    For a learner that always posts $(p, q)$, a round's regret against $p_1$ under $P^1$ is at least
    $\varepsilon/6$, plus $\varepsilon/3$ in $O_2$, less $\varepsilon/3$ in $O_1$.

    With Equation 11 repaired, the coefficient of $N_T$ is $1/48 - \varepsilon/2$, which is negative
    above $1/24$.
    """
    least = eps / 6 + eps / 3 * (inside(p, q, "G2") - inside(p, q, "G1"))
    return ForAll(
        given=[small(eps), allowed(p, q)],
        then=regret(1, eps, p, q) >= least,
        counterexample={"p": "1/12", "q": "1/6", "eps": "1/20"},
    )


@claim("trade.eq18.regions", source="§4.3")
def disjoint(p: Real, q: Real) -> ForAll:
    """No round is counted twice.

    No prices lie in two of $X$, $O_1$ and $O_2$.
    """

    def count(*names: str) -> Real:
        return exact(sum(inside(p, q, name) for name in names))

    return ForAll(then=count("X", "G1", "G2") <= 1, but_not=count("X", "G1", "E1") <= 1)


@claim("trade.eq18.count", source="Equation 18")
def count(eps: Real, rounds: Real, explored: Real, right: Real, wrong: Real) -> ForAll:
    r"""Adding up the four regions, for ε ≤ 1/24.

    For $N \ge 0$ and $0 < \varepsilon \le 1/24$, the sum $(1/48 - \varepsilon/3)N - \varepsilon
    M_i/6 + \varepsilon M_j/2 + \varepsilon(T - M_i - M_j - N)/6$ is at least $\varepsilon(M_j -
    M_i)/3 + \varepsilon T/6$.
    """
    total = (F(1, 48) - eps / 3) * explored - eps / 6 * right + eps / 2 * wrong
    total += eps / 6 * (rounds - right - wrong - explored)
    dropped = total >= eps / 3 * (wrong - right) + eps / 6 * rounds
    return ForAll(
        given=[eps > 0, eps <= F(1, 24), explored >= 0],
        then=dropped,
        but_not=ForAll(given=[eps > 0, eps <= F(1, 23), explored >= 0], then=dropped),
    )


@theorem(
    "trade.eq18.repaired",
    source="Equation 18",
    steps=[
        "trade.eq11.repaired",
        "trade.eq13",
        "trade.eq14",
        "trade.eq16",
        "trade.eq18.regions",
        "trade.eq18.count",
    ],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def repaired() -> None:
    r"""The term in N_T may be dropped for ε ≤ 1/24.

    For $0 < \varepsilon \le 1/24$ and $\{i, j\} = \{1, 2\}$, a learner that avoids the three prices
    has regret at least $\varepsilon E^i[M_T(j) - M_T(i)]/3 + \varepsilon T/6$ under $P^i$.

    The best price in hindsight gains at least what $p_i$ does, and a round's valuations are
    independent of its prices. Sum the bounds of the four regions.
    """


@theorem(
    "trade.eq23",
    source="Equation 23",
    steps=["trade.eq12", "trade.eq15", "trade.eq17.repaired"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def baseline() -> None:
    """Under the baseline, regret is at least 1/48 for each round of exploring.

    A learner that avoids the three prices has regret at least $E^0[N_T]/48$ under $P^0$.

    A round costs at least $1/48$ in $X$, and at least 0 elsewhere.
    """
