from collections.abc import Sequence
from fractions import Fraction as F
from itertools import permutations
from typing import TypeAlias

from algorithms.trade.distribution import feedback_law
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Real,
    all_of,
    any_of,
    claim,
    implies,
    ln,
    real,
    sqrt,
    theorem,
)
from gamecert.core.formula import Scalar
from instances.trade.eight_point import eight_point
from verify.trade.section_4_3.regions import inside

Law: TypeAlias = Sequence[Scalar]


def term(mass: Real | F, change: Real) -> Real:
    """One signal's part of the KL divergence from the baseline."""
    return mass * ln(mass / (mass + change))


def moves(base: Law, law: Law, eps: Real, least: F) -> Formula:
    """One signal gains ε and another loses it. Both had at least this probability."""
    return any_of(
        all_of(law[z] == base[z] + eps * ((z == up) - (z == down)) for z in range(4))
        & (base[up] >= least)
        & (base[down] >= least)
        for up, down in permutations(range(4), 2)
    )


def named_laws() -> tuple[Law, Law]:
    """Variables for the chances of the four signals, without a perturbation and with it."""
    base, law = ([real(f"{name}_{z}") for z in range(4)] for name in ("base", "law"))
    return base, law


def agree(base: Law, law: Law) -> Formula:
    return all_of(a == b for a, b in zip(base, law, strict=True))


def are_laws(p: Real, q: Real, eps: Real, base: Law, law: Law) -> list[Formula]:
    """Those of the feedback to these prices."""
    seen = [feedback_law(eight_point(shift), p, q) for shift in (F(0), eps)]
    return list(map(agree, (base, law), seen))


def laws_at(p: F, q: F, eps: F) -> dict[str, Scalar]:
    """The point with these prices and their laws."""
    point = {"p": p, "q": q, "eps": eps}
    for name, shift in ("base", F(0)), ("law", eps):
        point |= {f"{name}_{z}": x for z, x in enumerate(feedback_law(eight_point(shift), p, q))}
    return point


@claim("trade.claim4.laws", source="Equations 26 to 34")
def laws(p: Real, q: Real, eps: Real) -> ForAll:
    r"""In X, a perturbation moves ε from one signal to another.

    For $(p, q) \in X$ and any $\varepsilon$, of either sign, one signal gains $\varepsilon$, one
    loses it, and the other two are unchanged. Under the baseline, the first two have probability at
    least $1/8$.
    """
    base, law = named_laws()
    return ForAll(
        given=[inside(p, q, "X"), *are_laws(p, q, eps, base, law)],
        then=moves(base, law, eps, F(1, 8)),
        but_not=moves(base, law, eps, F(1, 7)),
        counterexample=laws_at(F(0), F(0), F(1, 30)),
    )


@claim(
    "trade.claim4.masses",
    source="Claim 4, case (ii)",
    effect="None.",
    misprint=r"$\pi \in \{1/8, 1/4, 3/8, 5/4\}$.",
)
def masses(p: Real, q: Real, eps: Real) -> ForAll:
    r"""The values of π in X₂.

    In $X_2$, the feedback $(0, 1)$ has probability $7/8 - \pi$ for some
    $\pi \in \{1/8, 1/4, 3/8, 5/8\}$.
    """
    mass = F(7, 8) - feedback_law(eight_point(eps), p, q)[1]
    usual = any_of(mass == F(eighths, 8) for eighths in (1, 2, 3))
    return ForAll(
        given=[inside(p, q, "X2")],
        then=usual | (mass == F(5, 8)),
        but_not=usual | (mass == F(5, 4)),
    )


@claim(
    "trade.claim4.example",
    source="Claim 4, case (ii)",
    misprint=r"For $1/4 < q \le 1/2$, the feedback $(0, 1)$ has probability $3/4$.",
    effect="None: it is only an example.",
)
def example(p: Real, q: Real, eps: Real) -> ForAll:
    r"""The example holds up to q = 1/3.

    In $X_2$, for $1/4 < q \le 1/3$, the feedback $(0, 1)$ has probability $3/4$.
    """

    def up_to(limit: F) -> list[Formula]:
        return [inside(p, q, "X2"), q <= limit]

    goal = feedback_law(eight_point(eps), p, q)[1] == F(3, 4)
    return ForAll(given=up_to(F(1, 3)), then=goal, but_not=ForAll(given=up_to(F(1, 2)), then=goal))


@claim(
    "trade.claim4.signal",
    source="Claim 4, case (v)",
    misprint=r"Under $P^1$, observing $(0, 1)$ has probability $7/8 + \varepsilon$. The sums of "
    r"Equations 33 and 34 have $(0, 1)$ too.",
    effect="None.",
)
def signal(p: Real, q: Real, eps: Real) -> ForAll:
    r"""In X₅ the likely feedback is (1, 0).

    In $X_5$ and under $P^1$, the feedback $(1, 0)$ has probability $7/8 + \varepsilon$.
    """
    law = feedback_law(eight_point(eps), p, q)
    return ForAll(
        given=[inside(p, q, "E2")], then=law[2] == F(7, 8) + eps, but_not=law[1] == F(7, 8) + eps
    )


@claim("trade.claim4.monotone", source="Equations 28 and 29")
def monotone(mass: Real, change: Real) -> ForAll:
    r"""A likelier signal adds less to the divergence.

    For $a \ge 1/8$ and $d > -1/8$, $a \ln(a/(a + d))$ is at most its value at $a = 1/8$.
    """
    return ForAll(
        given=[mass >= F(1, 8), change > -F(1, 8)],
        then=term(mass, change) <= term(F(1, 8), change),
        but_not=term(mass, change) <= term(F(1, 7), change),
        counterexample={"mass": "1/8", "change": "1/16"},
    )


def is_slight(kl: Scalar, eps: Real) -> Formula:
    return all_of([kl <= 12 * eps**2, implies(abs(eps) <= F(1, 24), kl <= 9 * eps**2)])


@claim(
    "trade.claim4.divergence",
    source="Equations 28 and 30",
    misprint=r"Equation 28 “holds true for any $\varepsilon \in (0, 1/24)$”.",
    effect="None. Claim 4 needs ε < 1/12, and the inequality holds there.",
)
def divergence(eps: Real) -> ForAll:
    r"""The worst law has divergence at most 12ε², and 9ε² for ε ≤ 1/24.

    For two signals of probability $1/8$, the divergence is at most $12\varepsilon^2$ for
    $|\varepsilon| \le 1/12$, and at most $9\varepsilon^2$ for $|\varepsilon| \le 1/24$. The paper
    claims $16\varepsilon^2$.
    """
    kl = term(F(1, 8), eps) + term(F(1, 8), -eps)
    return ForAll(
        given=[abs(eps) <= F(1, 12)],
        then=is_slight(kl, eps),
        but_not=kl <= 10 * eps**2,
        counterexample={"eps": "1/12"},
    )


@claim("trade.claim4.distance", source="Equation 24")
def pinsker(eps: Real, explored: Real, kl: Real, distance: Real) -> ForAll:
    r"""From divergence to total variation.

    If $0 \le TV \le \sqrt{KL/2}$ and $KL \le 16\varepsilon^2 N$, then $TV \le
    4\varepsilon\sqrt{N}$.
    """
    return ForAll(
        given=[
            eps > 0,
            explored >= 0,
            kl >= 0,
            distance <= sqrt(kl / 2),
            kl <= 16 * eps**2 * explored,
        ],
        then=distance <= 4 * eps * sqrt(explored),
        but_not=distance <= 2 * eps * sqrt(explored),
        counterexample={"eps": "1/16", "explored": 2, "kl": "1/8", "distance": "1/4"},
    )


@claim("trade.claim4.distance.sharper", source="Equation 24")
def sharper_pinsker(eps: Real, explored: Real, kl: Real, distance: Real) -> ForAll:
    r"""From the smaller divergence to total variation.

    If $0 \le TV \le \sqrt{KL/2}$ and $KL \le 9\varepsilon^2 N$, then $TV^2 \le 9\varepsilon^2 N/2$.
    """
    return ForAll(
        given=[kl >= 0, distance >= 0, distance <= sqrt(kl / 2), kl <= 9 * eps**2 * explored],
        then=distance**2 <= F(9, 2) * eps**2 * explored,
        but_not=distance**2 <= 4 * eps**2 * explored,
        counterexample={"eps": "1/6", "explored": 2, "kl": "1/2", "distance": "1/2"},
    )


@theorem(
    "trade.claim4",
    source="Claim 4",
    steps=["trade.eq35", "trade.claim4.distance", "trade.claim4.distance.sharper"],
    assumes=[Assumption.KL_CHAIN_RULE, Assumption.PINSKER],
)
def histories() -> None:
    r"""Histories differ only as far as the learner explores.

    For $0 < \varepsilon < 1/12$, the laws of the feedback up to any round under $P^i$ and $P^0$ are
    within $4\varepsilon\sqrt{E^0[N_T]}$ in total variation. For $\varepsilon \le 1/24$ the square
    of that distance is at most $9\varepsilon^2 E^0[N_T]/2$.

    A deterministic learner's prices are fixed by the history, so the chain rule adds one round's
    divergence for each round in $X$.
    """


@theorem(
    "trade.claim3",
    source="Claim 3, Equations 19 and 20",
    steps=["trade.claim4"],
    assumes=[Assumption.SUM],
    misprint=r"“for all $i, j \in \{1, 2\}$, with $i \ne j$”.",
    effect="None. Equation 21 uses i = j too, and the same proof covers it.",
)
def change_of_measure() -> None:
    r"""Counts differ only as far as the learner explores.

    For $0 < \varepsilon < 1/12$ and any $i, j \in \{1, 2\}$, $|E^i[M_T(j)] - E^0[M_T(j)]|$ is at
    most $T$ times each of Claim 4's bounds, and so at most $4\varepsilon T\sqrt{E^0[N_T]}$.

    "The prices of round $t$ lie in $O_j$" is an event of the history, so its probabilities differ
    by at most the total variation. This covers $i = j$, which Equation 21 needs too.
    """
