"""A market of n buyers, for every n at once. Its entries are the values of two functions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from algorithms.market.model import Joint, Market, Profile
from gamecert.audit.api import Real, Seq
from gamecert.follow.term import Number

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


def market_of(
    n: int, gain: Callable[..., Real], loss: Callable[..., Real], alpha: Number = 0
) -> Market:
    """Buyer i gains gain(i, a) from the order a, and costs j loss(i, j, a, b) if j orders b."""
    gains: Any = _Table(lambda i: _Table(lambda a: gain(i, a)), n)

    def pair(buyers: tuple[int, int]) -> Joint:
        rows: Any = _Table(lambda a: _Table(lambda b: loss(*buyers, a, b)))
        return Joint(rows)

    externality: Any = _Table(pair)
    return Market(gains, externality, alpha)
