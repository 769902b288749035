"""A statement typed in Python's syntax. The text is parsed and never executed."""

import ast
import inspect
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.follow import functions
from gamecert.follow.functions import all_of, any_of, exact, if_else
from gamecert.follow.term import Formula, Real
from gamecert.kernel.facts import FACTS
from gamecert.kernel.syntax import Expr
from gamecert.parse import ranges, terms
from gamecert.prover import hints
from gamecert.prover.problem import Problem

T = TypeVar("T")

MAX_CHARACTERS = 100_000

_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_CONDITIONS: dict[str, Callable[..., Formula]] = {
    "between": functions.between,
    "unit": lambda x, *others: functions.unit(x, *others),
    "integer": lambda x, *others: functions.integer(x, *others),
}
_MODULES = ("math", "np", "numpy")
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*"})
_SLIPS = {
    r"=>|->|==>": "give each hypothesis apart, or write implies(a, b)",
    r"(?<![<>=!])=(?!=)": "write == for equality, and <= and >= in that order",
    r"[⁰¹²³⁴-⁹]": "write a power as x**2",
    r"(?<![\w.])[\d.]+\s*(?!(and|or|if|else)\b|e[-+]?\d)[^\W\d]|[\d)]\s*\(": "write * in a product",
    r"\|.*\|": "write abs(x), or `or`",
}


def problem(goal: object, given: Iterable[object] = (), using: Iterable[str] = ()) -> Problem:
    """For all real values of the variables, the hypotheses imply the goal.

    Each formula is text or a SymPy relation, and each hint is text.
    """
    variables = terms.Variables()
    formulas = [*(("a hypothesis", one) for one in given), ("the goal", goal)]
    read = _formulas(formulas, variables)
    variables.natural = variables.whole.keys() & set(_not_negative(all_of(read[:-1]).expr))
    if variables.natural:  # Now it is known which powers are repeated products.
        read = _formulas(formulas, variables)
    # A range in a hint must not add to the hypotheses.
    whole = [functions.integer(variables[name]) for name in variables.whole]
    advice = [_read("a hint", hint, variables, _Reader.hint) for hint in using]
    if both := variables.keys() & variables.sequences.keys():
        raise InputError(f"{excerpt(min(both))} is used as a number and as a sequence")
    return terms.problem_of([*whole, *read[:-1]], read[-1], advice)


def _formulas(formulas: list[tuple[str, object]], variables: terms.Variables) -> list[Formula]:
    """What SymPy assumes comes first."""
    if all(isinstance(one, str) for _, one in formulas):
        return [_read(place, one, variables, _Reader.formula) for place, one in formulas]
    from gamecert.parse.symbolic import Relations

    relations = Relations(variables, any(isinstance(one, str) for _, one in formulas))
    read = [
        _read(place, one, variables, _Reader.formula)
        if isinstance(one, str)
        else relations.read(place, one)
        for place, one in formulas
    ]
    return [*relations.assumed, *read]


def _not_negative(formula: Expr) -> Iterator[str]:
    match formula:
        case ("and", *members):
            for member in members:
                yield from _not_negative(member)
        case ("<" | "<=", str(low), str(name)) if low.isdigit():
            yield name


def _read(
    place: str, text: Any, variables: terms.Variables, part: Callable[["_Reader", ast.expr], T]
) -> T:
    try:
        if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
            raise InputError(f"it must be text of at most {MAX_CHARACTERS:,} characters")
        lines = text.translate(_SIGNS).strip().splitlines()
        source = " ".join(" ".join(lines).split())
        if not source or "#" in source:
            raise InputError("it may not hold a comment" if source else "it is empty")
        if len(lines) > 1 and all(map(_is_formula, filter(str.strip, lines))):
            raise InputError("each line is a formula; join them with `and`, or give them apart")
        try:
            tree = _parsed(source)
        except (SyntaxError, ValueError) as error:
            slips = (advice for slip, advice in _SLIPS.items() if re.search(slip, source))
            raise InputError(next(slips, error.args[0])) from None
        return part(_Reader(source, tree, variables), tree)
    except (RecursionError, MemoryError):
        raise InputError(f"{place}, {excerpt(text)}: it is nested too deeply") from None
    except InputError as error:
        raise InputError(f"{place}, {excerpt(text)}: {error}") from None


def _parsed(source: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source, mode="eval").body


def _is_formula(line: str) -> bool:
    """Run together, `x > 1` and `-2 < y` would be the chain x > 1 − 2 < y."""
    try:
        return isinstance(_parsed(line.strip()), ast.Compare | ast.BoolOp)
    except (SyntaxError, ValueError):
        return False


class _Reader:
    def __init__(self, text: str, tree: ast.expr, variables: terms.Variables) -> None:
        self._bytes, self._variables = text.encode(), variables
        for node in ast.walk(tree):
            if isinstance(node, ast.Name | ast.arg):
                variables.named(self._source(node))
        self._ranges = ranges.Ranges(variables, self.term, self.formula)

    def formula(self, node: ast.expr) -> Formula:
        match node:
            case ast.Constant(bool(truth)):
                return all_of([]) if truth else any_of([])
            case ast.BoolOp(connective, operands):
                join = all_of if isinstance(connective, ast.And) else any_of
                return join([self.formula(operand) for operand in operands])
            case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as connective, right):
                join = all_of if isinstance(connective, ast.BitAnd) else any_of
                return join([self.formula(left), self.formula(right)])
            case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
                return terms.negation(self.formula(operand))
            case ast.Compare(first, relations, others) if _COMPARISONS.keys() >= {
                *map(type, relations)
            }:
                pairs = zip(relations, pairwise(map(self.term, [first, *others])), strict=True)
                return all_of([_COMPARISONS[type(sign)](*sides) for sign, sides in pairs])
            case ast.Call(ast.Name("implies"), [condition, consequence], []):
                return functions.implies(self.formula(condition), self.formula(consequence))
            case ast.Call(ast.Name(name), arguments, []) if name in _CONDITIONS:
                return self._called(name, _CONDITIONS[name], arguments)
            case ast.Call(
                ast.Name(name), [ast.GeneratorExp(member, loops) | ast.ListComp(member, loops)], []
            ) if name in ranges.FORMULAS:
                return all_of(
                    [
                        self._ranges.folded(
                            ranges.FORMULAS[name], lambda: self.formula(member), loops
                        )
                    ]
                )
            case ast.Call(ast.Name("for_all" | "for_some" as name), [ast.Lambda(head, body)], []):
                names = ast.unparse(head).split(", ")
                if all(map(str.isidentifier, names)):
                    word = "forall" if name == "for_all" else "exists"
                    return self._ranges.quantified(word, names, body)
            case ast.Tuple():
                raise InputError("join conditions with `and`, and give each variable its own")
        raise InputError(f"{self._quoted(node)} is not a comparison such as x <= 1")

    def term(self, node: ast.expr) -> Real:
        match node:
            case ast.Constant(int() | float() as number) if not isinstance(number, bool):
                return exact(rational(self._source(node).replace("_", "")))
            case ast.Name(name):
                return self._variables[name]
            case ast.Attribute(ast.Name(module), "e") if module in _MODULES:
                return functions.exp(1)
            case ast.UnaryOp(ast.USub(), operand):
                return terms.negative(self.term(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.term(operand)
            case ast.BinOp(left, ast.Pow(), right):
                base, exponent = self.term(left), self.term(right)
                if terms.known(exponent) is None and self._variables.is_natural(exponent.expr):
                    return Real(("power", base.expr, exponent.expr))  # Any base has such a power.
                return terms.power(base, exponent)
            case ast.BinOp(_, sign, _) if type(sign) in _ARITHMETIC:
                return self._arithmetic(node)
            case ast.BinOp(_, ast.BitXor(), _):
                raise InputError("write ** for a power, since ^ means something else in Python")
            case ast.BinOp(_, ast.BitAnd() | ast.BitOr(), _):
                raise InputError("join comparisons with `and` and `or`")
            case ast.IfExp(test, a, b):
                return if_else(self.formula(test), self.term(a), self.term(b))
            case ast.Call(ast.Name("if_else"), [test, a, b], []):
                return if_else(self.formula(test), self.term(a), self.term(b))
            case ast.Call(ast.Name("Fraction"), [a, b], []):
                return terms.calculated(operator.truediv, self.term(a), self.term(b))
            case ast.Subscript(ast.Name(name), index):
                indices = index.elts if isinstance(index, ast.Tuple) else [index]
                return self._variables.member(name, [self.term(one) for one in indices])
            case ast.Call(
                ast.Name(name) | ast.Attribute(ast.Name("math"), name),
                [ast.GeneratorExp(member, loops) | ast.ListComp(member, loops)],
                [],
            ) if name in ranges.TERMS:
                total: Real = self._ranges.folded(
                    ranges.TERMS[name], lambda: self.term(member), loops
                )
                return total
            case ast.Call(ast.Name("integral"), [ast.Lambda() as integrand, *ends], []):
                return self._integral(integrand, ends)
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("math" | "np"), name), _, []):
                if name not in terms.FUNCTIONS:
                    listed = ", ".join(terms.FUNCTIONS)
                    raise InputError(f"there is no function {excerpt(name)}; there are {listed}")
                return self._called(name, terms.FUNCTIONS[name], node.args)
            case ast.Call(ast.Constant() | ast.BinOp()):
                raise InputError("write * in a product")
        raise InputError(f"{self._quoted(node)} is not a real number that can be read")

    def hint(self, node: ast.expr) -> hints.Hint:
        match node:
            case ast.Call(ast.Name("lemma"), [formula], []):
                return hints.lemma(self.formula(formula))
            case ast.Call(ast.Name("split"), [formula], []):
                return hints.split(self.formula(formula))
            case ast.Call(ast.Name("square"), [root], []):
                return hints.square(self.term(root))
            case ast.Call(ast.Name("fact"), [ast.Constant(str(name)), *arguments], []):
                hint = hints.fact(name, *map(self.term, arguments))
                _require_arguments(name, FACTS[name], arguments)
                return hint
        raise InputError("a hint is lemma(...), split(...), square(...) or fact('name', ...)")

    def _arithmetic(self, node: ast.expr) -> Real:
        """A long sum nests to the left, so it is read in a loop."""
        steps = []
        while isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
            steps.append((_ARITHMETIC[type(node.op)], node.right))
            node = node.left
        value = self.term(node)
        for operation, right in reversed(steps):
            value = terms.calculated(operation, value, self.term(right))
        return value

    def _integral(self, integrand: ast.Lambda, ends: list[ast.expr]) -> Real:
        name = ast.unparse(integrand.args)
        if not name.isidentifier() or len(ends) not in (0, 2):
            raise InputError("write integral(lambda u: ..., lower, upper)")
        return terms.integral(
            name, lambda: self.term(integrand.body), self._variables, *map(self.term, ends)
        )

    def _called(self, name: str, function: Callable[..., T], arguments: list[ast.expr]) -> T:
        _require_arguments(name, function, arguments)
        return function(*map(self.term, arguments))

    def _source(self, node: ast.expr | ast.arg) -> str:
        return self._bytes[node.col_offset : node.end_col_offset].decode()

    def _quoted(self, node: ast.expr) -> str:
        whole = self._source(node).encode() == self._bytes
        return "it" if whole else excerpt(self._source(node))


def _require_arguments(name: str, function: Callable[..., Any], arguments: list[ast.expr]) -> None:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        raise InputError(f"{name} does not take {len(arguments)} arguments") from None
