"""The regret of multiplicative weights, proved for the update that the learners use."""

from collections.abc import Callable
from fractions import Fraction as F
from math import isclose, log, prod, sqrt
from typing import Any

from algorithms.trade.protocol import gft
from algorithms.trade.valuations import from_pairs
from algorithms.trade.weights import choose, new_tree, play_weights, reward, update_factor
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Instances,
    Real,
    Simulation,
    claim,
    ln,
    theorem,
    unit,
)
from gamecert.core.formula import Scalar
from verify.trade.samples import Pairs, sequences


@claim("trade.experts.round", source="Theorems 2 and 5")
def one_round(rate: Real, gain: Real) -> ForAll:
    r"""One update, in logarithms.

    For $\eta \ge 0$ and a gain $g \in [0, 1]$, the factor is $1 + \eta g$, and its logarithm lies
    between $\eta g - \eta^2/2$ and $\eta g$.
    """
    factor = update_factor(rate, gain)
    growth, linear = ln(factor), rate * gain
    return ForAll(
        given=[rate >= 0, unit(gain)],
        then=(factor == 1 + linear) & (growth <= linear) & (growth >= linear - rate**2 / 2),
        but_not=growth >= linear - rate**2 / 4,
        counterexample={"rate": "1/2", "gain": 1},
    )


@claim("trade.experts.total", source="Theorems 2 and 5")
def all_rounds(
    rate: Real, rounds: Real, experts: Real, best: Real, earned: Real, weight: Real, total: Real
) -> ForAll:
    r"""The best weight is at most the total weight.

    If $\ln w \ge \eta G - \eta^2 T/2$, $\ln W \le \ln K + \eta E$ and $0 < w \le W$, then
    $G - E \le \eta T/2 + \ln K/\eta$.
    """
    return ForAll(
        given=[
            *(rate > 0, experts >= 1, weight > 0, weight <= total),
            ln(weight) >= rate * best - rate**2 * rounds / 2,
            ln(total) <= ln(experts) + rate * earned,
        ],
        then=best - earned <= rate * rounds / 2 + ln(experts) / rate,
        but_not=best - earned < rate * rounds / 2 + ln(experts) / rate,
        counterexample={"rate": 1, "rounds": 2, "experts": 1, "best": 1, "weight": 1, "total": 1},
    )


@theorem(
    "trade.experts",
    source="Theorems 2 and 5",
    steps=["trade.experts.round", "trade.experts.total"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def regret() -> None:
    r"""The regret of multiplicative weights.

    With $K$ experts, gains in $[0, 1]$ and a rate $\eta > 0$, the regret over $T$ rounds is at most
    $\eta T/2 + \ln K/\eta$.

    The factor is linear in the gain, so the total weight grows by the factor of the learner's
    expected gain. Sum the upper bound on its logarithm, and the lower bound for the best expert.

    The paper cites $\eta T + \ln K/\eta$. With its $\eta$, that is just above the
    $2\sqrt{T \ln(T + 1)}$ that it uses; the $1/2$ here leaves room.
    """


def _chances(pairs: Pairs, steps: int, rate: Scalar) -> list[Scalar]:
    """The distribution over the grid after these rounds, from the definition."""
    prices = [F(i, steps) for i in range(steps + 1)]
    weights = [prod(1 + rate * gft(p, p, s, b) for s, b in pairs) for p in prices]
    return [weight * F(1) / sum(weights) for weight in weights]


@claim("trade.experts.runs", source="Theorem 2")
def exact_runs() -> Instances:
    """The segment tree is multiplicative weights.

    Each round's expected gain is that of the definition: exactly at a rational rate, and to nine
    digits at Theorem 2's own.
    """

    def expected(pairs: Pairs, rate: Scalar) -> list[Scalar]:
        steps = len(pairs)
        return [
            sum(
                chance * gft(F(i, steps), F(i, steps), *pairs[t])
                for i, chance in enumerate(_chances(pairs[:t], steps, rate))
            )
            for t in range(steps)
        ]

    def agrees(pairs: Pairs, rate: F) -> bool:
        valuations, rounds = from_pairs(pairs), len(pairs)
        default = expected(pairs, min(0.5, sqrt(log(rounds) / rounds)))
        exactly = list(play_weights(valuations, rate=F(1, 3))) == expected(pairs, rate)
        return exactly and all(map(isclose, play_weights(valuations), default))

    return Instances(
        label="expected gains against the definition",
        cases=sequences(count=3, rounds=6) + sequences(count=2, rounds=10),
        holds=lambda pairs: agrees(pairs, F(1, 3)),
        but_not=lambda pairs: agrees(pairs, F(1, 3) + F(1, 10**6)),
    )


@claim("trade.experts.simulation", source="Theorem 2")
def sampled() -> Simulation:
    """Prices are posted in proportion to their weights.

    After four rounds on a grid of seven prices, the mean posted price is the exact one.
    """
    import numpy as np

    ranges = [(0, 2), (1, 5), (0, 3), (2, 6)]
    pairs = [(F(low, 6), F(high, 6)) for low, high in ranges]
    tree = new_tree(np.ones(7))
    for low, high in ranges:
        reward(tree, low, high + 1, update_factor(0.5, (high - low) / 6))

    def sampler(power: float) -> Callable[[Any, int], list[float]]:
        return lambda generator, runs: [
            choose(tree, draw) / 6 for draw in (generator.random(runs) ** power).tolist()
        ]

    mean = F(sum(chance * i for i, chance in enumerate(_chances(pairs, 6, F(1, 2)))), 6)
    return Simulation(
        label="posted price", sample=sampler(1), mean=mean, biased=sampler(1.15), runs=30_000
    )
