"""Prints a statement about real numbers in Coq's notation. Trusted, so it is kept tiny.

Coq's division, root and logarithm are total. So a statement has two halves: the formula, and the
conditions under which it is defined.
"""

import re
from collections.abc import Container, Sequence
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
_PLAIN_NAME = re.compile(
    r"(?!(R|True|False|If|sqrt|ln|exp|floor|real_power|integral|integrable"  # words printed here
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
        case (operator, *operands):
            sign, level, empty = _INFIX[operator]
            groups_left = operator in ("+", "-", "*", "/")
            parts = (text(e, level + (groups_left and k == 0)) for k, e in enumerate(operands))
            printed = f" {sign} ".join(parts) or empty
    return printed if level < context else f"({printed})"


def defined(expr: Expr, named: Container[Expr] = ()) -> Expr:
    """No division by zero, root of a negative or logarithm of a non-positive, and each integral
    exists. As in Python, `and`, `or` and `if` guard what follows them."""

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
    kind: str, hypotheses: Sequence[Expr], goal: Expr, named: Container[Expr] = ()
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
