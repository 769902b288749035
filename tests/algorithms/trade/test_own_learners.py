"""Every run of a user's learner starts from the same state, however it is given and run."""

import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module

import numpy as np
import pytest

from gamecert.core import isolation, replicates
from gamecert.core.errors import InputError
from gamecert.trade import adversary, blocks, from_pairs, run_trade

PAIRS = [(0.1, 0.3), (0.6, 0.9)]

HELPER = "import itertools\nticks = itertools.count()\n"
LEARNERS = """
import functools, os
import numpy as np
import helper_of_mine

count, PRICE = 0, 0.2

class Base:
    # It gains 0.2 and then 0.3, if it knows which round it is in.
    def post(self):
        return [PRICE, 0.7, 1][min(self.round(), 2)]
    def observe(self, feedback):
        pass

class Attribute(Base):
    def round(self):
        Base.played = getattr(Base, "played", -1) + 1
        return Base.played

class Heir(Attribute):
    pass

class Global(Base):
    def round(self):
        global count
        count += 1
        return count - 1

class Helper(Base):
    def round(self):
        import helper_of_mine
        return next(helper_of_mine.ticks)

class Default(Base):
    def round(self, seen=[]):
        seen.append(0)
        return len(seen) - 1

class Cached(Base):
    @staticmethod
    @functools.cache
    def notes():
        return iter(range(99))
    def round(self):
        return next(self.notes())

class Environment(Base):
    def round(self):
        os.environ["PLAYED"] = os.environ.get("PLAYED", "") + "x"
        return len(os.environ["PLAYED"]) - 1

class Given(Base):
    def __init__(self, numbers):
        self.numbers = numbers
    def round(self):
        return next(self.numbers)

numbers = iter(range(99))
instance, closure, bound = Given(numbers), lambda: Given(numbers), functools.partial(Given, numbers)
ALL = [Attribute, Heir, Global, Helper, Default, Cached, Environment, instance, closure, bound]

class Expert:
    updates = []
    def __init__(self, actions, rounds):
        self.actions, self.rounds = actions, rounds
    def weights(self):
        assert len(self.updates) < self.rounds
        return np.random.rand(self.actions)
    def update(self, gains):
        self.updates.append(gains)
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    (tmp_path / "helper_of_mine.py").write_text(HELPER)
    (tmp_path / "stateful.py").write_text(LEARNERS)
    monkeypatch.syspath_prepend(tmp_path)
    yield import_module("stateful")
    del sys.modules["stateful"], sys.modules["helper_of_mine"]


def gains(*arguments, **options):
    return [result.expected_gft for result in run_trade(*arguments, **options).results]


class Dice:
    def __init__(self, *draws):
        self.draws = draws or (random.random, np.random.rand)

    def post(self):
        return sum(draw() for draw in self.draws) / len(self.draws)

    def observe(self, feedback):
        pass


@pytest.mark.parametrize("workers", [1, 2])
def test_no_state_carries_over(mine, workers):
    assert gains(PAIRS, mine.ALL, runs=3, workers=workers) == pytest.approx([0.5] * 10)
    assert (mine.count, next(mine.numbers)) == (0, 0)


def test_learners_share_no_state_against_an_adversary(mine):
    rival = type(adversary("random", 2))("same", 2, lambda rng: from_pairs(PAIRS))
    assert gains(rival, [mine.Attribute, mine.Heir], runs=3, workers=2) == pytest.approx([0.5] * 2)


def test_workers_see_what_the_caller_has_changed(mine, monkeypatch):
    monkeypatch.setattr(replicates, "_POOL_SECONDS", 0)
    mine.PRICE = 1
    assert gains(PAIRS, mine.Global, runs=4) == pytest.approx([0.3])


def test_an_expert_starts_afresh(mine):
    play = partial(gains, PAIRS * 50, blocks(mine.Expert), runs=3)
    assert play() == play(workers=2) != play(seed=1)


def test_where_there_is_no_fork(mine, monkeypatch):
    monkeypatch.setattr(isolation, "CAN_FORK", False)
    assert gains(PAIRS, mine.Helper, runs=2) == pytest.approx([0.5])


def test_on_threaded_dask_workers(mine):
    distributed = pytest.importorskip("distributed")
    from joblib import parallel_config

    learners = [Dice, mine.Helper, mine.Default, blocks(mine.Expert)]
    play = partial(gains, adversary("random", 3000), learners, runs=4)
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(1, threads_per_worker=4, processes=False, **local) as cluster,
        distributed.Client(cluster),
        parallel_config(backend="dask"),
    ):
        threaded = play()
    assert threaded == play()


@pytest.mark.parametrize("draw", [np.random.default_rng(1).random, random.Random(1).random])
def test_a_generator_that_comes_along_gives_each_run_new_numbers(draw):
    play = partial(run_trade, PAIRS * 30, Dice(draw), runs=4)
    low, high = play()["Dice"].interval
    assert low < high and play(workers=2)["Dice"].interval == (low, high)


def test_names_and_declarations():
    class Bit(Dice):
        def __init__(self, price, rounds):
            self.feedback, self.prices, self.price = "one-bit", np.ones(rounds), price

        def post(self):
            return self.price

        def observe(self, traded):
            assert isinstance(traded, bool) and len(self.prices) in (2, 7)

    def high(rounds):
        return Bit(0.7, rounds)

    learners = [
        Bit(0.2, 2),
        partial(Bit, 0.7),
        lambda: Bit(1, 2),
        high,
        partial(Bit, 0.2, rounds=7),
    ]
    results = run_trade(PAIRS, learners, runs=1).results
    assert [r.learner.name for r in results] == ["Bit", "Bit #2", "Bit #3", "high", "Bit #4"]
    assert [r.expected_gft for r in results] == pytest.approx([0.2, 0.3, 0, 0.3, 0.2])
    assert run_trade(PAIRS, {"dear": high}, runs=1)["dear"].learner.feedback == "one-bit"


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (lambda: 0.5, "it gave 0.5, which lacks the methods"),
        (lambda horizon: Dice(), "when it was created: TypeError: .*'horizon'"),
        (Dice(lambda: os._exit(0)), "Dice, its process ended"),
        (Dice(lambda: sys.exit(3)), "Dice, in round 1: SystemExit"),
    ],
)
def test_failures(learner, message):
    with pytest.raises(InputError, match=message):
        run_trade(PAIRS, learner)


def test_a_log_gets_every_line_once(tmp_path):
    with (tmp_path / "log").open("w") as log:
        log.write("start ")
        run_trade(PAIRS, Dice(lambda: log.write("x") / 2), runs=3, workers=2)
    assert (tmp_path / "log").read_text() == "start xxxxxx"


def test_threads_may_fork_at_once(tmp_path):
    with (tmp_path / "log").open("w+"), ThreadPoolExecutor(4) as threads:
        run = partial(isolation.Isolation().run, random.random)
        assert list(threads.map(run, range(60))) == [random.Random(k).random() for k in range(60)]
