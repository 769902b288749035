"""Proves a whole statement, a witness of one, or a lemma of the library."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from gamecert.kernel.binders import FOLDS, body_at, defined, substitute
from gamecert.kernel.deduction import Abstraction, start
from gamecert.kernel.logic import FALSE, TRUE
from gamecert.kernel.reading import Rejected
from gamecert.kernel.sentence import Sentence, read_instance, read_sentence
from gamecert.kernel.syntax import Expr
from gamecert.prover.branch_bounds import branch_bounds
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.induction.arithmetic import enclosures
from gamecert.prover.induction.facts import Derivation, Fact, Theorem, have, suppose
from gamecert.prover.induction.formulas import conjuncts, in_words, subterms
from gamecert.prover.induction.goals import Prover
from gamecert.prover.induction.hinted import Guide
from gamecert.prover.induction.library import LIBRARY
from gamecert.prover.induction.normal import LONGEST
from gamecert.prover.induction.workspace import Effort, Workspace
from gamecert.prover.problem import Problem
from gamecert.prover.rows import Step
from gamecert.prover.tableau import Branch, Tableau

_THEOREMS = {name: Theorem(problem) for name, problem in LIBRARY.items()}


def prove(problem: Problem, budget: Budget) -> Derivation:
    """Raises `GaveUp`, with the part that is missing."""
    if name := next((name for name, lemma in LIBRARY.items() if lemma == problem), None):
        return _lemma(name, budget)
    if not problem.needs_deduction():
        [denial] = map(Fact, start(read_sentence(problem.statement("forall"))).facts)
        contradiction = have(("or",), [denial], leaf=partial(_as_it_stands, problem))
        with suppress(GaveUp, Rejected):
            contradiction.find_steps(budget.share(0.7))
            return Derivation([denial], {}, contradiction)
    return _deduce(problem, _THEOREMS, budget)


def _deduce(problem: Problem, lemmas: Mapping[str, Theorem], budget: Budget) -> Derivation:
    sentence = read_sentence(problem.statement("forall"))
    space = Workspace(start(sentence), lemmas, budget)
    prover = Prover(space)
    guide = Guide(prover)

    def required(goal: Expr, known: list[Fact], effort: Effort, what: str) -> Fact:
        cause = f"it could not be shown that {what}"
        try:
            if fact := guide.prove(goal, known, effort):
                return fact
        except GaveUp as failure:
            cause = str(failure)
        stuck = f"; it stuck at {in_words(prover.stuck)}" if prover.stuck else ""
        hints = "".join(f"; this hint was not proved: {hint}" for hint in guide.unproved[:2])
        raise GaveUp(cause + (hints or stuck))

    given = defined(("and", *sentence.hypotheses))
    sound = required(given, [], Effort(), "the hypotheses are defined")
    known = _hypotheses(space, sentence, sound)
    known, effort = guide.follow(problem.hints, _with_definitions(problem, {}), known, Effort())
    meant = required(defined(sentence.goal), known, effort, "the goal is defined")
    known += [have(part, [meant]) for part in conjuncts(meant.formula) if _is_guard(part)]
    return space.derivation(
        [sound, meant, required(sentence.goal, known, effort, "the goal holds")]
    )


def _with_definitions(problem: Problem, values: Mapping[str, Expr]) -> dict[str, Expr]:
    names = dict(values)
    for name, term in problem.definitions:
        names[name] = substitute(term, names)
    return names


def _as_it_stands(problem: Problem, abstraction: Abstraction, budget: Budget) -> list[Step]:
    """With the problem's own hints, in the leaf's names for its variables."""
    names = _with_definitions(problem, abstraction.unknowns)

    def renamed(hint: Any) -> Any:
        fields: dict[str, Any] = {}
        for key, value in vars(hint).items():
            if key == "hints":
                fields[key] = tuple(map(renamed, value))
            elif key in ("arguments", "terms"):
                fields[key] = tuple(substitute(term, names) for term in value)
            elif key != "name":
                fields[key] = substitute(value, names)
        return replace(hint, **fields)

    language, given = abstraction.language(), substitute(("and", *problem.hypotheses), names)
    whole = -language.formula(abstraction.formulas[0])[0]
    advice = [*map(renamed, problem.hints or branch_bounds(problem))]
    return Tableau(language, budget, {}).prove(whole, given, advice, Branch())


def confirm(
    problem: Problem,
    witness: Mapping[str, Any],
    budget: Budget,
    hinted: bool = False,
    terms: Sequence[Expr] = (),
    longest: int = LONGEST,
) -> Derivation | None:
    """That the witness is a counterexample."""
    sentence = read_sentence(problem.statement("exists"))
    given = start(sentence, witness)
    space = Workspace(given, _THEOREMS, budget, longest)
    prover, goal = Prover(space), given.facts[-1][1]
    undecided, kinds = (
        space.normal.literal(goal) not in (TRUE, FALSE),
        ("sqrt", "inverse", "ln", "exp"),
    )
    if undecided and longest > LONGEST and all(s.kind in kinds for s in space.normal.symbols):
        fact: Fact | None = space.rewriter.have(goal, list(enclosures(space)))
    elif undecided and hinted:
        values, bodies = read_instance(witness, sentence.variables, sentence.functions, given.scope)
        guide, names = Guide(prover, bodies), _with_definitions(problem, values)
        fact = guide.prove(goal, *guide.follow(problem.hints, names, [], Effort()))
    else:
        fact = prover.prove(goal, [], Effort(thorough=True, terms=tuple(terms)))
    return space.derivation([fact]) if fact else None


def _lemma(name: str, budget: Budget) -> Derivation:
    """One of the library, from those before it."""
    earlier = dict(takewhile(lambda entry: entry[0] != name, _THEOREMS.items()))
    if LIBRARY[name].hints or name in ("scaling", "positive term"):
        return _deduce(LIBRARY[name], earlier, budget)
    sentence = read_sentence(LIBRARY[name].statement("forall"))
    space = Workspace(start(sentence), earlier, budget)
    prover, goal = Prover(space), sentence.goal
    known = _hypotheses(space, sentence)
    meant = prover.prove(defined(goal), known, Effort(0, 0))
    if name in ("induction", "linearity"):
        fact = _by_first_failure(prover, goal, known)
    elif name == "Cauchy-Schwarz":
        fact = _by_discriminant(prover, goal, known)
    else:
        fact = prover.by_induction(
            goal, known, Effort(int(name in ("max", "min", "reversing", "swapping"))), ["high"]
        )
    if fact is None or meant is None:
        raise GaveUp(f"the lemma on {name} could not be proved")
    return space.derivation([meant, fact])


def _by_first_failure(prover: Prover, goal: Expr, known: list[Fact]) -> Fact | None:
    """From the kernel's own rule, for any ends: the goal holds at each integer below `high`."""
    axioms = prover.space.axioms
    below = ("all", "m", "low", "high", substitute(goal, {"high": "m"}))
    first, axiom = axioms.witness(below, "induction")

    def at(end: Expr, last: Expr, earlier: Fact, given: list[Fact]) -> Fact | None:
        formula = body_at(below, end)
        facts = [axioms.unfold(e, last) for e in subterms(formula) if e[0] in FOLDS]
        facts += [earlier, axioms.instance(earlier.formula, last)]
        return prover.prove(formula, [*given, *facts], Effort(0, 0, True, (last,)))

    *within, _, earlier = map(suppose, axiom.formula[2][1:])
    step = at(first, ("-", first, "1"), earlier, [*known, *within])
    last = ("-", "-1", ("floor", ("-", "0", "high")))
    return step and at("high", last, have(below, [axiom, step], [*within, earlier]), known)


def _by_discriminant(prover: Prover, goal: Expr, known: list[Fact]) -> Fact | None:
    """The form a²·f − 2ab·h + b²·g is nowhere negative, and so neither is its sum."""
    _, (_, h, _), (_, f, g) = goal
    form = ("+", ("*", "a", "a", f[4]), ("*", "-2", "a", "b", h[4]), ("*", "b", "b", g[4]))
    summed = ("forall", "a", ("forall", "b", ("<=", "0", (*f[:4], form))))
    if (every := prover.prove(summed, known, Effort(1, 0, True))) is None:
        return None
    facts = []
    for a, b in (h, f), (g, h), ("1", "1"), ("1", "-1"), ("1", "0"), ("0", "1"):
        outer = prover.space.axioms.instance(summed, a)
        inner = prover.space.axioms.instance(outer.formula[-1], b)
        facts.append(have(inner.formula[-1], [every, outer, inner]))
    return prover.space.rewriter.have(goal, facts)


def _hypotheses(space: Workspace, sentence: Sentence, *sound: Fact) -> list[Fact]:
    """They are true, since otherwise the statement would not fail."""
    given = have(("and", *sentence.hypotheses), [space.first[-1], *sound])
    return [have(part, [given]) for part in conjuncts(given.formula)]


def _is_guard(formula: Expr) -> bool:
    return formula[0] in ("<", "<=", "not")
