"""A short run of the two learners against the adversary of Theorem 3."""

from collections.abc import Iterator

from algorithms.trade.regret import run_trade
from gamecert.paper import Exhibit
from instances.trade.adversaries import adversary
from verify.trade.plots.regret import plot_regret

ROUNDS, RUNS = 400, 12


def exhibits(seed: int) -> Iterator[Exhibit]:
    rival = adversary("twin", ROUNDS)
    experiment = run_trade(rival, ["mw", "blocks"], curve=True, runs=RUNS, seed=seed, workers=1)
    yield Exhibit(
        title="Regret against the adversary of Theorem 3",
        caption=(
            f"Simulated: the mean 2-regret over {RUNS} sequences of {ROUNDS} rounds, of "
            "multiplicative weights (mw, full feedback) and Block-Decomposition (blocks, one bit). "
            "Each is tuned to the last round, so the paper's bounds apply there. "
            "`gamecert all --full` adds long horizons."
        ),
        figure=plot_regret(experiment),
        claims=["trade.thm2", "trade.thm3", "trade.thm5"],
    )
