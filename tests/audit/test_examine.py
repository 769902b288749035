"""One claim's verdict and evidence."""

from fractions import Fraction

import pytest

from gamecert.audit.api import (
    CannotFollow,
    Certified,
    Exists,
    ForAll,
    Instances,
    all_of,
    any_of,
    claim,
    exact,
    implies,
    run,
    sqrt,
)
from gamecert.audit.examine import examine
from gamecert.kernel.certificate import check
from tests.kernel.proofs import PROOFS
from tests.kernel.writing import forall


def found(build):
    return examine(claim("test")(build))


def true(x):
    return ForAll(given=[x > 1], then=x > 0, but_not=x > 2)


def false(x):
    return ForAll(given=[x > 0], then=x > 1)


def undefined(x):
    return ForAll(then=x / x == 1)


def sampled():
    return Instances(label="n", cases=[1, 2], holds=lambda n: n > 0, but_not=lambda n: n > 1)


def checked_double(x):
    if x < 0:
        raise ValueError("negative")
    return 2 * x


def borrowed(x):
    """The code fails at x = -1, which meets the hypothesis."""
    double = checked_double(x)
    return ForAll(given=[x < 0 or x > 5], then=double > 10)


def late_guard(x):
    inverse = 1 / x
    return 0 if x == 0 else inverse * x


def test_a_proof_comes_with_an_example_and_a_refuted_variant():
    finding = found(true)
    assert (finding.verdict, finding.evidence) == ("holds", "certificate")
    assert str(check(finding.certificate)) == "for all real x, if 1 < x: 0 < x"
    assert finding.example["x"] > 1
    assert 1 < finding.false_variant["x"] <= 2


def test_a_refutation_comes_with_its_point():
    finding = found(false)
    assert (finding.verdict, finding.evidence) == ("refuted", "certificate")
    assert 0 < finding.counterexample["x"] <= 1
    assert check(finding.certificate).statement["kind"] == "exists"


@pytest.mark.parametrize(
    "build",
    [
        lambda x: ForAll(given=[0 <= x <= 1], then=x * x <= x, but_not=x * x < x),
        lambda x: ForAll(given=[x > 0], then=x > -1) if x > 5 else ForAll(then=x < 6),
        lambda x: ForAll(
            given=[x >= 0], then=checked_double(x) >= x, but_not=checked_double(x) > x
        ),
        lambda x: ForAll(given=[0 <= x <= 1], then=run(checked_double, x) >= x),
        lambda x: ForAll(given=[x > 0], then=late_guard(x) == 1),
        lambda x: ForAll(then=implies(x != 0, x / x == 1)),
        lambda x: ForAll(given=[~(x < 1)], then=~(x < 0) | (x < -1)),
        lambda x: ForAll(given=[x > 1], then=x > 0, but_not=ForAll(then=x > 0)),
        lambda x: ForAll(given=[x > 1], then=x > 0, counterexample={"x": -1}),
        lambda x: Exists(such_that=[x > 0, x * x == 4], witness={"x": -2}),
        lambda x: ForAll(given=[x * x == 2], then=x < 2),
        lambda: ForAll(then=Fraction(1) < 2),
        lambda: ForAll(then=all_of([])),
        lambda: ForAll(then=any_of([False, Fraction(1) < 2])),
        lambda: Exists(such_that=[True]),
        lambda: ForAll(then=sqrt(2) < Fraction(3, 2)),
        lambda: Certified(PROOFS["linear"], lambda statement: statement["kind"] == "forall"),
    ],
)
def test_it_holds(build):
    finding = found(build)
    assert (finding.verdict, finding.evidence) == ("holds", "certificate"), finding.reason


@pytest.mark.parametrize(
    "build",
    [
        lambda x: ForAll(given=[x > 0 or x < -1], then=x > 0),
        lambda x: ForAll(given=[x > 9], then=x > 0) if x > 5 else ForAll(then=x > 0),
        lambda x: Exists(such_that=[x > 1, x < 0]),
        lambda: ForAll(then=2 < 1),
        lambda: ForAll(then=exact(1) / 3 == Fraction(333, 1000)),
    ],
)
def test_it_is_refuted(build):
    assert found(build).verdict == "refuted"


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda x: ForAll(given=[x > 1, x < 0], then=x == 7), "contradict"),
        (lambda x: ForAll(given=[x > 1, x < 0], then=x == 7, but_not=x == 8), "contradict"),
        (lambda x: ForAll(given=[x * x < 0], then=x > 0, but_not=false(x)), "contradict"),
        (lambda x: ForAll(given=iter([x > 1, x < 0]), then=x == 7, but_not=x == 8), "contradict"),
        (borrowed, "not defined"),
        (lambda x: ForAll(given=[x > 1], then=x > 0, but_not=x > -1), "variant is true"),
        (lambda x: ForAll(given=[x > 1], then=x > 0, but_not=true(x)), "variant is true"),
        (lambda x: ForAll(then=x == x, but_not=x / x == 1), "variant was not refuted"),
        (undefined, "not defined at x = 0"),
        (lambda x: ForAll(then=late_guard(x) >= 0), "not defined at x = 0"),
        (lambda x: ForAll(given=[x > -1], then=checked_double(x) >= x), "not defined"),
        (lambda x: Exists(such_that=[x < 0, checked_double(x) == 1]), "not defined"),
        (lambda: Certified(forall("", [], "(< 1 0)"), lambda _: True), "kernel rejected"),
        (lambda: Certified(PROOFS["linear"], lambda _: False), "proves something else"),
    ],
)
def test_it_is_open(build, reason):
    finding = found(build)
    assert (finding.verdict, finding.evidence, finding.certificate) == ("open", None, None)
    assert reason in finding.reason


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda x: ForAll(then=x + 1), "a goal is a truth value"),
        (lambda x: x > 0, "must return"),
        (lambda x: [], "must return"),
        (lambda: Certified(PROOFS["linear"], lambda _: [False]), "True or False"),
    ],
)
def test_it_is_refused(build, reason):
    with pytest.raises(CannotFollow, match=reason):
        found(build)


@pytest.mark.parametrize(
    ("build", "verdict", "evidence"),
    [
        (lambda x: [true(x), true(x + 1)], "holds", "certificate"),
        (lambda x: [true(x), sampled()], "holds", "sampled"),
        (lambda x: [true(x), undefined(x)], "open", None),
        (lambda x: [undefined(x), true(x), false(x)], "refuted", "certificate"),
    ],
)
def test_parts_give_their_weakest(build, verdict, evidence):
    finding = found(build)
    assert (finding.verdict, finding.evidence) == (verdict, evidence)
    assert (finding.certificate is not None) == (evidence == "certificate")


def test_the_certificate_of_several_parts_proves_each():
    assert str(check(found(lambda x, y: [true(x), true(y)]).certificate)).splitlines() == [
        "for all real x, if 1 < x: 0 < x",
        "for all real y, if 1 < y: 0 < y",
    ]
