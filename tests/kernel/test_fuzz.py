import json
from pathlib import Path
from random import Random

import pytest

from gamecert.kernel.certificate import Theorem
from gamecert.kernel.reading import Rejected
from gamecert.kernel.replay import replay, report
from tests.kernel.mutants import corrupted, malformed, plausible
from tests.kernel.oracle import confirm
from tests.kernel.proofs import PROOFS
from tests.kernel.writing import accepted

STORED = sorted((Path(__file__).parent / "format_1").glob("*.json"))
EVERY_KIND = PROOFS | {file.name: json.loads(file.read_bytes()) for file in STORED}


def test_a_mutant_that_is_accepted_is_true():
    random, survivors = Random(0), 0
    for certificate in PROOFS.values():
        for _ in range(150):
            mutant = plausible(certificate, random)
            if mutant["statement"] != certificate["statement"] and accepted(mutant):
                survivors += 1
                confirm(mutant, random, points=12)
    assert survivors >= 30


@pytest.mark.parametrize("name", EVERY_KIND)
def test_a_malformed_structure_is_rejected_and_raises_nothing_else(name):
    random = Random(name)
    assert sum(accepted(malformed(EVERY_KIND[name], random)) for _ in range(60)) < 30


@pytest.mark.parametrize("name", EVERY_KIND)
def test_corrupted_bytes_get_a_printable_verdict(name, tmp_path, capsys):
    random = Random(name)
    for number in range(20):
        (tmp_path / f"{number}.json").write_bytes(corrupted(EVERY_KIND[name], random))
    outcomes = replay(tmp_path)
    assert [isinstance(outcome, Theorem | Rejected) for _, outcome in outcomes] == [True] * 20
    assert report(outcomes) == 1
    assert capsys.readouterr().out.replace("\n", "").isprintable()
