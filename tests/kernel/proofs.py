"""Correct certificates, written by hand, that between them use every rule and operator."""

from tests.kernel.writing import (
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

ABS = "(if (< x 0) (- 0 x) x)"
STEP = "(integral u 0 1 (if (< u p) 1 0))"
RAMP = "(integral u 0 y (integral v 0 y u))"
UNIT = ["(<= 0 p)", "(<= p 1)"]
ABOVE_P = have("(<= p u)", combine("(< u p)", "(< p u)"))
STEP_RULE = integrate(STEP, ["0 1"], ["", ABOVE_P], cuts=["p"])

PROOFS = {
    "identity": forall("x y", [], "(= (^ (+ x y) 2) (+ (* x x) (* 2 x y) (* y y)))"),
    "propagation": forall("x y", ["(or (< x 0) (< y 0))", "(<= 0 x)"], "(< (* 2 y) 0)"),
    "linear": forall(
        "x y", ["(<= x y)", "(< y 1)"], "(< x 1)", combine("(<= x y)", "(< y 1)", "(<= 1 x)")
    ),
    "square": forall(
        "x y",
        [],
        "(<= (* 2 x y) (+ (^ x 2) (^ y 2)))",
        combine("(< (+ (^ x 2) (^ y 2)) (* 2 x y))", times(squares=["(- x y)"])),
    ),
    "product": forall(
        "x y",
        ["(< 0 x)", "(< 0 y)"],
        "(< 0 (* x y))",
        combine(times("(< 0 x)", "(< 0 y)", weight="1/2"), times("(<= (* x y) 0)", weight="1/2")),
    ),
    "cases": forall(
        "x",
        [],
        f"(<= 0 {ABS})",
        cases(
            "(< x 0)",
            [combine(f"(< {ABS} 0)", "(< x 0)", equations=[("-1", f"(= {ABS} (- 0 x))")])],
            [combine(f"(< {ABS} 0)", "(<= 0 x)", equations=[("-1", f"(= {ABS} x)")])],
        ),
    ),
    "have": forall(
        "x",
        ["(< 1 x)"],
        "(< 0 (* x x))",
        have("(< 0 x)", combine("(< 1 x)", "(<= x 0)", times())),
        combine(times("(< 0 x)", "(< 0 x)"), "(<= (* x x) 0)"),
    ),
    "division": forall("x", ["(not (= x 0))"], "(= (/ x x) 1)"),
    "guard": forall("x", [], "(or (= x 0) (= (/ x x) 1))", cases("(= x 0)", [], [])),
    "root": forall("x", ["(<= 0 x)"], "(= (^ (sqrt x) 2) x)", cases("(<= 0 x)", [], [])),
    "floor": forall("x", [], "(< (- x 1) (floor x))"),
    "logarithm": forall("x", ["(< 0 x)"], "(<= (ln x) (- x 1))", fact("ln_tangent", "x", "1")),
    "exponential": forall("x", [], "(<= (+ 1 x) (exp x))", fact("exp_tangent", "x", "0")),
    "integral": forall(
        "y",
        ["(<= 0 y)"],
        "(= (integral u 0 y (* 2 u)) (* y y))",
        integrate("(integral u 0 y (* 2 u))", ["0 0 1"]),
    ),
    "pieces": forall("p", UNIT, f"(= {STEP} p)", STEP_RULE),
    "nested": forall(
        "y",
        ["(<= 0 y)"],
        f"(= {RAMP} (/ (^ y 3) 2))",
        integrate(RAMP, ["0 0 (/ y 2)", integrate("(integral v 0 y u)", ["0 u"])]),
    ),
    "witness": exists({"x": "-3/2"}, "(= (* x x) 9/4)", given=["(< x 0)"]),
    "irrational": exists({"x": "2"}, "(<= (ln x) 1)", fact("ln_tangent", "x", "1")),
}
PROOFS["all"] = together(PROOFS["linear"], PROOFS["witness"])
