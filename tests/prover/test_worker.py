"""A job's process ends at its limits, and the next job gets a new one."""

import os
import time
from functools import partial

import pytest

from gamecert.prover import worker
from gamecert.prover.budget import Budget, GaveUp


@pytest.mark.parametrize(
    ("job", "limits", "reason"),
    [
        (partial(time.sleep, 999), (99, 0.2), "limit"),
        (partial(sum, range(10**15)), (0.1, 99), "limit"),
        (partial(os._exit, 1), (99, 99), "crashed"),
    ],
)
def test_a_job_that_does_not_return_is_given_up(job, limits, reason):
    with pytest.raises(GaveUp, match=reason):
        worker.call(job, *limits)
    assert worker.call(partial(pow, 2, 5), 99, 99) == 32


def test_errors_come_back_and_the_process_is_kept():
    first = worker.call(os.getpid, 99, 99)
    with pytest.raises(ZeroDivisionError):
        worker.call(partial(divmod, 1, 0), 99, 99)
    assert worker.call(os.getpid, 99, 99) == first != os.getpid()


def test_a_users_file_does_not_stand_in_for_a_library(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(GaveUp):
        worker.call(partial(os._exit, 1), 99)
    assert worker.call(partial(pow, 2, 5), 99) == 32


def test_a_share_spends_the_whole_and_a_pause_comes_once():
    whole, pauses = Budget(100), []
    whole.pause_after(Budget(10), lambda: pauses.append(1))
    with pytest.raises(GaveUp):
        whole.share(0.5).spend(51)
    whole.spend(49)
    with pytest.raises(GaveUp):
        whole.spend(1)
    assert pauses == [1]
