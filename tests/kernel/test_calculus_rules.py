"""Derivatives, primitives and real powers: correct uses are accepted, and forgeries rejected."""

import re
from fractions import Fraction
from random import Random

import pytest

from gamecert.kernel.certificate import check
from gamecert.kernel.derivatives import Function
from gamecert.kernel.reading import Rejected
from tests.kernel.mutants import malformed, plausible
from tests.kernel.oracle import confirm, evaluate
from tests.kernel.writing import accepted, combine, e, exists, fact, forall, have, times

OPEN = "a case is left open"


def monotone(function, start, end, *steps, relation="<=", continuous=(), variable="u"):
    return {
        "rule": "monotone",
        "variable": variable,
        "function": e(function),
        "from": e(start),
        "to": e(end),
        "relation": relation,
        "continuous": list(continuous),
        "proof": list(steps),
    }


def primitive(integral, function, slope, *steps, continuous=()):
    piece = {"primitive": e(function), "slope": e(slope)}
    piece |= {"continuous": list(continuous), "proof": list(steps)}
    return {
        "rule": "integrate",
        "integral": e(integral),
        "cuts": [],
        "order": [],
        "pieces": [piece],
    }


def alone(step):
    """If the step were accepted, the next would be rejected for another reason."""
    return forall("", [], "(< 1 0)", step, {"rule": "none"})


POSITIVE_U = have("(< 0 u)", combine("(<= u 0)", "(<= 1 u)", times()))
SQUARE_GROWS = have("(<= 0 u)", combine("(< u 0)", "(< 0 u)"))
FALLS = have("(<= 0 (^ (/ 1 u) 2))", combine("(< (^ (/ 1 u) 2) 0)", times(squares=["(/ 1 u)"])))
EXP_AREA, POLE_AREA = "(integral u 0 1 (exp u))", "(integral u -1 1 (^ (/ 1 u) 2))"
LN_AREA = "(integral u 1 2 (/ 1 u))"

PROOFS = {
    "exp grows strictly": forall(
        "x y",
        ["(< x y)"],
        "(< (exp x) (exp y))",
        monotone("(exp u)", "x", "y", fact("exp_inverse", "u"), relation="<"),
    ),
    "a square grows from 0": forall(
        "x", ["(<= 0 x)"], "(<= 0 (^ x 2))", monotone("(^ u 2)", "0", "x", SQUARE_GROWS)
    ),
    "a constant may branch": forall(
        "x y",
        ["(< x y)"],
        "(< (+ x (floor y)) (+ y (floor y)))",
        monotone("(+ u (floor y))", "x", "y", relation="<"),
    ),
    "a quotient away from its pole": forall(
        "",
        [],
        "(<= -1 -1/2)",
        monotone("(/ -1 u)", "1", "2", FALLS, continuous=[POSITIVE_U]),
    ),
    "the integral of exp": forall(
        "", [], f"(= {EXP_AREA} (- (exp 1) 1))", primitive(EXP_AREA, "(exp u)", "(exp u)")
    ),
    "the integral of a quotient": forall(
        "",
        [],
        f"(= {LN_AREA} (ln 2))",
        primitive(
            LN_AREA,
            "(ln u)",
            "(/ 1 u)",
            have("(< 0 u)", combine("(<= u 0)", "(< 1 u)", times())),
            continuous=[POSITIVE_U],
        ),
    ),
    "a power is an exponential": forall(
        "x y", ["(< 0 x)"], "(= (pow x y) (exp (* y (ln x))))", have("(< 0 x)")
    ),
    "powers of zero": forall("", [], "(and (= (pow 0 0) 1) (= (pow 0 1/3) 0) (= (pow 1 -1/3) 1))"),
}

FORGERIES = {
    "no proof of the sign": (alone(monotone("(^ u 2)", "-1", "0")), OPEN),
    "across a pole": (forall("", [], "(<= 1 -1)", monotone("(/ -1 u)", "-1", "1", FALLS)), OPEN),
    "up to a pole": (alone(monotone("(/ -1 u)", "0", "1", FALLS)), OPEN),
    "a pole that cancels": (alone(monotone("(/ 0 u)", "-1", "1")), OPEN),
    "ln at a closed end": (alone(monotone("(* 0 (ln u))", "0", "1")), OPEN),
    "the root of a negative": (
        alone(monotone("(* 0 (sqrt u))", "-1", "0")),
        OPEN,
    ),
    "a root at its corner": (
        alone(
            monotone(
                "(* 0 (sqrt (^ u 2)))",
                "-1",
                "1",
                continuous=[combine("(< (^ u 2) 0)", times(squares=["u"]))],
            ),
        ),
        OPEN,
    ),
    "the jump of u^0": (alone(monotone("(* 0 (pow u 0))", "0", "1")), OPEN),
    "the jump of 0^u": (forall("", [], "(<= 1 0)", monotone("(pow 0 u)", "0", "1")), OPEN),
    "a constant grows strictly": (
        forall("", [], "(< 1 1)", monotone("1", "0", "1", relation="<")),
        OPEN,
    ),
    "strictly on one point": (
        forall("", [], "(< 0 0)", monotone("u", "0", "0", relation="<")),
        OPEN,
    ),
    "ends in the wrong order": (forall("", [], "(<= 1 0)", monotone("u", "1", "0")), OPEN),
    "an equation": (alone(monotone("u", "0", "1", relation="=")), "grows by"),
    "a floor": (
        forall("", [], "(<= 0 -1)", monotone("(- 0 (floor u))", "0", "1")),
        "no derivative of floor",
    ),
    "a branch on the variable": (
        forall("", [], "(<= 1 0)", monotone("(if (< 0 u) 0 1)", "0", "1")),
        "no derivative",
    ),
    "the variable under an integral": (
        alone(monotone("(integral w 0 1 u)", "0", "1")),
        "no derivative of integral",
    ),
    "the variable bound again": (
        alone(monotone("(integral u 0 1 1)", "0", "1")),
        "bound twice",
    ),
    "a variable of the statement": (
        forall("u", ["(< 5 u)"], "(< 0 1)", monotone("u", "0", "1")),
        "bound twice",
    ),
    "a variable of the witness": (
        exists({"u": "1"}, "(< 0 1)", monotone("u", "0", "1")),
        "bound twice",
    ),
    "the variable of an outer step": (
        alone(monotone("u", "0", "1", monotone("u", "2", "3"))),
        "bound twice",
    ),
    "a number as the variable": (
        alone(monotone("1", "0", "1", variable="1")),
        "not the name",
    ),
    "an end that moves": (alone(monotone("(- 0 u)", "u", "1")), "not declared"),
    "a wrong primitive": (
        alone(primitive(EXP_AREA, "(* 2 (exp u))", "(exp u)")),
        OPEN,
    ),
    "a wrong slope": (alone(primitive(EXP_AREA, "u", "1")), OPEN),
    "an integral across a pole": (
        forall("", [], f"(= {POLE_AREA} -2)", primitive(POLE_AREA, "(/ -1 u)", "(^ (/ 1 u) 2)")),
        OPEN,
    ),
    "an unbounded integrand": (
        alone(
            primitive("(integral u 0 1 (/ 1 (sqrt u)))", "(* 2 (sqrt u))", "(/ 1 (sqrt u))"),
        ),
        OPEN,
    ),
    "a primitive that jumps": (
        alone(primitive("(integral u 0 2 0)", "(floor u)", "0")),
        "no derivative of floor",
    ),
    "a power of a negative": (forall("", [], "(= (pow -8 1/3) (pow -8 1/3))"), OPEN),
    "a negative power of zero": (forall("", [], "(= (pow 0 -1/2) 0)"), OPEN),
    "a power of any base": (forall("x", [], "(= (pow x 1/3) (pow x 1/3))"), OPEN),
}


@pytest.mark.parametrize("name", PROOFS)
def test_a_correct_use_is_accepted(name):
    check(PROOFS[name])
    if "integral" not in name:  # The oracle's quadrature is exact for cubics only.
        confirm(PROOFS[name], Random(0))


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_rejected(name):
    certificate, reason = FORGERIES[name]
    with pytest.raises(Rejected, match=re.escape(reason)):
        check(certificate)


def test_a_mutant_that_is_accepted_is_true():
    random = Random(0)
    for certificate in PROOFS.values():
        for _ in range(80):
            accepted(malformed(certificate, random))
            if accepted(mutant := plausible(certificate, random)):
                confirm(mutant, random, points=6)


def random_term(random, depth):
    if not depth:
        return random.choice(["u", "u", "x", "2", "-1/2"])
    operator = random.choice(["+", "-", "*", "/", "^", "pow", "sqrt", "ln", "exp"])
    count = {"+": 3, "*": 3, "-": 2, "/": 2, "pow": 2}.get(operator, 1)
    operands = [random_term(random, random.randrange(depth)) for _ in range(count)]
    return (operator, *operands, *([str(random.randrange(4))] if operator == "^" else []))


def test_the_derivative_is_the_limit_of_the_difference_quotient():
    random, step, compared = Random(0), Fraction(1, 2**60), 0
    for _ in range(400):
        f = Function("u", random_term(random, 3))
        point = {name: Fraction(random.randint(-9, 20), 11) for name in "ux"}
        if evaluate(("and", f.continuous, f.differentiable), point) is True:
            rise = ("-", f.at(("+", "u", str(step))), f.at(("-", "u", str(step))))
            error = evaluate(("-", ("/", rise, str(2 * step)), f.derivative), point)
            if error is not None:
                compared += 1
                assert abs(float(error)) < 1e-12, f.term
    assert compared > 200


def test_a_derivative_cannot_outgrow_its_certificate():
    step = monotone("(* " + "(- u u) " * 3000 + "u)", "0", "1")
    with pytest.raises(Rejected, match="more work"):
        check(alone(step))
