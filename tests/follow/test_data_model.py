"""The order in which CPython reads a container, and the methods of the user's that it calls."""

import copy
import enum
import heapq
import statistics
import warnings
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np
import pytest

from gamecert.claims import CannotFollow, ForAll, Function, Seq, check
from gamecert.follow.functions import real, run
from tests.follow.comparison import POINTS, agrees, compare, defined, evaluate, is_refused
from tests.follow.every_n import followed


class Firm:
    pass


class Ledger:
    def __iadd__(self, account):
        self.account = account
        return self


class Tier(float, enum.Enum):
    LOW, HIGH = 0.0, 25.0


def test_a_deque_is_extended_member_by_member():
    def totals(x, y):
        running = deque([0])
        running.extend(running[-1] + v for v in (x, y, 1))
        running.extend(running)
        return list(running)

    agrees(totals)


def test_a_list_is_empty_while_it_is_sorted():
    def by_distance(x, y):
        bids = [x, y, 1]
        bids.sort(key=lambda bid: abs(bid - sum(bids)))
        return bids

    agrees(by_distance)


def test_the_first_few_take_each_key_as_its_member_comes():
    def walk(x, y):
        state = [0]
        for step in (x, y, 1):
            state[0] += step
            yield state

    def highest(x, y):
        seen = []
        heapq.nlargest(0, map(seen.append, (x, y)))
        best = heapq.nlargest(2, enumerate(walk(x, y)), key=lambda pair: pair[1][0])
        return len(seen), [turn for turn, _ in best]

    agrees(highest)


class Offer:
    def __init__(self, price, margin=0):
        self.price, self.margin = price, margin

    def __lt__(self, other):
        return self.price < other.price - self.margin


def ranked(x, y, margin):
    return [offer.price for offer in sorted(Offer(price, margin) for price in (2, x, y, 0))]


def test_a_sort_by_an_order_of_the_users():
    agrees(lambda x, y: ranked(x, y, 0))


def test_a_sort_by_what_is_no_order_has_cpythons_result_or_none():
    value = run(lambda x, y: ranked(x, y, 1), real("x"), real("y"))
    found = {point: evaluate(value, dict(zip("xy", point, strict=True))) for point in POINTS}
    assert found[0, 1] is None and found[0, 2] is not None
    assert all(value in (None, ranked(*point, 1)) for point, value in found.items())


def test_a_sort_may_not_count_its_comparisons():
    class Counted(Offer):
        def __lt__(self, other):
            self.margin += 1
            return self.price < other.price

    is_refused(lambda x, y: sorted([Counted(x), Counted(y), Counted(0)])[0].margin, "has an effect")


@dataclass(order=True)
class Bid:
    amount: float
    bidder: int = field(compare=False)


def test_the_first_few_of_objects():
    agrees(lambda x, y: [b.bidder for b in heapq.nlargest(2, [Bid(x, 0), Bid(y, 1), Bid(0, 2)])])
    is_refused(lambda x, y: heapq.nsmallest(2, map(Offer, (x, y, 0)))[0].price, "of their own")


def test_no_handler_sees_a_sort_that_stopped_halfway():
    def sorts(x):
        bids = [x, 1]
        try:
            bids.sort(key=lambda bid: 1 / bid)
        except ZeroDivisionError:
            return False
        return True

    assert check(lambda x: ForAll(given=[not sorts(x) or x > 5], then=x > 5)).verdict != "holds"


class Rough(NamedTuple):
    price: float

    def __lt__(self, other):
        return self.price <= other.price + 1


def test_no_member_of_a_filtered_list_is_compared_twice_by_a_users_order():
    with pytest.raises(CannotFollow, match="Python's own order"):
        followed(lambda n, g, x: min((v for v in g[:n] if v != 0), key=Rough, default=x))


class Box:
    def __init__(self, members):
        self.members = members

    def __iter__(self):
        return iter(self.members)


@pytest.mark.parametrize("take", [enumerate, zip, lambda c: (v for v in c)])
@pytest.mark.parametrize(
    ("make", "change"),
    [
        (dict.fromkeys, lambda c: c.setdefault(1)),
        (set, lambda c: c.add(1)),
        (deque, lambda c: c.append(1)),
        (Box, lambda c: setattr(c, "members", [])),
    ],
)
def test_a_container_may_not_change_before_its_iterator_starts(take, make, change):
    def late(x, y):
        container = make([0])
        iterator = take(container)
        change(container)
        return len(list(iterator))

    is_refused(late, "after an iterator")


def test_a_full_deque_may_not_change_under_a_loop():
    def slide(x, y):
        window = deque([x, y], maxlen=2)
        for value in window:
            window.append(value)
        return window[0]

    is_refused(slide, "changed in a loop")


@pytest.mark.parametrize("filtered", [True, False])
def test_a_reversed_container_is_read_as_the_loop_goes(filtered):
    def backwards(x, y, factor):
        bids = [v for v in (1, x, y) if v > 0] if filtered else {0: x, 1: y}
        total = 0
        for value in reversed(bids if filtered else bids.values()):
            total = 2 * total + value
            if factor:
                bids[0] *= factor
        return total

    agrees(lambda x, y: backwards(x, y, 0))
    is_refused(lambda x, y: backwards(x, y, 2), "changed in a loop")


def test_a_list_that_may_feed_itself_for_ever_is_refused():
    def descend(x, y):
        levels = [x]
        levels.extend(v - 1 for v in levels if v > 0)
        return len(levels)

    is_refused(descend, "without end")


ACTIONS = {"cooperate", "defect", "exit"}


def test_a_set_of_strings_has_no_order():
    is_refused(lambda x, y: max(ACTIONS, key=lambda action: x) == "exit", "order")
    is_refused(lambda x, y: "".join(frozenset(ACTIONS))[0] == "c", "order")
    is_refused(
        lambda x, y: (bids := [x, y, 1]) and sum(len(a) * bids.pop() for a in ACTIONS), "order"
    )


def test_what_needs_no_order_takes_any_set():
    def summaries(x, y):
        return (
            sum(x * len(action) for action in ACTIONS),
            all(y < len(action) - 3 for action in ACTIONS - {"defect"}),
            max(x * len(action) for action in frozenset(ACTIONS)),
            len({action[0] for action in ACTIONS}.union("c")),
        )

    agrees(summaries)


def test_objects_that_may_tie_need_an_order():
    is_refused(lambda x, y: max(Bid(x, len(action)) for action in ACTIONS).bidder, "order")
    is_refused(lambda x, y: len(sorted({frozenset("a"), frozenset("bc")})[0]), "order")
    agrees(lambda x, y: max((x, len(action)) for action in ACTIONS))


def test_the_turn_that_leaves_a_loop_may_change_its_set():
    def served(x, y, stop):
        free = set(range(3))
        for agent in free:
            if (x, y, 1)[agent] > 0:
                free.remove(agent)
                if stop:
                    break
        return sum(free)

    agrees(lambda x, y: served(x, y, True))
    is_refused(lambda x, y: served(x, y, False), "changed in a loop")


def test_a_small_integer_may_take_a_removed_ones_slot():
    def rematched(x, y):
        free = set(range(3))
        free.discard(0)
        free.discard(1)
        free.add(0)
        free.add(1)
        return [x + agent for agent in free]

    agrees(rematched)


def set_program(random):
    top = random.choice([3, 5, 8, 20])

    def some():
        return [random.randrange(top) for _ in range(random.randint(1, 5))]

    makers = (
        "set({})",
        "set(dict.fromkeys({}))",
        "set(frozenset({}))",
        "{{v for v in {} if v != x}}",
    )
    steps = (
        *("{a}.add({k})", "{a}.discard({k})", "{a}.discard({k})", "{a} = {a} {op} {b}"),
        *("{a} {op}= {b}", "{a}.update({b})", "{a} = copy.copy({b})", "{a} = set({b})"),
    )
    lines = [f"{name} = {random.choice(makers).format(some())}" for name in "st"]
    for _ in range(random.randint(0, 5)):
        a, b = random.sample("st", 2)
        step = random.choice(steps).format(a=a, b=b, k=some()[0], op=random.choice("-&|"))
        lines.append(random.choice(["", "if y > 0: "]) + step)
    lines.append("return x + sum(place**2 * (v + 1) for place, v in enumerate(s))")
    return "def f(x, y):\n" + "".join(f"    {line}\n" for line in lines)


def test_a_set_is_met_in_cpythons_order_after_any_history():
    compared = 0
    for seed in range(300):
        text = set_program(Random(seed))
        function = defined(text, f"<set {seed}>", {"copy": copy})["f"]
        try:
            compared += bool(compare(function, POINTS[::3], text))
        except CannotFollow as refusal:
            assert "order" in str(refusal)
    assert compared > 150


class Doubled(dict):
    def __getitem__(self, key):
        return 2 * dict.__getitem__(self, key)


class FromOne(list):
    def __getitem__(self, index):
        return list.__getitem__(self, index - 1)


class Parity(int):
    def __add__(self, other):
        return (int(self) + other) % 2


class Rank(enum.IntEnum):
    FIRST = 1
    SECOND = 2

    def __lt__(self, other):
        return self.value > other.value


class Side(enum.IntFlag):
    BUY = 1
    SELL = 2


ODD = Parity(1)


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: Doubled(a=x).pop("a"),
        lambda x, y: next(reversed(FromOne([x, y]))),
        lambda x, y: ODD + int(x > y),
        lambda x, y: min(Rank.FIRST, Rank.SECOND).value,
        lambda x, y: ~Side.BUY + x,
    ],
)
def test_a_subclass_may_not_replace_a_built_in_method(function):
    is_refused(function, "replaces")


class Point(NamedTuple):
    x: float
    index: int = 0

    def __add__(self, other):
        return Point(self.x + other.x)


class History(list):
    def last(self):
        return self[-1]


class Anything(dict):
    def __eq__(self, other):
        return True


def test_a_subclass_may_add_methods_and_operators():
    agrees(lambda x, y: ((Point(x) + Point(y)).x, History([x, y]).last()))
    agrees(lambda x, y: (Anything(a=x) == {}, Anything(a=x) != Anything(a=y)))


def test_a_list_leaves_plus_equals_to_the_other_side():
    class Wins(Box):
        def __radd__(self, other):
            return [len(self.members)]

    def extended(x, y):
        bids = before = [x]
        bids += Wins([y, y])
        return bids, before

    agrees(extended)


@pytest.mark.parametrize(
    "read",
    [lambda e: "not in list" in str(e), lambda e: len(e.args), lambda e: e.__cause__ is None],
)
def test_the_words_of_pythons_own_errors_cannot_be_read(read):
    def position(x, y):
        try:
            return [x].index(y)
        except ValueError as error:
            return read(error)

    is_refused(position, "")


def test_an_error_of_the_users_carries_its_values_and_loses_its_name():
    class NoTrade(Exception):
        pass

    def gap(x, y):
        error = found = 0
        for _ in range(1):
            try:
                if x > y:
                    raise NoTrade(x - y)
            except NoTrade as error:
                found = error.args[0]
                break
        return found if y > 0 else error

    agrees(gap)


class Fallback:
    def __init__(self, bid):
        self.bid = bid

    @property
    def price(self):
        return self.bid if self.bid > 0 else object().price

    def __getattr__(self, name):
        return 9


def test_a_property_that_fails_falls_back_on_getattr():
    agrees(lambda x, y: getattr(Fallback(x), "price", y))


class Positive(type):
    def __instancecheck__(cls, value):
        return value > 0


class Hooked(metaclass=Positive):
    def __init__(self, value):
        self.value = value

    def __divmod__(self, other):
        return 1, 2

    def __index__(self):
        return self.value

    def __array__(self, dtype=None, copy=None):
        return np.array([self.value, 1.0])


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: isinstance(x, Hooked),
        lambda x, y: divmod(Hooked(x), 2),
        lambda x, y: [x, y][Hooked(int(x > y))],
        lambda x, y: np.array([Hooked(x)]).size,
        lambda x, y: np.sum(Offer(x)),
        lambda x, y: np.max([Offer(x), Offer(y)]).price,
        lambda x, y: warnings.warn("late", ValueError, stacklevel=1) or x,
    ],
)
def test_a_hook_that_is_not_followed_is_refused(function):
    is_refused(function, "")


def test_a_deep_copy_reaches_into_a_frozenset():
    def in_cartel(x, y):
        firm = Firm()
        firms, cartel, worth = copy.deepcopy(([firm], frozenset([firm]), {frozenset([firm]): x}))
        return firms[0] in cartel, firm in cartel, worth.get(frozenset(firms), y)

    agrees(in_cartel)


def test_a_member_of_an_enum_of_floats_keeps_its_identity():
    agrees(lambda x, y: x - 27 if (Tier.HIGH if x > y else Tier.LOW) is Tier.HIGH else 0)


def test_an_operator_of_the_users_gets_the_list_itself():
    def charged(x, y):
        mine, ledger = [x], Ledger()
        ledger += mine if x > y else [y]
        ledger.account[0] -= 1
        return mine[0]

    agrees(charged)


def test_an_ordered_dictionary_has_an_order_of_its_own():
    queue = OrderedDict(ann=1, bob=2)
    queue.move_to_end("ann")
    is_refused(lambda x, y: next(iter(dict(queue).values())), "OrderedDict")


@pytest.mark.parametrize("order", "KAF")
def test_an_order_in_memory_is_refused(order):
    is_refused(lambda x, y: np.array([[x, y], [1, 2]]).T.ravel(order)[1], "order in memory")


def test_a_keyword_is_given_once_in_code_with_no_source():
    text = "f = lambda x, y: dict(a=x, **({'a': y} if x > y else {'b': y}))['a']"
    agrees(defined(text, "<twice>", {}, with_source=False)["f"])


def test_what_would_unroll_for_every_n_is_refused():
    def discounted(n, g, x):
        def value(t, weight=1):
            return weight if t <= 0 else value(t - 1) + weight * g[t]

        return value(n, 2)

    def skipping(n, g, x):
        totals, t = g[:n], 0
        while t < len(totals):
            totals[t] += totals[t - 1]
            t += 2
        return sum(totals)

    for function, cause in (discounted, "only lower one integer"), (skipping, "may not end"):
        with pytest.raises(CannotFollow, match=cause):
            followed(function)


def test_two_variables_may_stand_for_one_function():
    def unequal(f: Function, h: Function):
        return ForAll(then=f != h)

    def distinct(f: Seq, h: Seq):
        return ForAll(then=f is not h)

    def two_keys(f: Function, h: Function):
        return ForAll(then=len({f, h}) == 2)

    for claim in unequal, distinct, two_keys:
        with pytest.raises(CannotFollow, match=r"line \d+"):
            check(claim)


def test_a_statement_cannot_lose_a_hypothesis():
    def cleared(x):
        statement = ForAll(given=[x > 1], then=x > 1)
        statement.given.clear()
        return statement

    with pytest.raises(CannotFollow, match="cannot be changed"):
        check(cleared)


def test_keywords_keep_an_order_that_is_not_known():
    def first(x, y):
        asks = {}
        for name in "ab" if x > y else "ba":
            asks[name] = ord(name)
        return (lambda **named: next(iter(named.values())))(**asks)

    is_refused(first, "order")


def test_a_copy_keeps_every_attribute():
    class Contract(tuple):
        fee = 0

    contract = Contract()
    contract.fee = 30
    is_refused(lambda x, y: copy.copy(contract).fee, "with attributes")


def test_equal_ranges_keep_their_own_ends():
    agrees(lambda x, y: (range(0, 40, 20) if x > y else range(0, 21, 20)).stop)


def test_a_number_of_two_types_has_no_one_text():
    is_refused(lambda x, y: str(statistics.mean([20, 30])) == "25", "only be printed")
