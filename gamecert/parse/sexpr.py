"""The S-expressions of SMT-LIB."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from gamecert.core.errors import InputError

Tree: TypeAlias = Any
"""A `Symbol`, the text of any other token, or a list of trees."""

_SIMPLE = r"[\w~!@$%^&*+=<>.?/-]"
_TOKEN = re.compile(
    rf"""(?P<blank>\s+|;[^\r\n]*) | (?P<bracket>[()]) | \|(?P<quoted>[^|\\]*)\|
    | (?P<other>\d+(?:\.\d+)?(?!{_SIMPLE}) | "[^"]*" | [:\#]{_SIMPLE}+)
    | (?P<symbol>(?!\d){_SIMPLE}+) | (?P<bad>\S+)""",
    re.VERBOSE | re.ASCII,
)


class Symbol(str):
    """A name, with or without bars. `|1|` is one, and `1` is not."""


def commands(text: str) -> Iterator[tuple[int, list[Tree]]]:
    """Each list at the top level, with the line on which it starts."""
    open_lists: list[list[Tree]] = []
    line = start = 1
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        if token[0] == "(":
            start = start if open_lists else line
            open_lists.append([])
        elif kind == "bad" or (kind != "blank" and not open_lists):
            raise InputError(f"line {line}: {token[0]!r:.40} is not SMT-LIB here")
        elif token[0] == ")":
            done = open_lists.pop()
            if open_lists:
                open_lists[-1].append(done)
            else:
                yield start, done
        elif kind != "blank":
            open_lists[-1].append(token[0] if kind == "other" else Symbol(token[kind]))
        line += token[0].count("\n")
    if open_lists:
        raise InputError(f"line {start}: a bracket is never closed")
