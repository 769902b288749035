"""Zooming on generated markets, through the API and the command, at T and 10·T."""

import math
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Row, check_close, measured, timed

ROUNDS = 10**6
SHAPES = ((2, 10), (2, 16), (8, 13))
"""Buyers and sellers. NumPy moves all buyers in one step, so more of them favour it."""

_SCRIPT = """
import sys
from gamecert.learning import contested_market, learn
buyers, sellers, rounds, seed = map(int, sys.argv[1:])
print(learn(contested_market(buyers, sellers, "1/2", seed), rounds, seed=seed).welfare_regret.mean)
"""


def rows(seed: int) -> Iterator[Row]:
    for buyers, sellers in SHAPES:
        for rounds in (ROUNDS, 10 * ROUNDS):
            yield from _rows(buyers, sellers, rounds, seed)


def _rows(buyers: int, sellers: int, rounds: int, seed: int) -> Iterator[Row]:
    from benchmarks.zooming_baseline import numpy_learners
    from gamecert.core.replicates import stream
    from gamecert.learning import contested_market, learn, means_of

    job = f"Zooming, {buyers} buyers, k = {sellers}, T = 10^{math.log10(rounds):.0f}"
    means = means_of(contested_market(buyers, sellers, "1/2", seed))
    result, seconds = timed(partial(learn, means, rounds, seed=seed))
    regrets = [buyer.mean for buyer in result.effective_regret]

    options = {"buyers": buyers, "sellers": sellers, "rounds": rounds, "seed": seed}
    _, _, api_peak = measured(sys.executable, "-c", _SCRIPT, *map(str, options.values()))
    answer, whole, peak = measured(
        *(sys.executable, "-m", "verify", "learn", "--json", "--generate=contested", "--alpha=1/2"),
        *(f"--{name}={value}" for name, value in options.items()),
        repeats=2,
    )
    check_close(answer["effective_regret"], regrets)
    if rounds > ROUNDS:
        yield Row(f"{job}, API", seconds, note=api_peak)
        yield Row(f"{job}, command", whole, note=peak)
        return
    pulls, peer = timed(
        partial(numpy_learners, means.gains, means.created, 0.5, rounds, stream(seed)), 1
    )
    check_close((pulls * means.gaps(means.alpha)).sum(axis=1).tolist(), regrets)
    yield Row(f"{job}, API", seconds, "NumPy", peer, 100, note=api_peak)
    yield Row(f"{job}, command", whole, "NumPy, without start-up", peer, note=peak)
