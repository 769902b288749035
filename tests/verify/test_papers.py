"""The audit of the two papers: its verdicts, and the standards that every claim must meet."""

from collections import Counter
from fractions import Fraction
from unittest.mock import patch

import pytest

from gamecert.audit.assumptions import Assumption
from gamecert.audit.catalogue import catalogue, load
from gamecert.audit.crosscheck import FALSE_ALARM
from gamecert.audit.run import audit
from gamecert.audit.statements import ForAll
from gamecert.audit.stating import state
from gamecert.prover.problem import free_variables
from gamecert.report.model import Report
from gamecert.report.witness import counterexample_prose
from tests.mutation.planting import ROOT, copy_source, fault_lists, planted
from tests.mutation.planting import audit as audit_copy
from verify.market.assumptions import Coding

# What an independent audit, in exact arithmetic, found to be false as printed.
REFUTED = """
    trade.thm1.recursion trade.thm4.hiding trade.thm4.feedback trade.eq8 trade.thm4.parameters
    trade.claim2 trade.eq11 trade.eq17 trade.eq18 trade.eq21 market.eq14.growth
    market.thm1.instance market.eq2 market.thm2.ties
    market.eq6 market.eq13.symmetry market.eq15 market.lemma3.entropy market.lemma4.normalisation
    market.eq26 market.eq27
"""
PROVED = """
    trade.obs1 trade.yao trade.claim1 trade.thm1.last-step trade.thm1 trade.thm2 trade.lemma1
    trade.thm3 trade.thm4 trade.lemma2 trade.lemma3 trade.thm5 trade.table trade.eq12 trade.eq13
    trade.eq14 trade.eq15 trade.eq16 trade.eq23 trade.claim3 trade.claim4 trade.lemma4 trade.thm6
    trade.welfare market.revenue-neutral market.thm1 market.thm2 market.closeness market.eq8
    market.eq9 market.lemma1 market.covering market.lemma2.pulls market.thm3 market.thm4
    market.cor1 market.thm5 market.lemma4 market.thm6 market.thm7 market.thm8
"""
# Each has a formal statement for every number of buyers, and assumes nothing.
FOR_EVERY_N = """
    thm1 thm2 thm5 lemma4 lemma4.normalisation.repaired potential eq21 eq22 thm6.ties.repaired thm6
    eq25 eq26.repaired eq27.repaired thm8 thm8.joint thm8.tight
"""
FOR_EVERY_HORIZON = """
    trade.eq2 trade.claim1 trade.thm1.invariant trade.eq4 trade.eq7 trade.thm4.feedback.repaired
    trade.thm4.hiding.repaired trade.eq35 market.covering market.eq12.repaired market.lemma2.pulls
    market.lemma2.separation.repaired
"""


@pytest.fixture(scope="module")
def lacks_variant():
    """By a claim's function. The audit fills it in, so that nothing is followed twice."""
    return {}


@pytest.fixture(scope="module")
def results(lacks_variant):
    def noting(build):
        stated = state(build)
        bare = [p for p in stated.parts if isinstance(p, ForAll) and p.but_not is None]
        lacks_variant[build] = any(free_variables(part.then.expr) for part in bare)
        return stated

    with patch("gamecert.audit.examine.state", noting):
        return {result.id: result for result in audit(jobs=1)}


def test_every_claim_has_its_expected_verdict(results):
    assert {id: r.reason for id, r in results.items() if not r.as_expected} == {}


def test_the_steps_for_every_horizon_assume_nothing(results):
    for id in FOR_EVERY_HORIZON.split():
        assert (results[id].verdict, results[id].evidence) == ("holds", "certificate"), id


def test_verdicts_agree_with_the_independent_audit(results):
    for id in REFUTED.split():
        assert (results[id].verdict, results[id].evidence) == ("refuted", "certificate"), id
    for id in PROVED.split():
        assert results[id].verdict == "holds", id
        assert results[id].evidence in ("certificate", "conditional"), id


def test_the_equilibrium_theorems_are_certificates(results):
    evidence = {id: results[f"market.{id}"].evidence for id in FOR_EVERY_N.split()}
    assert evidence == dict.fromkeys(evidence, "certificate")


def test_each_false_step_and_gap_has_a_proved_repair_and_an_effect(results):
    for id, result in results.items():
        if result.verdict == "refuted" or result.heading.kind == "gap":
            repair = results[result.heading.repair]
            assert repair.verdict == "holds" and repair.evidence != "sampled", id
            assert result.heading.effect, id


def test_the_findings_are_those_of_the_review(results):
    report = Report(list(results.values()), catalogue())
    grave = {f.id: f.severity for f in report.findings if f.severity != "slip"}
    assert grave == {
        **dict.fromkeys(["trade.thm4.hiding", "market.lemma3", "market.eq26"], "proof"),
        **dict.fromkeys(["trade.eq21", "trade.eq11", "trade.thm5.combination"], "constant"),
        "market.eq11": "constant",
    }
    charged = {entry.id for fault in report.findings for entry in fault.entries}
    repaired = {entry.id for theorem in report.theorems for entry in theorem.repaired}
    withdrawn = "trade.claim2 market.thm2.ties market.lemma4.normalisation market.thm6.ties"
    assert repaired <= charged and not charged & set(withdrawn.split())
    for entry in (report.entries[id] for id in charged):
        assert entry.cause and entry.heading.printed and entry.heading.source, entry.id
        assert entry.heading.sides or not entry.counterexample, entry.id


@pytest.mark.parametrize(
    ("id", "words"),
    [
        # Worked out from the papers' own formulas, at each claim's suggested point.
        ("trade.eq11", "the printed bound is 13/720, and the round's regret is 7/720"),
        ("trade.eq17", "the round's regret is 1/48, and the printed value is 0"),
        ("market.eq6", "the welfare is 4/5, and the printed formula is 3/10"),
        ("market.eq15", "the sum is 38506, and $2^{k - 1}$ is 32768"),
    ],
)
def test_a_counterexample_gives_each_side_its_own_name(results, id, words):
    assert words in counterexample_prose(results[id].finding, results[id].heading.sides)


def test_the_learner_that_breaks_equation_21_by_enumeration():
    """Every history of 20 rounds, merged by state, from the paper's own probabilities."""

    def play(shift):
        hint, refusal = Fraction(1, 8) + shift, Fraction(1, 8) - shift
        chances, explored = Counter({0: Fraction(1)}), 0
        for _ in range(20):
            for hints, chance in [(1, chances[1]), (0, chances[0])]:
                explored += chance
                chances[hints] -= chance * (hint + refusal)
                chances[hints + 1] += chance * hint
        return 980 * (1 - 2 * chances[2]), explored

    eps = Fraction(2, 25)
    (base, explored), (perturbed, _) = play(0), play(eps)
    assert base > perturbed and (base - perturbed) ** 2 > (4 * eps * 1000) ** 2 * explored


def test_conditional_results_name_what_they_assume(results):
    for id, result in results.items():
        assert bool(result.assumes) == (result.evidence == "conditional"), id
    assert {a for result in results.values() for a in result.assumes} <= {*Assumption, *Coding}


def test_the_false_alarm_rate_is_at_most_one_in_a_million(results):
    comparisons = sum(len(result.finding.comparisons) for result in results.values())
    assert 0 < comparisons * FALSE_ALARM <= 1e-6


def test_each_universal_claim_has_a_false_variant(results, lacks_variant):
    for id, claim in load().items():
        if claim.build is not None and claim.heading.expected == "holds":
            assert not lacks_variant[claim.build], id


def test_each_listed_fault_can_be_planted():
    for faults in fault_lists().values():
        for fault in faults:
            assert (ROOT / fault["file"]).read_text().count(fault["old"]) == 1, fault["name"]


@pytest.mark.parametrize(
    ("file", "old", "new", "id", "variable"),
    [
        ("trade/estimator.py", "coin < p", "coin < 1 - p", "trade.lemma2", "p"),
        (
            "market/model.py",
            "created - suffered",
            "created + suffered",
            "market.revenue-neutral.pair",
            "alpha",
        ),
    ],
)
def test_a_fault_in_the_algorithms_gets_a_counterexample(tmp_path, file, old, new, id, variable):
    copy_source(tmp_path)
    assert audit_copy(tmp_path, "--only", id).returncode == 0
    with planted(tmp_path, {"name": id, "file": f"algorithms/{file}", "old": old, "new": new}):
        run = audit_copy(tmp_path, "--only", id)
    assert run.returncode == 1
    assert id in run.stdout and "refuted" in run.stdout and f"{variable} = " in run.stdout
