"""A certificate's proof, as numbered steps that a person can follow.

This only explains: the kernel has accepted the proof already. Its propositional engine is run
again alongside, to find out which earlier lines each step draws on.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from gamecert.kernel.derivatives import Function
from gamecert.kernel.facts import FACTS
from gamecert.kernel.language import Bound, Language
from gamecert.kernel.logic import TRUE
from gamecert.kernel.reading import rational
from gamecert.kernel.real import Obligation, task
from gamecert.kernel.syntax import Expr, expression, expressions
from gamecert.kernel.witness import Witness
from gamecert.prover.algebra import polynomial_expr
from gamecert.report.formal import REAL_KINDS, Certificate, as_text, parts, statement_lines
from gamecert.report.notation import Notation, opposite

Step = dict[str, Any]

_PRODUCT = 5  # How tightly a product binds, for `Notation`.


def proof_text(certificate: Certificate) -> str:
    singles = list(parts(certificate))
    texts = [_single(single) for single in singles]
    if len(texts) == 1:
        return texts[0]
    return "\n\n".join(f"Part {n} of {len(texts)}.\n{text}" for n, text in enumerate(texts, 1))


def _single(certificate: Certificate) -> str:
    kind = certificate["statement"]["kind"]
    if kind not in REAL_KINDS:
        return (
            f"This is a certificate of kind '{kind}': the kernel goes through its finitely many "
            "cases in exact arithmetic."
        )
    return _Narrator(certificate).text()


def _mentioned(value: Any) -> Iterator[Expr]:
    """The expressions in a list of steps."""
    if isinstance(value, list):
        for member in value:
            yield from _mentioned(member)
    elif isinstance(value, dict):
        for key, member in value.items():
            if key in ("formula", "equation", "multiplier", "integral"):
                yield expression(member)
            elif key in ("factors", "squares", "arguments", "cuts"):
                yield from expressions(member)
            else:
                yield from _mentioned(member)


class _Narrator:
    def __init__(self, certificate: Certificate) -> None:
        self.statement, self.task = (
            certificate["statement"],
            task(certificate["statement"], certificate["proof"]),
        )
        self.hypotheses = expressions(self.statement["hypotheses"])
        self.goal = expression(self.statement["goal"])
        self.language = Language(self.task.variables, None, self.task.named)
        self.logic = self.language.logic
        steps = [obligation.steps for obligation in self.task.obligations]
        self.write = Notation(
            [*self.hypotheses, self.goal, opposite(self.goal), *_mentioned(steps)]
        )
        self.lines: list[str] = []
        self.numbers: dict[int, int] = {}  # the line on which each literal was taken as known
        self.count = self.depth = 0
        self.bound: Bound = ()

    def text(self) -> str:
        heading = as_text(statement_lines(self.statement, self.write))
        if self.task.witness is None:
            self._universal()
        else:
            self._at_point(self.task.witness)
        where = ["where", *(f"  {line}" for line in self.write.definitions)]
        return "\n".join([heading, *where * (len(where) > 1), "", *self.lines])

    def _universal(self) -> None:
        given = ("and", *self.hypotheses)
        self._say("Proof. Suppose that it fails at some point.")
        if self.language.formula(given)[1] != TRUE:
            failure = self._fails(("or", ("not", given), self.goal))
            self._know(failure, "A hypothesis is undefined, or they all hold and the goal fails")
        else:
            for hypothesis in self.hypotheses:
                self._know(self._truth(hypothesis), f"{self.write(hypothesis)}   [given]")
            partial = self.language.formula(self.goal)[1]
            undefined = "" if self.logic.knows(partial) else ", or it is undefined"
            negation = self.write(opposite(self.goal))
            self._know(self._fails(self.goal), f"{negation}   [the goal fails{undefined}]")
        self._refute(self.task.obligations[0].steps)
        self._say("So there is no such point. ∎")

    def _at_point(self, witness: Witness) -> None:
        *existence, last = self.task.obligations
        point = ", ".join(f"{name} = {self.write(term)}" for name, term in witness.terms)
        take = f" Take {point}." if point else ""
        if not existence and not last.steps:
            self._say(f"Proof.{take} Exact arithmetic confirms each condition. ∎")
            return
        self._say(f"Proof.{take}")
        for root, obligation in zip(witness.roots, existence, strict=True):
            conditions = ("and", *root.conditions())
            line = self._number(
                f"Take {root.name} with {self.write(conditions)}. There is one, since the "
                "function is continuous and changes sign. For otherwise:"
            )
            with self._supposing():
                self._know(self._truth(("and", *root.within())), self.write(conditions[:3]))
                self._failing(obligation, f"It is false that {self.write(obligation.formula)}")
            self._assume(self._truth(conditions), line)
        self._failing(last, "Suppose that it fails")
        self._say("So it holds. ∎")

    def _failing(self, obligation: Obligation, text: str) -> None:
        self._know(self._fails(obligation.formula), text)
        self._refute(obligation.steps)

    def _refute(self, steps: list[Step]) -> None:
        for step in steps:
            if self.logic.conflict is not None:
                break
            rule = step["rule"]
            if rule in ("combine", "cases"):  # Each ends its branch.
                (self._combine if rule == "combine" else self._cases)(step)
                return
            {
                "have": self._have,
                "fact": self._fact,
                "monotone": self._monotone,
                "integrate": self._integrate,
            }[rule](step)
        reasons = self._reasons(self.logic.conflict or (), conflict=True)
        self._say(f"This is impossible, by {reasons}." if reasons else "This is impossible.")

    def _have(self, step: Step) -> None:
        formula = expression(step["formula"])
        truth = self._truth(formula)
        if truth in self.logic.known:
            return
        label = self._number(f"{self.write(formula)}. For otherwise:")
        with self._supposing(-truth, self.write(opposite(formula))):
            self._refute(step["proof"])
        self._assume(truth, label)

    def _cases(self, step: Step) -> None:
        formula = expression(step["formula"])
        truth = self._truth(formula)
        branches = [(truth, formula, step["true"]), (-truth, opposite(formula), step["false"])]
        for literal, _, steps in branches:
            if literal in self.logic.known:
                self._refute(steps)
                return
        for literal, case, steps in branches:
            label = self._number(f"Case {self.write(case)}:")
            with self._supposing():
                self._assume(literal, label)
                self._refute(steps)

    def _fact(self, step: Step) -> None:
        instance = FACTS[step["name"]](*expressions(step["arguments"]))
        if step["name"] == "ln_series":  # Twelve terms of it would tell a reader nothing.
            text = f"ln({self.write(expression(step['arguments'][0]))}) is within its series bounds"
        elif instance[0] == "or" and instance[1][0] == "not":
            text = f"if {self.write(instance[1][1])}, then {self.write(instance[2])}"
        else:
            text = self.write(instance)
        self._know(self._truth(instance), f"{text}   [the fact {step['name']}]")

    def _combine(self, step: Step) -> None:
        rows: list[tuple[str, str, str]] = []
        unit = _unit(step["products"])
        for product in step["products"]:
            factors, squares = expressions(product["factors"]), expressions(product["squares"])
            share = rational(product["weight"]) / unit
            weight = [str(share)] if share != 1 or not factors + squares else []
            terms = [*weight, *map(_gap, factors), *(("^", root, "2") for root in squares)]
            strict = not squares and all(factor[0] == "<" for factor in factors)
            reasons = [self._why(factors)] * bool(factors) + ["a square"] * bool(squares)
            rows.append((self._product(terms), ">" if strict else "≥", "; ".join(reasons)))
        for entry in step["equations"]:
            equation, multiplier = expression(entry["equation"]), expression(entry["multiplier"])
            if unit != 1:
                multiplier = self._expanded(("/", multiplier, str(unit)))
            terms = [multiplier] * (multiplier != "1") + [_gap(equation)]
            rows.append((self._product(terms), "=", self._why([equation])))
        self._say("Add these up:")
        width = min(max(len(left) for left, _, _ in rows), 48)
        for left, sign, reasons_text in rows:
            self._say(f"  {left:>{width}} {sign} 0" + f"   [{reasons_text}]" * bool(reasons_text))
        self._say("The left sides add up to 0, so 0 > 0, which is impossible.")

    def _monotone(self, step: Step) -> None:
        name, relation = step["variable"], step["relation"]
        lower, upper = expression(step["from"]), expression(step["to"])
        f = Function(name, expression(step["function"]))
        grows = (relation, f.at(lower), f.at(upper))
        label = self._number(
            f"If {self.write((relation, lower, upper))}, then {self.write(grows)}. "
            f"For {self.write(f.term)} grows with {name}:"
        )
        outside, self.bound = self.bound, (*self.bound, name)
        rises = (relation, "0", self._expanded(f.derivative))
        for order, formula, steps, what in (
            ("<=", f.continuous, step["continuous"], "is continuous"),
            ("<", ("and", *f.differentiable[1:], rises), step["proof"], "has a derivative"),
        ):
            if len(formula) > 1:
                inside = ("and", (order, lower, name), (order, name, upper))
                text = f"For {self.write(inside)} it {what}, with {self.write(formula)}"
                whole = formula if order == "<=" else ("and", f.differentiable, rises)
                with self._supposing():
                    self._know(self._truth(inside), f"{text}. For otherwise:")
                    with self._supposing(-self._truth(whole), self.write(opposite(formula))):
                        self._refute(steps)
        self.bound = outside
        self._assume(self._truth(("or", ("not", (relation, lower, upper)), grows)), label)

    def _integrate(self, step: Step) -> None:
        integral = expression(step["integral"])
        _, name, lower, upper, body = integral
        ends = [lower, *expressions(step["cuts"]), upper]
        spans = list(zip(ends, ends[1:], step["pieces"], strict=False))
        areas = [
            ("*", c, ("-", ("^", b, str(k)), ("^", a, str(k))))
            for a, b, piece in spans
            for k, c in enumerate(expressions(piece["antiderivative"]))
        ]
        equation = ("=", integral, self._expanded(("+", *areas)))
        label = self._number(f"{self.write(equation)}. For, piece by piece:")
        if step["order"]:
            ascending = ("and", *(("<=", a, b) for a, b, _ in spans))
            with self._supposing(-self._truth(ascending), f"Suppose not {self.write(ascending)}"):
                self._refute(step["order"])
        outside, self.bound = self.bound, (*self.bound, name)
        for a, b, piece in spans:
            powers = list(enumerate(expressions(piece["antiderivative"])))[1:]
            slope = ("+", *(("*", str(k), c, ("^", name, str(k - 1))) for k, c in powers))
            inside = ("and", ("<", a, name), ("<", name, b))
            agrees = ("=", body, self._expanded(slope))
            text = f"For {self.write(inside)} the integrand is {self.write(agrees[2])}"
            with self._supposing():
                self._know(self._truth(inside), f"{text}. For otherwise:")
                with self._supposing(self._fails(agrees), self.write(opposite(agrees))):
                    self._refute(piece["proof"])
        self.bound = outside
        exists = self.language.integral(integral, self.bound)[1]
        self._assume(self.logic.all_of((exists, self._truth(equation))), label)

    def _expanded(self, term: Expr) -> Expr:
        return polynomial_expr(self.language, self.language.term(term, self.bound)[0])

    def _product(self, terms: list[Expr]) -> str:
        if len(terms) == 1:
            return self.write(terms[0])
        return "·".join(self.write(term, _PRODUCT) for term in terms)

    def _truth(self, formula: Expr) -> int:
        return self.language.formula(formula, self.bound)[0]

    def _fails(self, formula: Expr) -> int:
        """The literal "it is false or undefined"."""
        return -self.logic.all_of(self.language.formula(formula, self.bound))

    def _why(self, formulas: list[Expr]) -> str:
        literals = tuple(-self._truth(formula) for formula in formulas)
        return f"by {self._reasons(literals) or 'arithmetic'}"

    def _reasons(self, false: tuple[int, ...], *, conflict: bool = False) -> str:
        """The lines and definitions that made each of these literals false."""
        pending = [-literal for literal in false]
        sources = list(false) if conflict and len(false) == 1 else []
        for literal in pending:
            clause = self.logic.known.get(literal, ())
            sources += [literal] * (len(clause) == 1)
            pending += [-other for other in clause if other != literal and -other not in pending]
        defined = {symbol.axiom: symbol.expr for symbol in self.language.symbols}
        defined.pop(TRUE, None)
        lines = sorted({self.numbers[s] for s in sources if s in self.numbers and s not in defined})
        meanings = [self.write(defined[s]) for s in dict.fromkeys(sources) if s in defined]
        meanings = list(dict.fromkeys("if" if m.startswith("if ") else m for m in meanings))
        meaning = [f"the meaning of {' and '.join(meanings)}"] * bool(meanings)
        return ", ".join([*(f"({line})" for line in lines), *meaning])

    @contextmanager
    def _supposing(self, literal: int | None = None, text: str = "") -> Iterator[None]:
        numbers = dict(self.numbers)
        self.depth += 1
        with self.logic.supposing():
            if literal is not None:
                self._know(literal, text)
            yield
        self.depth -= 1
        self.numbers = numbers

    def _know(self, literal: int, text: str) -> None:
        self._assume(literal, self._number(text))

    def _assume(self, literal: int, line: int) -> None:
        if not self.logic.knows(literal):
            self.numbers[literal] = line
            self.logic.assume(literal)

    def _number(self, text: str) -> int:
        self.count += 1
        self._say(f"({self.count}) {text}")
        return self.count

    def _say(self, text: str) -> None:
        self.lines.append("    " * self.depth + text)


def _unit(products: list[Step]) -> Fraction:
    """What to divide a sum by. The search clears denominators, which can leave vast weights."""
    weights = Counter(rational(product["weight"]) for product in products if product["factors"])
    return weights.most_common(1)[0][0] if max(weights, default=0) > 1000 else Fraction(1)


def _gap(comparison: Expr) -> Expr:
    """The right side less the left."""
    _, left, right = comparison
    return right if left == "0" else ("*", "-1", left) if right == "0" else ("-", right, left)
