from fractions import Fraction as F

from algorithms.trade.distribution import feedback_law
from gamecert.audit.api import (
    Exists,
    ForAll,
    Formula,
    Real,
    between,
    claim,
    exact,
    sqrt,
)
from instances.trade.eight_point import eight_point
from instances.trade.mixture import printed_epsilon


def change_of_measure(
    eps: Real, rounds: Real, distance: Real, right: Real, wrong: Real
) -> tuple[list[Formula], Real]:
    """Claim 3 for both counts, and what Equation 18's bound loses by changing measure."""
    limit = rounds * distance
    given = [eps > 0, rounds > 0, between(-limit, right, limit), between(-limit, wrong, limit)]
    return given, eps / 3 * (right - wrong)


@claim("trade.eq21.two-counts", source="Equation 21")
def does_not_follow(
    eps: Real, rounds: Real, root: Real, right_change: Real, wrong_change: Real
) -> Exists:
    r"""The constant 4/3 does not follow from Claim 3.

    Two counts may each change by as much as Claim 3 allows, and lose more than
    $(4/3)\varepsilon^2 T\sqrt{N}$ together.
    """
    given, loss = change_of_measure(eps, rounds, 4 * eps * root, right_change, wrong_change)
    return Exists(
        such_that=[*given, loss > F(4, 3) * eps**2 * rounds * root],
        witness={"eps": "1/24", "rounds": 6, "root": 1, "right_change": 1, "wrong_change": -1},
    )


@claim(
    "trade.eq21",
    source="Equations 21 and 22",
    expected="refuted",
    repair="trade.eq21.repaired",
    printed=r"$E^1[\frac{\varepsilon}{3}M_T(2) - \frac{\varepsilon}{3}M_T(1)] \ge "
    r"E^0[\frac{\varepsilon}{3}M_T(2) - \frac{\varepsilon}{3}M_T(1)] - "
    r"\frac{4}{3}\varepsilon^2 T\sqrt{E^0[N_T]}$, by Claim 3, with $\varepsilon T/6$ on each side.",
    sides=("the right side", "the left side"),
    effect="With 8/3, the paper's ε gives a negative bound and half of it gives T^⅔/192. "
    "A sharper Claim 4 more than restores Lemma 4.",
)
def printed() -> ForAll:
    r"""Changing measure loses (4/3)ε²T√N.

    At $\varepsilon = 2/25$ and $T = 1000$, the inequality holds for this learner. For up to 20
    rounds it posts $(1/12, 11/12)$, until it has seen $(0, 1)$ once or $(1, 0)$ twice. From round
    21 it posts in $O_1$ if it saw $(1, 0)$ twice, and in $O_2$ if not. It idles in between.

    Both counts change measure, and the printed constant pays for one. At the smaller $\varepsilon$
    that the proof ends with, the step does not follow, and no learner is known to break it.
    """
    eps, rounds, trial = exact(F(2, 25)), 1000, 20

    def play(shift: Real) -> tuple[Real, Real]:
        """E[M_T(2) − M_T(1)] and E[N_T]."""
        refusal, _, hint, _ = feedback_law(eight_point(shift), F(1, 12), F(11, 12))
        quiet, hint = exact(refusal), exact(hint)
        none = [quiet**t for t in range(trial)]
        one = [t * hint * quiet ** max(t - 1, 0) for t in range(trial)]
        two = hint * sum(one)
        return (rounds - trial) * (1 - 2 * two), exact(sum(none) + sum(one))

    (base, explored), (perturbed, _) = play(exact(0)), play(eps)
    allowed = F(4, 3) * eps**2 * rounds * sqrt(explored)
    return ForAll(then=eps / 3 * perturbed >= eps / 3 * base - allowed)


@claim("trade.eq21.repaired", source="Equations 21 and 22")
def repaired(
    eps: Real, rounds: Real, root: Real, distance: Real, right_change: Real, wrong_change: Real
) -> list[ForAll]:
    r"""Changing measure loses (8/3)ε²T√N.

    If each count changes by at most $TD$, the bound of Equation 18 changes by at most
    $(2/3)\varepsilon TD$. With Claim 3's $D = 4\varepsilon\sqrt{N}$, that is
    $(8/3)\varepsilon^2 T\sqrt{N}$.
    """
    general, loss = change_of_measure(eps, rounds, distance, right_change, wrong_change)
    given, _ = change_of_measure(eps, rounds, 4 * eps * root, right_change, wrong_change)
    return [
        ForAll(
            given=general,
            then=loss <= F(2, 3) * eps * rounds * distance,
            but_not=loss <= F(1, 2) * eps * rounds * distance,
        ),
        ForAll(
            given=given,
            then=loss <= F(8, 3) * eps**2 * rounds * root,
            but_not=loss <= F(5, 2) * eps**2 * rounds * root,
        ),
    ]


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
