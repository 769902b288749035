"""A certificate's proof, told as a person would tell it.

This only explains: the kernel has accepted the proof already. Its propositional engine is run
again alongside, to find out what each step draws on. A routine step gets no line, and hands its
reasons on to the steps that use it. A refutation of "not A" is told as a proof of A wherever no
line before the last needs "not A".
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from gamecert.kernel.derivatives import Function
from gamecert.kernel.facts import FACTS
from gamecert.kernel.language import Bound, Language
from gamecert.kernel.logic import FALSE, TRUE
from gamecert.kernel.real import task
from gamecert.kernel.syntax import COMPARISONS, Expr, expression, expressions
from gamecert.kernel.witness import Witness
from gamecert.prover.readable import Readable
from gamecert.report.lines import Goal, Line, Reasons, Words, every_line
from gamecert.report.notation import opposite
from gamecert.report.sums import Sum, varies

Step = dict[str, Any]

_NUMBERS = "numerical bounds"
_LAWS = {
    **dict.fromkeys(("ln_product", "exp_sum", "exp_inverse"), "the laws of exp and ln"),
    **dict.fromkeys(("ln_increasing", "exp_increasing"), "the laws of exp and ln"),
    "ln_series": "the series of ln",
    "floor_gap": "the gap between integers",
}
_GROUNDS = {"ln_tangent": "the concavity of ln", "exp_tangent": "the convexity of exp"}


def argument(certificate: dict[str, Any], *, every_step: bool = False) -> list[Line]:
    """The lines of the proof of a `forall` or an `exists`."""
    if every_step:
        return _Narrator(certificate, 10**6).lines()
    lines = _Narrator(certificate, 0).lines()
    if (
        sum(line.notable for line in every_line(lines))
        or certificate["statement"]["kind"] != "forall"
    ):
        return lines
    # Where nothing stands out, the outermost steps are the argument.
    fuller = _Narrator(certificate, 1).lines()
    plain = all(not line.inner for line in fuller)
    return fuller if plain and len(fuller) <= len(lines) + 12 else lines


class _Narrator:
    def __init__(self, certificate: dict[str, Any], detail: int) -> None:
        """Routine steps get lines too, down to the depth `detail`."""
        statement = certificate["statement"]
        self.task, self.detail = task(statement, certificate["proof"]), detail
        self.hypotheses = expressions(statement["hypotheses"])
        self.goal = expression(statement["goal"])
        self.language = Language(self.task.variables, None, self.task.named)
        self.logic = self.language.logic
        self.reasons: dict[int, Reasons] = {}  # for each literal that was taken as known
        self.bound: Bound = ()
        self.given = TRUE
        self.functions = 0

    def lines(self) -> list[Line]:
        if self.task.witness is not None:
            return self._at_point(self.task.witness)
        [whole] = self.task.obligations
        lines = [Line(Words("${}$", (hypothesis,)), given=True) for hypothesis in self.hypotheses]
        self.given = self._truth(("and", *self.hypotheses))
        for hypothesis, line in zip(self.hypotheses, lines, strict=True):
            self.reasons.setdefault(self._truth(hypothesis), frozenset([line]))
        [failure] = whole.failure(self.language)
        return lines + self._proof(self.goal, failure, whole.steps, last=True)

    def _at_point(self, witness: Witness) -> list[Line]:
        *existence, last = self.task.obligations
        lines, terms = [], [("=", name, term) for name, term in witness.terms]
        for root, obligation in zip(witness.roots, existence, strict=True):
            text = (
                "Take ${}$ with ${}$. There is one: the left side is continuous, and changes sign."
            )
            within = ("and", *root.within())
            line = Line(Words(text, (within, root.conditions()[-1])))
            if self.detail:
                failure = obligation.failure(self.language)[-1]
                with self._supposing(self._truth(within), line):
                    line.inner = self._proof(obligation.formula, failure, obligation.steps)
            lines.append(line)
            self._assume(self._truth(("and", *root.conditions())), frozenset([line]))
        if terms:
            lines += [Line(Words(f"Take {', '.join(['${}$'] * len(terms))}.", tuple(terms)))]
        steps = self._proof(last.formula, last.failure(self.language)[-1], last.steps, last=True)
        if self.detail and last.steps:
            return lines + steps
        laws = {why for line in every_line(steps) for why in line.reasons if isinstance(why, str)}
        checked = Words("Each condition holds there" if lines else "Each condition holds")
        return [*lines, Line(checked, frozenset({"exact arithmetic", *laws}))]

    def _proof(
        self, claim: Expr, failure: int, steps: list[Step], *, last: bool = False
    ) -> list[Line]:
        """Lines of which the last is the claim. `failure` is the literal that the steps refute."""
        goal = Goal(claim if last else self._tidy(claim), self._truth(claim), last=last)
        self.detail -= not last
        with self._supposing(failure, goal.supposition):
            lines = self._refute(steps, goal)
        self.detail += not last
        return goal.concluded(lines)

    def _refute(self, steps: list[Step], goal: Goal) -> list[Line]:
        lines: list[Line] = []
        for step in steps:
            if self.logic.conflict is not None:
                break
            if step["rule"] == "have" and self._truth(expression(step["formula"])) == FALSE:
                return lines + self._refute(step["proof"], goal)
            if step["rule"] == "cases":
                return lines + self._cases(step, goal)
            if step["rule"] == "combine":
                added = Sum(
                    step, self.language, self.bound, lambda k: goal.supposition in self._why([k])
                )
                ending = goal.ending(self._why(added.literals), added)
                ending.notable |= self.detail > 0 and not added.is_linear
                return [*lines, ending]
            lines += getattr(self, "_" + step["rule"])(step)
        clause = self.logic.conflict or ()
        reasons = self._why([-literal for literal in clause])
        if len(clause) == 1:  # What was assumed is known to be false.
            reasons |= self.reasons.get(clause[0], frozenset())
        return [*lines, goal.ending(reasons)]

    def _have(self, step: Step) -> list[Line]:
        formula = expression(step["formula"])
        truth = self._truth(formula)
        if truth in self.logic.known:
            return []
        whole = not self.bound and truth == self._truth(
            ("or", ("not", ("and", *self.hypotheses)), self.goal)
        )
        whole &= self.given in self.logic.known
        lines = self._proof(self.goal if whole else formula, -truth, step["proof"])
        closed = not varies(self.language, formula, self.bound)
        if (closed and self.detail < 2) or not self._worth_telling(lines):
            self._assume(truth, _outside(lines) | frozenset([_NUMBERS] * closed))
            return []
        self._assume(truth, frozenset(lines[-1:]))
        return lines

    def _cases(self, step: Step, goal: Goal) -> list[Line]:
        formula = expression(step["formula"])
        truth, tidy = self._truth(formula), self._tidy(formula)
        branches = [(truth, tidy, step["true"]), (-truth, opposite(tidy), step["false"])]
        for literal, _, steps in branches:
            # Where the hypotheses are false, it is only shown that they are defined.
            if literal in self.logic.known or literal == self.given:
                with self._supposing(literal, None):
                    return self._refute(steps, goal)
        cases = []
        self.detail -= 1
        for literal, condition, steps in branches:
            cases.append(case := Line(Words("Case ${}$:", (condition,)), is_case=True))
            with self._supposing(literal, case):
                case.inner = self._refute(steps, goal)
        self.detail += 1
        return cases if self._worth_telling(cases) else [goal.ending(_outside(cases) | {"cases"})]

    def _fact(self, step: Step) -> list[Line]:
        name, arguments = step["name"], expressions(step["arguments"])
        instance = FACTS[name](*arguments)
        truth, closed = self._truth(instance), not varies(self.language, instance, self.bound)
        law = _LAWS.get(name, _NUMBERS if closed else "")
        if name == "ln_series" or (law and self.detail < 2):  # Its terms would tell nothing.
            self._assume(truth, frozenset([_NUMBERS if closed and name == "ln_series" else law]))
            return []
        reasons: Reasons = frozenset([_GROUNDS.get(name, f"the fact {name}")])
        words, stated = Words("${}$", (self._tidy(instance),)), truth
        if instance[0] == "or" and instance[1][0] == "not":
            condition, consequence = instance[1][1], self._tidy(instance[2])
            words = Words("If ${}$, then ${}$", (self._tidy(condition), consequence))
            if self._truth(condition) in self.logic.known:
                words, stated = Words("${}$", (consequence,)), self._truth(instance[2])
                reasons |= self._why([self._truth(condition)])
        self._assume(truth, frozenset([line := Line(words, reasons, notable=True, truth=stated)]))
        return [line]

    def _monotone(self, step: Step) -> list[Line]:
        name, relation = step["variable"], step["relation"]
        f = Function(name, expression(step["function"]))
        ends = lower, upper = expression(step["from"]), expression(step["to"])
        a, b = (Readable(self.language, self.bound).term(end) for end in ends)
        letter = self._letter()
        with self._inside(name, "<=", ends, None):
            continuity = self._proof(f.continuous, -self._truth(f.continuous), step["continuous"])
        place = Words("For ${}$:", (("and", ("<", a, name), ("<", name, b)),))
        with self._inside(name, "<", ends, between := Line(place, is_case=True)):
            sign = (relation, "0", f.derivative)
            rising = self._proof(sign, -self._truth(("and", f.differentiable, sign)), step["proof"])
            readable = Readable(self.language, self.bound)
            term, slope = readable.term(f.term), readable.factored(f.derivative)
        positive = ">" if relation == "<" else "≥"
        rising[-1].words = Words(f"${{}} = {{}} {positive} 0$", ((f"{letter}′", name), slope))
        between.inner = rising
        definition = Words("Let ${}$.", (("=", (letter, name), term),))
        ordered, grows = (relation, lower, upper), (relation, (letter, a), (letter, b))
        words = Words("If ${}$, then ${}$", ((relation, a, b), grows))
        reasons: Reasons = frozenset([*_outside(continuity), between, "the mean value theorem"])
        if self._truth(ordered) in self.logic.known:
            words, reasons = Words("${}$", (grows,)), reasons | self._why([self._truth(ordered)])
        line = Line(words, reasons, notable=True)
        conclusion = ("or", ("not", ordered), (relation, f.at(lower), f.at(upper)))
        self._assume(self._truth(conclusion), frozenset([line]))
        return [Line(definition), between, line]

    def _integrate(self, step: Step) -> list[Line]:
        integral = expression(step["integral"])
        _, name, lower, upper, body = integral
        spans = list(pairwise([lower, *expressions(step["cuts"]), upper]))
        ascending = ("and", *(("<=", a, b) for a, b in spans))
        reasons = _outside(self._proof(ascending, -self._truth(ascending), step["order"]))
        pieces, areas = [], []
        for ends, piece in zip(spans, step["pieces"], strict=True):
            if "primitive" in piece:
                f, slope = (
                    Function(name, expression(piece["primitive"])),
                    expression(piece["slope"]),
                )
                smooth: Expr = (
                    "and",
                    f.differentiable,
                    ("=", slope, f.derivative),
                    ("=", slope, body),
                )
            else:
                powers = enumerate(expressions(piece["antiderivative"]))
                f = Function(name, ("+", *(("*", c, ("^", name, str(k))) for k, c in powers)))
                slope, smooth = f.derivative, ("=", body, f.derivative)
            areas.append(("-", f.at(ends[1]), f.at(ends[0])))
            with self._inside(name, "<", ends, None):
                defined = self.language.term(body, self.bound)[1]
                failure = -self.logic.all_of((defined, self._truth(smooth)))
                why = _outside(self._proof(smooth, failure, piece["proof"]))
                a, b, *terms = map(Readable(self.language, self.bound).term, (*ends, slope, f.term))
            text = "For ${}$ the integrand is ${}$, the derivative of ${}$"
            inside = ("and", ("<", a, name), ("<", name, b))
            pieces.append(Line(Words(text, (inside, *terms)), why))
        area = Readable(self.language, self.bound).term(("+", *areas))
        line = Line(Words("${}$", (("=", integral, area),)), reasons, pieces, notable=True)
        exists = self.language.integral(integral, self.bound)[1]
        equal = self._truth(("=", integral, ("+", *areas)))
        self._assume(self.logic.all_of((exists, equal)), frozenset([line]))
        return [line]

    def _worth_telling(self, lines: list[Line]) -> bool:
        return self.detail > 0 or any(line.notable for line in every_line(lines))

    def _letter(self) -> str:
        """A name for a function, which no variable has."""
        while True:
            rounds, place = divmod(self.functions, 3)
            self.functions += 1
            if (name := "fgh"[place] + str(rounds + 1) * bool(rounds)) not in self.task.variables:
                return name

    def _tidy(self, formula: Expr) -> Expr:
        if formula[0] in COMPARISONS:
            return (formula[0], *map(Readable(self.language, self.bound).term, formula[1:]))
        return (formula[0], *dict.fromkeys(map(self._tidy, formula[1:])))

    def _truth(self, formula: Expr) -> int:
        return self.language.formula(formula, self.bound)[0]

    def _why(self, literals: list[int]) -> Reasons:
        """The lines and the laws that made these literals known."""
        pending, seen, found = list(literals), set(), set[Line | str]()
        for literal in pending:
            if literal not in seen and literal != TRUE:
                seen.add(literal)
                found |= self.reasons.get(literal, frozenset())
                if literal not in self.reasons:
                    pending += [
                        -other for other in self.logic.known.get(literal, ()) if other != literal
                    ]
        return frozenset(found)

    def _assume(self, literal: int, reasons: Reasons) -> None:
        if not self.logic.knows(literal):
            self.reasons.setdefault(literal, reasons)
            self.logic.assume(literal)

    @contextmanager
    def _supposing(self, literal: int, line: Line | None) -> Iterator[None]:
        reasons = dict(self.reasons)
        with self.logic.supposing():
            self._assume(literal, frozenset([line] if line else []))
            yield
        self.reasons = reasons

    @contextmanager
    def _inside(
        self, name: str, relation: str, ends: tuple[Expr, Expr], line: Line | None
    ) -> Iterator[None]:
        outside, self.bound = self.bound, (*self.bound, name)
        between = ("and", (relation, ends[0], name), (relation, name, ends[1]))
        with self._supposing(self._truth(between), line):
            yield
        self.bound = outside


def _outside(lines: list[Line]) -> Reasons:
    """What some lines draw on, apart from each other."""
    own = set(every_line(lines))
    return frozenset(why for line in own for why in line.reasons if why not in own)
