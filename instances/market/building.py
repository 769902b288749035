"""What the constructions of Hossain and Chen's data-market paper have in common."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from algorithms.market.model import Joint, Market
from gamecert.core.errors import InputError
from gamecert.core.formula import Scalar

Matrix: TypeAlias = Sequence[Sequence[Scalar]]

NONE, FIRST, SECOND, BOTH = range(4)
"""The orders of a market with two sellers."""

MAX_BUYERS = 1000


def full_loss(buyers: Scalar) -> Scalar:
    """The loss to each other buyer that makes a total of 1, the most that the model allows."""
    return Fraction(1) / (buyers - 1)


def everyone(buyers: int) -> range:
    """The buyers of a construction, which needs two for there to be any externality."""
    check_count("buyers", buyers, 2, MAX_BUYERS)
    return range(buyers)


def check_count(noun: str, count: int, least: int, most: int) -> None:
    if not least <= count <= most:
        raise InputError(f"this construction takes {least} to {most:,} {noun}, not {count}")


def symmetric_market(gains: Matrix, losses: Mapping[tuple[int, int], Matrix]) -> Market:
    """Buyers i and j each lose `losses[i, j][a][b]` when i has order a and j has order b."""
    forth = {pair: Joint(matrix) for pair, matrix in losses.items()}
    back = {(j, i): Joint(list(zip(*matrix, strict=True))) for (i, j), matrix in losses.items()}
    return Market(gains, forth | back)
