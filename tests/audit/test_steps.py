"""A result is as strong as the weakest of its steps, and a broken claim hides no other."""

import sys

import pytest

from gamecert.audit.api import Assumption
from gamecert.audit.run import audit
from gamecert.core.errors import InputError

CLAIMS = """
import sys
from gamecert.audit.api import *

def add(id, decorator, function=lambda: None, **details):
    globals()[id] = decorator(id, **details)(function)

def true(x): return ForAll(given=[x > 1], then=x > 0)
def false(x): return ForAll(then=x > 0)
def tried(): return Instances(label="n", cases=[1], holds=lambda n: True, but_not=lambda n: False)

SUM, YAO = [Assumption.SUM], [Assumption.YAO]
"""
ARGUMENT = """
add("deep", theorem, steps=["argued", "proved"], assumes=YAO)
add("proved", claim, true)
add("wrong", claim, false)
add("known_wrong", claim, false, expected="refuted")
add("wished_wrong", claim, true, expected="refuted")
add("sampled", claim, tried)
add("unknown", unsettled, steps=["proved"])
add("crash", claim, lambda: {}["key"], expected="open")
add("quits", claim, lambda: sys.exit(0))
add("assuming", claim, true, assumes=SUM)
add("argued", theorem, steps=["proved"], assumes=SUM)
add("argued_against", theorem, steps=["proved"], assumes=SUM, concludes="refuted")
add("badly_argued_against", theorem, steps=["wrong"], assumes=SUM, concludes="refuted")
add("wrong_anyway", claim, false, expected="refuted", depends_on=["unknown"])
add("wrong_assuming", claim, false, expected="refuted", assumes=SUM)
for step in ("proved", "argued", "sampled", "known_wrong", "unknown", "crash", "absent"):
    add(f"on_{step}", claim, true, depends_on=["proved", step])
add("far_from_sampled", theorem, steps=["on_sampled"], assumes=SUM)
add("far_from_absent", theorem, steps=["on_absent"], assumes=SUM)
"""
EXPECTED = {
    "deep": ("holds", "conditional", True),
    "proved": ("holds", "certificate", True),
    "wrong": ("refuted", "certificate", False),
    "known_wrong": ("refuted", "certificate", True),
    "wished_wrong": ("holds", "certificate", False),
    "sampled": ("holds", "sampled", True),
    "unknown": ("open", None, True),
    "crash": ("open", None, False),
    "quits": ("open", None, False),
    "assuming": ("holds", "conditional", True),
    "argued": ("holds", "conditional", True),
    "argued_against": ("refuted", "conditional", True),
    "badly_argued_against": ("open", None, False),
    "wrong_anyway": ("refuted", "certificate", True),
    "wrong_assuming": ("refuted", "conditional", True),
    "on_proved": ("holds", "certificate", True),
    "on_argued": ("holds", "conditional", True),
    "on_sampled": ("holds", "sampled", True),
    "on_known_wrong": ("open", None, False),
    "on_unknown": ("open", None, False),
    "on_crash": ("open", None, False),
    "on_absent": ("open", None, False),
    "far_from_sampled": ("holds", "sampled", True),
    "far_from_absent": ("open", None, False),
}


@pytest.fixture
def audited(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def results(text, ids=None):
        (tmp_path / "mine.py").write_text(CLAIMS + text)
        return {result.id: result for result in audit(str(tmp_path / "mine.py"), ids)}

    return results


def test_verdicts_and_evidence(audited):
    results = audited(ARGUMENT)
    assert {id: (r.verdict, r.evidence, r.as_expected) for id, r in results.items()} == EXPECTED
    assert results["deep"].assumes == (Assumption.SUM, Assumption.YAO)
    assert results["wrong_assuming"].assumes == (Assumption.SUM,)
    assert results["on_absent"].reason == "its step absent is missing"
    assert results["on_known_wrong"].reason == "its step known_wrong is refuted"
    assert results["crash"].reason.startswith("mine.py, line ")
    assert "KeyError" in results["crash"].reason


def test_one_claim_brings_its_steps(audited):
    assert list(audited(ARGUMENT, ["deep"])) == ["deep", "proved", "argued"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('add("a", claim, true, depends_on=["a"])', "circular"),
        ('add("a", claim, true, depends_on=["b"]); add("b", unsettled, steps=["a"])', "circular"),
        ('add("a", theorem, steps=[], assumes=SUM)', "needs steps"),
        ('add("a", theorem, steps=[], assumes=[])', "needs steps"),
        ('add("a", claim, true); b = claim("a")(false)', "two claims"),
        ('add("../a", claim, true)', "only ASCII"),
        ("", "no claim"),
    ],
)
def test_a_faulty_argument_is_refused(audited, text, reason):
    with pytest.raises(InputError, match=reason):
        audited(text)


def test_an_unknown_id_is_refused(audited):
    with pytest.raises(InputError, match="no claim 'nope'"):
        audited(ARGUMENT, ["nope"])
