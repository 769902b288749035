"""SymPy's relations, with what SymPy assumes and what it has already decided."""

from fractions import Fraction

import pytest
import sympy as sp

from gamecert.claims import prove
from gamecert.core.errors import InputError
from gamecert.parse.text import problem
from tests.kernel.oracle import evaluate

x, y = sp.symbols("x y")
positive = sp.Symbol("p", positive=True)


@pytest.mark.parametrize(
    "term",
    [
        x / y - 3 / (x * y**2),
        sp.sqrt(x) + 1 / sp.sqrt(y) + x ** sp.Rational(3, 2) + y ** sp.Rational(-1, 3),
        x**y + 2**x + sp.E + sp.exp(-x) + sp.log(x, 2) + sp.cosh(y),
        sp.Abs(y - x) + sp.Max(x, y, 1) + sp.Min(x, y) + sp.floor(x) + sp.ceiling(y),
        sp.Piecewise((1, x < y), (2, sp.Ne(x, 1) & ~(y > 1)), (3, True)),
        sp.Integral(x * y, (x, 0, 1)) + x,
        sp.Integral(positive * y, (positive, 0, 1)),
        0.1 * x + sp.Float("0.25", 40),
        sp.Float("0.1", 40) * x + sp.Float("0.3") * y,
    ],
    ids=str,
)
def test_a_term_has_the_value_that_sympy_gives_it(term):
    _, read, _ = problem(sp.Lt(term, 0, evaluate=False)).goal
    expected = term.doit().subs({x: sp.Rational(5, 2), y: sp.Rational(1, 3)})
    assert float(evaluate(read, {"x": "5/2", "y": "1/3"})) == pytest.approx(float(expected))


def test_assumptions_are_hypotheses():
    p, n = sp.Symbol("p", positive=True), sp.Symbol("n", odd=True, positive=True)
    assert prove(p + 1 / p >= 2) and not prove(x + 1 / x >= 2)
    assert prove(sp.Ge(n * n, 3 * n - 2, evaluate=False))
    # SymPy turns the root into p, which is right only as p is positive.
    assert prove(sp.Gt(sp.sqrt(p**2), 0, evaluate=False))


def test_text_and_relations_share_their_variables():
    assert prove(sp.Symbol("ϵ") > 0, ["ϵ > 1"])
    assert prove(x > 1, [sp.Eq(x**2, 2), "x > 0"])
    assert prove(x > Fraction(1, 10), x >= 0.1).counterexample == {"x": Fraction(1, 10)}


@pytest.mark.parametrize(
    ("goal", "given", "cause"),
    [
        (x > 1, [x**2 == 2], "Python has decided"),
        (sp.Symbol("r", real=True) ** 2 >= 0, [], "SymPy has decided"),
        (x > 1 / 3, [], "has been rounded"),
        (x > sp.Symbol("x", positive=True), [], "two different symbols"),
        (sp.Symbol("p", prime=True) > x, [], "prime=True"),
        (sp.Symbol("q", rational=True) > x, [], "rational=True"),
        (sp.Eq(sp.Symbol("z", imaginary=True), x), [], "cannot be stated"),
        (sp.Eq(51 * x, 1), [sp.Eq(x, 1 / 51)], "has been rounded"),
        (x >= sp.Float(f"0.1{'0' * 32}1", 50), [], "has been rounded"),
        (x >= sp.Float("1e-400"), [], "has been rounded"),
        (x >= sp.Float("1e400"), [], "too large"),
        (sp.Ne(sp.Symbol("z", complex=True) ** 2, -1), [], "complex=True"),
        (sp.Symbol("w", extended_real=True) < x, [], "extended_real=True"),
        (sp.Integral(abs(positive), (positive, -1, 1)) > x, [], "between the ends"),
        ("p + 1 > 0", [positive > 0], "SymPy has decided"),
        (sp.Symbol("ϵ") <= sp.Symbol("ε"), [], "one name"),
        (sp.sin(x) <= 1, [], "sin"),
        (x < sp.pi, [], "pi"),
        (x + 1, [], "not a relation"),
        (3, [], "neither"),
    ],
)
def test_what_would_be_misread_is_refused(goal, given, cause):
    with pytest.raises(InputError, match=cause):
        problem(goal, given)
