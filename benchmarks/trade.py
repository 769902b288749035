"""Multiplicative weights, Block-Decomposition and the CSV reader, at T and 10·T.

Valuations are independent and uniform. `python -m benchmarks.trade JOB ARGUMENT` is the process
whose peak memory a row reports.
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmarks.harness import Row, check_close, measured, timed

if TYPE_CHECKING:
    from algorithms.trade.levels import Array
    from algorithms.trade.valuations import Valuations

COMMAND = (sys.executable, "-m", "verify", "trade", "--json", "--runs", "1")


def rows(seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        files = {power: Path(folder, f"{power}.csv") for power in (5, 6, 7)}
        for power, path in files.items():
            _write(path, 10**power, seed)
        yield from _weights(files)
        yield from _blocks(files, seed)
        yield from _reading(files)


def _weights(files: dict[int, Path]) -> Iterator[Row]:
    from benchmarks.trade_baselines import numpy_weights
    from gamecert.trade import play_weights, read_valuations, run_trade

    for power, path in files.items():
        job, repeats = f"Multiplicative weights, T = 10^{power}", 30 if power == 5 else 1
        valuations = read_valuations(path)
        experiment, seconds = timed(partial(run_trade, valuations, "mw"), repeats)
        gain = experiment["mw"].expected_gft
        answer, whole, peak = measured(*COMMAND, str(path), repeats=3 if power < 7 else 1)
        check_close(answer["expected_gft"], gain)
        if power > 5:
            yield Row(f"{job}, API, with the best price", seconds, note=_api_peak("mw", path))
            yield Row(f"{job}, command on a CSV", whole, note=peak)
            continue
        expected, peer = timed(partial(numpy_weights, *_floats(valuations)))
        check_close(gain, expected)
        _, alone = timed(partial(play_weights, valuations), repeats)
        _, script, _ = measured(sys.executable, "-m", __name__, "numpy", str(path))
        yield Row(f"{job}, API, the learner alone", alone, "NumPy, O(T²)", peer, 100)
        note = _api_peak("mw", path)
        yield Row(f"{job}, API, with the best price", seconds, "NumPy, O(T²)", peer, 100, note=note)
        yield Row(f"{job}, command on a CSV", whole, "NumPy script", script, note=peak)


def _blocks(files: dict[int, Path], seed: int) -> Iterator[Row]:
    from algorithms.trade.blocks import play_blocks, random_draws
    from benchmarks.trade_baselines import loop_blocks, numpy_blocks
    from gamecert.core.replicates import stream
    from gamecert.trade import read_valuations

    peers = ("a Python loop over lists", loop_blocks, None), ("NumPy by block", numpy_blocks, 2)
    for power in (6, 7):
        job, valuations = f"Block-Decomposition, T = 10^{power}", read_valuations(files[power])
        draws = random_draws(len(valuations), stream(seed))
        run, seconds = timed(partial(play_blocks, valuations, draws), 5)
        note = _api_peak("blocks", files[power])
        for name, peer, goal in peers:
            gain, peer_seconds = timed(partial(peer, *_floats(valuations), *draws), 2)
            check_close(run.earned[-1], gain)
            target = goal if power == 7 else None
            yield Row(f"{job}, API, one run", seconds, name, peer_seconds, target, note=note)
        options = "--learner", "blocks", "--seed", str(seed)
        answer, whole, peak = measured(*COMMAND, str(files[power]), *options)
        check_close(answer["expected_gft"], gain)
        yield Row(f"{job}, command on a CSV", whole, note=peak)


def _reading(files: dict[int, Path]) -> Iterator[Row]:
    from benchmarks.trade_baselines import fraction_rows
    from gamecert.trade import read_valuations

    for power in (6, 7):
        job, path = f"Reading 10^{power} CSV rows of 17 digits, and ordering them", files[power]
        valuations, seconds = timed(partial(read_valuations, path), 8 - power)
        note = _api_peak("read", path)
        if power == 6:
            pairs, peer = timed(partial(fraction_rows, path), 1)
            if valuations.take(slice(None, None, 97)).pairs() != pairs[::97]:
                raise AssertionError("the readers differ")
            yield Row(f"{job}, API", seconds, "csv and Fraction, unordered", peer, 2, note=note)
        if find_spec("pandas"):
            ordered, peer = timed(partial(_pandas_levels, path), 8 - power)
            check_close(ordered.sum(), valuations.levels.floats.sum())
            yield Row(f"{job}, API", seconds, "pandas and np.unique, inexact", peer, note=note)
        else:
            yield Row(f"{job}, API", seconds, note=f"{note}; pandas is not installed")
        _, whole, peak = measured(*COMMAND, str(path), "--learner", "uniform")
        yield Row(f"{job}, command, with the best price", whole, note=peak)


def _pandas_levels(path: Path) -> Any:
    from importlib import import_module

    import numpy as np

    return np.unique(import_module("pandas").read_csv(path).to_numpy(), return_inverse=True)[0]


def _write(path: Path, rounds: int, seed: int) -> None:
    from gamecert.core.replicates import stream

    generator = stream(seed, rounds)
    with path.open("w") as file:
        file.write("seller,buyer\n")
        for _ in range(rounds // 10**5):
            file.write("%r,%r\n" * 10**5 % tuple(generator.random(2 * 10**5).tolist()))


def _floats(valuations: "Valuations") -> tuple["Array", "Array"]:
    return valuations.levels.floats[valuations.seller], valuations.levels.floats[valuations.buyer]


def _api_peak(job: str, path: Path) -> str:
    return measured(sys.executable, "-m", __name__, job, str(path))[2]


def _job(job: str, path: str) -> float:
    if job == "numpy":
        import numpy as np

        from benchmarks.trade_baselines import numpy_weights

        return numpy_weights(*np.loadtxt(path, delimiter=",", skiprows=1).T)
    from gamecert.trade import read_valuations, run_trade

    valuations = read_valuations(path)
    return len(valuations) if job == "read" else run_trade(valuations, job, runs=1)[job].regret


if __name__ == "__main__":
    print(_job(*sys.argv[1:]))
