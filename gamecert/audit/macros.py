"""Expands a paper's LaTeX macros, so that every output sees only standard commands."""

import re
from collections.abc import Mapping

from gamecert.core.errors import InputError

_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|\S")
_MAX_EXPANSIONS = 1000


def expand(text: str, macros: Mapping[str, str]) -> str:
    """A macro takes as many arguments as the highest of #1 to #9 in its body."""
    bodies = {"\\" + name.removeprefix("\\"): body for name, body in macros.items()}
    position = expansions = 0
    while match := _COMMAND.search(text, position):
        position = match.end()
        if (body := bodies.get(match[0])) is None:
            continue
        expansions += 1
        if expansions > _MAX_EXPANSIONS or len(text) > 1000 * _MAX_EXPANSIONS:
            raise InputError(f"the macro {match[0]} never finishes expanding")
        pieces, arguments = re.split(r"#([1-9])", body), []
        for _ in range(max(map(int, pieces[1::2]), default=0)):
            argument, position = _argument(text, position, match[0])
            arguments.append(argument)
        pieces[1::2] = (arguments[int(number) - 1] for number in pieces[1::2])
        expanded = ""
        for piece in (text[: match.start()], *pieces, text[position:]):
            expanded += " " * _would_merge(expanded, piece) + piece
        text, position = expanded, match.start()
    return text


def _would_merge(left: str, right: str) -> bool:
    r"""As \le and x would into \lex."""
    return right[:1].isalpha() and bool(re.search(r"\\[A-Za-z]+$", left[-100:]))


def _argument(text: str, start: int, macro: str) -> tuple[str, int]:
    """One token or one group in braces, and where it ends."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth < 0 or token[0] == "$":
            break
        if depth == 0:
            argument = text[start : token.end()].strip()
            return argument[1:-1] if token[0] == "}" else argument, token.end()
    raise InputError(f"the macro {macro} lacks an argument")
