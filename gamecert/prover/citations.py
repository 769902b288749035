"""A proof that cites other claims leaves their steps out. Each is proved apart, and put in here."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from gamecert.kernel.deduction import is_deduction
from gamecert.prover.hints import Hint, Invariant, Lemma, Use
from gamecert.prover.induction.library import LIBRARY
from gamecert.prover.problem import Certificate, Problem


def completed(
    problem: Problem, certificate: Certificate, prove: Callable[[Use], Certificate]
) -> Certificate:
    """With the steps of every lemma. One that several of them share stands once."""
    if not is_deduction(certificate["proof"]):
        return certificate
    cited = {_key(use.problem.statement("forall")): use for use in _uses(problem.hints)}
    cited |= _library()
    lemmas: dict[str, dict[str, Any]] = {}

    def merged(proof: dict[str, Any]) -> list[Any]:
        numbers: list[int] = []

        def renumbered(steps: list[Any]) -> list[Any]:
            return [s | {"lemma": numbers[s["lemma"]]} if "lemma" in s else s for s in steps]

        for lemma in proof["lemmas"]:
            if (key := _key(lemma["statement"])) not in lemmas:
                own = lemma.get("steps")
                steps = merged(prove(cited[key])["proof"]) if own is None else renumbered(own)
                lemmas[key] = lemma | {"steps": steps}
            numbers.append(list(lemmas).index(key))
        return renumbered(proof["steps"])

    steps = merged(certificate["proof"])
    proof = certificate["proof"] | {"lemmas": list(lemmas.values()), "steps": steps}
    return certificate | {"proof": proof}


def without(hints: Iterable[Hint], cited: Problem) -> tuple[Hint, ...]:
    """The hints, but for those that use this claim."""
    return tuple(
        replace(hint, hints=without(hint.hints, cited))
        if isinstance(hint, Lemma | Invariant)
        else hint
        for hint in hints
        if not (isinstance(hint, Use) and hint.problem == cited)
    )


@cache
def _library() -> dict[str, Use]:
    return {_key(lemma.statement("forall")): Use(lemma) for lemma in LIBRARY.values()}


def _uses(hints: Iterable[Hint]) -> Iterator[Use]:
    for hint in hints:
        yield from [hint] if isinstance(hint, Use) else _uses(getattr(hint, "hints", ()))


def _key(statement: Any) -> str:
    return json.dumps(statement)
