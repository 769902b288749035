"""A theorem that returns its statement is proved from its steps. One in prose never is."""

from fractions import Fraction

import pytest

from gamecert.claims import (
    CannotFollow,
    ForAll,
    Function,
    check,
    claim,
    exp,
    for_all,
    for_some,
    integral,
    theorem,
    use,
    witness,
)


def declared(decorator, function):
    """Out of this module's list, so that pytest does not collect it as a test."""
    made = decorator(function)
    globals()["__claims__"].remove(made)
    return made


square = declared(claim("square"), lambda x: ForAll(then=x * x >= 0))
wrong = declared(claim("wrong"), lambda x: ForAll(then=x > 0))
mean = declared(claim("mean"), lambda x: ForAll(then=integral(lambda u: x * u) == x / 2))


def from_step(step, function):
    return check(declared(theorem("main", steps=[step.heading.id]), function), step)


def test_prose_is_never_proved():
    def main():
        """Every game has a pure equilibrium."""

    checked = from_step(square, main)
    assert not checked and checked.evidence == "conditional" and checked.certificate is None
    assert "steps checked, argument not checked" in str(checked)


def test_a_true_step_does_not_prove_a_false_statement():
    checked = from_step(square, lambda x: ForAll(then=x * x >= x))
    assert checked.verdict == "refuted" and 0 < checked.counterexample["x"] < 1


@pytest.mark.parametrize("step", [square, mean])
def test_a_formal_statement_gets_a_certificate(step):
    checked = from_step(step, lambda y: ForAll(then=exp(y) + y * y > 0))
    assert (checked.verdict, checked.evidence) == ("holds", "certificate")


def test_a_false_step_proves_nothing():
    assert from_step(wrong, lambda x: ForAll(then=x > -1)).verdict == "refuted"
    assert from_step(wrong, lambda x: ForAll(then=x + 1 > x)).reason == "its step wrong is refuted"


def test_a_forgotten_return_is_not_taken_for_prose():
    def main(x):
        ForAll(then=x > 0)

    with pytest.raises(CannotFollow, match="must return ForAll"):
        from_step(square, main)


def test_a_circular_use_is_refused():
    def first(x):
        return ForAll(then=x > 0, using=[use(second)])

    def second(x):
        return ForAll(then=x > 0, using=[use(first)])

    with pytest.raises(CannotFollow, match="circular: first uses itself"):
        check(first)


def test_prose_cannot_be_used():
    prose = declared(theorem("prose", steps=["square"]), lambda: None)
    with pytest.raises(CannotFollow, match="formal statement can be used, not prose"):
        check(lambda x: ForAll(then=x > 0, using=[use(prose)]))


def test_a_step_is_a_lemma_in_the_certificate():
    def step(f: Function, c):
        given = for_all(lambda x: f(x) >= x)
        return ForAll(
            given=[given], then=for_some(lambda x: f(x) > c**3), using=[witness(c**3 + 1)]
        )

    def main(f: Function, c):
        return ForAll(given=[for_all(lambda x: f(x) >= x)], then=for_some(lambda x: f(x) > c**3))

    checked = from_step(declared(claim("step"), step), main)
    assert checked and checked.certificate["proof"]["lemmas"]


def test_a_refutation_gives_n_and_the_list(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from gamecert.claims import *\n@claim(expected='refuted')\ndef squares(n: Nat, x: Seq):\n"
        "    return ForAll(then=sum(x[:n]) ** 2 <= sum(x[i] ** 2 for i in range(n)))\n"
    )
    [entry] = cli(
        "all", "--claims", tmp_path / "mine.py", "--out", tmp_path / "out", "--json"
    ).json["claims"]
    a, b = map(Fraction, entry["counterexample"]["x"])
    assert entry["counterexample"]["n"] == "2" and a * b > 0
    text = (tmp_path / "out" / "report.md").read_text().replace("−", "-").replace("\\", "")
    assert f"[{a}, {b}]" in text


def test_a_lemma_that_two_steps_share_stands_once():
    def above(f: Function, c):
        given = for_all(lambda x: f(x) >= x)
        return ForAll(
            given=[given], then=for_some(lambda x: f(x) > c**3), using=[witness(c**3 + 1)]
        )

    def at(power):
        def step(f: Function, c):
            given, goal = for_all(lambda x: f(x) >= x), for_some(lambda x: f(x) > c ** (3 * power))
            return ForAll(given=[given], then=goal, using=[use(above, c=c**power)])

        return step

    def main(f: Function, c):
        both = for_some(lambda x: f(x) > c**6) & for_some(lambda x: f(x) > c**9)
        return ForAll(given=[for_all(lambda x: f(x) >= x)], then=both, using=[use(two), use(three)])

    two, three = at(2), at(3)
    goals = [lemma["statement"]["goal"] for lemma in check(main).certificate["proof"]["lemmas"]]
    assert len(goals) == 3 and goals[0] == check(above).certificate["statement"]["goal"]


def test_a_false_lemma_is_dropped_and_a_false_claim_still_refuted():
    assert check(lambda x: ForAll(then=x > -1, using=[use(wrong)])).verdict == "refuted"
    assert check(lambda x: ForAll(then=exp(x) + x * x > 0, using=[use(wrong, x=exp(x))]))


def test_a_step_is_used_for_a_function_of_another_name():
    def step(g: Function, c):
        given = for_all(lambda x: g(x) >= x)
        return ForAll(
            given=[given], then=for_some(lambda x: g(x) > c**3), using=[witness(c**3 + 1)]
        )

    def main(f: Function, c):
        return ForAll(given=[for_all(lambda x: f(x) >= x)], then=for_some(lambda x: f(x) > c**3))

    checked = from_step(declared(claim("step"), step), main)
    assert checked and checked.certificate["proof"]["lemmas"]
