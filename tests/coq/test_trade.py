"""The trade paper's theorems are not vacuous, and are about the code.

Faults that make Coq compile much again are in tests/mutation/coq.
"""

import re

import pytest

from algorithms.trade import blocks, weights
from gamecert.coq.library import library
from gamecert.coq.workspace import Goal
from instances.trade import nested
from tests.coq.test_general import STATED
from tests.mutation.planting import HERE, ROOT, fault_lists


def test_the_hypotheses_can_be_met(shared_workspace):
    sources = library()
    examples = re.findall(r"^Example (\w+) : (\w+)\.$", sources["TradeExamples"], re.MULTILINE)
    goals = [Goal(*(f"TradeExamples.{name}" for name in pair)) for pair in examples]
    assert len(goals) == sources["TradeExamples"].count("\nDefinition ") > 0
    assert shared_workspace.check_goals(sources, goals) == dict.fromkeys(goals)


def test_each_statement_has_a_fault_that_can_be_planted():
    faults = fault_lists(HERE / "coq")["trade"]
    broken = {id for fault in faults for id in fault["breaks"]}
    assert broken == {id for id in STATED if id.startswith("trade.")} - {"trade.lemma1"}
    assert [f["name"] for f in faults if (ROOT / f["file"]).read_text().count(f["old"]) != 1] == []


@pytest.mark.parametrize(
    ("module", "owner", "name", "fault"),
    [
        ("AdversaryRuns", nested, "walk", lambda old, copy, turns, step: old(copy, turns[::-1])),
        ("WeightsRuns", weights, "choose", lambda old, tree, draw: old(tree, 1 - draw)),
        ("BlockRuns", blocks, "injection", lambda old, size, draws: old(size, draws)[::-1]),
    ],
)
def test_coq_sees_a_loop_go_wrong(coq, monkeypatch, module, owner, name, fault):
    old = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: fault(old, *given))
    refusal = coq(User=f"From Gamecert Require {module}.\n")["User"]
    assert refusal.startswith(f"Coq refused {module}.v")
    assert "be generated" not in refusal
