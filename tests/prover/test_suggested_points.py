"""`counterexample` may give sizes, lists and functions. A wrong one changes no verdict."""

import pytest

from gamecert.claims import CannotFollow, ForAll, Nat, Seq, check, lemma


def never_long(suggested, using=lambda n, x: []):
    def statement(n: Nat, x: Seq):
        return ForAll(
            given=[all(0 <= x[i] <= 1 for i in range(n))],
            then=sum(x[:n]) <= 5000,
            counterexample=suggested,
            using=using(n, x),
        )

    return statement


@pytest.mark.parametrize("using", [lambda n, x: [], lambda n, x: [lemma(sum(x[:n]) == n)]])
def test_a_point_too_large_to_write_out(using):
    found = check(never_long({"n": 10**6, "x": lambda i: 1}, using)).counterexample
    assert found["n"] == 10**6 and found["x"][999_999] == 1


@pytest.mark.parametrize("suggested", [{"n": 3}, {"n": 3, "g": [[1], [2], ["1/2", 7]]}])
def test_the_suggested_size_comes_first(suggested):
    def statement(n: Nat, g: Seq):
        return ForAll(then=sum(g[i, 0] for i in range(n)) <= 3, counterexample=suggested)

    found = check(statement).counterexample
    assert found["n"] == 3 and sum(row[0] for row in found["g"]) > 3
    assert "g" not in suggested or 2 * found["g"][2][0] == 1


def test_a_wrong_point_refutes_nothing():
    def statement(n: Nat, x: Seq):
        return ForAll(then=sum(v * v for v in x[:n]) >= 0, counterexample={"n": 2, "x": [1, -1]})

    assert check(statement)


def test_a_list_of_the_wrong_shape_is_refused():
    with pytest.raises(CannotFollow, match="for x must take 1 argument"):
        check(never_long({"n": 1, "x": [[1]]}))
