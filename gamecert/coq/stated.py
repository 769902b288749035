"""Finds the statements that a paper's Coq files give for its claims. It runs no Coq.

(** toy.thm1: The claim's statement, word for word. *)
Definition theorem_1 : Prop := ... .

Theorem theorem_1_proved : theorem_1.   (* in any file of the paper *)

A refutation is quoted as `(** toy.thm1 is false: ... *)`.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from gamecert.audit.claim import Verdict
from gamecert.audit.macros import expand
from gamecert.audit.paper import Paper
from gamecert.core.errors import InputError
from gamecert.core.files import read_text

_QUOTE = re.compile(
    r"\(\*\* (?P<id>[\w.-]+)(?P<false> is false)?: (?P<wording>(?:(?!\*\)).)*?)\s+\*\)\s*",
    re.DOTALL,
)
_DEFINITION = re.compile(r"^Definition (\w+) : Prop :=.*?\.(?=\s|\Z)", re.DOTALL | re.MULTILINE)
_TERM = re.compile(r"^ *(?:Definition|Fixpoint|Record) (\w+).*?\.(?=\s|\Z)", _DEFINITION.flags)
_MODULE = re.compile(r"\bModule\s+(?:(?:Type|Import|Export)\s+)?([\w']+)")
_END = re.compile(r"\bEnd\s+([\w']+)")
_TOKEN = re.compile(r'"[^"]*"|\(\*|\*\)|[^"(*]+|.')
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
    verdict: Verdict = "holds"  # on the claim, if `text` is true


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
    codes = {module: _code(source) for module, source in sources.items()}
    proofs = {name: module for module, code in codes.items() for name in _PROVED.findall(code)}
    found: dict[str, Stated] = {}
    for module, source in sources.items():
        code = codes[module]
        terms = {term[1]: dedent(source[slice(*term.span())]) for term in _TERM.finditer(code)}
        for quote in _QUOTE.finditer(source):
            if not (definition := _DEFINITION.match(code, quote.end())):
                continue
            id, name, (start, end) = quote["id"], definition[1], definition.span()
            if id in found:
                raise InputError(
                    f"{paper.key}: {found[id].module}.v and {module}.v both state {id}"
                )
            # Coq is asked about the file's own definition of that name, which may be another.
            if {*_MODULE.findall(code, 0, start)} & {*_END.findall(code, end)}:
                raise InputError(f"{paper.key}: {module}.v states {id} inside a Module")
            if name in proofs:
                wording = expand(" ".join(quote["wording"].split()), paper.macros)
                words = dict.fromkeys(re.findall(r"\w+", definition[0]))
                uses = tuple(terms[word] for word in words if word in terms and word != name)
                proof = proofs[name], f"{name}_proved"
                verdict: Verdict = "refuted" if quote["false"] else "holds"
                found[id] = Stated(wording, source[start:end], module, name, *proof, uses, verdict)
    return found


def _code(source: str) -> str:
    """The source with blanks for its strings and its comments, which nest."""
    depth, parts = 0, []
    for token in _TOKEN.findall(source):
        depth += token == "(*"
        parts.append(re.sub(".", " ", token) if depth or token[0] == '"' else token)
        depth -= token == "*)" and depth > 0
    return "".join(parts)
