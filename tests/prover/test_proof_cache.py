import json

import pytest

from gamecert.prover import decide as prover
from gamecert.prover.decide import Problem, decide
from tests.kernel.proofs import PROOFS
from tests.kernel.writing import exists, forall, together

TRUE = Problem((("<", "1", "x"),), ("<", "0", "x"))
FALSE = Problem((("<", "0", "x"),), ("<", "1", "x"))

POISONS = {
    "nothing": "",
    "a bare verdict": '{"holds": true}',
    "deep nesting": "[" * 100_000,
    "another theorem": PROOFS["linear"],
    "another witness": PROOFS["witness"],
    "no proof of the false one": forall("x", ["(< 0 x)"], "(< 1 x)"),
    "a false witness against the true one": exists({"x": "0"}, "(<= x 0)", given=["(< 1 x)"]),
    "an added hypothesis": forall("x", ["(< 0 x)", "(< 1 x)"], "(< 1 x)"),
    "a dropped hypothesis": exists({"x": "0"}, "(<= x 0)"),
    "the goal at one point": exists({"x": "2"}, "(< 1 x)", given=["(< 0 x)"]),
    "a wrapper": together(PROOFS["linear"]),
}


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch, no_stored_proofs):
    monkeypatch.setattr(prover, "_store", lambda: tmp_path)


@pytest.mark.parametrize("name", POISONS)
def test_a_poisoned_entry_changes_no_verdict(name, tmp_path):
    clean = [decide(TRUE), decide(FALSE)]
    assert [decision.holds for decision in clean] == [True, False]
    poison, entries = POISONS[name], list(tmp_path.iterdir())
    assert len(entries) == 2
    for entry in entries:
        entry.write_text(poison if isinstance(poison, str) else json.dumps(poison))
    assert [decide(TRUE), decide(FALSE)] == clean


def test_a_good_entry_saves_the_search(monkeypatch):
    first = decide(TRUE)
    monkeypatch.delattr(prover, "_search")
    assert decide(TRUE) == first
