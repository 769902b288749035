"""The random shift that hides finitely many prices from any learner (Theorems 4 and 6)."""

from collections.abc import Iterable

from gamecert.core.formula import Scalar, jitable


@jitable
def shift_value(value: Scalar, draw: Scalar) -> Scalar:
    """Halve a valuation and add the shift draw/2, which is uniform on [0, 1/2)."""
    return (value + draw) / 2


@jitable
def unshift_price(price: Scalar, draw: Scalar) -> Scalar:
    """The price that meets the original valuations as `price` meets the shifted ones."""
    return 2 * price - draw


@jitable
def clamp_price(price: Scalar, draw: Scalar) -> Scalar:
    """The nearest legal price to `unshift_price`, which is outside [0, 1] outside the window."""
    return min(max(unshift_price(price, draw), 0), 1)


def shift_pairs(
    pairs: Iterable[tuple[Scalar, Scalar]], draw: Scalar
) -> list[tuple[Scalar, Scalar]]:
    """All valuations under one shift."""
    return [(shift_value(s, draw), shift_value(b, draw)) for s, b in pairs]
