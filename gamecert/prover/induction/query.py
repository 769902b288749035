"""One attempt to refute some facts, by adding instances of axioms until z3 sees a conflict."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from gamecert.kernel.binders import FOLDS, implies, substitute, whole
from gamecert.kernel.polynomial import ONE, Polynomial
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import symbols_of
from gamecert.prover.induction.arithmetic import (
    divided,
    on_integers,
    routine_facts,
    signs_of_products,
)
from gamecert.prover.induction.facts import Fact, have, suppose
from gamecert.prover.induction.formulas import subterms
from gamecert.prover.induction.instances import (
    critical_points,
    extremes,
    operands_of,
    patterns,
    violating,
)
from gamecert.prover.induction.normal import LONGEST, is_bound, step_of
from gamecert.prover.induction.solver import Model
from gamecert.prover.induction.survey import Survey
from gamecert.prover.induction.workspace import Workspace
from gamecert.prover.problem import free_variables

_MAX_FACTS = 400
_MANY = 5
_MAX_INSTANCES = 12
_MAX_REFINEMENTS = 12
_FUNCTIONS = ("apply", "inverse", "sqrt", "ln", "exp", "floor", *FOLDS)


class Conflict(Exception):
    def __init__(self, core: list[Fact]) -> None:
        self.core = core


class Query:
    """Each method that checks raises `Conflict` on finding one."""

    def __init__(self, space: Workspace, facts: Iterable[Fact], terms: Sequence[Expr]) -> None:
        self.space, self._normal, self._axioms = space, space.normal, space.axioms
        self.survey, self._terms = Survey(space.normal), terms
        self.facts: dict[Fact, None] = {}
        self.model: Model | None = None
        self._routine: set[Fact] = set()
        self._comparing = False
        self._equations: defaultdict[Polynomial, dict[Expr, None]] = defaultdict(dict)
        self._checked: dict[str, int] = {}
        for fact in facts:
            self.add(fact)

    def add(self, fact: Fact | None, *news: Expr) -> None:
        """`news` are the parts of the fact to go on from, if not all of it."""
        if fact is not None and fact not in self.facts:
            self.facts[fact] = None
            for formula in news or [fact.formula]:
                self.survey.add(formula)

    def saturate(self, rounds: int) -> None:
        for _ in range(rounds):
            size = len(self.facts)
            self._skolemise()
            self._unfold()
            self._evaluate()
            self._instantiate()
            self.check()
            if len(self.facts) == size:
                return

    def check(self, engine: str = "linear") -> None:
        """Add the congruences that a model violates, until there is one that violates none."""
        solver = self.space.solver
        for _ in range(_MAX_REFINEMENTS):
            self.facts |= dict.fromkeys(on_integers(self.space, self.survey))
            routine = routine_facts(self.space, self.survey, self._equations)
            self.facts |= dict.fromkeys(routine)
            self._routine.update(routine)
            if self._checked.get(engine) == len(self.facts):
                return
            self._checked[engine] = len(self.facts)
            if engine != "linear" and not (products := solver.products(list(self.facts))):
                return
            answer = solver.check(list(self.facts), engine)
            if isinstance(answer, list):
                raise Conflict(answer)
            if answer is None:
                if engine == "smt":
                    self.glance(signs_of_products(self.space, products))
                return
            self.model = answer
            self._congruences(answer)

    def glance(self, more: Iterable[Fact] = ()) -> None:
        """With the facts just as they are, and these for this once."""
        if isinstance(answer := self.space.solver.check([*self.facts, *more], "linear"), list):
            raise Conflict(answer)

    def try_terms(self) -> None:
        """Instances at the given terms alone."""
        for _ in range(2):
            for formula in list(self.survey.universal):
                for term in self._terms:
                    self._instance(formula, term)
        self.glance()

    def divide(self, goal: Expr) -> None:
        facts = list(divided(self.space, self.survey, goal))
        self.facts |= dict.fromkeys(facts)
        self._routine.update(facts)

    def try_critical_points(self, thorough: bool) -> None:
        """For quantifiers over the reals, where matching finds nothing."""
        normal = self._normal
        for _ in range(2 * _MAX_REFINEMENTS):
            size, model = len(self.facts), self.model
            for formula in list(self.survey.universal):
                sign = 1 if formula[0] == "forall" else -1
                if len(formula) == 3 and model and model.holds(sign * normal.literal(formula)):
                    points = critical_points(normal, formula)
                    for point in violating(normal, formula, points, model):
                        self._instance(formula, point)
            if len(self.facts) == size:
                return
            self.saturate(1)
            self.check("smt")
            if thorough and self.model and self.model.linear:
                self.check("nlsat")

    def try_extremes(self) -> None:
        """What must hold for all j is hardest to meet where some term in j is least."""
        found = [(f, *one) for f in self.survey.universal for one in extremes(self._normal, f)][:4]
        for formula, fold, point in found:
            self.survey.add(fold, 0)
            if point:
                self._instance(formula, point)
            self.saturate(3)
        for formula, _, point in found:
            if point:  # A strict inequality needs a point beside it.
                others = [*self._operands(formula), *critical_points(self._normal, formula)[:2]]
                for other in [("+", point, "2"), ("-", point, "2"), *others]:
                    self._instance(formula, ("*", "1/2", ("+", point, other)))
                    self.saturate(2)
                    self.check("smt")

    def _operands(self, formula: Expr) -> list[Expr]:
        entries = (e for e in subterms(formula) if e[0] == "apply")
        return list(dict.fromkeys(e for e in entries if not any(map(is_bound, free_variables(e)))))[
            :2
        ]

    def try_ends(self, of: Survey) -> None:
        """Take the last step of what a goal mentions, and try each range at its ends."""
        normal = self._normal
        for s in of.closed("apply", *FOLDS):
            self.unfold(normal.symbols[s].expr)
        for formula in list(self.survey.universal):
            if len(formula) == 5:
                for term in (formula[2], normal.simplified(("-", formula[3], "1"))):
                    self._instance(formula, term)

    def unfold(self, expr: Expr) -> None:
        end = self._normal.end_of(expr)
        if end is not None:
            fact = self.space.once(("unfold", expr), partial(self._last_step, expr, end))
            self.add(fact)
            self.equate(expr, fact.formula[-1])
            if any(self._normal.value(x) == self._normal.value(expr) for x in self.survey.integers):
                self.survey.add(whole(fact.formula[-1][2]))

    def equate(self, expr: Expr, equation: Expr) -> None:
        """The equation is multiplied by each factor that the expression is met with."""
        self._equations[self._normal.value(expr)][equation] = None

    def is_routine(self, fact: Fact) -> bool:
        """Whether the prover for real numbers would find it by itself."""
        return fact in self._routine

    def _last_step(self, expr: Expr, end: Expr) -> Fact:
        last = self._normal.simplified(("-", end, "1"))
        if expr[0] in FOLDS:
            axiom = self._axioms.unfold(expr, last)
            step = implies([whole(last), ("<=", expr[2], last)], step_of(axiom.formula))
            return self.space.rewriter.have(step, [axiom])
        equation, facts = self.space.rewriter.unrolled(expr, last)
        return self.space.rewriter.have((*equation[:-1], ("=", expr, equation[-1][2])), facts)

    def _skolemise(self) -> None:
        for formula in list(self.survey.existential):
            fact = self._axioms.witness(formula)[1]
            self.add(fact, fact.formula[2])

    def _unfold(self) -> None:
        """Take a step back wherever that leads to an end which is mentioned too."""
        normal = self._normal
        exprs = [normal.symbols[s].expr for s in self.survey.closed("apply", *FOLDS)]
        ended = [(expr, normal.value(end)) for expr in exprs if (end := self._normal.end_of(expr))]
        ends = {end for _, end in ended}
        # Its normal form may have taken factors out, so that the last step is no longer linear.
        split = [fold for fold in self.survey.folds if fold in normal.rewrites]
        shapes = {(self._body(fold), normal.value(fold[3])): fold for fold in split}
        for (body, end), fold in shapes.items():
            if (body, end - ONE) in shapes and any(e[0] == "if" for e in subterms(fold)):
                self.unfold(fold)
        for expr, end in ended:
            if expr[0] in FOLDS:
                self.add(self.space.once(("range", expr), partial(self._range, expr)))
                if expr[0] == "sum" and self._body(expr) == ONE:
                    self.equate(expr, ("=", expr, ("-", expr[3], expr[2])))
                alike = (other for e, other in ended if e[0] == expr[0] and self._alike(e, expr))
                gaps = [(end - other).value() for other in (normal.value(expr[2]), *alike)]
                if any(gap in (1, 2, 3) for gap in gaps):
                    self.unfold(expr)
            elif end - ONE in ends or end.terms.get((), 0) > 0:
                self.unfold(expr)

    def _evaluate(self) -> None:
        """Where it is asked whether n is some number, so are the values of sums of numbers."""
        normal = self._normal
        asked = [normal.value(("-", a, b)) for r, a, b in self.survey.comparisons if r == "="]
        for fold in (normal.symbols[s].expr for s in self.survey.closed(*FOLDS) if asked):
            entries = any(e[0] == "apply" for e in subterms(fold))
            if entries or free_variables((*fold[:3], "0", fold[4])):
                continue
            for end in filter(None, ((normal.value(fold[3]) - gap).value() for gap in asked)):
                if end <= LONGEST and end.denominator == 1:
                    other = (*fold[:3], str(end), fold[4])
                    key = "alike", frozenset((fold, other))
                    self.add(self.space.once(key, partial(self._fold_congruence, fold, other)))

    def _alike(self, a: Expr, b: Expr) -> bool:
        return self._body(a) == self._body(b) or a[0] == "sum"

    def _body(self, fold: Expr) -> Polynomial:
        return self._normal.value(self._normal.opened(fold)[1])

    def _range(self, fold: Expr) -> Fact | None:
        """What is known of a fold from its range alone."""
        operator, name, low, high, body = fold
        ends = {"low": low, "high": high}
        if operator in ("max", "min"):
            return self.space.lemma(operator, ends, {"f": ((name,), body)})
        axiom = self._axioms.unfold(fold, low)
        empty = have(axiom.formula[1], [axiom])
        if operator == "sum" and self._body(fold) == ONE:
            count = self.space.lemma("count", ends, {})
            return (count and have(("and", empty.formula, count.formula), [empty, count])) or empty
        return empty

    def _instantiate(self) -> None:
        normal = self._normal
        operands: defaultdict[object, dict[Polynomial, None]] = defaultdict(dict)
        for s in self.survey.symbols:
            for place, operand in operands_of(normal.symbols[s].expr):
                if all(map(normal.is_closed, symbols_of([normal.value(operand)]))):
                    operands[place][normal.value(operand)] = None
        indices = [x for x in self.survey.integers if x in self._axioms.witnesses]
        names = dict.fromkeys(free_variables(("and", *self.survey.comparisons)))
        points = [x for x in names if x in self._axioms.witnesses and x not in indices]
        done: set[Expr] = set()
        while pending := [formula for formula in self.survey.universal if formula not in done]:
            size = len(self.facts)
            for formula in pending:
                done.add(formula)
                found = self.space.once(("match", formula), partial(patterns, normal, formula))
                values = ((x - p.offset) * p.slope for p in found for x in operands[p.place])
                terms = [normal.expr(value) for value in dict.fromkeys(values)]
                terms = [term for term in terms if not _feeds_itself(term, formula)]
                if len(formula) == 5:
                    terms += [x for x in indices if not found or self._same_range(x, formula)]
                    terms = [term for term in terms if not self._outside(term, formula)]
                elif not found:
                    terms += points
                for term in [*self._terms, *terms[:_MAX_INSTANCES]]:
                    self._instance(formula, term)
            if len(self.facts) >= _MAX_FACTS:
                return
            if len(self.facts) > size + _MANY and len(self.survey.universal) > len(
                done
            ):  # The next level may not be needed.
                self.glance()

    def _same_range(self, witness: str, formula: Expr) -> bool:
        return bool(self._axioms.witnesses[witness].step["formula"][2:4] == formula[2:4])

    def _outside(self, term: Expr, formula: Expr) -> bool:
        return (
            self._normal.literal(("and", ("<=", formula[2], term), ("<", term, formula[3]))) == -1
        )

    def _instance(self, formula: Expr, term: Expr) -> None:
        if len(self.facts) < _MAX_FACTS:
            fact = self._axioms.instance(formula, term)
            self.add(fact, *fact.formula[2:])

    def _congruences(self, model: Model) -> None:
        normal = self._normal
        first: dict[object, Expr] = {}
        for s in self.survey.closed(*_FUNCTIONS):
            expr = normal.symbols[s].expr
            shape, operands = self.space.once(("shape", expr), partial(self._shape, expr))
            values = tuple(map(model.value, operands))
            other: Expr = first.setdefault((shape, values), expr)
            if expr[0] == "apply" and expr[1] in normal.equations and values[0] == 0:
                other = (*expr[:2], "0", *expr[3:])
            if expr[0] in ("floor", "sqrt", "exp") and values[0] == 0:
                other = (expr[0], "0")
            if other != expr and (
                (expr[0] == "apply" and other[2:3] == ("0",))
                or model.value(normal.value(other)) != model.value(normal.value(expr))
            ):
                if expr[0] in FOLDS and not self._comparing:
                    key = "alike", frozenset((expr, other))
                    self.add(self.space.once(key, partial(self._fold_congruence, expr, other)))
                else:
                    self.add(self._axioms.congruence(expr, other))

    def _fold_congruence(self, left: Expr, right: Expr) -> Fact | None:
        """It is proved apart, since its witness would call for ever more instances here."""
        pairs = zip(self._shape(left)[1], self._shape(right)[1], strict=True)
        same = [("=", *map(self._normal.expr, pair)) for pair in pairs if pair[0] != pair[1]]
        formula = implies(list(dict.fromkeys(same)), ("=", left, right))
        denied = suppose(("not", formula))
        query = Query(self.space, [denied, self._axioms.congruence(left, right)], ())
        query._comparing = True
        try:
            for _ in range(3):
                query._skolemise()
                query.check()
            query.check("smt")
        except Conflict as conflict:
            return self.space.rewriter.have(formula, conflict.core, [denied])
        return None

    def _shape(self, expr: Expr) -> tuple[object, list[Polynomial]]:
        """Two terms of one shape are equal if their operands are."""
        normal = self._normal
        if expr[0] not in FOLDS:
            head = 2 if expr[0] == "apply" else 1
            return expr[:head], [normal.value(operand) for operand in expr[head:]]
        operands = [normal.value(end) for end in expr[2:4]]
        body = substitute(normal.simplified(normal.opened(expr)[1]), {})
        return (expr[0], normal.skeleton(body, operands)), operands


def _feeds_itself(term: Expr, formula: Expr) -> bool:
    """Whether an instance would put a function's value into that function, without end."""
    takers = (e[1] for e in subterms(formula) if e[0] == "apply" and formula[1] in e[2:])
    nested = {a[1] for e in subterms(formula) if e[0] == "apply" for a in e[2:] if a[0] == "apply"}
    return term[0] == "apply" and term[1] in nested.intersection(takers)
