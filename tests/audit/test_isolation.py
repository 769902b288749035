"""A claim that runs natively leaves the user's objects as it found them."""

import functools
import os
import random
from argparse import Namespace
from collections import OrderedDict
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

from gamecert.claims import CannotFollow, ForAll, Instances, check, real, run

RESERVE = 0


class Rules:
    reserve = 0


@dataclass(slots=True)
class Slotted:
    reserve: int = 0


RULES, SLOTTED, SPACE, TABLE = Rules(), Slotted(), SimpleNamespace(reserve=0), {"reserve": [0]}
ORDERED, ARRAY = OrderedDict(a=0, b=5), np.zeros(2)
OPTIONS = Namespace(reserve=0)
rules_of = functools.cache(lambda name: Rules())


def rebind():
    global RESERVE
    RESERVE = 5


@pytest.mark.parametrize(
    ("change", "reserve"),
    [
        (rebind, lambda: RESERVE),
        (lambda: setattr(Rules, "reserve", 5), lambda: Rules.reserve),
        (lambda: setattr(RULES, "reserve", 5), lambda: RULES.reserve),
        (lambda: setattr(SLOTTED, "reserve", 5), lambda: SLOTTED.reserve),
        (lambda: setattr(SPACE, "reserve", 5), lambda: SPACE.reserve),
        (lambda: setattr(rules_of("a"), "reserve", 5), lambda: rules_of("a").reserve),
        (lambda: setattr(OPTIONS, "reserve", 5), lambda: OPTIONS.reserve),
        (lambda: TABLE["reserve"].append(5), lambda: TABLE["reserve"][-1]),
        (lambda: ORDERED.move_to_end("a"), lambda: next(iter(ORDERED.values()))),
        (lambda: ARRAY.fill(5), lambda: ARRAY[0]),
    ],
)
def test_a_change_lasts_as_long_as_its_claim(change, reserve):
    def sampled():
        change()
        return Instances(label="bids", cases=[3], holds=lambda b: b < reserve(), but_not=callable)

    assert check(sampled).verdict == "holds"
    assert reserve() == 0


def test_a_later_claim_does_not_see_it():
    def sampled():
        return Instances(label="bids", cases=[3], holds=lambda b: not rebind(), but_not=callable)

    check(sampled)
    assert check(lambda: ForAll(then=RESERVE >= 5)).verdict == "refuted"


def test_an_array_is_no_answer():
    def sampled():
        return Instances(label="bids", cases=[3], holds=lambda b: b > ARRAY, but_not=callable)

    with pytest.raises(CannotFollow, match="True or False"):
        check(sampled)


def test_another_package_keeps_its_state(monkeypatch):
    def sampled():
        monkeypatch.setenv("RESERVE", "5")
        return Instances(label="bids", cases=[3], holds=bool, but_not=callable)

    check(sampled)
    monkeypatch.undo()
    assert "RESERVE" not in os.environ


def test_a_statement_that_is_added_to_an_outside_list_counts():
    common = [ForAll(then=True)]

    def more(x):
        parts = common
        parts[1:] = [ForAll(then=x > 0)]
        return parts

    assert check(more).verdict == "refuted" and len(common) == 1


def test_run_does_not_drop_a_change():
    def update(weights, loss):
        weights[0] *= 1 - loss
        return weights

    with pytest.raises(CannotFollow, match="cannot keep a change"):
        run(update, [1, 1], real("loss"))
    assert run(lambda text: len(update(text.split(), 0)), "a b") == 2


def test_a_sample_need_not_be_followed_because_it_could_state_more():
    def sampled(formally=False):
        cases = [random.Random(0).random()]
        sample = Instances(label="bids", cases=cases, holds=bool, but_not=callable)
        return ForAll(then=True) if formally else sample

    assert check(sampled).evidence == "sampled"
