"""The theorems for every n and T, and their tie to the Python code and to the claims."""

from dataclasses import replace
from functools import wraps

import pytest

from algorithms.market import model
from gamecert.audit.assumptions import Assumption
from gamecert.audit.catalogue import catalogue, load
from gamecert.audit.result import Finding, Result
from gamecert.coq.run import check_results
from gamecert.coq.stated import stated_by
from instances.trade import nested
from verify.trade import coq_definitions as code

STATED = {id: one for paper in catalogue().audited for id, one in stated_by(paper).items()}


def argued(id, **changes):
    heading = replace(load()[id].heading, **changes)
    return Result(heading, "holds", "conditional", (Assumption.SUM,), "", Finding("holds"))


def test_each_quotes_its_claim():
    quoted = {id: one.wording for id, one in STATED.items()}
    assert quoted == {id: load()[id].heading.statement for id in STATED}
    assert quoted.keys() >= {id for paper in catalogue().audited for id in paper.main_results}


def test_all_are_proved(coq):
    run = check_results([*map(argued, STATED), argued("market.eq3")])
    assert run.failures == {}
    assert run.outcomes.keys() == STATED.keys()
    for outcome in run.outcomes.values():
        assert outcome.discharged == (Assumption.SUM,)
        assert f"Theorem {outcome.theorem} :" in run.files[outcome.file]


def test_an_id_alone_earns_nothing(coq):
    run = check_results([argued("trade.claim1", statement="All is well.")])
    outcome = run.outcomes["trade.claim1"]
    assert (outcome.accepted, outcome.discharged) == (False, ())
    assert "not the one" in outcome.reason


@pytest.mark.parametrize(
    ("id", "expected"), [("market.lemma2.separation", "holds"), ("trade.claim1", "refuted")]
)
def test_a_proof_does_not_back_the_opposite_verdict(coq, id, expected):
    outcome = check_results([argued(id, expected=expected, repair=None)]).outcomes[id]
    assert not outcome.accepted
    assert outcome.reason.endswith(f"the claim expects {expected}")


def crashing(*arguments):
    raise KeyError('"). Admitted. (*')


FAULTS = [
    (model, "suffered", "market.lemma4", lambda _, market, i, s: model.created(market, i, s)),
    (model, "is_equilibrium", "market.thm6", lambda _, market, s: True),
    (model, "welfare", "market.thm8", crashing),
    (model, "transfer", "market.thm2", lambda _, alpha, created, suffered: alpha * created),
    (code, "gft", "trade.claim1", lambda _, p, q, s, b: b if s <= p <= q <= b else 0),
    (nested, "repaired_step", "trade.thm1.invariant", lambda old, *given: 3 * old(*given)),
]


@pytest.mark.parametrize(("owner", "name", "id", "fault"), FAULTS, ids=[f[1] for f in FAULTS])
def test_a_fault_in_the_code_breaks_the_theorem(coq, monkeypatch, owner, name, id, fault):
    old = getattr(owner, name)
    monkeypatch.setattr(owner, name, wraps(old)(lambda *given: fault(old, *given)))
    assert "Coq refused" in check_results([argued(id)]).failures[id].reason
