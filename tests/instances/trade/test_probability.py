from contextlib import suppress
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.trade.polynomial import Polynomial
from gamecert.core.errors import InputError
from instances.trade.probability import parse_probability


@pytest.mark.parametrize(
    ("text", "coefficients"),
    [
        ("1/8+eps", [F(1, 8), 1]),
        ("0.1 − 2×ε", [F(1, 10), -2]),
        ("12.5%", [F(1, 8)]),
        ("1E-3", [F(1, 1000)]),
        ("(1-x)^2", [1, -2, 1]),
        ("-x**2/4", [0, 0, F(-1, 4)]),
        ("x² - -1", [1, 0, 1]),
        ("1/2/4*e", [0, F(1, 8)]),
        ("1 - x - x + 2*x", [1]),
    ],
)
def test_values(text, coefficients):
    assert list(parse_probability(text).coefficients) == coefficients


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "found the end"),
        ("1/8+", "found the end"),
        ("(1/8", "not closed"),
        ("1/8)", "unexpected"),
        ("NaN", "expected a number"),
        ("-inf", "expected a number"),
        ("1/0", "division by zero"),
        ("1/(x-x)", "division by zero"),
        ("1/x", "polynomial"),
        ("x^-1", "whole number"),
        ("x^0.5", "whole number"),
        ("9^999999999", "whole number"),
        ("2^3^2", "unexpected"),
        ("1e999999999", "exponent"),
        ("(((9^20)^20)^20)^20", "digits"),
        ("(x^20)^20", "degree"),
        ("x+y", "two parameters"),
        ("1/2eps", "operator is missing"),
        ("1 1/2", "operator is missing"),
        ("sqrt(2)", "operator is missing"),
        ("x.real", "unexpected"),
        ("__import__('math')", "expected a number"),
        ("=1/8", "expected a number"),
        ("(" * 150 + "1" + ")" * 150, "nested"),
        ("1+" * 10**5, "longer"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_probability(text)


@given(st.lists(st.fractions(-99, 99, max_denominator=99), min_size=1, max_size=5))
def test_what_is_printed_reads_back(coefficients):
    value = Polynomial(coefficients, "eps")
    assert parse_probability(str(value)) == value


def _combine(parts):
    (left, a), operator, (right, b) = parts
    return f"({left}){operator}({right})", {"+": a + b, "-": a - b, "*": a * b}[operator]


LEAVES = st.sampled_from(
    [("x", F(3, 7)), ("2", 2), ("0", 0), ("-1/3", F(-1, 3)), ("x^2", F(9, 49))]
)


@given(
    st.recursive(
        LEAVES, lambda e: st.tuples(e, st.sampled_from("+-*"), e).map(_combine), max_leaves=8
    )
)
def test_arithmetic_agrees_with_fractions(expression):
    text, value = expression
    assert parse_probability(text).at(F(3, 7)) == value


@settings(max_examples=400)
@given(st.text("0129.eEx y+-*/^()%²_,", max_size=14) | st.text(max_size=6))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        value = parse_probability(text)
        assert isinstance(value.at(F(1, 2)), F)
