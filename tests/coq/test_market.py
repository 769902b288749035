"""The market paper's theorems are not vacuous, and are about the code.

Faults that make Coq compile much again are in tests/mutation/coq.
"""

import pytest

from algorithms.market import bandit
from gamecert.coq.library import library
from gamecert.coq.workspace import Goal
from gamecert.finite import dynamics
from instances.market import joint
from tests.coq.test_general import STATED
from tests.mutation.planting import HERE, ROOT, fault_lists

EXAMPLES = {
    "learning_example": "all_can_learn",
    "clean_example": "some_run_is_clean",
    "packing_example": "some_packing",
}


def test_the_hypotheses_can_be_met(shared_workspace):
    goals = [Goal(*(f"MarketExamples.{name}" for name in pair)) for pair in EXAMPLES.items()]
    assert shared_workspace.check_goals(library(), goals) == dict.fromkeys(goals)


def test_each_statement_has_a_fault_that_can_be_planted():
    faults = fault_lists(HERE / "coq")["market"]
    broken = {id for fault in faults for id in fault["breaks"]}
    assert broken == {id for id in STATED if id.startswith("market.")}
    assert [f["name"] for f in faults if (ROOT / f["file"]).read_text().count(f["old"]) != 1] == []


@pytest.mark.parametrize(
    ("module", "owner", "name", "fault"),
    [
        ("MarketRuns", bandit, "zooming_index", lambda mean, radius: mean + radius),
        ("MarketResponses", dynamics, "max", min),
        ("InstanceAgreement", joint, "SECOND", joint.BOTH),
    ],
)
def test_coq_sees_a_loop_go_wrong(coq, monkeypatch, module, owner, name, fault):
    monkeypatch.setattr(owner, name, fault, raising=False)
    refusal = coq(User=f"From Gamecert Require {module}.\n")["User"]
    assert refusal.startswith(f"Coq refused {module}.v")
    assert "be generated" not in refusal
