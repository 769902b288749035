import pytest

from gamecert.claims import ForAll, check, claim, integral
from gamecert.core.errors import InputError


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


def test_a_counterexample_may_be_irrational():
    checked = check(lambda x: ForAll(given=[x > 0], then=x * x != 2))
    assert checked.verdict == "refuted" and "1.41421" in checked.reason
