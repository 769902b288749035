"""The Coq library: the modules that ship as text, and those that are generated from Python."""

import inspect
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from gamecert.audit.installed import working_papers
from gamecert.audit.paper import Paper
from gamecert.coq import statement as printer
from gamecert.coq.encoding import Writer
from gamecert.coq.stated import modules_in, written_by
from gamecert.coq.workspace import RESERVED
from gamecert.core.errors import InputError
from gamecert.core.imports import describe
from gamecert.kernel.facts import FACTS

_MODULE = re.compile(r"[A-Za-z]\w*", re.ASCII)


def library(papers: Iterable[Paper] | None = None) -> dict[str, str]:
    """The text of each module, by name: the toolkit's, and those of these papers or of all."""
    sources = modules_in(Path(__file__).parent / "theories") | {"Facts": facts()}
    for paper in working_papers() if papers is None else papers:
        for module, source in modules_of(paper):
            # A paper must not replace a definition that others rely on. Some disks ignore case.
            if module.lower() in {*map(str.lower, sources), *RESERVED}:
                raise InputError(f"{paper.key}: there is already a Coq module named {module}")
            if not _MODULE.fullmatch(module):
                raise InputError(f"{paper.key}: {module!r} cannot be the name of a Coq module")
            sources[module] = source
    return sources


def modules_of(paper: Paper) -> Iterator[tuple[str, str]]:
    yield from written_by(paper).items()
    for module, target in paper.coq_generated.items():
        name, _, function = target.partition(":")
        try:
            with paper.imports:
                source = getattr(import_module(paper.module(name)), function)()
        except Exception as error:  # Broken code fails what rests on it, and nothing else.
            cause = re.sub(r"[^\w .,:]", " ", describe(error), flags=re.ASCII)
            source = f'Goal True. fail "it could not be generated: {cause}". Qed.\n'
        yield module, source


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
