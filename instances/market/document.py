"""A market from the tables and lists of a file or of a Python caller, checked on the way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from math import isfinite
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from algorithms.market.floats import exact_market
from algorithms.market.model import Independent, Joint, Market
from algorithms.market.names import NOTHING, look_up, numbered, order_index, order_name, positions
from gamecert.core.errors import InputError
from gamecert.core.exact import MAX_DIGITS, excerpt, rational
from gamecert.core.formula import Scalar

MAX_SELLERS = 20
MAX_BUYERS = 100_000
MAX_NAME = 200
_TOO_LONG = 10**MAX_DIGITS

T = TypeVar("T")


def parse_market(document: object) -> Market:
    """The market that a TOML or JSON document describes."""
    top = _fields(document, ("sellers", "buyers", "gain"), ("alpha", "externality"))
    with _at("sellers"):
        sellers = _names(top["sellers"], MAX_SELLERS)
        for name in sellers:
            if "+" in name or name == NOTHING:
                raise InputError(f"{excerpt(name)} would read as an order; rename this seller")
    with _at("buyers"):
        buyers = _names(top["buyers"], MAX_BUYERS)
    with _at("alpha"):
        alpha = _number(top.get("alpha", 0))
    orders, index = _Orders(sellers), positions(buyers)
    with _at("gain"):
        gains = _gains(top["gain"], index, orders)
    with _at("externality"):
        entries = _list(top.get("externality", []), "a list of tables, written [[externality]]")
    externality: dict[tuple[int, int], Independent | Joint] = {}
    for number, entry in enumerate(entries, 1):
        with _at(f"externality {number}"):
            pair, table = _externality(entry, index, orders)
            if pair in externality:
                raise InputError(
                    f"the pair from {excerpt(buyers[pair[0]])} to {excerpt(buyers[pair[1]])} is "
                    f"given twice, first as externality {list(externality).index(pair) + 1}"
                )
            externality[pair] = table
    return exact_market(Market(gains, externality, alpha, buyers, sellers))


def make_market(
    gains: Any,
    externality: Mapping[tuple[int | str, int | str], Any] | None = None,
    alpha: object = 0,
    *,
    buyers: Sequence[str] | None = None,
    sellers: Sequence[str] | None = None,
) -> Market:
    """A market from lists, NumPy arrays or tables by name, of numbers, fractions or strings.

    `gains` has a row for each buyer. `externality[source, target]` is a loss for each order of the
    source or, with a row for each of those, for each order of the target too.
    """
    with _at("gain"):
        by_name = isinstance(gains, Mapping)
        rows = list(gains.values()) if by_name else _list(gains, "a row for each buyer")
        if buyers is None:
            buyers = list(gains) if by_name else numbered("buyer", len(rows))
        if not by_name and len(rows) != len(buyers):
            raise InputError(f"expected {len(buyers)} rows, one for each buyer, found {len(rows)}")
        if sellers is None and rows:
            count = len(_list(rows[0], "a list by order, since no sellers are named"))
            sellers = numbered("seller", max(count - 1, 1).bit_length())
    if not isinstance(externality, Mapping | None):
        raise InputError("externality: expected a dictionary by (source, target)")
    names, entries = dict(enumerate(buyers)), []
    for pair, table in (externality or {}).items():
        with _at(f"externality {excerpt(pair)}"):
            if not (isinstance(pair, tuple) and len(pair) == 2):
                raise InputError("expected a pair of buyers")
            cells = list(table.values()) if isinstance(table, Mapping) else _list(table, "a list")
        joint = any(
            isinstance(c, Mapping | list | tuple) or getattr(c, "ndim", 0) for c in cells[:1]
        )
        source, target = (names.get(end, end) if isinstance(end, Integral) else end for end in pair)
        entries.append({"from": source, "to": target, "joint" if joint else "loss": table})
    table = gains if by_name else dict(zip(buyers, rows, strict=True))
    return parse_market(
        {
            "sellers": [] if sellers is None else sellers,
            "buyers": buyers,
            "alpha": alpha,
            "gain": table,
            "externality": entries,
        }
    )


class _Orders:
    """Reads a value for each order: a list by index or a table by name."""

    def __init__(self, sellers: Sequence[str]) -> None:
        self._sellers, self._bits, self._count = sellers, positions(sellers), 1 << len(sellers)

    def numbers(self, value: object) -> tuple[Fraction, ...]:
        return self._each(value, _number, lambda: Fraction(0))

    def matrix(self, value: object) -> tuple[tuple[Fraction, ...], ...]:
        return self._each(value, self.numbers, lambda: (Fraction(0),) * self._count)

    def _each(
        self, value: object, read: Callable[[Any], T], zero: Callable[[], T]
    ) -> tuple[T, ...]:
        if isinstance(value, Mapping):
            listed = self._by_name(value)
        else:
            listed = _list(value, "a list by order or a table by name")
            if len(listed) != self._count:
                raise InputError(
                    f"expected {self._count} entries, one for each order, found {len(listed)}"
                )
        result: list[T] = []
        try:
            for entry in listed:
                result.append(zero() if entry is _LEFT_OUT else read(entry))
        except InputError as error:
            name = order_name(self._sellers, len(result))
            raise InputError(f"order {excerpt(name)}: {error}") from None
        return tuple(result)

    def _by_name(self, table: Mapping[Any, Any]) -> Sequence[Any]:
        given: dict[int, Any] = {}
        for name, entry in table.items():
            order = order_index(self._bits, str(name))
            if order in given:
                raise InputError(f"the order {excerpt(name)} is given twice")
            given[order] = entry
        given.setdefault(0, _LEFT_OUT)
        try:
            return [given[order] for order in range(self._count)]
        except KeyError as error:
            name = order_name(self._sellers, error.args[0])
            raise InputError(f"the order {excerpt(name)} is missing") from None


_LEFT_OUT = object()


def _gains(
    table: object, buyers: Mapping[str, int], orders: _Orders
) -> tuple[tuple[Fraction, ...], ...]:
    if not isinstance(table, Mapping):
        raise InputError(f"expected a table by buyer, found {excerpt(table)}")
    for name in table:
        look_up(buyers, name, "buyer")
    rows = []
    for name in buyers:
        if name not in table:
            raise InputError(f"the buyer {excerpt(name)} is missing")
        with _at(f"buyer {excerpt(name)}"):
            rows.append(orders.numbers(table[name]))
    return tuple(rows)


def _externality(
    entry: object, buyers: Mapping[str, int], orders: _Orders
) -> tuple[tuple[int, int], Independent | Joint]:
    table = _fields(entry, ("from", "to"), ("loss", "joint"))
    pair = look_up(buyers, table["from"], "buyer"), look_up(buyers, table["to"], "buyer")
    if pair[0] == pair[1]:
        raise InputError(f"'from' and 'to' are both {excerpt(table['to'])}")
    if ("loss" in table) == ("joint" in table):
        raise InputError("give exactly one of 'loss' and 'joint'")
    if "loss" in table:
        with _at("loss"):
            return pair, Independent(orders.numbers(table["loss"]))
    with _at("joint"):
        return pair, Joint(orders.matrix(table["joint"]))


def _fields(value: object, required: Sequence[str], optional: Sequence[str]) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"expected a table with {', '.join(required)}, found {excerpt(value)}")
    known = positions([*required, *optional])
    for key in value:
        look_up(known, key, "key")
    for key in required:
        if key not in value:
            raise InputError(f"the key {key!r} is missing")
    return value


def _names(value: object, most: int) -> tuple[str, ...]:
    names = _list(value, "a list of names")
    if not 1 <= len(names) <= most:
        raise InputError(f"expected from 1 to {most:,} names, found {len(names):,}")
    seen = set()
    for name in names:
        if not (isinstance(name, str) and name.isprintable() and 0 < len(name) <= MAX_NAME):
            raise InputError(
                f"a name is 1 to {MAX_NAME} printable characters in quotes, not {excerpt(name)}"
            )
        if name != name.strip():
            raise InputError(f"{excerpt(name)} begins or ends with a space")
        if name in seen:
            raise InputError(f"{excerpt(name)} is given twice")
        seen.add(name)
    return tuple(names)


def _list(value: Any, expected: str) -> Sequence[Any]:
    if getattr(value, "ndim", 0):
        array = np.asarray(value)  # tolist() would lengthen a float32's decimal
        return list(array if array.dtype.kind == "f" and array.itemsize != 8 else array.tolist())
    if not isinstance(value, list | tuple):
        raise InputError(f"expected {expected}, found {excerpt(value)}")
    return value


def _number(value: object) -> Scalar:
    """A float stays one until the whole market is known, since its noise is judged by the rest."""
    if isinstance(value, float) and isfinite(value):
        return value
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value
    return _literal(value) if isinstance(value, (str, int, float)) else rational(value)


@lru_cache(maxsize=2**14, typed=True)
def _literal(value: str | int | float) -> Fraction:
    """Tables repeat their numbers, and reading one costs far more than looking it up."""
    if isinstance(value, int) and abs(value) >= _TOO_LONG:
        raise InputError(f"an integer has more than {MAX_DIGITS} digits")
    return rational(value)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
