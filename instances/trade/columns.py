"""Which columns of a file hold the valuations, and what to suggest where that is not plain.

Nothing is read on a guess. A guess only goes into the message, as the options to give.
"""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise
from pathlib import Path
from typing import TypeAlias

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from gamecert.core.sheet import Sheet, column_key, looks_numeric, open_sheet
from gamecert.report.wording import first_few

SIDES = {"seller": 0, "sellers": 0, "sell": 0, "s": 0, "buyer": 1, "buyers": 1, "buy": 1, "b": 1}
"""What a side column may hold, in any letter case."""

# Words in a column's name, and the side that each points to.
_VALUATION = {
    **dict.fromkeys(("cost", "costs", "wta", "accept", "c"), 0),
    **dict.fromkeys(("wtp", "pay", "redemption", "v"), 1),
    **dict.fromkeys(("valuation", "valuations", "value", "values", "val"), None),
    **dict.fromkeys(("reservation", "reserve", "willingness", "limit"), None),
}
_OFFER = {"ask": 0, "offer": 0, "bid": 1}
_ROUND = {"round", "period", "pair", "match", "t", "time", "group", "market", "session"}
_IDENTITY = {"id", "no", "nr", "num", "number", "name", "index"}

Sample: TypeAlias = dict[str, list[str]]
Options: TypeAlias = dict[str, list[str]]


class ColumnsError(InputError):
    """A fault that naming the columns would mend. The message shows the arguments to give."""

    def __init__(self, fault: str, options: Options) -> None:
        self.fault, self.options = fault, options
        given = (f"{k}_column={v if v[1:] else v[0]!r}" for k, v in options.items())
        super().__init__(f"{fault}; give {', '.join(given)}")

    def __reduce__(self) -> tuple[type, tuple[str, Options]]:
        return type(self), (self.fault, self.options)

    def for_command(self) -> InputError:
        """The same message, with command-line options."""
        given = (f"--{k}-column {shlex.quote(v)}" for k, vs in self.options.items() for v in vs)
        return InputError(f"{self.fault}; give {' '.join(given)}")


def open_pairs(path: Path, limit: int, seller: str | None, buyer: str | None, *more: str) -> Sheet:
    """A file with a seller and a buyer in each row. None stands for the usual name."""
    sheet = _open(path, limit, [seller or "seller", buyer or "buyer", *more], by_trader=False)
    sample = sheet.sample()
    used = [sheet.header[index] for index in sheet.columns]
    others = [name for name in _numeric(sample) if name not in used]
    rivals = [name for name in others if _fit(name)]
    if not rivals and len(others) > 1 and all(_counts_up(sample[name]) for name in used[:2]):
        rivals = others
    for side, (name, given) in enumerate(zip(used, (seller, buyer), strict=False)):
        own = [rival for rival in rivals if _side(rival) != 1 - side]
        if own and not given and not any(map(_is_fractional, sample[name])):
            guess = _guess_pair(rivals)
            if guess == (None, None):
                guess = "NAME", "NAME"
            raise ColumnsError(
                f"{path}: the column {excerpt(name)} may only number the traders, and the"
                f" valuations may be in {first_few(rivals)}. Name the columns that hold them",
                {
                    "seller": [seller or guess[0] or used[0]],
                    "buyer": [buyer or guess[1] or used[1]],
                },
            )
    return sheet


def open_traders(
    path: Path, limit: int, side: str | None, value: str | None, rounds: Sequence[str]
) -> Sheet:
    """A file with one trader in each row. Its wanted columns are value, side and rounds."""
    if value and side and rounds:
        return _open(path, limit, [value, side, *rounds], by_trader=True)
    sheet = open_sheet(path, [name for name in (value, side, *rounds) if name], limit)
    given = {"side": [side or ""], "value": [value or ""], "round": list(rounds) or [""]}
    options = _guess_traders(sheet.sample()) | {k: v for k, v in given.items() if all(v)}
    fault = f"{path}: one row for each trader needs the columns of the side, value and round"
    raise ColumnsError(fault, options)


def round_advice(sheet: Sheet, fault: InputError) -> InputError:
    """Where a round has too many traders, other columns may tell the pairs apart."""
    value, side, *rounds = (sheet.header[index] for index in sheet.columns)
    guess = _guess_rounds(sheet.sample(), side, value)
    if guess is None or set(guess) == set(rounds):
        return fault
    return ColumnsError(str(fault), {"round": guess})


def _open(path: Path, limit: int, names: list[str], *, by_trader: bool) -> Sheet:
    keys = list(map(column_key, names))
    if twice := [name for name in names if keys.count(column_key(name)) > 1]:
        raise InputError(f"{path}: the column {excerpt(twice[0])} is given for two purposes")
    sheet = open_sheet(path, names, limit)
    header, sample = list(map(column_key, sheet.header)), sheet.sample()
    try:
        sheet.columns  # noqa: B018
    except InputError as error:
        if set(keys if by_trader else keys[:2]) <= set(header):
            raise
        fault = f"{error}, only {first_few(map(excerpt, sample))}"
        options = _guess_traders(sample)
        if not by_trader and (len(keys) > 2 or options["side"] == ["NAME"]):
            guess = _guess_pair(_numeric(sample))
            known = [name if key in header else "" for name, key in zip(names, keys, strict=True)]
            options = {
                "seller": [guess[0] or known[0] or "NAME"],
                "buyer": [guess[1] or known[1] or "NAME"],
            }
        raise ColumnsError(fault, options) from None
    return sheet


def _guess_pair(names: list[str]) -> tuple[str | None, str | None]:
    """The likeliest columns of the seller's and of the buyer's valuation."""
    likely = [n for n in names if _fit(n) or (_side(n) is not None and not _words(n) & _IDENTITY)]
    likely.sort(key=_fit, reverse=True)
    seller = next((name for name in likely if _side(name) == 0), None)
    # Beside a seller's cost, a plain "value" is the buyer's.
    buyers = (1, None) if seller else (1,)
    return seller, next((name for name in likely if _side(name) in buyers), None)


def _guess_traders(sample: Sample) -> Options:
    sides = (k for k, cells in sample.items() if {SIDES.get(c.lower()) for c in cells} >= {0, 1})
    values = [name for name in _numeric(sample) if _fit(name)]
    side = next(sides, "NAME")
    value = max(values, key=_fit, default="NAME")
    rounds = _guess_rounds(sample, side, value) if side in sample else None
    return {"side": [side], "value": [value], "round": rounds or ["NAME"]}


def _guess_rounds(sample: Sample, side: str, value: str) -> list[str] | None:
    """The fewest columns whose labels go with at most one seller and one buyer, and mostly both."""
    names = [name for name in sample if name not in (side, value) and all(sample[name])]
    names.sort(key=lambda name: not _words(name) & _ROUND)
    for size in (1, 2, 3):
        for chosen in combinations(names[:8], size):
            labels = list(zip(*(sample[name] for name in chosen), strict=True))
            traders = set(zip(labels, map(str.lower, sample[side]), strict=True))
            paired = list(Counter(labels).values()).count(2)
            if len(traders) == len(labels) < 4 * paired:
                return [name for name in sample if name in chosen]
    return None


def _words(name: str) -> set[str]:
    """The words of `seller_cost`, `SellerCost` or `sellercost`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return set(re.findall("sellers?|buyers?|[a-z]+", re.sub("['’]s", "", spaced)))


def _side(name: str) -> int | None:
    """0 if a column's name speaks of the seller, and 1 if of the buyer."""
    sides = (side for word, side in (SIDES | _VALUATION | _OFFER).items() if word in _words(name))
    return next((side for side in sides if side is not None), None)


def _fit(name: str) -> int:
    """2 for the name of a valuation, 1 for that of a price that a trader asks or bids, else 0."""
    words = _words(name)
    if words & _IDENTITY:
        return 0
    asked = words & _OFFER.keys() or ("price" in words and _side(name) is not None)
    return 2 if words & _VALUATION.keys() else int(bool(asked))


def _numeric(sample: Sample) -> list[str]:
    return [name for name, cells in sample.items() if any(map(looks_numeric, cells))]


def _is_fractional(cell: str) -> bool:
    return looks_numeric(cell) and not re.fullmatch(r"\d+(?:[.,]0+)?", cell)


def _counts_up(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,18}", cell)]
    return len(cells) == len(numbers) > 2 and all(b == a + 1 for a, b in pairwise(numbers))
