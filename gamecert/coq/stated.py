"""Finds the statements that a paper's Coq files give for its claims. It runs no Coq.

(** toy.thm1: The claim's statement, word for word. *)
Definition theorem_1 : Prop := ... .

Theorem theorem_1_proved : theorem_1.   (* in any file of the paper *)
"""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from gamecert.audit.macros import expand
from gamecert.audit.paper import Paper
from gamecert.core.errors import InputError
from gamecert.core.files import read_text

_QUOTE = r"\(\*\* (?P<id>[\w.-]+): (?P<wording>(?:(?!\*\)).)*?)\s+\*\)\s*"
_DEFINITION = r"^(?P<text>Definition (?P<name>\w+) : Prop :=(?:\(\*.*?\*\)|.)*?\.)(?=\s|\Z)"
_STATED = re.compile(_QUOTE + _DEFINITION, re.DOTALL | re.MULTILINE)
_TERM = re.compile(
    r"^ *(?:Definition|Fixpoint|Record) (\w+)(?:\(\*.*?\*\)|.)*?\.(?=\s|\Z)", _STATED.flags
)
_PROVED = re.compile(r"^Theorem (\w+)_proved\s*:", re.MULTILINE)
_MAX_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Stated:
    """`text` defines `name` in `module`, and `theorem` in `proved_in` is to prove it."""

    wording: str
    text: str
    module: str
    name: str
    proved_in: str
    theorem: str
    uses: tuple[str, ...] = ()  # the definitions in `module` that `text` mentions


def modules_in(folder: Path) -> dict[str, str]:
    """The text of each, by name."""
    files = sorted(file for file in folder.iterdir() if file.suffix == ".v")
    return {file.stem: read_text(file, _MAX_BYTES).replace("\r\n", "\n") for file in files}


def written_by(paper: Paper) -> dict[str, str]:
    if paper.coq and not (paper.folder / paper.coq).is_dir():
        raise InputError(f"{paper.key}: there is no folder {paper.folder / paper.coq}")
    return modules_in(paper.folder / paper.coq) if paper.coq else {}


def stated_by(paper: Paper) -> dict[str, Stated]:
    """By claim id. A statement that no file sets out to prove is left out."""
    sources = written_by(paper)
    proofs = {name: module for module, text in sources.items() for name in _PROVED.findall(text)}
    found: dict[str, Stated] = {}
    for module, source in sources.items():
        terms = {term[1]: dedent(term[0]) for term in _TERM.finditer(source)}
        for match in _STATED.finditer(source):
            id, name = match["id"], match["name"]
            if id in found:
                raise InputError(
                    f"{paper.key}: {found[id].module}.v and {module}.v both state {id}"
                )
            if name in proofs:
                wording = expand(" ".join(match["wording"].split()), paper.macros)
                words = dict.fromkeys(re.findall(r"\w+", match["text"]))
                uses = tuple(terms[word] for word in words if word in terms and word != name)
                proof = proofs[name], f"{name}_proved"
                found[id] = Stated(wording, match["text"], module, name, *proof, uses)
    return found
