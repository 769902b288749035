"""The search gives the right verdict or none, on problems whose answers are known another way."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from gamecert.kernel.syntax import expression
from gamecert.prover.decide import Problem, decide
from tests.kernel.mutants import plausible
from tests.kernel.oracle import confirm, true_at
from tests.kernel.writing import accepted, e
from tests.prover.formulas import EVERY_OPERATOR, formula, term


def problem(goal, *given, effort=5000):
    return Problem(tuple(expression(e(h)) for h in given), expression(e(goal)), effort=effort)


def random_problem(random):
    given = tuple(formula(random, 1, EVERY_OPERATOR) for _ in range(random.randrange(3)))
    return Problem(given, formula(random, 2, EVERY_OPERATOR), effort=300)


def confirmed(asked, random):
    """The verdict, once the oracle agrees with it and with each accepted mutant of its proof."""
    decision = decide(asked)
    assert "kernel rejected" not in decision.reason and "of its own" not in decision.reason, asked
    if decision.holds is not None:
        confirm(decision.certificate, random)
        for mutant in (plausible(decision.certificate, random) for _ in range(5)):
            if accepted(mutant):
                confirm(mutant, random, points=10)
    if decision.holds is False:
        assert not true_at(asked.statement("forall"), decision.certificate["proof"]["witness"])
    return decision.holds


def test_every_verdict_on_a_random_formula_is_true():
    random = Random(0)
    verdicts = Counter(confirmed(random_problem(random), random) for _ in range(150))
    assert verdicts[True] >= 15 and verdicts[False] >= 40


def planted(random):
    """A true inequality that is tight at a point, and the same with a false margin."""
    at = {name: str(Fraction(random.randint(-6, 6), 3)) for name in "xy"}
    dx, dy = (("-", name, at[name]) for name in "xy")
    lines = [("+", *(("*", str(random.randint(-3, 3)), d) for d in (dx, dy))) for _ in range(4)]
    given = tuple(("<=", "0", line) for line in lines[:2])
    pieces = [lines[0], ("*", *lines[:2]), ("^", lines[2], "2"), ("^", lines[3], "2")]
    noise = term(random, 2, ["+", "-", "*"])
    larger = ("+", noise, *random.sample(pieces, random.randint(1, 3)))
    goals = ("<=", noise, larger), ("<=", ("+", noise, "1/1000"), larger)
    return [Problem(given, goal, effort=1000) for goal in goals]


def test_planted_polynomial_problems():
    random = Random(0)
    verdicts = [[confirmed(p, random) for p in planted(random)] for _ in range(20)]
    true, false = map(Counter, zip(*verdicts, strict=True))
    assert true[False] == false[True] == 0
    assert true[True] >= 17 and false[False] >= 17


@pytest.mark.parametrize(
    ("asked", "holds"),
    [
        (problem("(<= 2 (+ x (/ 1 x)))", "(< 0 x)"), True),
        (problem("(< 2 (+ x (/ 1 x)))", "(< 0 x)"), False),
        (problem("(<= (ln x) (- x 1))", "(< 0 x)"), True),
        (problem("(< (ln 2) 6932/10000)"), True),
        (problem("(< (ln 2) 6931/10000)"), False),
        (problem("(<= (+ (floor x) 1) (floor y))", "(< (floor x) (floor y))"), True),
        (
            problem("(= (integral u 0 1 (if (< u x) u 0)) (/ (* x x) 2))", "(< 0 x)", "(< x 1)"),
            True,
        ),
        (problem("(= (integral u 0 1 (if (< u x) u 0)) (/ (* x x) 2))", "(< 0 x)"), False),
        (problem("(not (= (* x x) 2))"), False),
        (problem("(= (/ x x) 1)"), None),  # It is undefined at 0.
    ],
)
def test_known_answers(asked, holds):
    assert confirmed(asked, Random(0)) is holds


def test_running_out_of_effort_is_no_verdict():
    decision = decide(problem("(<= (* 2 x y) (+ (* x x) (* y y)))", effort=0))
    assert (decision.holds, decision.certificate) == (None, None)
    assert "limit" in decision.reason
