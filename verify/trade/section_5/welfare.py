"""§5 asserts two things about social welfare, without proof. Both are true."""

from algorithms.trade.hindsight import alpha_regret, welfare_regret
from algorithms.trade.protocol import gft, social_welfare
from gamecert.audit.api import Assumption, ForAll, Real, between, claim, theorem
from instances.trade.lopsided import lopsided_copy, right_chance
from verify.trade.section_3_1.theorem_1 import offers, starts_well, within


@claim("trade.welfare.upper", source="§5")
def upper(s: Real, b: Real, best: Real, p: Real, q: Real, alpha: Real) -> ForAll:
    r"""Regret in welfare is at most regret in gain from trade.

    In each round, for $s \ge 0$, $\alpha \ge 1$ and any prices, the $\alpha$-regret in social
    welfare is at most that in gain from trade.
    """
    gains = gft(best, best, s, b), gft(p, q, s, b)
    regret = alpha_regret(social_welfare(best, best, s, b), social_welfare(p, q, s, b), alpha)
    return ForAll(
        given=[s >= 0, alpha >= 1],
        then=(regret == welfare_regret(*gains, s, alpha)) & (regret <= alpha_regret(*gains, alpha)),
        but_not=regret == alpha_regret(*gains, alpha),
    )


@claim("trade.welfare.start", source="§5")
def start(eps: Real) -> ForAll:
    r"""The lopsided construction starts inside [0, 1].

    For $\varepsilon \in (0, 1]$, the first interval has width $\varepsilon^2/16$ and lies in a
    range within $[0, 1]$, and the chance of a right turn is a probability.
    """
    fits = starts_well(lopsided_copy(eps), eps**2 / 16) & between(0, right_chance(eps), 1)
    return ForAll(
        given=[eps > 0, eps <= 1], then=fits, but_not=ForAll(given=[eps > 0, eps <= 2], then=fits)
    )


@claim("trade.welfare.round", source="§5")
def one_round(eps: Real, c: Real, d: Real, p: Real, q: Real) -> ForAll:
    r"""Lopsided nested intervals cost ε²/8 a round.

    For $\varepsilon \in (0, 1]$, start from the interval of width $\varepsilon^2/16$ at
    $\varepsilon/2$, and turn right with probability $\varepsilon/2$. Whatever the past and the
    prices, a round's expected $(2 - \varepsilon)$-regret in welfare, against a price that trades,
    is at least $\varepsilon^2/8$.
    """
    copy, right = lopsided_copy(eps), right_chance(eps)
    outcomes = list(zip((1 - right, right), offers(copy, c, d), strict=True))
    best = sum(chance * social_welfare(s, s, s, b) for chance, (s, b) in outcomes)
    earned = sum(chance * social_welfare(p, q, s, b) for chance, (s, b) in outcomes)
    regret = alpha_regret(best, earned, 2 - eps)
    return ForAll(
        given=[eps > 0, eps <= 1, within(copy, c, d)],
        then=regret >= eps**2 / 8,
        but_not=regret >= eps**2 / 3,
        counterexample={"eps": 1, "c": "1/2", "d": "9/16", "p": 1, "q": 1},
    )


@theorem(
    "trade.welfare.lower",
    source="§5",
    steps=["trade.welfare.start", "trade.thm1.invariant", "trade.welfare.round"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION, Assumption.YAO],
)
def lower() -> None:
    r"""No learner has sublinear α-regret in welfare for α < 2.

    With full feedback, for $\varepsilon \in (0, 1]$ and all $T$, the minimax
    $(2 - \varepsilon)$-regret in social welfare is at least $\varepsilon^2 T/8$.

    All offers share a price, which trades in every round. Each turn is independent of the past, so
    the one-round bound adds up.
    """


@theorem(
    "trade.welfare",
    source="§5",
    steps=["trade.welfare.upper", "trade.thm2", "trade.thm5", "trade.welfare.lower"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def both() -> None:
    r"""The upper bounds, and the threshold α = 2, carry over to social welfare.

    Theorems 2 and 5 hold for the 2-regret in social welfare, and no learner has sublinear
    $\alpha$-regret in social welfare for $\alpha < 2$.
    """
