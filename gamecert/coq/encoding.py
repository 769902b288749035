"""Writes terms, formulas and the kernel's table of symbols as data for the checker in Coq.

Nothing here is trusted: a slip can only make Coq refuse the proof.
"""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from gamecert.kernel.language import Bound, Language
from gamecert.kernel.logic import TRUE
from gamecert.kernel.polynomial import Polynomial
from gamecert.kernel.real import Task
from gamecert.kernel.syntax import Expr

_BINARY = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "<": "Less", "<=": "AtMost", "=": "Equal",
}  # fmt: skip
_FUNCTIONS = {"inverse": "Inv", "sqrt": "Sqrt", "ln": "Ln", "exp": "Exp", "floor": "Floor"}
_LONGEST = 400
"""Longer data gets a name. That shares what repeats, and keeps Coq's parser shallow."""


def numeral(value: int) -> str:
    """Coq reads hexadecimal in linear time, and Python prints it at any length."""
    digits = str(abs(value)) if abs(value) < 2**32 else hex(abs(value))
    return f"(-{digits})" if value < 0 else digits


class Writer:
    """Collects the definitions that the data refers to."""

    def __init__(self, variables: Iterable[str]) -> None:
        self.names: dict[str, str] = {}
        self._variables = {name: number for number, name in enumerate(variables, 1)}
        self._written: dict[Expr, str] = {}

    def definitions(self) -> str:
        return "".join(f"Definition {name} := {data}.\n" for data, name in self.names.items())

    def node(self, *words: object) -> str:
        data = " ".join(map(str, words))
        if len(data) > _LONGEST:
            return self.names.setdefault(data, f"d{len(self.names)}")
        return f"({data})"

    def chain(self, cons: str, members: Iterable[str], nil: str) -> str:
        return reduce(lambda rest, head: self.node(cons, head, rest), [*members][::-1], nil)

    def variable(self, name: str) -> int:
        return self._variables.setdefault(name, len(self._variables) + 1)

    def syntax(self, expr: Expr, given: Mapping[Expr, str]) -> str:
        """A term or formula, shaped as `statement.text` prints it. `given` replaces variables."""
        if expr not in self._written:
            self._written[expr] = self._syntax(expr, given)
        return self._written[expr]

    def _syntax(self, expr: Expr, given: Mapping[Expr, str]) -> str:
        def each(operands: Iterable[Expr]) -> list[str]:
            return [self.syntax(operand, given) for operand in operands]

        match expr:
            case str() if expr.isidentifier():
                return given.get(expr) or self.node("Var", self.variable(expr))
            case ("defined", _):
                return given[expr]
            case ("pow", *operands):
                return self.node("RealPower", *each(operands))
            case str():
                top, bottom = (f"(Int {numeral(n)})" for n in Fraction(expr).as_integer_ratio())
                return top if bottom == "(Int 1)" else self.node("Div", top, bottom)
            case ("or", ("not", condition), consequence):
                return self.node("Implies", *each([condition, consequence]))
            case ("and" | "or" as connective, *operands):
                members = self.chain("Cons", each(operands), "Nil")
                return self.node("All" if connective == "and" else "Any", members)
            case ("not" | "if" as operator, *operands):
                return self.node("Not" if operator == "not" else "Branch", *each(operands))
            case ("^", base, exponent):
                return self.node("Pow", *each([base]), Fraction(exponent))
            case ("integral" | "integrable" as word, name, *operands):
                return self.node(word.title(), self.variable(name), *each(operands))
            case (function, operand) if function in _FUNCTIONS:
                return self.node("Apply", _FUNCTIONS[function], *each([operand]))
        operator, *operands = expr
        terms = each(operands or ["0" if operator == "+" else "1"])
        return reduce(lambda a, b: self.node(_BINARY[operator], a, b), terms)


class Recording(Language):
    """The kernel's language, keeping what each symbol was applied to."""

    def __init__(self, task: Task) -> None:
        self.keys: list[Any] = []
        self._coordinates = dict(task.witness.terms if task.witness else ())
        super().__init__(task.variables, None, task.named)

    def _term(self, expr: Expr, bound: Bound) -> tuple[Polynomial, int]:
        # In Coq a coordinate is a real number, whether or not its term is defined.
        value, defined = super()._term(expr, bound)
        return value, TRUE if isinstance(expr, str) and expr in self._coordinates else defined

    def _symbol(self, kind: str, key: Any, expr: Expr) -> tuple[Polynomial, bool]:
        # In Coq the value of an integral does not depend on where its integrand is defined.
        kept: Hashable = (*key[:2], (key[2][0], TRUE)) if kind == "integral" else key
        symbol, new = super()._symbol(kind, kept, expr)
        if new:
            self.keys.append(kept)
        return symbol, new


class Table:
    """Numbers the symbols and propositions of a language in one sequence, each after its parts."""

    def __init__(self, language: Recording, writer: Writer) -> None:
        self.language, self.writer = language, writer
        self._symbols: dict[int, int] = {}
        self._propositions = {TRUE: 1}
        self._entries: list[str] = []
        self._depends: dict[int, frozenset[str]] = {1: frozenset()}
        # Coq looks up each subterm of the statement. Going by age keeps the recursion shallow.
        for proposition in sorted([*language.atoms, *language.logic.members]):
            self.number(proposition)
        for number in range(len(language.symbols)):
            self._symbol(number)

    def whole(self) -> str:
        return self.writer.chain("entry", self._entries, "no_entry")

    def number(self, literal: int) -> int:
        proposition = abs(literal)
        if proposition not in self._propositions:
            if proposition in self.language.atoms:
                atom = self.language.atoms[proposition]
                monic = self.polynomial(atom, 1 / self.lead(atom))
                entry = self._enter(self._variables(atom), "DPositive", monic)
            else:
                members = self.language.logic.members[proposition]
                ordered = sorted(members, key=lambda member: (self.number(member), member < 0))
                depends = frozenset[str]().union(*map(self.mentions, members))
                entry = self._enter(depends, "DAll", self.literals(ordered))
            self._propositions[proposition] = entry
        return self._propositions[proposition]

    def literal(self, literal: int) -> str:
        return f"({'Yes' if literal > 0 else 'No'} {self.number(literal)})"

    def literals(self, literals: Iterable[int]) -> str:
        return self.writer.chain("also", map(self.literal, literals), "no_literal")

    def mentions(self, literal: int) -> frozenset[str]:
        return self._depends[self.number(literal)]

    def polynomial(self, polynomial: Polynomial, factor: Fraction = Fraction(1)) -> str:
        def term(monomial: list[int], value: Fraction) -> str:
            symbols = self.writer.chain("X", map(str, monomial), "X0")
            return " ".join([symbols, *map(numeral, (value * factor).as_integer_ratio())])

        return self.writer.chain("P", (term(*entry) for entry in self._terms(polynomial)), "P0")

    def lead(self, polynomial: Polynomial) -> Fraction:
        """What Coq divides a polynomial by, to store its sign."""
        return abs(self._terms(polynomial)[0][1])

    def _terms(self, polynomial: Polynomial) -> list[tuple[list[int], Fraction]]:
        terms = ((sorted(map(self._symbol, m)), value) for m, value in polynomial.terms.items())
        return sorted(terms, key=lambda term: (len(term[0]), term[0]))

    def _variables(self, *polynomials: Polynomial) -> frozenset[str]:
        symbols = {s for polynomial in polynomials for m in polynomial.terms for s in m}
        return frozenset[str]().union(*(self._depends[self._symbol(s)] for s in sorted(symbols)))

    def _symbol(self, number: int) -> int:
        if number not in self._symbols:
            self._symbols[number] = self._define(number)
        return self._symbols[number]

    def _define(self, number: int) -> int:
        kind, expr, _ = self.language.symbols[number]
        key = self.language.keys[number]
        if kind == "variable":
            return self._enter(frozenset([key]), "DVariable", self.writer.variable(key))
        if kind == "if":
            test, *values = key
            depends = self.mentions(test) | self._variables(*values)
            return self._enter(
                depends, "DBranch", self.literal(test), *map(self.polynomial, values)
            )
        if kind in _FUNCTIONS:
            return self._enter(
                self._variables(key), "DApply", _FUNCTIONS[kind], self.polynomial(key)
            )
        _, ends, (body, defined) = key
        inside = (self._variables(body) | self.mentions(defined)) - {expr[1]}
        words = [self.writer.variable(expr[1]), *map(self.polynomial, (*ends, body))]
        words += [self.literal(defined)] if kind == "integrable" else []
        return self._enter(inside | self._variables(*ends), f"D{kind.title()}", *words)

    def _enter(self, depends: frozenset[str], *words: object) -> int:
        self._entries.append(self.writer.node(*words))
        self._depends[len(self._entries) + 1] = depends
        return len(self._entries) + 1
