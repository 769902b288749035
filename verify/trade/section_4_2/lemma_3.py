from collections.abc import Callable
from fractions import Fraction as F
from itertools import permutations, product
from typing import Any

from algorithms.trade.blocks import plan_probes
from algorithms.trade.draws import injection
from algorithms.trade.protocol import one_bit
from gamecert.audit.api import Assumption, Instances, Simulation, claim, theorem
from verify.trade.samples import total_gain


@theorem(
    "trade.lemma3",
    source="Lemma 3",
    steps=["trade.lemma2"],
    assumes=[Assumption.EXPECTATION],
    misprint=r"The proof's last two sums are $\sum_{t=1}^{T}$.",
    effect="None. They are meant over the rounds of the block.",
)
def unbiased() -> None:
    r"""A block's estimate is unbiased.

    For any valuations, any block $\tau$ at least as long as the grid, and any grid price $p$, the
    expected estimate is the mean of $GFT_t(p)$ over the block.

    A uniform injection probes $p$ in each round of the block with the same probability. Given the
    round, Lemma 2 applies.
    """


@claim("trade.lemma3.injection", source="Block-Decomposition, line 7")
def uniform() -> Instances:
    """Every injection is equally likely.

    For blocks of up to five rounds, the equally likely outcomes of the draws give each injection
    exactly once.
    """
    import numpy as np

    def each_once(shape: tuple[int, int], inject: Callable[[int, Any], Any]) -> bool:
        size, prices = shape
        cells = [[(k + 0.5) / left for k in range(left)] for left in range(size, size - prices, -1)]
        found = sorted(tuple(inject(size, np.array(draws))) for draws in product(*cells))
        return found == list(permutations(range(size), prices))

    return Instances(
        label="all outcomes of the draws",
        cases=[(size, prices) for size in range(1, 6) for prices in range(1, size + 1)],
        holds=lambda shape: each_once(shape, injection),
        but_not=lambda shape: each_once(shape, lambda size, draws: (draws * size).astype(int)),
    )


@claim("trade.lemma3.simulation", source="Lemma 3")
def sampled() -> Simulation:
    """The probes of many blocks average to the block's gain.

    The price $3/4$ is probed second, in blocks of four different rounds.
    """
    import numpy as np

    block = [(F(0), F(1)), (F(1, 8), F(3, 4)), (F(1, 2), F(7, 8)), (F(4, 5), F(1))]
    floats = np.array(block, float).tolist()

    def sampler(scale: float) -> Callable[[Any, int], list[bool]]:
        def sample(generator: Any, runs: int) -> list[bool]:
            plan = plan_probes(
                4 * runs, np.array([0.0, 0.75]), scale * generator.random((runs, 3, 2))
            )
            probes = zip(*(part[:, 1].tolist() for part in plan), strict=True)
            return [one_bit(p, q, *floats[t % 4]) for t, p, q in probes]

        return sample

    mean = total_gain(block, F(3, 4)) / 4
    return Simulation(
        label="block estimate", sample=sampler(1), mean=mean, biased=sampler(0.75), runs=20_000
    )
