"""The kernel's expressions as people write them.

The runner turns `max`, `abs` and each `if` of the code into a branch, and copies a value wherever
it is used. Here the first get their names back, and a long part that recurs is defined once.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from gamecert.follow.expression import BOUND_PREFIX, negate
from gamecert.follow.term import Real
from gamecert.kernel.binders import BINDERS, QUANTIFIERS
from gamecert.kernel.syntax import COMPARISONS, Expr, show

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ORDERS = {"<": " < ", "<=": " ≤ "}
_LOGICAL = ("and", "or", "not", *COMPARISONS, *QUANTIFIERS)
_INNER_SLASH = "\N{DIVISION SLASH}"  # `show` would take a string with "/" for a fraction.
_SHORT = 22
_LONG = 48


class Notation:
    """Writes expressions that occur in `roots`. `definitions` grows as names are used."""

    def __init__(self, roots: Iterable[Expr]) -> None:
        self.definitions: list[str] = []
        self._uses: Counter[Expr] = Counter()
        self._written: dict[Expr, Expr] = {}
        self._names: Counter[str] = Counter()
        pending = list(map(lettered, roots))
        for expr in pending:
            self._uses[expr] += 1
            if self._uses[expr] == 1 and not isinstance(expr, str):
                pending += (known_function(expr) or expr)[1:]

    def __call__(self, expr: Expr, context: int = 0) -> str:
        """Bracketed if it binds no tighter than `context`, as in `show`."""
        expr = lettered(expr)
        whole = not isinstance(expr, str) and expr[0] in _LOGICAL
        return _text(self._tidy(expr) if whole else self._write(expr), context)

    def _write(self, expr: Expr) -> Expr:
        """The same expression, in which a string may be any text that needs no brackets."""
        if isinstance(expr, str):
            return _variable(expr)
        if expr not in self._written:
            written = self._tidy(expr)
            if self._uses[expr] > 1 and len(text := _text(written)) > _limit(expr):
                written = self._define(expr, text)
            self._written[expr] = written
        return self._written[expr]

    def _define(self, expr: Expr, text: str) -> str:
        # A subscript is not allowed in a variable's name, so these are new.
        letter, sign = ("φ", "⇔") if expr[0] in _LOGICAL else ("τ", "=")
        self._names[letter] += 1
        bound = ", ".join(map(_variable, sorted(_free_bound(expr))))
        name = letter + str(self._names[letter]).translate(_SUBSCRIPTS) + f"({bound})" * bool(bound)
        self.definitions.append(f"{name} {sign} {text}")
        return name

    def _tidy(self, expr: Expr) -> Expr:
        if function := known_function(expr):
            return function[0], ", ".join(show(self._write(operand)) for operand in function[1:])
        match expr:
            case ("and", _, *_):
                members = self._chains(expr[1:])
                return ("and", *members) if len(members) > 1 else members[0]
            case ("not", ("=", left, right)):
                return f"{show(self._write(left), 3)} ≠ {show(self._write(right), 3)}"
            case ("=", ("floor", inner), same) if inner == same:
                return f"{show(self._write(same), 3)} is an integer"
            case ("*", "-1", *rest) if rest:
                operand = self._write(rest[0] if len(rest) == 1 else ("*", *rest))
                return "+", "−" + show(operand, 4)
            case ("+", first, *rest):
                total = self._write(first)
                for summand in rest:
                    size = _magnitude(summand)
                    operands = total[1:] if size is None and total[0] == "+" else [total]
                    total = "+" if size is None else "-", *operands, self._write(size or summand)
                return total
            case ("^", base, str(exponent)):
                power = _text(self._write(base), 6) + exponent.translate(_SUPERSCRIPTS)
                return "^", power.replace("/", _INNER_SLASH)
        return expr[0], *map(self._write, expr[1:])

    def _chains(self, members: tuple[Expr, ...]) -> list[Expr]:
        """a ≤ b and b < c as a ≤ b < c."""
        runs: list[list[Expr]] = []
        for member in members:
            last: Expr = runs[-1][-1] if runs else ("",)
            if last[0] in _ORDERS and member[0] in _ORDERS and last[2] == member[1]:
                runs[-1].append(member)
            else:
                runs.append([member])
        return [
            self._write(run[0])
            if len(run) == 1
            else show(self._write(run[0][1]), 3)
            + "".join(_ORDERS[sign] + show(self._write(right), 3) for sign, _, right in run)
            for run in runs
        ]


def lettered(expr: Expr, names: Mapping[str, str] = {}, depth: int = 1) -> Expr:
    """Each index of a sum or the like, and each quantified variable, named by its depth."""
    if isinstance(expr, str):
        return names.get(expr, expr)
    if expr[0] in BINDERS:
        operator, name, *ends, body = expr
        own = f"{BOUND_PREFIX}{'i' if ends else 'y'}{depth}"
        inside = lettered(body, {**names, name: own}, depth + 1)
        return operator, own, *(lettered(end, names, depth) for end in ends), inside
    fixed = 2 if expr[0] == "apply" else 1
    return *expr[:fixed], *(lettered(operand, names, depth) for operand in expr[fixed:])


def opposite(formula: Expr) -> Expr:
    """The negation, taken inside a short list of conditions."""
    if formula[0] in ("and", "or") and all(member[0] in COMPARISONS for member in formula[1:]):
        return "or" if formula[0] == "and" else "and", *map(negate, formula[1:])
    return negate(formula)


def _text(written: Expr, context: int = 0) -> str:
    return show(written, context).replace("-", "−").replace(_INNER_SLASH, "/")


def _magnitude(term: Expr) -> Expr | None:
    """x, if the term is written as −x."""
    match term:
        case str() if term.startswith("-"):
            return term[1:]
        case ("*", str(weight), *rest) if weight.startswith("-") and rest:
            factors = rest if weight == "-1" else [weight[1:], *rest]
            return ("*", *factors) if len(factors) > 1 else factors[0]
    return None


def known_function(expr: Expr) -> Expr | None:
    match expr:
        case ("if", ("<", x, "0"), negative, same) if same == x and negative == (-Real(x)).expr:
            return "abs", x
        case ("if", ("<" | "<=", a, b), first, second) if {first, second} == {a, b}:
            return "min" if first == a else "max", a, b
    return None


def _limit(expr: Expr) -> int:
    return _SHORT if expr[0] in ("if", "integral") else _LONG


def _variable(name: str) -> str:
    """A variable of integration is u₁, u₂, ..., and one from `lettered` is i₁ or y₁."""
    number = name.removeprefix(BOUND_PREFIX)
    return name if number == name else "u" * number.isdigit() + number.translate(_SUBSCRIPTS)


def _free_bound(expr: Expr) -> set[str]:
    if isinstance(expr, str):
        return {expr} if expr.startswith(BOUND_PREFIX) else set()
    inside: set[str] = set().union(*map(_free_bound, expr[1:]))
    return inside - {expr[1]} if expr[0] in ("integral", *BINDERS) else inside
