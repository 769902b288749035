"""A cached function is followed only where the cache changes nothing, or as Python runs it."""

import functools
import operator
from dataclasses import dataclass
from enum import Enum, IntEnum
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import pytest

from gamecert.claims import CannotFollow, ForAll, Instances, check
from tests.follow.comparison import agrees, is_refused


class Firm:
    fee = 0


def test_a_cache_may_not_tell_equal_keys_apart():
    def twice(function, x):
        cached = functools.cache(function)
        return cached(x, 1), cached(x, True), cached(x, 1.0)

    agrees(lambda x, y: twice(operator.mul, x))
    is_refused(lambda x, y: twice(lambda _, v: isinstance(v, float), x), "one key")
    is_refused(lambda x, y: twice(lambda _, v: v is True, x), "one key")


def test_a_cached_result_may_have_the_type_of_an_equal_key():
    def asks(x, y):
        total = functools.cache(lambda a, b: a + b)
        return total(1, 1), isinstance(total(1.0, 1), float)

    def adds(x, y):
        total = functools.cache(lambda a, b: (a + b, 1))
        return total(0.5, 1)[0] * x + [x, y][total(1, 1)[1]] * total(1, 1)[0]

    is_refused(asks, "type")
    agrees(adds)


def test_an_object_from_before_the_claim_is_refused_and_kept():
    firm = functools.cache(lambda name: Firm())
    firm("ann").fee = 30

    def profits(price):
        return ForAll(given=[price >= 25], then=price >= firm("ann").fee)

    with pytest.raises(CannotFollow, match="cache_clear"):
        check(profits)
    assert firm("ann").fee == 30


def test_a_stored_result_does_not_bring_its_rounding_into_a_claim():
    bids = functools.cache(lambda budget: [k for k in range(10) if k * 0.1 <= budget / 10])
    assert max(bids(3)) == 2

    def spends_it_all(v):
        return ForAll(then=v * max(bids(3)) == 3 * v)

    assert [check(spends_it_all).verdict for _ in "12"].count("refuted") == 0


def test_a_check_leaves_no_result_behind():
    reserve = 0
    lowest = functools.cache(lambda top: [min(top, reserve)])
    lowest(3)

    def with_a_reserve():
        nonlocal reserve
        reserve = 5
        return Instances(label="bids", cases=lowest(10), holds=bool, but_not=callable)

    assert check(with_a_reserve).verdict == "holds"
    assert lowest(10) == [0]


def test_a_result_from_before_the_claim_must_be_up_to_date():
    rate = [30]
    fee = functools.cache(lambda units: units * rate[0] / 7)
    fee(1)
    agrees(lambda x, y: x * round(7 * fee(1)))
    rate[0] = 0
    is_refused(lambda x, y: x * fee(1), "cache_clear")


def test_it_must_be_known_which_calls_share_an_object():
    def wins(x, y, room=None):
        firm = functools.lru_cache(room)(lambda number: Firm())
        return firm(0 if x > y else 1) is firm(0)

    def returns(room):
        def same(x, y):
            firm = functools.lru_cache(room)(lambda number: Firm())
            return [firm(0), firm(1)][0] is firm(0)

        return same

    def one_rule(x, y):
        rule = functools.cache(lambda number: lambda bid: bid * number)
        return rule(1 if x > y else 2) == rule(1)

    is_refused(one_rule, "share an object")
    is_refused(wins, "share an object")
    is_refused(returns(1), "share an object")
    agrees(returns(2))


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize("room", [None, 8])
def test_unknown_arguments_may_be_those_of_a_stored_result(room, typed):
    rate = [30]
    fee = functools.lru_cache(room, typed)(lambda units, extra=0: units * rate[0] + extra)
    assert (fee(0), fee(0, 2), fee(1, extra=2)) == (0, 2, 32)

    def paid(x, y):
        return fee(x, extra=y)

    rate[0] = 0
    is_refused(paid, "cache_clear")
    rate[0] = 30
    agrees(paid)


def test_a_stored_object_may_not_have_been_changed():
    firm = functools.cache(lambda number: [Firm.fee])
    first = firm(0)

    def raises_its_fee(x, y):
        chosen = firm(0 if x > y else 1)
        first[0] = 30
        return chosen[0]

    is_refused(raises_its_fee, "cache_clear")
    first[0] = 30
    is_refused(lambda x, y: firm(0 if x > y else 1)[0], "cache_clear")


@dataclass(frozen=True)
class Market:
    size: int


@pytest.mark.parametrize("key", [Market, np.int64])
def test_equal_arguments_give_one_object(key):
    def same(x, y):
        firm = functools.cache(lambda market: Firm())
        return firm(key(1)) is firm(key(1)), firm(key(1)) is firm(key(2))

    agrees(same)


Buy, Sell = (NamedTuple(name, [("price", int)]) for name in ("Buy", "Sell"))
Row, Column = (IntEnum(name, "FIRST") for name in ("Row", "Column"))
Side = Enum("Side", "BUY SELL")


@pytest.mark.parametrize(("first", "second"), [(Buy(15), Sell(15)), (Row.FIRST, Column.FIRST)])
def test_a_cache_takes_equal_arguments_of_two_classes_for_one(first, second):
    def sides(x, y):
        side = functools.cache(lambda order, _: order.__class__ is first.__class__)
        return side(first, 0), side(second, 0)

    is_refused(sides, "one key")


def test_a_stale_result_is_noticed_in_any_form():
    moves, rates = [Side.BUY, Side.SELL, Side.BUY], {"fee": 1}
    plan = functools.cache(lambda _: tuple(moves))
    fee = functools.cache(lambda _: rates["fee"])
    plan(0), fee(0)
    moves[2] = Side.SELL
    rates.clear()

    def caught(x, y):
        try:
            return fee(x)
        except KeyError:
            return 0

    is_refused(lambda x, y: plan(x)[2] is Side.SELL, "cache_clear")
    is_refused(caught, "cache_clear")


def test_a_proxy_does_not_hide_a_change():
    def taxed(x, y):
        rates["fee"] = 1
        before = fee(x)
        rates["fee"] = 2
        return fee(x) - before

    view = MappingProxyType(rates := {})
    fee = functools.cache(lambda units: units * view["fee"])
    is_refused(taxed, "is changed")


def test_a_result_that_native_code_made_may_not_change():
    def grown(x, y):
        players = functools.cache(lambda _: {1, 2}.union({3}))
        players(x).add(4)
        return len(players(y))

    is_refused(grown, "is changed")
