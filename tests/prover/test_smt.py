import _thread
import threading

import pytest

from gamecert.kernel.polynomial import ONE, constant, product, symbol, total
from gamecert.prover import smt
from gamecert.prover.algebra import Constraint
from gamecert.prover.budget import Budget, GaveUp

X = [symbol(k) for k in range(5)]
# The inequality of the means for five tenth powers is far beyond cell decomposition.
HARD = [Constraint("<", constant(5) * product(X) ** 2 - total(x**10 for x in X))]
EASY = [Constraint("<", X[0] - ONE), Constraint("<", ONE - X[0] ** 3)]


@pytest.fixture(autouse=True)
def no_limit_on_steps(monkeypatch):
    monkeypatch.setattr(smt, "_STEPS", 10**8)


def test_a_question_that_takes_too_long_has_no_answer_and_the_next_has(monkeypatch):
    monkeypatch.setattr(smt, "_MAX_SECONDS", 0.05)
    solver = smt.Smt(Budget(10**6))
    assert solver.solve(HARD) == smt.Answer()
    monkeypatch.setattr(smt, "_MAX_SECONDS", 10)
    assert sorted(solver.solve(EASY).core) == [0, 1]


def test_ctrl_c_reaches_the_caller_while_z3_works():
    solver = smt.Smt(Budget(10**6))
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        solver.solve(HARD)


def test_the_budget_is_asked_while_z3_works():
    class Spent(Budget):
        def spend(self, units):
            assert units == 0
            raise GaveUp

    with pytest.raises(GaveUp):
        smt.Smt(Spent(0)).solve(HARD)
