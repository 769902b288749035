"""Markets in TOML or JSON. A number means exactly what is written: 0.1 is 1/10."""

import json
import re
import tomllib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from algorithms.market.floats import exact_market
from algorithms.market.model import Independent, Market
from algorithms.market.names import buyer_names, seller_names
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.files import write_file
from gamecert.finite.files import game_text, table_in
from instances.market.document import parse_market

_DEEP_KEY = re.compile(
    r"""\.(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){128}"""
)
"""A dotted key with more parts than a name has room for. tomllib's memory grows as their square."""

_HINTS = {
    r"[=:\[,]\s*-?\d+ */ *\d+\s*[,\]}\n]": 'put a fraction in quotation marks, as in "1/3"',
    r"(?m)(?:^|[{,]) *\w+(?:\+\w+)+ *=": 'put a name with + in quotation marks, as in "a+b"',
}
"""Common slips, for which the parsers' own messages name the place but not the cause."""


def read_market(path: str | PathLike[str]) -> Market:
    """The market in a file. It is JSON if it opens with a brace, and TOML otherwise."""
    text = game_text(Path(path))
    if table_in(Path(path), text):
        raise InputError(
            f"{path}: this is a table of payoffs with no transaction cost, not a market"
        )
    return market_in(Path(path), text)


def market_in(path: Path, text: str) -> Market:
    is_json = text.lstrip().startswith("{") or _names_json(path)
    try:
        # Decimals stay text, since a float would round them.
        if is_json:
            document = json.loads(
                text, parse_float=str, parse_constant=str, object_pairs_hook=_without_repeats
            )
        elif _DEEP_KEY.search(text):
            raise InputError("a key is nested too deeply")
        else:
            document = tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
        return parse_market(document)
    except (json.JSONDecodeError, tomllib.TOMLDecodeError) as error:
        cause = f"not valid {'JSON' if is_json else 'TOML'}: {error!s:.200}"
        cause += "".join(f"; {hint}" for slip, hint in _HINTS.items() if re.search(slip, text))
    except InputError as error:
        cause = str(error)
    except RecursionError:
        cause = "nested too deeply"
    except ValueError:  # Python refuses to convert it
        cause = "an integer has thousands of digits"
    raise InputError(f"{path}: {cause}")


def write_market(market: Market, path: str | PathLike[str], comment: str = "") -> None:
    """Write JSON if the name ends in .json, and otherwise TOML, headed by `comment`."""
    document = _document(exact_market(market))
    try:
        parse_market(document)
    except InputError as error:
        raise InputError(f"{path}: this market could not be read back: {error}") from None
    text = _value(document) if _names_json(path) else _toml(document, comment)
    write_file(Path(path), text + "\n")


def _names_json(path: str | PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".json"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"the key {excerpt(key)} is given twice")
        table[key] = value
    return table


def _document(market: Market) -> dict[str, Any]:
    buyers = buyer_names(market)
    return {
        "sellers": list(seller_names(market)),
        "buyers": list(buyers),
        "alpha": _numbers([market.alpha])[0],
        "gain": dict(zip(buyers, map(_numbers, market.gains), strict=True)),
        "externality": [
            {"from": buyers[source], "to": buyers[target]}
            | (
                {"loss": _numbers(table.losses)}
                if isinstance(table, Independent)
                else {"joint": [_numbers(row) for row in table.losses]}
            )
            for (source, target), table in market.externality.items()
        ],
    }


def _numbers(values: Sequence[object]) -> list[int | str]:
    """Small integers are bare. Other numbers are quoted, which every reader keeps exact."""
    return [
        int(number) if number.denominator == 1 and abs(number) < 2**53 else str(number)
        for number in map(rational, values)
    ]


def _toml(document: dict[str, Any], comment: str) -> str:
    lines = [f"# {line}".rstrip() for line in comment.splitlines()]
    lines += [f"{key} = {_value(document[key])}" for key in ("sellers", "buyers", "alpha")]
    lines += ["", "[gain]"]
    for name, gains in document["gain"].items():
        key = name if name.isascii() and name.isalnum() else _value(name)
        lines.append(f"{key} = {_value(gains)}")
    for entry in document["externality"]:
        lines += ["", "[[externality]]"]
        lines += [f"{key} = {_value(value)}" for key, value in entry.items()]
    return "\n".join(lines)


def _value(value: object) -> str:
    """TOML spells printable strings, integers and lists as JSON does."""
    return json.dumps(value, ensure_ascii=False)
