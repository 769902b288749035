"""The functions of a witness, as lists and tables."""

from fractions import Fraction

import pytest

from gamecert.prover.coordinates import point_of
from tests.kernel.deductions import REFUTATION, e, function, statement


def witnessed(goal, body, parameters="j", **more):
    functions = [["x", len(parameters.split())]]
    witness = {"n": "3", "x": function(parameters, body)}
    claimed = statement("n", [], goal, "exists", functions=functions, **more)
    return point_of({"statement": claimed, "proof": {"lemmas": [], "witness": witness}})["x"]


def test_a_certificate_gives_n_and_the_list():
    point = point_of(REFUTATION)
    assert (point["n"], point["x"].listed()) == (1, [1])


@pytest.mark.parametrize(
    ("goal", "text"),
    [
        ("(< 0 (sum i 0 n (apply x i)))", "[0, 1/2, 1]"),
        ("(any i 1 (+ n 1) (< 0 (apply x i)))", "[0, 1/2, 1, 3/2]"),
        ("(= 0 (product i n n (apply x i)))", "[]"),
        ("(< (min i -1 1 (apply x i)) 0)", "{-1 ↦ -1/2, 0 ↦ 0}"),
        ("(< 0 (apply x (apply x 1)))", "{1/2 ↦ 1/4, 1 ↦ 1/2}"),
        ("(and (< 0 (apply x 1)) (forall y (= (apply x y) (apply x y))))", "(x ↦ x/2)"),
        ("(exists y (< 0 (if (< y 5) (apply x 0) (apply x 2))))", "[0, 1/2, 1]"),
    ],
)
def test_it_shows_what_the_statement_reads(goal, text):
    assert str(witnessed(goal, "(/ j 2)").listed()) == text


def test_two_indices_give_rows():
    rows = witnessed("(< 0 (sum i 0 2 (sum k 0 n (apply x i k))))", "(- a b)", "a b").listed()
    assert rows == [[0, -1, -2], [1, 0, -1]] and rows[1, 2] == rows[Fraction(1)][2] == -1


def test_a_recursion_reads_too():
    recursions = [["t", [["F", [], "0", e("(+ (apply F t) (apply x (* 2 t)))")]]]]
    assert witnessed("(< 0 (apply F n))", "j", recursions=recursions).listed() == [0, 1, 2, 3, 4]
