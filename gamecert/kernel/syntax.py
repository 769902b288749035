"""Terms and formulas as they are written in a certificate, and as they are shown to people.

A string is a number or a variable. Anything else is a tuple of an operator and its arguments.
"""

from typing import Any, TypeAlias

from gamecert.kernel.reading import Rejected, items

Expr: TypeAlias = Any
"""`str | tuple[Expr, ...]`."""

COMPARISONS = ("<", "<=", "=")

# An infix operator's sign, and how tightly it binds.
_INFIX = {
    "or": (" or ", 1),
    "and": (" and ", 2),
    "<": (" < ", 3),
    "<=": (" ≤ ", 3),
    "=": (" = ", 3),
    "+": (" + ", 4),
    "-": (" − ", 4),
    "*": ("·", 5),
    "/": ("/", 5),
    "^": ("^", 6),
    "pow": ("^", 6),
}
_EMPTY = {"and": "true", "or": "false", "+": "0", "*": "1"}


def expression(value: object) -> Expr:
    """JSON as a hashable expression. Its meaning, if it has one, is for `Language` to say."""
    if isinstance(value, str):
        return value
    if not isinstance(value, list | tuple) or not value or not isinstance(value[0], str):
        raise Rejected(f"expected a string, or a list that starts with one; found {value!r:.40}")
    return tuple([part if type(part) is str else expression(part) for part in value])


def expressions(value: object) -> list[Expr]:
    return [expression(member) for member in items(value)]


def show(expr: Expr, context: int = 0) -> str:
    """A well-formed expression in infix form, bracketed if it binds no tighter than `context`."""
    if isinstance(expr, str):
        text, strength = expr, 4 if expr[0] == "-" else 5 if "/" in expr else 7
    elif len(expr) == 1:
        text, strength = _EMPTY[expr[0]], 7
    elif expr[0] in _INFIX:
        sign, strength = _INFIX[expr[0]]
        # Arithmetic groups to the left, so the first operand needs fewer brackets.
        first = show(expr[1], strength - (expr[0] in ("+", "-", "*", "/")))
        text = sign.join([first, *(show(operand, strength) for operand in expr[2:])])
    elif expr[0] == "if":
        text, strength = "if {} then {} else {}".format(*(show(e, 1) for e in expr[1:])), 1
    elif expr[0] == "integral":
        text, strength = "integral({3}, {0} from {1} to {2})".format(*map(show, expr[1:])), 7
    elif expr[0] == "apply":
        text, strength = f"{expr[1]}[{', '.join(map(show, expr[2:]))}]", 7
    elif expr[0] in ("forall", "exists"):
        words = "for all" if expr[0] == "forall" else "for some"
        text, strength = f"({words} real {expr[1]}: {show(expr[2])})", 7
    elif len(expr) == 5:
        text, strength = "{0}({4} for {2} ≤ {1} < {3})".format(expr[0], *map(show, expr[1:])), 7
    else:
        text, strength = f"{expr[0]}({show(expr[1])})", 7
    return f"({text})" if strength <= context else text
