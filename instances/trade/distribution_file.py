"""A distribution file: CSV with the columns seller, buyer and probability."""

from collections.abc import Iterator
from functools import lru_cache
from os import PathLike
from pathlib import Path

from algorithms.trade.distribution import Atom
from algorithms.trade.family import AtomError, Family, family
from gamecert.core.errors import InputError
from gamecert.core.sheet import Sheet, decimal_points
from instances.trade.columns import open_pairs
from instances.trade.probability import parse_probability

MAX_BYTES = 4 * 2**20


def read_distribution(
    path: str | PathLike[str], seller_column: str | None = None, buyer_column: str | None = None
) -> Family:
    """The distribution in a file. Its probabilities may be polynomials in one parameter."""
    sheet = open_pairs(Path(path), MAX_BYTES, seller_column, buyer_column, "probability")
    rows = dict(_atoms(sheet))
    try:
        return family(rows.values())
    except AtomError as error:
        raise sheet.error(list(rows)[error.position], error.cause) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _atoms(sheet: Sheet) -> Iterator[tuple[int, Atom]]:
    parse = lru_cache(maxsize=1024)(parse_probability)
    for row in sheet.rows():
        seller, buyer = (sheet.number(row.cells[side], row.line, side) for side in (0, 1))
        try:
            probability = parse(decimal_points(row.cells[2]))
        except InputError as error:
            raise sheet.error(row.line, str(error), 2) from None
        yield row.line, Atom(seller, buyer, probability)
