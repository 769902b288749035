"""The rules for every n: proofs written by hand are accepted, and each known forgery is not."""

import pytest

from gamecert.kernel.certificate import check
from gamecert.kernel.reading import Rejected
from tests.kernel.deductions import (
    INSTANCE,
    PROOFS,
    certificate,
    done,
    function,
    have,
    statement,
    step,
    use,
)
from tests.kernel.writing import accepted, e


@pytest.mark.parametrize("name", PROOFS)
def test_a_proof_is_accepted_for_its_statement_alone(name):
    proof = PROOFS[name]
    check(proof)
    opposite = proof["statement"] | {"goal": ["not", proof["statement"]["goal"]]}
    assert not accepted(proof | {"statement": opposite})


def test_the_summary_states_functions_sums_and_recursions():
    assert str(check(PROOFS["doubling"])) == (
        "for all real n: all(0 < F[k] for 0 ≤ k < n), where F[0] = 1, F[t + 1] = 2·F[t]"
    )
    assert str(check(PROOFS["refutation"])) == (
        "at n = 1, x[j] = (if j = 0 then 1 else 0): 0 < sum(x[i] for 0 ≤ i < n)"
    )


FALSE = statement("a", [], "(< a 0)")
ALL_NEGATIVE = "(forall x (< x 0))"
NESTED = "(forall x (exists a (< x a)))"
HALF = "(sum i 0 3/2 1)"


def recursion(initial, later):
    recursions = [["t", [["F", [], e(initial), e(later)]]]]
    return certificate(statement("", [], "(and)", recursions=recursions), done(2))


def true(goal, *steps):
    return certificate(statement("a", [], goal), *steps, done(*range(len(steps) + 1)))


FORGERIES = {
    "a witness that is a variable": (
        certificate(FALSE, step("witness", formula=ALL_NEGATIVE, name="a")),
        "not new",
    ),
    "a witness in its own formula": (
        certificate(FALSE, step("witness", formula="(forall x (= x c))", name="c")),
        "not declared",
    ),
    "a witness with a bound name": (
        certificate(FALSE, step("witness", formula=ALL_NEGATIVE, name="_0")),
        "cannot be declared",
    ),
    "capture": (
        certificate(
            statement("a", [NESTED], "(exists a (< a a))"),
            step("instance", formula=NESTED, at="a"),
            done(0, 1),
        ),
        "left open",
    ),
    "induction over the reals": (
        certificate(FALSE, step("induction", formula=ALL_NEGATIVE, name="c")),
        "over a range",
    ),
    "an end that is no integer": (
        true(f"(= {HALF} (+ (sum i 0 1/2 1) 1))", step("unfold", expression=HALF, last="1/2")),
        "left open",
    ),
    "a range that runs backwards": (
        true(
            "(= (sum i 0 0 1) (+ (sum i 0 -1 1) 1))",
            step("unfold", expression="(sum i 0 0 1)", last="-1"),
        ),
        "left open",
    ),
    "a fraction as an integer": (
        true("(or (<= 1/2 0) (<= 1 1/2))", step("integer", term="1/2")),
        "left open",
    ),
    "an empty maximum": (true("(= (max i 0 0 a) (max i 0 0 a))"), "left open"),
    "a quotient under a binder": (true("(= (sum i 0 1 (/ 1 i)) (sum i 0 1 (/ 1 i)))"), "left open"),
    "a lemma that uses itself": (
        certificate(FALSE, lemmas=[certificate(FALSE, use(0, a="a"), done(0, 1))]),
        "expected an integer",
    ),
    "a lemma without its hypothesis": (
        certificate(
            statement("", [], "(<= 0 -1)"),
            use(0, a="0", f=function("z", "-1")),
            done(0, 1),
            lemmas=[INSTANCE],
        ),
        "left open",
    ),
    "a supposition that is kept": (
        certificate(FALSE, have("(or)", ["(< a 0)", 0])),
        "must give a contradiction",
    ),
    "a fact from the future": (certificate(FALSE, done(1)), "expected an integer"),
    "a circular name": (certificate(FALSE, have("(< a 0)", ["(= a a)"])), "left open"),
    "a step that uses its own value": (recursion("0", "(+ (apply F (+ t 1)) 1)"), "before it has"),
    "a start that uses its own value": (recursion("(+ (apply F 0) 1)", "0"), "before it has"),
    "a hidden counter": (recursion("0", "(sum t 0 9 (apply F t))"), "before it has"),
    "a start that uses the counter": (recursion("t", "0"), "not declared"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_rejected(name):
    forged, reason = FORGERIES[name]
    with pytest.raises(Rejected, match=reason):
        check(forged)


def test_a_well_founded_recursion_is_read():
    check(recursion("0", "(sum i 0 t (apply F t))"))
