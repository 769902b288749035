"""Prints a statement about real numbers in Coq's notation. Trusted, so it is kept tiny.

Coq's division, root and logarithm are total. So a statement has two halves: the formula, and the
conditions under which it is defined.
"""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction

from gamecert.kernel.syntax import Expr

TRUE: Expr = ("and",)

# Each operator's sign, its level in Coq (the lower, the tighter), and its value with no operand.
_INFIX = {
    "or": ("\\/", 85, "False"),
    "and": ("/\\", 80, "True"),
    "<": ("<", 70, ""),
    "<=": ("<=", 70, ""),
    "=": ("=", 70, ""),
    "+": ("+", 50, "0"),
    "-": ("-", 50, ""),
    "*": ("*", 40, "1"),
    "/": ("/", 40, ""),
    "^": ("^", 30, ""),
}
_OVER_A_RANGE = {word: f"{word}_over" for word in ("sum", "product", "max", "min")}
_OVER_A_RANGE |= {"all": "all_in", "any": "any_in"}
_PLAIN_NAME = re.compile(
    r"(?!(R|True|False|If|sqrt|ln|exp|floor|real_power|integral|integrable"  # words printed here
    r"|(sum|product|max|min)_over|all_in|any_in"
    r"|as|at|by|cofix|else|end|exists2?|fix|for|forall|fun|if|in|let|match|mod|return|then|using"
    r"|where|with|Axiom|CoFixpoint|Definition|Fixpoint|Hypothesis|Parameter|Prop|SProp|Set"
    r"|Theorem|Type|Variable)$)_?[A-Za-z][A-Za-z0-9_]*"
)


def name(variable: str) -> str:
    """Any other name is spelt in hexadecimal, with a prime, which no plain name has."""
    return variable if _PLAIN_NAME.fullmatch(variable) else f"x{variable.encode().hex()}'"


def text(expr: Expr, context: int = 100) -> str:
    """A term or formula, bracketed unless its level is below `context`."""
    match expr:
        case str() if expr.isidentifier():
            printed, level = name(expr), 0
        case str():
            printed = str(Fraction(expr))
            level = 50 if printed[0] == "-" else 40 if "/" in printed else 0
        case ("or", ("not", condition), consequence):
            printed, level = f"{text(condition, 99)} -> {text(consequence)}", 99
        case ("not", operand):
            printed, level = f"~ {text(operand, 1)}", 75
        case ("defined", variable):
            printed, level = f"{name(variable)}'defined", 0
        case ("pow", a, b):
            printed, level = f"real_power {text(a, 1)} {text(b, 1)}", 10
        case ("if", test, a, b):
            printed, level = f"(If {text(test)} then {text(a)} else {text(b)})", 0
        case ("sqrt" | "ln" | "exp" | "floor" as function, operand):
            printed, level = f"{function} {text(operand, 1)}", 10
        case ("integral" | "integrable" as word, variable, lower, upper, *bodies):
            functions = " ".join(f"(fun {name(variable)} => {text(body)})" for body in bodies)
            printed, level = f"{word} {text(lower, 1)} {text(upper, 1)} {functions}", 10
        case ("apply", function, *operands):  # With the suffix, no bound name hides it.
            printed = " ".join([f"{name(function)}'at", *(text(a, 1) for a in operands)])
            level = 10 if operands else 0
        case ("forall" | "exists" as word, variable, body):
            printed, level = f"{word} {name(variable)} : R, {text(body)}", 99
        case (word, variable, low, high, body) if word in _OVER_A_RANGE:
            ends, function = f"{text(low, 1)} {text(high, 1)}", f"{name(variable)} => {text(body)}"
            printed, level = f"{_OVER_A_RANGE[word]} {ends} (fun {function})", 10
        case (operator, *operands):
            sign, level, empty = _INFIX[operator]
            groups_left = operator in ("+", "-", "*", "/")
            parts = (text(e, level + (groups_left and k == 0)) for k, e in enumerate(operands))
            printed = f" {sign} ".join(parts) or empty
    return printed if level < context else f"({printed})"


def defined(expr: Expr, named: Collection[Expr] = ()) -> Expr:
    """No division by zero, root of a negative or logarithm of a non-positive; each integral exists;
    each maximum has a first term. As in Python, `and`, `or` and `if` guard what follows them."""

    def own(expr: Expr) -> Expr:
        return defined(expr, named)

    match expr:
        case str():
            return ("defined", expr) if ("defined", expr) in named else TRUE
        case ("/", a, b) if not (isinstance(b, str) and not b.isidentifier() and Fraction(b)):
            return both(own(a), own(b), ("not", ("=", b, "0")))
        case ("sqrt" | "ln" as function, a):
            return both(own(a), ("<" if function == "ln" else "<=", "0", a))
        case ("pow", a, b):
            at_zero = ("and", ("<=", "0", a), ("<=", "0", b))
            return both(own(a), own(b), ("or", ("<", "0", a), at_zero))
        case ("if", test, a, b):
            return both(own(test), _when(test, own(a)), _when(("not", test), own(b)))
        case ("integral", x, a, b, body):
            return both(own(a), own(b), ("integrable", x, a, b, body, own(body)))
        case ("apply", _, *operands):
            return both(*map(own, operands))
        case (word, x, *ends, body) if word in ("forall", "exists", *_OVER_A_RANGE):
            inside = defined(body, {*named} - {("defined", x)})
            each = TRUE if inside == TRUE else ("all" if ends else "forall", x, *ends, inside)
            has_first = word in ("max", "min")
            first = [("=", ("floor", ends[0]), ends[0]), ("<", *ends)] if has_first else []
            return both(*map(own, ends), *first, each)
        case ("and" | "or" as connective, *operands):
            rest = TRUE
            for operand in reversed(operands):
                goes_on = operand if connective == "and" else _negated(operand)
                rest = both(own(operand), _when(goes_on, rest))
            return rest
    return both(*map(own, expr[1:]))


def names(definitions: Sequence[tuple[str, Expr]]) -> list[tuple[Expr, Expr]]:
    """Each named term; then a name for "it is defined", unless it plainly is."""
    named: dict[Expr, Expr] = {}
    for variable, term in definitions:
        named[variable] = term
        if (obligation := defined(term, named)) != TRUE:
            named["defined", variable] = obligation
    return list(named.items())


def both(*formulas: Expr) -> Expr:
    kept = [formula for formula in dict.fromkeys(formulas) if formula != TRUE]
    return kept[0] if len(kept) == 1 else ("and", *kept)


def _when(condition: Expr, consequence: Expr) -> Expr:
    return (
        consequence if TRUE in (condition, consequence) else ("or", ("not", condition), consequence)
    )


def _negated(formula: Expr) -> Expr:
    return formula[1] if formula[0] == "not" else ("not", formula)


def halves(
    kind: str, hypotheses: Sequence[Expr], goal: Expr, named: Collection[Expr] = ()
) -> list[Expr]:
    """What a statement says of a point; then that it is defined, unless it plainly is."""
    if kind == "exists":
        formula = ("and", *hypotheses, goal)
    else:
        formula = ("or", ("not", ("and", *hypotheses)), goal) if hypotheses else goal
    obligation = defined(formula, named)
    return [formula] if obligation == TRUE else [formula, obligation]


def proposition(
    kind: str,
    variables: Sequence[str],
    parts: Sequence[Expr],
    named: Sequence[tuple[Expr, Expr]] = (),
) -> str:
    """The quantifier, the `names` and the `halves`, on a line each."""
    quantifier = f"{kind} {' '.join(map(name, variables))} : R,\n" if variables else ""
    for head, body in named:  # Not `let`: Coq would write out each use in full.
        sort, sign = ("R", "=") if isinstance(head, str) else ("Prop", "<->")
        quantifier += f"forall {text(head)} : {sort}, ({text(head)} {sign} {text(body, 70)}) ->\n"
    context = 80 if len(parts) > 1 else 100
    return quantifier + "\n/\\ (* It is defined: *)\n".join(text(part, context) for part in parts)
