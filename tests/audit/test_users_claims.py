from fractions import Fraction

import pytest

from gamecert.claims import ForAll, check, claim, integral
from gamecert.core.errors import InputError


@pytest.mark.parametrize(
    "goal",
    [
        lambda x: (x if type(x) is Fraction else 0 * x) >= 0,
        lambda x: (x * x if type(x) is Fraction else x) >= 0,
    ],
)
def test_code_that_differs_on_fractions_gets_no_verdict(goal):
    checked = check(lambda x: ForAll(then=goal(x)))
    assert checked.verdict == "open" and "plain fractions" in checked.reason


@pytest.mark.parametrize(
    "declared", [{"expected": "true"}, {"assumes": ["sum"]}, {"depends_on": "step"}]
)
def test_a_wrong_declaration_is_refused(declared):
    with pytest.raises(InputError):
        claim("mine", **declared)(lambda x: ForAll(then=x * x >= 0))


def test_a_bare_hypothesis_is_refused():
    with pytest.raises(InputError, match="given takes a list"):
        check(lambda x: ForAll(given=x > 0, then=x >= 0))


def test_an_integral_built_earlier_can_be_integrated_over():
    def area(r):
        inner = integral(lambda v: v * r)
        return ForAll(then=integral(lambda u: u * inner) == r / 4)

    assert check(area).evidence == "certificate"


def test_an_irrational_counterexample_leaves_the_claim_open():
    checked = check(lambda x: ForAll(given=[x > 0], then=x * x != 2))
    assert checked.verdict == "open" and "x ≈ 1.4142136" in checked.reason
