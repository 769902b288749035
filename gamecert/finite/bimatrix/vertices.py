"""The vertices of a face, by the double description method, which degeneracy does not slow.

The face is a cross-section of a cone. The cone starts as the orthant of the free variables, and is
cut by one basic variable after another.
"""

from collections.abc import Callable, Iterator
from math import gcd, inf
from operator import mul
from typing import TypeAlias

from gamecert.finite.bimatrix.face import Face

Vertex: TypeAlias = tuple[int, ...]
"""A mixed strategy, as whole numbers in proportion and in lowest terms."""

_Ray: TypeAlias = tuple[int, int, list[int]]
"""A ray: the cutting variable's value, the bits of the positive variables, and coordinates."""


def vertices(
    face: Face, own: range, check: Callable[[], None], most: float = inf
) -> dict[int, Vertex] | None:
    """Each vertex under the bits of its positive variables; None if past `most` rays on the way."""
    width = 1 + len(face.free)
    # The first coordinate scales the right-hand side. Its bit lies above those of all labels.
    bits = [1 << label for label in (1 + max(face.free + face.basic), *face.free)]
    rays = [(bit, [int(c == k) for c in range(width)]) for k, bit in enumerate(bits)]
    forms = {
        label: [row[0], *(-entry for entry in row[1:width])]
        for label, row in zip(face.basic, face.rows, strict=True)
    }
    for label in sorted(forms, key=lambda label: label not in own):
        evaluated = [(sum(map(mul, forms[label], point)), signs, point) for signs, point in rays]
        cut = [
            (s | 1 << label if value else s, point) for value, s, point in evaluated if value >= 0
        ]
        for (above, high, first), (below, low, second) in _edges(evaluated, bits, width, check):
            point = [above * b - below * a for a, b in zip(first, second, strict=True)]
            cut.append((high | low, _lowest(point)))
            if len(cut) > most:
                return None
        rays = cut
        bits.append(1 << label)
    places = {label: c for c, label in enumerate(face.free, 1)}

    def weight(label: int, point: list[int]) -> int:
        if label in forms:
            return sum(map(mul, forms[label], point))
        return face.scale * point[places[label]] if label in places else 0

    return {
        signs ^ bits[0]: tuple(_lowest([weight(label, point) for label in own]))
        for signs, point in rays
        if point[0]
    }


def _edges(
    rays: list[_Ray], bits: list[int], width: int, check: Callable[[], None]
) -> Iterator[tuple[_Ray, _Ray]]:
    """The pairs of adjacent rays on opposite sides of the cut: no third ray shares their zeros."""
    below = [ray for ray in rays if ray[0] < 0]
    if not below:
        return
    zero_on = [
        (bit, int("".join(["0" if signs & bit else "1" for _, signs, _ in rays]), 2))
        for bit in bits
    ]
    everyone, most_positive = (1 << len(rays)) - 1, len(bits) - width + 2
    for high in rays:
        if high[0] > 0:
            check()
            signs = high[1]
            zeros = [(bit, holders) for bit, holders in zero_on if not signs & bit]
            for low in [low for low in below if (signs | low[1]).bit_count() <= most_positive]:
                sharing = everyone
                for bit, holders in zeros:
                    if not low[1] & bit:
                        sharing &= holders
                if sharing.bit_count() == 2:
                    yield high, low


def _lowest(numbers: list[int]) -> list[int]:
    divisor = gcd(*numbers)
    return numbers if divisor == 1 else [number // divisor for number in numbers]
