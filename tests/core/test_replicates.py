import os
import subprocess
import sys

import numpy as np
import pytest

from gamecert.core import replicates
from gamecert.core.errors import InputError
from gamecert.core.replicates import estimate, replicate


def draws(runs, seed, **options):
    return replicate(lambda generator: (generator.random(), os.getpid()), runs, seed, **options)


def values(results):
    return [value for value, _ in results]


def test_runs_get_the_spawned_streams_of_the_seed():
    expected = [np.random.default_rng(s).random() for s in np.random.SeedSequence(7).spawn(5)]
    assert values(draws(5, 7)) == expected


def test_results_do_not_depend_on_where_they_run(monkeypatch):
    alone = draws(6, 3, workers=1)
    assert {pid for _, pid in alone} == {os.getpid()}
    assert values(draws(6, 3, workers=2)) == values(alone)
    monkeypatch.setattr(replicates, "_POOL_SECONDS", 0)  # now every job is worth a pool
    assert values(draws(6, 3)) == values(alone)


def test_the_same_call_runs_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    from joblib import parallel_config

    def job(generator):
        return generator.random(), distributed.get_worker().address

    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, processes=False, **local) as cluster,
        distributed.Client(cluster),
        parallel_config(backend="dask"),
    ):
        results = replicate(job, 6, 3)
    assert values(results) == values(draws(6, 3))
    assert all(address.startswith("tcp://127.0.0.1:") for _, address in results)


def test_a_small_job_never_loads_joblib():
    script = (
        "import sys; from gamecert.core.replicates import replicate;"
        "replicate(lambda g: g.random(), 50); sys.exit('joblib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_progress_counts_every_run():
    seen = []
    draws(3, 0, progress=lambda done, total: seen.append((done, total)))
    assert seen == [(1, 3), (2, 3), (3, 3)]


@pytest.mark.parametrize(
    ("runs", "seed", "workers"), [(0, 0, None), (10**9, 0, None), (1, -1, None), (1, 0, 0)]
)
def test_bad_counts_are_refused(runs, seed, workers):
    with pytest.raises(InputError):
        draws(runs, seed, workers=workers)


def test_students_interval():
    # The mean is 2 and the deviation 1; tables give 4.303 for two degrees of freedom.
    margin = 4.303 / 3**0.5
    assert estimate([1, 2, 3]) == pytest.approx((2, 2 - margin, 2 + margin), abs=1e-3)
    assert estimate([5]) == (5, None, None)
