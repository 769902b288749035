"""A round's regret in the other regions."""

from fractions import Fraction as F

from gamecert.audit.api import ForAll, Formula, Real, all_of, claim, implies
from verify.trade.section_4_3.regions import BEST, CANDIDATE, allowed, inside, regret, small


def baseline(p: Real, q: Real) -> list[Real]:
    """The regret under ε = 0, against p₁ and against p₂."""
    return [regret(sign, F(0), p, q) for sign in BEST]


def rest(p: Real, q: Real) -> Formula:
    return allowed(p, q) & ~inside(p, q, "X", *CANDIDATE.values())


def in_candidate(side: int, eps: Real, p: Real, q: Real, least: Real) -> Formula:
    """The regret in the right candidate region (side 1) or the wrong one (side −1)."""
    return all_of(
        implies(inside(p, q, CANDIDATE[side * sign]), regret(sign, eps, p, q) >= least)
        for sign in BEST
    )


@claim("trade.eq12", source="Equation 12")
def exploring(p: Real, q: Real) -> ForAll:
    r"""Under the baseline, exploring costs at least 1/48.

    For $(p, q) \in X$, the regret against $p_1$ equals that against $p_2$, and is at least $1/48$.
    """
    first, second = baseline(p, q)
    return ForAll(
        given=[inside(p, q, "X")],
        then=(first == second) & (first >= F(1, 48)),
        but_not=first > F(1, 48),
    )


@claim(
    "trade.eq13",
    source="Equation 13",
    effect="None.",
    misprint=r"$E^i[GFT(p_j) - 2\,GFT(p, q)] \ge -\varepsilon/6$.",
)
def right_candidate(p: Real, q: Real, eps: Real) -> ForAll:
    r"""The right candidate region gains at most ε/6.

    For $(p, q) \in O_i$, $E^i[GFT(p_i) - 2\,GFT(p, q)] \ge -\varepsilon/6$.
    """
    against_other = regret(1, eps, p, q) - eps / 3
    return ForAll(
        given=[small(eps), inside(p, q, *CANDIDATE.values())],
        then=in_candidate(1, eps, p, q, -eps / 6),
        but_not=against_other >= -eps / 6,
    )


@claim("trade.eq14", source="Equation 14")
def wrong_candidate(p: Real, q: Real, eps: Real) -> ForAll:
    r"""The wrong candidate region costs at least ε/2.

    For $(p, q) \in O_j$ with $j \ne i$, $E^i[GFT(p_i) - 2\,GFT(p, q)] \ge \varepsilon/2$.
    """
    return ForAll(
        given=[small(eps), inside(p, q, *CANDIDATE.values())],
        then=in_candidate(-1, eps, p, q, eps / 2),
        but_not=in_candidate(-1, eps, p, q, 51 * eps / 100),
    )


@claim("trade.eq15", source="Equation 15")
def candidates(p: Real, q: Real) -> ForAll:
    r"""Under the baseline, the candidate regions cost nothing.

    For $(p, q) \in O_1 \cup O_2$, the regret against $p_1$ and against $p_2$ is 0.
    """
    first, second = baseline(p, q)
    return ForAll(
        given=[inside(p, q, *CANDIDATE.values())],
        then=(first == 0) & (second == 0),
        but_not=first > 0,
    )


@claim("trade.eq16", source="Equation 16")
def elsewhere(p: Real, q: Real, eps: Real) -> ForAll:
    r"""The rest of the triangle costs at least ε/6.

    Outside $X$, $O_1$, $O_2$ and the three forbidden prices,
    $E^i[GFT(p_i) - 2\,GFT(p, q)] \ge \varepsilon/6$.
    """
    regrets = [regret(sign, eps, p, q) for sign in BEST]
    return ForAll(
        given=[small(eps), rest(p, q)],
        then=all_of(value >= eps / 6 for value in regrets),
        but_not=regrets[0] > eps / 6,
    )


@claim(
    "trade.eq17",
    source="Equation 17",
    expected="refuted",
    repair="trade.eq17.repaired",
    effect="None: Equation 23 needs only that the regret is not negative.",
    printed=r"$E^0[GFT(p_1) - 2\,GFT(p, q)] = E^0[GFT(p_2) - 2\,GFT(p, q)] = 0$.",
    sides=("the round's regret", "the printed value"),
)
def printed(p: Real, q: Real) -> ForAll:
    """Under the baseline, the rest of the triangle costs exactly 0.

    Outside $X$, $O_1$, $O_2$ and the three forbidden prices, the regret is 0.
    """
    return ForAll(
        given=[rest(p, q)],
        then=all_of(value == 0 for value in baseline(p, q)),
        counterexample={"p": "2/5", "q": "2/5"},
    )


@claim("trade.eq17.repaired", source="Equation 17")
def repaired(p: Real, q: Real) -> ForAll:
    """Under the baseline, the rest of the triangle costs at least 0.

    Outside $X$, $O_1$, $O_2$ and the three forbidden prices, the regret against $p_1$ equals that
    against $p_2$, and is at least 0.
    """
    first, second = baseline(p, q)
    return ForAll(given=[rest(p, q)], then=(first == second) & (first >= 0), but_not=first > 0)
