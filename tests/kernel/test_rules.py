"""Each rule accepts a correct use, and rejects each forgery for the right reason."""

import re
from random import Random

import pytest

from gamecert.kernel.certificate import CHECKERS, check
from gamecert.kernel.reading import Rejected
from tests.kernel.oracle import confirm
from tests.kernel.proofs import ABOVE_P, PROOFS, STEP, STEP_RULE, UNIT
from tests.kernel.writing import (
    accepted,
    cases,
    combine,
    exists,
    fact,
    forall,
    have,
    integrate,
    times,
    together,
)

OPEN, UNKNOWN = "a case is left open", "used but not known"
AREA = "(integral u 0 1 u)"
POLE = "(integral u 0 1 (* 0 (/ 1 (- u u))))"
INSIDE = "(integral u 0 1 (if (< 0 u) 1 0))"


def positive_x(goal, *steps):
    return forall("x", ["(< 0 x)"], goal, *steps)


FORGERIES = {
    "no proof": (forall("x", [], "(< 0 x)"), OPEN),
    "an unknown rule": (forall("", [], "(< 1 0)", {"rule": "trust"}), "rule must be one of"),
    "a rule with an extra key": (forall("", [], "(< 0 1)", have("(< 0 1)") | {"x": 1}), "keys"),
    "a missing case": (forall("x", [], "(< 0 x)", cases("(< 0 x)", [], [])), OPEN),
    "the other missing case": (forall("x", [], "(< 0 x)", cases("(<= x 0)", [], [])), OPEN),
    "an unproved lemma": (forall("x", [], "(< 0 x)", have("(< 0 x)")), OPEN),
    "a lemma kept from another case": (
        positive_x(
            "(< 1 x)", cases("(< 1 x)", [have("(< 2 x)")], [combine("(< 2 x)", "(<= x 2)")])
        ),
        UNKNOWN,
    ),
    "a contradiction kept from a lemma": (forall("x", [], "(< 0 x)", have("(< 0 1)")), OPEN),
    "a negative weight": (
        positive_x("(< 1 x)", combine("(< 0 x)", "(<= x 1)", times(weight="-1"))),
        "weight must be positive",
    ),
    "a zero weight": (forall("", [], "(< 1 0)", combine(times(weight="0"))), "must be positive"),
    "a float weight": (forall("", [], "(< 0 1)", combine(times(weight=0.5))), "exact number"),
    "an integer weight": (forall("", [], "(< 0 1)", combine(times(weight=1))), "exact number"),
    "a decimal": (forall("", [], "(< 0 0.5)"), "exact number"),
    "a zero denominator": (forall("", [], "(< 0 1/00)"), "exact number"),
    "digits of another script": (forall("", [], "(< 0 ١)"), "exact number"),
    "an unknown factor": (forall("x", [], "(< 0 x)", combine("(< 0 x)", "(<= x 0)")), UNKNOWN),
    "a weak factor cited as strict": (
        forall("x", ["(<= 0 x)"], "(< 0 x)", combine("(< 0 x)", "(<= x 0)")),
        UNKNOWN,
    ),
    "a non-strict sum": (
        forall("x", ["(<= 0 x)"], "(< 0 x)", combine("(<= 0 x)", "(<= x 0)")),
        "strictly positive",
    ),
    "a square counted as strict": (
        forall("x", [], "(< 0 (* x x))", combine(times(squares=["x"]), "(<= (* x x) 0)")),
        "strictly positive",
    ),
    "a weak factor beside a strict one": (
        forall(
            "x y",
            ["(< 0 x)", "(<= 0 y)"],
            "(< 0 (* x y))",
            combine(times("(< 0 x)", "(<= 0 y)"), "(<= (* x y) 0)"),
        ),
        "strictly positive",
    ),
    "an empty sum": (forall("", [], "(< 1 0)", combine()), "strictly positive"),
    "a sum that is not zero": (positive_x("(< 1 x)", combine("(< 0 x)", "(<= x 1)")), "not identi"),
    "an inequality with a free multiplier": (
        positive_x("(< 1 x)", combine("(< 0 x)", equations=[("-1", "(< 0 x)")])),
        "only an equation",
    ),
    "an unknown equation": (
        positive_x("(< 1 x)", combine("(< 0 x)", equations=[("1", "(= x 0)")])),
        UNKNOWN,
    ),
    "a connective as a factor": (positive_x("(< 1 x)", combine("(and)")), "only comparisons"),
    "an unguarded division": (forall("x", [], "(= (/ x x) 1)"), OPEN),
    "a division that cancels": (forall("x", [], "(= (/ 1 x) (/ 1 x))"), OPEN),
    "a division times zero": (forall("x", [], "(= (* 0 (/ 1 x)) 0)"), OPEN),
    "a division to the power zero": (forall("x", [], "(= (^ (/ 1 x) 0) 1)"), OPEN),
    "a guard that comes too late": (
        forall("x", [], "(or (= (/ x x) 1) (= x 0))", cases("(= x 0)", [], [])),
        OPEN,
    ),
    "an undefined hypothesis": (forall("x", ["(< 0 (/ 1 x))"], "(< 0 (/ 1 x))"), OPEN),
    "an undefined test": (forall("x", [], "(= (if (< 0 (/ 1 x)) 1 1) 1)"), OPEN),
    "an undefined branch": (forall("", [], "(= (* 0 (if (< 0 1) (/ 1 0) 0)) 0)"), OPEN),
    "an undefined other branch": (forall("", [], "(= (* 0 (if (< 1 0) 0 (/ 1 0))) 0)"), OPEN),
    "branches on different tests": (
        forall("x", ["(= x 0)"], "(= (if (< x 1) 1 2) (if (< 1 x) 1 2))"),
        OPEN,
    ),
    "branches that differ in one value": (
        forall("x", [], "(= (if (< x 1) 1 2) (if (< x 1) 1 3))"),
        OPEN,
    ),
    "a root's axiom where it is not defined": (
        forall(
            "x",
            [],
            "(<= 0 x)",
            combine(
                "(< x 0)", times(squares=["(sqrt x)"]), equations=[("1", "(= (^ (sqrt x) 2) x)")]
            ),
        ),
        UNKNOWN,
    ),
    "a floor that is always smaller": (forall("x", [], "(< (floor x) x)"), OPEN),
    "an undefined end": (
        forall("", [], "(= (integral u (* 0 (/ 1 0)) 1 u) 1/2)", integrate(AREA, ["0 0 1/2"])),
        OPEN,
    ),
    "a constant of integration": (
        forall("", [], f"(= {AREA} 3/2)", integrate(AREA, ["1 0 1/2"])),
        OPEN,
    ),
    "the root of a negative": (forall("x", [], "(= (sqrt x) (sqrt x))"), OPEN),
    "the logarithm of zero": (forall("x", ["(<= 0 x)"], "(= (ln x) (ln x))"), OPEN),
    "a negative power": (positive_x("(= (^ x -1) (^ x -1))"), "exponent must be from 0"),
    "a fractional power": (forall("x", [], "(= (^ x 1/2) x)"), "must be an integer"),
    "half a floor": (forall("x", [], "(= (floor (/ (floor x) 2)) (/ (floor x) 2))"), OPEN),
    "a floor rounded towards zero": (forall("", [], "(= (floor -1/2) 0)"), OPEN),
    "a root rounded down": (forall("", [], "(= (sqrt 5) 2)"), OPEN),
    "an undeclared variable": (forall("x", [], "(= y y)"), "not declared"),
    "a number as a variable": (forall("1", [], "(= 1 1)"), "distinct names"),
    "a repeated variable": (forall("x x", [], "(= x x)"), "distinct names"),
    "a term as a goal": (forall("x", [], "(+ x 1)"), "not a formula"),
    "a chain of comparisons": (forall("", [], "(< 0 2 1)"), "not a formula"),
    "an unknown fact": (forall("x", [], "(< 0 x)", fact("riemann", "x")), "no fact"),
    "a fact with too few arguments": (
        forall("x", [], "(< 0 x)", fact("exp_sum", "x")),
        "malformed",
    ),
    "a fact outside its guard": (
        positive_x("(<= (* 2 (- x 1)) (* (+ x 1) (ln x)))", fact("ln_lower", "x")),
        OPEN,
    ),
    "a wrong antiderivative": (forall("", [], f"(= {AREA} 1)", integrate(AREA, ["0 0 1"])), OPEN),
    "a wrong area": (forall("", [], f"(= {AREA} 1)", integrate(AREA, ["0 0 1/2"])), OPEN),
    "an integral that was never evaluated": (forall("", [], f"(= {AREA} {AREA})"), OPEN),
    "another integral's value": (
        forall("", [], "(= (integral u 0 2 u) 1/2)", integrate(AREA, ["0 0 1/2"])),
        OPEN,
    ),
    "an undefined integrand": (forall("", [], f"(= {POLE} 0)", integrate(POLE, [""])), OPEN),
    "an undefined integrand's twin": (
        forall("", [], f"(= {POLE} 0)", integrate("(integral u 0 1 0)", [""])),
        OPEN,
    ),
    "a missing piece": (
        forall("p", UNIT, f"(= {STEP} p)", integrate(STEP, ["0 1"], cuts=["p"])),
        "a list of 2",
    ),
    "a cut beyond the end": (forall("p", UNIT[:1], f"(= {STEP} p)", STEP_RULE), OPEN),
    "cuts out of order": (
        forall("", [], f"(= {AREA} 0)", integrate(AREA, ["0 0 1/2"], [""], cuts=["2"])),
        OPEN,
    ),
    "ends out of order": (
        forall("", [], "(= (integral u 1 0 u) 0)", integrate("(integral u 1 0 u)", [""])),
        OPEN,
    ),
    "a cut at the bound variable": (
        forall("", [], f"(= {AREA} 0)", integrate(AREA, [""], [""], cuts=["u"])),
        "u is not declared",
    ),
    "the bound variable in a coefficient": (
        forall("", [], f"(= {AREA} 0)", integrate(AREA, ["0 u"])),
        "u is not declared",
    ),
    "the bound variable in an end": (
        forall("", [], "(< 0 (integral u 0 u 1))"),
        "u is not declared",
    ),
    "the bound variable after its scope": (
        forall("", [], "(< 1 0)", integrate(INSIDE, ["0 1"]), have("(< 0 u)")),
        "u is not declared",
    ),
    "one piece's range in the next": (
        forall("p", UNIT, f"(= {STEP} 1)", integrate(STEP, ["0 1"], ["0 1", ABOVE_P], cuts=["p"])),
        OPEN,
    ),
    "a shadowed variable": (
        forall("u", ["(= u 0)"], f"(= {AREA} 0)", integrate(AREA, [""])),
        "bound twice",
    ),
    "a shadowed witness": (exists({"u": "0"}, f"(= {AREA} 0)"), "bound twice"),
    "a shadowed bound variable": (forall("", [], f"(< 0 (integral u 0 1 {AREA}))"), "bound twice"),
    "a wrong witness": (exists({"x": "1"}, "(< x 1)"), OPEN),
    "a witness outside the hypotheses": (exists({"x": "0"}, "(< x 1)", given=["(< 0 x)"]), OPEN),
    "a witness that divides by zero": (exists({"x": "0"}, "(not (< (* 0 (/ 1 x)) 0))"), OPEN),
    "a float witness": (exists({"x": 0.5}, "(< x 1)"), "exact number"),
    "no parts": (together(), "nothing to prove"),
    "one false part": (together(PROOFS["linear"], forall("", [], "(< 1 0)")), OPEN),
    "a part without a proof": (PROOFS["all"] | {"proof": [PROOFS["linear"]["proof"]]}, "list of 2"),
    "a later format": (PROOFS["linear"] | {"format": 3}, "formats up to 2"),
    "true as a format": (PROOFS["linear"] | {"format": True}, "formats up to 2"),
    "an extra key": (PROOFS["linear"] | {"verdict": "holds"}, "keys"),
}


@pytest.mark.parametrize("name", PROOFS)
def test_a_correct_proof_is_accepted(name):
    assert check(PROOFS[name]).statement == PROOFS[name]["statement"]
    confirm(PROOFS[name], Random(0))


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_rejected(name):
    certificate, reason = FORGERIES[name]
    with pytest.raises(Rejected, match=reason):
        check(certificate)


def test_another_statements_proof_is_rejected():
    # A statement that a bare split proves may be proved by other steps too.
    needs_steps = [c for c in PROOFS.values() if re.search("combine|fact|integrate", str(c))]
    assert len(needs_steps) >= 10
    for ours in needs_steps:
        for theirs in needs_steps:
            assert accepted(ours | {"proof": theirs["proof"]}) == (ours is theirs)


@pytest.mark.parametrize("error", [StopIteration, AttributeError, AssertionError])
def test_a_checker_that_fails_in_any_way_rejects(monkeypatch, error):
    def failing(statement, proof):
        raise error

    monkeypatch.setitem(CHECKERS, "exists", failing)
    assert not accepted(PROOFS["all"])
