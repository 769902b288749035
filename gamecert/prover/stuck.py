"""Says where a search stuck, and what to try. It names no point outside the hypotheses."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from gamecert.kernel.syntax import Expr, show
from gamecert.kernel.witness import Root
from gamecert.prover.budget import LIMIT_REACHED, Budget, GaveUp
from gamecert.prover.counterexample.balls import Undefined, Unknown, Values, ball, precision
from gamecert.prover.counterexample.rounding import exact_points
from gamecert.prover.problem import Problem, free_variables

Near = Mapping[str, Fraction]

_CAUSES = {
    "/": "a division by zero",
    "sqrt": "the root of a negative number",
    "ln": "the logarithm of a number that is not positive",
    "pow": "a real power of a number that is not positive",
}
_PYTHON = str.maketrans({"·": "*", "−": "-", "^": "**", "≤": "<="})


def why_open(
    problem: Problem, failure: str, stuck: Near | None, nearest: Near | None, hints: Sequence[str]
) -> str:
    """`stuck` is where the proof failed, and `nearest` where the goal came closest to failing."""
    unproved = [f"the hint {hint:.80} was not proved" for hint in hints]
    points = [
        {name: point.get(name, Fraction(0)) for name in problem.variables()}
        for point in (stuck, nearest)
        if point is not None
    ]
    with precision():
        if undefined := next(filter(None, (_undefined(problem, p) for p in points)), ""):
            return "; ".join([undefined, *unproved])
        place = next(filter(None, (_inside(problem, p) for p in reversed(points))), "")
    where = f"it could not be decided near {place:.300}" if place else ""
    first = failure if stuck is None or not where else ""
    advice = _advice(problem) + ", or a longer timeout" * (failure == LIMIT_REACHED)
    return "; ".join(filter(None, [first, where, *unproved, advice]))


def _undefined(problem: Problem, point: Near) -> str:
    values = Values({name: ball(x) for name, x in point.items()}, problem.definitions)
    try:
        values.holds(("and", *problem.hypotheses, problem.goal))
    except Undefined as error:
        [term] = error.args
        place = ", ".join(f"{name} = {x}" for name, x in point.items()) or "its only point"
        advice = ""
        if free_variables(term):
            part = _python(term[2] if term[0] == "/" else term[1])
            condition = {"/": "!= 0", "sqrt": ">= 0"}.get(term[0], "> 0")
            advice = f"; put {part} {condition} first among the hypotheses" * (len(part) < 60)
        elif term == ("/", "1", "0"):  # It stands for code that raises.
            advice = ", or an error in the code"
        return f"it is not defined at {place:.300}: {_CAUSES[term[0]]}{advice}"
    except Unknown:
        pass
    return ""


def _inside(problem: Problem, near: Near) -> str:
    """A short point that is close by and meets the hypotheses, if there is one."""
    box = [
        ("<=", ("^", ("-", name, str(x)), "2"), str(max(abs(x), Fraction(1)) ** 2 / 1000))
        for name, x in near.items()
    ]
    formula = ("and", *box, *problem.hypotheses)
    with suppress(GaveUp):
        for point in exact_points(formula, problem.definitions, near, Budget(300)):
            return ", ".join(f"{name} {_coordinate(point[name])}" for name in near)
    return ""


def _coordinate(value: Expr | Root) -> str:
    return f"≈ {float(Fraction(value.low)):.4g}" if isinstance(value, Root) else f"= {show(value)}"


def _advice(problem: Problem) -> str:
    closed = not problem.variables()
    terms = [term for term in _subterms(problem.goal) if free_variables(term) or closed]
    for kinds, advice in (
        (("integral",), "lemma(...) for the value of each integral"),
        (("ln", "exp", "pow"), "lemma(...) to bound {0} by a polynomial or a quotient"),
        (("floor",), "split(...) on the value of {0}"),
        (("sqrt",), "lemma(...) to bound {0} by a polynomial"),
        (("if",), "split(...) on each case, with a lemma(...) for it"),
    ):
        if found := [_python(term) for term in terms if term[0] in kinds]:
            shortest = min(found, key=len)
            return "try the hint " + advice.format(shortest if len(shortest) < 60 else "each part")
    return "try the hint square(...) of a term that is 0 at equality, or lemma(...) for a step"


def _subterms(expr: Expr) -> Iterator[Expr]:
    if not isinstance(expr, str):
        yield expr
        for operand in expr[1:]:
            yield from _subterms(operand)


def _python(term: Expr) -> str:
    return show(term).translate(_PYTHON)
