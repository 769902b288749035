"""Where expected GFT and the law of two-bit feedback are constant, for a finite distribution.

Every value comes from `distribution.expected_gft` and `distribution.feedback_law`. The cells
that all valuations answer alike form one box, and from a box to the one above it only the atoms
whose buyer changes its answer are evaluated again, so n atoms cost O(n²).
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from math import lcm
from operator import add, sub
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from algorithms.trade.cells import Interval, pieces
from algorithms.trade.distribution import Distribution, expected_gft, feedback_law
from algorithms.trade.family import Family, family
from algorithms.trade.polynomial import Polynomial, polynomial
from algorithms.trade.protocol import check_prices, two_bits
from gamecert.core.errors import InputError
from gamecert.core.exact import rational
from gamecert.core.formula import Scalar

MAX_WORK = 100_000
"""The most atoms × distinct valuations of the seller. Values above `_SHORT_BITS` lower it."""

_SHORT_BITS = 512

Law: TypeAlias = tuple[Polynomial, ...]
"""The probabilities of `distribution.SIGNALS`."""

V = TypeVar("V")


class Box(NamedTuple):
    """The pairs of prices from two intervals that have p ≤ q."""

    p: Interval
    q: Interval

    def holds(self, p: Scalar, q: Scalar) -> bool:
        return bool(self.p.holds(p) and self.q.holds(q) and p <= q)


@dataclass(frozen=True)
class Region(Generic[V]):
    """All the prices that give one value, as disjoint boxes."""

    value: V
    boxes: tuple[Box, ...]

    def holds(self, p: Scalar, q: Scalar) -> bool:
        return any(box.holds(p, q) for box in self.boxes)


@dataclass(frozen=True)
class Table:
    """Two partitions of the price triangle. `gft` runs from high to low just above parameter 0."""

    family: Family
    gft: tuple[Region[Polynomial], ...]
    feedback: tuple[Region[Law], ...]


class Posted(NamedTuple):
    """What one pair of prices earns and reveals."""

    expected_gft: Polynomial
    feedback: Law


def post(distribution: Family | Iterable[Sequence[Scalar]], p: object, q: object) -> Posted:
    """The expected GFT and the law of two-bit feedback at one pair of prices."""
    prices = rational(p), rational(q)
    check_prices(*prices)
    gft, *law = _values(family(distribution).atoms, *prices)
    return Posted(gft, tuple(law))


def gft_table(distribution: Family | Iterable[Sequence[Scalar]]) -> Table:
    """The regions of a distribution, symbolic in its parameter."""
    checked = family(distribution)
    atoms = checked.atoms
    limit = MAX_WORK * _SHORT_BITS // max(_SHORT_BITS, _value_bits(atoms))
    if len(atoms) * len({atom.seller for atom in atoms}) > limit:
        raise InputError(
            f"too large for a whole table: atoms × distinct seller valuations is over {limit:,};"
            " one pair of prices can still be evaluated"
        )
    columns = list(_columns(atoms))
    gft = _regions(columns, lambda values: values[0])
    zeros = (0,) * max(region.value.degree for region in gft)
    gft.sort(key=lambda region: (region.value.coefficients + zeros)[: len(zeros) + 1], reverse=True)
    return Table(checked, tuple(gft), tuple(_regions(columns, lambda values: values[1:])))


def is_informative(law: Law) -> bool:
    """Whether feedback with this law says anything about the parameter."""
    return any(probability.name for probability in law)


_Values: TypeAlias = tuple[Polynomial, ...]
_Column: TypeAlias = tuple[Interval, list[tuple[Interval, _Values]]]


def _value_bits(atoms: Distribution) -> int:
    """About the length of one expected GFT."""
    numbers = {x for s, b, weight in atoms for x in (s, b, *weight.coefficients)}
    longest: int = lcm(*(x.denominator for x in numbers)) * max(abs(x.numerator) for x in numbers)
    return longest.bit_length() * max(len(atom.probability.coefficients) for atom in atoms)


def _values(atoms: Distribution, p: Fraction, q: Fraction) -> _Values:
    return tuple(map(polynomial, (expected_gft(atoms, p, q), *feedback_law(atoms, p, q))))


class _Run(NamedTuple):
    """Consecutive pieces of an axis, and the valuation whose answer changes on entering them."""

    first: Interval
    last: Interval
    mover: Fraction | None


def _runs(
    axis: Sequence[Interval], values: Container[Fraction], accepts: Callable[..., Scalar]
) -> list[_Run]:
    """Between two pieces, only the valuation that lies on their common end can change its mind."""
    runs = [_Run(axis[0], axis[0], None)]
    for before, piece in pairwise(axis):
        cut = piece.low
        if cut in values and accepts(before.middle, cut) != accepts(piece.middle, cut):
            runs.append(_Run(piece, piece, cut))
        else:
            runs[-1] = runs[-1]._replace(last=piece)
    return runs


def _columns(atoms: Distribution) -> Iterator[_Column]:
    """For each run of p that the sellers answer alike, the runs of q that the buyers do."""
    by_seller, by_buyer = defaultdict(list), defaultdict(list)
    for atom in atoms:
        by_seller[atom.seller].append(atom)
        by_buyer[atom.buyer].append(atom)
    axis = pieces(atoms)
    rows = _runs(axis, by_buyer, lambda q, buyer: two_bits(q, q, 0, buyer)[1])
    heights = [row.last.middle for row in rows]
    steps: dict[Fraction | None, _Values] = {}  # by buyer: the change on entering its row
    for column in _runs(axis, by_seller, lambda p, seller: two_bits(p, p, seller, 1)[0]):
        for atom in by_seller.get(column.mover, ()):
            steps.pop(atom.buyer, None)
        p = column.first.middle
        lowest = bisect_left(heights, p)
        values = _values(atoms, p, heights[lowest])
        # The lowest box meets the diagonal, so it may as well start at 0, like its neighbours.
        stack = [(axis[0].through(rows[lowest].last), values)]
        for row, (below, q) in zip(rows[lowest + 1 :], pairwise(heights[lowest:]), strict=True):
            if row.mover not in steps:
                movers = by_buyer[row.mover]
                steps[row.mover] = tuple(map(sub, _values(movers, p, q), _values(movers, p, below)))
            values = tuple(map(add, values, steps[row.mover]))
            stack.append((row.first.through(row.last), values))
        yield column.first.through(column.last), stack


def _regions(columns: Sequence[_Column], pick: Callable[[_Values], V]) -> list[Region[V]]:
    """Join boxes of one value: up each column, and then across columns."""
    boxes: dict[V, list[Box]] = {}
    open_boxes: dict[tuple[V, Interval], int] = {}
    for p, stack in columns:
        previous, open_boxes = open_boxes, {}
        for value, group in groupby(stack, lambda entry: pick(entry[1])):
            run = [interval for interval, _ in group]
            q, found = run[0].through(run[-1]), boxes.setdefault(value, [])
            position = open_boxes[value, q] = previous.get((value, q), len(found))
            if position < len(found):
                found[position] = Box(found[position].p.through(p), q)
            else:
                found.append(Box(p, q))
    return [Region(value, tuple(map(_tight, found))) for value, found in boxes.items()]


def _tight(box: Box) -> Box:
    """The same pairs, without the prices that p ≤ q rules out."""
    p, q = box
    if (q.high, q.closed[1]) < (p.high, p.closed[1]):
        p = p.through(q)
    if (p.low, not p.closed[0]) > (q.low, not q.closed[0]):
        q = p.through(q)
    return Box(p, q)
