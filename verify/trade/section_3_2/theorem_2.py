from algorithms.trade.weights import squared_rate
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Real,
    between,
    claim,
    exact,
    exp,
    ln,
    sqrt,
    theorem,
)


@claim("trade.thm2.rate", source="Proof of Theorem 2")
def rate(rounds: Real) -> ForAll:
    r"""From T = 9 the learner's rate is the paper's.

    For $T \ge 9$, $\eta^2 = \ln T/T \le 1/4$, and $0 < \ln T \le \ln(T + 1) \le 2 \ln T$.
    """
    log = ln(rounds)
    uncapped = squared_rate(log, rounds) * rounds == log
    return ForAll(
        given=[rounds >= 9],
        then=(4 * log <= rounds) & uncapped & (log > 0) & between(log, ln(rounds + 1), 2 * log),
        but_not=ForAll(given=[rounds >= 8], then=uncapped, counterexample={"rounds": 8}),
    )


@claim(
    "trade.thm2.cited",
    source="Proof of Theorem 2",
    expected="refuted",
    repair="trade.thm2.grid-regret",
    printed=r"With $\eta = \sqrt{\log T/T}$, “by Theorem 2.5 of Arora et al.”, the regret against "
    r"the grid is at most $2\sqrt{T \log(T + 1)}$.",
    sides=("the cited bound", "the printed one"),
    effect="None: the update loses only half of the cited ηT.",
)
def cited(T: Real) -> ForAll:
    r"""The usual bound for multiplicative weights gives the printed one.

    For $T \ge 9$ and that $\eta$, $\eta T + \ln(T + 1)/\eta \le 2\sqrt{T \ln(T + 1)}$.

    That needs the rate $\sqrt{\ln(T + 1)/T}$. The printed rate misses it by a hair.
    """
    eta = sqrt(ln(T) / T)
    return ForAll(
        given=[T >= 9],
        then=eta * T + ln(T + 1) / eta <= 2 * sqrt(T * ln(T + 1)),
        counterexample={"T": 9},
    )


@claim("trade.thm2.grid-regret", source="Proof of Theorem 2")
def grid_regret(eta: Real, rounds: Real, log: Real, next_log: Real) -> ForAll:
    r"""The regret against the grid is at most 2√(T ln(T + 1)).

    If $\eta^2 T = L > 0$ and $L \le M \le 2L$, then $\eta T/2 + M/\eta \le 2\sqrt{TM}$. Here
    $L = \ln T$ and $M = \ln(T + 1)$.
    """
    bound = 2 * sqrt(rounds * next_log)
    return ForAll(
        given=[eta > 0, rounds > 0, eta**2 * rounds == log, between(log, next_log, 2 * log)],
        then=eta * rounds / 2 + next_log / eta <= bound,
        but_not=eta * rounds + next_log / eta <= bound,
        counterexample={"eta": 1, "rounds": 16, "log": 16, "next_log": 25},
    )


@claim("trade.thm2.last-step", source="Proof of Theorem 2")
def last_step(rounds: Real) -> list[ForAll]:
    r"""The closing inequality holds from T = 4.

    For $T \ge 4$, $4\sqrt{T \ln(T + 1)} + 1 \le 5\sqrt{T \ln T}$. It fails at $T = 3$.
    """

    def closes(horizon: Real) -> Formula:
        return 4 * sqrt(horizon * ln(horizon + 1)) + 1 <= 5 * sqrt(horizon * ln(horizon))

    sooner = ForAll(given=[rounds >= 3], then=closes(rounds), counterexample={"rounds": 3})
    return [
        ForAll(given=[rounds >= 4], then=closes(rounds), but_not=sooner),
        ForAll(then=~closes(exact(3))),
    ]


@theorem(
    "trade.thm2",
    source="Theorem 2",
    steps=[
        "trade.claim1",
        "trade.grid",
        "trade.experts",
        "trade.thm2.rate",
        "trade.thm2.grid-regret",
        "trade.thm2.last-step",
    ],
    assumes=[Assumption.INSTANTIATION],
)
def upper_bound() -> None:
    r"""Full feedback allows 2-regret of order √(T ln T).

    For $T \ge 9$, multiplicative weights on the prices $i/T$ has $R_T^2 \le 5\sqrt{T \ln T}$.

    Its regret against the $T + 1$ prices is at most $2\sqrt{T \ln(T + 1)}$. Claim 1 doubles that
    and adds $\delta T = 1$.
    """


@claim(
    "trade.table1",
    source="Table 1",
    misprint=r"$O(\sqrt{T})$ for Theorem 2, and $O(T^{3/4})$ for Theorem 5.",
    effect="None: the theorems have the factor.",
)
def logarithm(constant: Real) -> ForAll:
    r"""The upper bounds have a factor √(log T), which no constant absorbs.

    They are $O(\sqrt{T \log T})$ and $O(T^{3/4}\sqrt{\log T})$. For every $C \ge 0$, some $T$ has
    $\sqrt{\ln T} > C$.
    """
    factor = sqrt(ln(exp(constant**2 + 1)))
    return ForAll(
        given=[constant >= 0],
        then=factor > constant,
        but_not=factor > constant + 2,
        counterexample={"constant": 0},
    )
