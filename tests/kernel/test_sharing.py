"""A run that shares lemmas accepts just the certificates that are accepted alone."""

from random import Random

import pytest

from gamecert.kernel import deduction, work
from gamecert.kernel.sharing import Sharing
from tests.kernel.deductions import PROOFS
from tests.kernel.mutants import plausible
from tests.kernel.writing import accepted

CITING = next(proof for proof in PROOFS.values() if proof["proof"]["lemmas"])


def test_a_lemma_is_replayed_once_in_a_run(monkeypatch):
    replays, replay = [], deduction._replay
    monkeypatch.setattr(deduction, "_replay", lambda *given: replays.append(replay(*given)))
    for sharing in (Sharing(), Sharing()):
        with sharing():
            assert accepted(CITING) and accepted(CITING)
    assert accepted(CITING)
    assert len(replays) == 3 * (len(CITING["proof"]["lemmas"]) + 1)


def test_its_work_is_still_charged():
    left = []
    with Sharing()():
        for _ in range(2):
            with work.metered():
                deduction.check_deduction(CITING["statement"], CITING["proof"])
                left.append(work.work_left())
    assert left[0] == left[1]


@pytest.mark.parametrize("name", PROOFS)
def test_a_mutant_gains_nothing_from_the_proof_that_it_resembles(name):
    mutants = [plausible(PROOFS[name], Random(seed)) for seed in range(25)]
    alone = list(map(accepted, mutants))
    with Sharing()():
        assert accepted(PROOFS[name])
        assert list(map(accepted, mutants)) == alone
    assert not all(alone)


def test_steps_count_only_with_the_lemmas_that_they_used():
    other = PROOFS["unbounded"]
    swapped = [{"statement": other["statement"], "steps": other["proof"]["steps"]}]
    with Sharing()():
        assert accepted(CITING) and accepted(other)
        assert not accepted(CITING | {"proof": CITING["proof"] | {"lemmas": swapped}})


def test_what_json_would_write_alike_is_told_apart():
    steps = CITING["proof"]["steps"]
    tupled = [step | {"from": tuple(step["from"])} if "from" in step else step for step in steps]
    forged = CITING | {"proof": CITING["proof"] | {"steps": tupled}}
    assert not accepted(forged)
    with Sharing()():
        assert accepted(CITING) and not accepted(forged)
