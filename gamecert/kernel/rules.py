"""The six rules of proof. A proof is a list of steps that ends in a contradiction."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from gamecert.kernel.derivatives import Function
from gamecert.kernel.facts import FACTS
from gamecert.kernel.language import Bound, Language
from gamecert.kernel.logic import FALSE
from gamecert.kernel.polynomial import ZERO, Polynomial, constant, product, total
from gamecert.kernel.reading import Rejected, fields, items, rational, require
from gamecert.kernel.syntax import COMPARISONS, expression, expressions, show


def refute(language: Language, supposed: list[int], steps: object, bound: Bound = ()) -> None:
    """Check that `steps` lead from what is known, and the supposed literals, to a contradiction."""
    with language.logic.supposing(*supposed):
        for step in items(steps):
            name = step.get("rule") if isinstance(step, dict) else None
            if not isinstance(name, str) or name not in _RULES:
                raise Rejected(f"a step's rule must be one of: {', '.join(_RULES)}")
            language.logic.assume(_RULES[name](language, step, bound))
        require(language.logic.conflict is not None, "a case is left open")


def _have(language: Language, step: Any, bound: Bound) -> int:
    """A formula is true if its negation is refuted."""
    _, formula, proof = fields(step, "rule", "formula", "proof")
    truth = language.formula(expression(formula), bound)[0]
    refute(language, [-truth], proof, bound)
    return truth


def _cases(language: Language, step: Any, bound: Bound) -> int:
    """A formula is true or false, and both are refuted."""
    _, formula, if_true, if_false = fields(step, "rule", "formula", "true", "false")
    truth = language.formula(expression(formula), bound)[0]
    refute(language, [truth], if_true, bound)
    refute(language, [-truth], if_false, bound)
    return FALSE


def _fact(language: Language, step: Any, bound: Bound) -> int:
    """An instance of a named fact."""
    _, name, arguments = fields(step, "rule", "name", "arguments")
    require(isinstance(name, str) and name in FACTS, f"there is no fact {name!r:.40}")
    return language.formula(FACTS[name](*expressions(arguments)), bound)[0]


def _combine(language: Language, step: Any, bound: Bound) -> int:
    """A sum of non-negative terms, one of them positive, is not identically zero."""

    def known(comparison: object) -> tuple[str, Polynomial]:
        """The relation of a known comparison, and its right side less its left."""
        formula = expression(comparison)
        truth = language.formula(formula, bound)[0]
        require(formula[0] in COMPARISONS, "only comparisons can be combined")
        if not language.logic.knows(truth):
            raise Rejected(f"{show(formula):.120} is used but not known")
        return formula[0], language.term(("-", formula[2], formula[1]), bound)[0]

    _, products, equations = fields(step, "rule", "products", "equations")
    summands, positive = [], False
    for entry in items(products):
        weight, factors, squares = fields(entry, "weight", "factors", "squares")
        require(rational(weight) > 0, "a weight must be positive")
        gaps = [known(factor) for factor in items(factors)]
        roots = [language.term(root, bound)[0] for root in expressions(squares)]
        summands.append(product([constant(rational(weight)), *(g for _, g in gaps), *roots * 2]))
        positive |= not roots and all(relation == "<" for relation, _ in gaps)
    for entry in items(equations):
        multiplier, equation = fields(entry, "multiplier", "equation")
        relation, gap = known(equation)
        require(relation == "=", "only an equation takes a multiplier of any sign")
        summands.append(language.term(expression(multiplier), bound)[0] * gap)
    require(positive, "no term of the sum is strictly positive")
    require(total(summands) == ZERO, "the sum is not identically zero")
    return FALSE


def _monotone(language: Language, step: Any, bound: Bound) -> int:
    """The mean value theorem: a function grows where its derivative is positive."""
    keys = "variable", "function", "from", "to", "relation", "continuous", "proof"
    _, name, body, lower, upper, relation, continuity, proof = fields(step, "rule", *keys)
    require(relation in ("<", "<="), "a function grows by < or by <=")
    inside = language.binding(name, bound)
    lower, upper = expression(lower), expression(upper)
    a, b = language.term(lower, bound)[0], language.term(upper, bound)[0]
    f = _function(language, body, inside)
    continuous = language.formula(f.continuous, inside)[0]
    _throughout(language, language.nonnegative, a, b, continuous, continuity, inside)
    rises = language.formula(("and", f.differentiable, (relation, "0", f.derivative)), inside)[0]
    _throughout(language, language.positive, a, b, rises, proof, inside)
    grows = ("or", ("not", (relation, lower, upper)), (relation, f.at(lower), f.at(upper)))
    return language.formula(grows, bound)[0]


def _integrate(language: Language, step: Any, bound: Bound) -> int:
    """The fundamental theorem of calculus, piece by piece.

    Cuts and coefficients are read outside the integral's scope, so they are constant along it.
    """
    _, integral, cuts, order, pieces = fields(step, "rule", "integral", "cuts", "order", "pieces")
    logic, expr = language.logic, expression(integral)
    value, exists = language.integral(expr, bound)
    _, name, lower, upper, body = expr
    x, inside = language.variable(name), (*bound, name)
    integrand, defined = language.term(body, inside)
    ends = [(end, language.term(end, bound)[0]) for end in (lower, *expressions(cuts), upper)]
    ascending = logic.all_of([language.nonnegative(b - a) for (_, a), (_, b) in pairwise(ends)])
    refute(language, [-ascending], order, bound)
    areas = []
    for ((start, a), (end, b)), piece in zip(
        pairwise(ends), items(pieces, len(ends) - 1), strict=True
    ):
        if isinstance(piece, dict) and "primitive" in piece:
            *terms, continuity, proof = fields(piece, "primitive", "slope", "continuous", "proof")
            f, g = (_function(language, term, inside) for term in terms)
            # The slope is continuous up to the ends, so it is integrable.
            continuous = language.formula(("and", f.continuous, g.continuous), inside)[0]
            _throughout(language, language.nonnegative, a, b, continuous, continuity, inside)
            equal = ("and", f.differentiable, ("=", g.term, f.derivative), ("=", g.term, body))
            agrees = language.formula(equal, inside)[0]
            areas.append(language.term(("-", f.at(end), f.at(start)), bound)[0])
        else:
            antiderivative, proof = fields(piece, "antiderivative", "proof")
            powers = [*enumerate(language.term(c, bound)[0] for c in expressions(antiderivative))]
            slope = total(constant(k) * c * x ** (k - 1) for k, c in powers[1:])
            agrees = language.zero(integrand - slope)
            areas += [c * (b**k - a**k) for k, c in powers]
        whole = logic.all_of((defined, agrees))
        _throughout(language, language.positive, a, b, whole, proof, inside)
    return logic.all_of((exists, language.zero(value - total(areas))))


def _function(language: Language, written: object, inside: Bound) -> Function:
    term = expression(written)
    language.term(term, inside)
    return Function(inside[-1], term)


def _throughout(
    language: Language,
    sign: Callable[[Polynomial], int],
    a: Polynomial,
    b: Polynomial,
    truth: int,
    steps: object,
    inside: Bound,
) -> None:
    """Check a literal for all values of the innermost variable in an open or a closed interval."""
    x = language.variable(inside[-1])
    refute(language, [sign(x - a), sign(b - x), -truth], steps, inside)


_RULES = {
    "have": _have,
    "cases": _cases,
    "fact": _fact,
    "combine": _combine,
    "monotone": _monotone,
    "integrate": _integrate,
}
