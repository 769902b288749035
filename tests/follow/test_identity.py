"""Objects that the interpreter makes anew, where Python has one."""

import contextlib
import copy
import operator
import sys
import warnings
import weakref
from collections import defaultdict
from enum import Enum
from types import ModuleType
from typing import NamedTuple, Protocol, TypedDict, runtime_checkable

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
BOOKS = ModuleType("books")
BOOKS.PAYMENTS, BOOKS.gone = PAYMENTS, weakref.proxy(Player())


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


@pytest.mark.parametrize("buyer", [Buyer(), Agent(BOOKS), defaultdict(Buyer), Importer(), Round()])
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


@pytest.mark.parametrize(
    "read",
    [
        lambda: PAYOFFS[np.arange(2), PAYOFFS.argmax(axis=1)],
        lambda: PAYOFFS[np.where(PAYOFFS > 1)],
        lambda: PAYOFFS[:, PAYOFFS[0] > 0],
        lambda: np.repeat(PAYOFFS[0], repeats=np.array([1, 2])),
        lambda: np.delete(PAYOFFS[0], obj=np.array([False, True])),
    ],
)
def test_an_array_of_the_claim_may_index_one_from_outside(read):
    agrees(lambda x, y: x * int(read().sum()))


def test_an_error_due_to_a_stand_in_is_not_the_code_s():
    def counted(x, y):
        try:
            return len(range(np.array(2)))
        except TypeError:
            return 0

    is_refused(counted, "")


def test_an_iterator_does_not_repeat_its_error():
    def cheapest(x, y):
        prices, best = map(operator.truediv, [1, 2], [x, 1]), 0
        for _ in range(2):
            with contextlib.suppress(ZeroDivisionError):
                best = next(prices)
        return best

    is_refused(cheapest, "an iterator")


class Ticket:
    def __get__(self, instance, owner):
        owner.sold += 1
        return owner.sold


def test_a_descriptor_is_followed_on_its_class_too():
    office = type("Office", (), {"sold": 0, "ticket": Ticket()})

    def sold(x, y):
        office.sold = 0
        return (office.ticket if x > y else 0) + office.sold

    agrees(sold)


def test_an_enum_may_be_called_on_one_of_a_few_values():
    move = Enum("Move", "STAY LEAVE", start=0)
    agrees(lambda x, y: x if move(int(x > y)) is move.LEAVE else y)


class Cost:
    def __len__(self):
        return 2

    def __getitem__(self, power):
        return [0, 2][power]

    def __radd__(self, other):
        return other


def test_numpy_spreads_over_a_sequence_of_the_user_s():
    is_refused(lambda x, y: np.array([x, y], float).sum() + Cost(), "meets a sequence")
    is_refused(lambda x, y: Cost() == np.array([x, y], float).sum(), "meets a sequence")
    agrees(lambda x, y: x + Cost())


class Derived(property):
    """A subclass that changes nothing."""


class Sale:
    def __init__(self, bid):
        self.winner = "ann" if bid > 0 else None

    is_sold = Derived(lambda self: self.winner is not None)
    is_open = classmethod(property(lambda cls: True))


def test_no_property_is_run_natively():
    agrees(lambda x, y: Sale(x).is_sold)
    is_refused(lambda x, y: Sale.is_open, "over a @property")
    is_refused(lambda x, y: Sale(x).is_open, "over a @property")


def test_a_member_may_be_deleted_at_one_of_a_few_places():
    def second_price(x, y):
        bids = np.array([x, y, 1])
        return np.delete(bids, np.argmax(bids)).max()

    agrees(second_price)


class Receipt(TypedDict):
    price: float


class Tariff:
    __call__ = max
    __getitem__ = staticmethod(lambda units: 2 * units)
    __contains__ = (1, 2).__contains__


def test_a_special_method_need_not_be_a_function():
    agrees(lambda x, y: Receipt(price=x)["price"])
    agrees(lambda x, y: [Tariff()(x, y), Tariff()[x], y in Tariff()])


@runtime_checkable
class Paid(Protocol):
    price: float


class Seat:
    def __init__(self, bid):
        self.holder = "ann" if bid > 0 else None

    def __index__(self):
        return int(self.holder is None)


def test_native_code_asks_no_object_of_the_user_s():
    is_refused(lambda x, y: isinstance(Seat(x), Paid), "Protocol")
    is_refused(lambda x, y: [x, y][Seat(x)], "__index__")
    is_refused(lambda x, y: len([x, y][Seat(x) :]), "__index__")


@pytest.mark.parametrize("caught", [Exception, (KeyError, RuntimeWarning)])
def test_no_warning_is_caught_as_an_error(caught):
    def has_root(x, y):
        try:
            np.sqrt(x * 1.0 - 0.5)
        except caught:
            return False
        return True

    def quotient(x, y):
        try:
            return x / y
        except caught:
            return 0

    def suppressed(x, y):
        with contextlib.suppress(caught):
            return np.sqrt(x * 1.0)
        return 0

    with warnings.catch_warnings(action="error"):
        is_refused(has_root, "a warning")
        is_refused(suppressed, "a warning")
        agrees(quotient)
    if caught is not Exception:
        is_refused(has_root, "a warning")


def test_numpy_may_not_be_told_to_raise():
    with np.errstate(divide="raise"):
        is_refused(lambda x, y: np.array([x]).sum(), "np.seterr")
    is_refused(lambda x, y: np.seterr(divide="raise"), "numpy.seterr")
    assert np.geterr()["divide"] == "warn"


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
