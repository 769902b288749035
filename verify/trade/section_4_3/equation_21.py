from fractions import Fraction as F

from gamecert.audit.api import Exists, ForAll, Formula, Real, between, claim, real, unsettled
from instances.trade.mixture import printed_epsilon


def change_of_measure(eps: Real, rounds: Real, root: Real) -> tuple[list[Formula], Real]:
    """Claim 3 for both counts, and what Equation 18's bound loses by changing measure."""
    right, wrong, limit = real("right_change"), real("wrong_change"), 4 * eps * rounds * root
    given = [eps > 0, rounds > 0, between(-limit, right, limit), between(-limit, wrong, limit)]
    return given, eps / 3 * (right - wrong)


@claim("trade.eq21.two-counts", source="Equation 21")
def does_not_follow(eps: Real, rounds: Real, root: Real) -> Exists:
    r"""The constant 4/3 does not follow from Claim 3.

    Two counts may each change by as much as Claim 3 allows, and lose more than
    $(4/3)\varepsilon^2 T\sqrt{N}$ together.
    """
    given, loss = change_of_measure(eps, rounds, root)
    return Exists(
        such_that=[*given, loss > F(4, 3) * eps**2 * rounds * root],
        witness={"eps": "1/24", "rounds": 6, "root": 1, "right_change": 1, "wrong_change": -1},
    )


@unsettled(
    "trade.eq21",
    source="Equations 21 and 22",
    steps=["trade.eq21.two-counts"],
    repair="trade.eq21.repaired",
    effect="With 8/3, the paper's ε gives a negative bound and half of it gives T^⅔/192. "
    "A sharper Claim 4 more than restores Lemma 4.",
)
def printed() -> None:
    r"""Changing measure loses (4/3)ε²T√N.

    $\varepsilon E^1[M_T(2) - M_T(1)]/3 \ge \varepsilon E^0[M_T(2) - M_T(1)]/3 -
    (4/3)\varepsilon^2 T\sqrt{E^0[N_T]}$, and likewise under $P^2$.

    Both counts change measure, and the printed constant pays for one.
    """


@claim("trade.eq21.repaired", source="Equations 21 and 22")
def repaired(eps: Real, rounds: Real, root: Real) -> ForAll:
    r"""Changing measure loses (8/3)ε²T√N.

    If each count changes by at most $4\varepsilon T\sqrt{N}$, the bound of Equation 18 changes by
    at most $(8/3)\varepsilon^2 T\sqrt{N}$.
    """
    given, loss = change_of_measure(eps, rounds, root)
    return ForAll(
        given=given,
        then=loss <= F(8, 3) * eps**2 * rounds * root,
        but_not=loss <= F(5, 2) * eps**2 * rounds * root,
    )


@claim("trade.eq21.effect", source="Proof of Lemma 4")
def effect(r: Real, root: Real) -> ForAll:
    r"""With 8/3, the printed proof gives −T^⅔/72, or T^⅔/192 at another ε.

    With $r = T^{1/3}$, the bound $\varepsilon T/9 - (16/9)\varepsilon^2 T\sqrt{N} + N/144$ falls to
    $-r^2/72$ at the paper's $\varepsilon$. At $\varepsilon = 1/(16r)$ it is never below $r^2/192$.
    """

    def bound(eps: Real, root: Real) -> Real:
        return eps * r**3 / 9 - F(16, 9) * eps**2 * r**3 * root + root**2 / 144

    best = bound(1 / (16 * r), root)
    return ForAll(
        given=[r > 0],
        then=(bound(printed_epsilon(r), 2 * r) == -(r**2) / 72) & (best >= r**2 / 192),
        but_not=best >= r**2 / 144,
        counterexample={"r": 2, "root": 1},
    )
