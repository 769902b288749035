from collections.abc import Callable
from fractions import Fraction as F
from typing import Any

from algorithms.trade.baselines import play_fixed
from algorithms.trade.hindsight import alpha_regret
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Real,
    Simulation,
    between,
    claim,
    integer,
    theorem,
)
from gamecert.core.formula import Scalar
from instances.trade.hidden_block import (
    block_count,
    hidden_valuations,
    printed_widths,
    repaired_widths,
)


def tiles(wide: Real, narrow: Real) -> Formula:
    return integer(1 / wide, 1 / narrow, wide / narrow) & (narrow < wide)


@claim(
    "trade.thm4.parameters",
    source="Proof of Theorem 4",
    expected="refuted",
    repair="trade.thm4.parameters.repaired",
    effect="None: rounding 2α to an integer keeps the constant.",
    printed=r"$\Delta = 1/(2\alpha)$ and $\delta = 1/(8\alpha^2)$, where $1/\Delta$, $1/\delta$ "
    r"and $\Delta/\delta$ are to be integers.",
    sides=(r"$\lfloor 1/\Delta \rfloor$", r"$1/\Delta$"),
)
def printed(alpha: Real) -> ForAll:
    r"""Δ = 1/(2α) and δ = 1/(8α²) meet the conditions of the construction.

    For every $\alpha > 1$, the numbers $1/\Delta$, $1/\delta$ and $\Delta/\delta$ are integers.
    """
    return ForAll(
        given=[alpha > 1], then=tiles(*printed_widths(alpha)), counterexample={"alpha": "5/4"}
    )


@claim("trade.thm4.rounding", source="Proof of Theorem 4")
def rounding(alpha: Scalar) -> ForAll:
    r"""The number of blocks is within 1/2 of 2α.

    For $\alpha > 1$ it is an integer $n \ge 2$ with $|n - 2\alpha| \le 1/2$.
    """
    n: Scalar = block_count(alpha)
    return ForAll(
        given=[alpha > 1],
        then=integer(n) & (n >= 2) & between(2 * alpha - F(1, 2), n, 2 * alpha + F(1, 2)),
        but_not=n <= 2 * alpha,
    )


@claim(
    "trade.thm4.parameters.repaired",
    source="Proof of Theorem 4",
    depends_on=["trade.thm4.rounding"],
)
def repaired(alpha: Real, n: Real) -> ForAll:
    r"""Δ = 1/n and δ = 1/(2n²) tile [0, 1] and keep the constant.

    Let $\alpha > 1$, and let $n \ge 2$ be an integer with $|n - 2\alpha| \le 1/2$. Then $1/\Delta =
    n$, $\Delta/\delta = 2n$, and a round's regret $\delta\Delta - \alpha\delta(\Delta^2 + (1 -
    \Delta)\delta)$ is at least $1/(64\alpha^3)$.

    The term $-\Delta\delta$, which the paper drops, is needed.
    """
    wide, narrow = repaired_widths(n)

    def enough(gain: Real) -> Formula:
        regret: Real = alpha_regret(narrow * wide, narrow * gain, alpha)
        return regret >= 1 / (64 * alpha**3)

    return ForAll(
        given=[
            alpha > 1,
            (n == 2) | (n >= 3),
            between(2 * alpha - F(1, 2), n, 2 * alpha + F(1, 2)),
        ],
        then=(1 / wide == n) & (wide / narrow == 2 * n) & enough(wide**2 + (1 - wide) * narrow),
        but_not=enough(wide**2 + narrow),
        counterexample={"alpha": "5/4", "n": 3},
    )


@theorem(
    "trade.thm4",
    source="Theorem 4",
    steps=["trade.eq7", "trade.eq8.repaired", "trade.thm4.parameters.repaired", "trade.shift"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION, Assumption.NULL_SET, Assumption.YAO],
)
def lower_bound() -> None:
    r"""One price and two bits allow no sublinear α-regret.

    For all $T$ and all $\alpha > 1$, $R_T^{\alpha,\star} \ge T/(128\alpha^3)$.

    Shift the repaired sets. A deterministic learner has finitely many possible prices, so almost
    surely none of them lands on the grid. Equations 7 and 8 then give $T/(64\alpha^3)$, which the
    shift halves.
    """


@claim("trade.thm4.simulation", source="Theorem 4")
def sampled() -> list[Simulation]:
    r"""The shifted sets pay their closed form.

    With three blocks, a price gains $\delta\Delta/2$ a round in the hidden block and $\delta^2/2$
    outside it.
    """
    wide, narrow, shift = F(1, 3), F(1, 18), F(2, 7)

    def simulation(price: F, gain: F) -> Simulation:
        def sampler(power: float) -> Callable[[Any, int], Any]:
            return lambda generator, runs: play_fixed(
                hidden_valuations(F(3, 2), 0.9, shift, generator.random(runs) ** power),
                (price + shift) / 2,
            )

        return Simulation(
            label=f"hidden block, price {price}",
            sample=sampler(1),
            mean=narrow * gain / 2,
            biased=sampler(1.25),
            bounds=(0, gain / 2),
            runs=400_000,
        )

    return [simulation(F(9, 10), wide), simulation(F(1, 100), narrow)]
