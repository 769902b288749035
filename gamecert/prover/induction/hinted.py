"""Follows the hints of a problem."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

from gamecert.kernel.binders import Lambda, body_at, defined, implies, substitute
from gamecert.kernel.sentence import Sentence
from gamecert.kernel.syntax import Expr
from gamecert.prover import hints as advice
from gamecert.prover.induction.facts import Fact, Theorem, have
from gamecert.prover.induction.formulas import conjuncts, in_words
from gamecert.prover.induction.goals import Prover
from gamecert.prover.induction.normal import Normal
from gamecert.prover.induction.portfolio import Portfolio
from gamecert.prover.induction.workspace import Effort
from gamecert.prover.problem import free_variables

Names = Mapping[str, Expr]
"""What the definitions, and the bound variables around a hint, stand for."""

_HINT_SHARE, _MAX_GUESSES = 0.75, 4


class Guide:
    def __init__(self, prover: Prover, witness: Mapping[str, Lambda] = {}) -> None:
        """`witness` has the functions of a counterexample, if that is being confirmed."""
        self._witness = witness
        self._prover, self._space = prover, prover.space
        self.prove = Portfolio(prover).prove
        self.unproved: list[str] = []

    def follow(
        self, hints: Sequence[advice.Hint], names: Names, known: Sequence[Fact], effort: Effort
    ) -> tuple[list[Fact], Effort]:
        """What is known after the hints, and what they advise."""
        known = list(known)
        for hint in sorted(
            hints, key=lambda h: isinstance(h, advice.Lemma | advice.Invariant | advice.Use)
        ):
            match hint:
                case advice.Instance(terms) | advice.Witness(terms):
                    effort = replace(effort, terms=(*effort.terms, *self._read(terms, names)))
                case advice.Square(root):
                    effort = replace(effort, squares=(*effort.squares, *self._read([root], names)))
                case advice.Split(formula):
                    known += [have(("or", f, ("not", f)), []) for f in self._read([formula], names)]
                case advice.Fact(name, arguments):
                    if len(terms := tuple(self._read(arguments, names))) == len(arguments):
                        known.append(self._space.named(name, *terms))
                case advice.Lemma() | advice.Invariant() | advice.Use():
                    for one in (
                        self._with_functions(hint) if isinstance(hint, advice.Use) else [hint]
                    ):
                        if fact := self._established(one, names, known, effort):
                            known += [have(part, [fact]) for part in conjuncts(fact.formula)]
        return known, effort

    def _with_functions(self, use: advice.Use) -> Iterator[advice.Use]:
        """A function of the lemma that has no namesake here is tried as each of those here."""
        here = {
            f: n
            for f, n in self._space.scope.functions.items()
            if f not in self._space.normal.equations
        }
        given = {*dict(use.substitution), *self._witness}
        loose = [(f, n) for f, n in use.problem.functions if f not in given and here.get(f) != n]
        options = ([(f, _function(g, n, None, {})) for g in here if here[g] == n] for f, n in loose)
        for chosen in islice(product(*options), _MAX_GUESSES):
            yield replace(use, substitution=(*use.substitution, *chosen))

    def _read(self, exprs: Sequence[Expr], names: Names) -> list[Expr]:
        """Those that mention nothing unknown."""
        read = (substitute(expr, names, self._witness) for expr in exprs)
        return [expr for expr in read if all(map(self._in_scope, free_variables(expr)))]

    def _in_scope(self, name: str) -> bool:
        return name in self._space.scope.variables or name in self._space.axioms.witnesses

    def _established(
        self,
        hint: advice.Lemma | advice.Invariant | advice.Use,
        names: Names,
        known: list[Fact],
        effort: Effort,
    ) -> Fact | None:
        def attempt() -> Fact | None:
            if isinstance(hint, advice.Use):
                return self._use(hint, names, known, effort)
            if isinstance(hint, advice.Invariant):
                return self._invariant(hint, names, known, effort)
            goals = self._read([hint.formula], names)
            return (
                goals and self._lemma(goals[0], hint.formula, hint.hints, names, known, effort)
            ) or None

        if (fact := self._space.within(_HINT_SHARE, attempt)) is None:
            self.unproved.append(
                in_words(hint.problem.goal if isinstance(hint, advice.Use) else hint.formula)
            )
        return fact

    def _lemma(
        self,
        goal: Expr,
        written: Expr,
        hints: Sequence[advice.Hint],
        names: Names,
        known: list[Fact],
        effort: Effort,
    ) -> Fact | None:
        """`written` is the goal with the bound names that the hints use."""

        def inner(part: Expr, given: list[Fact], **bound: str) -> Fact | None:
            return self._lemma(part, written[-1], hints, {**names, **bound}, given, effort)

        if hints and written[0] in ("all", "forall"):
            return self._prover.at_witness(goal, known, lambda c, *p: inner(*p, **{written[1]: c}))
        if hints and written[0] == "or" and len(written) > 1:
            return self._prover.supposing(goal, known, inner)
        return self.prove(goal, *self.follow(hints, names, known, effort))

    def _invariant(
        self, hint: advice.Invariant, names: Names, known: list[Fact], effort: Effort
    ) -> Fact | None:
        plain, base = replace(effort, inductions=0), partial(self.prove, effort=effort)

        def step(k: str, goal: Expr, given: list[Fact]) -> Fact | None:
            inside = {**names, hint.index: k}
            return self._lemma(goal, hint.formula, hint.hints, inside, given, plain)

        steps = "all", hint.index, hint.low, ("+", hint.high, "1"), hint.formula
        goals = self._read([steps], names)
        return self._prover.throughout(goals[0], known, base, step, plain) if goals else None

    def _use(
        self, hint: advice.Use, names: Names, known: list[Fact], effort: Effort
    ) -> Fact | None:
        space = self._space
        theorem = space.once(repr(hint.problem), partial(Theorem, hint.problem))
        sentence, given = theorem.sentence, dict(hint.substitution)
        values = {x: substitute(given.get(x, x), names, self._witness) for x in sentence.variables}
        loose = [
            x
            for x in values
            if x not in given and not all(map(self._in_scope, free_variables(values[x])))
        ]
        functions: dict[str, Lambda] = {}
        for f, arity in sentence.functions.items():
            parameters, body = _function(f, arity, given.get(f), names)
            functions[f] = parameters, substitute(body, {}, self._witness)
        functions |= self._recursions(sentence, values, functions, given, known)
        hypotheses = [*sentence.equations, *sentence.hypotheses]
        if loose:
            return self._for_all(theorem, loose, values, functions)
        use, conditions, proved = theorem.use(values, functions), [], []
        for hypothesis in (substitute(h, values, functions) for h in hypotheses):
            if fact := self._prover.prove(
                hypothesis,
                [*self._space.first[:-1], *known] if hypothesis[0] == "forall" else known,
                replace(effort, inductions=0),
            ) or self.prove(hypothesis, known, effort):
                proved.append(fact)
            else:
                conditions.append(hypothesis)
                self.unproved.append(f"{in_words(hypothesis)}, which a lemma needs")
        conclusion = substitute(("and", defined(sentence.goal), sentence.goal), values, functions)
        return have(implies(conditions, conclusion) if conditions else conclusion, [use, *proved])

    def _for_all(
        self, theorem: Theorem, loose: list[str], values: Names, functions: Mapping[str, Lambda]
    ) -> Fact | None:
        """A lemma for all values of the variables that nothing is given for."""
        sentence = theorem.sentence
        bound = {x: f"_loose{k}" for k, x in enumerate(loose)}
        formula = implies([*sentence.equations, *sentence.hypotheses], sentence.goal)
        formula = substitute(formula, {**values, **bound}, functions)
        for name in reversed(bound.values()):
            formula = ("forall", name, formula)

        def opened(goal: Expr, chosen: list[str]) -> Fact | None:
            if len(chosen) == len(loose):
                return have(
                    goal,
                    [theorem.use({**values, **dict(zip(loose, chosen, strict=True))}, functions)],
                )
            return self._prover.at_witness(goal, [], lambda c, body, _: opened(body, [*chosen, c]))

        return opened(formula, [])

    def _recursions(
        self,
        lemma: Sentence,
        values: Names,
        functions: Mapping[str, Lambda],
        given: Names,
        known: list[Fact],
    ) -> dict[str, Lambda]:
        """The loops here that are the lemma's, whatever they are called."""
        space = self._space
        own = {f: space.scope.functions[f] for f in space.normal.equations}
        options = [
            [_function(f, arity, given[f], {})]
            if f in given
            else [_function(g, arity, None, {}) for g in own if own[g] == arity]
            or [_function(f, arity, ([f"_p{k}" for k in range(arity)], "0"), {})]
            for f, arity in lemma.recursive.items()
        ]
        equations = {_signature(space.normal, fact.formula) for fact in space.first[:-1]}

        def agreement(choice: Iterable[Lambda]) -> int:
            bodies = {**functions, **dict(zip(lemma.recursive, choice, strict=True))}
            return sum(
                _signature(space.normal, substitute(e, values, bodies)) in equations
                for e in lemma.equations
            )

        return dict(
            zip(lemma.recursive, max(islice(product(*options), 300), key=agreement), strict=True)
        )


def _signature(normal: Normal, equation: Expr) -> object:
    """What an equation of a recursion says, however it is written."""
    depth = 0
    while equation[0] == "forall":
        equation, depth = body_at(equation, f"_parameter{depth}"), depth + 1
    equation = equation[-1] if equation[0] == "or" else equation
    return substitute(equation[1], {}), normal.value(equation[2])


def _function(name: str, arity: int, written: Expr | None, names: Names) -> Lambda:
    parameters = tuple(f"_p{k}" for k in range(arity))
    if written is None:
        return parameters, ("apply", name, *parameters)
    return parameters, substitute(
        written[1], {**names, **dict(zip(written[0], parameters, strict=True))}
    )
