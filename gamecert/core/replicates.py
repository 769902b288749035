"""Independent repetitions of a random experiment, and the confidence interval of their mean."""

import math
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from gamecert.core.errors import InputError
from gamecert.core.isolation import CAN_FORK, Isolation

R = TypeVar("R")

Progress: TypeAlias = Callable[[float, float], None]
"""Called as `progress(done, total)`."""

MAX_RUNS = 100_000
CONFIDENCE = 0.95

_POOL_SECONDS = 3.0
"""Work below this is done sooner here than by workers that must first start and load Numba."""


class Estimate(NamedTuple):
    """A sample mean and its confidence interval. One sample gives none: the ends are None."""

    mean: float
    low: float | None
    high: float | None


def replicate(
    job: Callable[[np.random.Generator], R],
    runs: int,
    seed: int = 0,
    *,
    workers: int | None = None,
    progress: Progress | None = None,
    fork: bool = False,
) -> list[R]:
    """The results of `runs` calls of `job`, each with a random stream of its own.

    Run i depends on `seed` and i alone, wherever it is executed. By default the runs start in
    this process, and move to every core once those left are worth a pool. `workers` fixes the
    number of processes instead. Inside `joblib.parallel_config(backend="dask")`, or with any
    other backend chosen that way, they all go to that backend.

    `fork` makes each process a copy of this one. A pool's would import the job's modules anew,
    and miss what the caller has changed in them.
    """
    runs = check_runs(runs)
    if workers is not None and workers < 1:
        raise InputError(f"the number of workers must be at least 1, not {workers}")
    results: list[R] = []
    for result in _results(partial(_run, job, seed), runs, workers, fork and CAN_FORK):
        results.append(result)
        if progress is not None:
            progress(len(results), runs)
    return results


def check_runs(runs: int) -> int:
    if not 1 <= runs <= MAX_RUNS or runs % 1:
        raise InputError(f"the number of runs must be from 1 to {MAX_RUNS:,}, not {runs}")
    return int(runs)


def stream(seed: int, run: int = 0) -> np.random.Generator:
    """The random stream that `replicate` gives to one run."""
    if seed < 0:
        raise InputError(f"the seed must not be negative, and is {seed}")
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(run,)))


def estimate(samples: Iterable[float], confidence: float = CONFIDENCE) -> Estimate:
    """The mean of independent samples, with Student's interval."""
    values = [float(sample) for sample in samples]
    mean = statistics.fmean(values)
    if len(values) == 1:
        return Estimate(mean, None, None)
    margin = float(half_width(values, confidence))
    return Estimate(mean, mean - margin, mean + margin)


def half_width(samples: Sequence[float] | np.ndarray, confidence: float = CONFIDENCE) -> np.ndarray:
    """Half of Student's interval for the mean along the first axis, of two samples or more."""
    from scipy.special import stdtrit

    count = len(samples)
    quantile = stdtrit(count - 1, (1 + confidence) / 2)
    # Measured from the first, equal samples have a deviation of exactly 0.
    deviation = np.std(np.subtract(samples, samples[0]), axis=0, ddof=1)
    return np.asarray(quantile * deviation / math.sqrt(count))


def _results(run: Callable[[int], R], runs: int, workers: int | None, fork: bool) -> Iterator[R]:
    done = 0
    chosen = _backend_is_chosen()
    if not chosen and (workers in (None, 1) or runs == 1):
        while done < runs:
            start = time.perf_counter()
            result = run(done)
            seconds = time.perf_counter() - start
            yield result
            done += 1
            # The first run may have paid for imports and compilation, which the others do not.
            typical = seconds if done > 1 else seconds - _POOL_SECONDS
            if workers is None and runs - done > 1 and typical * (runs - done) > _POOL_SECONDS:
                break
        if done == runs:
            return

    from joblib import Parallel, cpu_count, delayed

    count = min(workers or cpu_count(), cpu_count(), runs - done)
    if fork and not chosen:
        if done == 0 and runs > 2 * count:  # Load compiled code once, and not in every fork.
            yield run(0)
            done = 1
        yield from Isolation().forks((partial(run, k) for k in range(done, runs)), count)
        return
    # Arrays are sent as copies: a read-only memory map is another type to Numba.
    pool = Parallel(n_jobs=workers if chosen else count, return_as="generator", max_nbytes=None)
    yield from pool(delayed(run)(k) for k in range(done, runs))


def _run(job: Callable[[np.random.Generator], R], seed: int, run: int) -> R:
    return job(stream(seed, run))


def _backend_is_chosen() -> bool:
    """Whether the caller is inside `joblib.parallel_config`, found without importing joblib."""
    if "joblib" not in sys.modules:
        return False
    from joblib.parallel import LokyBackend, get_active_backend

    backend, workers = get_active_backend()
    return workers is not None or not isinstance(backend, LokyBackend)
