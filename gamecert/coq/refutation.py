"""Turns a proof that the kernel accepts into one for the checker in Coq. Not trusted.

The kernel finds propositional consequences by itself, and Coq's checker must be told each one. So
the proof is replayed, and read backwards to keep only the consequences that it uses.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from functools import reduce
from itertools import islice, pairwise
from typing import Any, NamedTuple

from gamecert.coq.encoding import Table, numeral
from gamecert.kernel.derivatives import Function
from gamecert.kernel.facts import FACTS
from gamecert.kernel.language import Bound
from gamecert.kernel.logic import TRUE, Clause
from gamecert.kernel.polynomial import Polynomial, constant, total
from gamecert.kernel.real import Obligation
from gamecert.kernel.syntax import Expr, expression, expressions
from gamecert.prover.problem import free_variables


class Proof(NamedTuple):
    """A refutation in Coq, and the literals that must be known for it."""

    data: str
    needs: frozenset[int]


Trail = list[tuple[int, Clause]]
Wrapper = Callable[[Proof], Proof]

_CURVES = {
    "+": "Sum", "-": "Difference", "*": "Product", "/": "Quotient", "pow": "Raised",
    "exp": "Exponential", "ln": "Logarithm", "sqrt": "SquareRoot",
}  # fmt: skip


class Translator:
    """The kernel must have replayed the proof in this language already, so that it is complete."""

    def __init__(self, table: Table) -> None:
        self.table, self.node = table, table.writer.node
        self.language, self.logic = table.language, table.language.logic
        self._axioms = {s.axiom: number for number, s in enumerate(self.language.symbols)}

    def translate(self, obligation: Obligation) -> str:
        proof = self._refute(obligation.failure(self.language), obligation.steps, ())
        return self._derive(self._since(1), proof).data

    def curve(self, term: Expr, name: str, bound: Bound) -> str:
        """A term as a function of one variable."""

        def each(*operands: Expr) -> list[str]:
            return [self.curve(operand, name, bound) for operand in operands]

        if name not in free_variables(term):
            return self.node("Const", self.table.polynomial(self.language.term(term, bound)[0]))
        match term:
            case str():
                return "U"
            case ("^", base, exponent):
                return self.node("Power", *each(base), Fraction(exponent))
            case ("/", a, b) if name not in free_variables(b):
                return self.node("Product", *each(a, ("/", "1", b)))
            case ("exp" | "ln" | "sqrt" as function, operand):
                return self.node(_CURVES[function], *each(operand))
        return reduce(lambda f, g: self.node(_CURVES[term[0]], f, g), each(*term[1:]))

    def _refute(self, supposed: list[int], steps: list[Any], bound: Bound) -> Proof:
        """A proof that needs only the supposed literals and what was known before them."""
        with ExitStack() as scopes:
            wrappers = [scopes.enter_context(self._assuming(literal)) for literal in supposed]
            if (proof := self._settled(supposed)) is not None:
                return reduce(lambda inner, wrap: wrap(inner), reversed(wrappers), proof)
            for step in steps:
                if step["rule"] in ("cases", "combine"):
                    closing = self._cases if step["rule"] == "cases" else self._combine
                    proof = closing(step, bound)
                    break
                literal, justify = getattr(self, "_" + step["rule"])(step, bound)
                if literal not in self.logic.known:
                    wrappers += [_if_needed(literal, justify)]
                    wrappers += [scopes.enter_context(self._assuming(literal))]
                    if (proof := self._settled([literal])) is not None:
                        break
            assert proof is not None
            return reduce(lambda inner, wrap: wrap(inner), reversed(wrappers), proof)

    @contextmanager
    def _assuming(self, literal: int) -> Iterator[Wrapper]:
        """Yields the function that derives, from the literal, those consequences that are used."""
        start = len(self.logic.known)
        with self.logic.supposing(literal):
            trail = [entry for entry in self._since(start) if entry[0] != literal]
            yield lambda proof: self._derive(trail, proof)

    def _since(self, start: int) -> Trail:
        known = self.logic.known
        return [*islice(reversed(known.items()), len(known) - start)][::-1]

    def _settled(self, assumed: list[int]) -> Proof | None:
        """The proof, if propagation has met a contradiction."""
        clause = self.logic.conflict
        if clause is None:
            return None
        last = clause[-1]
        clash = Proof(self.node("Clash", self.table.number(last)), frozenset([last, -last]))
        return clash if len(clause) == 1 and last in assumed else self._force(last, clause, clash)

    def _derive(self, trail: Trail, proof: Proof) -> Proof:
        for literal, clause in reversed(trail):
            if literal in proof.needs:
                proof = self._force(literal, clause, proof)
        return proof

    def _force(self, literal: int, clause: Clause, proof: Proof) -> Proof:
        """A clause of one literal is a symbol's axiom. Any other starts with its conjunction."""
        needs = proof.needs - {literal} | {-other for other in clause if other != literal}
        if len(clause) == 1:
            return Proof(self.node("Use", self._axiom(literal), proof.data), needs)
        step = self.table.literal(literal), self.table.number(clause[0])
        return Proof(self.node("Unit", *step, proof.data), needs)

    def _axiom(self, literal: int) -> str:
        number = self._axioms[literal]
        kind, key = self.language.symbols[number].kind, self.language.keys[number]
        if kind == "if":
            values = map(self.table.polynomial, key[1:])
            return self.node("branch_cases", self.table.literal(key[0]), *values)
        return self.node(f"{kind}_cases", self.table.polynomial(key))

    def _split(self, literal: int, if_true: Proof, if_false: Proof) -> Proof:
        for supposed, side in ((literal, if_true), (-literal, if_false)):
            if supposed == TRUE or supposed not in side.needs:
                return side
        data = self.node("Cases", self.table.literal(literal), if_true.data, if_false.data)
        return Proof(data, if_true.needs - {literal} | if_false.needs - {-literal})

    def _cases(self, step: Any, bound: Bound) -> Proof:
        truth = self.language.formula(expression(step["formula"]), bound)[0]
        sides = (
            self._refute([truth], step["true"], bound),
            self._refute([-truth], step["false"], bound),
        )
        return self._split(truth, *sides)

    def _have(self, step: Any, bound: Bound) -> tuple[int, Wrapper]:
        truth = self.language.formula(expression(step["formula"]), bound)[0]
        return truth, self._lemma(truth, step["proof"], bound)

    def _lemma(self, truth: int, steps: list[Any], bound: Bound) -> Wrapper:
        otherwise = self._refute([-truth], steps, bound)
        return lambda rest: self._split(truth, rest, otherwise)

    def _fact(self, step: Any, bound: Bound) -> tuple[int, Wrapper]:
        arguments = expressions(step["arguments"])
        truth = self.language.formula(FACTS[step["name"]](*arguments), bound)[0]
        values = [self.table.polynomial(self.language.term(a, bound)[0]) for a in arguments]
        fact = self.node(f"{step['name']}_at", *values)
        return truth, lambda rest: Proof(self.node("Use", fact, rest.data), rest.needs - {truth})

    def _combine(self, step: Any, bound: Bound) -> Proof:
        language, table, needs = self.language, self.table, set()

        def gap(comparison: Any) -> Polynomial:
            return language.term(expression(("-", comparison[2], comparison[1])), bound)[0]

        summands = []
        for entry in step["products"]:
            weight, layers = Fraction(entry["weight"]), []
            for factor in entry["factors"]:
                difference = gap(factor)
                if (value := difference.value()) is not None:
                    weight *= value
                    continue
                test = language.positive if factor[0] == "<" else language.nonnegative
                needs.add(test(difference))
                weight *= table.lead(difference)
                layers.append(f"Factor {table.literal(test(difference))}")
            roots = (language.term(root, bound)[0] for root in expressions(entry["squares"]))
            layers += [f"Square {table.polynomial(root)}" for root in roots]
            if weight:
                core = self.node("Weight", *map(numeral, weight.as_integer_ratio()))
                summands.append(reduce(lambda s, layer: self.node(layer, s), layers, core))
        for entry in step["equations"]:
            difference = gap(entry["equation"])
            if difference.value() is None:
                signs = language.nonnegative(difference), language.nonnegative(-difference)
                needs.update(signs)
                multiplier = language.term(expression(entry["multiplier"]), bound)[0]
                scaled = table.polynomial(multiplier, table.lead(difference))
                summands.append(self.node("Vanishing", scaled, *map(table.number, signs)))
        whole = reduce(lambda a, b: self.node("Plus", a, b), summands)
        return Proof(self.node("Combine", whole), frozenset(needs))

    def _throughout(
        self, relation: str, ends: tuple[Expr, Expr], truth: int, steps: list[Any], inside: Bound
    ) -> Proof:
        """A literal holds all over an interval. The proof needs only what is known outside."""
        name = inside[-1]
        between = (relation, ends[0], name), (relation, name, ends[1])
        supposed = [*(self.language.formula(side, inside)[0] for side in between), -truth]
        # Only what does not mention the variable carries over. The rest is derived again inside.
        moving = [
            entry
            for entry in self._since(1)
            if name in self.table.mentions(entry[0]) and entry[0] not in supposed
        ]
        data, needs = self._derive(moving, self._refute(supposed, steps, inside))
        return Proof(data, needs - set(supposed))

    def _monotone(self, step: Any, bound: Bound) -> tuple[int, Wrapper]:
        language, table, name, relation = (
            self.language,
            self.table,
            step["variable"],
            step["relation"],
        )
        f, inside = Function(name, expression(step["function"])), (*bound, name)
        lower, upper = ends = expression(step["from"]), expression(step["to"])
        continuous = language.formula(f.continuous, inside)[0]
        rises = language.formula(("and", f.differentiable, (relation, "0", f.derivative)), inside)[
            0
        ]
        continuity = self._throughout("<=", ends, continuous, step["continuous"], inside)
        rising = self._throughout("<", ends, rises, step["proof"], inside)
        kept = continuity.needs | rising.needs
        grows = ("or", ("not", (relation, lower, upper)), (relation, f.at(lower), f.at(upper)))
        truth = language.formula(grows, bound)[0]
        head = self.node(
            "Monotone",
            table.writer.variable(name),
            self.curve(f.term, name, inside),
            "true" if relation == "<" else "false",
            *(table.polynomial(language.term(end, bound)[0]) for end in ends),
            table.literals(sorted(kept)),
            continuity.data,
            rising.data,
        )
        return truth, lambda rest: Proof(self.node(head, rest.data), rest.needs - {truth} | kept)

    def _piece(
        self, piece: Any, ends: tuple[Expr, Expr], integral: Expr, bound: Bound
    ) -> tuple[Proof, Polynomial]:
        """One piece of an integral, and its area."""
        language, table = self.language, self.table
        _, name, _, _, body = integral
        inside = (*bound, name)
        integrand, defined = language.term(body, inside)
        a, b = (language.term(end, bound)[0] for end in ends)
        if "primitive" in piece:
            f, g = (Function(name, expression(piece[key])) for key in ("primitive", "slope"))
            continuous = language.formula(("and", f.continuous, g.continuous), inside)[0]
            continuity, needs = self._throughout(
                "<=", ends, continuous, piece["continuous"], inside
            )
            equal = ("and", f.differentiable, ("=", g.term, f.derivative), ("=", g.term, body))
            agrees = language.formula(equal, inside)[0]
            area = language.term(("-", f.at(ends[1]), f.at(ends[0])), bound)[0]
            curves = (self.curve(one.term, name, inside) for one in (f, g))
            words = ["Primitive", table.polynomial(b), *curves, continuity]
        else:
            powers = [language.term(c, bound)[0] for c in expressions(piece["antiderivative"])]
            slopes = [constant(k) * c for k, c in enumerate(powers)][1:]
            slope = total(c * language.variable(name) ** k for k, c in enumerate(slopes))
            agrees, needs = language.zero(integrand - slope), frozenset()
            area = total(c * (b**k - a**k) for k, c in enumerate(powers))
            coefficients = table.writer.chain("cons", map(table.polynomial, slopes), "nil")
            words = ["Piece", table.polynomial(b), coefficients]
        whole = self.logic.all_of((defined, agrees))
        proof = self._throughout("<", ends, whole, piece["proof"], inside)
        return Proof(self.node(*words, proof.data), needs | proof.needs), area

    def _integrate(self, step: Any, bound: Bound) -> tuple[int, Wrapper]:
        language, table = self.language, self.table
        expr = expression(step["integral"])
        _, name, lower, upper, body = expr
        value, exists = language.integral(expr, bound)
        integrand, defined = language.term(body, (*bound, name))
        spans = list(pairwise((lower, *expressions(step["cuts"]), upper)))
        order = [language.formula(("<=", *ends), bound)[0] for ends in spans]
        pieces, areas = zip(
            *(self._piece(*pair, expr, bound) for pair in zip(step["pieces"], spans, strict=True)),
            strict=True,
        )
        kept = frozenset[int]().union(*(piece.needs for piece in pieces))
        truth = self.logic.all_of((exists, language.zero(value - total(areas))))
        ascending = self.logic.all_of(order)
        ordered = self._lemma(ascending, step["order"], bound)
        head = self.node(
            "Integrate",
            table.writer.variable(name),
            *map(table.polynomial, (language.term(lower, bound)[0], integrand)),
            table.literal(defined),
            table.literals(sorted(kept)),
            table.writer.chain("", (piece.data for piece in pieces), "Done"),
        )

        def justify(rest: Proof) -> Proof:
            proof = Proof(self.node(head, rest.data), rest.needs - {truth} | kept | set(order))
            members = sorted(set(order) - {ascending, TRUE})
            return ordered(self._derive([(m, (-ascending, m)) for m in members], proof))

        return truth, justify


def _if_needed(literal: int, justify: Wrapper) -> Wrapper:
    return lambda proof: justify(proof) if literal in proof.needs else proof
