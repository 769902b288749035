"""Block-Decomposition's regret, before its parameters are set."""

from algorithms.trade.blocks import block_bounds
from algorithms.trade.hindsight import alpha_regret
from algorithms.trade.weights import squared_rate, update_factor
from gamecert.audit.api import (
    Assumption,
    Exists,
    ForAll,
    Formula,
    Real,
    all_of,
    between,
    claim,
    integer,
    ln,
    real,
    sqrt,
    theorem,
)


@claim("trade.eq9.rate", source="Equation 9")
def experts(eta: Real, blocks: Real, log: Real, regret: Real) -> ForAll:
    r"""The experts' bound at the learner's rate is 2√(S ln K).

    With $\eta^2 = \min(1/4, L/S)$ and $L = \ln K > 0$, a regret that is at most $S$ and at most
    $\eta S/2 + L/\eta$ is at most $2\sqrt{SL}$.
    """
    return ForAll(
        given=[
            *(eta > 0, blocks > 0, log > 0, eta**2 == squared_rate(log, blocks)),
            *(regret <= blocks, regret <= eta * blocks / 2 + log / eta),
        ],
        then=regret <= 2 * sqrt(blocks * log),
        but_not=regret <= 7 * sqrt(blocks * log) / 5,
        counterexample={"eta": "1/2", "blocks": 4, "log": 1, "regret": 3},
    )


@theorem(
    "trade.eq9",
    source="Equation 9",
    steps=["trade.experts", "trade.eq9.rate"],
    assumes=[Assumption.INSTANTIATION],
)
def estimated_regret() -> None:
    r"""The regret over the estimates is at most 2√(S ln K).

    For any estimates in $[0, 1]$, multiplicative weights on $K \ge 2$ prices has regret at most
    $2\sqrt{S \ln K}$ over the $S$ blocks.
    """


@theorem(
    "trade.eq10",
    source="Equation 10",
    steps=["trade.eq9", "trade.lemma2.legal", "trade.lemma3"],
    assumes=[Assumption.EXPECTATION],
)
def block_regret() -> None:
    r"""The regret over the blocks' mean gains is at most 2√(S ln K).

    If each block is at least as long as the grid, then for every grid price $p$,
    $\sum_\tau GFT_\tau(p) - E \sum_\tau GFT_\tau(p_\tau) \le 2\sqrt{S \ln K}$.

    Equation 9 holds for every outcome of the estimates, which are 0 or 1. The price $p_\tau$ is
    chosen before its block's estimates are drawn, so Lemma 3 gives both expectations.
    """


@claim("trade.thm5.blocks", source="Block-Decomposition, line 3")
def uneven(block: Real, blocks: Real, rounds: Real, lead: Real) -> ForAll:
    r"""For any T, the blocks tile the rounds and are nearly equal.

    They run from 0 to $T$ without a gap. If a block has length $n$, then $|n - T/S| < 1$, so a mean
    regret $r \in [-1, 1]$ in it costs at most $rT/S + 1$.
    """

    def bounds(index: Real | int) -> tuple[Real, Real]:
        return block_bounds(index, blocks, rounds)  # type: ignore[arg-type]

    (start, stop), mean = bounds(block), rounds / blocks
    tiled = [bounds(0)[0] == 0, bounds(blocks - 1)[1] == rounds, stop == bounds(block + 1)[0]]
    return ForAll(
        given=[integer(rounds), blocks >= 1, between(-1, lead, 1)],
        then=all_of(
            [*tiled, abs(stop - start - mean) < 1, lead * (stop - start) <= lead * mean + 1]
        ),
        but_not=stop - start == mean,
        counterexample={"block": 0, "blocks": 2, "rounds": 5, "lead": 0},
    )


def premises() -> tuple[list[Formula], Real, Real, Real, Real]:
    """What Claim 1 and Equation 10 say. Also the 2-regret, and the three terms of its bound."""
    best, on_grid, planned, earned = map(real, ("best", "on_grid", "planned", "earned"))
    learning, probing, mesh = map(real, ("learning", "probing", "mesh"))
    given = [
        all_of(x >= 0 for x in (earned, learning, probing, mesh)),
        best <= 2 * on_grid + mesh,
        on_grid - planned <= 2 * learning,
        planned - earned <= probing,
    ]
    return given, alpha_regret(best, earned, 2), learning, probing, mesh


@claim("trade.thm5.combination.factor", source="Proof of Theorem 5")
def does_not_follow() -> Exists:
    r"""The printed bound does not follow from Claim 1 and Equation 10.

    Some totals meet both, and still have 2-regret above $2\Delta\sqrt{S \ln K} + KS + \delta T$.
    """
    given, regret, learning, probing, mesh = premises()
    return Exists(such_that=[*given, regret > 2 * learning + probing + mesh])


@claim("trade.thm5.combination.slack", source="Proof of Theorem 5")
def slack(eta: Real, blocks: Real, log: Real, half: Real, probed: Real, planned: Real) -> ForAll:
    r"""A grid price that gains at most half of the time leaves room for the factor 2.

    Let $\eta^2 S = 4L$, $0 \le H \le S/2$, $0 \le f \le 1$ and $P \ge (1 - \eta/2)H - L/\eta$, with
    $\eta, S > 0$. Then $2H - 2(1 - f)P \le \eta S + fS$, and $\eta S = 2\sqrt{SL}$.
    """
    regret, learning = 2 * half - 2 * (1 - probed) * planned, eta * blocks
    return ForAll(
        given=[
            *(eta > 0, blocks > 0, eta**2 * blocks == 4 * log),
            *(between(0, half, blocks / 2), between(0, probed, 1)),
            planned >= (1 - eta / 2) * half - log / eta,
        ],
        then=(regret <= learning + probed * blocks) & (learning**2 == 4 * blocks * log),
        but_not=regret < learning + probed * blocks,
        counterexample={"eta": 1, "blocks": 4, "log": 1, "half": 2, "probed": 0, "planned": 0},
    )


@claim("trade.thm5.combination.update", source="Proof of Theorem 5")
def update(eta: Real, estimate: Real) -> ForAll:
    r"""An update loses only in proportion to its gain.

    For $\eta \ge 0$ and an estimate $g \in [0, 1]$, the logarithm of the weight's factor is at
    least $(\eta - \eta^2/2)g$.
    """
    factor = update_factor(eta, estimate)
    return ForAll(
        given=[eta >= 0, between(0, estimate, 1)],
        then=ln(factor) >= (eta - eta**2 / 2) * estimate,
        but_not=ln(factor) >= (eta - eta**2 / 4) * estimate,
        counterexample={"eta": "1/2", "estimate": 1},
    )


@theorem(
    "trade.thm5.combination",
    source="Proof of Theorem 5",
    steps=[
        "trade.claim1",
        "trade.lemma3",
        "trade.experts.round",
        "trade.thm5.combination.update",
        "trade.thm5.combination.slack",
    ],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
    repair="trade.thm5.combination.repaired",
    printed=r"“Plugging Inequality 10 … into the discretization inequality (1) we get” "
    r"$R_T^2(BD) \le 2\Delta\sqrt{S \log |Q|} + |Q|S + \delta(Q)T$.",
    effect="None: the constant 5 has room for the factor.",
)
def printed() -> None:
    r"""The bound before the parameters are set holds, at a higher learning rate.

    With blocks of equal length $\Delta \ge K$, and multiplicative weights at the rate
    $\eta = 2\sqrt{(\ln K)/S}$, $R_T^2 \le 2\Delta\sqrt{S \ln K} + KS + \delta T$.

    Claim 1 doubles the regret against the grid, and the printed derivation drops that factor. The
    line is true all the same.

    Count gains in units of $\Delta$. Let $H$ be the best grid price's gain, or $S/2$ if that is
    less. No price gains over $S$, so by Claim 1 none gains over $2H + \delta S$. If $\eta > 2$ the
    bound exceeds $T$. Otherwise the updates and Lemma 3 give the chosen prices an expected gain
    $P \ge (1 - \eta/2)H - \ln K/\eta$. A round is a probe with probability $f = K/\Delta$, so the
    learner gains at least $(1 - f)P$, and the last step applies.
    """


@claim("trade.thm5.combination.repaired", source="Proof of Theorem 5")
def repaired() -> ForAll:
    r"""With Claim 1's factor 2.

    If the chosen prices lose at most $2\Delta\sqrt{S \ln K}$ against the grid, and the probes at
    most $KS$, then $R_T^2 \le 4\Delta\sqrt{S \ln K} + 2KS + \delta T$.
    """
    given, regret, learning, probing, mesh = premises()
    return ForAll(
        given=given,
        then=regret <= 4 * learning + 2 * probing + mesh,
        but_not=regret <= 4 * learning + probing + mesh,
    )
