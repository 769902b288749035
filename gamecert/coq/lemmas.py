"""Proves once, in a module of their own, the lemmas that several certificates have. Not trusted."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from gamecert.coq.script import Script
from gamecert.kernel.deduction import is_deduction, start
from gamecert.kernel.sentence import Sentence
from gamecert.kernel.sharing import fingerprint

MODULE = "SharedLemmas"


def fingerprints(statement: Any, proof: Any) -> list[str]:
    """One for each lemma and then for the statement. Each covers the lemmas that it uses."""
    keys: list[str] = []
    for entry in (*proof["lemmas"], proof | {"statement": statement}):
        keys.append(fingerprint(entry["statement"], entry["steps"], keys, entry.get("witness")))
    return keys


def _within(statement: Any, proof: Any) -> Iterator[str]:
    if statement["kind"] == "all":
        for part in zip(statement["parts"], proof, strict=True):
            yield from _within(*part)
    elif is_deduction(proof):
        yield from fingerprints(statement, proof)[: -1 if "witness" in proof else None]


class SharedLemmas:
    def __init__(self, certificates: Iterable[Any] = ()) -> None:
        counts = Counter(key for c in certificates for key in _within(c["statement"], c["proof"]))
        self._names = dict.fromkeys((key for key, count in counts.items() if count > 1), "")
        self._script = Script()

    def name(
        self, key: str, lemma: Sentence, steps: list[Any], earlier: list[tuple[Sentence, str]]
    ) -> str:
        """That of the lemma in the shared module, or nothing if it is not shared."""
        if self._names.get(key) == "":
            own = [(sentence, name.removeprefix(f"{MODULE}.")) for sentence, name in earlier]
            self._names[key] = f"{MODULE}.{self._script.prove(lemma, start(lemma), steps, own)}"
        return self._names.get(key, "")

    def source(self) -> str:
        return f"From Gamecert Require Import Ranges Deductions.\n{self._script.whole()}"
