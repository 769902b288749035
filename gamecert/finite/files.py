"""Tells what kind of game a file holds, by its name and its first words."""

import re
from pathlib import Path

from gamecert.core.errors import InputError, LimitReached
from gamecert.core.files import NOT_TEXT, read_text
from gamecert.finite.nfg import MAX_BYTES, parse_nfg
from gamecert.finite.normal_form import NormalForm

_READ = "gamecert reads Gambit's .nfg, CSV matrices, lrsnash's text, and markets in TOML or JSON"
_EXTENSIVE = "an extensive-form game; have Gambit export its strategic form as .nfg"
_ACTION_GRAPH = "an action-graph game; have Gambit export it as .nfg"
_BY_SUFFIX = {
    ".efg": _EXTENSIVE,
    ".gbt": "a Gambit workbook; export the game as .nfg",
    **dict.fromkeys((".agg", ".bagg"), _ACTION_GRAPH),
    **NOT_TEXT,
    **dict.fromkeys((".npy", ".npz", ".mat", ".pkl"), "stored arrays; pass them to make_game"),
    **dict.fromkeys((".yaml", ".yml"), "YAML"),
    ".py": "a Python program",
}
_BY_OPENING = {r"EFG\s": _EXTENSIVE, r"#\s?B?AGG\s*\n": _ACTION_GRAPH, "<": "XML or HTML"}


def game_text(path: Path) -> str:
    """The text of a game's file. A kind of file that is not read is named for what it is."""
    kind = _BY_SUFFIX.get(path.suffix.lower()) if path.exists() else None
    text = "" if kind else read_text(path, MAX_BYTES)
    for opening, name in _BY_OPENING.items():
        kind = name if re.match(rf"\s*{opening}", text) else kind
    if kind:
        raise InputError(f"{path}: this is {kind}. {_READ}")
    return text


def table_in(path: Path, text: str) -> NormalForm | None:
    """The game, if the file is a table of payoffs."""
    if path.suffix.lower() == ".nfg" or re.match(r"\s*NFG\s+\d", text):
        return parse_nfg(path, text)
    if path.suffix.lower() in (".toml", ".json"):
        return None
    from gamecert.finite.matrices import parse_csv, parse_lrs

    try:
        if path.suffix.lower() in (".csv", ".tsv"):
            return parse_csv(text)
        if path.suffix.lower() == ".lrs" or re.match(r"(?:\s|[*#].*+)*+\d+[ \t]+\d+\s", text):
            return parse_lrs(text)
    except (InputError, LimitReached) as error:
        raise InputError(f"{path}: {error}") from None
    return None


def read_game(path: Path | str) -> NormalForm:
    """The game in an `.nfg` file, a CSV matrix or lrsnash's text."""
    if game := table_in(Path(path), game_text(Path(path))):
        return game
    raise InputError(f"{path}: this is no table of payoffs. {_READ}")
