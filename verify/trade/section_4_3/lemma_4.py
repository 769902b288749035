from fractions import Fraction as F

from algorithms.trade.distribution import expected_gft
from algorithms.trade.hindsight import alpha_regret
from algorithms.trade.protocol import gft
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Real,
    all_of,
    between,
    claim,
    exact,
    real,
    theorem,
)
from instances.trade.eight_point import eight_point
from instances.trade.mixture import repaired_epsilon
from verify.trade.section_4_3.regions import BEST, allowed


@claim("trade.lemma4.long", source="Proof of Lemma 4")
def long(r: Real, explored: Real, distance: Real, lead: Real) -> ForAll:
    r"""From T = 8, the three regrets average at least (5/648)T^⅔.

    Let $T = r^3$, $r \ge 2$ and $\varepsilon = 1/(12r)$, so that $\varepsilon \le 1/24$. Let
    $D^2 \le 9\varepsilon^2 N/2$. If each $E^i[M_T(j) - M_T(i)]$ is within $2TD$ of its value under
    $P^0$, the bounds of Equations 18 and 23 average at least $5r^2/648$.
    """
    rounds, eps = r**3, repaired_epsilon(r)
    leads = real("lead_1"), real("lead_2")
    mean = (sum(eps / 3 * x + eps / 6 * rounds for x in leads) + explored / 48) / 3
    return ForAll(
        given=[
            *(r >= 2, distance**2 <= F(9, 2) * eps**2 * explored),
            leads[0] >= lead - 2 * rounds * distance,
            leads[1] >= -lead - 2 * rounds * distance,
        ],
        then=(eps > 0) & (eps <= F(1, 24)) & (mean >= F(5, 648) * r**2),
        but_not=mean > F(5, 648) * r**2,
        counterexample={
            "r": 3,
            "explored": 2,
            "distance": "1/12",
            "lead_1": -4,
            "lead_2": -5,
            "lead": "1/2",
        },
    )


@claim("trade.lemma4.first-round", source="Proof of Lemma 4")
def first_round(p: Real, q: Real, eps: Real) -> ForAll:
    r"""Hindsight wins 1/12 in the first round alone.

    Let $|\varepsilon| \le 1/96$. Take whichever of $p_1$ and $p_2$ trades in the first round. It
    gains $1/6$ there, and $1/12$ in each later round, in expectation. Any prices that the learner
    may post gain at most $1/24 + 1/576$.
    """
    atoms = eight_point(eps)
    first = later = exact(0)
    for s, b, chance in atoms:
        price = BEST[1] if s <= BEST[1] else BEST[-1]
        first += chance * gft(price, price, exact(s), exact(b))
        later += chance * expected_gft(atoms, price, price)
    gain = expected_gft(atoms, p, q)
    return ForAll(
        given=[between(-F(1, 96), eps, F(1, 96)), allowed(p, q)],
        then=all_of([first == F(1, 6), later == F(1, 12), gain <= F(1, 24) + F(1, 576)]),
        but_not=gain <= F(1, 24),
    )


@claim("trade.lemma4.short", source="Proof of Lemma 4")
def short(r: Real) -> ForAll:
    r"""Below T = 8, the first round's lead is enough.

    With $T = r^3$ and $1 \le r \le 2$, $1/6 + (T - 1)/12 - 2T(1/24 + 1/576) \ge 5r^2/648$.
    """
    rounds = r**3
    regret = alpha_regret(F(1, 6) + (rounds - 1) / 12, rounds * (F(1, 24) + F(1, 576)), 2)
    enough = regret >= F(5, 648) * r**2
    return ForAll(
        given=[between(1, r, 2)], then=enough, but_not=ForAll(given=[between(1, r, 3)], then=enough)
    )


@theorem(
    "trade.lemma4.sharp",
    source="Lemma 4",
    steps=[
        "trade.mixture",
        "trade.eq18.repaired",
        "trade.eq23",
        "trade.claim3",
        "trade.eq21.repaired",
        "trade.lemma4.long",
        "trade.lemma4.first-round",
        "trade.lemma4.short",
    ],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def sharp() -> None:
    r"""Lemma 4 with the better constant 5/648.

    For every $T \ge 1$ there is an $\varepsilon \in (0, 1/12)$ for which any deterministic learner
    that avoids the three prices has expected 2-regret at least $(5/648)T^{2/3}$.

    For $T \ge 8$, average Equations 18 and 23 over the mixture. Claim 3 changes the measure of both
    counts, at the sharper distance of Claim 4. For $T < 8$ take $\varepsilon = 1/96$, and let the
    price in hindsight depend on the first round.
    """


@claim("trade.lemma4.constants", source="Lemma 4 and Theorem 6")
def constants(scale: Real) -> ForAll:
    r"""The new constants are better than the printed ones.

    For $x > 0$, $5x/648 > x/144$, and half of it is $5x/1296 > x/288$.
    """
    bound = F(5, 648) * scale
    return ForAll(
        given=[scale > 0],
        then=(bound > scale / 144) & (bound / 2 == F(5, 1296) * scale) & (bound / 2 > scale / 288),
        but_not=bound > scale / 129,
    )


@theorem(
    "trade.lemma4",
    source="Lemma 4",
    steps=["trade.lemma4.sharp", "trade.lemma4.constants"],
    assumes=[Assumption.INSTANTIATION],
)
def printed() -> None:
    r"""A learner that avoids three prices has 2-regret of order T^⅔.

    For a certain $\varepsilon \in (0, 1/12)$, any deterministic learner that never posts $p_0$,
    $p_1$ or $p_2$ to both sides has expected 2-regret at least $T^{2/3}/144$ against $S^*$.
    """
