"""A market of n buyers, for every n at once. Its entries are the values of two functions."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from algorithms.market.model import Joint, Market, Profile
from gamecert.audit.api import Seq
from gamecert.follow.term import Number

Entries: TypeAlias = Callable[..., Any]

# As a parameter's annotation: an order for each buyer. The model reads it as it reads a tuple.
if TYPE_CHECKING:
    AnyProfile = Profile
else:
    AnyProfile = Seq


class _Table:
    """`table[key]` and `table.get(key)` are worked out when they are read."""

    def __init__(self, entry: Callable[[Any], Any], length: int = 0) -> None:
        self.get, self._length = entry, length

    def __getitem__(self, key: Any) -> Any:
        return self.get(key)

    def __len__(self) -> int:
        return self._length


def market_of(n: int, gain: Entries, loss: Entries, alpha: Number = 0, orders: int = 0) -> Market:
    """Buyer i gains gain(i, a) from the order a, and costs j loss(i, j, a, b) if j orders b.

    The number of orders matters only to a claim that ranges over them.
    """
    gains: Any = _Table(lambda i: _Table(lambda a: gain(i, a), orders), n)

    def pair(buyers: tuple[int, int]) -> Joint:
        rows: Any = _Table(lambda a: _Table(lambda b: loss(*buyers, a, b)))
        return Joint(rows)

    externality: Any = _Table(pair)
    return Market(gains, externality, alpha)


def independent(loss: Entries) -> Entries:
    """Any independent losses."""
    return lambda i, j, a, _: loss(i, j, a)


def symmetric(loss: Entries) -> Entries:
    """Any symmetric losses, since such losses are this sum of their own halves."""
    return lambda i, j, a, b: loss(i, j, a, b) + loss(j, i, b, a)


def by_order(values: Sequence[Any], order: int) -> Any:
    """`values[order]`, for an order that is only known to be one of them."""
    found = values[-1]
    for k, value in enumerate(values[:-1]):
        found = value if order == k else found
    return found


class _Profile:
    """An order for each buyer, worked out when it is read. A `use` takes it as a function."""

    def __init__(self, buyers: range, order: Callable[[int], Any]) -> None:
        self._buyers, self._order = buyers, order

    def __call__(self, buyer: int) -> Any:
        return self._order(buyer)

    def __getitem__(self, key: int | slice) -> Any:
        return [self(i) for i in self._buyers][key] if isinstance(key, slice) else self(key)


def profile(m: Market, order: Callable[[int], Any]) -> Any:
    return _Profile(m.buyers, order)


def row(m: Market, table: Seq, k: int) -> Any:
    """The profile in which buyer i orders `table[k, i]`."""
    return profile(m, lambda i: table[k, i])
