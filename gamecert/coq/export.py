"""Turns a certificate that the kernel accepts into the text of a Coq module."""

import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from gamecert.coq.answers import export_market, export_pure, export_sweep
from gamecert.coq.deduction import export_deduction
from gamecert.coq.explicit import export_correlated, export_mixed
from gamecert.coq.extremal import export_extremal
from gamecert.coq.lemmas import SharedLemmas
from gamecert.coq.minimax import export_minimax
from gamecert.coq.mixtures import export_dominance, export_nash, export_value
from gamecert.coq.part import Part, PartlyExported
from gamecert.coq.real import export_real
from gamecert.coq.workspace import THEOREM
from gamecert.kernel.deduction import is_deduction

_DEEPEST = 10_000
"""Each member of a conjunction guards the next, so a flat formula has a deep obligation."""

EXPORTERS: dict[str, Callable[[Any, Any], Iterable[Part]]] = {
    "forall": export_real,
    "exists": export_real,
    "market": export_market,
    "market.sweep": export_sweep,
    "normal-form.pure": export_pure,
    "normal-form.mixed": export_mixed,
    "normal-form.correlated": export_correlated,
    "normal-form.nash": export_nash,
    "normal-form.value": export_value,
    "normal-form.dominance": export_dominance,
    "minimax": export_minimax,
    "extremal": export_extremal,
}


def export(certificate: Any, shared: SharedLemmas | None = None) -> str:
    """The statement comes first and imports no hint, so nothing below it can change its meaning."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST))
    try:
        parts = list(
            _parts(certificate["statement"], certificate["proof"], shared or SharedLemmas())
        )
    finally:
        sys.setrecursionlimit(limit)
    names = ["statement"] if len(parts) == 1 else [f"part{k + 1}" for k in range(len(parts))]
    blocks = [_loading("Require Import", [part.vocabulary for part in parts])]
    for name, part in zip(names, parts, strict=True):
        caption = f"(** {part.caption} *)\n" if part.caption else ""
        blocks.append(caption + definition(name, part.proposition))
    if len(parts) > 1:
        blocks.append(definition("statement", " /\\ ".join(names)))
    blocks.append("(* The rest is the proof. It need not be read: Coq checks it. *)\n")
    blocks.append(_loading("Require", [m for p in parts for m in (p.checker, p.cited) if m]))
    for name, part in zip(names, parts, strict=True):
        blocks.append(
            f"Module Proof_of_{name}.\nImport Gamecert.{part.checker}.\n{part.hints}"
            f"Lemma holds : {name}.\nProof. {part.script} Qed.\nEnd Proof_of_{name}.\n"
        )
    *others, last = (f"Proof_of_{name}.holds" for name in names)
    whole = "".join(f"(conj {other} " for other in others) + last + ")" * len(others)
    blocks.append(f"Theorem {THEOREM} : statement.\nProof. exact {whole}. Qed.\n")
    if omitted := [words for part in parts for words in part.omitted]:
        raise PartlyExported("\n".join(blocks), omitted)
    return "\n".join(blocks)


def definition(head: str, body: str, sort: str = "Prop") -> str:
    indent = textwrap.TextWrapper(
        100, "  ", "    ", break_long_words=False, break_on_hyphens=False
    ).fill
    lines = "\n".join(map(indent, body.split("\n")))
    return f"Definition {head} : {sort} :=\n{lines}.\n"


def _loading(command: str, modules: list[str]) -> str:
    return f"From Gamecert {command} {' '.join(dict.fromkeys(modules))}.\n"


def _parts(statement: Any, proof: Any, shared: SharedLemmas) -> Iterator[Part]:
    kind = statement["kind"]
    if kind == "all":
        for part, own in zip(statement["parts"], proof, strict=True):
            yield from _parts(part, own, shared)
    elif is_deduction(proof):
        yield from export_deduction(statement, proof, shared)
    else:
        yield from EXPORTERS[kind](statement, proof)
