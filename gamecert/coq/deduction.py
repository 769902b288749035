"""Exports a certificate for every n. Nothing here is trusted: a slip can only make Coq refuse it.

Each lemma, and the statement, is proved in the form that the kernel gives it. The last lines of the
proof lead from that form to the one that `sentence` prints.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any

from gamecert.coq import sentence as printer
from gamecert.coq.lemmas import MODULE, SharedLemmas, fingerprints
from gamecert.coq.part import Part
from gamecert.coq.script import Script, arguments, declared, function, text
from gamecert.coq.statement import TRUE, names
from gamecert.kernel.binders import QUANTIFIERS, body_at, substitute
from gamecert.kernel.deduction import Start, start
from gamecert.kernel.real import definitions
from gamecert.kernel.sentence import Sentence, read_sentence
from gamecert.kernel.syntax import Expr

_MODULES = "Ranges", "Deductions"


def export_deduction(statement: Any, proof: Any, shared: SharedLemmas) -> Iterator[Part]:
    script, earlier = Script(), list[tuple[Sentence, str]]()
    *keys, last = fingerprints(statement, proof)
    for key, entry in zip(keys, proof["lemmas"], strict=True):
        lemma, steps = read_sentence(entry["statement"]), entry["steps"]
        name = shared.name(key, lemma, steps, earlier)
        earlier.append((lemma, name or script.prove(lemma, start(lemma), steps, earlier)))
    whole, point = read_sentence(statement), proof.get("witness")
    given = start(whole, point)
    main = shared.name(last, whole, proof["steps"], earlier)
    main = main or script.prove(whole, given, proof["steps"], earlier)
    closing = _closing(statement, whole, given, main)
    if point is not None:
        chosen = arguments(point, [*whole.variables, *whole.functions])
        closing = "".join(f"exists {value}.\n" for value in chosen) + closing
    part = Part(printer.proposition(statement), script.whole(), closing, *_MODULES)
    cites = any(name.startswith(MODULE) for name in (main, *(name for _, name in earlier)))
    yield part._replace(cited=MODULE) if cites else part
    if whole.recursive:
        caption = "The recursions have a solution."
        yield Part(
            printer.solvability(statement), "", _solution(statement, whole), *_MODULES, caption
        )


def _closing(statement: Any, whole: Sentence, given: Start, main: str) -> str:
    """The printed statement, from the lemma `main`."""
    bound = declared(
        whole.variables if statement["kind"] == "forall" else [], given.scope.functions
    )
    equations = []
    for number, arity in enumerate(whole.recursive.values()):
        point = " ".join(f"p{k}" for k in range(arity))
        later = f"(fun {point} => suppose _ _ (fun W => suppose _ _ (E{2 * number + 1} {point} W)))"
        equations += [f"E{2 * number}", later]
    proved = " ".join([main, *bound, *equations])
    unconditional = statement["kind"] == "forall" and not whole.hypotheses
    term = "proj2 both I" if unconditional else "proj2 both"
    for wanted in printer.its_halves(statement)[1:]:
        known = {substitute(whole.obligation(statement["kind"])[1], {}): "(proj1 both)"}
        term = f"conj ({term}) {_entailed(_written_out(wanted, statement), known, {TRUE: 'I'})}"
    bound += [f"E{number}" for number in range(len(whole.equations))]
    return f"exact {_function(bound, f'let both := {proved} in {term}')}."


def _written_out(formula: Expr, statement: Any) -> Expr:
    """Without the names of terms, or those of the conditions under which they are defined."""

    def flat(expr: Expr) -> Expr:
        if isinstance(expr, str):
            return expr
        return f"{expr[1]}'" if expr[0] == "defined" else tuple(map(flat, expr))

    values: dict[str, Expr] = {}
    for head, body in names(definitions(statement)):
        values[flat(head)] = substitute(flat(body), values)
    return substitute(substitute(flat(formula), values), {})


def _entailed(goal: Expr, known: dict[Expr, str], supposed: dict[Expr, str], depth: int = 0) -> str:
    """The printer's condition of definedness, from the kernel's, which is only more verbose.

    `known` has the kernel's parts, and `supposed` the guards that are passed, each with its proof.
    """
    known = dict(part for pair in known.items() for part in _parts(*pair, supposed))
    label = f"h{depth}"
    match goal:
        case _ if goal in known:
            return known[goal]
        case ("and", *members):
            proofs = [_entailed(member, known, supposed, depth) for member in members]
            return reduce(lambda rest, first: f"(conj {first} {rest})", reversed(proofs))
        case ("or", ("not", guard), rest):
            return _function([label], _entailed(rest, known, supposed | {guard: label}, depth + 1))
    if goal[0] not in QUANTIFIERS:
        return "I"  # The kernel did not ask for it, and Coq will say so.
    bound = [label, f"{label}w", f"{label}l", f"{label}h"] if goal[0] == "all" else [label]
    inside = {
        body_at(formula, f"{label}'"): f"({proof} {' '.join(bound)})"
        for formula, proof in known.items()
        if formula[:-1] == goal[:-1]
    }
    return _function(bound, _entailed(body_at(goal, f"{label}'"), inside, supposed, depth + 1))


def _parts(formula: Expr, proof: str, supposed: dict[Expr, str]) -> Iterator[tuple[Expr, str]]:
    match formula:
        case ("and", *members, last):
            for member in members:
                yield from _parts(member, f"(proj1 {proof})", supposed)
                proof = f"(proj2 {proof})"
            yield from _parts(last, proof, supposed)
        case ("or", ("not", guard), rest) if guard in supposed:
            yield from _parts(rest, f"({proof} {supposed[guard]})", supposed)
        case ("or", ("not", ("not", ("not", guard))), rest) if guard in supposed:
            yield from _parts(rest, f"({proof} (fun no => no {supposed[guard]}))", supposed)
        case _:
            yield formula, proof


def _solution(statement: Any, whole: Sentence) -> str:
    """The functions of a group are the members of one tuple, which goes from step to step."""
    lines = [f"intro {name}." for name in declared(whole.variables, whole.functions)]
    values, proofs = map(_right_side, whole.equations), []
    for number, (t, group) in enumerate(statement["recursions"]):
        initial, step, before, members, place = "", "", "", [], "s"
        for name, parameters, _, _ in group:
            [f] = declared([], [name])
            initial += f"({function(parameters, next(values))}, "
            step += f"({function(parameters, next(values))}, "
            before += f"let {f} := fun _ : R => fst {place} in "
            members += [f"pose ({f} := fun t => let s := G{number} t in fst {place})."]
            point = [f"p{k}" for k in range(len(parameters))]
            read = f"f_equal (fun s => {' '.join(['fst', place, *point])})"
            proofs += [_function(point, f"{read} A{number}")]
            proofs += [_function(["t", *point, "W", "L"], f"{read} (B{number} t W L)")]
            place = f"(snd {place})"
        end = "tt" + ")" * len(group)
        if group:
            solved = f"recursion {initial}{end} (fun {text(t)} s => {before}{step}{end})"
            lines += [f"destruct ({solved}) as (G{number} & A{number} & B{number}).", *members]
    lines += [f"exists {name}." for name in declared([], whole.recursive)]
    return "\n".join(
        [*lines, *(f"split; [exact {p} |]." for p in proofs[:-1]), f"exact {proofs[-1]}."]
    )


def _right_side(equation: Expr) -> Expr:
    return equation[-1] if equation[0] == "=" else _right_side(equation[-1])


def _function(bound: list[str], body: str) -> str:
    return f"(fun {' '.join(bound)} => {body})" if bound else f"({body})"
