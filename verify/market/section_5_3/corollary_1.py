from decimal import Decimal
from fractions import Fraction as F

from algorithms.market.confidence import scheduled_alpha
from algorithms.market.schedule import corollary_alpha, doubling_phases
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Instances,
    Real,
    between,
    claim,
    exact,
    fact,
    lemma,
    ln,
    sqrt,
    theorem,
    unit,
)

SOURCE = "Corollary 1"


@claim("market.cor1.schedule", source=SOURCE)
def schedule(near: Real, far: Real) -> ForAll:
    r"""The schedule keeps the equilibrium's loss below either cost of learning.

    For costs of $x, y \ge 0$ a round, $\alpha = \max(0, 1 - \min(x, y))$ is in $[0, 1]$, and
    $1 - \alpha = \min(1, x, y)$.
    """
    alpha = scheduled_alpha(near, far)
    return ForAll(
        given=[near >= 0, far >= 0],
        then=unit(alpha) & (1 - alpha == min(1, near, far)),
        but_not=1 - alpha == min(near, far),
    )


@theorem(
    "market.cor1",
    source=SOURCE,
    steps=["market.thm4", "market.cor1.schedule"],
    assumes=[Assumption.ASYMPTOTICS],
)
def cor1() -> None:
    r"""With α on the schedule, welfare regret is of the order of the effective regrets.

    Let $a = k^2 \sqrt{T \log T}$, $b = k^3 2^{3k/4} \log^2 T$ and
    $\alpha = \max(0, 1 - \min(a, b)/T)$. If every buyer zooms, on gaps that are close at this
    $\alpha$, then $R_w(T) = O(na + nb)$.

    The first term of Theorem 4 is then at most $na$.

    Gaps depend on $\alpha$, so closeness at one $\alpha$ does not give it at another. The paper
    assumes it at whichever $\alpha$ is in force.
    """


@claim("market.cor1.idle", source=SOURCE)
def idle(T: Real) -> list[ForAll]:
    r"""The schedule does nothing for a long time.

    With natural logarithms, $\alpha = 0$ for $3 \le T \le 67$ at $k = 2$, for $3 \le T \le 1937$ at
    $k = 4$, and for $3 \le T \le 43773$ at $k = 8$. One round later it is positive.
    """

    def until(k: int, last: int) -> list[ForAll]:
        weight = k**3 * sqrt(2 ** (3 * k // 2))

        def alpha(T: Real) -> Real:
            return exact(scheduled_alpha(k**2 * sqrt(ln(T) / T), weight * ln(T) ** 2 / T))

        zero = ForAll(
            given=[between(3, T, last)],
            then=alpha(T) == 0,
            but_not=ForAll(
                given=[between(3, T, last + 1)],
                then=alpha(T) == 0,
                counterexample={"T": last + 1},
                effort=2000,
            ),
            counterexample={"T": last},
            using=[
                lemma(ln(T) >= 1),
                lemma(k**4 * ln(last) >= last),
                lemma(
                    (k**4 >= T) | (k**4 * ln(T) >= T),
                    [fact("ln_tangent", last, T), lemma(T * (ln(last) - ln(T)) <= last - T)],
                ),
                lemma(k**4 * ln(T) >= T),
                lemma(k**4 * ln(T) / T >= 1),
                lemma(k**2 * sqrt(ln(T) / T) >= 1),
                lemma(weight >= k**4),
                lemma(weight * ln(T) >= k**4),
                lemma(weight * ln(T) ** 2 / T >= 1),
            ],
        )
        return [zero, ForAll(then=alpha(exact(last + 1)) > 0)]

    return [*until(2, 67), *until(4, 1937), *until(8, 43_773)]


@claim("market.doubling.phase", source="§5.3")
def phase(horizon: Real, total: Real) -> ForAll:
    r"""The roots of doubling horizons total at most four times the last.

    If a sum is at most $4\sqrt{H}$, adding $\sqrt{2H}$ leaves it at most $4\sqrt{2H}$.
    """
    last, following = sqrt(horizon), sqrt(2 * horizon)
    return ForAll(
        given=[horizon >= 0, total <= 4 * last],
        then=total + following <= 4 * following,
        but_not=ForAll(
            given=[horizon >= 0, total <= 3 * last],
            then=total + following <= 3 * following,
            counterexample={"horizon": 4, "total": 6},
        ),
    )


@theorem(
    "market.doubling",
    source="§5.3",
    steps=["market.thm3.sharper", "market.doubling.phase"],
    assumes=[Assumption.INDUCTION, Assumption.SUM, Assumption.ASYMPTOTICS],
)
def doubling() -> None:
    r"""The doubling trick needs no horizon.

    Restart Algorithm 1 on the horizons $2, 4, 8, \dots$, with gaps that are close in each phase.
    After any $T \ge 2$ rounds, $R_d(T) = O(\sqrt{kT \log T} + 2^{0.71k} \log^2 T)$, which is within
    the bound of Theorem 3.

    Gaps are not negative, so a phase that is cut short costs no more than a whole one. No horizon
    exceeds $2T$, so there are $O(\log T)$ phases, and the roots of their horizons total
    $O(\sqrt{T})$. Sum the sharper form of Theorem 3 over the phases.
    """


@theorem(
    "market.doubling.welfare",
    source="§5.3",
    steps=[
        "market.doubling",
        "market.doubling.phase",
        "market.thm4.round",
        "market.eq20",
        "market.cor1.schedule",
    ],
    assumes=[Assumption.INDUCTION, Assumption.SUM, Assumption.ASYMPTOTICS],
)
def doubling_welfare() -> None:
    r"""Doubling with a rising α keeps the bound of Corollary 1.

    Restart every buyer on the horizons $2, 4, 8, \dots$, each phase with the $\alpha$ of Corollary
    1 for its horizon, and with gaps that are close at that $\alpha$. After any $T \ge 2$ rounds,
    $R_w(T) = O(nk^2 \sqrt{T \log T} + nk^3 2^{3k/4} \log^2 T)$.

    A round costs welfare at most $n(1 - \alpha)$ beyond the buyers' gaps. In a phase of horizon $H$
    that is at most $nk^2 \sqrt{H \log H}$, and the roots of the horizons total $O(\sqrt{T})$. The
    gaps total the effective regrets under doubling.
    """


@claim("market.cor1.runs", source=SOURCE)
def runs() -> Instances:
    """The simulator's phases follow the corollary.

    Their horizons double from 2, their rounds add up, and each α is the printed formula, worked out
    in 28 digits and rounded to nine. The horizons reach both of its branches. Logarithms to base 2
    are caught.
    """

    def agrees(case: tuple[int, int], log_base: Decimal) -> bool:
        k, rounds = case

        def printed(horizon: int) -> F:
            log = Decimal(horizon).ln() / log_base
            near = k**2 * (log / horizon).sqrt()
            far = k**3 * 2 ** (Decimal(3 * k) / 4) * log**2 / horizon
            return round(F(max(Decimal(0), 1 - min(near, far))), 9)

        horizons = [2**i for i in range(1, (rounds + 1).bit_length())]
        expected = [(h, min(h, rounds + 2 - h), printed(h)) for h in horizons]
        return list(doubling_phases(rounds, k)) == expected and (
            corollary_alpha(k, rounds) == printed(rounds)
        )

    return Instances(
        label="phases and their α",
        cases=[(k, rounds) for k in (1, 2, 5, 8) for rounds in (2, 3, 6, 7, 68, 43_774, 10**9)],
        holds=lambda case: agrees(case, Decimal(1)),
        but_not=lambda case: agrees(case, Decimal(2).ln()),
    )
