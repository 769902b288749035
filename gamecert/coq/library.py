"""The Coq library: the modules that ship as text, and those that are generated from Python."""

import inspect
import re
from collections.abc import Mapping
from pathlib import Path

from gamecert.audit.catalogue import describe
from gamecert.coq import statement as printer
from gamecert.coq.encoding import Writer
from gamecert.kernel.facts import FACTS
from verify import coq_definitions as code

_HEADER = re.compile(r"\(\*\* ([\w.-]+): (.*?) \*\)\n", re.DOTALL)


def library() -> dict[str, str]:
    """The text of each module, by name."""
    files = sorted((Path(__file__).parent / "theories").glob("*.v"))
    sources = {file.stem: file.read_text(encoding="utf-8") for file in files}
    for module, generate in (
        ("Facts", facts),
        ("Code", code.definitions),
        ("MarketCode", code.market_agreement),
    ):
        try:
            sources[module] = generate()
        except Exception as error:  # Broken code fails what rests on it, and nothing else.
            cause = re.sub(r"[^\w .,:]", " ", describe(error), flags=re.ASCII)
            sources[module] = f'Goal True. fail "it could not be generated: {cause}". Qed.\n'
    return sources


def general_theorems(sources: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """By claim id: the module that proves the claim in full, and the wording that it formalises.

    Such a module is named after the claim, and starts with the claim's id and statement.
    """
    headers = ((module, _HEADER.match(source)) for module, source in sources.items())
    return {
        header[1]: (module, " ".join(header[2].split()))
        for module, header in headers
        if header and module == module_name(header[1])
    }


def module_name(id: str) -> str:
    return re.sub(r"\W", "_", id, flags=re.ASCII)


def facts() -> str:
    """Each of the kernel's named facts as a theorem, and as a rule for the checker."""
    blocks = [
        "(** The kernel's named facts, printed from gamecert/kernel/facts.py. *)\n\n"
        "From Gamecert Require Import Analysis.\nFrom Gamecert Require Export Checker.\n"
    ]
    for name, fact in FACTS.items():
        arguments = list(inspect.signature(fact).parameters)
        formula, writer = fact(*arguments), Writer([])
        data = writer.syntax(formula, {a: f"(Poly {a})" for a in arguments})
        shared = "".join(f"let {label} := {part} in\n  " for part, label in writer.names.items())
        values = " ".join(f"(value (M' e') {a})" for a in arguments)
        blocks.append(
            f"Theorem {name}_holds :\n  {printer.proposition('forall', arguments, [formula])}.\n"
            "Proof. named_fact. Qed.\n\n"
            f"Definition {name}_at {' '.join(arguments)} : fact :=\n  {shared}"
            f"Build_fact {data} (fun M' e' => {name}_holds {values}).\n"
        )
    return "\n".join(blocks)
