"""Prints a statement about real numbers in Coq's notation. Trusted, so it is kept tiny.

Coq's division, root and logarithm are total. So a statement has two halves: the formula, and the
conditions under which it is defined.
"""

import re
from collections.abc import Sequence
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
    r"(?!(R|True|False|If|sqrt|ln|exp|floor|integral|integrable"  # the words that are printed here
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


def defined(expr: Expr) -> Expr:
    """No division by zero, root of a negative or logarithm of a non-positive, and each integral
    exists. As in Python, `and`, `or` and `if` guard what follows them."""
    match expr:
        case str():
            return TRUE
        case ("/", a, b) if not (isinstance(b, str) and not b.isidentifier() and Fraction(b)):
            return both(defined(a), defined(b), ("not", ("=", b, "0")))
        case ("sqrt" | "ln" as function, a):
            return both(defined(a), ("<" if function == "ln" else "<=", "0", a))
        case ("if", test, a, b):
            return both(defined(test), _when(test, defined(a)), _when(("not", test), defined(b)))
        case ("integral", x, a, b, body):
            return both(defined(a), defined(b), ("integrable", x, a, b, body, defined(body)))
        case ("and" | "or" as connective, *operands):
            rest = TRUE
            for operand in reversed(operands):
                goes_on = operand if connective == "and" else _negated(operand)
                rest = both(defined(operand), _when(goes_on, rest))
            return rest
    return both(*map(defined, expr[1:]))


def both(*formulas: Expr) -> Expr:
    kept = [formula for formula in dict.fromkeys(formulas) if formula != TRUE]
    return kept[0] if len(kept) == 1 else ("and", *kept)


def _when(condition: Expr, consequence: Expr) -> Expr:
    return (
        consequence if TRUE in (condition, consequence) else ("or", ("not", condition), consequence)
    )


def _negated(formula: Expr) -> Expr:
    return formula[1] if formula[0] == "not" else ("not", formula)


def halves(kind: str, hypotheses: Sequence[Expr], goal: Expr) -> list[Expr]:
    """What a statement says of a point; then that it is defined, unless it plainly is."""
    if kind == "exists":
        formula = ("and", *hypotheses, goal)
    else:
        formula = ("or", ("not", ("and", *hypotheses)), goal) if hypotheses else goal
    obligation = defined(formula)
    return [formula] if obligation == TRUE else [formula, obligation]


def proposition(kind: str, variables: Sequence[str], parts: Sequence[Expr]) -> str:
    """The quantifier and the `halves`, on a line each."""
    quantifier = f"{kind} {' '.join(map(name, variables))} : R,\n" if variables else ""
    context = 80 if len(parts) > 1 else 100
    return quantifier + "\n/\\ (* It is defined: *)\n".join(text(part, context) for part in parts)
