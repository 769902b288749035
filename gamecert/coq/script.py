"""Writes the steps of a proof for every n as Coq tactics. Not trusted.

The fact numbered k becomes the hypothesis Hk. An axiom is a lemma of Schemas.v, and a consequence
is data for the checker in Deductions.v.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

from gamecert.coq import statement as printer
from gamecert.coq.encoding import Recording, Table, Writer
from gamecert.coq.part import BY_COMPUTING
from gamecert.coq.refutation import Translator
from gamecert.coq.sentence import quantifier
from gamecert.kernel.binders import FOLDS, QUANTIFIERS
from gamecert.kernel.deduction import Abstraction, Deduction, Start
from gamecert.kernel.language import Language
from gamecert.kernel.real import Obligation, Task
from gamecert.kernel.rules import refute
from gamecert.kernel.sentence import Sentence
from gamecert.kernel.syntax import Expr, expression

_FUNCTIONS = {"/": "Rdiv", "pow": "real_power"}


def text(expr: Expr) -> str:
    """Names get a prefix, so that none hides a word of the proof."""
    return printer.text(_prefixed(expr), 1)


def _prefixed(expr: Expr) -> Expr:
    if isinstance(expr, str):
        return f"x_{expr}" if expr.isidentifier() else expr
    return (expr[0], *map(_prefixed, expr[1:]))


def declared(variables: Iterable[str], functions: Iterable[str]) -> list[str]:
    return [*map(text, variables), *(text(("apply", name)) for name in functions)]


def function(parameters: list[str], body: Expr) -> str:
    bound = " ".join(map(text, parameters))
    return f"(fun {bound} : R => {text(body)})" if parameters else text(body)


def arguments(instance: Any, names: Iterable[str]) -> Iterator[str]:
    """The terms and functions that an instance gives for these names."""
    for name in names:
        if isinstance(value := instance[name], dict):
            yield function(value["parameters"], expression(value["body"]))
        else:
            yield text(expression(value))


class _Premises(Obligation):
    """In a consequence only truth matters, since operations are total."""

    def failure(self, language: Language) -> list[int]:
        return [language.formula(self.formula)[0]]


class _Facts(Deduction):
    def refute(self, premises: list[Expr], proof: Any) -> None:
        """`Script` replays each consequence itself, to record it."""


class Script:
    """The lemmas of one certificate, and the data that they refer to."""

    def __init__(self) -> None:
        self._earlier: list[tuple[Sentence, str]] = []
        self._proofs: list[str] = []
        self._data = Writer([])
        self._checked: dict[str, str] = {}
        self._unknowns: dict[Expr, str] = {}

    def whole(self) -> str:
        checked = (
            f"Lemma {label} : check_consequence {data} = true.\nProof. {BY_COMPUTING} Qed.\n"
            for data, label in self._checked.items()
        )
        return self._data.definitions() + "".join([*checked, *self._proofs])

    def prove(
        self,
        sentence: Sentence,
        given: Start,
        steps: list[Any],
        earlier: list[tuple[Sentence, str]],
    ) -> str:
        """Adds the lemma that the equations imply the obligation, and returns its name.

        The steps may use the `earlier` lemmas, which have these names.
        """
        variables = [name for name in sentence.variables if name in given.scope.variables]
        functions = given.scope.functions
        *equations, (_, obligation) = given.facts
        typed = [(f"x_{name}", arity) for name, arity in functions.items()]
        claimed = quantifier("forall", [f"x_{name}" for name in variables], typed)
        claimed += " ->\n".join(map(text, [*equations, obligation]))
        lines = [f"intro {name}." for name in declared(variables, functions)]
        lines += [f"intro H{number}." for number in range(len(equations))]
        lines += [f"refine (by_contradiction _ _); intro H{len(equations)}."]
        deduction = _Facts(given, [lemma for lemma, _ in earlier])
        self._earlier, self._unknowns = earlier, {}
        for step in steps:
            deduction.step(step)
            lines += self._step(step, deduction.facts)
        lines += [f"exact H{len(deduction.facts) - 1}."]
        label = f"lemma{len(self._proofs)}"
        self._proofs.append("\n".join([f"Lemma {label} : {claimed}.", "Proof.", *lines, "Qed.\n"]))
        return label

    def _step(self, step: Any, facts: list[Expr]) -> list[str]:
        """The tactics that add the last of these facts."""
        label, rule = f"H{len(facts) - 1}", step["rule"]
        match rule:
            case "have":
                return self._have(step, facts)
            case "witness" | "induction":
                axiom = f"{rule}_{step['formula'][0]} {_operands(step['formula'])}"
                # `destruct` would search every hypothesis for the axiom, which takes far longer.
                opened = f"intro {text(step['name'])}; intro {label}"
                return [f"refine (@ex_ind _ _ False _ ({axiom})); {opened}."]
            case "integer":
                supposing = "".join(f"suppose S{k}; " for k in range(len(facts[-1]) - 2))
                supposing = "intro; " if len(facts[-1]) == 3 else supposing
                proof = f"{supposing}refine (whole_gap _ _); whole_parts"
                return [f"assert ({label} : {text(facts[-1])}) by ({proof})."]
            case "instance":
                at = text(expression(step["at"]))
                axiom = f"instance_{step['formula'][0]} {_operands(step['formula'])} {at}"
            case "unfold":
                word, _, *ends, _ = expr = expression(step["expression"])
                ends_and_last = " ".join(map(text, [*ends, expression(step["last"])]))
                axiom = f"unfold_{word} {ends_and_last} {_body(expr)}"
            case "congruence":
                axiom = _congruence(expression(step["left"]), expression(step["right"]))
            case _:
                lemma, name = self._earlier[step["lemma"]]
                names = [*lemma.variables, *lemma.functions, *lemma.recursive]
                equations = [f"S{number}" for number in range(len(lemma.equations))]
                used = [name, *arguments(step["at"], names), *equations]
                axiom = _supposing(equations, " ".join(used))
        return [f"pose proof ({axiom}) as {label}."]

    def _have(self, step: Any, facts: list[Expr]) -> list[str]:
        premises: list[tuple[Expr, str]] = []
        supposed: list[str] = []
        for source in step["from"]:
            if isinstance(source, int):
                premises.append((facts[source], f"H{source}"))
            else:
                supposed.append(f"S{len(supposed)}")
                premises.append((expression(source), supposed[-1]))
        denial = ("not", expression(step["formula"]))
        abstraction = Abstraction([*(premise for premise, _ in premises), denial])
        labels = {abstraction.abstract(premise): label for premise, label in premises}
        used = [*(("=", *pair) for pair in abstraction.named), *abstraction.formulas[:-1]]

        lines, unknowns = [], "no_unknown"
        for unknown in reversed(abstraction.unknowns):
            if not isinstance(unknown, str) and unknown not in self._unknowns:
                self._unknowns[unknown] = f"u{len(self._unknowns)}"
                lines.append(f"pose ({self._unknowns[unknown]} := {text(unknown)}).")
            sort = "claim" if unknown[0] in QUANTIFIERS else "real"
            unknowns = f"({sort} {self._unknowns.get(unknown) or text(unknown)} {unknowns})"
        tactics = [f"{'suppose' if supposed[1:] else 'intro'} {label}" for label in supposed]
        tactics += [f"generalize {labels[premise]}" for premise in reversed(used)]
        checked = self._consequence(abstraction, step["proof"])
        tactics += [f"exact_no_check (consequence _ _ _ _ _ {checked} {unknowns})"]
        return [
            *lines,
            f"assert (H{len(facts) - 1} : {text(facts[-1])}) by ({'; '.join(tactics)}).",
        ]

    def _consequence(self, abstraction: Abstraction, steps: Any) -> str:
        """The name of the lemma that the checker accepts these steps."""
        names = list(abstraction.unknowns.values())
        free = [name for name in names if name not in dict(abstraction.named)]
        owed = _Premises([], ("and", *abstraction.formulas), steps)
        language = Recording(Task(free, abstraction.named, [owed]))
        refute(language, owed.failure(language), steps)
        writer = Writer(names)
        writer.names = self._data.names
        table = Table(language, writer)
        refutation = Translator(table).translate(owed)
        named = (
            writer.node("named", writer.variable(name), writer.syntax(term, {}))
            for name, term in abstraction.named
        )
        *premises, (_, formula) = abstraction.formulas
        data = [
            table.whole(),
            writer.chain("cons", named, "nil"),
            writer.chain("cons", (writer.syntax(premise, {}) for premise in premises), "nil"),
            writer.syntax(formula, {}),
            refutation,
        ]
        return self._checked.setdefault(" ".join(data), f"checked{len(self._checked)}")


def _body(binder: Expr) -> str:
    return function([binder[1]], binder[-1])


def _operands(binder: Any) -> str:
    binder = expression(binder)
    return " ".join([*map(text, binder[2:-1]), _body(binder)])


def _congruence(left: Expr, right: Expr) -> str:
    if left[0] in FOLDS:
        return f"congruence_{left[0]} {_operands(left)} {_operands(right)}"
    first = 2 if left[0] == "apply" else 1
    [head] = declared([], left[1:first]) or [_FUNCTIONS.get(left[0], left[0])]
    pairs = list(zip(left[first:], right[first:], strict=True))
    same = [f"(S{k} : {text(('=', *pair))})" for k, pair in enumerate(pairs)]
    proof = reduce(lambda rest, k: f"(same_at {rest} S{k})", range(len(pairs)), f"(eq_refl {head})")
    return f"fun {same[0]} => {proof}" if len(pairs) == 1 else _supposing(same, proof)


def _supposing(conditions: list[str], proof: str) -> str:
    """A proof of "not the first, or not the second, ..., or what `proof` shows"."""
    return reduce(lambda rest, one: f"suppose _ _ (fun {one} => {rest})", conditions[::-1], proof)
