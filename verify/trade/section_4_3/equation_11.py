from fractions import Fraction as F

from gamecert.audit.api import ForAll, Formula, Real, all_of, claim
from verify.trade.section_4_3.regions import BEST, inside, regret, small


def costs(least: Real, eps: Real, p: Real, q: Real) -> Formula:
    return all_of(regret(sign, eps, p, q) >= least for sign in BEST)


@claim(
    "trade.eq11",
    source="Equation 11",
    expected="refuted",
    repair="trade.eq11.repaired",
    printed=r"$E^i[GFT(p_i) - 2\,GFT(p, q)] \ge (\frac{1}{12} + \frac{\varepsilon}{6}) - "
    r"2(\frac{1}{32} + \frac{\varepsilon}{4}) \ge \frac{1}{48} - \frac{\varepsilon}{12}$.",
    sides=("the printed bound", "the round's regret"),
    effect="Equation 18 then needs ε ≤ 1/24. Lemma 4 holds.",
)
def printed(p: Real, q: Real, eps: Real) -> ForAll:
    r"""Exploring costs at least 1/48 − ε/12.

    For $(p, q) \in X$ and $i = 1, 2$, $E^i[GFT(p_i) - 2\,GFT(p, q)] \ge 1/48 - \varepsilon/12$.

    The middle term of the printed line equals $1/48 - \varepsilon/3$.
    """
    return ForAll(
        given=[small(eps), inside(p, q, "X")],
        then=costs(F(1, 48) - eps / 12, eps, p, q),
        counterexample={"p": "1/12", "q": "1/6", "eps": "1/30"},
    )


@claim("trade.eq11.repaired", source="Equation 11")
def repaired(p: Real, q: Real, eps: Real) -> ForAll:
    r"""Exploring costs at least 1/48 − ε/3.

    For $(p, q) \in X$ and $i = 1, 2$, $E^i[GFT(p_i) - 2\,GFT(p, q)] \ge 1/48 - \varepsilon/3$.
    """
    return ForAll(
        given=[small(eps), inside(p, q, "X")],
        then=costs(F(1, 48) - eps / 3, eps, p, q),
        but_not=costs(F(1, 48) - 33 * eps / 100, eps, p, q),
    )
