"""The nested adversaries as they run, against closed forms."""

from collections.abc import Callable
from fractions import Fraction as F
from typing import Any

from algorithms.trade.hindsight import best_price
from gamecert.audit.api import Instances, Simulation, claim
from instances.trade.long_nested import nested_valuations, twin_valuations
from instances.trade.nested import nested_pairs, twin_pairs
from verify.trade.samples import Pairs, draws, total_gain

_ROUNDS = 2


def _at_zero(label: str, pairs: Callable[[list[float]], Pairs], mean: F, most: F) -> Simulation:
    def sampler(scale: float) -> Callable[[Any, int], list[float]]:
        return lambda generator, runs: [
            total_gain(pairs(row), 0.0)
            for row in (scale * generator.random((runs, 3 * _ROUNDS))).tolist()
        ]

    return Simulation(
        label=label,
        sample=sampler(1),
        mean=mean,
        biased=sampler(1.2),
        bounds=(0, most),
        runs=12_000,
    )


@claim("trade.thm1.simulation", source="Theorem 1")
def single() -> Simulation:
    r"""The price 0 earns its closed form against the nested intervals.

    It trades on left turns, and gains $T/4 - \delta(1 - 3^{-T})/8$ in expectation.
    """
    mean = F(_ROUNDS, 4) - F(1, 2) * (1 - F(1, 3**_ROUNDS)) / 8
    return _at_zero("nested intervals", lambda u: nested_pairs(0.5, u[:_ROUNDS]), mean, F(5, 4))


@claim("trade.thm3.simulation", source="Theorem 3")
def twin() -> Simulation:
    r"""The price 0 earns its closed form against the two copies.

    It gains $T(1 - 2\delta)/16 - \delta(1 - 3^{-T})/16$ in expectation.
    """
    mean = (_ROUNDS * (1 - F(2, 8)) - F(1, 8) * (1 - F(1, 3**_ROUNDS))) / 16
    return _at_zero(
        "two copies", lambda u: twin_pairs(1 / 8, u[::3], u[1::3], u[2::3]), mean, F(1, 2)
    )


@claim("trade.thm1.runs", source="Theorems 1 and 3")
def long_runs() -> Instances:
    """The adversaries stay exact beyond the resolution of floats.

    Over 80 rounds, the sequences that store only their turns equal the recursion written out, and
    the best price for Theorem 1's trades in every round.
    """
    import numpy as np

    def exact(seed: int, written: Callable[[Any], Any]) -> bool:
        delta, rows = F(1, 20), np.array(draws(240, seed), float).reshape(3, 80)
        single, twin = nested_valuations(delta, rows[0]), twin_valuations(delta, *rows)
        pairs = nested_pairs(written(delta), rows[0])
        return (
            single.pairs() == pairs
            and best_price(single).gft == sum(b - s for s, b in pairs)
            and twin.pairs() == twin_pairs(delta, *rows.tolist())
        )

    return Instances(
        label="stored turns against the recursion",
        cases=range(3),
        holds=lambda seed: exact(seed, F),
        but_not=lambda seed: exact(seed, float),
    )
