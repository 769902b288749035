"""The terms from which a sum that refutes some constraints is put together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from gamecert.kernel.polynomial import ONE, Monomial, Polynomial
from gamecert.prover.algebra import Constraint


@dataclass(frozen=True)
class Column:
    """A product of constraints (by position) and squares, or a multiple of one equation."""

    polynomial: Polynomial
    sign: str
    factors: tuple[int, ...] = ()
    squares: tuple[Polynomial, ...] = ()
    multiplier: Polynomial = ONE

    def times(self, other: "Column") -> "Column":
        return Column(
            self.polynomial * other.polynomial,
            "<" if self.sign == other.sign == "<" else "<=",
            self.factors + other.factors,
            self.squares + other.squares,
        )


UNIT = Column(ONE, "<")


def squared(root: Polynomial) -> Column:
    return Column(root * root, "<=", squares=(root,))


def singles(constraints: Sequence[Constraint]) -> list[Column]:
    """The columns of Farkas' lemma."""
    return [UNIT, *(Column(c.polynomial, c.relation, (k,)) for k, c in enumerate(constraints))]


def monomials(variables: Sequence[int], most: int) -> Iterator[Monomial]:
    for size in range(most + 1):
        yield from combinations_with_replacement(variables, size)
