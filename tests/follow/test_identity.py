"""Objects that the interpreter makes anew, where Python has one."""

import copy
import sys
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pytest

from tests.follow.comparison import agrees, is_refused

PAYOFFS = np.array([[3.0, 0.0], [5.0, 1.0]])


class Player:
    wealth = 0


def test_a_generator_may_not_yield_one_object_twice():
    def turns(*, shared):
        player = Player()
        for _ in range(3):
            yield player if shared else Player()

    def paid(*, shared):
        def wealth(x, y):
            order = turns(shared=shared)
            first, second = next(order), next(order)
            first.wealth = x
            return second.wealth

        return wealth

    agrees(paid(shared=False))
    is_refused(paid(shared=True), "one object twice")


def test_a_generator_may_not_read_a_change_to_what_it_has_yielded():
    def rounds(log):
        yield 0
        player = Player()
        yield player
        log.append(player.wealth)

    def logged(x, y):
        log = []
        order = rounds(log)
        next(order)
        next(order).wealth = x
        return [*order, *log]

    is_refused(logged, "an iterator")


PAYMENTS = []
THIS = sys.modules[__name__]


class Buyer(NamedTuple):
    def buy(self):
        PAYMENTS.append(1)


class Agent:
    def __init__(self, books):
        self.books = books

    def buy(self):
        self.books.PAYMENTS.append(1)


class Importer:
    def buy(self):
        from tests.follow.test_identity import PAYMENTS as paid

        paid.append(1)


class Round:
    def __next__(self):
        return self

    def __iter__(self):
        return self

    buy = Buyer.buy


def test_a_generator_may_name_a_module():
    def revenue(x, y):
        return len(list(zip("ab", (THIS.PAYMENTS.append(bid) for bid in (x, y)), strict=True)))

    is_refused(revenue, "an iterator")


@pytest.mark.parametrize("buyer", [Buyer(), Agent(THIS), defaultdict(Buyer), Importer(), Round()])
def test_an_iterator_does_not_repeat_its_effects(buyer):
    def buy(one):
        (one[len(one)] if isinstance(one, dict) else one).buy()

    def revenue(x, y):
        return len(list(zip("ab", (buy(one) for one in [buyer] * 2), strict=True)))

    is_refused(revenue, "an iterator")


def test_it_is_unknown_whether_asarray_copies():
    def is_kept(x, y):
        prices = np.array([x, y])
        return np.asarray(prices, float) is prices

    is_refused(is_kept, "`is` cannot")
    is_refused(lambda x, y: np.asarray(PAYOFFS) is PAYOFFS, "`is` cannot")


def test_an_index_may_not_be_a_truth_value_on_some_paths_only():
    is_refused(lambda x, y: PAYOFFS[x > 0 if y > 0 else 1].sum(), "truth value at some points")
    agrees(lambda x, y: PAYOFFS[int(x > 0 if y > 0 else 1)].sum())


class Forgetful(Player):
    def __setstate__(self, state):
        self.wealth = 0


def test_a_copy_may_not_have_a_hook():
    def copied(x, y):
        player = Forgetful()
        player.wealth = x
        return copy.copy(player).wealth

    is_refused(copied, "a copy of Forgetful")


def test_a_list_may_be_extended_by_itself_on_some_paths():
    def doubled(x, y):
        bids, others = [x], [y, y]
        bids.extend(bids if x > y else others)
        return sum(bids)

    agrees(doubled)


def test_a_numpy_number_is_not_written_as_a_float():
    is_refused(lambda x, y: repr(np.array([0.5])[0] / 2) == "0.25", "only be printed")
