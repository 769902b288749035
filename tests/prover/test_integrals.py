"""Integrals that are not of polynomials. Each value is from a table of integrals."""

import pytest

from gamecert.kernel.syntax import expression
from gamecert.prover.problem import Problem
from tests.kernel.writing import e
from tests.prover.test_calculus import verdict

UNIT = ["(<= 0 c)", "(<= c 1)"]

TABLE = {
    "exp": ([], "(integral u 0 1 (* u (exp u)))", "1"),
    "ln": (["(<= 1 c)"], "(integral u 1 c (ln u))", "(+ (* c (- (ln c) 1)) 1)"),
    "a quotient": (["(< 0 c)"], "(integral u 0 (/ c 2) (/ 1 (- c u)))", "(ln 2)"),
    "a root, from 0": ([], "(integral u 0 1 (sqrt u))", "2/3"),
    "a real power, from 0": (["(<= 2 c)"], "(integral u 0 1 (pow u (- c 1)))", "(/ 1 c)"),
    "a rate that may be 0": (
        ["(<= 0 c)"],
        "(integral u 0 1 (* c (exp (- 0 (* c u)))))",
        "(- 1 (exp (- 0 c)))",
    ),
    "a cut at a square root": (UNIT, "(integral u 0 1 (if (< (^ u 2) c) 1 0))", "(sqrt c)"),
    "a cut at a cube root": (UNIT, "(integral u 0 1 (if (< (^ u 3) c) 1 0))", "(pow c 1/3)"),
    "two cuts": (UNIT, "(integral u 0 1 (if (< c (* 4 u (- 1 u))) 1 0))", "(sqrt (- 1 c))"),
    "a floor": ([], "(integral u 0 3 (floor u))", "3"),
    "a product of two uniform draws": (
        ["(< 0 c)", "(<= c 1)"],
        "(integral u 0 1 (integral v 0 1 (if (< (* u v) c) 1 0)))",
        "(- c (* c (ln c)))",
    ),
}


def claim(given, goal):
    return Problem(tuple(expression(e(h)) for h in given), expression(e(goal)))


@pytest.mark.parametrize("name", TABLE)
def test_an_integral_has_its_value(name):
    given, integral, value = TABLE[name]
    assert verdict(claim(given, f"(= {integral} {value})")) is True


@pytest.mark.parametrize("name", ["exp", "ln", "a cut at a square root"])
def test_it_has_no_other(name):
    given, integral, value = TABLE[name]
    assert verdict(claim(given, f"(< (+ {value} 1/1000000) {integral})")) is False


@pytest.mark.parametrize("integrand", ["(/ 1 (^ u 2))", "(/ 1 u)", "(sqrt u)"])
def test_an_integral_that_does_not_exist_gets_no_verdict(integrand):
    assert verdict(claim([], f"(<= (integral u -1 1 {integrand}) 100)"), 2000) is None
