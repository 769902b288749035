"""Tells what kind of game a file holds, by its name and its first words."""

import re
from pathlib import Path

from gamecert.core.errors import InputError
from gamecert.core.files import read_text
from gamecert.finite.nfg import MAX_BYTES, parse_nfg
from gamecert.finite.normal_form import NormalForm

_READ = "gamecert reads Gambit's .nfg, and markets in TOML or JSON"
_EXTENSIVE = "an extensive-form game; have Gambit export its strategic form as .nfg"
_ACTION_GRAPH = "an action-graph game; have Gambit export it as .nfg"
_BY_SUFFIX = {
    ".efg": _EXTENSIVE,
    ".gbt": "a Gambit workbook; export the game as .nfg",
    **dict.fromkeys((".agg", ".bagg"), _ACTION_GRAPH),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "a workbook; save the sheet as CSV"),
    **dict.fromkeys((".npy", ".npz", ".mat", ".pkl"), "stored arrays; pass them to make_game"),
    **dict.fromkeys((".zip", ".gz", ".bz2", ".xz"), "an archive; unpack it"),
    **dict.fromkeys((".yaml", ".yml"), "YAML"),
    ".py": "a Python program",
    ".pdf": "a PDF document",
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
    return None
