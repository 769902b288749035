"""An SMT-LIB script of the logic QF_NRA, as the claim that its assertions cannot all hold.

See Barrett, Fontaine and Tinelli, The SMT-LIB Standard, version 2.6. No command is carried out.
"""

import operator
import re
from collections.abc import Mapping
from functools import partial, reduce
from itertools import chain, combinations, count, pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.files import read_text
from gamecert.follow.functions import all_of, any_of, exact, if_else, implies
from gamecert.follow.term import Formula, Real
from gamecert.parse import terms
from gamecert.parse.sexpr import Symbol, Tree, commands
from gamecert.prover.problem import Problem

Value: TypeAlias = Real | Formula

MAX_BYTES = 2**22
_MAX_STEPS = 10**6  # Nested macros and `distinct` can make a short file a vast formula.

_SORTS = {"Real": Real, "Bool": Formula}
_LOGICS = ("QF_NRA", "QF_LRA", "QF_RDL", "NRA", "LRA", "ALL")
_RESERVED = ("!", "let", "forall", "exists")
_IGNORED = re.compile(r"set-info|set-option|get-[a-z-]+|echo")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class _Macro(NamedTuple):
    parameters: list[tuple[str, type]]
    sort: type
    body: Tree


def read_smtlib(path: Path) -> Problem:
    text = read_text(path, MAX_BYTES)
    script, line = _Script(set(re.findall(r"\w+", text, re.ASCII))), 0
    try:
        for line, command in commands(text):  # noqa: B007
            if command == ["exit"]:
                break
            script.command(command)
        if not script.assertions:
            raise InputError("there is no assertion")
    except RecursionError:
        raise InputError(f"{path}: line {line}: it is nested too deeply") from None
    except InputError as error:
        place = "" if str(error).startswith("line ") or not line else f"line {line}: "
        raise InputError(f"{path}: {place}{error}") from None
    return terms.problem_of([*script.assertions, *script.congruences], any_of([]))


class _Script:
    def __init__(self, words: set[str]) -> None:
        self._words = words
        self.assertions: list[Formula] = []
        self.congruences: list[Formula] = []
        self._globals: dict[str, Value | _Macro] = {"true": all_of([]), "false": any_of([])}
        self._variables = terms.Variables()
        self._quotients: dict[tuple[object, object], tuple[Real, Real, Real]] = {}
        self._checked, self._steps = False, 0

    def command(self, command: Tree) -> None:
        match command:
            case [Symbol(word), *_] if _IGNORED.fullmatch(word):
                pass
            case ["assert" | "check-sat", *_] if self._checked:
                raise InputError("a script may have one check-sat, after its assertions")
            case ["check-sat"]:
                self._checked = True
            case ["set-logic", logic]:
                if logic not in _LOGICS:
                    raise InputError(f"the logic {excerpt(logic)} is not read; QF_NRA is")
            case ["declare-const", Symbol(name), sort] | ["declare-fun", Symbol(name), [], sort]:
                variable = self._fresh(name, declared=True)
                self._declare(name, variable if _sort(sort) is Real else variable > 0)
            case ["define-const", Symbol(name), sort, body] | [
                "define-fun",
                Symbol(name),
                [],
                sort,
                body,
            ]:
                self._declare(name, _as(_sort(sort), name, [self._value(body, {})])[0])
            case ["define-fun", Symbol(name), list(parameters), sort, body]:
                macro = _Macro([(x, _sort(s)) for x, s in _pairs(parameters)], _sort(sort), body)
                self._declare(name, macro)
            case ["assert", formula]:
                self.assertions += _as(Formula, "assert", [self._value(formula, {})])
            case ["declare-fun", Symbol(name), list(), _]:
                raise InputError(f"{excerpt(name)} takes arguments, which QF_NRA does not allow")
            case _:
                raise InputError(
                    f"this use of {excerpt(command[0] if command else '')} is not read"
                )

    def _declare(self, name: str, value: Value | _Macro) -> None:
        if name in _RESERVED:  # With bars it is a name, but its uses would be read as the word.
            raise InputError(f"{excerpt(name)} is a reserved word; choose another name")
        if name in self._globals:
            raise InputError(f"{excerpt(name)} is declared twice")
        self._globals[name] = value

    def _fresh(self, symbol: str, declared: bool = False) -> Real:
        """A new variable, named as like the symbol as the kernel allows, and as no other symbol."""
        stem = re.sub(r"\W", "_", symbol, flags=re.ASCII).lstrip("_")
        stem = stem if stem[:1].isalpha() else f"x{stem}"
        if not (declared and stem == symbol):
            names = chain([stem], (f"{stem}_{k}" for k in count(len(self._variables))))
            self._words.add(stem := next(name for name in names if name not in self._words))
        return self._variables[stem]

    def _value(self, tree: Tree, scope: Mapping[str, Value]) -> Value:
        self._spend(1)
        if isinstance(tree, list) and tree[:1] == ["let"]:
            scope = dict(scope)
            self._spend(len(scope) // 100)
            while isinstance(tree, list) and len(tree) == 3 and tree[0] == "let":
                # The bindings of one `let` are made together.
                scope |= {name: self._value(term, scope) for name, term in _pairs(tree[1])}
                tree = tree[2]
        match tree:
            case Symbol(name):
                value = scope[name] if name in scope else self._globals.get(name)
                if value is None or isinstance(value, _Macro):
                    advice = "; write (- 1) for −1" * bool(re.fullmatch(r"-[\d.]+", name))
                    raise InputError(f"{excerpt(name)} is not a declared constant{advice}")
                return value
            case str() if tree[0].isdigit():
                return exact(rational(tree))
            case ["!", term, *attributes]:
                value = self._value(term, scope)
                for key, name in pairwise(attributes):
                    if key == ":named" and isinstance(name, Symbol):
                        self._declare(name, value)
                return value
            case ["forall" | "exists", *_]:
                raise InputError("QF_NRA has no quantifiers")
            case [Symbol(name), _, *_] if name not in scope and name != "let":
                result: Value = self._applied(name, [self._value(t, scope) for t in tree[1:]])
                return result
        raise InputError(f"{excerpt(tree)} is not a term of QF_NRA")

    def _applied(self, name: str, values: list[Any]) -> Any:
        macro = self._globals.get(name)
        if isinstance(macro, _Macro) and len(values) == len(macro.parameters):
            pairs = zip(macro.parameters, values, strict=True)
            scope = {x: _as(sort, name, [value])[0] for (x, sort), value in pairs}
            return _as(macro.sort, name, [self._value(macro.body, scope)])[0]
        match name if macro is None else "", *values:
            case "not", _:
                return terms.negation(*_as(Formula, name, values))
            case "and" | "or", *_:
                return (all_of if name == "and" else any_of)(_as(Formula, name, values))
            case "=>", _, _, *_:
                *conditions, last = _as(Formula, name, values)
                return implies(all_of(conditions), last)
            case "xor", _, _, *_:
                return reduce(lambda a, b: terms.negation(_same(a, b)), _as(Formula, name, values))
            case "=", first, _, *_:
                return all_of([_same(*pair) for pair in pairwise(_as(type(first), name, values))])
            case "distinct", first, _, *_:
                self._spend(len(values) ** 2)
                both = combinations(_as(type(first), name, values), 2)
                return all_of([terms.negation(_same(*pair)) for pair in both])
            case "ite", Formula() as test, Real() as a, Real() as b:
                return if_else(test, a, b)
            case "ite", Formula() as test, Formula() as a, Formula() as b:
                return all_of([implies(test, a), any_of([test, b])])
            case "<" | "<=" | ">" | ">=", _, _, *_:
                return all_of([_ORDERS[name](*pair) for pair in pairwise(_as(Real, name, values))])
            case "-", Real() as operand:
                return terms.negative(operand)
            case "+" | "-" | "*", *_:
                return reduce(partial(terms.calculated, _ARITHMETIC[name]), _as(Real, name, values))
            case "/", _, _, *_:
                return reduce(self._quotient, _as(Real, name, values))
        raise InputError(f"QF_NRA has no function {excerpt(name)} of these {len(values)} arguments")

    def _quotient(self, a: Real, b: Real) -> Real:
        """Division is total in SMT-LIB: a/0 is some function of a, and any function will do."""
        if terms.known(b):
            return terms.calculated(operator.truediv, a, b)
        if (a.expr, b.expr) not in self._quotients:
            value = self._fresh("by_zero")
            self._spend(500 * len(self._quotients))
            for c, d, other in self._quotients.values():
                self.congruences.append(implies(all_of([b == 0, d == 0, a == c]), value == other))
            self._quotients[a.expr, b.expr] = a, b, value
        return if_else(b == 0, self._quotients[a.expr, b.expr][2], a / b)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS:
            raise InputError("the formula is too large when it is written out")


def _sort(tree: Tree) -> type:
    if not isinstance(tree, str) or tree not in _SORTS:
        raise InputError(f"the sort {excerpt(tree)} is not read; Real and Bool are")
    return _SORTS[tree]


def _pairs(tree: Tree) -> list[tuple[str, Tree]]:
    pairs = [tuple(p) for p in tree if isinstance(p, list) and len(p) == 2 and type(p[0]) is Symbol]
    if not pairs or len(dict(pairs)) != len(tree):
        raise InputError("expected a list of pairs, each with a name of its own")
    return pairs


def _as(sort: type, function: str, values: list[Any]) -> list[Any]:
    if not all(isinstance(value, sort) for value in values):
        expected = "Real" if sort is Real else "Bool"
        raise InputError(f"{excerpt(function)} has a term that is not of the sort {expected}")
    return values


def _same(a: Any, b: Any) -> Formula:
    same: Formula = a == b if isinstance(a, Real) else all_of([implies(a, b), implies(b, a)])
    return same
