"""Gambit's strategic-form files, in both dialects: a list of payoffs, or a list of outcomes."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Context, Inexact
from fractions import Fraction
from itertools import chain, islice
from math import prod
from pathlib import Path
from typing import NoReturn

from gamecert.core.errors import InputError, LimitReached
from gamecert.core.exact import MAX_DIGITS, excerpt, rational
from gamecert.core.files import read_text, write_file
from gamecert.core.formula import Scalar
from gamecert.finite.names import distinct
from gamecert.finite.normal_form import MAX_PLAYERS, NormalForm, check_shape, packed, scaled

MAX_BYTES = 64 * 2**20

_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(rf'[\s,]*+({_QUOTED}|[{{}}"]|[^\s,{{}}"]++|)', re.DOTALL)
_OUTCOME = re.compile(rf'\{{\s*+{_QUOTED}([^{{}}"]*+)\}}[\s,]*+', re.DOTALL)
_EXACT, _TOO_LONG = Context(prec=MAX_DIGITS, traps=[Inexact]), 10**MAX_DIGITS
_POWERS = [10**digits for digits in range(80)]
_SEPARATING_COMMA = re.compile(r",(?!\S)")


def read_nfg(path: Path | str) -> NormalForm:
    """The game in an `.nfg` file. Decimals mean exactly what is written."""
    return parse_nfg(Path(path), read_text(Path(path), MAX_BYTES))


def parse_nfg(path: Path, text: str) -> NormalForm:
    try:
        return _Parser(text).game()
    except (InputError, LimitReached) as error:
        raise InputError(f"{path}: {error}") from None


def write_nfg(game: NormalForm, path: Path | str) -> None:
    """Write the game so that Gambit reads the same exact payoffs, one profile to a line."""
    players = _labels(game.player_names or [""] * len(game.shape), "Player {}", 1)
    strategies = [_labels(names, "#{}", 0) for names in game.strategy_names] or map(str, game.shape)
    header = f"NFG 1 R {_quote(game.title)} {players}\n{{ {' '.join(strategies)} }}\n"
    order = _reversed_axes(game.shape)
    columns = []
    for player in game.players:
        entries = game.entries(player)
        texts = {entry: _number(game.exact(entry)) for entry in set(entries)}
        columns.append([texts[entries[position]] for position in order])
    write_file(Path(path), "\n".join([header, *map(" ".join, zip(*columns, strict=True)), ""]))


def _number(value: Fraction) -> str:
    """As a fraction or a decimal, whichever is exact and shorter."""
    top, bottom = value.as_integer_ratio()
    if max(abs(top), bottom) < _TOO_LONG:
        forms = [str(value)]
        with suppress(Inexact):
            forms.append(f"{_EXACT.divide(top, bottom):f}")
        if len(text := min(forms, key=len)) <= MAX_DIGITS:
            return text
    raise LimitReached(f"a payoff is longer than the {MAX_DIGITS} characters that a file may hold")


def _quote(text: str) -> str:
    """Gambit keeps a lone backslash as it is, and has no way to read the others back."""
    if re.search(r'\\(?:["\\]|\Z)', text):
        raise InputError(
            f"Gambit cannot read the name {excerpt(text)}: it has a backslash at its end, or "
            "before a quotation mark or another backslash"
        )
    return '"' + text.replace('"', '\\"') + '"'


def _labels(names: Sequence[str], fallback: str, first: int) -> str:
    """Gambit wants distinct labels, with no control characters and only single spaces within."""
    spaced = [" ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", name).split()) for name in names]
    return f"{{ {' '.join(map(_quote, distinct(spaced, fallback, first)))} }}"


def _reversed_axes(shape: Sequence[int]) -> list[int]:
    """The lexicographic position of each profile, listed with the first player changing fastest."""
    positions = [0]
    for player in reversed(range(len(shape))):
        stride = prod(shape[player + 1 :])
        steps = range(0, shape[player] * stride, stride)
        positions = [position + step for position in positions for step in steps]
    return positions


def _ratio(word: str) -> tuple[int, int]:
    """A number as (numerator, denominator). The usual forms are several times faster this way."""
    if len(word) < len(_POWERS) and word.isascii() and "_" not in word:
        try:
            whole, _, decimals = word.partition(".")
            if decimals.isdigit():
                return int(whole + decimals), _POWERS[len(decimals)]
            top, _, bottom = word.partition("/")
            if bottom.isdigit() and (denominator := int(bottom)):
                return int(top), denominator
            return int(word), 1
        except ValueError:
            pass
    return rational(word).as_integer_ratio()


class _Parser:
    """Reads one token ahead: `token` begins at `start`, and is empty at the end of the text."""

    def __init__(self, text: str) -> None:
        self.text, self.token, self.start = text, "", 0
        self.take()

    def game(self) -> NormalForm:
        if self.token.upper() == "EFG":
            self.fail("this is an extensive-form game; export its strategic form as .nfg")
        self.expect("NFG")
        self.expect("1")
        self.expect("R", "D")
        title = self.label()
        players = self.labels()
        if not 1 <= len(players) <= MAX_PLAYERS:
            self.fail(f"a game has 1 to {MAX_PLAYERS} players, and this one has {len(players)}")
        self.expect("{")
        strategies = [self.labels() for _ in players] if self.token == "{" else []
        shape = [len(names) for names in strategies] or [self.count() for _ in players]
        self.expect("}")
        check_shape(shape)
        if self.token.startswith('"'):
            self.label()  # the comment
        read = self.outcome_list if self.token == "{" else self.payoff_list
        columns, denominator = read(len(players), prod(shape))
        order = _reversed_axes(shape[::-1])
        table = list(chain.from_iterable(map(column.__getitem__, order) for column in columns))
        return NormalForm(tuple(shape), packed(table), denominator, players, strategies, title)

    def payoff_list(self, players: int, size: int) -> tuple[list[list[Scalar]], int]:
        words = self.rest(players * size, "payoffs")
        entries, denominator = self.numbers(words, self.start_of)
        return [entries[player::players] for player in range(players)], denominator

    def outcome_list(self, players: int, size: int) -> tuple[list[list[Scalar]], int]:
        self.expect("{")
        words, starts = ["0"] * players, [0]  # Outcome 0 pays nothing.
        while match := _OUTCOME.match(self.text, self.start):
            words += match[1].replace(",", " ").split()
            starts.append(self.start)
            if len(words) != players * len(starts):
                self.fail(f"an outcome needs {players} payoffs, and this is {excerpt(match[1])}")
            self.start = match.end()
        self.token = ""
        self.take()
        if self.token == "{":
            self.fail('expected an outcome such as { "name" 1, 2 }')
        self.expect("}")
        entries, denominator = self.numbers(words, lambda number: starts[number // players])
        words = self.rest(size, "outcome numbers")
        chosen = dict.fromkeys(words, 0)
        for word in chosen:
            if not (_is_count(word) and int(word) < len(starts)):
                self.start = self.start_of(words.index(word))
                self.fail(f"{excerpt(word)} is no outcome from 0 to {len(starts) - 1}")
            chosen[word] = int(word)
        order = list(map(chosen.__getitem__, words))
        columns = (entries[player::players] for player in range(players))
        return [list(map(column.__getitem__, order)) for column in columns], denominator

    def rest(self, count: int, what: str) -> list[str]:
        """The remaining words. A comma inside one may be a decimal comma, so it stays."""
        words = _SEPARATING_COMMA.sub(" ", self.text[self.start :]).split(maxsplit=count)
        if len(words) != count:
            found = "more" if len(words) > count else f"{len(words):,}"
            self.numbers(words[:count], self.start_of)  # A bad word is the likelier cause.
            self.fail(f"expected {count:,} {what} from here on, found {found}")
        return words

    def numbers(self, words: list[str], start_of: Callable[[int], int]) -> tuple[list[Scalar], int]:
        # Repeated words are read once, unless the beginning shows that they are rare.
        unique = words if len(set(words[:5000])) > 4500 else list(dict.fromkeys(words))
        ratios: list[tuple[int, int]] = []
        try:
            for word in unique:
                ratios.append(_ratio(word))
        except InputError as error:
            self.start = start_of(words.index(word))
            self.fail(str(error))
        entries, denominator = scaled(ratios)
        if unique is not words:
            entries = list(map(dict(zip(unique, entries, strict=True)).get, words))
        return entries, denominator

    def take(self) -> str:
        token = self.token
        match = _TOKEN.match(self.text, self.start + len(token))
        assert match is not None  # The last alternative is empty.
        self.token, self.start = match[1], match.start(1)
        return token

    def expect(self, *choices: str) -> None:
        if self.token.upper() not in choices:
            self.unexpected(" or ".join(choices))
        self.take()

    def count(self) -> int:
        if not _is_count(self.token) or int(self.token) == 0:
            self.unexpected("a number of strategies for each player")
        return int(self.take())

    def label(self) -> str:
        if self.token == '"':
            self.fail("this quotation mark is never closed")
        if not self.token.startswith('"'):
            self.unexpected('a name in "quotation marks"')
        return re.sub(r'\\(["\\])', r"\1", self.take()[1:-1])

    def labels(self) -> list[str]:
        self.expect("{")
        names = []
        while self.token != "}":
            names.append(self.label())
        self.take()
        return names

    def unexpected(self, wanted: str) -> NoReturn:
        found = excerpt(self.token) if self.token else "the end of the file"
        self.fail(f"expected {wanted}, found {found}")

    def start_of(self, number: int) -> int:
        """Where one of the remaining words begins."""
        words = re.compile(r"[^\s,]\S*|,\S+").finditer(self.text, self.start)
        return next((word.start() for word in islice(words, number, None)), self.start)

    def fail(self, cause: str) -> NoReturn:
        line = self.text.count("\n", 0, self.start) + 1
        raise InputError(f"line {line}: {cause}")


def _is_count(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) <= 18
