"""Keys of sets and dictionaries that are equal, but not alike."""

from dataclasses import dataclass, field
from fractions import Fraction

import pytest

from tests.follow.comparison import agrees, is_refused


@dataclass(frozen=True)
class Belief:
    probability: float


@dataclass(frozen=True)
class Offer:
    seller: str
    price: int = field(default=0, compare=False)


def test_a_key_of_two_types_is_refused_where_they_differ():
    def fee(price):
        return lambda x, y: {price: 5}.get(price if x > 0 else 0.0, 0)

    is_refused(fee(Fraction(1, 10)), "a float or a Fraction")
    agrees(fee(Fraction(1, 4)))
    is_refused(lambda x, y: len({Belief(1 - 0.5**60), Belief(1.0)}), "rounded")


def test_the_keys_of_dictionaries_combine_as_sets():
    def unmatched(x, y):
        wishes, matched = dict.fromkeys("abc"), {"a": 0} if x > y else {"b": 0, "d": 0}
        sets = wishes.keys() - matched.keys(), {"a"} & matched.keys(), matched.keys() | ["c"]
        return [("a" in one) + 2 * len(one) for one in sets]

    agrees(unmatched)
    is_refused(lambda x, y: next(iter({"a": x, "b": y}.keys() - [])), "order")


@pytest.mark.parametrize("add", [lambda key: {key}, lambda key: {key: 1}])
@pytest.mark.parametrize(
    ("first", "second"),
    [(Offer("ann"), Offer("ann", 30)), (1, True), (1, 1.0), ((1, 2), (1, Fraction(2)))],
)
def test_two_paths_may_not_store_them(first, second, add):
    def merged(x, y):
        book = add(first)
        book.clear()
        if x > y:
            book |= add(first)
        else:
            book |= add(second)
        return len(book)

    is_refused(merged, "a key differs")


def test_keys_that_are_alike_merge():
    def posted(x, y):
        book = {}
        if x > y:
            book[Offer("ann", 1)] = x
        else:
            book[Offer("ann", 1)] = y
        return sum(offer.price * units for offer, units in book.items())

    agrees(posted)


@dataclass
class Bidder:
    name: str
    wealth: int = 0

    def __hash__(self):
        return hash(self.name)


@dataclass
class Lot:
    size: int

    __hash__ = object.__hash__


def test_a_key_may_change_but_not_its_hash():
    def changed(field, value):
        def won(x, y):
            ann = Bidder("ann")
            book = {ann: 1}
            setattr(ann, field, value)
            if x > y:
                book["bob"] = 2
            return book.get(ann, 0)

        return won

    agrees(changed("wealth", 3))
    is_refused(changed("name", "eve"), "changes its hash")


def test_equal_members_with_different_hashes_are_two():
    def sold(x, y):
        lots = set()
        if x > y:
            lots.add(Lot(1))
        return Lot(1) in lots

    agrees(sold)


def test_a_new_key_needs_one_type():
    is_refused(lambda x, y: len({1 if x > y else Fraction(1, 2): 0}), "several types")
    agrees(lambda x, y: {1: x}.get(1 if x > y else Fraction(1, 2), y))


@pytest.mark.parametrize("kind", [set, frozenset])
def test_sets_compare(kind):
    def compared(x, y):
        a = kind(k for k in range(3) if x > k - 1)
        b = {k for k in range(3) if y > k / 2}
        orders = [a == b, a != b, a < b, a <= b, a > b, a >= b, b == a, a == [0]]
        return [*orders, a.issubset([0, 1]), a.issuperset(b), b.issubset(a)]

    agrees(compared)


def test_the_compiler_may_reorder_a_set_of_constants():
    is_refused(lambda x, y: [x * price for price in {5, 45}], "order")
    agrees(lambda x, y: [x * price for price in {1, 0}])
