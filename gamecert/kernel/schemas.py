"""The axioms of quantifiers, folds and integers. Each is true whatever is put into it."""

from gamecert.kernel.binders import FOLDS, QUANTIFIERS, body_at, implies, substitute, whole
from gamecert.kernel.reading import Rejected, rational, require
from gamecert.kernel.syntax import Expr

_FUNCTIONS = ("/", "pow", "sqrt", "ln", "exp", "floor")


def instance(formula: Expr, term: Expr) -> Expr:
    """What holds of all holds of this one, and what holds of this one holds of some."""
    universal, within, body = _universal(formula, term)
    return implies([universal, *within], body)


def witness(formula: Expr, name: str) -> Expr:
    """What fails, fails somewhere. This is true of some value of the name, which must be new."""
    universal, within, body = _universal(formula, name)
    return "or", universal, ("and", *within, ("not", body))


def induction(formula: Expr, name: str) -> Expr:
    """What fails in a range fails there for a first time. The name must be new."""
    require(formula[0] == "all", "induction is over a range")
    universal, within, body = _universal(formula, name)
    return "or", universal, ("and", *within, ("not", body), _up_to(formula, name))


def unfold(expr: Expr, last: Expr) -> Expr:
    """The value on an empty range, and on any other if `last` is the last integer below its end."""
    require(expr[0] in (*FOLDS, "all", "any"), "only what has a range unfolds")
    operator, _, low, high, _ = expr
    before, final = _up_to(expr, last), body_at(expr, last)
    if operator in ("all", "any"):
        connective = "and" if operator == "all" else "or"
        joined = (connective, before, final)
        empty = expr if operator == "all" else ("not", expr)
        step = ("and", implies([expr], joined), implies([joined], expr))
    elif operator in ("sum", "product"):
        sign, unit = ("+", "0") if operator == "sum" else ("*", "1")
        empty, step = ("=", expr, unit), ("=", expr, (sign, before, final))
    else:
        stays = ("<", final, before) if operator == "max" else ("<", before, final)
        kept = ("and", ("<=", ("+", low, "1"), last), stays)
        empty, step = ("and",), ("=", expr, ("if", kept, before, final))
    ends = [whole(last), ("<", last, high), ("<=", high, ("+", last, "1"))]
    cases = ("and", implies([("<", last, low)], empty), implies([("<=", low, last)], step))
    return "and", implies([("<=", high, low)], empty), implies(ends, cases)


def congruence(left: Expr, right: Expr) -> Expr:
    """Equal operands give equal values. Bodies need agree only within the range."""
    match left, right:
        case (operator, _, low, high, _), (other, *_) if operator == other in FOLDS:
            same = [("=", low, right[2]), ("=", high, right[3]), _agree(left, right)]
        case ("apply", f, *these), ("apply", g, *those) if f == g:
            same = [("=", a, b) for a, b in zip(these, those, strict=True)]
        case (operator, *these), (other, *those) if operator == other in _FUNCTIONS:
            same = [("=", a, b) for a, b in zip(these, those, strict=True)]
        case _:
            raise Rejected("congruence is between two uses of one function")
    return implies(same, ("=", left, right))


def integer(term: Expr) -> Expr:
    """Sums and products of integers are integers, and none lies between 0 and 1."""
    gap = ("or", ("<=", term, "0"), ("<=", "1", term))
    return implies([whole(part) for part in integer_parts(term)], ("and", whole(term), gap))


def integer_parts(term: Expr) -> list[Expr]:
    """If these subterms are integers, so is the term."""
    match term:
        case ("floor", _):
            return []
        case ("+" | "-" | "*" | "^", *operands) | ("if", _, *operands):
            return [part for operand in operands for part in integer_parts(operand)]
        case str() if not term.isidentifier() and rational(term).denominator == 1:
            return []
    return [term]


def _universal(formula: Expr, term: Expr) -> tuple[Expr, list[Expr], Expr]:
    """The formula or its negation, whichever speaks of all; its range and its body at the term."""
    require(formula[0] in QUANTIFIERS, "expected a quantified formula")
    operator, _, *ends, _ = formula
    within = [whole(term), ("<=", ends[0], term), ("<", term, ends[1])] if ends else []
    body = body_at(formula, term)
    if operator in ("all", "forall"):
        return formula, within, body
    return ("not", formula), within, ("not", body)


def _up_to(expr: Expr, end: Expr) -> Expr:
    return (*expr[:3], end, expr[4])


def _agree(left: Expr, right: Expr) -> Expr:
    """Both are renamed first, so that they bind one name, which is free in neither."""
    left, right = substitute(left, {}), substitute(right, {})
    return ("all", *left[1:4], ("=", left[4], right[4]))
