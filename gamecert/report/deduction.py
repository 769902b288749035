"""A proof for every n, told as a person would tell it: its lemmas, its choices and its steps."""

from typing import Any

from gamecert.kernel.binders import FALSITY, body_at
from gamecert.kernel.deduction import Deduction, Start, start
from gamecert.kernel.sentence import Sentence, read_sentence
from gamecert.kernel.syntax import Expr, expression, show
from gamecert.report.formal import equations
from gamecert.report.lines import Line, Reasons, Words
from gamecert.report.notation import opposite

_LAWS = {
    "instance": "an instance",
    "unfold": "splitting off the last term",
    "congruence": "equal arguments",
    "integer": "the gap between integers",
}
_LONG = 240


def deduction(certificate: dict[str, Any], *, every_step: bool = False) -> list[Line]:
    statement, proof = certificate["statement"], certificate["proof"]
    if statement["kind"] == "exists":
        return _at_point(statement, proof["witness"])
    lines: list[Line] = []
    sentences: list[Sentence] = []
    for entry in proof["lemmas"]:
        sentence = read_sentence(entry["statement"])
        line = Line(_lemma(entry["statement"], sentence))
        line.inner = _steps(start(sentence), entry["steps"], sentences, lines, every_step)
        sentences.append(sentence)
        lines.append(line)
    return lines + _steps(
        start(read_sentence(statement)), proof["steps"], sentences, lines, every_step
    )


def _at_point(statement: dict[str, Any], point: dict[str, Any]) -> list[Line]:
    values = [("=", name, expression(point[name])) for name in statement["variables"]]
    for name, _ in statement.get("functions", []):
        applied = ("apply", name, *point[name]["parameters"])
        values.append(("=", applied, expression(point[name]["body"])))
    take = [Line(Words(f"Take {_listed(values)}.", tuple(values)))] if values else []
    return [*take, Line(Words("Each condition holds"), frozenset(["writing it out"]))]


def _lemma(statement: dict[str, Any], sentence: Sentence) -> Words:
    given = [*equations(statement), *sentence.hypotheses]
    condition = f"If {_listed(given)}, then " * bool(given)
    return Words(f"Lemma. {condition}${{}}$. For:", (*given, sentence.goal))


def _listed(formulas: list[Expr]) -> str:
    return ", ".join(["${}$"] * len(formulas))


def _steps(
    given: Start, steps: list[Any], sentences: list[Sentence], lemmas: list[Line], every_step: bool
) -> list[Line]:
    replay, lines = Deduction(given, sentences), [Line(Words("Suppose that it fails."))]
    reasons: list[Reasons] = [frozenset(["the recursion"])] * (len(given.facts) - 1)
    reasons.append(frozenset(lines))
    for step in steps:
        replay.step(step)
        rule, fact = step["rule"], replay.facts[-1]
        words, told = Words("${}$", (fact,)), every_step
        why: Reasons = frozenset([_LAWS[rule]] if rule in _LAWS else [])
        if rule in ("witness", "induction"):
            words, told = _choice(rule, expression(step["formula"]), step["name"]), True
            why = frozenset(["induction"] if rule == "induction" else [])
        elif rule == "use":
            why = frozenset([lemmas[step["lemma"]]])
        elif rule == "have":
            why = why.union(*(reasons[k] for k in step["from"] if isinstance(k, int)))
            supposed = [expression(k) for k in step["from"] if not isinstance(k, int)]
            formula = expression(step["formula"])
            condition = f"If {_listed(supposed)}, then " * bool(supposed)
            words = Words(condition + "${}$", (*supposed, formula))
            if formula == FALSITY:
                words = Words(f"It cannot be that {_listed(supposed)}", tuple(supposed))
            # A step that needs no arithmetic, or that is only about integers, is routine.
            text = show(formula)
            told |= bool(step["proof"]) and "floor" not in text and len(show(fact)) < _LONG
        if fact == FALSITY:
            return [*lines, Line(Words("This is impossible"), why)]
        if told:
            lines.append(Line(words, why))
        reasons.append(frozenset(lines[-1:]) if told else why)
    return lines


def _choice(rule: str, formula: Expr, name: str) -> Words:
    operator, _, *ends, _ = formula
    universal, body = operator in ("all", "forall"), body_at(formula, name)
    within = [("and", ("<=", ends[0], name), ("<", name, ends[1]))] if ends else []
    conditions = [*within, opposite(body) if universal else body]
    which = "the least integer" if rule == "induction" else "an integer" if ends else "a number"
    lead = "Unless" if universal else "If"
    text = f"{lead} ${{}}$, let ${{}}$ be {which} with {' and '.join(['${}$'] * len(conditions))}"
    return Words(text, (formula, name, *conditions))
