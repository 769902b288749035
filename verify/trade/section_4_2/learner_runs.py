"""Block-Decomposition as it runs, against its pseudocode and a closed form."""

from collections.abc import Callable
from fractions import Fraction as F
from functools import partial
from itertools import accumulate
from typing import Any

from algorithms.trade.blocks import Draws, MultiplicativeWeights, block_parameters, play_blocks
from algorithms.trade.draws import injection
from algorithms.trade.estimator import probe_prices
from algorithms.trade.protocol import gft, one_bit
from algorithms.trade.valuations import from_pairs
from gamecert.audit.api import Instances, Simulation, claim
from verify.trade.samples import Pairs, draws, sequences, total_gain


def pseudocode(pairs: Pairs, randomness: Draws, rate: F) -> F:
    """The gain of the paper's pseudocode, followed round by round."""
    blocks, _, prices = randomness.probes.shape
    grid, weights, earned = [F(k, prices - 1) for k in range(prices)], [F(1)] * prices, F(0)
    for block, (slots, coins, offsets) in enumerate(randomness.probes):
        target = randomness.choices[block] * sum(weights)
        price = next(p for p, end in zip(grid, accumulate(weights), strict=True) if target < end)
        rounds = pairs[block * len(pairs) // blocks : (block + 1) * len(pairs) // blocks]
        probed = {int(t): k for k, t in enumerate(injection(len(rounds), slots))}
        for t, (s, b) in enumerate(rounds):
            p = q = price
            if (k := probed.get(t)) is not None:
                p, q = probe_prices(grid[k], coins[k], offsets[k])
                weights[k] *= 1 + rate * one_bit(p, q, s, b)
            earned += gft(p, q, s, b)
    return earned


@claim("trade.thm5.runs", source="Block-Decomposition")
def exact_runs() -> list[Instances]:
    """The fast learner is the pseudocode.

    On exact draws it gains exactly what the pseudocode does, with uneven blocks too. Its parameters
    are those of the theorem.
    """
    import numpy as np

    def agrees(case: tuple[int, Pairs], rate: F) -> bool:
        seed, pairs = case
        prices, blocks = block_parameters(len(pairs))
        values = np.array(draws(blocks * (1 + 3 * prices), seed), object)
        randomness = Draws(values[:blocks], values[blocks:].reshape(blocks, 3, prices))
        run = play_blocks(
            from_pairs(pairs), randomness, partial(MultiplicativeWeights, rate=F(1, 2))
        )
        return bool(run.earned[-1] == pseudocode(pairs, randomness, rate))

    def as_stated(rounds: int, extra: int) -> bool:
        prices, blocks = block_parameters(rounds + extra)
        return (prices - 2) ** 4 < rounds <= (
            prices - 1
        ) ** 4 and 0 <= rounds - blocks**2 <= 2 * blocks

    return [
        Instances(
            label="runs against the pseudocode",
            cases=list(enumerate(sequences(count=12, rounds=38))),
            holds=lambda case: agrees(case, F(1, 2)),
            but_not=lambda case: agrees(case, F(1, 4)),
        ),
        Instances(
            label="K and S",
            cases=[*range(1, 700), *(10**20 + step for step in (-1, 0, 1))],
            holds=lambda rounds: as_stated(rounds, 0),
            but_not=lambda rounds: as_stated(rounds, 1),
        ),
    ]


@claim("trade.thm5.simulation", source="Block-Decomposition")
def sampled() -> Simulation:
    """A block earns its closed form.

    With the rate 0 the blocks are independent. A round probes each price with probability $1/4$,
    and then gains $(b - s) GFT$ by Lemma 2. Otherwise it posts a uniformly random grid price.
    """
    import numpy as np

    block = [(F(0), F(3, 4)), (F(0), F(1, 2)), (F(0), F(2, 3)), (F(1, 8), F(7, 8))]
    grid = [F(0), F(1)]
    probing = sum((b - s) * gft(p, p, s, b) for p in grid for s, b in block) / 4
    mean = F(probing + sum(total_gain(block, p) for p in grid) / 4)

    def sampler(power: float) -> Callable[[Any, int], Any]:
        def sample(generator: Any, runs: int) -> Any:
            valuations = from_pairs(block).take(np.arange(4 * runs) % 4)
            randomness = Draws(generator.random(runs) ** power, generator.random((runs, 3, 2)))
            expert, marks = partial(MultiplicativeWeights, rate=0.0), 4 * np.arange(1, runs + 1)
            return np.diff(play_blocks(valuations, randomness, expert, marks).earned, prepend=0)

        return sample

    return Simulation(
        label="gain of a block",
        sample=sampler(1),
        mean=mean,
        biased=sampler(1.5),
        bounds=(0, total_gain(block, 0)),
        runs=5_500,
    )
